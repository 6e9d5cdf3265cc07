"""Gives a record's field new values, by the smallest edit of its source.

There are several ways to write one change. A variant's list, for example, stays tied to its
parent's if an `add`, a `remove` or a `change` line is enough. Each candidate is written into a copy
of the record and read back, and the first that has the wanted values, in order, is taken.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from gkdsl.editing.item_text import ItemText
from gkdsl.model.declaration import Declaration, SourceLine, Text
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError
from gkdsl.model.record import Parts, Record
from gkdsl.model.shape import ItemShape, ListShape, Shape, SwitchShape
from gkdsl.model.span import Source, Span
from gkdsl.resolve.list_edits import carried_over
from gkdsl.schema.source_text import value_source
from gkdsl.syntax import edits
from gkdsl.syntax.parser import parse
from gkdsl.syntax.replacements import Replacement, apply_replacements
from gkdsl.workspace.catalog import Catalog


def change_field(
    catalog: Catalog,
    record: Record,
    name: str,
    new: Sequence[str],
    origins: Sequence[int | None] | None = None,
) -> list[Replacement]:
    """The replacements that give the field `name` the values `new`, which are source text.

    With no values, the field is left out, or becomes a `?` if it is required. Raises if the field
    cannot take the values. `origins` has each entry's old index, or None for an added entry.
    """
    edits.editable_field_lines(record.declaration, name)  # raises if the record has a syntax error
    current = _Trial.of(catalog, record, edits.record_text(record))
    if list(new) == (old := field_source(catalog, record, name)):
        return []
    # Writing the whole field out always works, so the smaller edits are compared with that.
    wanted = _set_field(current, name, new) if new else _clear_field(current, name)
    for problem in wanted.new_problems(current):
        if problem.severity == "error":
            raise DiagnosticError(problem.code, problem.message, hint=problem.hint)
    inherited = current.after(edits.remove_field(current.declaration, name))
    list_edits = _list_edits(current, name, old, new, _first_difference(old, new, origins))
    for candidate in chain([inherited], list_edits):
        if _has_same_values(candidate, wanted, name) and not candidate.new_problems(wanted):
            return edits.replace_record(record, candidate.text)
    return edits.replace_record(record, wanted.text)


def change_parent(record: Record, parent: str) -> list[Replacement]:
    """The replacements that make a variant follow another record, or else none."""
    declared = record.declaration
    assert declared.parent
    if parent:
        return [Replacement(declared.parent.span, parent)]
    before = (declared.name or declared.id).span
    return [Replacement(before._replace(start=before.end, end=declared.parent.span.end), "")]


def field_source(catalog: Catalog, record: Record, name: str) -> list[str]:
    """A field's values as source text: the author's own, unless a later edit has changed them."""
    shape, lines = record.kind.fields[name], edits.field_lines(record.declaration, name)
    if name not in record:
        return []
    if not isinstance(shape, ListShape):
        own = lines[0].entry.values[:1] if lines else ()
        return [own[0].span.text if own else value_source(record.values[name], shape)]
    texts, reader = [], catalog.reader(record)
    for index, entry in enumerate(record.entries(name)):
        text = value_source(entry, shape.entry)
        line, position = _own_line(record, name, index)
        if line and (value := line.entry.values[position]):
            is_one_line = isinstance(value, Text) or "\n" not in value.span.text
            if is_one_line and reader.value(value, shape.entry, name) == entry:
                text = value.span.text
        if isinstance(shape.entry, ItemShape) and "kind" in entry:
            item = ItemText.of(text, shape.entry, reader)
            if item.data.get("kind") != entry["kind"]:
                text = str(item.with_part("kind", [entry["kind"]]))
        texts.append(text)
    return texts


def _own_line(record: Record, name: str, index: int) -> tuple[SourceLine | None, int]:
    """The record's own line that has an entry, and its position there. None if it is inherited."""
    place = record.places(name)[index]
    for line in edits.field_lines(record.declaration, name):
        for position, span in enumerate(line.entry.value_spans):
            if line.place(span) == place:
                return line, position
    return None, 0


