"""Applies one declaration's lines to a record, and checks that nothing required is missing."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, NamedTuple

from gkdsl.model.declaration import Entry, SourceLine, Value
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError
from gkdsl.model.hints import (
    Hint,
    LazyHint,
    QuickFix,
    closest,
    did_you_mean,
    source_advice,
    suggest,
)
from gkdsl.model.record import Mention, Record
from gkdsl.model.shape import FiguresShape, Key, Kind, ListShape, QuantityShape, Shape
from gkdsl.model.span import Span
from gkdsl.model.wording import a, american, choices, listed, quoted
from gkdsl.resolve.list_edits import VERBS, ListEditor
from gkdsl.resolve.memo import Memo
from gkdsl.resolve.names import SymbolTable
from gkdsl.resolve.values import ValueReader, is_none, unknown_entry
from gkdsl.schema import validation
from gkdsl.schema.source_text import placeholder
from gkdsl.syntax import quick_fixes

_LABEL = re.compile(r"[^\S\n]*+([^\W\d][\w &.]{0,40}?) ?:")
_DROPPED, _UNREADABLE = object(), object()


def _field_name(kind: Kind, entry: Entry, meant: set[str]) -> str:
    """The field that a line sets or edits.

    If the line is not valid it raises, and adds to `meant` the field that was probably meant.
    """
    fields, verb = kind.fields, entry.verb
    name, at = entry.field.text, entry.field.span
    if verb and verb.text not in VERBS:
        if (name in fields and closest(verb.text, VERBS)) or verb.text == "delete":
            meant.update({name} & fields.keys())
            hint = did_you_mean(verb.text, VERBS, source_advice(f"Use {choices(VERBS)}."))
            message = f"{quoted(verb.span.text)} is not an edit."
            raise DiagnosticError("bad-edit", message, verb.span, hint)
        name, at = f"{verb.text} {name}", verb.span.through(at)
    if name not in fields and (name := american(name)) not in fields:
        guess = _closest_field(kind, name)
        meant.update([guess] if guess else _fields_under(kind, name)[-1:])
        hint = _field_hint(kind, name) or f"Its fields are {choices(fields, 'and')}."
        if name in ("name", "extends"):
            header = f'{kind.name} id "Name" extends other_id {{'
            hint = source_advice(f"That goes in the first line: {header}")
        raise _no_such_field(kind, at, hint)
    if verb and not isinstance(fields[name], ListShape):
        meant.add(name)
        message = f"`{name}` is not a list, so it has no entries to add, remove or change."
        hint = source_advice(f"Just give the new value: `{name}: …`.")
        raise DiagnosticError("bad-edit", message, verb.span, hint)
    if entry.to and not (verb and verb.text == "change" and len(entry.values) == 1):
        meant.add(name)
        hint = source_advice("`to (…)` goes only with a `change` of one entry.")
        raise DiagnosticError("bad-edit", "`to` cannot be used here.", entry.to.span, hint)
    return name


@lru_cache(maxsize=256)
def _closest_field(kind: Kind, word: str) -> str | None:
    labels = _labels(kind)
    return labels.get(closest(american(word), labels) or "")


def _labels(kind: Kind) -> dict[str, str]:
    """Each field by its name, and by the words that a card or a person may have for it."""
    found = {
        american(label.lower()): name
        for name, shape in kind.fields.items()
        for hints in [shape.sheet]
        for label in (*hints.labels, *hints.loose_labels, *hints.near, *hints.part_labels)
    }
    return found | {name: name for name in kind.fields}


def _fields_under(kind: Kind, label: str) -> list[str]:
    """The fields that a card prints under one label."""
    fields = kind.fields.items()
    return [name for name, shape in fields if shape.sheet.shared_column.lower() == label.lower()]


def _field_hint(kind: Kind, label: str) -> Hint:
    if names := _fields_under(kind, label):
        lines = (f"{name}: {kind.fields[name].example}" for name in names)
        return source_advice(f"Give each its own line, as in {choices(lines, 'and')}.")
    guess = _closest_field(kind, label.lower())
    if guess and kind.fields[guess].sheet.same_row and not closest(label, [guess]):
        own = f"{guess} my_{guess} {{ {label}: … }}"
        return source_advice(
            f"That goes in {a(guess)}: `{own}`. Here, write `{guess}: my_{guess}`."
        )
    return suggest(guess) if guess else ""


def _no_such_field(kind: Kind, at: Span, hint: Hint) -> DiagnosticError:
    message = f"{a(kind.name).capitalize()} has no field {quoted(at.text)}."
    return DiagnosticError("unknown-field", message, at, hint)


def as_unknown_field(mistake: Diagnostic, kind: Kind) -> Diagnostic:
    """A syntax error as an unknown field, if its line starts with a label copied from a card."""
    if not isinstance(at := mistake.at, Span):
        return mistake
    line = _LABEL.match(at.source.text, at.source.start_of_line(at.start))
    label = " ".join(line[1].split()) if line else ""
    if not line or american(label.lower()) in kind.fields or label.split()[0].lower() in VERBS:
        return mistake
    if american(label.lower()) not in _labels(kind) and not _fields_under(kind, label):
        return mistake
    return _no_such_field(kind, Span(at.source, *line.span(1)), _field_hint(kind, label)).diagnostic


class FieldValue(NamedTuple):
    """What a line says. Equal lines share one, so its data must not be changed."""

    data: Any
    mistakes: tuple[Diagnostic | None, ...]
    mentions: tuple[Mention, ...]


class FieldResolver:
    """Applies declarations' lines to their records."""

    def __init__(self, names: SymbolTable, record: Callable[[Key], Record], memo: Memo) -> None:
        self._names, self._record, self._memo = names, record, memo
        self._editor = ListEditor(record, memo)

    def fill(self, record: Record, complete: bool) -> list[tuple[SourceLine, FieldValue]]:
        """Applies a record's own lines to it, and returns each with its value.

        `complete` is false if a reported mistake may be hiding some of the record's fields.
        """
        fields, results = record.kind.fields, []
        meant: set[str] = set()
        if not complete:
            record.faulty = frozenset(fields)
        for line in record.declaration.lines:
            entry = line.entry
            name = entry.field.text
            if entry.verb or entry.to or name not in fields:
                try:
                    name = _field_name(record.kind, entry, meant)
                except DiagnosticError as error:
                    self._report(line, None if entry.broken else error.diagnostic)
                    continue
            if name in record.given and not entry.verb:
                self._given_twice(record, name, line)
                continue
            result = (self._edit if entry.verb else self._set)(record, name, line)
            record.given[name] = line
            results.append((line, result))
            if result.mistakes or entry.broken:
                record.faulty |= {name}
                for mistake in result.mistakes:
                    self._report(line, mistake)
        for name in meant - record.given.keys():
            _leave_unknown(record, name)
        if not complete:
            record.faulty = frozenset(fields)
        self._check_required(record, complete)
        return results

    def _report(self, line: SourceLine, found: Diagnostic | None) -> None:
        if found:
            assert isinstance(found.at, Span)
            self._memo.add(found._replace(at=line.place(found.at)))

    def _set(self, record: Record, name: str, line: SourceLine) -> FieldValue:
        kind, rank, is_variant = record.kind, record.layer.rank, record.base is not None
        result = self._memo.ask_transient(self._read, kind, name, line.entry, rank, is_variant)
        if name in record.faulty:
            record.faulty -= {name}
        for replaced in kind.fields[name].replaces:
            if replaced not in record.given:
                record.values.pop(replaced, None)
        if result.data is _UNREADABLE:
            _leave_unknown(record, name)
        elif result.data is _DROPPED:
            record.values.pop(name, None)
        else:
            record.values[name] = result.data
        return result

    def _read(self, kind: Kind, name: str, entry: Entry, rank: int, is_variant: bool) -> FieldValue:
        reader = ValueReader(self._names, self._record, rank)
        try:
            data = _data(kind, name, entry, is_variant, reader)
        except DiagnosticError as error:
            reader.report(error)
            data = _UNREADABLE
        if isinstance(data, list):
            entry.compact()
        return FieldValue(data, tuple(reader.mistakes), tuple(reader.mentions))

    def _edit(self, record: Record, name: str, line: SourceLine) -> FieldValue:
        shape = record.kind.fields[name]
        assert isinstance(shape, ListShape)
        reader = ValueReader(self._names, self._record, record.layer.rank)
        self._editor.edit(record, name, shape, line, reader)
        if not (reader.mistakes or line.entry.broken or name in record.faulty):
            entries, places = record.values[name], record.edited[name]
            reader.check_list(entries, places, shape, name, line.value_span)
        return FieldValue(None, tuple(reader.mistakes), tuple(reader.mentions))

    def _given_twice(self, record: Record, name: str, line: SourceLine) -> None:
        first = record.given[name]
        assert isinstance(first, SourceLine)
        also = ((first.place(first.entry.field.span), "first given here"),)
        message, at = f"`{name}` is given twice.", line.entry.field.span
        hint = LazyHint(partial(_twice_hint, record.kind.fields[name], line))
        self._report(line, Diagnostic("duplicate-field", message, at, hint, also=also))
        record.faulty |= {name}

    def _check_required(self, record: Record, complete: bool) -> None:
        missing = validation.missing(record.kind, tuple(record.values))
        if missing and complete:
            names = listed(
                f"either {choices(options)}" if len(options) > 1 else choices(options)
                for options in missing
            )
            message = f"The {record.kind.name} `{record.id}` needs {names}."
            firsts = [one for one, *_ in missing]
            hint = self._amend_hint(record) or LazyHint(partial(_missing_hint, record, firsts))
            self._memo.error("missing-field", message, record.span, hint)
        for options in missing:
            _leave_unknown(record, options[0])

    def _amend_hint(self, record: Record) -> Hint:
        """For a record that replaces one in a lower layer, and may be meant to amend it."""
        if not (below := self._names.find(record.key, below=record.layer)):
            return ""
        declaration, extends = record.declaration, f" extends {record.id}"
        end = (declaration.name or declaration.id).span
        fixes = [] if declaration.parent else [quick_fixes.after(end, extends)]
        how = f"To change only part of that, write `{record.kind.name} {record.id}{extends}`."
        where = "the library" if below.layer.is_library else "a pack"
        return f"This replaces the one in {where}.", source_advice(how, *fixes)


