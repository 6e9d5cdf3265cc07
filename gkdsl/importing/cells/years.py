"""The year in a cell that may have a date, a month or a span."""

import re
from datetime import date

from gkdsl.importing.files.worksheet import BadCell, Raw
from gkdsl.model.wording import quoted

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
