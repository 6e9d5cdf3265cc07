"""The three-way merge of an update: a sheet's cells, their baseline, and the sources as they are.

Each row is cut down to the cells that its user edited before any of it is read. The rest of the
import then treats the other cells as absent columns, which change nothing.
"""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cache
from os.path import commonprefix
from pathlib import Path
from typing import Literal

from gkdsl.emit.data.sheet_rows import Cell, label_checksums, record_row
from gkdsl.importing.cells.reader import Fields
from gkdsl.importing.cells.rows import Row
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.files.worksheet import Cells, CellValue, one_line
from gkdsl.importing.new_source.drafts import Draft
from gkdsl.importing.tables.headers import SheetColumn
from gkdsl.importing.update.journal import Journal, MergedCells, RowKey
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.hints import Action, Hint
from gkdsl.model.shape import Key, Kind, ListShape
from gkdsl.model.unit import Unit
from gkdsl.model.wording import quoted
from gkdsl.schema import spreadsheet
from gkdsl.schema.spreadsheet import BASELINE, CALCULATED, NOT_DATA, Baseline, cell_checksum
from gkdsl.workspace.files import real_path

PreferredSide = Literal["sheet", "source"]
_EMPTY = Baseline()
_EXCELS_LIMIT = range(32750, 32768)  # of a cell, less any spaces at its end
_THOUSANDS = re.compile(r"[0-9]{1,3}([.,\s'’][0-9]{3})+")
_PREFER_A_SIDE = Action("prefer_one_side")
_EXPORT_AGAIN = (
    "Move this sheet elsewhere, export a new one, and make the edit there.",
    Action("prefer_sheet"),
)
# In a conflict: the characters that are shown on each side of the difference, and the most in all.
_CONTEXT, _MOST_SHOWN = 30, 300


class _Conflict(Enum):
    """Why a cell is in conflict, with the words for its message."""

    BOTH = "was changed both in the sheet and in the project"
    REVERTED = "has its exported value, but an earlier update from a sheet of this name changed it"
    UNDONE = "was imported from this sheet before, but has since been changed back in the project"
    RELABELLED = "names units, but the campaign's labels have changed since the export"


@dataclass(slots=True)
class _TrackedRow:
    """What the merge knows about one row."""

    row: Row
    kind: Kind
    id: str | None  # of its record, if there is one
    baseline: Baseline | None  # it is empty for a row that was added to an exported sheet
    journal_key: RowKey
    columns: list[SheetColumn]  # of its data
    cells: Cells
    source: Baseline = _EMPTY  # the record before the update
    edited: tuple[SheetColumn, ...] = ()
    conflicts: dict[SheetColumn, _Conflict] = field(default_factory=dict)
    relabelled: Sequence[SheetColumn] = ()  # those whose labels may mean other units by now

    def sheet_checksums(self) -> dict[SheetColumn, str]:
        uncut = Row(self.row.sheet, self.row.number, self.columns, self.row.problems, self.cells)
        found = {column: self._checksum(column, cell) for column, cell in uncut.cells()}
        return {column: found.get(column, "") for column in self.columns}

    def _checksum(self, column: SheetColumn, cell: CellValue) -> str:
        """A cell's checksum, without any thousands separators that a number format has added."""
        if self.baseline and isinstance(cell, str) and _THOUSANDS.fullmatch(cell):
            exported = self.baseline[column.export_name]
            if cell_checksum(re.sub(r"\D", "", cell)) == exported:
                return exported
        return cell_checksum(cell)

    def source_checksum(self, column: SheetColumn, source: Baseline) -> str:
        """A column's checksum in `source`. One such as `Movement` covers several of ours."""
        assert column.meaning
        if column.meaning.part:
            return source[column.export_name]
        names, shapes = [], self.kind.fields
        for name in column.meaning.fields:
            parts = spreadsheet.figure_names(shapes[name]) if name in shapes else []
            names += [name, *(f"{name}_{part}" for part in parts)]
        return "".join(source[name] for name in names)


