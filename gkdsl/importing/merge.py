"""The three-way merge of an update: a sheet's cells, their baseline, and the sources as they are.

Each row is cut down to the cells that its user edited before any of it is read. The rest of the
import then treats the other cells as absent columns, which change nothing.
"""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from os.path import commonprefix
from pathlib import Path
from typing import Literal

from gkdsl.emit.data.sheet_rows import Cell, label_checksums, row_of
from gkdsl.importing.cells.reader import Fields
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.drafts import Draft, Row
from gkdsl.importing.files.worksheet import Raw, one_line
from gkdsl.importing.journal import Journal, Merged, RowKey
from gkdsl.importing.layout.columns import SheetColumn
from gkdsl.importing.layout.headers import plain
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.hints import Action
from gkdsl.model.shape import Key, Kind, ListShape
from gkdsl.model.unit import Unit
from gkdsl.model.wording import quoted
from gkdsl.schema.spreadsheet import (
    BASELINE,
    CALCULATED,
    DERIVED,
    LABELS,
    NOT_DATA,
    Baseline,
    cell_checksum,
    checksum,
    parts_of,
)
from gkdsl.workspace.files import real

Side = Literal["sheet", "source"]
_EMPTY = Baseline()
_EXCELS_LIMIT = range(32750, 32768)  # of a cell, less any spaces at its end
_THOUSANDS = re.compile(r"[0-9]{1,3}([.,\s'’][0-9]{3})+")
_EITHER = Action("prefer_one_side")
_BOTH = "was changed both in the sheet and in the source"
_REVERTED = "is as it was exported, but an earlier update from a sheet of this name changed it"
_UNDONE = "was taken from this sheet before, and has since been changed back in the source"
_RELABELLED = "names units, but the campaign's labels have changed since the export"
_EXPORT_AGAIN = (
    "Move this sheet elsewhere, export a new one, and make the edit there.",
    Action("prefer_sheet"),
)
# In a conflict: the letters that are shown on each side of the difference, and the most in all.
_CONTEXT, _MOST_SHOWN = 30, 300


@dataclass(slots=True)
class _Tracked:
    row: Row
    kind: Kind
    id: str | None  # of its record, if there is one
    baseline: Baseline | None  # it is empty for a row that was added to an exported sheet
    journal_key: RowKey
    columns: list[SheetColumn]  # of its data
    cells: Sequence[Raw]
    source: Baseline = _EMPTY  # the record before the update
    edited: tuple[SheetColumn, ...] = ()
    conflicts: dict[SheetColumn, str] = field(default_factory=dict)
    relabelled: Sequence[SheetColumn] = ()  # those whose labels may mean other units by now

    def sheet_checksums(self) -> dict[SheetColumn, str]:
        whole = Row(self.row.sheet, self.row.number, self.columns, self.row.problems, self.cells)
        found = {column: self._checksum(column, cell) for column, cell in whole.cells()}
        return {column: found.get(column, "") for column in self.columns}

    def _checksum(self, column: SheetColumn, cell: Raw) -> str:
        """A number format may have put marks between the thousands of the exported figure."""
        if self.baseline and isinstance(cell, str) and _THOUSANDS.fullmatch(cell):
            exported = self.baseline[_name(column)]
            if cell_checksum(re.sub(r"\D", "", cell)) == exported:
                return exported
        return cell_checksum(cell)

    def source_checksum(self, column: SheetColumn, source: Baseline) -> str:
        """A column of the user's own, such as `Movement`, may stand for several of ours."""
        assert column.meaning
        if column.meaning.part:
            return source[_name(column)]
        parts = (
            (name, parts_of(self.kind.fields[name]) if name in self.kind.fields else [])
            for name in column.meaning.fields
        )
        return "".join(
            source[name] + "".join(source[f"{name}_{part}"] for part in of) for name, of in parts
        )


