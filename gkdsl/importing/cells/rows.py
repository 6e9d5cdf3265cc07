"""A table's rows: which of them hold data, and the fields that their cells give."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial

from gkdsl.importing.cells import reader
from gkdsl.importing.cells.reader import CellReader, Fields, cleaned, is_nothing
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.files import worksheet
from gkdsl.importing.files.worksheet import CellError, Cells, CellValue, SheetPlace, Worksheet
from gkdsl.importing.tables.finder import SheetTable
from gkdsl.importing.tables.headers import SheetColumn, match_key
from gkdsl.importing.tables.notation import UNIT, is_a_footnote, is_part_of_a_name
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.hints import Hint
from gkdsl.model.shape import ItemShape, Kind, ListShape, Shape
from gkdsl.model.wording import choices, is_id, quoted
from gkdsl.schema.spreadsheet import real_figure

# After these messages, the source alone does not say all that the cell did.
_LOSSY_CODES = ("remark", "assumed-reading", "bad-cell")

_IN_A_UNIT = re.compile(rf"(?:\bin |\bare |[(\[=:] ?)({UNIT})(?![\w/-])")
_DITTO = ('"', "”", "〃")
_TOTAL = re.compile(r"((grand |sub-?)?totals?|averages?|sum):?", re.IGNORECASE)


@dataclass(eq=False, repr=False, slots=True)
class Row:
    """A row of a table, which reads its cells and reports their problems.

    A sheet may have tens of thousands, so a place is put into words only for a message.
    """

    sheet: Worksheet
    number: int
    columns: list[SheetColumn]
    problems: Reporter
    raw: Cells
    id: str = ""  # of its record, where a merge has found that
    above: tuple[str, ...] = ()  # the headings just over it
    kept: tuple[SheetColumn, ...] = ()  # those whose cells are also comments
    failed: tuple[str, ...] = ()  # the fields whose cells cannot be read

    def cells(
        self, columns: list[SheetColumn] | None = None
    ) -> Iterator[tuple[SheetColumn, CellValue]]:
        """The cells that are not empty, with their columns."""
        raw, is_text = self.raw, self.sheet.is_text
        for column in self.columns if columns is None else columns:
            if column.number < len(raw) and (cell := cleaned(raw[column.number], is_text)) != "":
                yield column, cell

    def padded(self) -> list[CellValue]:
        """A copy of the row's cells, with one for every column."""
        return [*self.raw, *[""] * (self.columns[-1].number + 1 - len(self.raw))]

    def columns_for(self, name: str) -> list[SheetColumn]:
        return [c for c in self.columns if c.meaning and name in c.meaning.fields]

    def place(self, of: str | SheetColumn | None = None) -> SheetPlace:
        """The place of a column's cell, or of a field's if it has one, or else of the row."""
        if isinstance(of, str):
            of = next(iter(self.columns_for(of)), None)
        if of is None:
            return self.sheet.place(self.number)
        return self.sheet.place(self.number, of.number, of.header[:60])

    def report(self, of: str | SheetColumn, code: str, message: str, hint: Hint = "") -> None:
        """Reports a problem with a cell. If any of the cell is lost, it is kept as a comment."""
        columns = self.columns_for(of) if isinstance(of, str) else [of]
        if code in _LOSSY_CODES:
            self.kept += tuple(columns)
        if code == "bad-cell":
            self.failed += tuple(name for c in columns if c.meaning for name in c.meaning.fields)
        report = self.problems.error if code == "bad-cell" else self.problems.warn
        report(code, message, self.place(of), hint)

    @contextmanager
    def catching_errors(self, of: str | SheetColumn) -> Iterator[None]:
        try:
            yield
        except CellError as error:
            self.report(of, "bad-cell", str(error), error.hint)

    def text(self, name: str) -> str:
        for column, cell in self.cells(self.columns_for(name)):
            with self.catching_errors(column):
                return worksheet.one_line(reader.as_text(cell))
            return "?"
        return ""

    def name(self, field: str = "name") -> str:
        """The name without footnote marks. In a row that has an id, the marks are part of it."""
        text = self.text(field)
        if self.id or self.text("id"):
            return text
        text = re.sub(r"^(\*+)([^*]+)\1$", r"\2", text)  # Markdown's bold
        keep = partial(is_part_of_a_name, footnotes=self.sheet.footnotes)
        return reader.unmarked(text, partial(self.report, field), keep)

    def comments(self) -> list[str]:
        """The headings above the row, and the cells that the source would not otherwise have."""
        kept = [column for column in self.columns if not column.meaning or column in self.kept]
        return [*self.above, *self.as_comments(kept)]

    def as_comments(self, columns: list[SheetColumn] | None = None) -> list[str]:
        texts = (f"{column.header or 'Also'}: {cell}" for column, cell in self.cells(columns))
        return [worksheet.one_line(text) for text in texts]

    def fields(
        self, shapes: Mapping[str, Shape], vocabulary: Vocabulary, is_valid: reader.FigureCheck
    ) -> tuple[Fields, dict[str, SheetColumn]]:
        """The values of the cells that are for these fields, and their columns."""
        found: Fields = {}
        origins: dict[str, SheetColumn] = {}
        split: dict[str, dict[SheetColumn, CellValue]] = defaultdict(dict)
        current = self.columns[0]

        def report(code: str, message: str, hint: Hint) -> None:
            self.report(current, code, message, hint)

        def take(name: str, values: list[str]) -> None:
            if name in found and not isinstance(shapes[name], ListShape):
                raise CellError(f"`{name}` is in another column of this row too.", "Keep only one.")
            both = [value for value in (*found.get(name, ()), *values) if value != "none"]
            found[name], origins[name] = _shared_list(*both or ["none"]), current

        cell_reader = CellReader(shapes, vocabulary, self.sheet.decimal_comma, is_valid, report)
        wanted = [c for c in self.columns if c.meaning and c.meaning.fields[0] in shapes]
        for current, cell in self.cells(wanted):
            assert current.meaning
            name = current.field
            origins[name] = current
            with self.catching_errors(current):
                if current.meaning.part:
                    split[name][current] = reader.without_annotations(cell, shapes[name], report)
                else:
                    for name, values in cell_reader.read(cell, current.meaning).items():
                        take(name, values)
        for name, by_column in split.items():
            real = [
                c for c in by_column if c.meaning and c.meaning.part == real_figure(shapes[name])
            ]
            if real and (name in found or len(by_column) > 1):
                message = f"The game's own figure for `{name}` wins, so this is kept as a comment."
                self.report(real[0], "remark", message, "To use this one, empty the other.")
                del by_column[real[0]]
                if not by_column:
                    continue
            origins[name] = current = next(iter(by_column))
            parts = {c.meaning.part or "": cell for c, cell in by_column.items() if c.meaning}
            units = {c.meaning.part or "": c.meaning.unit for c in by_column if c.meaning}
            with self.catching_errors(name):
                take(name, [cell_reader.parts(name, parts, units)])
        # A cell that cannot be read becomes `?`, so that it is not also reported as empty.
        for name in origins.keys() & self.failed:
            if name in split or "?" not in found.get(name, ()):
                is_a_list = isinstance(shapes[name], ListShape)
                found[name] = [*(v for v in found.get(name, ()) if is_a_list and v != "none"), "?"]
        return found, _shared_columns(*origins.items())


