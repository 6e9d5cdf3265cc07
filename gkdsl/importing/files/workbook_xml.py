"""Reads from a workbook's XML what its reader does not tell us: styles, raised text and sizes."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat

from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError

Rewrite = Callable[[str], str]
_STRUCK = ("style:text-line-through-style", "style:text-line-through-type")
_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_REFERENCE = re.compile(r"([A-Za-z]{1,7})([0-9]{1,12})")
_WANTED = re.compile(
    rb"<(\w+:)?(sheetData|spreadsheet|sheets|Relationships|numFmts|fonts|number-style)\b"
)

Cell = tuple[int, int]


def with_marks_apart(part: bytes) -> bytes:
    """A part of an XLSX or ODS file, with each such piece in characters that say so."""
    if not re.search(rb"superscript|text-position|strike|line-through", part):
        return part
    marker = _Marker(part)
    marker.parser.Parse(part, True)
    return b"".join([*marker.pieces, part[marker.reached :]])


def safe_parser() -> expat.XMLParserType:
    def refuse(*_: object) -> None:
        raise ValueError("no spreadsheet program declares entities")

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = refuse
    return parser


def _as_a_mark(text: str) -> str:
    """The ending of `1st` is left as it is."""
    if re.fullmatch(r" ?[0-9]+ ?", text):
        return text.translate(_RAISED_DIGITS)
    found = re.fullmatch(r" ?[(\[]?([a-z]|[0-9]+(?:, ?[0-9]+)*)[)\]]? ?", text)
    return f"[{found[1]}]" if found else text


def _as_struck_out(text: str) -> str:
    return f" [struck out: {text.strip()}] " if text.strip() else text


class _Marker:
    def __init__(self, part: bytes) -> None:
        self.pieces: list[bytes] = []
        self.reached, self._part = 0, part
        self._styles: dict[str, Rewrite] = {}
        self._style = ""
        self._rewrite: Rewrite | None = None
        self.parser = safe_parser()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._text

    def _start(self, tag: str, given: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "vertAlign" if given.get("val") == "superscript":
                self._rewrite = _as_a_mark
            case "strike" if given.get("val") not in ("0", "false"):
                self._rewrite = _as_struck_out
            case "style":
                self._style = given.get("style:name", "")
            case "text-properties" if re.match("super|[1-9]", given.get("style:text-position", "")):
                self._styles[self._style] = _as_a_mark
            case "text-properties" if any(given.get(name, "none") != "none" for name in _STRUCK):
                self._styles[self._style] = _as_struck_out
            case "span":
                self._rewrite = self._styles.get(given.get("text:style-name", ""))

    def _end(self, tag: str) -> None:
        if tag.rpartition(":")[2] in ("r", "span", "font"):
            self._rewrite = None

    def _text(self, text: str) -> None:
        start = self.parser.CurrentByteIndex
        if self._rewrite and self._part.startswith(old := text.encode(), start):
            self.pieces += [self._part[self.reached : start], self._rewrite(text).encode()]
            self.reached = start + len(old)


class Styles:
    """Follows the styles of XLSX or ODS. `words` are by a cell's style."""

    def __init__(self) -> None:
        self.words: dict[str, str] = {}
        self._of_formats: dict[str, str] = defaultdict(str)
        self.struck: set[str] = set()
        self._open, self._styles = "", -1
        self._fonts: list[bool] = []  # whether each is struck out
        self._cell_style = ""

    def start(self, tag: str, given: dict[str, str]) -> None:
        if tag == "numFmt":
            shown = re.findall(r'"([^"]*)"|\\(.)', given.get("formatCode", "").partition(";")[0])
            self._of_formats[given.get("numFmtId", "")] = "".join(map("".join, shown))
        elif tag == "font":
            self._fonts.append(False)
        elif tag == "strike" and self._fonts and self._styles < 0:
            self._fonts[-1] = given.get("val") not in ("0", "false")
        elif tag == "text-properties" and self._cell_style:
            if given.get("style:text-line-through-style", "none") != "none":
                self.struck.add(self._cell_style)
        elif tag == "cellXfs":
            self._styles = 0
        elif tag == "xf" and self._styles >= 0:
            self.words[str(self._styles)] = self._of_formats[given.get("numFmtId", "")]
            font = int(given.get("fontId", 0))
            if any(self._fonts[font : font + 1]):
                self.struck.add(str(self._styles))
            self._styles += 1
        elif tag == "number-style":
            self._open = given.get("style:name", "")
        elif tag == "style":
            of_format = self._of_formats[given.get("style:data-style-name", "")]
            self.words[given.get("style:name", "")] = of_format
            is_a_cells = given.get("style:family") == "table-cell"
            self._cell_style = given.get("style:name", "") if is_a_cells else ""

    def text(self, text: str) -> None:
        if self._open:
            self._of_formats[self._open] += text

    def end(self, tag: str) -> None:
        self._open = "" if tag == "number-style" else self._open
        self._cell_style = "" if tag == "style" else self._cell_style


