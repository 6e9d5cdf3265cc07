"""Cells that hold figures or years as source text, including those that became dates."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from gkdsl.importing.cells.text import TONS, UNIT, unit_named
from gkdsl.importing.files.worksheet import BadCell, Raw, one_line
from gkdsl.model import limits
from gkdsl.model.hints import Hint
from gkdsl.model.numbers import UNITS, Exact, alike, converted, exact
from gkdsl.model.shape import FiguresShape, QuantityShape, Shape
from gkdsl.model.wording import choices, quoted
from gkdsl.schema.validation import expected
from gkdsl.syntax import writer

_FULL = re.compile(r"(?<![0-9])(?:1[89]|2[01])[0-9]{2}(?![0-9])")
# A month, by its name or its number, or a quarter. A day may come before or after it.
_WITHIN = r"(?:(?:[^\W\d]+|q[1-4]|[1-4]q|0?[1-9]|1[0-2])[-./, ]+)"
_DAY = r"(?:(?:0?[1-9]|[12][0-9]|3[01])[-./, ]+)"
_DATE = rf"(?:{_DAY}{_WITHIN}|{_WITHIN}{_DAY}|{_WITHIN})?['’]?(1[3-9]|[2-9][0-9])"
_SHORT = re.compile(rf"{_DATE}(?:\s*(?:[-/]|to)\s*{_DATE})?")
_SHORT_TO_FULL = re.compile(
    rf"{_WITHIN}?['’]?(3[2-9]|[4-9][0-9])\s*(?:-|to)\s*{_WITHIN}?19[0-9]{{2}}"
)
_NOT_A_START = re.compile(r"\b(until|till|before|pre|post|after|up to|ended)\b|[0-9]s\b|^[-<>]")
# A spreadsheet counts days from here, so a year shown as a date falls in 1904 or 1905.
_DAY_0 = date(1899, 12, 30).toordinal()
RETYPE = "Set the column's format to Text, and type the figures again."
_UNKNOWN = "Write `?` for a figure that is not known."
_FIGURE = re.compile(
    rf"([x×]?) ?([-+]?) ?([0-9][0-9., '’]{{0,30}}|[.,][0-9]{{1,30}}) ?({UNIT}|[a-z×]*)\.?"
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(([., '’])[0-9]{3})(\2[0-9]{3})*")
_MINUS = str.maketrans(dict.fromkeys("−–‑—", "-"))
_SEVERAL = {
    r"[0-9][a-z /]*(-| to |\.\.) ?[0-9]|^(<|>|≤|≥|up to|over|under)|[0-9]\+$": "is a range",
    r"[0-9] ?\+ ?[0-9]": "is a sum",
    r"[0-9][^0-9]*( or |[/;]|, )[^0-9]*[0-9]": "has several figures",
    r"^\([0-9]+\)$": "could be a negative figure, or a doubtful one",
}

Tell = Callable[[str, str, Hint], None]
_MONTHS = (
    "jan,feb|fév,mar|mär|mrz,apr|avr,may|mai,jun|juin,jul|juil,aug|aoû,sep,oct|okt,nov,d[eé][cz]"
)
_THREE = re.compile(r"(\d{1,4})([-./])(\d{1,2})\2(\d{1,4})([ T]0?0:00(:00)?)?")
_NAMED = re.compile(
    r"(?:(\d{1,2})[-. ]*)?([^\W\d]{3,9})\.?(?:[-., ]*(\d{1,2}))?(?:[-, ]+(\d{2,4}))?"
)

Date = tuple[int, int, int | None]  # month and day, in either order, and the year


def year_in(raw: Raw, text: str) -> int | None:
    """The first that it names. `text` is the cell, tidied."""
    if isinstance(raw, date):
        days = raw.toordinal() - _DAY_0
        return days if _FULL.fullmatch(str(days)) else raw.year
    if _NOT_A_START.search(text):
        message = f"{quoted(str(raw))} does not say in which year it starts."
        raise BadCell(message, "Write one year, or `?` if it is not known.")
    if found := _SHORT_TO_FULL.fullmatch(text):
        return 1900 + int(found[1])
    if found := _FULL.search(text):
        return int(found[0])
    # `6/41-43` and `15/6/41` are both in 1941.
    if (found := _SHORT.fullmatch(text)) and (not found[2] or found[2] >= found[1]):
        return 1900 + int(found[1])
    return None


class Measure(NamedTuple):
    value: Exact
    unit: str


def tidy(text: str) -> str:
    return " ".join(text.translate(_MINUS).lower().split())


def without_filler(text: str, shape: Shape) -> str:
    for filler in map(re.escape, sorted(shape.sheet.filler, key=len, reverse=True)):
        text = re.sub(rf"(?i)^{filler}\b[ :.=]*(?=\S)|(?<=\S) ?(?<![a-z]){filler}\.?$", "", text)
    return text


def split(raw: Raw) -> list[Raw]:
    return [p.strip() for p in re.split(r"/(?![hH])", raw)] if isinstance(raw, str) else [raw]


class FigureReader(NamedTuple):
    decimal_comma: bool
    tell: Tell
    # A real measure as a figure of the game's own, such as a speed as Movement Points.
    in_figures: Callable[[Exact, str], int | None]

    def number(self, raw: Raw, shape: Shape, usual_unit: str = "") -> str:
        """A cell with no unit is in its header's, or else in the field's own."""
        assert isinstance(shape, QuantityShape)
        if (word := str(raw).lower()) in ("?", *shape.words):
            return word
        if shape.sheet.is_a_date and (year := year_in(raw, tidy(str(raw)))):
            if str(year) != (said := one_line(raw).removesuffix(" 00:00:00")):
                self.tell("assumed-reading", f"{quoted(said)} is read as {year}.", "")
            return str(year)
        value, unit = self._measure(raw, shape, usual_unit)
        return writer.number(value, unit or shape.unit)

    def slashed(self, parts: Sequence[Raw], shape: FiguresShape, usual_unit: str = "") -> str:
        if all(part == "?" for part in parts):
            return "?"
        forms = [names for names in shape.forms if len(names) == len(parts)]
        given = quoted("/".join(map(one_line, parts)))
        if not forms:
            raise BadCell(f"Expected {expected(shape)}, not {given}.", f"Like {shape.example}")
        dashed = re.split(r"(?<=[0-9]) ?- ?", tidy(str(parts[0])))
        if len(parts) == 1 and len(dashed) > 2:
            hint = f"Figures are parted by slashes, as in `{'/'.join(dashed)[:60]}`."
            raise BadCell(f"Expected {expected(shape)}, not {given}.", hint)
        shapes = [shape.parts[name] for name in forms[0]]
        if len(parts) == 1 and (unit := shapes[0].unit):
            # Only its unit tells a lone figure from the first of several, so none is supplied.
            value, written = self._measure(parts[0], shapes[0], usual_unit)
            if not written and (units := alike(unit)):
                hint = (
                    f"Write it like `{shape.example}`, or put its unit in the cell or the header."
                )
                raise BadCell(f"{given} could be in {choices(units[1:])}, or in points.", hint)
            return writer.number(value, written)
        if parts[-1] != "?" and not any(one.unit for one in shapes):
            # `20/40 km/h` has one unit for both.
            quietly = self._replace(tell=lambda *_: None)
            usual_unit = quietly._measure(parts[-1], shapes[-1], usual_unit).unit
        return self.in_form(parts, shapes, [usual_unit] * len(parts))

    def in_form(
        self, parts: Sequence[Raw], shapes: Sequence[QuantityShape], units: Sequence[str]
    ) -> str:
        """`units` are those of the parts that do not say."""
        if any(shape.unit for shape in shapes):
            figures = zip(parts, shapes, units, strict=True)
            return "/".join(self.number(p, of, unit if of.unit else "") for p, of, unit in figures)
        found: list[str] = []
        speeds: list[Exact] = []
        for part, shape, usual in zip(parts, shapes, units, strict=True):
            if part == "?":
                found.append("?")
                continue
            value, unit = self._measure(part, shape, usual)
            figure = self.in_figures(value, unit) if shape.sheet.has_a_scale else None
            found.append(writer.number(value, unit) if figure is None else str(figure))
            if figure is not None:
                speeds.append(converted(value, unit, alike(unit)[0]))
        # Rounding to points could hide it from the compiler.
        if speeds != sorted(speeds):
            given = quoted("/".join(map(one_line, parts)))
            hint = "Give the lower speed first. If these are forward and reverse, give only one."
            raise BadCell(f"In {given}, the first speed is above the second.", hint)
        return "/".join(found)

    def _measure(self, raw: Raw, shape: QuantityShape, usual_unit: str) -> Measure:
        if isinstance(raw, date):
            raise BadCell("The spreadsheet has turned this into a date.", RETYPE)
        text = without_filler(said := tidy(str(raw)), shape)
        # `6 MP` is in the game's own figures, whatever its header says.
        unit = "" if shape.sheet.has_a_scale and text != said else usual_unit
        if re.fullmatch(r"[-+]?[0-9][.,]?[0-9]*e[-+]?[0-9]{1,2}", text):
            raw = float(text.replace(",", "."))
        if isinstance(raw, (int, float)) and not isinstance(raw, bool):
            if not abs(raw) < 10**limits.DIGITS:
                raise _too_long()
            return self._in_a_known_unit(exact(Fraction(f"{raw:.{limits.DIGITS}g}")), unit)
        found = _FIGURE.fullmatch(text)
        if not found or (found[1] and found[4]):
            raise _no_single_figure(str(raw), text, shape)
        times, sign, digits, written = found.groups()
        unit = "x" if times or written == "×" else written or unit
        # Nobody weighs a tank to the gram, so in a small unit a mark is for thousands.
        name = unit_named(unit)
        is_small = name in alike(shape.unit) and converted(1000, name, shape.unit) <= 1
        value = self._value(digits.strip(), shape.whole or is_small)
        return self._in_a_known_unit(exact(-value if sign == "-" else value), unit)

    def _in_a_known_unit(self, value: Exact, unit: str) -> Measure:
        if (pounds := TONS.get(unit.partition(" ")[0])) and " " in unit:
            return Measure(exact(value * pounds), "lb")
        if unit in ("ton", "tons"):
            hint = "For the others, write `short tons` or `long tons`."
            self.tell("assumed-reading", "Tons are read as metric tonnes.", hint)
        return Measure(value, unit_named(unit))

    def _value(self, digits: str, whole: bool) -> Fraction:
        if sum(map(str.isdigit, digits)) > limits.DIGITS:
            raise _too_long()
        grouped = _GROUPED.fullmatch(digits)
        if grouped and (grouped[3] or grouped[2] != (",", ".")[not self.decimal_comma]):
            if whole or grouped[3] or grouped[2] in " '’":
                return Fraction(re.sub(r"\D", "", digits))
            raise _ambiguous(digits, grouped[2])
        if grouped and digits.endswith("0"):
            raise _ambiguous(digits, grouped[2])
        if not re.fullmatch(r"[0-9]*[.,]?[0-9]+", digits):
            raise BadCell(f"`{digits}` is not one figure.", _UNKNOWN)
        return Fraction(digits.replace(",", "."))


def in_two_units(parts: Sequence[Raw]) -> bool:
    """Whether they say one thing twice, as `33 mph / 53 km/h` does."""
    found = [_FIGURE.fullmatch(tidy(str(part))) for part in parts]
    units = [unit_named(one[4].rpartition(" ")[2]) for one in found if one]
    if len(units) != len(parts) or len(units) < 2 or not set(units) <= set(alike(units[0])):
        return False
    return len({UNITS[unit] for unit in units}) == len(units)


def _no_single_figure(cell: str, text: str, shape: QuantityShape) -> BadCell:
    for pattern, cause in _SEVERAL.items():
        if re.search(pattern, text[:200]):
            message = f"{quoted(cell)} {cause}, and one figure is needed."
            return BadCell(message, "Write the one to play with, or `?`.")
    return BadCell(f"Expected {expected(shape)}, not {quoted(cell)}.", _UNKNOWN)


def _too_long() -> BadCell:
    return BadCell(f"A figure can have at most {limits.DIGITS} digits.")


def _ambiguous(digits: str, mark: str) -> BadCell:
    message = f"The `{mark}` in `{digits}` could mean a decimal point or thousands."
    return BadCell(message, "Write it with no mark for the thousands, and no zeros after a point.")


def as_date(raw: Raw, lengths: set[int]) -> Date | None:
    """`lengths` are how many figures the field takes, since `7/14/21` may be just what it says."""
    if isinstance(raw, date):
        return raw.month, raw.day, raw.year
    text = str(raw).strip().lower()
    if found := _THREE.fullmatch(text):
        first, second, third = (int(found[n]) for n in (1, 3, 4))
        if len(found[1]) == 4:
            return second, third, first
        is_figures = found[2] != "." and 3 in lengths and len(found[4]) < 4
        return None if is_figures or min(first, second) > 12 else (first, second, third)
    found = _NAMED.fullmatch(text)
    months = [
        n for n, names in enumerate(_MONTHS.split(","), 1) if found and re.match(names, found[2])
    ]
    if not found or not months or not (found[1] or found[3]):
        return None
    year = found[4] or (found[1] and found[3])
    return months[0], int(found[1] or found[3]), int(year) if year else None


def readings(when: Date, lengths: set[int]) -> list[tuple[int, ...]]:
    """What may have been typed, in any country's order of day, month and year."""
    month, day, year = when
    found: list[tuple[int, ...]] = [(month, day), (day, month)]
    if year is not None:
        short = year % 100
        found += [(month, day, short), (day, month, short), (short, month, day)]
        # Where days come first, `7/13` becomes 1 July 2013.
        if 1 in (day, month) and 12 < short <= 2 * max(day, month) + 1:
            found.append((max(day, month), short))
    return [figures for figures in dict.fromkeys(found) if len(figures) in lengths]
