"""Sheets to drafts of records. Nothing is changed here."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl import games
from gkdsl.importing.cells.contents import cleaned, is_nothing
from gkdsl.importing.cells.text import UNIT, is_a_footnote
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.drafter import Drafter, IsLegal, MayBe, Mounter
from gkdsl.importing.drafts import Draft, Row
from gkdsl.importing.files import csv_files
from gkdsl.importing.files.worksheet import Raw, Worksheet, filled, one_line
from gkdsl.importing.layout.columns import SheetColumn
from gkdsl.importing.layout.headers import Mounting, plain
from gkdsl.importing.layout.sheet_kinds import SheetTable, TableFinder, exported_as
from gkdsl.importing.merge import Merge, Side
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList, Reporter
from gkdsl.model.shape import ItemShape, Kind, ListShape
from gkdsl.model.wording import choices, is_id, quoted
from gkdsl.schema.spreadsheet import AS_INHERITED, BASELINE, CALCULATED, GAME

_IN_A_UNIT = re.compile(rf"(?:\bin |\bare |[(\[=:] ?)({UNIT})(?![\w/-])")
_DITTO = ('"', "”", "〃")
_TOTAL = re.compile(r"((grand |sub-?)?totals?|averages?|sum):?", re.IGNORECASE)
_OUR_COLUMNS = (BASELINE, AS_INHERITED, CALCULATED[1])


def rows(table: SheetTable, asides: list[str], problems: Reporter) -> list[Row]:
    """Those that are records or lines. A heading goes with the next, and the rest to `asides`."""
    _, sheet, header, columns = table
    beyond = [column for column in columns if column.number >= len(sheet.rows[header])]
    waiting: list[str] = []
    found: list[Row] = []
    for number, cells in enumerate(sheet.rows):
        row = Row(sheet, number, columns, problems)
        is_above = number < header and bool(filled(cells))
        if not is_above and all(plain(str(v)[:100]) == plain(c.header) for c, v in row.cells()):
            continue
        if (
            found
            and not waiting
            and not is_above
            and (more := _continuation(row, found[-1], table))
        ):
            _join(found[-1], more)
        elif is_above or _is_an_aside(row, table):
            (asides if is_above else waiting).append(
                text := ", ".join(text for _, text in filled(cells))
            )
            message = f"{quoted(text)} is taken for a heading or a footnote, and kept as a comment."
            hint = "The rows around it take nothing from it. If it is a record, give it a figure."
            if units := [*dict.fromkeys(_IN_A_UNIT.findall(text.lower()))]:
                hint = f"No figure is read in {choices(units)} for that. Put each unit in a header."
            is_harmless = is_above and not units
            say = problems.note if is_harmless else problems.warn
            say("skipped-row", message, row.place(), "" if is_harmless else hint)
        elif sheet.is_text and any(row.cells(beyond)):
            asides.append(", ".join(map(one_line, cells)))
            message = "This row has more cells than the header."
            hint = "A cell that has a comma in it needs quotes around it."
            problems.error("bad-sheet", message, row.place(), hint)
        else:
            row.above, waiting = tuple(waiting), []
            found.append(row)
    asides += waiting
    return found


def _continuation(row: Row, above: Row, table: SheetTable) -> list[tuple[SheetColumn, Raw]]:
    """Its own cells, if the row only adds to the lists of the record above, as a second weapon."""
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
        if isinstance(shape, ListShape) and _may_run_on(shape) and not is_a_footnote(str(cell)):
            lists += 1
        elif name or not column.header:
            return []
        own.append((column, cell))
    return own if lists else []


def _may_run_on(shape: ListShape) -> bool:
    """A bare word from any other list, such as a nation, may be a heading for the rows below."""
    return isinstance(shape.entry, ItemShape) and (not shape.unique or bool(shape.entry.takes))


def _join(row: Row, more: list[tuple[SheetColumn, Raw]]) -> None:
    raw = [*row.raw, *[""] * (row.columns[-1].number + 1 - len(row.raw))]
    for column, cell in more:
        old = cleaned(raw[column.number], row.sheet.is_text)
        raw[column.number] = cell if old == "" or is_nothing(old) else f"{old}\n{cell}"
    row.raw = raw


def _is_an_aside(row: Row, table: SheetTable) -> bool:
    (_, first), *others = row.cells()
    if any(is_id(str(id_)) for _, id_ in row.cells(row.columns_for("id"))):
        return False
    if _TOTAL.fullmatch(str(first)):
        return True
    # A footnote's own commas may have spread it over a few cells.
    if is_a_footnote(str(first)) and not any(str(cell)[0] in "0123456789-" for _, cell in others):
        return True
    # A name alone is enough for a line, and for a record that needs no figures.
    needs_more = isinstance(table.of, Kind) and bool(table.of.required)
    return needs_more and not others and len(row.columns) > 2


class ImportOptions(NamedTuple):
    sheets: Sequence[tuple[Path, bytes]]
    out: Path  # the new source, as yet an empty buffer in the workspace
    game: str
    kind: str | None = None
    encoding: str | None = None
    mapped: Mapping[str, str] = {}  # fields by the user's own headers
    keeps_going: bool = False
    updates: bool = False
    joins: Path | None = None  # an old source that takes the new one's records, in an update
    prefers: Side | None = None  # in a conflict


class SheetReader:
    def __init__(
        self,
        words: Vocabulary,
        asked: ImportOptions,
        merge: Merge | None,
        problems: Reporter,
    ) -> None:
        self._words, self._merge, self._problems = words, merge, problems
        finder = TableFinder(words.catalog, asked.mapped, asked.updates, problems)
        self.asides: list[str] = []
        self.tables = finder.tables(
            [
                s
                for file in asked.sheets
                for s in _worksheets(*file, asked.encoding, finder.labels_in, problems)
            ],
            asked.kind,
        )
        self.has_rows = False

    @property
    def is_an_export(self) -> bool:
        found = (column.meaning for table in self.tables for column in table.columns)
        return any(one and not set(one.fields).isdisjoint(_OUR_COLUMNS) for one in found)

    def drafts(self, is_legal: IsLegal, may_be: MayBe) -> list[Draft]:
        own: list[tuple[Kind, Row]] = []
        mounted: dict[Mounting, list[Row]] = {}
        owners = {table.of.owner for table in self.tables if isinstance(table.of, Mounting)}
        for table in self.tables:
            found = rows(table, self.asides, self._problems)
            self.has_rows |= bool(found)
            if isinstance(table.of, Mounting):
                mounted.setdefault(table.of, []).extend(found)
                continue
            if self._merge:
                found = list(self._merge.rows(table.of, found, table.of in owners))
            own += [(table.of, row) for row in found]
        drafter = Drafter(self._words, is_legal, may_be, self._problems)
        drafts = drafter.drafts(own, self.asides)
        for mounting, lines in mounted.items():
            mounter = Mounter(mounting, drafts, self._words, is_legal, may_be)
            mounter.add(lines, self.asides)
            drafts = [*mounter.parts.values(), *drafts]
        return [*drafter.stand_ins(), *drafts]


def _worksheets(
    path: Path,
    content: bytes,
    encoding: str | None,
    labels_in: Callable[[Sequence[Sequence[Raw]]], int],
    problems: Reporter,
) -> list[Worksheet]:
    if content.startswith(b"PK\x03\x04"):
        from gkdsl.importing.files import workbooks

        return workbooks.read(str(path), content, problems)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        message = "This is an old XLS workbook, or one that has a password."
        raise DiagnosticError(
            "bad-sheet", message, str(path), "Save it as a plain XLSX, ODS or CSV."
        )
    return [csv_files.read(str(path), path.stem, content, encoding, labels_in, problems)]


class SheetOrigin(NamedTuple):
    is_an_export: bool  # gkdsl wrote it, whatever has been done to it since
    game: str | None


def origin_of(path: Path, content: bytes) -> SheetOrigin:
    def labels_in(rows: Sequence[Sequence[Raw]]) -> int:
        headers = {plain(cell) for row in rows[: csv_files.HEADER_ROWS] for cell in row}
        return len(headers.intersection(map(plain, _OUR_COLUMNS)))

    sheets = []
    with DiagnosticList().catching():
        sheets = _worksheets(path, content, None, labels_in, DiagnosticList())
    found = (exported_as(sheet, GAME, games.GAMES) for sheet in sheets)
    game = next(filter(None, found), None) or exported_from(path)
    return SheetOrigin(any(labels_in(sheet.rows) for sheet in sheets), game)


def exported_from(sheet: Path) -> str | None:
    """The game that gkdsl's own export is named for."""
    return next((name for name in (sheet.stem, sheet.parent.name) if name in games.GAMES), None)