# Rows repeat the same few cells, so their drafts share them. Nobody may change one.
@lru_cache(maxsize=4096)
def _shared_list(*values: str) -> list[str]:
    return list(values)


@lru_cache(maxsize=64)
def _shared_columns(*pairs: tuple[str, SheetColumn]) -> dict[str, SheetColumn]:
    return dict(pairs)


def data_rows(table: SheetTable, file_comments: list[str], problems: Reporter) -> list[Row]:
    """The rows that hold records or entries.

    A heading becomes a comment on the next row, and any other text goes into `file_comments`.
    """
    _, sheet, header, columns = table
    extra_columns = [column for column in columns if column.number >= len(sheet.rows[header])]
    headings: list[str] = []
    found: list[Row] = []
    for number, cells in enumerate(sheet.rows):
        row = Row(sheet, number, columns, problems, cells)
        is_above = number < header and bool(worksheet.filled_cells(cells))
        if not is_above and _is_header_or_empty(row):
            continue
        may_continue = found and not headings and not is_above
        if may_continue and (more := _continuation(row, found[-1], table)):
            _add_cells(found[-1], more)
        elif is_above or _is_a_comment(row, table):
            text = ", ".join(text for _, text in worksheet.filled_cells(cells))
            (file_comments if is_above else headings).append(text)
            message = f"{quoted(text)} is read as a heading or a footnote, and kept as a comment."
            hint = "It does not affect other rows. If it is a record, fill in one of its figures."
            if units := [*dict.fromkeys(_IN_A_UNIT.findall(text.lower()))]:
                hint = f"It does not put any figure in {choices(units)}. Put each unit in a header."
            is_harmless = is_above and not units
            report = problems.note if is_harmless else problems.warn
            report("skipped-row", message, row.place(), "" if is_harmless else hint)
        elif sheet.is_text and any(row.cells(extra_columns)):
            file_comments.append(", ".join(map(worksheet.one_line, cells)))
            message = "This row has more cells than the header."
            hint = "A cell that has a comma in it needs quotes around it."
            problems.error("bad-sheet", message, row.place(), hint)
        else:
            row.above, headings = tuple(headings), []
            found.append(row)
    file_comments += headings
    return found