@dataclass
class SheetNotes:
    """Rows and columns are counted from 1."""

    # Formulas that failed, or were never worked out. The reader gives them as empty cells.
    failed: list[Cell] = field(default_factory=list)
    stale: list[Cell] = field(default_factory=list)  # formulas that wait to be worked out again
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # row, column and last row
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    # The words that a figure's format shows beside it, such as `mph`.
    suffixes: dict[Cell, str] = field(default_factory=dict)
    struck: list[Cell] = field(default_factory=list)
    rows: int = 0
    columns: int = 0


def scan(file: str, parts: dict[str, bytes]) -> dict[str, SheetNotes]:
    """By the sheet's name. Refuses a workbook that spreads over too many cells."""
    scanner = _Scanner(file)
    # Styles, and then the workbook's own part, go before its sheets.
    for name in sorted(parts, key=lambda name: ("styles" not in name, name.count("/"))):
        if _WANTED.search(parts[name]):
            scanner.read(name, parts[name])
    for sheet, link in scanner.sheets.items():
        target = scanner.links["xl/_rels/workbook.xml.rels", link].removeprefix("/xl/")
        scanner.notes[sheet] = scanner.notes[f"xl/{target}"]
    return scanner.notes


def _place(reference: re.Match[str]) -> Cell:
    letters = enumerate(reversed(reference[1].upper()))
    return int(reference[2]), sum((ord(letter) - 64) * 26**place for place, letter in letters)


def _is_hidden(given: dict[str, str]) -> bool:
    visibility = given.get("table:visibility", "visible")
    return given.get("hidden") in ("1", "true") or visibility != "visible"