def _twice_hint(shape: Shape, line: SourceLine) -> Hint:
    text, fixes = "Keep one.", [quick_fixes.without(line.span)]
    if isinstance(shape, ListShape):
        text += " To make a list longer, write `add` in front of the second."
        fixes.insert(0, QuickFix(f"add {line.entry.field.span.text}"))
    return source_advice(text, *fixes, on_a_form="Keep one.")


def _missing_hint(record: Record, names: list[str]) -> Hint:
    fields = record.kind.fields
    fix = quick_fixes.with_fields(record.declaration, {n: placeholder(fields[n]) for n in names})
    unknown = "Write `?` for what is not known yet."
    text = f"For example: `{names[0]}: {fields[names[0]].example}`. {unknown}"
    return source_advice(text, fix, on_a_form=unknown)


def _data(kind: Kind, name: str, entry: Entry, is_variant: bool, reader: ValueReader) -> Any:
    """A field's data, or else `_DROPPED` for `none`, or `_UNREADABLE` after a syntax error."""
    shape, values = kind.fields[name], entry.values
    if isinstance(shape, ListShape):
        data = reader.entries(values, shape, name)
        if not (reader.mistakes or entry.broken):
            spans = entry.value_spans[: len(data)]
            reader.check_list(data, spans, shape, name, entry.value_span)
        return _UNREADABLE if entry.broken else data
    if entry.broken:
        return _UNREADABLE
    if len(values) != 1:
        message, at = f"`{name}` takes one value, not a list.", values[1] if values else entry.field
        raise DiagnosticError("bad-value", message, at.span, validation.example(shape, name))
    if is_none(values[0]) and isinstance(shape, FiguresShape) and shape.may_be_none:
        return {}
    if is_none(values[0]) and name not in kind.required:
        return _DROPPED
    if is_variant and _looks_relative(values[0], shape):
        hint = "Give the new value, not the difference.", validation.example(shape, name)
        message = f"`{name}` cannot be raised with `+`."
        raise DiagnosticError("bad-value", message, values[0].span, hint)
    return reader.value(values[0], shape, name)


def _looks_relative(value: Value, shape: Shape) -> bool:
    """Whether it is like `armor: +2`: a plus sign on a figure that cannot be negative."""
    first = next(iter(shape.parts.values())) if isinstance(shape, FiguresShape) else shape
    least = first.minimum if isinstance(first, QuantityShape) else None
    return least is not None and least >= 0 and value.span.text.startswith("+")


def _leave_unknown(record: Record, name: str) -> None:
    shape = record.kind.fields[name]
    record.faulty |= {name}
    if isinstance(shape, ListShape):
        entry = unknown_entry(shape.entry)
        record.values[name] = [entry] if entry else []
        record.edited[name] = [record.span] if entry else []
    else:
        record.values[name] = None
