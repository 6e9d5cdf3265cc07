"""Cells that hold figures, as source text."""

import re
from dataclasses import replace
from datetime import date
from fractions import Fraction

from gkdsl.importing.worksheet import BadCell, Raw
from gkdsl.model import limits
from gkdsl.model.numbers import exact
from gkdsl.model.shape import (
    FiguresShape,
    QuantityShape,
    Shape,
)
from gkdsl.model.wording import quoted
from gkdsl.schema.validation import expected
from gkdsl.syntax import writer

_FIGURE = re.compile(r"([x×]?) ?([-+]?) ?([0-9][0-9., ']{0,30}|[.,][0-9]{1,30}) ?([a-z/×]*)\.?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(([., '])[0-9]{3})(\2[0-9]{3})*")
_UNITS = {"tonnes": "t", "tonne": "t", "miles": "mi", "kmh": "kph", "×": "x"}
_MINUS = str.maketrans(dict.fromkeys("−–‑—", "-"))


def tidy(text: str) -> str:
    return " ".join(text.translate(_MINUS).lower().split())


def number(raw: Raw, shape: Shape, decimal_comma: bool, usual_unit: str = "") -> str:
    """A cell with no unit is in its header's, or else in the field's own."""
    assert isinstance(shape, QuantityShape)
    if shape.words and (word := str(raw).lower()) in shape.words:
        return word
    unit = usual_unit or shape.unit
    if isinstance(raw, (int, float)) and not isinstance(raw, bool):
        if not abs(raw) < 10**limits.DIGITS:
            raise BadCell(f"A figure can have at most {limits.DIGITS} digits.")
        return writer.number(exact(Fraction(f"{raw:.{limits.DIGITS}g}")), unit)
    if isinstance(raw, date):
        raise BadCell("The spreadsheet has turned this into a date.", RETYPE)
    text = tidy(str(raw))
    if text == "?":
        return "?"
    if re.fullmatch(r"[-+]?[0-9][.,]?[0-9]*e[-+]?[0-9]{1,2}", text):
        return number(float(text.replace(",", ".")), shape, decimal_comma, usual_unit)
    if not (found := _FIGURE.fullmatch(text)):
        raise BadCell(f"Expected {expected(shape)}, not {quoted(str(raw))}.", UNKNOWN)
    times, sign, digits, written = found.groups()
    value = _value(digits.strip(), shape.whole, decimal_comma)
    unit = "x" if times and not written else _UNITS.get(written, written) or unit
    if not re.fullmatch(r"[a-z]*|km/h", unit) or (times and written):
        raise BadCell(f"Expected {expected(shape)}, not {quoted(str(raw))}.", UNKNOWN)
    return writer.number(exact(-value if sign == "-" else value), unit)


RETYPE = "Set the column's format to Text, and type the figures again."
UNKNOWN = "Write `?` for a figure that is not known."


def _ambiguous(digits: str, mark: str) -> BadCell:
    message = f"The `{mark}` in `{digits}` could mean a decimal point or thousands."
    return BadCell(message, "Write it with no mark for the thousands, and no zeros after a point.")


def _value(digits: str, whole: bool, decimal_comma: bool) -> Fraction:
    if sum(map(str.isdigit, digits)) > limits.DIGITS:
        raise BadCell(f"A figure can have at most {limits.DIGITS} digits.")
    grouped = _GROUPED.fullmatch(digits)
    if grouped and (grouped[3] or grouped[2] != (",", ".")[not decimal_comma]):
        if whole or grouped[3] or grouped[2] in " '":
            return Fraction(re.sub(r"\D", "", digits))
        raise _ambiguous(digits, grouped[2])
    if grouped and digits.endswith("0"):
        raise _ambiguous(digits, grouped[2])
    if not re.fullmatch(r"[0-9]*[.,]?[0-9]+", digits):
        raise BadCell(f"`{digits}` is not one figure.", UNKNOWN)
    return Fraction(digits.replace(",", "."))


def slashed(
    parts: list[Raw], shape: FiguresShape, decimal_comma: bool, usual_unit: str = ""
) -> str:
    if all(part == "?" for part in parts):
        return "?"
    forms = [names for names in shape.forms if len(names) == len(parts)]
    if not forms:
        given = quoted("/".join(map(str, parts)))
        raise BadCell(f"Expected {expected(shape)}, not {given}.", f"Like {shape.example}")
    shapes = [shape.parts[name] for name in forms[0]]
    if len(parts) == 1 and shapes[0].unit:
        # Only its unit tells a lone figure from the first of several, so none is supplied.
        return number(parts[0], replace(shapes[0], unit=""), decimal_comma, usual_unit)
    return "/".join(
        number(part, of, decimal_comma, usual_unit if of.unit else "")
        for part, of in zip(parts, shapes, strict=True)
    )


def split(raw: Raw) -> list[Raw]:
    return [p.strip() for p in re.split(r"/(?![hH])", raw)] if isinstance(raw, str) else [raw]
