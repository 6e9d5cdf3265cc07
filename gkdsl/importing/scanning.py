"""Looks through a workbook's XML for what its reader does not tell us, or would choke on."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from xml.parsers import expat

from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal

_REFERENCE = re.compile(r"([A-Za-z]{1,7})([0-9]{1,12})")
_WANTED = re.compile(rb"<(\w+:)?(sheetData|spreadsheet|sheets|Relationships)\b")


@dataclass
class SheetNotes:
    """Rows and columns are counted from 1."""

    # Formulas that failed, or were never worked out. The reader gives them as empty cells.
    failed: list[tuple[int, int]] = field(default_factory=list)
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # row, column and last row
    rows: int = 0
    columns: int = 0


def scan(file: str, parts: dict[str, bytes]) -> dict[str, SheetNotes]:
    """By the sheet's name. Refuses a workbook that spreads over too many cells."""
    scanner = _Scanner(file)
    for name, part in parts.items():
        if _WANTED.search(part):
            scanner.read(name, part)
    for sheet, link in scanner.sheets.items():
        target = scanner.links["xl/_rels/workbook.xml.rels", link].removeprefix("/xl/")
        scanner.notes[sheet] = scanner.notes[f"xl/{target}"]
    return scanner.notes


def _place(reference: re.Match[str]) -> tuple[int, int]:
    letters = enumerate(reversed(reference[1].upper()))
    return int(reference[2]), sum((ord(letter) - 64) * 26**place for place, letter in letters)


class _Scanner:
    """Follows the rows and cells of XLSX, where a sheet is a part, or of ODS, where it is named."""

    def __init__(self, file: str) -> None:
        self.notes: dict[str, SheetNotes] = defaultdict(SheetNotes)
        self.sheets: dict[str, str] = {}
        self.links: dict[tuple[str, str], str] = {}
        self._file, self._sheet = file, ""
        self._row = self._column = self._area = 0
        self._lacks_value = False

    def read(self, name: str, part: bytes) -> None:
        self._sheet, self._row = name, 0
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.EntityDeclHandler = self._refuse_entities
        parser.Parse(part, True)

    def _refuse_entities(self, *_: object) -> None:
        raise ValueError("no spreadsheet program declares entities")

    def _start(self, tag: str, given: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag in ("c", "table-cell", "covered-table-cell"):
            self._cell(given)
        elif tag in ("f", "v", "is"):
            self._lacks_value = tag == "f"
            self._filled()
        elif tag in ("row", "table-row"):
            repeats = int(given.get("table:number-rows-repeated", 1))
            self._row, self._column = int(given.get("r", self._row + repeats)), 0
        elif tag == "mergeCell":
            first, *_, last = [*map(_place, _REFERENCE.finditer(given["ref"]))] * 2
            self.notes[self._sheet].merged.append((*first, last[0]))
        elif tag == "table":
            self._sheet, self._row = given.get("table:name", ""), 0
        elif tag == "sheet":
            self.sheets[given["name"]] = next(v for k, v in given.items() if k.endswith(":id"))
        elif tag == "Relationship":
            self.links[self._sheet, given["Id"]] = given["Target"]

    def _cell(self, given: dict[str, str]) -> None:
        notes = self.notes[self._sheet]
        self._column += int(given.get("table:number-columns-repeated", 1))
        if found := _REFERENCE.fullmatch(given.get("r", "")):
            self._row, self._column = _place(found)
        if spanned := int(given.get("table:number-rows-spanned", 0)):
            notes.merged.append((self._row, self._column, self._row + spanned - 1))
        has_failed = given.get("t") == "e" or given.get("calcext:value-type") == "error"
        notes.failed += [(self._row, self._column)] * has_failed
        if has_failed or "office:value-type" in given:
            self._filled()

    def _end(self, tag: str) -> None:
        if self._lacks_value and tag.rpartition(":")[2] == "c":
            self.notes[self._sheet].failed.append((self._row, self._column))
            self._lacks_value = False

    def _filled(self) -> None:
        notes = self.notes[self._sheet]
        self._area -= notes.rows * notes.columns
        notes.rows, notes.columns = max(notes.rows, self._row), max(notes.columns, self._column)
        self._area += notes.rows * notes.columns
        if self._area > limits.SHEET_CELLS:
            message = f"This workbook spreads over more than {limits.SHEET_CELLS:,} cells."
            hint = "Clear whatever stands far below or to the right of its tables."
            raise Refusal("limit", message, f"{self._file}, row {self._row}", hint)
