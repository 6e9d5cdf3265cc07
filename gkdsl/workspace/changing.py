"""Gives a field new values by the smallest edit that says so.

A variant's list stays tied to its parent's wherever an `add`, a `remove` or a `change` will do.
Each way of saying it is tried in turn, and the first that reads as was meant is taken.
That includes the order of its entries.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from gkdsl.model.declaration import Text
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.record import Record
from gkdsl.model.shape import ItemShape, ListShape, Shape, SwitchShape
from gkdsl.resolve.written import Written
from gkdsl.schema.as_source import value_of
from gkdsl.syntax import edits
from gkdsl.syntax.replacing import Replacement
from gkdsl.workspace import list_ways
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.trials import Trial, rewritten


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
        text, place = value_of(entry, shape.entry), list_ways.own_entry(record, name, index)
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
            raise Refusal(found.code, found.message, hint=found.hint)
    inherited = now.after(edits.remove_field(now.declaration, name))
    ways = list_ways.ways(now, name, old, new, _first_change(old, new, origins))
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
