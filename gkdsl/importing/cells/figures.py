"""Reads figures and years as source text, including figures that have become dates."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from gkdsl.importing.files.worksheet import CellError, Cells, CellValue, one_line
from gkdsl.importing.tables.notation import TONS, UNIT, unit_named
from gkdsl.model import limits
from gkdsl.model.hints import Hint
from gkdsl.model.numbers import UNITS, Exact, compatible_units, converted, exact
from gkdsl.model.shape import FiguresShape, QuantityShape, Shape
from gkdsl.model.wording import choices, quoted
from gkdsl.schema.validation import expected
from gkdsl.syntax import writer
from gkdsl.workspace.catalog import Catalog

_FULL_YEAR = re.compile(r"(?<![0-9])(?:1[89]|2[01])[0-9]{2}(?![0-9])")
# A month, by its name or its number, or a quarter. A day may come before or after it.
_MONTH = r"(?:(?:[^\W\d]+|q[1-4]|[1-4]q|0?[1-9]|1[0-2])[-./, ]+)"
_DAY = r"(?:(?:0?[1-9]|[12][0-9]|3[01])[-./, ]+)"
_DATE = rf"(?:{_DAY}{_MONTH}|{_MONTH}{_DAY}|{_MONTH})?['’]?(1[3-9]|[2-9][0-9])"
_SHORT_YEARS = re.compile(rf"{_DATE}(?:\s*(?:[-/]|to)\s*{_DATE})?")
_SHORT_TO_FULL = re.compile(
    rf"{_MONTH}?['’]?(3[2-9]|[4-9][0-9])\s*(?:-|to)\s*{_MONTH}?19[0-9]{{2}}"
)
_NOT_A_START = re.compile(r"\b(until|till|before|pre|post|after|up to|ended)\b|[0-9]s\b|^[-<>]")
# A spreadsheet counts days from here, so a year shown as a date falls in 1904 or 1905.
_DAY_0 = date(1899, 12, 30).toordinal()
RETYPE_HINT = "Set the column's format to Text, and type the figures again."
_UNKNOWN_HINT = "Write `?` for a figure that is not known."
_TOO_LONG = f"A figure can have at most {limits.DIGITS} digits."
_FIGURE = re.compile(
    rf"([x×]?) ?([-+]?) ?([0-9][0-9., '’]{{0,30}}|[.,][0-9]{{1,30}}) ?({UNIT}|[a-z×]*)\.?"
)
_COUNTED = re.compile(r"(?<![\w.])(?<![0-9],)([0-9]{1,2}) ?[x×]|(?<= )[x×] ?([0-9]{1,2})$")
_COUNT_FIRST = re.compile(rf"([0-9]{{1,2}})(?: ?(?!(?:{UNIT}|cal|pdr)\b)(?=[a-z])| (?=[.0-9]))")
_COUNT_WORDS = {"two": 2, "twin": 2, "three": 3, "four": 4, "quad": 4, "five": 5, "six": 6}
_NO_COUNT = re.compile(
    r"[^a-z]*$|[0-9]+ ?(-|to|or) ?[0-9]|(no|none|nil|yes|some|several|many|var\w+|up to)\b"
)
_PLATE = r"[0-9]{1,4}(?:[.,][0-9]{1,2})?"
_PLATES = re.compile(
    rf"({_PLATE}) ?(?:mm ?)?(?:(?:-|to) ?({_PLATE})|(?:/ ?{_PLATE} ?(?:mm ?)??)+) ?({UNIT})?"
)
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(([., '’])[0-9]{3})(\2[0-9]{3})*")
_MINUS = str.maketrans(dict.fromkeys("−–‑—", "-"))
_NOT_ONE_FIGURE = {
    r"[0-9][a-z /]*(-| to |\.\.) ?[0-9]|^(<|>|≤|≥|up to|over|under)\W*[0-9]|[0-9]\+$": "is a range",
    r"[0-9] ?\+ ?[0-9]": "is a sum",
    r"[0-9][^0-9]*( or |[/;]|, )[^0-9]*[0-9]": "has several figures",
    r"^\([0-9]+\)$": "could be negative or uncertain",
}

# Takes the code, the message and the hint of a problem with the cell that is being read.
ProblemCallback = Callable[[str, str, Hint], None]
_MONTH_NAMES = (
    "jan,feb|fév,mar|mär|mrz,apr|avr,may|mai,jun|juin,jul|juil,aug|aoû,sep,oct|okt,nov,d[eé][cz]"
)
_NUMERIC_DATE = re.compile(r"(\d{1,4})([-./])(\d{1,2})\2(\d{1,4})([ T]0?0:00(:00)?)?")
_NAMED_DATE = re.compile(
    r"(?:(\d{1,2})[-. ]*)?([^\W\d]{3,9})\.?(?:[-., ]*(\d{1,2}))?(?:[-, ]+(\d{2,4}))?"
)

_Date = tuple[int, int, int | None]  # month and day, in either order, and the year
_Measure = tuple[Exact, str]  # a value and its unit


def simplified(text: str) -> str:
    """The text in lower case, with single spaces and plain minus signs."""
    return " ".join(text.translate(_MINUS).lower().split())


def without_filler(text: str, shape: Shape) -> str:
    """The text without the words that the field ignores, such as the `men` of `4 men`."""
    for filler in map(re.escape, sorted(shape.sheet.filler, key=len, reverse=True)):
        text = re.sub(rf"(?i)^{filler}\b[ :.=]*(?=\S)|(?<=\S) ?(?<![a-z]){filler}\.?$", "", text)
    return text


def split_figures(raw: CellValue) -> list[CellValue]:
    return (
        [p.strip() for p in re.split(r"(?i)/(?!h|s(?:ec)?\b)", raw)]
        if isinstance(raw, str)
        else [raw]
    )


class FigureReader(NamedTuple):
    """Reads cells of figures as source text."""

    decimal_comma: bool
    report: ProblemCallback
    catalog: Catalog  # its game converts a real measure, such as a speed to Movement Points

    def number(self, raw: CellValue, shape: Shape, usual_unit: str = "") -> str:
        """Reads one figure. With no unit, it is in its header's, or else in the field's own."""
        assert isinstance(shape, QuantityShape)
        if (word := str(raw).lower()) in ("?", *shape.words):
            return word
        if shape.sheet.is_a_date and (year := _year_in(raw)):
            if str(year) != (typed := one_line(raw).removesuffix(" 00:00:00")):
                self.report("assumed-reading", f"{quoted(typed)} is read as {year}.", "")
            return str(year)
        if shape.sheet.is_a_count and (total := _count_in(simplified(str(raw)[:200]))):
            message = f"{quoted(str(raw))} is read as {total}."
            self.report("assumed-reading", message, shape.description)
            return str(total)
        if shape.sheet.is_a_plate and (front := _front_plate(simplified(str(raw)), usual_unit)):
            message = f"{quoted(str(raw))} is read as a front plate of `{front}`."
            self.report("assumed-reading", message, "If the front is another, write only that.")
            raw = front
        value, unit = self._measure(raw, shape, usual_unit)
        return writer.number(value, unit or shape.unit)

    def slashed(self, parts: Cells, shape: FiguresShape, usual_unit: str = "") -> str:
        """Reads the figures of a cell such as `7/14/21`, which is already split."""
        if all(part == "?" for part in parts):
            return "?"
        forms = [names for names in shape.forms if len(names) == len(parts)]
        given = quoted("/".join(map(one_line, parts)))
        like_this = f"Write it like `{shape.example}`"
        if not forms:
            raise CellError(f"Expected {expected(shape)}, not {given}.", f"{like_this}.")
        dashed = re.split(r"(?<=[0-9]) ?- ?", simplified(str(parts[0])))
        if len(parts) == 1 and len(dashed) > 2:
            hint = f"Figures are separated by slashes, as in `{'/'.join(dashed)[:60]}`."
            raise CellError(f"Expected {expected(shape)}, not {given}.", hint)
        shapes = [shape.parts[name] for name in forms[0]]
        if len(parts) == 1 and (unit := shapes[0].unit):
            # Only a unit distinguishes a lone figure from the first of several, so none is added.
            value, written = self._measure(parts[0], shapes[0], usual_unit)
            if not written and (units := compatible_units(unit)):
                message = f"{given} could be in {choices(units[1:])}, or in game points."
                raise CellError(message, f"{like_this}, or put its unit in the cell or the header.")
            return writer.number(value, written)
        if parts[-1] != "?" and not any(one.unit for one in shapes):
            # `20/40 km/h` has one unit for both.
            quietly = self._replace(report=lambda *_: None)
            _, usual_unit = quietly._measure(parts[-1], shapes[-1], usual_unit)
        return self.in_form(parts, shapes, [usual_unit] * len(parts))

    def in_form(self, parts: Cells, shapes: Sequence[QuantityShape], units: Sequence[str]) -> str:
        """Reads one figure for each shape. `units` are for the parts that have none."""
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
            figure = None
            if shape.sheet.has_a_scale:
                figure = self.catalog.game.design.from_real_measure(value, unit, self.catalog)
            found.append(writer.number(value, unit) if figure is None else str(figure))
            if figure is not None:
                speeds.append(converted(value, unit, compatible_units(unit)[0]))
        # Rounding to points could hide it from the compiler.
        if speeds != sorted(speeds):
            given = quoted("/".join(map(one_line, parts)))
            hint = "Give the lower speed first. If these are forward and reverse, give only one."
            raise CellError(f"In {given}, the first speed is higher than the second.", hint)
        return "/".join(found)

    def _measure(self, raw: CellValue, shape: QuantityShape, usual_unit: str) -> _Measure:
        if isinstance(raw, date):
            raise CellError("The spreadsheet has turned this into a date.", RETYPE_HINT)
        text = without_filler(typed := simplified(str(raw)), shape)
        # `6 MP` is in the game's own figures, whatever its header says.
        unit = "" if shape.sheet.has_a_scale and text != typed else usual_unit
        if re.fullmatch(r"[-+]?[0-9][.,]?[0-9]*e[-+]?[0-9]{1,2}", text):
            raw = float(text.replace(",", "."))
        if isinstance(raw, (int, float)) and not isinstance(raw, bool):
            if not abs(raw) < 10**limits.DIGITS:
                raise CellError(_TOO_LONG)
            return self._in_a_known_unit(exact(Fraction(f"{raw:.{limits.DIGITS}g}")), unit)
        found = _FIGURE.fullmatch(text)
        if not found or (found[1] and found[4]):
            raise _no_single_figure(str(raw), text, shape)
        times, sign, digits, written = found.groups()
        unit = "x" if times or written == "×" else written or unit
        # Nobody weighs a tank to the gram, so in a small unit a separator is for thousands.
        name = unit_named(unit)
        is_small = name in compatible_units(shape.unit) and converted(1000, name, shape.unit) <= 1
        is_large = (shape.minimum or 0) >= 10
        value = self._value(digits.strip(), shape.is_integer or is_small or is_large)
        return self._in_a_known_unit(exact(-value if sign == "-" else value), unit)

    def _in_a_known_unit(self, value: Exact, unit: str) -> _Measure:
        if (pounds := TONS.get(unit.partition(" ")[0])) and " " in unit:
            return exact(value * pounds), "lb"
        if unit in ("ton", "tons"):
            hint = "For other tons, write `short tons` or `long tons`."
            self.report("assumed-reading", "Tons are read as metric tonnes.", hint)
        return value, unit_named(unit)

    def _value(self, digits: str, is_integer: bool) -> Fraction:
        """Reads digits that may have a decimal mark or thousands separators."""
        if sum(map(str.isdigit, digits)) > limits.DIGITS:
            raise CellError(_TOO_LONG)
        if grouped := _THOUSANDS.fullmatch(digits):
            mark, decimal_mark = grouped[2], "," if self.decimal_comma else "."
            if grouped[3] or mark in " '’" or (is_integer and mark != decimal_mark):
                return Fraction(re.sub(r"\D", "", digits))
            if mark != decimal_mark or digits.endswith("0"):
                what = f"The `{mark}` in `{digits}`"
                hint = "Write it with no thousands separator, and no extra zeros at the end."
                raise CellError(f"{what} could be a decimal point or a thousands separator.", hint)
        if not re.fullmatch(r"[0-9]*[.,]?[0-9]+", digits):
            raise CellError(f"`{digits}` is not one figure.", _UNKNOWN_HINT)
        return Fraction(digits.replace(",", "."))


def _count_in(text: str) -> int | None:
    """How many things a cell names: 3 for `2 Besa, 7.92 mm MG 34`."""
    total = 0
    for thing in re.split(r" ?(?:[;+&]|,(?![0-9]{1,2}\b(?! ?[x×])|[0-9]+mm)| and ) ?", text):
        if counts := _COUNTED.findall(thing):
            total += sum(int(before or after) for before, after in counts)
        elif _NO_COUNT.match(thing):
            return None
        else:
            first = _COUNT_FIRST.match(thing)
            total += int(first[1]) if first else _COUNT_WORDS.get(thing.split()[0], 1)
    return total


def _front_plate(text: str, usual_unit: str) -> str | None:
    """The thickest of a range, or the first of front, side and rear."""
    if not (found := _PLATES.fullmatch(text)):
        return None
    first, last, unit = found.groups("")
    if not last and unit_named(unit or usual_unit) == "in":
        return None  # `3/4 in` is a fraction
    return max(first, last or first, key=lambda one: float(one.replace(",", "."))) + unit


def in_two_units(parts: Cells) -> bool:
    """Whether the figures are one measure in several units, as in `33 mph / 53 km/h`."""
    found = [_FIGURE.fullmatch(simplified(str(part))) for part in parts]
    units = [unit_named(one[4].rpartition(" ")[2]) for one in found if one]
    if not 1 < len(units) == len(parts) or not set(units) <= set(compatible_units(units[0])):
        return False
    return len({UNITS[unit] for unit in units}) == len(units)


def _no_single_figure(cell: str, text: str, shape: QuantityShape) -> CellError:
    for pattern, cause in _NOT_ONE_FIGURE.items():
        if re.search(pattern, text[:200]):
            message = f"{quoted(cell)} {cause}, but one figure is needed."
            return CellError(message, "Write the figure that you want to use, or `?`.")
    return CellError(f"Expected {expected(shape)}, not {quoted(cell)}.", _UNKNOWN_HINT)


def _year_in(raw: CellValue) -> int | None:
    """The first year that a cell names."""
    if isinstance(raw, date):
        days = raw.toordinal() - _DAY_0
        return days if _FULL_YEAR.fullmatch(str(days)) else raw.year
    if _NOT_A_START.search(text := simplified(str(raw))):
        message = f"{quoted(str(raw))} does not say in which year it starts."
        raise CellError(message, "Write one year, or `?` if it is not known.")
    if found := _SHORT_TO_FULL.fullmatch(text):
        return 1900 + int(found[1])
    if found := _FULL_YEAR.search(text):
        return int(found[0])
    # `6/41-43` and `15/6/41` are both in 1941.
    if (found := _SHORT_YEARS.fullmatch(text)) and (not found[2] or found[2] >= found[1]):
        return 1900 + int(found[1])
    return None


def as_date(raw: CellValue, lengths: set[int]) -> _Date | None:
    """The date that a spreadsheet has made of some slashed figures, if it has.

    `lengths` are how many figures the field takes, since `7/14/21` may be just what it says.
    """
    if isinstance(raw, date):
        return raw.month, raw.day, raw.year
    text = str(raw).strip().lower()
    if found := _NUMERIC_DATE.fullmatch(text):
        first, second, third = (int(found[n]) for n in (1, 3, 4))
        if len(found[1]) == 4:
            return second, third, first
        is_figures = found[2] != "." and 3 in lengths and len(found[4]) < 4
        return None if is_figures or min(first, second) > 12 else (first, second, third)
    found = _NAMED_DATE.fullmatch(text)
    patterns = enumerate(_MONTH_NAMES.split(","), 1)
    months = [number for number, names in patterns if found and re.match(names, found[2])]
    if not found or not months or not (found[1] or found[3]):
        return None
    year = found[4] or (found[1] and found[3])
    return months[0], int(found[1] or found[3]), int(year) if year else None


def date_readings(when: _Date, lengths: set[int]) -> list[tuple[int, ...]]:
    """The figures that may have been typed, in any country's order of day, month and year."""
    month, day, year = when
    found: list[tuple[int, ...]] = [(month, day), (day, month)]
    if year is not None:
        short = year % 100
        found += [(month, day, short), (day, month, short), (short, month, day)]
        # Where days come first, `7/13` becomes 1 July 2013.
        if 1 in (day, month) and 12 < short <= 2 * max(day, month) + 1:
            found.append((max(day, month), short))
    return [figures for figures in dict.fromkeys(found) if len(figures) in lengths]
