"""The figures that a spreadsheet may have turned into a date."""

import re
from datetime import date

from gkdsl.importing.files.worksheet import Raw

_MONTHS = (
    "jan,feb|fév,mar|mär|mrz,apr|avr,may|mai,jun|juin,jul|juil,aug|aoû,sep,oct|okt,nov,d[eé][cz]"
)
_THREE = re.compile(r"(\d{1,4})([-./])(\d{1,2})\2(\d{1,4})([ T]0?0:00(:00)?)?")
_NAMED = re.compile(
    r"(?:(\d{1,2})[-. ]*)?([^\W\d]{3,9})\.?(?:[-., ]*(\d{1,2}))?(?:[-, ]+(\d{2,4}))?"
)

Date = tuple[int, int, int | None]  # month and day, in either order, and the year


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
