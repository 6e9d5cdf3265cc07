"""The ways to write one change to a list, from the smallest. Some will say the wrong thing."""

from collections.abc import Iterator, Sequence
from typing import Any

from gkdsl.model.declaration import Line
from gkdsl.model.record import Parts, Record
from gkdsl.model.shape import ItemShape, ListShape, Shape
from gkdsl.resolve.inherited_lists import carried_over
from gkdsl.resolve.written import Written
from gkdsl.schema.as_source import value_of
from gkdsl.syntax import edits, list_edits
from gkdsl.workspace.trials import Trial


def own_entry(record: Record, name: str, index: int) -> tuple[Line, int] | None:
    """The record's own line that an entry comes from, and which of that line's values it is."""
    place = record.places(name)[index]
    for line in edits.lines_giving(record.declaration, name):
        for number, span in enumerate(line.entry.value_spans):
            if line.place(span) == place:
                return line, number
    return None


def ways(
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
            yield now.after(list_edits.move_entry(line, number, number + 1))
        return
    if line and line.entry.verb and line.entry.verb.text == "change":
        # An earlier change of this entry gives way, so that they do not pile up.
        undone = now.after(list_edits.remove_entry(line, number))
        yield undone
        yield from _from_outside(undone, name, shape.entry, index, text)
    elif line and text:
        yield now.after(list_edits.change_entry(line, number, text))
    elif line:
        yield now.after(list_edits.remove_entry(line, number))
    yield from _from_outside(now, name, shape.entry, index, text)


def _editing(now: Trial, label: str, value: str, to: str = "") -> Trial:
    return now.after(edits.add_line(now.declaration, label, [value], to))


def _adding(now: Trial, name: str, text: str) -> Iterator[Trial]:
    lines = edits.lines_giving(now.declaration, name)
    if lines and (not (verb := lines[-1].entry.verb) or verb.text == "add"):
        yield now.after(list_edits.add_entry(lines[-1], text))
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
