"""A sheet's cells, and their places in words."""

from collections.abc import Sequence
from datetime import date, time, timedelta
from typing import NamedTuple

from gkdsl.model.diagnostic import Hint
from gkdsl.syntax.spelling import composed

Raw = str | int | float | bool | date | time | timedelta


class BadCell(Exception):
    """Why a cell cannot be read, and what to do about it. The catcher knows its place."""

    def __init__(self, message: str, hint: Hint = "") -> None:
        super().__init__(message)
        self.hint = hint


class Worksheet(NamedTuple):
    file: str
    name: str
    rows: Sequence[Sequence[Raw]]
    is_text: bool = False
    decimal_comma: bool = False

    def place(self, row: int | None = None, column: int | None = None, header: str = "") -> str:
        """Rows and columns are counted from 0 here, and shown as a spreadsheet shows them."""
        parts = [self.file, *([] if self.is_text else [f'sheet "{self.name}"'])]
        parts += [] if row is None else [f"row {row + 1}"]
        if column is not None:
            parts.append(f"column {letters(column)}" + (f" ({header})" if header else ""))
        if row is not None and column is not None:
            parts.append(f"cell {letters(column)}{row + 1}")
        return ", ".join(parts)


def letters(column: int) -> str:
    above, last = divmod(column, 26)
    return (letters(above - 1) if above else "") + chr(ord("A") + last)


def tidied(text: str) -> str:
    """One kind of line end, and accents composed."""
    return composed(text.replace("\r\n", "\n").replace("\r", "\n"))