class _Scanner:
    """Follows the rows and cells of XLSX, where a sheet is a part, or of ODS, where it is named."""

    def __init__(self, file: str) -> None:
        self.notes: dict[str, SheetNotes] = defaultdict(SheetNotes)
        self.sheets: dict[str, str] = {}
        self.links: dict[tuple[str, str], str] = {}
        self._file, self._sheet = file, ""
        self._row = self._column = self._area = 0
        self._is_a_formula = self._has_a_value = self._in_a_value = self._recalculates = False
        self._may_be_empty = False
        self._styles = Styles()
        self._column_styles: list[tuple[range, str]] = []

    def read(self, name: str, part: bytes) -> None:
        self._sheet, self._row = name, 0
        parser = safe_parser()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.Parse(part, True)

    def _start(self, tag: str, given: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag in ("c", "table-cell", "covered-table-cell"):
            self._cell(given)
        elif tag in ("f", "v", "is"):
            self._is_a_formula |= tag == "f"
            self._in_a_value = tag != "f"
            self._has_a_value |= self._in_a_value and self._may_be_empty
            self._filled()
        elif tag in ("row", "table-row"):
            repeats = int(given.get("table:number-rows-repeated", 1))
            self._row, self._column = int(given.get("r", self._row + repeats)), 0
            if _is_hidden(given):
                hidden = range(self._row - repeats + 1, self._row + 1)
                self.notes[self._sheet].hidden_rows.append(hidden)
        elif tag in ("col", "table-column"):
            self._columns(given)
        elif tag == "mergeCell":
            first, *_, last = [*map(_place, _REFERENCE.finditer(given["ref"]))] * 2
            self.notes[self._sheet].merged.append((*first, last[0]))
        elif tag == "table":
            self._sheet, self._row, self._column = given.get("table:name", ""), 0, 0
            self._column_styles = []
        elif tag == "sheet":
            self.sheets[given["name"]] = next(v for k, v in given.items() if k.endswith(":id"))
        elif tag == "calcPr":
            self._recalculates = given.get("fullCalcOnLoad") in ("1", "true")
        elif tag == "Relationship":
            self.links[self._sheet, given["Id"]] = given["Target"]
        else:
            self._styles.start(tag, given)

    def _columns(self, given: dict[str, str]) -> None:
        first = int(given.get("min", self._column + 1))
        repeats = int(given.get("table:number-columns-repeated", 1))
        self._column = int(given.get("max", first + repeats - 1))
        columns = range(first, self._column + 1)
        self.notes[self._sheet].hidden_columns += [columns] * _is_hidden(given)
        style = given.get("table:default-cell-style-name", "")
        if self._styles.words.get(style) or style in self._styles.struck:
            self._column_styles.append((columns, style))

    def _cell(self, given: dict[str, str]) -> None:
        notes, repeats = self.notes[self._sheet], int(given.get("table:number-columns-repeated", 1))
        self._column += repeats
        if found := _REFERENCE.fullmatch(given.get("r", "")):
            self._row, self._column = _place(found)
        if spanned := int(given.get("table:number-rows-spanned", 0)):
            notes.merged.append((self._row, self._column, self._row + spanned - 1))
        has_failed = given.get("t") == "e" or given.get("calcext:value-type") == "error"
        notes.failed += [(self._row, self._column)] * has_failed
        # Only a formula that gives text can rightly give nothing.
        self._is_a_formula, self._has_a_value = False, False
        self._may_be_empty = given.get("t") in ("str", "inlineStr")
        if has_failed or "office:value-type" in given:
            self._filled()
        usual = next((style for among, style in self._column_styles if self._column in among), "")
        style = given.get("s") or given.get("table:style-name", usual)
        if style in self._styles.struck and (found or "office:value-type" in given):
            notes.struck.append((self._row, self._column))
        words = self._styles.words.get(style)
        if words and (found or "office:value" in given):
            columns = range(self._column - repeats + 1, self._column + 1)
            notes.suffixes |= {(self._row, column): words for column in columns}

    def _text(self, text: str) -> None:
        self._has_a_value |= self._in_a_value
        self._styles.text(text)

    def _end(self, tag: str) -> None:
        tag, notes = tag.rpartition(":")[2], self.notes[self._sheet]
        self._styles.end(tag)
        self._in_a_value &= tag not in ("v", "is")
        if tag == "c" and self._is_a_formula and (self._recalculates or not self._has_a_value):
            (notes.stale if self._has_a_value else notes.failed).append((self._row, self._column))

    def _filled(self) -> None:
        notes = self.notes[self._sheet]
        self._area -= notes.rows * notes.columns
        notes.rows, notes.columns = max(notes.rows, self._row), max(notes.columns, self._column)
        self._area += notes.rows * notes.columns
        if self._area > limits.SHEET_CELLS:
            message = f"This workbook spreads over more than {limits.SHEET_CELLS:,} cells."
            hint = "Clear whatever stands far below or to the right of its tables."
            raise DiagnosticError("limit", message, f"{self._file}, row {self._row}", hint)
