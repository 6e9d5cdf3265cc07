"""Gives a field new values by the smallest edit that says so.

A variant's list stays tied to its parent's wherever an `add`, a `remove` or a `change` will do.
Each way of saying it is tried in turn, and the first that reads as was meant is taken.
That includes the order of its entries.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from gkdsl.editing.trials import Trial, rewritten
from gkdsl.model.declaration import SourceLine, Text
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.record import Parts, Record
from gkdsl.model.shape import ItemShape, ListShape, Shape, SwitchShape
from gkdsl.resolve.inherited_lists import carried_over
from gkdsl.resolve.item_text import Written
from gkdsl.schema.source_text import value_of
from gkdsl.syntax import edits
from gkdsl.syntax.replacements import Replacement
from gkdsl.workspace.catalog import Catalog


def own_entry(record: Record, name: str, index: int) -> tuple[SourceLine, int] | None:
    """The record's own line that an entry comes from, and which of that line's values it is."""
    place = record.places(name)[index]
    for line in edits.lines_giving(record.declaration, name):
        for number, span in enumerate(line.entry.value_spans):
            if line.place(span) == place:
                return line, number
    return None


def list_rewrites(
    now: Trial, name: str, old: Sequence[str], new: Sequence[str], index: int
) -> Iterator[Trial]:
    """For a list whose entry at `index` comes, goes, changes, or swaps places with the next."""
    if not isinstance(shape := now.record.kind.fields[name], ListShape):
        return
    if index == len(old):
        yield from _adding(now, name, new[index])
        return
    text = new[index] if len(new) >= len(old) else None
    line, number = own_entry(now.record, name, index) or (None, 0)
    if sorted(old) == sorted(new):
        if line and number + 1 < len(line.entry.value_spans):
            yield now.after(edits.move_entry(line, number, number + 1))
        return
    if line and line.entry.verb and line.entry.verb.text == "change":
        # An earlier change of this entry gives way, so that they do not pile up.
        undone = now.after(edits.remove_entry(line, number))
        yield undone
        yield from _from_outside(undone, name, shape.entry, index, text)
    elif line and text:
        yield now.after(edits.change_entry(line, number, text))
    elif line:
        yield now.after(edits.remove_entry(line, number))
    yield from _from_outside(now, name, shape.entry, index, text)


def _editing(now: Trial, label: str, value: str, to: str = "") -> Trial:
    return now.after(edits.add_line(now.declaration, label, [value], to))


def _adding(now: Trial, name: str, text: str) -> Iterator[Trial]:
    lines = edits.lines_giving(now.declaration, name)
    if lines and (not (verb := lines[-1].entry.verb) or verb.text == "add"):
        yield now.after(edits.add_entry(lines[-1], text))
    elif lines or now.record.entries(name):
        yield _editing(now, f"add {name}", text)


def _from_outside(
    now: Trial, name: str, shape: Shape, index: int, text: str | None
) -> Iterator[Trial]:
    """By a further line, which points at the entry."""
    if index >= len(entries := now.record.entries(name)):
        return
    reader, entry = now.catalog.reader(now.record), entries[index]
    patterns = [value_of(pattern, shape) for pattern in _patterns(entry, shape)]
    if isinstance(shape, ItemShape) and entry.get("kind"):
        # Two kinds of record can share an id, and then only this says which is meant.
        plain = (Written.of(pattern, shape, reader) for pattern in patterns)
        patterns += [str(p.having("kind", [entry["kind"]])) for p in plain if not p.key]
    if text and isinstance(shape, ItemShape):
        yield from _changing(now, name, entry, Written.of(text, shape, reader), patterns)
        return
    for gone in (_editing(now, f"remove {name}", pattern) for pattern in patterns):
        yield from _adding(gone, name, text) if text else [gone]


def _changing(
    now: Trial, name: str, before: Parts, item: Written, patterns: list[str]
) -> Iterator[Trial]:
    shape, data = item.shape, item.data
    kept = carried_over(before, data, shape, now.catalog.reader(now.record))
    fresh = [a for a in item.arguments if data.get(a.name) != kept.get(a.name, ())]
    news = item._replace(times=None, arguments=fresh)
    cleared = []
    for part in (part for part in kept if part not in (*data, "count", "kind")):
        if kept[part] is True:
            news = news.having(part, ["no"])
        elif kept[part] is not False:
            cleared.append(f"{part}: none")
    is_swapped = any(data.get(part) != before.get(part) for part in (shape.head, "kind"))
    count = data.get("count", 1)
    is_recounted = count != before.get("count", 1)
    if not (is_swapped or cleared):
        yield _editing(now, f"change {name}", f"{count} x {news}" if is_recounted else str(news))
    arguments = [
        f"{shape.head}: {item.head}" if is_swapped else "",
        f"count: {count}" if is_recounted else "",
        str(news).removeprefix(news.head)[1:-1],
        *cleared,
    ]
    if to := ", ".join(filter(None, arguments)):
        yield from (_editing(now, f"change {name}", pattern, f"({to})") for pattern in patterns)


def _patterns(entry: Any, shape: Shape) -> Iterator[Any]:
    """Ways to point at an entry, from the shortest."""
    if not isinstance(shape, ItemShape):
        yield entry
        return
    head = {shape.head: entry[shape.head]}
    parts = {k: v for k, v in entry.items() if k not in (shape.head, "count", "kind")}
    yield head
    yield from (head | {part: value} for part, value in parts.items())
    if len(parts) > 1:
        yield head | parts


def written(catalog: Catalog, record: Record, name: str) -> list[str]:
    """A field's values as source: in the author's own words, where those are the whole truth."""
    shape, lines = record.kind.fields[name], edits.lines_giving(record.declaration, name)
    if name not in record:
        return []
    if not isinstance(shape, ListShape):
        own = lines[0].entry.values[:1] if lines else ()
        return [own[0].span.text if own else value_of(record.values[name], shape)]
    found, reader = [], catalog.reader(record)
    for index, entry in enumerate(record.entries(name)):
        text, place = value_of(entry, shape.entry), own_entry(record, name, index)
        if place and (value := place[0].entry.values[place[1]]):
            is_one_line = isinstance(value, Text) or "\n" not in value.span.text
            if is_one_line and reader.value(value, shape.entry, name) == entry:
                text = value.span.text
        if isinstance(shape.entry, ItemShape) and "kind" in entry:
            item = Written.of(text, shape.entry, reader)
            if item.data.get("kind") != entry["kind"]:
                text = str(item.having("kind", [entry["kind"]]))
        found.append(text)
    return found


def change(
    catalog: Catalog,
    record: Record,
    name: str,
    new: Sequence[str],
    origins: Sequence[int | None] | None = None,
) -> list[Replacement]:
    """With no values, the field is left out, or is a `?` if it cannot be.

    Refuses values that the field cannot take. `origins` are as in a `ListChange`.
    """
    edits.lines_for(record.declaration, name)
    now, old = Trial.of(catalog, record), written(catalog, record, name)
    if list(new) == old:
        return []
    meant = _set(now, name, new) if new else _cleared(now, name)
    for found in meant.beyond(now):
        if found.severity == "error":
            raise DiagnosticError(found.code, found.message, hint=found.hint)
    inherited = now.after(edits.remove_field(now.declaration, name))
    ways = list_rewrites(now, name, old, new, _first_change(old, new, origins))
    for way in chain([inherited], ways):
        if _says_the_same(way, meant, name) and not way.beyond(meant):
            return rewritten(record, way.text)
    return rewritten(record, meant.text)


def _first_change(
    old: Sequence[str], new: Sequence[str], origins: Sequence[int | None] | None
) -> int:
    shared = min(len(old), len(new))
    changed = (n for n in range(shared) if old[n] != new[n] or (origins and origins[n] != n))
    return next(changed, shared)


def _says_the_same(way: Trial, meant: Trial, name: str) -> bool:
    ours, theirs = (dict(trial.record.values) for trial in (way, meant))
    if isinstance(shape := way.record.kind.fields[name], ListShape):
        first, second = (
            [_plain(entry, shape.entry) for entry in values.get(name, ())]
            for values in (ours, theirs)
        )
        return first == second
    return ours == theirs


def _plain(entry: Any, shape: Shape) -> Any:
    """Without the parts that say nothing. A group with an empty list has been emptied."""
    if not isinstance(shape, ItemShape):
        return entry
    usual: list[object] = [("count", 1)] if shape.nests else [("count", 1), (shape.rest, [])]
    return {k: v for k, v in entry.items() if v is not False and (k, v) not in usual}


def _set(now: Trial, name: str, values: Sequence[str]) -> Trial:
    trial = now.after(edits.set_field(now.declaration, name, values))
    # Where either of two fields will do, a `?` for the other was only keeping the place.
    for group in now.record.kind.alternatives if name not in now.record else ():
        for other in group if name in group else ():
            if other in now.record.given and now.record.values.get(other, "") is None:
                trial = trial.after(edits.remove_field(trial.declaration, other))
    return trial


def _cleared(now: Trial, name: str) -> Trial:
    shape, trial = (
        now.record.kind.fields[name],
        now.after(edits.remove_field(now.declaration, name)),
    )
    if name in trial.record:
        trial = _set(now, name, ["no" if isinstance(shape, SwitchShape) else "none"])
    return _set(now, name, ["?"]) if trial.beyond(now) else trial
