"""Reads XLSX and ODS.

Calamine gives the values. The XML is scanned first for what calamine leaves out: styles, hidden
cells, formulas with no value, and the size, since a small file can claim a vast sheet.
"""

import io
import re
import zipfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice
from xml.parsers import expat

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from gkdsl.importing.files import worksheet
from gkdsl.importing.files.worksheet import CellValue, Grid, Worksheet, filled_cells
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.wording import listed

_Rewrite = Callable[[str], str]
_DELETE_HINT = "Delete what you do not want."
_STRIKE_ATTRIBUTES = ("style:text-line-through-style", "style:text-line-through-type")
_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_REFERENCE = re.compile(r"([A-Za-z]{1,7})([0-9]{1,12})")
_RELEVANT_PART = re.compile(
    rb"<(\w+:)?(sheetData|spreadsheet|sheets|Relationships|numFmts|fonts|number-style)\b"
)

_Address = tuple[int, int]  # row and column, counted from 1


@dataclass
class _SheetDetails:
    """What the XML says about a sheet, beyond its values. Rows and columns count from 1."""

    # Formulas that failed, or were never calculated. Calamine gives them as empty cells.
    failed: list[_Address] = field(default_factory=list)
    stale: list[_Address] = field(default_factory=list)  # formulas that wait to be recalculated
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # row, column and last row
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)  # only these count from 0
    # The text that a cell's number format adds, such as `mph`.
    suffixes: dict[_Address, str] = field(default_factory=dict)
    struck: list[_Address] = field(default_factory=list)
    rows: int = 0
    columns: int = 0


