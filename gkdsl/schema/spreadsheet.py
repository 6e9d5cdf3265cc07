"""What the sheets that we write and read agree on, including each row's baseline checksums.

Users keep sheets that hold these checksums, so the way that they are made must never change.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from hashlib import sha256
from itertools import accumulate
from unicodedata import normalize

from gkdsl.model.shape import FiguresShape, Shape

# Columns that are worked out, so that an import has nothing to take from them.
CALCULATED = ("tv_value", "tv_basis", "tv_computed", "house_design")
# Where a record is from, in the sheets of a project that uses packs. An import skips them.
PACK = ("pack", "pack_revision")
# Names the cells of its row that were derived and not given.
DERIVED = "derived"
# Their figures again, so that an import can see whether such a cell was edited.
AS_DERIVED = "as_derived"
# A checksum of each field that a variant's row inherited, for the same purpose.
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
# No digits and no vowels: a spreadsheet sees no number in them, and Replace All finds no word.
_LETTERS = str.maketrans("0123456789abcdef", "bcdfghjkmnpqrstv")
# Not `1,000`, which may be a thousand.
_NUMBER = re.compile(r"[-+]?[0-9]{1,15}(?![.,][0-9]{2}0$)([.,][0-9]{1,20})?([eE][-+][0-9]{1,2})?")
_INVISIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff]")
_TAG, _VALUE = 4, 6
# A baseline has these as well as its columns, since the file may have been renamed.
GAME, KIND = "(game)", "(kind)"
# A campaign's or a battle's row also has this, for the units that its labels meant.
LABELS = "(labels)"


def escape_cell(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet would see a formula, date or number."""
    return f"'{text}" if _MISREAD.fullmatch(text[:200]) else text


def unescape_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and escape_cell(text[1:]) == text else text


def field_checksum(field: str, cells: Iterable[object]) -> str:
    """A checksum of a field's cells. It starts with a letter, so it never looks like a number."""
    words = " ".join([field, *(str(cell) for cell in cells if cell is not None)]).split()
    return "m" + sha256(" ".join(words).encode(errors="replace")).hexdigest()[:6]


def figure_names(shape: Shape) -> list[str]:
    """The figures of a slashed field, each of which has a column. `3/6` would become a date."""
    return [*game_figures(shape), *filter(None, [real_figure(shape)])]


def real_figure(shape: Shape) -> str | None:
    """The real figure that a slashed field takes in place of the game's, if it has a column."""
    parts = shape.parts if isinstance(shape, FiguresShape) else {}
    return next((name for name, part in parts.items() if part.sheet.is_real), None)


def game_figures(shape: Shape) -> list[str]:
    forms = shape.forms if isinstance(shape, FiguresShape) else ()
    longest = max(map(len, forms), default=0)
    return list(dict.fromkeys(part for form in forms if len(form) == longest for part in form))


def checksum(text: str, length: int = _VALUE) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:length].translate(_LETTERS)


def running_checksums(texts: Iterable[str]) -> list[str]:
    """The checksums of no text, of the first, of the first two, and so on."""
    return list(accumulate(texts, lambda so_far, text: checksum(so_far + text, 16), initial=""))


@lru_cache(maxsize=4096, typed=True)
def cell_checksum(cell: object) -> str:
    """A cell's checksum, which is the same however it is saved. An empty cell has none."""
    text = "" if cell is None else normalize("NFC", re.sub(r"\r\n?", "\n", str(cell)))
    # A CSV's apostrophe stays in front when it is saved as a workbook.
    lines = _INVISIBLE.sub("", text).lstrip("' \n").strip().split("\n")
    text = "\n".join(" ".join(line.split()) for line in lines)
    if found := _NUMBER.fullmatch(normalize("NFKC", text[:50])):
        number = float(found[0].replace(",", "."))
        text = str(int(number)) if number.is_integer() else f"{number:.7g}"
    return checksum(text) if text else ""


@lru_cache(maxsize=1024)
def column_tag(column: str) -> str:
    return checksum(column, _TAG)


class Baseline:
    """A row's checksums as it was exported. They go by column name, so columns can be moved."""

    __slots__ = ("_text",)

    def __init__(self, text: str = "") -> None:
        self._text = text

    @classmethod
    def of(cls, row: Mapping[str, object]) -> "Baseline":
        sums = ((column, cell_checksum(cell)) for column, cell in row.items())
        return cls("".join(column_tag(column) + value for column, value in sums if value))

    @classmethod
    def parse(cls, cell: str) -> "Baseline | None":
        """The baseline in a cell, or None if the cell has been changed."""
        text, check = cell.lower()[:-_VALUE], cell.lower()[-_VALUE:]
        return cls(text) if text and checksum(text) == check else None

    def __str__(self) -> str:
        return self._text + checksum(self._text)

    def __getitem__(self, column: str) -> str:
        tag = column_tag(column)
        start = self._text.find(tag)
        while start > 0 and start % (_TAG + _VALUE):
            start = self._text.find(tag, start + 1)
        return "" if start < 0 else self._text[start + _TAG : start + _TAG + _VALUE]
