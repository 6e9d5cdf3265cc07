"""Sheets to drafts of records. Nothing is changed here."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl import games
from gkdsl.importing.asides import rows
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.drafting import Drafter, IsLegal, MayBe
from gkdsl.importing.drafts import Draft
from gkdsl.importing.files import delimited
from gkdsl.importing.files.worksheet import Raw, Worksheet
from gkdsl.importing.layout.headers import plain
from gkdsl.importing.layout.mountings import Mounting
from gkdsl.importing.layout.sheet_kinds import TableFinder, exported_as
from gkdsl.importing.merge import Merge, Side
from gkdsl.importing.mounted import Mounter
from gkdsl.importing.rows import Row
from gkdsl.model.diagnostic import Findings, Refusal, Reporter
from gkdsl.model.shape import Kind
from gkdsl.schema.baseline import GAME
from gkdsl.schema.spreadsheet import AS_INHERITED, BASELINE, CALCULATED

_OUR_COLUMNS = (BASELINE, AS_INHERITED, CALCULATED[1])


class Asked(NamedTuple):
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


class Reading:
    def __init__(
        self,
        words: Vocabulary,
        asked: Asked,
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
        raise Refusal("bad-sheet", message, str(path), "Save it as a plain XLSX, ODS or CSV.")
    return [delimited.read(str(path), path.stem, content, encoding, labels_in, problems)]


class Origin(NamedTuple):
    is_an_export: bool  # gkdsl wrote it, whatever has been done to it since
    game: str | None


def origin_of(path: Path, content: bytes) -> Origin:
    def labels_in(rows: Sequence[Sequence[Raw]]) -> int:
        headers = {plain(cell) for row in rows[: delimited.HEADER_ROWS] for cell in row}
        return len(headers.intersection(map(plain, _OUR_COLUMNS)))

    sheets = []
    with Findings().catching():
        sheets = _worksheets(path, content, None, labels_in, Findings())
    found = (exported_as(sheet, GAME, games.GAMES) for sheet in sheets)
    game = next(filter(None, found), None) or exported_from(path)
    return Origin(any(labels_in(sheet.rows) for sheet in sheets), game)


def exported_from(sheet: Path) -> str | None:
    """The game that gkdsl's own export is named for."""
    return next((name for name in (sheet.stem, sheet.parent.name) if name in games.GAMES), None)
