"""Applies one declaration's entries to a record, and checks that nothing required is missing."""

from gkdsl.model.declaration import Declaration, Entry, Value
from gkdsl.model.diagnostic import Diagnostic, Refusal, closest, did_you_mean
from gkdsl.model.record import Record, Schema
from gkdsl.model.span import Span
from gkdsl.model.wording import a, choices, listed, quoted
from gkdsl.resolve import list_edits
from gkdsl.resolve.scalars import american, is_none
from gkdsl.resolve.values import ValueReader, too_many, unknown_entry
from gkdsl.schema.schemas import allows
from gkdsl.schema.validation import example


def fill(record: Record, declaration: Declaration, reader: ValueReader, complete: bool) -> None:
    """`complete` is false when a reported mistake may be hiding some of the record's fields."""
    given: dict[str, Span] = {}
    meant: set[str] = set()
    doubtful = () if complete else record.kind.fields
    record.faulty.update(doubtful)
    for entry in declaration.entries:
        before = reader.mistakes
        try:
            name = _field_name(record, entry, meant)
        except Refusal as refusal:
            if not entry.broken:
                reader.report(refusal)
            continue
        if entry.verb:
            list_edits.edit(record, name, entry, reader)
        elif name in given:
            _given_twice(name, entry, given[name], reader)
        else:
            _set(record, name, entry, reader, given)
        given.setdefault(name, entry.field.span)
        record.spans[name] = _whole_value(entry)
        is_sound = reader.mistakes == before and not entry.broken
        if name in record.item_spans and is_sound and not (entry.verb and name in record.faulty):
            data, spans = record.values[name], record.item_spans[name]
            reader.check_list(data, spans, record.kind.fields[name], name, record.spans[name])
        if reader.mistakes > before or entry.broken:
            record.faulty.add(name)
    for name in meant - given.keys():
        _leave_unknown(record, name)
    record.faulty.update(doubtful)
    _check_required(record, reader, complete)


def _whole_value(entry: Entry) -> Span:
    return entry.values[0].span.through(entry.values[-1].span) if entry.values else entry.field.span


def _field_name(record: Record, entry: Entry, meant: set[str]) -> str:
    """Raises if there is no such field, noting in `meant` the one that the author had in mind."""
    fields, verb = record.kind.fields, entry.verb
    name, at = entry.field.text, entry.field.span
    if verb and verb.text not in list_edits.VERBS:
        if (name in fields and closest(verb.text, list_edits.VERBS, 0.5)) or verb.text == "delete":
            meant.update({name} & fields.keys())
            hint = did_you_mean(verb.text, list_edits.VERBS, f"Use {choices(list_edits.VERBS)}.")
            raise Refusal("bad-edit", f"{quoted(verb.span.text)} is not an edit.", verb.span, hint)
        name, at = f"{verb.text} {name}", verb.span.through(at)
    if name not in fields and (name := american(name)) not in fields:
        labels = {label: field for field in fields for label in fields[field].get("x-labels", ())}
        guess = closest(name, [*fields, *labels], 0.65)
        guess = labels.get(guess or "", guess)
        meant.update([guess] if guess else [])
        hint = f"Did you mean `{guess}`?" if guess else f"Its fields are {choices(fields, 'and')}."
        if name in ("name", "extends"):
            hint = f'That goes in the first line: {record.kind.name} id "Name" extends other_id {{'
        message = f"{a(record.kind.name).capitalize()} has no field {quoted(at.text)}."
        raise Refusal("unknown-field", message, at, hint)
    if verb and not allows(fields[name], "array"):
        meant.add(name)
        hint = f"Just give the new value: `{name}: …`."
        raise Refusal("bad-edit", f"`{name}` is not a list, so it takes no edit.", verb.span, hint)
    if entry.to and not (verb and verb.text == "change" and len(entry.values) == 1):
        meant.add(name)
        raise Refusal("bad-edit", "`to (…)` goes only with a `change` of one entry.", entry.to.span)
    return name


def _given_twice(name: str, entry: Entry, first: Span, reader: ValueReader) -> None:
    message, also = f"`{name}` is given twice.", ((first, "first given here"),)
    hint = "Keep one. To make a list longer, write `add` in front of the second."
    reader.mistakes += 1
    reader.names.problems.add(
        Diagnostic("duplicate-field", message, entry.field.span, hint, also=also)
    )


def _set(
    record: Record, name: str, entry: Entry, reader: ValueReader, given: dict[str, Span]
) -> None:
    schema, values = record.kind.fields[name], entry.values
    record.faulty.discard(name)
    for rival in schema.get("x-replaces", ()):
        if rival not in given:
            record.values.pop(rival, None)
    if entry.broken:
        reader.entries(values, schema, name)
        _leave_unknown(record, name)
    elif allows(schema, "array"):
        record.values[name] = reader.entries(values, schema, name)
        record.item_spans[name] = [value.span for value in values][: len(record.values[name])]
    elif len(values) != 1:
        reader.report(too_many(values, schema, name, entry.field.span))
        _leave_unknown(record, name)
    elif is_none(values[0]) and schema.get("x-none"):
        record.values[name] = {}
    elif is_none(values[0]) and name not in record.kind.required:
        record.values.pop(name, None)
    elif (record.parent or record.amended) and _looks_relative(values[0], schema):
        hint = f"A variant gives the whole new figure. {example(schema, name)}"
        message = f"`{name}` cannot be raised with `+`."
        reader.report(Refusal("bad-value", message, values[0].span, hint))
        _leave_unknown(record, name)
    else:
        record.values[name] = reader.value(values[0], schema, name)


def _looks_relative(value: Value, schema: Schema) -> bool:
    """`armor: +2` would be read as 2. Only a figure that can be negative has use for a sign."""
    first = next(iter(schema.get("properties", {}).values()), schema)
    return value.span.text.startswith("+") and first.get("minimum", -1) >= 0


def _leave_unknown(record: Record, name: str) -> None:
    schema = record.kind.fields[name]
    record.faulty.add(name)
    if allows(schema, "array"):
        entry = unknown_entry(schema["items"])
        record.values[name] = [entry] if entry else []
        record.item_spans[name] = [record.span] if entry else []
    else:
        record.values[name] = None


def _check_required(record: Record, reader: ValueReader, complete: bool) -> None:
    missing = list(reader.validator.missing(record.values, record.kind.schema))
    if missing and complete:
        names = listed("either " * (len(options) > 1) + choices(options) for options in missing)
        first = missing[0][0]
        hint = f"{example(record.kind.fields[first], first)}. Write `?` for what is not known yet."
        if record.key in reader.names.library:
            start = f"{record.kind.name} {record.id} extends {record.id}"
            hint = f"This replaces the library's. To change only part of that, write `{start}`."
        message = f"The {record.kind.name} `{record.id}` needs {names}."
        reader.report(Refusal("missing-field", message, record.span, hint))
    for options in missing:
        _leave_unknown(record, options[0])
