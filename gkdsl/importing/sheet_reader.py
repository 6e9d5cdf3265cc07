"""The first stages of every import, from files to drafts of records. Nothing is changed here."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl import games
from gkdsl.importing.cells.rows import Row, data_rows
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.files.csv_files import read_csv
from gkdsl.importing.files.worksheet import HEADER_ROWS, Grid, Worksheet
from gkdsl.importing.new_source.drafts import Draft, DraftBuilder, IsValid, MayBeRecord
from gkdsl.importing.tables.finder import TableFinder, exported_as
from gkdsl.importing.tables.headers import ListSheet, match_key
from gkdsl.importing.update.merge import PreferredSide, SheetMerge
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList, Reporter
from gkdsl.model.shape import Kind
from gkdsl.schema.spreadsheet import AS_INHERITED, BASELINE, CALCULATED, GAME

_EXPORT_COLUMNS = (BASELINE, AS_INHERITED, CALCULATED[1])


class ImportOptions(NamedTuple):
    """What the user has asked to import, and how."""

    sheets: Sequence[tuple[Path, bytes]]
    out: Path  # the new source, which is still an empty buffer in the workspace
    game: str
    kind: str | None = None
    encoding: str | None = None
    column_map: Mapping[str, str] = {}  # fields by the user's own headers
    keep_going: bool = False
    is_update: bool = False
    append_to: Path | None = None  # in an update, an existing source to add the new records to
    prefer: PreferredSide | None = None  # the side that wins a conflict


class SheetReader:
    """Reads files, finds their tables, and makes drafts of their rows.

    With a `merge`, only the cells that were edited are read.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        options: ImportOptions,
        merge: SheetMerge | None,
        problems: Reporter,
    ) -> None:
        self._vocabulary, self._merge, self._problems = vocabulary, merge, problems
        finder = TableFinder(vocabulary.catalog, options.column_map, options.is_update, problems)
        self.file_comments: list[str] = []  # titles, footnotes and rows that cannot be read
        sheets = [
            sheet
            for path, content in options.sheets
            for sheet in _read_file(path, content, options.encoding, finder.count_headers, problems)
        ]
        self.tables = finder.tables(sheets, options.kind)
        self.has_rows = False

    @property
    def is_an_export(self) -> bool:
        found = (column.meaning for table in self.tables for column in table.columns)
        return any(one and not set(one.fields).isdisjoint(_EXPORT_COLUMNS) for one in found)

    def drafts(self, is_valid: IsValid, may_be: MayBeRecord) -> list[Draft]:
        own: list[tuple[Kind, Row]] = []
        list_rows: dict[ListSheet, list[Row]] = {}
        owners = {table.of.owner for table in self.tables if isinstance(table.of, ListSheet)}
        for table in self.tables:
            found = data_rows(table, self.file_comments, self._problems)
            self.has_rows |= bool(found)
            if isinstance(table.of, ListSheet):
                list_rows.setdefault(table.of, []).extend(found)
                continue
            if self._merge:
                found = list(self._merge.rows(table.of, found, table.of in owners))
            own += [(table.of, row) for row in found]
        builder = DraftBuilder(self._vocabulary, is_valid, may_be, self._problems)
        return builder.drafts(own, list_rows, self.file_comments)


def _read_file(
    path: Path,
    content: bytes,
    encoding: str | None,
    count_headers: Callable[[Grid], int],
    problems: Reporter,
) -> list[Worksheet]:
    if content.startswith(b"PK\x03\x04"):
        from gkdsl.importing.files.workbooks import read_workbook

        return read_workbook(str(path), content, problems)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        message = "This is an old XLS workbook, or one that has a password."
        hint = "Save it as XLSX, ODS or CSV, with no password."
        raise DiagnosticError("bad-sheet", message, str(path), hint)
    return [read_csv(str(path), path.stem, content, encoding, count_headers, problems)]


class SheetOrigin(NamedTuple):
    is_an_export: bool  # gkdsl wrote it, whatever has been done to it since
    game: str | None


def origin_of(path: Path, content: bytes) -> SheetOrigin:
    """Whether gkdsl exported a file, and for which game."""

    def count_headers(rows: Grid) -> int:
        headers = {match_key(cell) for row in rows[:HEADER_ROWS] for cell in row}
        return len(headers.intersection(map(match_key, _EXPORT_COLUMNS)))

    sheets = []
    with DiagnosticList().catching():
        sheets = _read_file(path, content, None, count_headers, DiagnosticList())
    found = (exported_as(sheet, GAME, games.GAMES) for sheet in sheets)
    game = next(filter(None, found), None) or exported_from(path)
    return SheetOrigin(any(count_headers(sheet.rows) for sheet in sheets), game)


def exported_from(sheet: Path) -> str | None:
    """The game that an exported file, or its folder, is named after."""
    return next((name for name in (sheet.stem, sheet.parent.name) if name in games.GAMES), None)