def _is_header_or_empty(row: Row) -> bool:
    return all(match_key(str(cell)[:100]) == match_key(c.header) for c, cell in row.cells())


def _continuation(row: Row, above: Row, table: SheetTable) -> list[tuple[SheetColumn, CellValue]]:
    """The row's own cells, if it only adds to the lists of the record above it."""
    if not isinstance(table.of, Kind):
        return []
    lists, own = 0, []
    merged = () if row.sheet.origin else row.sheet.merged
    for column, cell in row.cells():
        name = column.meaning.fields[0] if column.meaning else ""
        shape = table.of.fields.get(name)
        if (row.number, column.number) in merged:
            continue
        if name in ("name", "id"):
            if cell not in _DITTO and [*above.cells([column])] != [(column, cell)]:
                return []
            continue
        if isinstance(shape, ListShape) and _can_continue(shape) and not is_a_footnote(str(cell)):
            lists += 1
        elif name or not column.header:
            return []
        own.append((column, cell))
    return own if lists else []


def _can_continue(shape: ListShape) -> bool:
    """Whether a list can go on in the next row. A nation alone there may be a heading."""
    entry = shape.entry
    return isinstance(entry, ItemShape) and (not shape.unique or bool(entry.signature_rule))


def _add_cells(row: Row, more: list[tuple[SheetColumn, CellValue]]) -> None:
    raw = row.padded()
    for column, cell in more:
        old = cleaned(raw[column.number], row.sheet.is_text)
        raw[column.number] = cell if old == "" or is_nothing(old) else f"{old}\n{cell}"
    row.raw = raw


def _is_a_comment(row: Row, table: SheetTable) -> bool:
    """Whether the row is a total, a footnote or a heading."""
    (_, first), *others = row.cells()
    if any(is_id(str(id_)) for _, id_ in row.cells(row.columns_for("id"))):
        return False
    if _TOTAL.fullmatch(str(first)):
        return True
    # A footnote's own commas may have spread it over a few cells.
    if is_a_footnote(str(first)) and not any(str(cell)[0] in "0123456789-" for _, cell in others):
        return True
    # A name alone is enough for an entry, and for a record that needs no figures.
    needs_more = isinstance(table.of, Kind) and bool(table.of.required)
    return needs_more and not others and len(row.columns) > 2
