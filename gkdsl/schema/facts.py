"""What a field means and what it takes, in Markdown, for the manual and for an editor."""

from gkdsl.model.numbers import decimal
from gkdsl.model.shape import ChoiceShape, QuantityShape, Shape


def facts(shape: Shape, is_needed: bool) -> str:
    said = ["**Needed.**"] * is_needed + [shape.description]
    if isinstance(shape, QuantityShape) and (reach := bounds(shape)):
        said.append(f"From {reach}.")
    if isinstance(shape, ChoiceShape):
        said.append(f"One of {', '.join(f'`{choice}`' for choice in shape.choices)}.")
    if (usual := shape.default) is not None:
        said.append(f"Default `{('no', 'yes')[usual] if isinstance(usual, bool) else usual}`.")
    return " ".join(said)


def bounds(shape: QuantityShape) -> str:
    if shape.least is None or shape.most is None:
        return ""
    unit = f" {shape.unit}" if shape.unit not in ("", "x") else ""
    return f"{decimal(shape.least, 4)} to {shape.most}{unit}"