class Merge:
    def __init__(
        self, words: Vocabulary, journal: Journal, prefers: Side | None, problems: Reporter
    ) -> None:
        self._words, self._catalog = words, words.catalog
        self._journal, self._prefers, self._problems = journal, prefers, problems
        self._tracked: dict[Row, _Tracked] = {}
        self._ids_by_checksum = cache(self._find_ids_by_checksum)
        self._sheet_name = cache(self._find_sheet_name)
        self.has_baselines = self._has_skipped = False
        self.untouched = 0  # the rows that are left out
        self.deleted: list[Row] = []  # untouched, and for records that have gone

    def rows(self, kind: Kind, rows: Sequence[Row], keeps_all: bool) -> Iterator[Row]:
        """One table's rows, cut down. One with no edit is left out, unless it `keeps_all`."""
        if not rows:
            return
        baselines = {row: found for row in rows if (found := self._baseline_in(row))}
        self.has_baselines |= bool(baselines)
        # By id, since a sort may have left the baselines behind.
        by_id = {baseline["id"]: baseline for baseline in baselines.values()}
        columns = [c for c in rows[0].columns if c.meaning and _field(c) not in ("id", *NOT_DATA)]
        headers = " ".join(sorted(map(_name, columns)))
        seen: set[str] = set()
        # A row with no id cannot mean a record that another row names by its id.
        taken = {row.text("id").lower() for row in rows}
        relabelled = {id_ for id_, one in by_id.items() if self._is_relabelled(kind, one)}
        logs = self._catalog.game.events.logs(self._catalog) if relabelled else ()
        with_labels = {name for log in logs for name in log.fields_with_labels(kind)}
        for row in rows:
            id_, baseline = self._identify(kind, row, baselines.get(row), by_id, taken)
            if BASELINE in row.failed:
                self._has_skipped = True
                continue
            if id_ in seen:
                yield from self._repeated(kind, row, id_)
                continue
            if id_:
                seen.add(id_)
                taken.add(id_)
            baseline = baseline or (_EMPTY if by_id else None)
            origin = self._sheet_name(row.sheet.file) if baseline else headers
            name = f"{origin} {kind.name} {row.text('id') or row.text('name')}"
            key = RowKey(checksum(name, 16), checksum(str(baseline)))
            known = id_ if (kind.name, id_ or "") in self._catalog.names else None
            one = self._tracked[row] = _Tracked(row, kind, known, baseline, key, columns, row.raw)
            # An added row is taken to be as old as the others.
            if baseline is _EMPTY or (baseline and baseline["id"] in relabelled):
                one.relabelled = [c for c, _ in row.cells(columns) if _field(c) in with_labels]
            if not known:
                is_wanted = self._without_a_record(one) and self._has_sound_labels(one)
            elif not baseline:
                is_wanted = self._without_a_baseline(one)
            else:
                is_wanted = self._cut_down(one) or keeps_all
                if not is_wanted:
                    self.untouched += 1
                    self._words.add((kind.name, known), row.text("name") or known)
            if is_wanted:
                yield row

    def _is_relabelled(self, kind: Kind, baseline: Baseline) -> bool:
        id_ = baseline[LABELS] and self._ids_by_checksum(kind.name).get(baseline["id"])
        if not id_:
            return False
        now = label_checksums(self._catalog, (kind.name, id_))
        return baseline[LABELS] not in map(cell_checksum, now)

    def _has_sound_labels(self, one: _Tracked) -> bool:
        """For a row that makes a record."""
        if not one.relabelled or self._prefers == "sheet":
            return True
        if not self._prefers:
            message, place = f"This row {_RELABELLED}.", one.row.place(one.relabelled[0])
            self._problems.error("conflict", message, place, _EXPORT_AGAIN)
            one.edited, one.row.failed = (), ("id",)
        return False

    def _baseline_in(self, row: Row) -> Baseline | None:
        baseline = Baseline.parse(text) if (text := row.text(BASELINE)) else None
        if text and not baseline:
            message = "This cell has been changed, so the row's edits cannot be told from the rest."
            hint = (
                "Undo that change, or empty the cell to have each difference shown as a conflict."
            )
            row.tell(BASELINE, "bad-cell", message, hint)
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
        named = self._words.own_named(kind.name, row.name())
        found = next((id_ for id_ in named if id_ not in taken), None)
        return found, by_id.get(cell_checksum(found))

    def _find_ids_by_checksum(self, kind: str) -> dict[str, str]:
        return {cell_checksum(id_): id_ for id_ in self._catalog.ids(kind)}

    def _find_sheet_name(self, file: str) -> str:
        """Two people's copies of one export have the same baselines, but not the same edits."""
        path, home = Path(file), real(self._journal.path.parent)
        if path.parent == Path():
            return file
        path = real(path)
        return (path.relative_to(home) if path.is_relative_to(home) else path).as_posix()

    def _repeated(self, kind: Kind, row: Row, id_: str) -> Iterator[Row]:
        """A row that is copied to make a new record may still have the old id."""
        if not row.text(BASELINE):
            yield row
            return
        self._has_skipped = True
        message = f"The {kind.name} `{id_}` has two rows."
        self._problems.error("duplicate-id", message, row.place("id"), "Give the copy a new id.")

    def _without_a_record(self, one: _Tracked) -> bool:
        """Whether the row makes a record. One that the project has deleted stays deleted."""
        sheet, last = one.sheet_checksums(), self._journal.get(one.journal_key)
        if not one.baseline:
            return True
        one.edited = tuple(c for c in sheet if sheet[c] != _last_seen(c, one.baseline, last))
        if one.baseline is _EMPTY and not last:
            return True
        if not one.edited:
            self.deleted.append(one.row)
        elif not self._prefers:
            name = quoted(one.row.text("id") or one.row.text("name"))
            message = (
                f"This row was edited, but the project no longer has the {one.kind.name} {name}."
            )
            hint = (
                "If it has a new id, put that in the row, and otherwise delete the row.",
                _EITHER,
            )
            self._problems.error("conflict", message, one.row.place(one.edited[0]), hint)
            one.edited, one.row.failed = (), ("id",)
        return bool(one.edited) and self._prefers == "sheet"

    def _without_a_baseline(self, one: _Tracked) -> bool:
        """Every cell counts, but for those that an earlier update from the sheet left behind."""
        assert one.id
        sheet, last = one.sheet_checksums(), self._journal.get(one.journal_key)
        one.source = Baseline.of(self._source_row(one.kind, one.id))
        given = self._catalog.record((one.kind.name, one.id)).given
        stale = {c for c in sheet if _name(c) in last and last[_name(c)][0] == sheet[c]}
        fields = {_field(c) for c in stale if _field(c) not in given}
        fields -= {_field(c) for c in sheet if c not in stale}
        if fields:
            one.row.columns = [c for c in one.row.columns if _field(c) not in fields]
        return True

    def _cut_down(self, one: _Tracked) -> bool:
        """Leaves the row with just its edited cells. False if it has none."""
        assert one.id and one.baseline
        row, base = one.row, one.baseline
        sheet, last = one.sheet_checksums(), self._journal.get(one.journal_key)
        now = self._source_row(one.kind, one.id)
        one.source = Baseline.of(now)
        # A row that is added for one of the library's records overwrites nothing of the user's.
        is_safe = base is _EMPTY and not self._catalog.is_own((one.kind.name, one.id))
        cells, moved = dict(row.cells()), set()
        for column, ours in sheet.items():
            exported, theirs = (one.source_checksum(column, of) for of in (base, one.source))
            seen, merged = last.get(_name(column), (base[_name(column)], exported))
            is_as_exported = ours == base[_name(column)]
            moved |= {column} if theirs not in (exported, merged) else set()
            if ours == seen:
                if not is_as_exported and theirs == exported != merged:
                    one.edited += (column,)
                    one.conflicts[column] = _UNDONE
            elif not _is_garbled(cells.get(column), now.get(_name(column))):
                one.edited += (column,)
                if column in one.relabelled:
                    one.conflicts[column] = _RELABELLED
                elif is_as_exported and theirs != exported:
                    one.conflicts[column] = _REVERTED
                elif column in moved and not is_safe:
                    one.conflicts[column] = _BOTH
        # Slashed figures merge one by one, unless the source has dropped them or made them `?`.
        for column in moved.difference(one.edited):
            if not isinstance(now.get(_name(column)), (int, float)):
                one.conflicts |= {c: _BOTH for c in one.edited if _field(c) == _field(column)}
        refused = one.conflicts if self._prefers == "source" else {}
        taken = [column for column in one.edited if column not in refused]
        fields = {"name", *map(_field, taken)}
        kept = {"id", DERIVED, *fields}
        if row.columns_for(CALCULATED[0]) and base[CALCULATED[0]] != cell_checksum(
            row.text(CALCULATED[0])
        ):
            kept.update(CALCULATED)
        raw = [*row.raw, *[""] * (row.columns[-1].number + 1 - len(row.raw))]
        for column in sheet:
            if _field(column) in fields and column not in taken:
                cell = now.get(_name(column))
                raw[column.number] = "" if cell is None else cell
        row.raw, row.id = raw, one.id
        row.columns = [c for c in row.columns if not c.meaning or _field(c) in kept]
        return bool(taken) or CALCULATED[0] in kept

    def _source_row(self, kind: Kind, id_: str) -> dict[str, Cell]:
        return row_of(self._catalog.unit((kind.name, id_), Unit))

    def report_conflicts(self, changed: Mapping[Draft, Fields]) -> None:
        """Two sides that say the same are in no conflict, however each spells it."""
        for draft, fields in changed.items() if not self._prefers else ():
            one = self._tracked.get(draft.row) if draft.row and not draft.is_a_part else None
            if not one or not one.conflicts:
                continue
            now, cells = self._source_row(one.kind, draft.id), dict(one.row.cells())
            sheet = one.sheet_checksums()
            for column, why in one.conflicts.items():
                assert column.meaning
                names, name = fields.keys() & column.meaning.fields, _name(column)
                if names and sheet[column] != one.source_checksum(column, one.source):
                    ours, theirs = _differing_parts(cells.get(column), now.get(name))
                    message = f"`{name}` of `{draft.id}` {why}. The sheet has {ours}"
                    message += f", and the source has {theirs}." if name in now else "."
                    hint = "Make the two the same.", _EITHER
                    hint = _EXPORT_AGAIN if why == _RELABELLED else hint
                    self._problems.error("conflict", message, one.row.place(column), hint)
                    one.row.failed += tuple(names)

    def is_blind(self, draft: Draft) -> bool:
        """Whether the row's changes may overwrite edits in the source."""
        one = self._tracked.get(draft.row) if draft.row and not draft.is_a_part else None
        if not one or not one.baseline or draft.own_rows:
            return True
        return bool(one.conflicts) and self._prefers == "sheet"

    @property
    def took_all(self) -> bool:
        return not self._has_skipped and not any(row.failed for row in self._tracked)

    def remember(
        self, drafts: Iterable[Draft], has_changed: bool, rebased: Container[tuple[Key, str]]
    ) -> None:
        """After the update: notes the cells that were merged, and those that it left behind.

        A list that has taken changes from elsewhere, as a `rebased` one has, is not noted as
        merged. Its cell still has the old entries, which a later edit would bring back.
        """
        ids = {draft.row: draft.id for draft in drafts if not draft.is_a_part}
        for row, one in self._tracked.items():
            if not (one.edited or has_changed):
                continue
            key: Key = one.kind.name, ids.get(row) or one.id or ""
            exists = key in self._catalog.names
            after = Baseline.of(self._source_row(one.kind, key[1])) if exists else _EMPTY
            last, found = self._journal.get(one.journal_key), Merged()
            sheet = one.sheet_checksums()
            followed = set()
            for column, ours in sheet.items():
                before, now = (one.source_checksum(column, of) for of in (one.source, after))
                if column in one.edited:
                    if _field(column) not in row.failed:
                        is_behind = (key, _field(column)) in rebased
                        found[_name(column)] = ours, ours if is_behind else now
                elif one.id and now != before:
                    if one.baseline and isinstance(one.kind.fields.get(_field(column)), ListShape):
                        continue
                    seen = one.source_checksum(column, one.baseline) if one.baseline else ours
                    if before == last.get(_name(column), ("", seen))[1]:
                        followed.add(column)
            if not one.baseline:
                given = self._catalog.record(key).given if exists else {}
                fields = {_field(c) for c in followed}.difference(given, row.failed)
                followed = {column for column in sheet if _field(column) in fields}
            found |= {_name(c): (sheet[c], one.source_checksum(c, after)) for c in followed}
            self._journal.add(one.journal_key, found)