def parse_record(text: str) -> Declaration:
    tree = parse(Source("", text))
    if tree.mistakes:
        raise DiagnosticError(*tree.mistakes[0][:4])
    return tree.declarations[0]


class _Trial(NamedTuple):
    """A copy of a record to try edits on. It changes no file, and nothing in the workspace."""

    catalog: Catalog
    record: Record
    problems: list[Diagnostic]  # in its own lines

    @classmethod
    def of(cls, catalog: Catalog, record: Record, text: str) -> "_Trial":
        declaration = parse_record(text)
        copy, problems = catalog.read_again(record, declaration)
        source = declaration.span.source
        own = [p for p in problems if isinstance(p.at, Span) and p.at.source is source]
        return cls(catalog, copy, own)

    @property
    def declaration(self) -> Declaration:
        return self.record.declaration

    @property
    def text(self) -> str:
        return self.declaration.span.source.saved

    def after(self, replacements: Iterable[Replacement]) -> "_Trial":
        text = apply_replacements(self.declaration.span.source, replacements)
        return _Trial.of(self.catalog, self.record, text)

    def with_line(self, label: str, value: str, to: str = "") -> "_Trial":
        return self.after(edits.add_line(self.declaration, label, [value], to))

    def new_problems(self, other: "_Trial") -> list[Diagnostic]:
        """The problems that this has and `other` does not."""
        new = Counter((p.code, p.message) for p in self.problems)
        new -= Counter((p.code, p.message) for p in other.problems)
        return [p for p in self.problems if (p.code, p.message) in new]


def _set_field(current: _Trial, name: str, values: Sequence[str]) -> _Trial:
    record = current.record
    trial = current.after(edits.set_field(current.declaration, name, values))
    if name in record:
        return trial
    # If either of two fields is enough, a `?` for the other one was only a placeholder.
    for other in chain(*(group for group in record.kind.alternatives if name in group)):
        if other in record.given and record.values.get(other, "") is None:
            trial = trial.after(edits.remove_field(trial.declaration, other))
    return trial


def _clear_field(current: _Trial, name: str) -> _Trial:
    trial = current.after(edits.remove_field(current.declaration, name))
    if name in trial.record:  # it is inherited
        is_switch = isinstance(current.record.kind.fields[name], SwitchShape)
        trial = _set_field(current, name, ["no" if is_switch else "none"])
    return _set_field(current, name, ["?"]) if trial.new_problems(current) else trial


def _has_same_values(first: _Trial, second: _Trial, name: str) -> bool:
    if not isinstance(shape := first.record.kind.fields[name], ListShape):
        return dict(first.record.values) == dict(second.record.values)
    ours, theirs = (
        [_without_defaults(entry, shape.entry) for entry in trial.record.values.get(name, ())]
        for trial in (first, second)
    )
    return ours == theirs


def _without_defaults(entry: Any, shape: Shape) -> Any:
    if not isinstance(shape, ItemShape):
        return entry
    # In a group, an empty list is not the default: it means that the group has been emptied.
    defaults: list[object] = [("count", 1)] if shape.nests else [("count", 1), (shape.rest, [])]
    return {k: v for k, v in entry.items() if v is not False and (k, v) not in defaults}


def _first_difference(
    old: Sequence[str], new: Sequence[str], origins: Sequence[int | None] | None
) -> int:
    shared = min(len(old), len(new))
    changed = (n for n in range(shared) if old[n] != new[n] or (origins and origins[n] != n))
    return next(changed, shared)


