"""Applies one declaration's lines to a record, and checks that nothing required is missing."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from gkdsl.model.declaration import Entry, SourceLine, Value
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError
from gkdsl.model.hints import Hint, QuickFix, advice, closest, did_you_mean, perhaps
from gkdsl.model.record import Mention, Record
from gkdsl.model.shape import FiguresShape, Key, Kind, ListShape, QuantityShape, Shape
from gkdsl.model.span import Span
from gkdsl.model.wording import a, american, choices, listed, quoted
from gkdsl.resolve.memo import Memo
from gkdsl.resolve.names import Names
from gkdsl.resolve.scalars import is_none
from gkdsl.resolve.values import ValueReader, unknown_entry
from gkdsl.resolve.variant_edits import VERBS, Editor
from gkdsl.schema import validation
from gkdsl.schema.source_text import placeholder
from gkdsl.syntax import quick_fixes

_LABEL = re.compile(r"[^\S\n]*+([^\W\d][\w &.]{0,40}?) ?:")
_DROPPED, _UNREADABLE = object(), object()


def field_name(kind: Kind, entry: Entry, meant: set[str]) -> str:
    """Raises if there is no such field, noting in `meant` the one that the author had in mind."""
    fields, verb = kind.fields, entry.verb
    name, at = entry.field.text, entry.field.span
    if verb and verb.text not in VERBS:
        if (name in fields and closest(verb.text, VERBS)) or verb.text == "delete":
            meant.update({name} & fields.keys())
            hint = did_you_mean(verb.text, VERBS, f"Use {choices(VERBS)}.")
            raise DiagnosticError(
                "bad-edit", f"{quoted(verb.span.text)} is not an edit.", verb.span, hint
            )
        name, at = f"{verb.text} {name}", verb.span.through(at)
    if name not in fields and (name := american(name)) not in fields:
        guess = _likeliest(kind, name)
        meant.update([guess] if guess else _sharing(kind, name)[-1:])
        hint = _advice(kind, name) or f"Its fields are {choices(fields, 'and')}."
        if name in ("name", "extends"):
            hint = f'That goes in the first line: {kind.name} id "Name" extends other_id {{'
        raise _no_such_field(kind, at, hint)
    if verb and not isinstance(fields[name], ListShape):
        meant.add(name)
        hint = f"Just give the new value: `{name}: …`."
        raise DiagnosticError(
            "bad-edit", f"`{name}` is not a list, so it takes no edit.", verb.span, hint
        )
    if entry.to and not (verb and verb.text == "change" and len(entry.values) == 1):
        meant.add(name)
        raise DiagnosticError(
            "bad-edit", "`to (…)` goes only with a `change` of one entry.", entry.to.span
        )
    return name


@lru_cache(maxsize=256)
def _likeliest(kind: Kind, word: str) -> str | None:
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


def _sharing(kind: Kind, label: str) -> list[str]:
    """The fields that a card prints under one label."""
    fields = kind.fields.items()
    return [name for name, shape in fields if shape.sheet.shared_column.lower() == label.lower()]


def _advice(kind: Kind, label: str) -> Hint:
    if sharing := _sharing(kind, label):
        lines = (f"{name}: {kind.fields[name].example}" for name in sharing)
        return f"Each has a line of its own, as in {choices(lines, 'and')}."
    guess = _likeliest(kind, label.lower())
    return perhaps(guess) if guess else ""


def _no_such_field(kind: Kind, at: Span, hint: Hint) -> DiagnosticError:
    message = f"{a(kind.name).capitalize()} has no field {quoted(at.text)}."
    return DiagnosticError("unknown-field", message, at, hint)


def as_a_label(mistake: Diagnostic, kind: Kind) -> Diagnostic:
    """A line copied from a card may not even parse, and then its label is the first thing wrong."""
    if not isinstance(at := mistake.at, Span):
        return mistake
    line = _LABEL.match(at.source.text, at.source.start_of_line(at.start))
    label = " ".join(line[1].split()) if line else ""
    if not line or american(label.lower()) in kind.fields or label.split()[0].lower() in VERBS:
        return mistake
    if american(label.lower()) not in _labels(kind) and not _sharing(kind, label):
        return mistake
    return _no_such_field(kind, Span(at.source, *line.span(1)), _advice(kind, label)).diagnostic


class FieldValue(NamedTuple):
    """What a line says, wherever it stands. Nobody may change its data."""

    data: Any
    mistakes: tuple[Diagnostic | None, ...]
    mentions: tuple[Mention, ...]


class Filler:
    def __init__(self, names: Names, record: Callable[[Key], Record], memo: Memo) -> None:
        self._names, self._record, self._memo = names, record, memo
        self._editor = Editor(record, memo)

    def fill(self, record: Record, complete: bool) -> list[tuple[SourceLine, FieldValue]]:
        """`complete` is false when a reported mistake may be hiding some of the record's fields."""
        fields, readings = record.kind.fields, []
        meant: set[str] = set()
        if not complete:
            record.faulty = frozenset(fields)
        for line in record.declaration.lines:
            entry = line.entry
            name = entry.field.text
            if entry.verb or entry.to or name not in fields:
                try:
                    name = field_name(record.kind, entry, meant)
                except DiagnosticError as refusal:
                    self._report(line, None if entry.broken else refusal.diagnostic)
                    continue
            if name in record.given and not entry.verb:
                self._given_twice(record, name, line)
                continue
            reading = (self._edit if entry.verb else self._set)(record, name, line)
            record.given[name] = line
            readings.append((line, reading))
            if reading.mistakes or entry.broken:
                record.faulty |= {name}
                for mistake in reading.mistakes:
                    self._report(line, mistake)
        for name in meant - record.given.keys():
            _leave_unknown(record, name)
        if not complete:
            record.faulty = frozenset(fields)
        self._check_required(record, complete)
        return readings

    def _report(self, line: SourceLine, found: Diagnostic | None) -> None:
        if found:
            assert isinstance(found.at, Span)
            self._memo.add(found._replace(at=line.place(found.at)))

    def _set(self, record: Record, name: str, line: SourceLine) -> FieldValue:
        question = record.kind, name, line.entry, record.layer.rank, record.base is not None
        reading = self._memo.ask_in_passing(self._read, *question)
        if name in record.faulty:
            record.faulty -= {name}
        for rival in record.kind.fields[name].replaces:
            if rival not in record.given:
                record.values.pop(rival, None)
        if reading.data is _UNREADABLE:
            _leave_unknown(record, name)
        elif reading.data is _DROPPED:
            record.values.pop(name, None)
        else:
            record.values[name] = reading.data
        return reading

    def _read(self, kind: Kind, name: str, entry: Entry, rank: int, is_variant: bool) -> FieldValue:
        reader = ValueReader(self._names, self._record, rank)
        try:
            data = _data(kind, name, entry, is_variant, reader)
        except DiagnosticError as refusal:
            reader.report(refusal)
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
            reader.check_list(
                record.values[name], record.edited[name], shape, name, line.value_span
            )
        return FieldValue(None, tuple(reader.mistakes), tuple(reader.mentions))

    def _given_twice(self, record: Record, name: str, line: SourceLine) -> None:
        first = record.given[name]
        assert isinstance(first, SourceLine)
        also = ((first.place(first.entry.field.span), "first given here"),)
        hint: Hint
        hint = "Keep one. To make a list longer, write `add` in front of the second."
        message, at = f"`{name}` is given twice.", line.entry.field.span
        ways = [QuickFix(f"add {at.text}")] * isinstance(record.kind.fields[name], ListShape)
        hint = advice(hint, *ways, quick_fixes.without(line.span))
        self._report(line, Diagnostic("duplicate-field", message, at, hint, also=also))
        record.faulty |= {name}

    def _check_required(self, record: Record, complete: bool) -> None:
        missing = validation.missing(record.kind, tuple(record.values))
        if missing and complete:
            names = listed("either " * (len(options) > 1) + choices(options) for options in missing)
            first = missing[0][0]
            hint: Hint
            hint = validation.example(record.kind.fields[first], first)
            blanks = {one: placeholder(record.kind.fields[one]) for one, *_ in missing}
            hint += ". Write `?` for what is not known yet."
            hint = advice(hint, quick_fixes.with_fields(record.declaration, blanks))
            if below := self._names.find(record.key, below=record.layer):
                start = f"{record.kind.name} {record.id} extends {record.id}"
                whose = "the library's" if below.layer.is_library else "a pack's"
                hint = f"This replaces {whose}. To change only part of that, write `{start}`."
                end = (record.declaration.name or record.declaration.id).span
                amending = QuickFix(f" extends {record.id}", end._replace(start=end.end))
                hint = advice(hint, *[amending] * (record.declaration.parent is None))
            message = f"The {record.kind.name} `{record.id}` needs {names}."
            self._memo.error("missing-field", message, record.span, hint)
        for options in missing:
            _leave_unknown(record, options[0])


def _data(kind: Kind, name: str, entry: Entry, is_variant: bool, reader: ValueReader) -> Any:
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
        hint = f"A variant gives the whole new figure. {validation.example(shape, name)}"
        raise DiagnosticError(
            "bad-value", f"`{name}` cannot be raised with `+`.", values[0].span, hint
        )
    return reader.value(values[0], shape, name)


def _looks_relative(value: Value, shape: Shape) -> bool:
    """`armor: +2` would be read as 2. Only a figure that can be negative has use for a sign."""
    first = next(iter(shape.parts.values())) if isinstance(shape, FiguresShape) else shape
    is_positive = isinstance(first, QuantityShape) and first.least is not None and first.least >= 0
    return is_positive and value.span.text.startswith("+")


def _leave_unknown(record: Record, name: str) -> None:
    shape = record.kind.fields[name]
    record.faulty |= {name}
    if isinstance(shape, ListShape):
        entry = unknown_entry(shape.entry)
        record.values[name] = [entry] if entry else []
        record.edited[name] = [record.span] if entry else []
    else:
        record.values[name] = None
