"""Which other records a record needs, whether it names them itself or inherits them."""

from collections.abc import Iterator
from typing import Any

from gkdsl.model.record import Record
from gkdsl.model.shape import ItemShape, Key, ListShape, ReferenceShape, Shape, SwitchShape


def references(record: Record) -> Iterator[Key]:
    if record.parent:
        yield record.parent.key
    for name, shape in record.kind.fields.items():
        yield from _within(record.value(name), shape)


def _within(value: Any, shape: Shape | None, kind: str | None = None) -> Iterator[Key]:
    match shape if value else None:
        case SwitchShape(uses=uses) if uses:
            yield uses
        case ReferenceShape(kinds=kinds):
            yield kind or kinds[0], value
        case ListShape(entry=of_entries):
            for entry in value:
                yield from _within(entry, of_entries)
        case ItemShape(head=head, parts=parts):
            for name, inner in value.items():
                yield from _within(
                    inner, parts.get(name), value.get("kind") if name == head else None
                )
