"""Reads XLSX and ODS. A small file can claim a vast sheet, so it is measured before it is read."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from xml.parsers import expat

from python_calamine import CalamineWorkbook

from gkdsl.importing.worksheet import Raw, Worksheet
from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal

_REFERENCE = re.compile(r"([A-Za-z]{1,7})([0-9]{1,12})")


def read(file: str, content: bytes) -> list[Worksheet]:
    try:
        failed = _failed_cells(file, dict(_parts(file, content)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [
            Worksheet(file, name, _rows(book, name, failed.get(name, ())))
            for name in book.sheet_names
        ]
    except (Refusal, KeyboardInterrupt):
        raise
    except BaseException:  # a damaged file can make the reader panic, which is no Exception
        hint = "Open it in your spreadsheet program, and save it again as XLSX, ODS or CSV."
        raise Refusal("bad-sheet", "This workbook cannot be read.", file, hint) from None
    return sheets


def _rows(book: CalamineWorkbook, name: str, failed: Iterable[tuple[int, int]]) -> list[list[Raw]]:
    cells = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
    rows: list[list[Raw]] = [list(row) for row in cells]
    # The reader gives a formula that failed, or was never worked out, as an empty cell.
    for row, column in failed:
        rows += [[] for _ in range(row - len(rows))]
        rows[row - 1] += [""] * (column - len(rows[row - 1]))
        rows[row - 1][column - 1] = "#VALUE!"
    return rows


def _failed_cells(file: str, parts: dict[str, bytes]) -> dict[str, list[tuple[int, int]]]:
    """Measures every sheet, and gives the row and column of each failed formula, by sheet."""
    scans = {
        name: _Scan(file, part)
        for name, part in parts.items()
        if re.search(rb"<(\w+:)?(sheetData|spreadsheet|sheets|Relationships)\b", part)
    }
    if book := scans.get("content.xml"):
        return book.failed
    book, links = scans["xl/workbook.xml"], scans["xl/_rels/workbook.xml.rels"].links
    targets = {name: links[link].removeprefix("/xl/") for name, link in book.links.items()}
    sheets = {name: scans.get(f"xl/{target}") for name, target in targets.items()}
    return {name: scan.failed[""] for name, scan in sheets.items() if scan}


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


class _Scan:
    """Follows the rows and cells of either format, and refuses a sheet that is too large."""

    def __init__(self, file: str, part: bytes) -> None:
        self.failed: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self.links: dict[str, str] = {}
        self._file = file
        self._rows = self._columns = self._widest = 0
        self._sheet, self._waiting = "", False
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.EntityDeclHandler = self._refuse_entities
        parser.Parse(part, True)

    def _refuse_entities(self, *_: object) -> None:
        raise ValueError("no spreadsheet program declares entities")

    def _start(self, tag: str, given: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "sheet":
            self.links[given["name"]] = next(v for k, v in given.items() if k.endswith(":id"))
        elif tag == "Relationship":
            self.links[given["Id"]] = given["Target"]
        elif tag == "table":
            self._sheet, self._rows, self._widest = given.get("table:name", ""), 0, 0
        elif tag in ("row", "table-row"):
            repeats = int(given.get("table:number-rows-repeated", 1))
            self._rows, self._columns = int(given.get("r", self._rows + repeats)), 0
        elif tag in ("c", "table-cell", "covered-table-cell"):
            self._columns += int(given.get("table:number-columns-repeated", 1))
            if found := _REFERENCE.fullmatch(given.get("r", "")):
                places = enumerate(reversed(found[1].upper()))
                self._columns = sum((ord(letter) - 64) * 26**n for n, letter in places)
                self._rows = int(found[2])
            if given.get("t") == "e" or given.get("calcext:value-type") == "error":
                self._fail()
            if "office:value-type" in given:
                self._filled()
        elif tag == "f":
            self._waiting = True
        elif tag in ("v", "is"):
            self._waiting = False
            self._filled()

    def _end(self, tag: str) -> None:
        if self._waiting and tag.rpartition(":")[2] == "c":
            self._fail()
            self._waiting = False

    def _fail(self) -> None:
        self._filled()
        self.failed[self._sheet].append((self._rows, self._columns))

    def _filled(self) -> None:
        self._widest = max(self._widest, self._columns)
        if self._rows * self._widest > limits.SHEET_CELLS:
            message = f"A sheet here spreads over more than {limits.SHEET_CELLS:,} cells."
            hint = "Clear whatever stands far below or to the right of the table."
            raise Refusal("limit", message, f"{self._file}, row {self._rows}", hint)
