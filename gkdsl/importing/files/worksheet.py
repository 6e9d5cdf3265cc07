"""A sheet's cells, and their places in words."""

import re
from collections.abc import Callable, Container, Sequence
from datetime import date, time, timedelta
from typing import NamedTuple
from unicodedata import normalize

from gkdsl.model.hints import Hint
from gkdsl.model.wording import composed

Raw = str | int | float | bool | date | time | timedelta
Spot = tuple[int | None, int | None]  # a row, a column or both, counted from 0

# Stands for the 0 that was saved in place of a formula's value.
NOT_WORKED_OUT = "#CALC!"
_WIDE = re.compile(r'("[^"]*")|[\u3000\uff01-\uff5e]+')
RECALCULATE = "Open the workbook, recalculate it (Ctrl+Shift+F9 in LibreOffice), and save it."


class BadCell(Exception):
    """Why a cell cannot be read, and what to do about it. The catcher knows its place."""

    def __init__(self, message: str, hint: Hint = "") -> None:
        super().__init__(message)
        self.hint = hint


class Place(str):
    """In words, with what it takes to list it beside others like it."""

    __slots__ = ("is_a_part", "series", "short")
    series: tuple[str, str, int | None]  # the same for all the cells under one header
    short: str
    is_a_part: bool  # of a sheet, and not the whole of it


class Worksheet(NamedTuple):
    file: str
    name: str
    rows: Sequence[Sequence[Raw]]
    is_text: bool = False
    decimal_comma: bool = False
    # Where each cell really is, if the rows were gathered from another layout.
    origin: Callable[[Spot], Spot] | None = None
    merged: Container[Spot] = ()  # the cells that only repeat the one that they are merged with
    footnotes: Container[str] = ()  # the marks that have one

    def place(self, row: int | None = None, column: int | None = None, header: str = "") -> Place:
        series = self.file, self.name, column
        row, column = self.origin((row, column)) if self.origin else (row, column)
        parts = [self.file, *([] if self.is_text else [f'sheet "{self.name}"'])]
        parts += [] if row is None else [f"row {row + 1}"]
        if column is not None:
            parts.append(f"column {letters(column)}" + (f" ({header})" if header else ""))
        if row is not None and column is not None:
            parts.append(f"cell {letters(column)}{row + 1}")
        place = Place(", ".join(parts))
        place.series, place.short = series, parts[-1].removeprefix("cell ")
        place.is_a_part = (row, column) != (None, None)
        return place


def letters(column: int) -> str:
    above, last = divmod(column, 26)
    return (letters(above - 1) if above else "") + chr(ord("A") + last)


def filled(row: Sequence[Raw]) -> list[tuple[int, str]]:
    """The cells that have anything in them, by column, each on one line."""
    return [(number, text) for number, cell in enumerate(row) if (text := one_line(cell))]


def one_line(cell: Raw) -> str:
    whole = int(cell) if isinstance(cell, float) and cell.is_integer() else cell
    return " ".join(str(whole).split())


def narrowed(text: str) -> str:
    """Full-width digits, letters and signs as the usual ones, but for what is in quotes."""
    return text if text.isascii() else _WIDE.sub(lambda m: m[1] or normalize("NFKC", m[0]), text)


def tidied(text: str) -> str:
    """One kind of line end, and accents composed."""
    return composed(text.replace("\r\n", "\n").replace("\r", "\n"))