def _list_edits(
    current: _Trial, name: str, old: Sequence[str], new: Sequence[str], index: int
) -> Iterator[_Trial]:
    """Ways to add, remove or change the entry at `index`, or swap it with the next. Best first."""
    if not isinstance(shape := current.record.kind.fields[name], ListShape):
        return
    if index == len(old):
        yield from _append_edits(current, name, new[index])
        return
    text = new[index] if len(new) >= len(old) else None
    line, position = _own_line(current.record, name, index)
    if sorted(old) == sorted(new):
        if line and position + 1 < len(line.entry.value_spans):
            yield current.after(edits.move_entry(line, position, position + 1))
        return
    if line and line.entry.verb and line.entry.verb.text == "change":
        # An earlier `change` of this entry is replaced, so that they do not pile up.
        reverted = current.after(edits.remove_entry(line, position))
        yield reverted
        yield from _new_line_edits(reverted, name, shape.entry, index, text)
    elif line and text:
        yield current.after(edits.change_entry(line, position, text))
    elif line:
        yield current.after(edits.remove_entry(line, position))
    yield from _new_line_edits(current, name, shape.entry, index, text)


def _append_edits(current: _Trial, name: str, text: str) -> Iterator[_Trial]:
    lines = edits.field_lines(current.declaration, name)
    if lines and (not (verb := lines[-1].entry.verb) or verb.text == "add"):
        yield current.after(edits.add_entry(lines[-1], text))
    elif lines or current.record.entries(name):
        yield current.with_line(f"add {name}", text)


def _new_line_edits(
    current: _Trial, name: str, shape: Shape, index: int, text: str | None
) -> Iterator[_Trial]:
    """Ways to replace an entry with `text`, or remove it, by a new `change` or `remove` line."""
    if index >= len(entries := current.record.entries(name)):
        return
    reader, entry = current.catalog.reader(current.record), entries[index]
    patterns = [value_source(pattern, shape) for pattern in _patterns(entry, shape)]
    if isinstance(shape, ItemShape) and entry.get("kind"):
        # Two kinds of record can share an id, and then only `kind` says which is meant.
        items = [ItemText.of(pattern, shape, reader) for pattern in patterns]
        patterns += [str(item.with_part("kind", [entry["kind"]])) for item in items if not item.key]
    if text and isinstance(shape, ItemShape):
        yield from _change_lines(current, name, entry, ItemText.of(text, shape, reader), patterns)
        return
    for pattern in patterns:
        removed = current.with_line(f"remove {name}", pattern)
        yield from _append_edits(removed, name, text) if text else [removed]


def _change_lines(
    current: _Trial, name: str, old: Parts, new: ItemText, patterns: list[str]
) -> Iterator[_Trial]:
    """Ways to turn the item `old` into `new` by a `change` line that names only what differs."""
    shape, data = new.shape, new.data
    kept = carried_over(old, data, shape, current.catalog.reader(current.record))
    arguments = [a for a in new.arguments if data.get(a.name) != kept.get(a.name, ())]
    difference = new._replace(times=None, arguments=arguments)
    cleared = []
    for part in (part for part in kept if part not in (*data, "count", "kind")):
        if kept[part] is True:
            difference = difference.with_part(part, ["no"])
        elif kept[part] is not False:
            cleared.append(f"{part}: none")
    has_new_head = any(data.get(part) != old.get(part) for part in (shape.head, "kind"))
    count = data.get("count", 1)
    has_new_count = count != old.get("count", 1)
    if not (has_new_head or cleared):
        text = f"{count} x {difference}" if has_new_count else str(difference)
        yield current.with_line(f"change {name}", text)
    parts = [
        f"{shape.head}: {new.head}" if has_new_head else "",
        f"count: {count}" if has_new_count else "",
        str(difference).removeprefix(difference.head)[1:-1],
        *cleared,
    ]
    if to := ", ".join(filter(None, parts)):
        yield from (current.with_line(f"change {name}", pattern, f"({to})") for pattern in patterns)


def _patterns(entry: Any, shape: Shape) -> Iterator[Any]:
    """The patterns that match an entry, shortest first."""
    if not isinstance(shape, ItemShape):
        yield entry
        return
    head = {shape.head: entry[shape.head]}
    parts = {k: v for k, v in entry.items() if k not in (shape.head, "count", "kind")}
    yield head
    yield from (head | {part: value} for part, value in parts.items())
    if len(parts) > 1:
        yield head | parts