class SheetMerge:
    """Selects the cells of an update that were edited, and finds the conflicts among them."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        journal: Journal,
        prefer: PreferredSide | None,
        problems: Reporter,
    ) -> None:
        self._vocabulary, self._catalog = vocabulary, vocabulary.catalog
        self._journal, self._prefer, self._problems = journal, prefer, problems
        self._tracked: dict[Row, _TrackedRow] = {}
        self._ids_by_checksum = cache(self._find_ids_by_checksum)
        self._sheet_name = cache(self._find_sheet_name)
        self.has_baselines = self._has_skipped = False
        self.untouched = 0  # how many rows had no edit
        self._deleted: list[Row] = []  # the unedited rows whose records have been deleted

    def rows(self, kind: Kind, rows: Sequence[Row], keep_all: bool) -> Iterator[Row]:
        """One table's rows, with only their edited cells. Unedited rows need `keep_all`."""
        if not rows:
            return
        baselines = {row: found for row in rows if (found := self._baseline_in(row))}
        self.has_baselines |= bool(baselines)
        # By id, since a sort may have left the baselines behind.
        by_id = {baseline["id"]: baseline for baseline in baselines.values()}
        columns = [c for c in rows[0].columns if c.meaning and c.field not in ("id", *NOT_DATA)]
        headers = " ".join(sorted(column.export_name for column in columns))
        seen: set[str] = set()
        # A row with no id cannot mean a record that another row names by its id.
        taken = {row.text("id").lower() for row in rows}
        relabelled = {id_ for id_, base in by_id.items() if self._is_relabelled(kind, base)}
        logs = self._catalog.game.logs(self._catalog) if relabelled else ()
        with_labels = {name for log in logs for name in log.fields_with_labels(kind)}
        for row in rows:
            id_, baseline = self._identify(kind, row, baselines.get(row), by_id, taken)
            if BASELINE in row.failed:
                self._has_skipped = True
                continue
            if id_ in seen:
                if row.text(BASELINE):  # a copy that still has the old id
                    self._has_skipped = True
                    message = f"The {kind.name} `{id_}` has two rows."
                    hint = "Give the copy a new id."
                    self._problems.error("duplicate-id", message, row.place("id"), hint)
                else:
                    yield row
                continue
            if id_:
                seen.add(id_)
                taken.add(id_)
            baseline = baseline or (_EMPTY if by_id else None)
            origin = self._sheet_name(row.sheet.file) if baseline else headers
            name = f"{origin} {kind.name} {row.text('id') or row.text('name')}"
            key = RowKey(spreadsheet.checksum(name, 16), spreadsheet.checksum(str(baseline)))
            known = id_ if (kind.name, id_ or "") in self._catalog.names else None
            tracked = _TrackedRow(row, kind, known, baseline, key, columns, row.raw)
            self._tracked[row] = tracked
            # An added row is taken to be as old as the others.
            if baseline is _EMPTY or (baseline and baseline["id"] in relabelled):
                tracked.relabelled = [c for c, _ in row.cells(columns) if c.field in with_labels]
            if not known:
                is_wanted = self._merge_without_record(tracked) and self._has_valid_labels(tracked)
            elif not baseline:
                is_wanted = self._merge_without_baseline(tracked)
            else:
                is_wanted = self._keep_edited_cells(tracked) or keep_all
                if not is_wanted:
                    self.untouched += 1
                    self._vocabulary.add((kind.name, known), row.text("name") or known)
            if is_wanted:
                yield row

    def _is_relabelled(self, kind: Kind, baseline: Baseline) -> bool:
        """Whether the labels in a battle's row have come to mean other units since the export."""
        exported = baseline[spreadsheet.LABELS]
        if not (id_ := exported and self._ids_by_checksum(kind.name).get(baseline["id"])):
            return False
        return exported not in map(cell_checksum, label_checksums(self._catalog, (kind.name, id_)))

    def _has_valid_labels(self, tracked: _TrackedRow) -> bool:
        """Whether the labels in a new record's row can be trusted. If not, it is a conflict."""
        if not tracked.relabelled or self._prefer == "sheet":
            return True
        if not self._prefer:
            message = f"This row {_Conflict.RELABELLED.value}."
            self._reject(tracked, tracked.relabelled[0], message, _EXPORT_AGAIN)
        return False

    def _reject(self, tracked: _TrackedRow, at: SheetColumn, message: str, hint: Hint) -> None:
        """Reports a conflict that leaves the whole row out."""
        self._problems.error("conflict", message, tracked.row.place(at), hint)
        tracked.edited, tracked.row.failed = (), ("id",)

    def _baseline_in(self, row: Row) -> Baseline | None:
        baseline = Baseline.parse(text) if (text := row.text(BASELINE)) else None
        if text and not baseline:
            message = "This cell has been changed, so your edits in this row cannot be found."
            hint = "Undo that change, or empty the cell to see each difference as a conflict."
            row.report(BASELINE, "bad-cell", message, hint)
        return baseline

    def _identify(
        self,
        kind: Kind,
        row: Row,
        own: Baseline | None,
        by_id: Mapping[str, Baseline],
        taken: set[str],
    ) -> tuple[str | None, Baseline | None]:
        """A row's id and baseline. A copy under a new id has no baseline of its own."""
        if id_ := row.text("id").lower():
            if baseline := by_id.get(cell_checksum(id_)):
                return id_, baseline
            is_renamed = own and own["id"] not in self._ids_by_checksum(kind.name)
            return id_, own if is_renamed and (kind.name, id_) in self._catalog.names else None
        if own and (not row.columns_for("name") or own["name"] == cell_checksum(row.text("name"))):
            found = self._ids_by_checksum(kind.name).get(own["id"])
            if found not in taken:
                return found, own
        named = self._vocabulary.own_named(kind.name, row.name())
        found = next((id_ for id_ in named if id_ not in taken), None)
        return found, by_id.get(cell_checksum(found))

    def _find_ids_by_checksum(self, kind: str) -> dict[str, str]:
        return {cell_checksum(id_): id_ for id_ in self._catalog.ids(kind)}

    def _find_sheet_name(self, file: str) -> str:
        """A file's name in the journal.

        It includes the folder, since two people's copies of one export have the same baselines but
        not the same edits.
        """
        path, home = Path(file), real_path(self._journal.path.parent)
        if path.parent == Path():
            return file
        path = real_path(path)
        return (path.relative_to(home) if path.is_relative_to(home) else path).as_posix()

    def _merge_without_record(self, tracked: _TrackedRow) -> bool:
        """Whether the row makes a record. One that the project has deleted stays deleted."""
        if not tracked.baseline:
            return True
        last = self._journal.get(tracked.journal_key)
        for column, ours in tracked.sheet_checksums().items():
            name = column.export_name
            if ours != (last[name][0] if name in last else tracked.baseline[name]):
                tracked.edited += (column,)
        if tracked.baseline is _EMPTY and not last:
            return True
        if not tracked.edited:
            self._deleted.append(tracked.row)
        elif not self._prefer:
            name = quoted(tracked.row.text("id") or tracked.row.text("name"))
            record = f"{tracked.kind.name} {name}"
            message = f"This row was edited, but the project no longer has the {record}."
            hint = "If it has a new id, put that in the row. Otherwise, delete the row."
            self._reject(tracked, tracked.edited[0], message, (hint, _PREFER_A_SIDE))
        return bool(tracked.edited) and self._prefer == "sheet"

    def _merge_without_baseline(self, tracked: _TrackedRow) -> bool:
        """Keeps every cell, except those that an earlier update from the sheet made outdated."""
        assert tracked.id
        sheet, last = tracked.sheet_checksums(), self._journal.get(tracked.journal_key)
        tracked.source = Baseline.of(self._source_row(tracked.kind, tracked.id))
        given = self._catalog.record((tracked.kind.name, tracked.id)).given
        stale = {c for c in sheet if c.export_name in last and last[c.export_name][0] == sheet[c]}
        fields = {c.field for c in stale if c.field not in given}
        fields -= {c.field for c in sheet if c not in stale}
        if fields:
            tracked.row.columns = [c for c in tracked.row.columns if c.field not in fields]
        return True

    def _keep_edited_cells(self, tracked: _TrackedRow) -> bool:
        """Leaves the row with just its edited cells. False if it has none."""
        assert tracked.id and tracked.baseline
        row, current = tracked.row, self._source_row(tracked.kind, tracked.id)
        tracked.source = Baseline.of(current)
        self._find_edits(tracked, current)
        rejected = tracked.conflicts if self._prefer == "source" else {}
        taken = [column for column in tracked.edited if column not in rejected]
        fields = {"name", *(column.field for column in taken)}
        kept, cost = {"id", spreadsheet.DERIVED, *fields}, CALCULATED[0]
        if row.columns_for(cost) and tracked.baseline[cost] != cell_checksum(row.text(cost)):
            kept.update(CALCULATED)
        # The other cells of an edited field are read too, so they get the source's values.
        raw = row.padded()
        for column in tracked.columns:
            if column.field in fields and column not in taken:
                cell = current.get(column.export_name)
                raw[column.number] = "" if cell is None else cell
        row.raw, row.id = raw, tracked.id
        row.columns = [c for c in row.columns if not c.meaning or c.field in kept]
        return bool(taken) or cost in kept

    def _find_edits(self, tracked: _TrackedRow, current: Mapping[str, Cell]) -> None:
        """Sets the row's edited cells and its conflicts. `current` is its record as a row."""
        assert tracked.id and tracked.baseline
        base, last = tracked.baseline, self._journal.get(tracked.journal_key)
        # A row that is added for one of the library's records overwrites nothing of the user's.
        is_safe = base is _EMPTY and not self._catalog.is_own((tracked.kind.name, tracked.id))
        cells, changed_in_source = dict(tracked.row.cells()), set()
        for column, ours in tracked.sheet_checksums().items():
            name = column.export_name
            exported = tracked.source_checksum(column, base)
            theirs = tracked.source_checksum(column, tracked.source)
            seen, merged = last.get(name, (base[name], exported))
            is_as_exported = ours == base[name]
            if theirs not in (exported, merged):
                changed_in_source.add(column)
            if ours == seen:
                if not is_as_exported and theirs == exported != merged:
                    tracked.edited += (column,)
                    tracked.conflicts[column] = _Conflict.UNDONE
            elif not _is_garbled(cells.get(column), current.get(name)):
                tracked.edited += (column,)
                if column in tracked.relabelled:
                    tracked.conflicts[column] = _Conflict.RELABELLED
                elif is_as_exported and theirs != exported:
                    tracked.conflicts[column] = _Conflict.REVERTED
                elif column in changed_in_source and not is_safe:
                    tracked.conflicts[column] = _Conflict.BOTH
        # Slashed figures merge one by one, unless the source has dropped them or made them `?`.
        for column in changed_in_source.difference(tracked.edited):
            if not isinstance(current.get(column.export_name), (int, float)):
                same_field = (c for c in tracked.edited if c.field == column.field)
                tracked.conflicts |= dict.fromkeys(same_field, _Conflict.BOTH)

    def _source_row(self, kind: Kind, id_: str) -> dict[str, Cell]:
        return record_row(self._catalog.unit((kind.name, id_), Unit))

    def report_conflicts(self, changed: Mapping[Draft, Fields]) -> None:
        """Reports the conflicts, unless both sides mean the same, however each spells it."""
        for draft, fields in changed.items() if not self._prefer else ():
            tracked = self._tracked.get(draft.row) if draft.row and not draft.is_a_part else None
            if not tracked or not tracked.conflicts:
                continue
            now, cells = self._source_row(tracked.kind, draft.id), dict(tracked.row.cells())
            sheet = tracked.sheet_checksums()
            for column, conflict in tracked.conflicts.items():
                assert column.meaning
                names, name = fields.keys() & column.meaning.fields, column.export_name
                if names and sheet[column] != tracked.source_checksum(column, tracked.source):
                    ours, theirs = _differing_parts(cells.get(column), now.get(name))
                    message = f"`{name}` of `{draft.id}` {conflict.value}. The sheet has {ours}"
                    message += f", and the project has {theirs}." if name in now else "."
                    hint = "Make the two the same.", _PREFER_A_SIDE
                    hint = _EXPORT_AGAIN if conflict is _Conflict.RELABELLED else hint
                    self._problems.error("conflict", message, tracked.row.place(column), hint)
                    tracked.row.failed += tuple(names)

    def report_deleted(self) -> None:
        for row in self._deleted:
            name = row.text("id") or row.text("name")
            message = f"The project does not have `{name}` now, so its unedited row is left out."
            hint = "To add it, import the sheet as new records, and not as an update."
            self._problems.note("left-out", message, row.place(), hint)

    def may_overwrite_edits(self, draft: Draft) -> bool:
        """Whether the row's changes may overwrite edits in the source."""
        tracked = self._tracked.get(draft.row) if draft.row and not draft.is_a_part else None
        if not tracked or not tracked.baseline or draft.own_rows:
            return True
        return bool(tracked.conflicts) and self._prefer == "sheet"

    @property
    def took_all(self) -> bool:
        return not self._has_skipped and not any(row.failed for row in self._tracked)

    def remember(
        self, drafts: Iterable[Draft], has_changed: bool, rebased: Container[tuple[Key, str]]
    ) -> None:
        """Writes in the journal the cells that were merged, and those that are now outdated.

        A list that has taken changes from elsewhere, as a `rebased` one has, is not recorded as
        merged. Its cell still has the old entries, which a later edit would bring back.
        """
        ids = {draft.row: draft.id for draft in drafts if not draft.is_a_part}
        for row, tracked in self._tracked.items():
            if tracked.edited or has_changed:
                key = tracked.kind.name, ids.get(row) or tracked.id or ""
                self._journal.add(tracked.journal_key, self._merged_cells(tracked, key, rebased))

    def _merged_cells(
        self, tracked: _TrackedRow, key: Key, rebased: Container[tuple[Key, str]]
    ) -> MergedCells:
        exists, baseline, failed = key in self._catalog.names, tracked.baseline, tracked.row.failed
        after = Baseline.of(self._source_row(tracked.kind, key[1])) if exists else _EMPTY
        sheet, last = tracked.sheet_checksums(), self._journal.get(tracked.journal_key)
        merged = MergedCells()
        followed = set()  # the unedited cells whose values the update has changed
        for column, ours in sheet.items():
            before = tracked.source_checksum(column, tracked.source)
            now = tracked.source_checksum(column, after)
            if column in tracked.edited:
                if column.field not in failed:
                    is_behind = (key, column.field) in rebased
                    merged[column.export_name] = ours, ours if is_behind else now
            elif tracked.id and now != before:
                if baseline and isinstance(tracked.kind.fields.get(column.field), ListShape):
                    continue
                seen = tracked.source_checksum(column, baseline) if baseline else ours
                if before == last.get(column.export_name, ("", seen))[1]:
                    followed.add(column)
        if not baseline:
            given = self._catalog.record(key).given if exists else {}
            fields = {column.field for column in followed}.difference(given, failed)
            followed = {column for column in sheet if column.field in fields}
        for column in followed:
            merged[column.export_name] = sheet[column], tracked.source_checksum(column, after)
        return merged


