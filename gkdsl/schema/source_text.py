"""A record's values as source text again."""

from typing import Any

from gkdsl.model.shape import (
    ChoiceShape,
    FiguresShape,
    ItemShape,
    ListShape,
    QuantityShape,
    ReferenceShape,
    Shape,
    TextShape,
)
from gkdsl.schema.shapes import ANY_SHAPE
from gkdsl.syntax import writer


def values_source(data: Any, shape: Shape) -> list[str]:
    """The source of each entry of a list, or else of the one value."""
    if isinstance(shape, ListShape):
        return [value_source(entry, shape.entry) for entry in data] or ["none"]
    return [value_source(data, shape)]


def placeholder(shape: Shape) -> str:
    """The source to write for a required field whose value is not known yet."""
    return "?" if shape.may_be_unknown or isinstance(shape, ListShape) else shape.example


def value_source(data: Any, shape: Shape) -> str:
    if data is None:
        return "?"
    if isinstance(data, bool):
        return "yes" if data else "no"
    match shape:
        case ItemShape():
            return _item(data, shape)
        case FiguresShape():
            return "/".join(value_source(data[part], shape.parts[part]) for part in data) or "none"
        case QuantityShape() if not isinstance(data, str):
            return writer.number(data, shape.unit)
        case TextShape(is_word=True, suggestions=suggestions) if suggestions:
            return writer.word_or_text(data)
        case QuantityShape() | ReferenceShape() | ChoiceShape() | TextShape(is_word=True):
            return str(data)
        case TextShape():
            return writer.text(data)
    return writer.word_or_text(data) if isinstance(data, str) else writer.number(data)


def _item(data: dict[str, Any], shape: ItemShape) -> str:
    head = value_source(data[shape.head], shape.parts[shape.head])
    named = {k: v for k, v in data.items() if k not in (shape.head, "count", "kind", shape.rest)}
    # A lone argument that can only mean one thing needs no name, and nor does a required first one.
    obvious = shape.signature_rule.required if shape.signature_rule else shape.positional
    lone = tuple(named) == obvious and head != "?"
    arguments: list[str] = []
    for name, value in named.items():
        is_bare = lone or (not arguments and (name,) == obvious == shape.required)
        text = value_source(value, shape.parts.get(name, ANY_SHAPE))
        arguments.append(name if value is True else text if is_bare else f"{name}: {text}")
    if shape.rest and (data.get(shape.rest) or (shape.nests and shape.rest in data)):
        arguments += values_source(data[shape.rest], shape.parts[shape.rest])
    return writer.item(head, data.get("count"), arguments)
