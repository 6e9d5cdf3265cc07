"""A sheet's cells, and their places in words."""

import re
from collections.abc import Callable, Container, Sequence
from datetime import date, time, timedelta
from typing import NamedTuple
from unicodedata import normalize

from gkdsl.model.hints import Hint
from gkdsl.model.wording import composed

CellValue = str | int | float | bool | date | time | timedelta
Cells = Sequence[CellValue]  # one row
Grid = Sequence[Cells]
Position = tuple[int | None, int | None]  # a row, a column or both, counted from 0

HEADER_ROWS = 50  # how far down a header may be, under titles and empty rows
# Stands for the 0 that was saved in place of a formula's value.
NOT_CALCULATED = "#CALC!"
_WIDE = re.compile(r'("[^"]*")|[\u3000\uff01-\uff5e]+')
RECALCULATE_HINT = "Open the workbook, recalculate it (Ctrl+Shift+F9 in LibreOffice), and save it."


class CellError(Exception):
    """A cell cannot be read. Whoever catches this knows the cell's place."""

    def __init__(self, message: str, hint: Hint = "") -> None:
        super().__init__(message)
        self.hint = hint


class SheetPlace(str):
    """The place of a sheet, a row or a cell in words, with what is needed to group messages."""

    __slots__ = ("column", "content", "is_whole_sheet", "short")
    column: tuple[str, str, int | None]  # the file, the sheet and the column of the table
    short: str  # such as `B2` or `row 2`
    content: str  # of the cell, or of the row's first cell
    is_whole_sheet: bool


class Worksheet(NamedTuple):
    """A grid of cells: a CSV file, or one sheet of a workbook."""

    file: str
    name: str
    rows: Grid
    is_text: bool = False  # it is a CSV or TSV file
    decimal_comma: bool = False
    # Where each cell really is, if the rows were gathered from another layout.
    origin: Callable[[Position], Position] | None = None
    merged: Container[Position] = ()  # the cells that only repeat the one that they are merged with
    footnotes: Container[str] = ()  # the marks, such as `*`, that have a footnote in the file

    def place(
        self, row: int | None = None, column: int | None = None, header: str = ""
    ) -> SheetPlace:
        table_column = self.file, self.name, column
        cells = self.rows[row] if row is not None and row < len(self.rows) else ()
        texts = map(one_line, cells if column is None else cells[column : column + 1])
        content = next(filter(None, texts), "")
        row, column = self.origin((row, column)) if self.origin else (row, column)
        parts = [self.file] if self.is_text else [self.file, f'sheet "{self.name}"']
        if row is not None:
            parts.append(f"row {row + 1}")
        if column is not None:
            parts.append(f"column {column_letters(column)}" + (f" ({header})" if header else ""))
        if row is not None and column is not None:
            parts.append(f"cell {column_letters(column)}{row + 1}")
        place = SheetPlace(", ".join(parts))
        place.column, place.short = table_column, parts[-1].removeprefix("cell ")
        place.content, place.is_whole_sheet = content, row is None and column is None
        return place


def column_letters(column: int) -> str:
    """A column's name: `A` for 0, and `AA` for 26."""
    above, last = divmod(column, 26)
    return (column_letters(above - 1) if above else "") + chr(ord("A") + last)


def filled_cells(row: Cells) -> list[tuple[int, str]]:
    """The number and the text of each cell that is not empty."""
    return [(number, text) for number, cell in enumerate(row) if (text := one_line(cell))]


def one_line(cell: CellValue) -> str:
    value = int(cell) if isinstance(cell, float) and cell.is_integer() else cell
    return " ".join(str(value).split())


def half_width(text: str) -> str:
    """Replaces full-width digits, letters and signs by the usual ones, except in quotes."""
    return text if text.isascii() else _WIDE.sub(lambda m: m[1] or normalize("NFKC", m[0]), text)


def normalized(text: str) -> str:
    """The text with Unix line ends and composed accents."""
    return composed(text.replace("\r\n", "\n").replace("\r", "\n"))
