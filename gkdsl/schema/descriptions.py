"""What a field means and what it takes, in Markdown, for the manual and for an editor."""

from gkdsl.model.numbers import decimal
from gkdsl.model.shape import ChoiceShape, QuantityShape, Shape


def field_help(shape: Shape, is_needed: bool) -> str:
    """A field's description, with its range or choices and its default."""
    parts = ["**Needed.**", shape.description] if is_needed else [shape.description]
    if isinstance(shape, QuantityShape) and range_text(shape):
        parts.append(f"From {range_text(shape)}.")
    if isinstance(shape, ChoiceShape):
        parts.append(f"One of {', '.join(f'`{choice}`' for choice in shape.choices)}.")
    if isinstance(shape.default, bool):
        parts.append(f"Default `{'yes' if shape.default else 'no'}`.")
    elif shape.default is not None:
        parts.append(f"Default `{shape.default}`.")
    return " ".join(parts)


def range_text(shape: QuantityShape) -> str:
    if shape.minimum is None or shape.maximum is None:
        return ""
    unit = f" {shape.unit}" if shape.unit not in ("", "x") else ""
    return f"{decimal(shape.minimum, 4)} to {shape.maximum}{unit}"