def _is_garbled(cell: CellValue | None, source: Cell) -> bool:
    """Whether a CSV's text was only cut at a cell's limit, or went through the wrong encoding."""
    if not (isinstance(cell, str) and isinstance(source, str)):
        return False
    if len(cell) in _EXCELS_LIMIT and cell != source and source.startswith(cell):
        return True
    if source.isascii():
        return False
    lost = len(cell) == len(source) and all(
        ours == theirs or (ours == "?" and not theirs.isascii())
        for ours, theirs in zip(cell, source, strict=True)
    )
    misread = (source.encode().decode(name, "ignore") for name in ("cp1252", "latin-1"))
    return (lost and cell != source) or cell_checksum(cell) in map(cell_checksum, misread)


def _differing_parts(*cells: CellValue | None) -> list[str]:
    """The cells quoted for a message, without most of the start and end that they share."""
    texts = ["" if cell is None else one_line(cell) for cell in cells]
    same_start = len(commonprefix(texts))
    same_end = len(commonprefix([text[same_start:][::-1] for text in texts]))
    start = texts[0].rfind(" ", 0, max(0, same_start - _CONTEXT)) + 1

    def part(text: str) -> str:
        stop = min(len(text) - same_end + _CONTEXT, start + _MOST_SHOWN)
        return f"`{'…' if start else ''}{text[start:stop]}{'…' if stop < len(text) else ''}`"

    return [part(text) if text else "nothing" for text in texts]