def _field(column: SheetColumn) -> str:
    return column.meaning.fields[-1] if column.meaning else ""


def _name(column: SheetColumn) -> str:
    """As an export has it, whatever its header is now."""
    meaning = column.meaning
    assert meaning
    if meaning.part:
        return f"{meaning.fields[-1]}_{meaning.part}"
    return plain(column.header) if meaning.entry or meaning.fields[1:] else meaning.fields[0]


def _last_seen(column: SheetColumn, baseline: Baseline, last: Merged) -> str:
    return last[_name(column)][0] if _name(column) in last else baseline[_name(column)]


def _is_garbled(cell: Raw | None, source: Cell) -> bool:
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


def _differing_parts(*cells: Raw | None) -> list[str]:
    """For a message. Long cells lose most of what they have in common at each end."""
    texts = ["" if cell is None else one_line(cell) for cell in cells]
    same_start = len(commonprefix(texts))
    same_end = len(commonprefix([text[same_start:][::-1] for text in texts]))
    start = texts[0].rfind(" ", 0, max(0, same_start - _CONTEXT)) + 1

    def part(text: str) -> str:
        stop = min(len(text) - same_end + _CONTEXT, start + _MOST_SHOWN)
        return f"`{'…' if start else ''}{text[start:stop]}{'…' if stop < len(text) else ''}`"

    return [part(text) if text else "nothing" for text in texts]
