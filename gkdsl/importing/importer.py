"""The import from end to end: sheets, their rows, drafts, and the checked sources."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gkdsl import games
from gkdsl.importing import composing
from gkdsl.importing.asides import rows
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.drafting import Drafter
from gkdsl.importing.drafts import Draft
from gkdsl.importing.files import delimited
from gkdsl.importing.files.worksheet import Worksheet
from gkdsl.importing.grouping import Grouped
from gkdsl.importing.layout.mountings import Mounting
from gkdsl.importing.layout.sheet_kinds import Table, TableFinder
from gkdsl.importing.mounted import Mounter
from gkdsl.importing.new_source import NewSource
from gkdsl.importing.novelty import by_novelty
from gkdsl.importing.placing import joined
from gkdsl.importing.rows import Row
from gkdsl.importing.updating import Change, Updater
from gkdsl.model import limits
from gkdsl.model.diagnostic import Findings, Refusal, Reporter, Stopped
from gkdsl.model.shape import Key, Kind
from gkdsl.model.wording import counted
from gkdsl.workspace.workspace import Workspace


class Asked(NamedTuple):
    sheets: Iterable[tuple[Path, bytes]]
    out: Path  # the new source, as yet an empty buffer in the workspace
    game: str
    kind: str | None = None
    encoding: str | None = None
    mapped: Mapping[str, str] = {}  # fields by the user's own headers
    keeps_going: bool = False
    updates: bool = False
    joins: Path | None = None  # an old source that takes the new one's records, in an update


class Imported(NamedTuple):
    texts: Mapping[Path, str]  # of each file that changes
    home: Path  # of the new records
    added: Sequence[Key]
    changes: Sequence[Change]
    left_out: int  # the rows that only repeat a record
    tables: Sequence[Table]


def exported_from(sheet: Path) -> str | None:
    """The game that gkdsl's own export is named for."""
    return next((name for name in (sheet.stem, sheet.parent.name) if name in games.GAMES), None)


def imported(workspace: Workspace, asked: Asked, problems: Reporter) -> Imported:
    """The workspace is left with the changes in it, unsaved. They stand if there is no error."""
    if asked.updates:
        # A record with a mistake has a `?` there, and any cell would seem to change that.
        workspace.check(found := Findings())
        if errors := [one for one in found.all if one.severity == "error"]:
            problems.extend(errors)
            raise Stopped
    catalog = workspace.catalog(asked.game)
    fields = {name for kind in catalog.game.kinds for name in catalog.kind(kind).fields}
    grouped = Grouped(fields, asked.keeps_going)
    try:
        return _Importer(workspace, asked, grouped).run()
    finally:
        problems.extend(grouped.all())


class _Importer:
    def __init__(self, workspace: Workspace, asked: Asked, problems: Grouped) -> None:
        self._workspace, self._asked, self._problems = workspace, asked, problems
        self._catalog = catalog = workspace.catalog(asked.game)
        self._words = Vocabulary(catalog, asked.updates)
        self._new = NewSource(asked.game, workspace, asked.out, self._words.elsewhere)
        self._finder = TableFinder(catalog, asked.mapped, asked.updates, problems)
        self._asides: list[str] = []

    def run(self) -> Imported:
        asked, catalog = self._asked, self._catalog
        tables = self._finder.tables([s for f in asked.sheets for s in self._read(*f)], asked.kind)
        if not (drafts := self._drafts(tables)):
            message = "There are no rows to import."
            raise Stopped if self._problems.failed else Refusal("bad-sheet", message)
        found = by_novelty(drafts, catalog, asked.updates, self._problems)
        for draft in found.new:
            composing.complete(draft, catalog.kind(draft.kind), self._problems)
        composing.without_repeats(drafts, catalog.kind)
        self._asides += (f"{d.id}: {line}" for d in found.repeats for line in d.comments)
        written = [*found.amendments, *found.new]
        texts = {asked.out: self._write(written)} if written or not asked.updates else {}
        changes: list[Change] = []
        if asked.updates and not self._problems.failed:
            updater = Updater(self._workspace, catalog, self._problems)
            edited, changes = updater.update(found.changed, asked.keeps_going)
            texts |= edited
            self._tell_of_comments([*found.changed, *found.repeats])
        added = [draft.key for draft in written if draft.parent != draft.id]
        result = Imported(texts, asked.out, added, changes, len(found.repeats), tables)
        return self._moved(result, asked.joins) if asked.joins and asked.out in texts else result

    def _tell_of_comments(self, old: Sequence[Draft]) -> None:
        if having := [draft for draft in old if draft.comments]:
            message = (
                "An update adds no comments to a record that is already there, so what is not read "
                f"of {counted(len(having), 'row')} stays only in the sheet."
            )
            self._problems.note("left-out", message, having[0].place("id"))

    def _moved(self, result: Imported, old: Path) -> Imported:
        texts, new = dict(result.texts), result.home
        if not (both := joined(self._workspace, old, self._asked.game, texts.pop(new))):
            return result
        changes = [one._replace(file=old) if one.file == new else one for one in result.changes]
        return result._replace(texts=texts | both, home=old, changes=changes)

    def _write(self, drafts: list[Draft]) -> str:
        text = self._new.write(drafts, self._asides, self._asked.keeps_going, self._problems)
        if len(text.encode()) > limits.FILE_BYTES:
            most = limits.FILE_BYTES // 1024**2
            message = f"This is larger than the {most} MB that a source can be."
            self._problems.warn(
                "limit", message, str(self._asked.out), "Split it before you build."
            )
        return text

    def _read(self, path: Path, content: bytes) -> list[Worksheet]:
        if content.startswith(b"PK\x03\x04"):
            from gkdsl.importing.files import workbooks

            return workbooks.read(str(path), content, self._problems)
        if content.startswith(b"\xd0\xcf\x11\xe0"):
            message = "This is an old XLS workbook, or one that has a password."
            raise Refusal("bad-sheet", message, str(path), "Save it as a plain XLSX, ODS or CSV.")
        encoding, count = self._asked.encoding, self._finder.labels_in
        return [delimited.read(str(path), path.stem, content, encoding, count, self._problems)]

    def _drafts(self, tables: Sequence[Table]) -> list[Draft]:
        own: list[tuple[Kind, Row]] = []
        mounted: dict[Mounting, list[Row]] = {}
        for table in tables:
            found = rows(table, self._asides, self._problems)
            if isinstance(table.of, Mounting):
                mounted.setdefault(table.of, []).extend(found)
            else:
                own += [(table.of, row) for row in found]
        is_legal = cache(self._new.accepts)
        drafter = Drafter(self._words, is_legal, self._problems)
        drafts = drafter.drafts(own, self._asides)
        for mounting, lines in mounted.items():
            mounter = Mounter(mounting, drafts, self._words, is_legal)
            mounter.add(lines, self._asides)
            drafts = [*mounter.parts.values(), *drafts]
        return [*drafter.stand_ins(), *drafts]