def read_workbook(file: str, content: bytes, problems: Reporter) -> list[Worksheet]:
    try:
        parts = dict(_parts(file, content))
        details = _scan(file, parts)
        workbook = CalamineWorkbook.from_filelike(_rewritten(parts) or io.BytesIO(content))
        sheets = [_worksheet(file, workbook, name, details[name]) for name in workbook.sheet_names]
    except (DiagnosticError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException:  # a damaged file can make calamine panic, which is no Exception
        hint = "Open it in your spreadsheet program, and save it again as XLSX, ODS or CSV."
        raise DiagnosticError("bad-sheet", "This workbook cannot be read.", file, hint) from None
    for sheet, metadata in zip(sheets, workbook.sheets_metadata, strict=True):
        found, is_visible = details[sheet.name], metadata.visible == SheetVisibleEnum.Visible
        for subject in filter(None, _hidden_subjects(sheet, found, is_visible)):
            message = f"{subject} hidden, but still imported."
            problems.warn("hidden-cells", message, sheet.place(), _DELETE_HINT)
        for row, column in found.struck:
            if _cell_at(sheet.rows, row, column) != "":
                message = "This cell is crossed out, but still imported."
                place = sheet.place(row - 1, column - 1)
                problems.warn("hidden-cells", message, place, _DELETE_HINT)
        for row, column in found.stale:
            if _cell_at(sheet.rows, row, column) != worksheet.NOT_CALCULATED:
                message = "The saved value of this formula may be out of date."
                hint = f"That value is used. {worksheet.RECALCULATE_HINT}"
                problems.warn("stale-formula", message, sheet.place(row - 1, column - 1), hint)
    return sheets


def _parts(file: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file in the workbook's zip."""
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
        megabytes = limits.FILE_BYTES // 1024**2
        message = f"This workbook is larger than {megabytes} MB when it is unpacked."
        hint = "Delete unused sheets and pictures, or split it."
        raise DiagnosticError("limit", message, file, hint)


def _rewritten(parts: dict[str, bytes]) -> io.BytesIO | None:
    """A copy of the workbook with its superscript and struck-out text rewritten, if it has any."""
    marked = {n: _with_visible_styles(part) for n, part in parts.items() if n.endswith(".xml")}
    if marked.items() <= parts.items():
        return None
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, part in (parts | marked).items():
            archive.writestr(name, part)
    saved.seek(0)
    return saved


def _worksheet(
    file: str, workbook: CalamineWorkbook, name: str, details: _SheetDetails
) -> Worksheet:
    cells = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
    rows: list[list[CellValue]] = [list(row) for row in cells]
    replacements = dict.fromkeys(details.failed, "#VALUE!")
    # A program that writes formulas without calculating them leaves a 0 in each.
    uncalculated = (cell for cell in details.stale if _cell_at(rows, *cell) in (0, ""))
    replacements |= dict.fromkeys(uncalculated, worksheet.NOT_CALCULATED)
    for cell, suffix in details.suffixes.items():
        if type(figure := _cell_at(rows, *cell)) in (int, float) and re.search(r"[^\W\d]", suffix):
            replacements.setdefault(cell, f"{worksheet.one_line(figure)} ({suffix.strip()})")
    for (row, column), text in replacements.items():
        rows += [[] for _ in range(row - len(rows))]
        rows[row - 1] += [""] * (column - len(rows[row - 1]))
        rows[row - 1][column - 1] = text
    # A cell that is merged downwards belongs to each of its rows.
    used = [any(cell != "" for cell in row) for row in rows]
    height = len(rows)
    below = ((r, top, c) for top, c, last in details.merged for r in range(top, min(last, height)))
    merged: set[worksheet.Position] = set()
    for row, top, column in islice(below, limits.SHEET_CELLS):
        if used[row] and column <= len(rows[row]):
            rows[row][column - 1] = _cell_at(rows, top, column)
            merged.add((row, column - 1))
    return Worksheet(file, name, rows, merged=merged)


def _cell_at(rows: Grid, row: int, column: int) -> CellValue:
    return rows[row - 1][column - 1] if row <= len(rows) and column <= len(rows[row - 1]) else ""


def _hidden_subjects(sheet: Worksheet, details: _SheetDetails, is_visible: bool) -> Iterator[str]:
    """The subjects of the warnings that a sheet, or some of its rows or columns, are hidden."""
    if not is_visible and any(map(filled_cells, sheet.rows)):
        yield f'The sheet "{sheet.name}" is'
    elif details.hidden_rows or details.hidden_columns:
        rows = [number for number, row in enumerate(sheet.rows, 1) if filled_cells(row)]
        columns = sorted({number for row in sheet.rows for number, _ in filled_cells(row)})
        yield _hidden_subject("Row", details.hidden_rows, rows, str)
        yield _hidden_subject("Column", details.hidden_columns, columns, worksheet.column_letters)


def _hidden_subject(
    noun: str, hidden: list[range], used: list[int], name: Callable[[int], str]
) -> str:
    """The subject of a message about those that are hidden, such as `Rows 3 to 7 and 9 are`."""
    among = (used[bisect_left(used, span.start) : bisect_left(used, span.stop)] for span in hidden)
    numbers = sorted({number for some in among for number in some})
    if not numbers:
        return ""
    consecutive = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = ([name(number) for _, number in run] for _, run in consecutive)
    words = listed(f"{run[0]} to {run[-1]}" if run[1:] else run[0] for run in runs)
    return f"{noun}s {words} are" if len(numbers) > 1 else f"{noun} {words} is"


def _scan(file: str, parts: dict[str, bytes]) -> dict[str, _SheetDetails]:
    """Each sheet's details, by its name. A workbook with too many cells is an error."""
    scanner = _Scanner(file)
    # Styles, and then the workbook's own part, go before its sheets.
    for name in sorted(parts, key=lambda name: ("styles" not in name, name.count("/"))):
        if _RELEVANT_PART.search(parts[name]):
            scanner.read(name, parts[name])
    for sheet, link in scanner.sheets.items():
        target = scanner.links["xl/_rels/workbook.xml.rels", link].removeprefix("/xl/")
        scanner.details[sheet] = scanner.details[f"xl/{target}"]
    return scanner.details


class _Scanner:
    """Walks the rows and cells of XLSX, with a part for each sheet, or ODS, with one for all."""

    def __init__(self, file: str) -> None:
        self.details: dict[str, _SheetDetails] = defaultdict(_SheetDetails)
        self.sheets: dict[str, str] = {}
        self.links: dict[tuple[str, str], str] = {}
        self._file, self._sheet = file, ""
        self._row = self._column = self._area = 0
        self._is_a_formula = self._has_a_value = self._in_a_value = self._recalculates = False
        self._may_be_empty = False
        self._styles = _CellStyles()
        self._column_styles: list[tuple[range, str]] = []

    def read(self, name: str, part: bytes) -> None:
        self._sheet, self._row = name, 0
        parser = _safe_parser()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.Parse(part, True)

    def _start(self, tag: str, attrs: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag in ("c", "table-cell", "covered-table-cell"):
            self._cell(attrs)
        elif tag in ("f", "v", "is"):
            self._is_a_formula |= tag == "f"
            self._in_a_value = tag != "f"
            self._has_a_value |= self._in_a_value and self._may_be_empty
            self._count_cell()
        elif tag in ("row", "table-row"):
            repeats = int(attrs.get("table:number-rows-repeated", 1))
            self._row, self._column = int(attrs.get("r", self._row + repeats)), 0
            if _is_hidden(attrs):
                hidden = range(self._row - repeats + 1, self._row + 1)
                self.details[self._sheet].hidden_rows.append(hidden)
        elif tag in ("col", "table-column"):
            self._columns(attrs)
        elif tag == "mergeCell":
            corners = [*map(_address, _REFERENCE.finditer(attrs["ref"]))]
            self.details[self._sheet].merged.append((*corners[0], corners[-1][0]))
        elif tag == "table":
            self._sheet, self._row, self._column = attrs.get("table:name", ""), 0, 0
            self._column_styles = []
        elif tag == "sheet":
            self.sheets[attrs["name"]] = next(v for k, v in attrs.items() if k.endswith(":id"))
        elif tag == "calcPr":
            self._recalculates = attrs.get("fullCalcOnLoad") in ("1", "true")
        elif tag == "Relationship":
            self.links[self._sheet, attrs["Id"]] = attrs["Target"]
        else:
            self._styles.start(tag, attrs)

    def _columns(self, attrs: dict[str, str]) -> None:
        first = int(attrs.get("min", self._column + 1))
        repeats = int(attrs.get("table:number-columns-repeated", 1))
        self._column = int(attrs.get("max", first + repeats - 1))
        if _is_hidden(attrs):
            self.details[self._sheet].hidden_columns.append(range(first - 1, self._column))
        style = attrs.get("table:default-cell-style-name", "")
        if self._styles.suffixes.get(style) or style in self._styles.struck:
            self._column_styles.append((range(first, self._column + 1), style))

    def _cell(self, attrs: dict[str, str]) -> None:
        details = self.details[self._sheet]
        repeats = int(attrs.get("table:number-columns-repeated", 1))
        self._column += repeats
        if found := _REFERENCE.fullmatch(attrs.get("r", "")):
            self._row, self._column = _address(found)
        if spanned := int(attrs.get("table:number-rows-spanned", 0)):
            details.merged.append((self._row, self._column, self._row + spanned - 1))
        has_failed = attrs.get("t") == "e" or attrs.get("calcext:value-type") == "error"
        if has_failed:
            details.failed.append((self._row, self._column))
        # Only a formula that gives text can have an empty value.
        self._is_a_formula, self._has_a_value = False, False
        self._may_be_empty = attrs.get("t") in ("str", "inlineStr")
        if has_failed or "office:value-type" in attrs:
            self._count_cell()
        column_styles = (style for span, style in self._column_styles if self._column in span)
        style = attrs.get("s") or attrs.get("table:style-name", next(column_styles, ""))
        if style in self._styles.struck and (found or "office:value-type" in attrs):
            details.struck.append((self._row, self._column))
        suffix = self._styles.suffixes.get(style)
        if suffix and (found or "office:value" in attrs):
            columns = range(self._column - repeats + 1, self._column + 1)
            details.suffixes |= {(self._row, column): suffix for column in columns}

    def _text(self, text: str) -> None:
        self._has_a_value |= self._in_a_value
        self._styles.text(text)

    def _end(self, tag: str) -> None:
        tag, details = tag.rpartition(":")[2], self.details[self._sheet]
        self._styles.end(tag)
        self._in_a_value &= tag not in ("v", "is")
        if tag == "c" and self._is_a_formula and (self._recalculates or not self._has_a_value):
            cells = details.stale if self._has_a_value else details.failed
            cells.append((self._row, self._column))

    def _count_cell(self) -> None:
        """Counts the current cell towards the workbook's size."""
        details = self.details[self._sheet]
        self._area -= details.rows * details.columns
        details.rows = max(details.rows, self._row)
        details.columns = max(details.columns, self._column)
        self._area += details.rows * details.columns
        if self._area > limits.SHEET_CELLS:
            message = f"This workbook has more than {limits.SHEET_CELLS:,} cells."
            hint = "Empty cells count too. Delete anything far below or to the right of its tables."
            raise DiagnosticError("limit", message, f"{self._file}, row {self._row}", hint)


class _CellStyles:
    """Collects the cell styles that strike a cell out, or add a suffix such as `mph`."""

    def __init__(self) -> None:
        self.suffixes: dict[str, str] = {}
        self._format_suffixes: dict[str, str] = defaultdict(str)
        self.struck: set[str] = set()
        self._open_format, self._style_number = "", -1
        self._fonts: list[bool] = []  # whether each is struck out
        self._cell_style = ""

    def start(self, tag: str, attrs: dict[str, str]) -> None:
        if tag == "numFmt":
            shown = re.findall(r'"([^"]*)"|\\(.)', attrs.get("formatCode", "").partition(";")[0])
            self._format_suffixes[attrs.get("numFmtId", "")] = "".join(map("".join, shown))
        elif tag == "font":
            self._fonts.append(False)
        elif tag == "strike" and self._fonts and self._style_number < 0:
            self._fonts[-1] = attrs.get("val") not in ("0", "false")
        elif tag == "text-properties" and self._cell_style:
            if attrs.get("style:text-line-through-style", "none") != "none":
                self.struck.add(self._cell_style)
        elif tag == "cellXfs":
            self._style_number = 0
        elif tag == "xf" and self._style_number >= 0:
            suffix = self._format_suffixes[attrs.get("numFmtId", "")]
            self.suffixes[str(self._style_number)] = suffix
            font = int(attrs.get("fontId", 0))
            if any(self._fonts[font : font + 1]):
                self.struck.add(str(self._style_number))
            self._style_number += 1
        elif tag == "number-style":
            self._open_format = attrs.get("style:name", "")
        elif tag == "style":
            suffix = self._format_suffixes[attrs.get("style:data-style-name", "")]
            self.suffixes[attrs.get("style:name", "")] = suffix
            is_cell_style = attrs.get("style:family") == "table-cell"
            self._cell_style = attrs.get("style:name", "") if is_cell_style else ""

    def text(self, text: str) -> None:
        if self._open_format:
            self._format_suffixes[self._open_format] += text

    def end(self, tag: str) -> None:
        self._open_format = "" if tag == "number-style" else self._open_format
        self._cell_style = "" if tag == "style" else self._cell_style


def _address(reference: re.Match[str]) -> _Address:
    letters = enumerate(reversed(reference[1].upper()))
    return int(reference[2]), sum((ord(letter) - 64) * 26**place for place, letter in letters)


def _is_hidden(attrs: dict[str, str]) -> bool:
    visibility = attrs.get("table:visibility", "visible")
    return attrs.get("hidden") in ("1", "true") or visibility != "visible"


def _safe_parser() -> expat.XMLParserType:
    """An XML parser that rejects entities, since they can expand without limit."""

    def reject(*_: object) -> None:
        raise ValueError("no spreadsheet program declares entities")

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = reject
    return parser


def _with_visible_styles(part: bytes) -> bytes:
    """Rewrites superscript and struck-out text, so that `4¹` is not read as `41`."""
    if not re.search(rb"superscript|text-position|strike|line-through", part):
        return part
    rewriter = _StyleRewriter(part)
    rewriter.parser.Parse(part, True)
    return b"".join([*rewriter.pieces, part[rewriter.reached :]])


class _StyleRewriter:
    """Copies a part's XML, and rewrites the runs of text that have those styles."""

    def __init__(self, part: bytes) -> None:
        self.pieces: list[bytes] = []
        self.reached, self._part = 0, part
        self._styles: dict[str, _Rewrite] = {}
        self._style = ""
        self._rewrite: _Rewrite | None = None
        self.parser = _safe_parser()
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._text

    def _start(self, tag: str, attrs: dict[str, str]) -> None:
        match tag.rpartition(":")[2]:
            case "vertAlign" if attrs.get("val") == "superscript":
                self._rewrite = _as_footnote_mark
            case "strike" if attrs.get("val") not in ("0", "false"):
                self._rewrite = _as_struck_out
            case "style":
                self._style = attrs.get("style:name", "")
            case "text-properties":
                if re.match("super|[1-9]", attrs.get("style:text-position", "")):
                    self._styles[self._style] = _as_footnote_mark
                elif any(attrs.get(name, "none") != "none" for name in _STRIKE_ATTRIBUTES):
                    self._styles[self._style] = _as_struck_out
            case "span":
                self._rewrite = self._styles.get(attrs.get("text:style-name", ""))

    def _end(self, tag: str) -> None:
        if tag.rpartition(":")[2] in ("r", "span", "font"):
            self._rewrite = None

    def _text(self, text: str) -> None:
        start = self.parser.CurrentByteIndex
        if self._rewrite and self._part.startswith(old := text.encode(), start):
            self.pieces += [self._part[self.reached : start], self._rewrite(text).encode()]
            self.reached = start + len(old)


def _as_footnote_mark(text: str) -> str:
    """Superscript text as a footnote mark. The ending of `1st` is left as it is."""
    if re.fullmatch(r" ?[0-9]+ ?", text):
        return text.translate(_RAISED_DIGITS)
    found = re.fullmatch(r" ?[(\[]?([a-z]|[0-9]+(?:, ?[0-9]+)*)[)\]]? ?", text)
    return f"[{found[1]}]" if found else text


def _as_struck_out(text: str) -> str:
    return f" [struck out: {text.strip()}] " if text.strip() else text
