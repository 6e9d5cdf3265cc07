"""Reads single values and slashed figures as the data that a shape asks for."""

import re
from typing import Any

from gkdsl.model.declaration import Figures, Number, Text, Unknown, Value, Word
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import QuickFix, advice, source_advice, suggest
from gkdsl.model.numbers import SPELT_OUT, UNITS, Exact, compatible_units, converted, decimal
from gkdsl.model.shape import (
    ChoiceShape,
    FiguresShape,
    QuantityShape,
    Shape,
    SwitchShape,
    TextShape,
)
from gkdsl.model.wording import american, choices, quoted
from gkdsl.schema.validation import check, example, wrong_type
from gkdsl.syntax import writer

_FLAGS = {"yes": True, "no": False, "true": True, "false": False}
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_RATING = re.compile(r"r([0-9]{1,12})")


def is_none(value: Value) -> bool:
    return isinstance(value, Word) and value.text == "none"


def read_scalar(value: Value, shape: Shape, label: str) -> Any:
    if isinstance(value, Unknown):
        if shape.may_be_unknown:
            return None
        raise DiagnosticError("bad-value", f"`{label}` cannot be left unknown.", value.span)
    data: Any = None
    if isinstance(shape, QuantityShape):
        if shape.words and isinstance(value, (Word, Text)) and value.text.lower() in shape.words:
            return value.text.lower()
        data = _number(value, shape, label)
    elif isinstance(shape, ChoiceShape) and isinstance(value, (Word, Text)):
        word = value.text.lower()
        data = shape.spellings.get(word) or shape.spellings.get(american(word))
    elif isinstance(shape, SwitchShape) and isinstance(value, Word):
        data = _FLAGS.get(value.text)
    elif isinstance(shape, TextShape):
        data = _text(value, shape, label)
    if data is None:
        raise wrong_type(shape, label, value.span)
    return check(data, shape, label, value.span)


def _text(value: Value, shape: TextShape, label: str) -> str | None:
    if shape.is_word and not (shape.suggestions and isinstance(value, Text)):
        return value.text if isinstance(value, Word) else None
    if not isinstance(value, Text):
        fix = QuickFix(writer.text(value.span.text))
        hint = source_advice(f'Put it in quotes: "{value.span.text[:60]}".', fix)
        raise DiagnosticError("bad-value", f"`{label}` takes text.", value.span, hint)
    return value.text


def _number(value: Value, shape: QuantityShape, label: str) -> Exact | None:
    if shape.unsigned and isinstance(value, Word):
        rating = _RATING.fullmatch(value.text)
        return int(rating[1]) if rating else None
    if not isinstance(value, Number):
        return None
    unit = shape.unit
    if shape.is_integer and _THOUSANDS.fullmatch(value.span.text):
        message = f"The point in `{value.span.text}` could mean a decimal or thousands."
        fix = QuickFix(value.span.text.replace(".", ""))
        hint = advice("Write the whole number with no point.", fix)
        raise DiagnosticError("digit-comma", message, value.span, hint)
    if value.unit == unit or (unit == "x" and not value.unit):
        return max(value.value, -value.value) if shape.unsigned else value.value
    if unit and unit not in UNITS:
        return None
    if value.unit in compatible_units(unit):
        return converted(value.value, value.unit, unit)
    raise _bad_unit(value, shape, label)


def _bad_unit(value: Number, shape: QuantityShape, label: str) -> DiagnosticError:
    hint = example(shape, label)
    if not shape.unit:
        if value.unit in UNITS:
            hint = "It is a game value, and not a real measurement.", hint
        return DiagnosticError("bad-unit", f"`{label}` takes no unit here.", value.span, hint)
    units, figure = compatible_units(shape.unit), decimal(value.value, 6)
    if not value.unit:
        options = [figure + unit for unit in units]
        hint = advice(f"Add the unit, as in {choices(options[:2])}.", *map(QuickFix, options))
    elif (meant := SPELT_OUT.get(value.unit)) in units:
        hint = suggest(f"{figure}{meant}")
    message = f"`{label}` needs one of the units {choices(units)}."
    return DiagnosticError("bad-unit", message, value.span, hint)


def read_figures(value: Value, shape: FiguresShape, label: str) -> Any:
    """Reads `3/6` and the like, as a dict with a key for each figure."""
    if isinstance(value, Unknown):
        return None
    parts = value.parts if isinstance(value, Figures) else (value,)
    forms = [names for names in shape.forms if len(names) == len(parts)]
    if isinstance(value, Number):
        # `tv: 3` and `tv: x3` differ only in their unit; `ground: 4` fits neither form.
        units = {shape.parts[names[0]].unit: names for names in forms}
        if value.unit in units:
            forms = [units[value.unit]]
        elif not value.unit and "x" not in units:
            forms = []
    if not forms or not isinstance(value, (Figures, Number)):
        raise wrong_type(shape, label, value.span)
    return {
        name: read_scalar(part, shape.parts[name], label)
        for name, part in zip(forms[0], parts, strict=True)
    }


def read_free(value: Value, label: str) -> str | Exact | None:
    """Reads an argument that no schema describes. It is only printed and exported."""
    if isinstance(value, Unknown):
        return None
    if isinstance(value, (Word, Text)):
        return value.text
    if isinstance(value, (Number, Figures)):
        return value.value if isinstance(value, Number) and not value.unit else value.span.text
    message = f"`{label}` takes a word, a figure or text, not {quoted(value.span.text)}."
    raise DiagnosticError("bad-value", message, value.span)
