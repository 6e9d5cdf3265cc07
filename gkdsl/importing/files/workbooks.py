"""Reads XLSX and ODS. A small file can claim a vast sheet, so it is measured before it is read."""

import io
import re
import zipfile
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from gkdsl.importing.files.workbook_xml import SheetNotes, scan, with_marks_apart
from gkdsl.importing.files.worksheet import (
    NOT_WORKED_OUT,
    RECALCULATE,
    Raw,
    Spot,
    Worksheet,
    filled,
    letters,
    one_line,
)
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, Reporter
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


def read(file: str, content: bytes, problems: Reporter) -> list[Worksheet]:
    try:
        parts = dict(_parts(file, content))
        notes = scan(file, parts)
        book = CalamineWorkbook.from_filelike(_as_shown(parts) or io.BytesIO(content))
        sheets = [_worksheet(file, book, name, notes[name]) for name in book.sheet_names]
    except (DiagnosticError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException:  # a damaged file can make the reader panic, which is no Exception
        hint = "Open it in your spreadsheet program, and save it again as XLSX, ODS or CSV."
        raise DiagnosticError("bad-sheet", "This workbook cannot be read.", file, hint) from None
    for sheet, about in zip(sheets, book.sheets_metadata, strict=True):
        shows = about.visible == SheetVisibleEnum.Visible
        warn_of_hidden(sheet, notes[sheet.name] if shows else None, problems)
        for row, column in notes[sheet.name].struck:
            if _at(sheet.rows, row, column) != "":
                message = "This cell is struck out, and read all the same."
                place = sheet.place(row - 1, column - 1)
                problems.warn("hidden-cells", message, place, "Delete what is not wanted.")
        for row, column in notes[sheet.name].stale:
            if _at(sheet.rows, row, column) != NOT_WORKED_OUT:
                message = "The workbook asks for this formula to be worked out again when it opens."
                hint = f"Its saved value is used. {RECALCULATE}"
                problems.warn("stale-formula", message, sheet.place(row - 1, column - 1), hint)
    return sheets


def _as_shown(parts: dict[str, bytes]) -> io.BytesIO | None:
    """The workbook again, if it has raised marks or struck-out text."""
    marked = {n: with_marks_apart(part) for n, part in parts.items() if n.endswith(".xml")}
    if marked.items() <= parts.items():
        return None
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, part in (parts | marked).items():
            archive.writestr(name, part)
    saved.seek(0)
    return saved


def _at(rows: Sequence[Sequence[Raw]], row: int, column: int) -> Raw:
    return rows[row - 1][column - 1] if row <= len(rows) and column <= len(rows[row - 1]) else ""


def _worksheet(file: str, book: CalamineWorkbook, name: str, notes: SheetNotes) -> Worksheet:
    cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    rows: list[list[Raw]] = [list(row) for row in cells]
    instead = dict.fromkeys(notes.failed, "#VALUE!")
    # A program that writes formulas without working them out leaves a 0 in each.
    instead |= {cell: NOT_WORKED_OUT for cell in notes.stale if _at(rows, *cell) in (0, "")}
    for cell, words in notes.suffixes.items():
        if type(figure := _at(rows, *cell)) in (int, float) and re.search(r"[^\W\d]", words):
            instead.setdefault(cell, f"{one_line(figure)} ({words.strip()})")
    for (row, column), text in instead.items():
        rows += [[] for _ in range(row - len(rows))]
        rows[row - 1] += [""] * (column - len(rows[row - 1]))
        rows[row - 1][column - 1] = text
    # A cell that is merged downwards is meant for each row beside it.
    used = [any(cell != "" for cell in row) for row in rows]
    below = ((r, top, c) for top, c, last in notes.merged for r in range(top, min(last, len(rows))))
    merged: set[Spot] = set()
    for row, top, column in islice(below, limits.SHEET_CELLS):
        if used[row] and column <= len(rows[row]):
            rows[row][column - 1] = _at(rows, top, column)
            merged.add((row, column - 1))
    return Worksheet(file, name, rows, merged=merged)


def _parts(file: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    room = limits.FILE_BYTES
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        too_large = sum(member.file_size for member in archive.infolist()) > room
        for member in () if too_large else archive.infolist():
            # Only what is really unpacked counts, whatever the archive says of itself.
            member.file_size, member.CRC = room + 1, None  # type: ignore[assignment]
            with archive.open(member) as packed:
                part = packed.read(room + 1)
            room -= len(part)
            if too_large := room < 0:
                break
            yield member.filename, part
    if too_large:
        message = f"Unpacked, this workbook is past the limit of {limits.FILE_BYTES // 1024**2} MB."
        raise DiagnosticError(
            "limit", message, file, "Delete unused sheets and pictures, or split it."
        )
