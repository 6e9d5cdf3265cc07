"""The year in a cell that may have a date, a month or a span."""

import re
from datetime import date

from gkdsl.importing.files.worksheet import BadCell, Raw
from gkdsl.model.wording import quoted

_FULL = re.compile(r"(?<![0-9])(?:1[89]|2[01])[0-9]{2}(?![0-9])")
_SHORT = re.compile(r"(?:[^\W\d]+[-. ]+)?['’]?([1-9][0-9])(?:\s*[-/]\s*['’]?[0-9]{2})?")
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
    if found := _FULL.search(text):
        return int(found[0])
    return 1900 + int(found[1]) if (found := _SHORT.fullmatch(text)) else None
