"""Records and their values as a player would say them, with names in place of ids."""

from collections.abc import Sequence
from typing import Any

from gkdsl.model.shape import ChoiceShape, ItemShape, ListShape, ReferenceShape, Shape, TextShape
from gkdsl.model.unit import Unit
from gkdsl.model.wording import labelled
from gkdsl.schema.shapes import ANY_SHAPE
from gkdsl.schema.source_text import value_source
from gkdsl.workspace.catalog import Catalog


def nations_of(catalog: Catalog, unit: Unit) -> str:
    """The names of a unit's nations, which distinguish units that have the same name."""
    return ", ".join(_name(id_, ["nation"], catalog) for id_ in unit.nations)


def in_words(data: Any, shape: Shape, catalog: Catalog) -> list[str]:
    """A value in words, with a line for each entry of a list."""
    if isinstance(shape, ListShape) and data is not None:
        return [_value(entry, shape.entry, catalog) for entry in data] or ["none"]
    return [_value(data, shape, catalog)]


def _value(data: Any, shape: Shape, catalog: Catalog) -> str:
    match shape if data is not None else None:
        case ItemShape() as item:
            return _item(data, item, catalog)
        case ReferenceShape(kinds=kinds):
            return _name(data, kinds, catalog)
        case ChoiceShape() | TextShape(is_word=True):
            return str(data).replace("_", " ")
    return data if isinstance(data, str) else value_source(data, shape)


def _name(id_: str, kinds: Sequence[str], catalog: Catalog) -> str:
    keys = ((kind, id_) for kind in kinds)
    return next((catalog.record(key).name for key in keys if key in catalog.names), id_)


def _item(data: dict[str, Any], shape: ItemShape, catalog: Catalog) -> str:
    head = _value(data[shape.head], shape.parts[shape.head], catalog)
    if data.get("kind") and data[shape.head]:
        head = _name(data[shape.head], [data["kind"]], catalog)
    count = "" if data.get("count", 1) == 1 else f"{data['count'] or '?'} × "
    arguments = []
    for name, value in data.items():
        if name in (shape.head, "count", "kind") or value == []:
            continue
        words = ", ".join(in_words(value, shape.parts.get(name, ANY_SHAPE), catalog))
        label = labelled(name).lower()
        if value is True:
            arguments.append(label)
        else:
            arguments.append(words if name == shape.rest else f"{label} {words}")
    return f"{count}{head} ({', '.join(arguments)})" if arguments else count + head
