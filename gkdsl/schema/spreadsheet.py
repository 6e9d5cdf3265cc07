"""What the sheets that we write and the sheets that we read agree on."""

import re
from collections.abc import Iterable
from hashlib import sha256

from gkdsl.model.shape import FiguresShape, Shape

# Columns that are worked out, so that an import has nothing to take from them.
CALCULATED = ("tv_value", "tv_basis", "tv_computed", "house_design")
# Where a record is from, in the sheets of a project that uses packs. An import passes over them.
PACK = ("pack", "pack_revision")
# Names the cells of its row that were derived and not given.
DERIVED = "derived"
# Their figures once more, by which an import tells a cell that was edited from one left behind.
AS_DERIVED = "as_derived"
# A mark of each field that a variant's row inherited, for the same purpose.
AS_INHERITED = "as_inherited"
# A checksum of each cell as it was exported.
BASELINE = "baseline"
NOT_DATA = (*CALCULATED, *PACK, DERIVED, AS_DERIVED, AS_INHERITED, BASELINE)

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_MISREAD = re.compile(
    rf"[=+\-@\s'#].*|true|false|[\s.,/:%$€£()+\-]*\d[\d\s.,/:%$€£()e+\-]*([ap]m?)?"
    rf"|[\d\s./\-]*{_MONTH}[\s.,/\-]*\d[\d\s.,/\-]*|\d[\d\s./\-]*{_MONTH}",
    re.IGNORECASE | re.DOTALL,
)


def guarded(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would take it for a formula, date or number."""
    return f"'{text}" if _MISREAD.fullmatch(text[:200]) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text


def mark_of(field: str, cells: Iterable[object]) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    words = " ".join([field, *(str(cell) for cell in cells if cell is not None)]).split()
    return "m" + sha256(" ".join(words).encode(errors="replace")).hexdigest()[:6]


def parts_of(shape: Shape) -> list[str]:
    """The figures of a slashed field, each of which has a column. `3/6` would become a date."""
    forms = shape.forms if isinstance(shape, FiguresShape) else ()
    longest = max(map(len, forms), default=0)
    return list(dict.fromkeys(part for form in forms if len(form) == longest for part in form))
