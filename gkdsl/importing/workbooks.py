"""Reads XLSX and ODS. A small file can claim a vast sheet, so it is measured before it is read."""

import io
import zipfile
from collections.abc import Iterator
from itertools import islice

from python_calamine import CalamineWorkbook

from gkdsl.importing.scanning import SheetNotes, scan
from gkdsl.importing.worksheet import Raw, Worksheet
from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal


def read(file: str, content: bytes) -> list[Worksheet]:
    try:
        notes = scan(file, dict(_parts(file, content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            Worksheet(file, name, _rows(book, name, notes[name])) for name in book.sheet_names
        ]
    except (Refusal, KeyboardInterrupt, MemoryError):
        raise
    except BaseException:  # a damaged file can make the reader panic, which is no Exception
        hint = "Open it in your spreadsheet program, and save it again as XLSX, ODS or CSV."
        raise Refusal("bad-sheet", "This workbook cannot be read.", file, hint) from None
    return sheets


def _rows(book: CalamineWorkbook, name: str, notes: SheetNotes) -> list[list[Raw]]:
    cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    rows: list[list[Raw]] = [list(row) for row in cells]
    # A cell that is merged downwards is meant for each row beside it.
    used = [any(cell != "" for cell in row) for row in rows]
    below = ((r, top, c) for top, c, last in notes.merged for r in range(top, min(last, len(rows))))
    for row, top, column in islice(below, limits.SHEET_CELLS):
        if used[row] and column <= len(rows[row]):
            rows[row][column - 1] = rows[top - 1][column - 1]
    for row, column in notes.failed:
        rows += [[] for _ in range(row - len(rows))]
        rows[row - 1] += [""] * (column - len(rows[row - 1]))
        rows[row - 1][column - 1] = "#VALUE!"
    return rows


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
        raise Refusal("limit", message, file, "Delete unused sheets and pictures, or split it.")
