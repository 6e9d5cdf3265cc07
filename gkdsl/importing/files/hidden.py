"""Tells of the sheets, rows and columns that are read though their author cannot see them."""

from bisect import bisect_left
from collections.abc import Callable
from itertools import groupby

from gkdsl.importing.files.scanning import SheetNotes
from gkdsl.importing.files.worksheet import Worksheet, filled, letters
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.wording import listed


def warn_of_hidden(sheet: Worksheet, notes: SheetNotes | None, problems: Reporter) -> None:
    """With no notes, the whole sheet is hidden."""
    found = []
    if notes is None:
        found = [f'The sheet "{sheet.name}" is'] * any(map(filled, sheet.rows))
    elif notes.hidden_rows or notes.hidden_columns:
        rows = [number for number, row in enumerate(sheet.rows, 1) if filled(row)]
        columns = sorted({number + 1 for row in sheet.rows for number, _ in filled(row)})
        found += _named("Row", notes.hidden_rows, rows, str)
        found += _named("Column", notes.hidden_columns, columns, lambda n: letters(n - 1))
    for what in found:
        message = f"{what} hidden, and read all the same."
        problems.warn("hidden-cells", message, sheet.place(), "Delete what is not wanted.")


def _named(
    noun: str, hidden: list[range], used: list[int], name: Callable[[int], str]
) -> list[str]:
    """Such as `Rows 3 to 7 and 9 are`."""
    among = (used[bisect_left(used, span.start) : bisect_left(used, span.stop)] for span in hidden)
    numbers = sorted({number for some in among for number in some})
    in_a_row = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = ([name(number) for _, number in run] for _, run in in_a_row)
    words = listed(f"{run[0]} to {run[-1]}" if run[1:] else run[0] for run in runs)
    return [f"{noun}s {words} are" if numbers[1:] else f"{noun} {words} is"] * bool(numbers)
