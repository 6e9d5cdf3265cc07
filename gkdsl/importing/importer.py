"""The import from end to end: sheets, their rows, drafts, and the checked sources."""

import re
from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gkdsl.importing import comparison, new_source
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.comparison import Novelty, by_novelty, renamed_rows
from gkdsl.importing.drafter import MayBe
from gkdsl.importing.drafts import Draft, Row
from gkdsl.importing.files.worksheet import Place
from gkdsl.importing.journal import Journal, backups, joined
from gkdsl.importing.layout.sheet_kinds import SheetTable
from gkdsl.importing.merge import Merge
from gkdsl.importing.new_source import NewSource, PicturePaths
from gkdsl.importing.previous_import import PreviousImport, row_checksum
from gkdsl.importing.sheet_reader import ImportOptions, SheetReader
from gkdsl.importing.update import FieldUpdate, Updater, follow_logs, own_texts, with_import_hint
from gkdsl.model import limits
from gkdsl.model.diagnostic import (
    AlreadyReported,
    Diagnostic,
    DiagnosticError,
    DiagnosticList,
    Problems,
    Reporter,
)
from gkdsl.model.events import UNIT_MOVED
from gkdsl.model.hints import Action
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices, counted, listed
from gkdsl.workspace.blocking import as_unrelated, find_doubts
from gkdsl.workspace.workspace import Workspace

_PLACES = 5
# Each error must be found and mended, so a few are given in full.
_IN_FULL = {"error": 3, "warning": 1, "note": 1}
_QUOTED = re.compile(r"`([^`]*)`")
_PARTICULAR = re.compile(r"`[^`]*`| \S*[A-Z0-9]\S*")


class Grouped(Reporter):
    def __init__(self, fields: Container[str], keeps_going: bool) -> None:
        """Messages that name different `fields` have different causes."""
        self._fields, self._keeps_going = fields, keeps_going
        self._first: dict[Hashable, list[Diagnostic]] = {}
        self._counts: dict[Hashable, int] = {}
        self._seen: set[int] = set()
        self.failed = self.has_warned = False

    def add(self, diagnostic: Diagnostic) -> None:
        code, message, at, _, severity, _ = diagnostic
        if (mark := hash((code, message, at))) in self._seen:
            return
        self._seen.add(mark)
        if severity == "error" and self._keeps_going and isinstance(at, Place) and at.is_a_part:
            diagnostic = diagnostic._replace(severity="warning")
        self.failed |= diagnostic.severity == "error"
        self.has_warned |= diagnostic.severity == "warning"
        cause: Hashable = mark
        if isinstance(at, Place):
            words = _PARTICULAR.sub(lambda w: w[0] * (w[0].strip("`") in self._fields), message)
            cause = code, severity, at.series, words
        self._counts[cause] = self._counts.get(cause, 0) + 1
        if self._counts[cause] <= _IN_FULL[diagnostic.severity] + _PLACES:
            self._first.setdefault(cause, []).append(diagnostic)

    def all(self) -> Iterator[Diagnostic]:
        for cause, found in self._first.items():
            shown = _IN_FULL[found[0].severity]
            *before, last = found[:shown]
            yield from before
            if others := found[shown:]:
                count = self._counts[cause] - shown
                places = [_briefly(other, last) for other in others]
                where = f"{', '.join(places)} and so on" if count > len(others) else listed(places)
                more = f"The same goes for {count} more, making {self._counts[cause]}: {where}."
                last = last._replace(message=f"{last.message} {more}")
            yield last


def _briefly(other: Diagnostic, like: Diagnostic) -> str:
    """Its place, and the first of its words that is different."""
    assert isinstance(other.at, Place)
    usual = _QUOTED.findall(like.message)
    own = next((word for word in _QUOTED.findall(other.message) if word not in usual), None)
    return f"{other.at.short} (`{own}`)" if own else other.at.short


class Imported(NamedTuple):
    texts: Mapping[Path, str]  # of each file that changes
    home: Path  # of the new records
    added: Sequence[Key]
    changes: Sequence[FieldUpdate]
    left_out: int  # the rows that only repeat a record
    tables: Sequence[SheetTable]
    backups: Mapping[Path, bytes] = {}  # of the sources in which edits may be overwritten
    journal: Mapping[Path, bytes] = {}
    kept: Sequence[Key] = ()  # in the file that it writes over
    removed: Sequence[Key] = ()  # from that file
    logs: Sequence[Path] = ()  # the files in which campaigns' logs are kept true


def imported(workspace: Workspace, asked: ImportOptions, problems: Reporter) -> Imported:
    """The workspace is left with the changes in it, unsaved. They stand if there is no error."""
    catalog = workspace.catalog(asked.game)
    fields = {name for kind in catalog.game.kinds for name in catalog.kind(kind).fields}
    grouped = Grouped(fields, asked.keeps_going)
    try:
        importer = _Importer(workspace, asked, grouped)
        return importer.update() if asked.updates else importer.write()
    finally:
        problems.extend(grouped.all())


def _ids_used_by(drafts: Sequence[Draft]) -> set[str]:
    values = (f"{draft.parent} {draft.fields.values()}" for draft in drafts)
    return {word for text in values for word in re.findall(r"\w+", text)}


def _errors(workspace: Workspace) -> list[Diagnostic]:
    workspace.check(found := DiagnosticList())
    return [one for one in found.all if one.severity == "error"]


class _Importer:
    def __init__(self, workspace: Workspace, asked: ImportOptions, problems: Grouped) -> None:
        self._workspace, self._asked, self._problems = workspace, asked, problems
        self._catalog = workspace.catalog(asked.game)
        self._previous = PreviousImport(workspace, asked.out, asked.game)
        self._words = Vocabulary(self._catalog, self._previous.made)
        can_wait = None if asked.updates else self._words.elsewhere
        self._new = NewSource(asked.game, workspace, asked.out, can_wait)
        self._pictures = PicturePaths(workspace, self._catalog)
        out = workspace.source(asked.out)
        assert out
        self._out = out.path  # as the workspace spells it
        self._original = own_texts(workspace) | {self._out: self._previous.text}

    def write(self) -> Imported:
        """A file of the rows' records. Whatever the user has added to it or edited in it stays."""
        asked, previous = self._asked, self._previous
        if kept := previous.kept_text():
            self._new.keep(kept)
        self._words.former_ids = previous.former_ids() | self._renamed()
        reading, drafts = self._read(None, self._is_the_same_part)
        rows = {draft: row_checksum(draft) for draft in drafts}
        found = by_novelty(drafts, self._catalog, False, self._problems)
        replacing = self._settle(found, rows)
        previous.replace({draft.key for draft in replacing})
        removed = previous.remove_the_rest(drafts)
        wanted = {*found.new, *replacing}.difference(self._deleted(found.new, rows))
        written = [draft for draft in drafts if draft in wanted]
        self._tell_of_kept(drafts)
        self._complete(written, drafts)
        reading.asides += (f"{d.id}: {line}" for d in found.repeats for line in d.comments)
        kept = previous.kept_text(new_source.as_comments(reading.asides).splitlines())
        self._new.keep(kept)
        composition = self._new.write(written, reading.asides, asked.keeps_going, self._problems)
        comments = new_source.as_comments(reading.asides).splitlines()
        text = composition.text + kept + previous.footer(composition.records(), rows, comments)
        logs = self._follow_logs(text)
        return Imported(
            {asked.out: self._within_limit(text)} | logs,
            asked.out,
            [draft.key for draft in written if draft.parent != draft.id],
            [],
            len(found.repeats),
            reading.tables,
            backups([asked.out] if replacing else []),
            kept=previous.kept,
            removed=removed,
            logs=list(logs),
        )

    def _renamed(self) -> dict[Key, str]:
        """With no checksums to go by, a first reading shows which rows have new names."""
        if not self._previous.is_unknown:
            return {}
        reading = SheetReader(
            Vocabulary(self._catalog, self._previous.made), self._asked, None, DiagnosticList()
        )
        drafts = reading.drafts(cache(self._new.accepts), self._is_the_same_part)
        return renamed_rows(drafts, self._previous.kept_texts(), self._catalog)

    def _follow_logs(self, text: str) -> dict[Path, str]:
        """For the whole `text` of the file that is written."""
        workspace = self._workspace
        if self._problems.failed or not self._catalog.game.events.logs(self._catalog):
            return {}
        workspace.edit(self._out, self._original[self._out])
        known = {one[:2] for one in _errors(workspace)}
        workspace.edit(self._out, text)
        logs = follow_logs(workspace, self._original)
        moved = (one for one in _errors(workspace) if one.code == UNIT_MOVED)
        self._problems.extend(with_import_hint(one) for one in moved if one[:2] not in known)
        return self._as_asked(logs)

    def _as_asked(self, texts: Mapping[Path, str]) -> dict[Path, str]:
        return {self._asked.out if p == self._out else p: text for p, text in texts.items()}

    def _tell_of_kept(self, drafts: Sequence[Draft]) -> None:
        used = _ids_used_by(drafts) | {draft.id for draft in drafts}
        if ids := [id_ for _, id_ in self._previous.kept if id_ not in used]:
            they_are = "they are" if ids[1:] else "it is"
            message = f"No row has {choices(ids)}, so {they_are} kept unchanged."
            hint = (
                "If a row has been renamed or removed, delete its old record from this file. "
                "Or, to keep that record's id, give the row that `id` and delete the new record."
            )
            self._problems.note("assumed-reading", message, str(self._asked.out), hint)

    def _deleted(self, new: Sequence[Draft], rows: Mapping[Draft, str]) -> list[Draft]:
        """Those that the user has deleted from the file, unless another row needs them."""
        gone = [d for d in new if d.row and self._previous.was_deleted(d, rows[d])]
        if not gone or self._asked.prefers == "sheet":
            return []
        used = _ids_used_by(new)
        gone = [draft for draft in gone if draft.id not in used]
        for draft in gone:
            message = f"`{draft.id}` has been deleted since it was imported, so it is left out."
            hint = "To bring it back, import the sheet into a file of another name."
            self._problems.note("left-out", message, draft.place("name"), hint)
        return gone

    def _is_the_same_part(self, part: Draft, id_: str) -> bool:
        """Two guns of one name are often different guns."""
        known, previous = replace(part, id=id_), self._previous
        is_edited = previous.made(known.key, part.name or "") and known.key in previous.kept
        return (
            is_edited
            or previous.has_row(row_checksum(known))
            or not comparison.differences(known, self._catalog)
        )

    def _settle(self, found: Novelty, rows: Mapping[Draft, str]) -> list[Draft]:
        """Of the rows that differ from the project's own records, those that replace them."""
        previous, prefers, in_file = self._previous, self._asked.prefers, set(self._previous.kept)
        replacing, rivals = [], []
        for draft in found.changed:
            overrules = prefers == "sheet" or (previous.is_unknown and not prefers)
            if draft.key in in_file and overrules:
                replacing.append(draft)
            elif previous.has_row(rows[draft]) or prefers == "source":
                message = f"`{draft.id}` has been edited in the project, and stays as it is there."
                self._problems.note("left-out", message, draft.place("name"))
            elif draft.key in in_file:
                message = f"This row would overwrite your own edits to `{draft.id}`."
                ways = Action("update_records"), Action("prefer_one_side")
                self._problems.error("conflict", message, draft.place("name"), ways)
            else:
                rivals.append(draft)
        if rivals:
            ids = choices((draft.id for draft in rivals[:5]), "and")
            more = f", and {len(rivals) - 5} more" if rivals[5:] else ""
            message = f"The sheet changes records that the project already has: {ids}{more}."
            both = "To keep both, give the rows other names or ids."
            self._problems.error(
                "duplicate-id", message, rivals[0].place("id"), (Action("update_records"), both)
            )
        return replacing

    def update(self) -> Imported:
        asked, catalog = self._asked, self._catalog
        errors = _errors(self._workspace)
        self._stop_if_blocked(errors, ())
        journal = Journal(self._workspace.project.settings.folder)
        merge = Merge(self._words, journal, asked.prefers, self._problems)
        reading, drafts = self._read(merge, lambda *_: True)
        self._stop_if_blocked(errors, drafts)
        found = by_novelty(drafts, catalog, True, self._problems)
        merge.report_conflicts(found.changed)
        self._tell_of_deleted(merge.deleted)
        changing = {draft.key: fields for draft, fields in found.changed.items()}
        for draft in found.new:
            if (parent := (draft.kind, draft.parent or "")) in catalog.names:
                comparison.without_inherited(draft, catalog, changing.get(parent, ()))
        self._complete(found.new, drafts)
        for draft, fields in found.changed.items():
            declared = catalog.names.find(draft.key)
            file = declared.path if declared and declared.layer.is_project else asked.out
            self._pictures.adjust(draft, fields, file)
        texts, updater = {}, Updater(self._workspace, catalog, self._problems)
        if written := [*found.amendments, *found.new]:
            new = self._new.write(written, reading.asides, asked.keeps_going, self._problems)
            texts[asked.out] = self._within_limit(new.text)
        changes: list[FieldUpdate] = []
        if not self._problems.failed:
            # Those that the new records give to others.
            known = {one[:2] for one in errors}
            fresh = [d for d in _errors(self._workspace) if d[:2] not in known] if written else []
            edited, changes = updater.update(found.changed, asked.keeps_going, self._original)
            texts |= self._as_asked(edited)
            left = {one[:2] for one in _errors(self._workspace)} if fresh else set()
            self._problems.extend(with_import_hint(one) for one in fresh if one[:2] in left)
            self._tell_of_comments([*found.changed, *found.repeats])
            merge.remember(drafts, bool(texts), updater.rebased)
            # From now on, a build may replace the sheet.
            if reading.is_an_export and merge.took_all and (texts or self._problems.has_warned):
                for _, content in asked.sheets:
                    journal.add_sheet(content)
        self._problems.extend(map(as_unrelated, errors))
        at_risk = {draft.key for draft in found.changed if merge.is_blind(draft)}
        result = Imported(
            texts,
            asked.out,
            [draft.key for draft in written if draft.parent != draft.id],
            changes,
            len(found.repeats) + merge.untouched,
            reading.tables,
            backups(dict.fromkeys(one.file for one in changes if one.key in at_risk)),
            journal.to_save(),
            logs=updater.logs,
        )
        return self._moved(result, asked.joins) if asked.joins and asked.out in texts else result

    def _stop_if_blocked(self, errors: Sequence[Diagnostic], drafts: Sequence[Draft]) -> None:
        """A record with a mistake has a `?` there, and any cell would seem to change that.

        A line that cannot be read may hide any row's record, and a log with an error cannot be
        recorded before its prices change.
        """
        if not errors:
            return
        workspace, catalog = self._workspace, self._catalog
        try:
            if any(file.tree and file.tree.mistakes for file in workspace.own_sources):
                raise AlreadyReported
            with workspace.avoiding(*find_doubts(workspace, whole_project=False)):
                keys = [log.key for log in catalog.game.events.logs(catalog)]
                keys += [(d.kind, id_) for d in drafts for id_ in (d.id, d.parent) if id_]
                for key in filter(catalog.names.__contains__, keys):
                    catalog.unit(key, Unit)
        except AlreadyReported:
            self._problems.extend(errors)
            raise

    def _read(self, merge: Merge | None, may_be: MayBe) -> tuple[SheetReader, list[Draft]]:
        reading = SheetReader(self._words, self._asked, merge, self._problems)
        drafts = reading.drafts(cache(self._new.accepts), may_be)
        if not (drafts or (merge and reading.has_rows)):
            message = "There are no rows to import."
            raise (
                AlreadyReported if self._problems.failed else DiagnosticError("bad-sheet", message)
            )
        return reading, drafts

    def _complete(self, new: Sequence[Draft], drafts: Sequence[Draft]) -> None:
        for draft in new:
            new_source.complete(draft, self._catalog.kind(draft.kind), self._problems)
        new_source.without_repeats(drafts, self._catalog.kind)
        for draft in new:
            self._pictures.adjust(draft, draft.fields, self._asked.out)

    def _tell_of_deleted(self, rows: Sequence[Row]) -> None:
        for row in rows:
            name = row.text("id") or row.text("name")
            message = f"The project does not have `{name}` now, so its unedited row is left out."
            hint = "To bring it in, import the sheet as new records, and not as an update."
            self._problems.note("left-out", message, row.place(), hint)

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

    def _within_limit(self, text: str) -> str:
        if len(text.encode()) > limits.FILE_BYTES:
            most = limits.FILE_BYTES // 1024**2
            message = f"This is larger than the {most} MB that a source can be."
            self._problems.warn(
                "limit", message, str(self._asked.out), "Split it before you build."
            )
        return text


class ImportPreview(NamedTuple):
    result: Imported
    units: Sequence[Unit]  # the new ones
    problems: Problems  # the sheets', in their cells
    left_to_mend: Sequence[Diagnostic]


def tried(now: Workspace, spare: Workspace, asked: ImportOptions) -> ImportPreview:
    """`spare` is the same project, opened again. It is left with the changes in it, unsaved."""
    problems, result = Problems(), Imported({}, asked.out, [], [], 0, [])
    spare.edit(asked.out, "")
    with problems.catching():
        result = imported(spare, asked, problems)
    now.check(before := DiagnosticList())
    spare.check(after := DiagnosticList())
    known = {(one.code, one.message) for one in before.all}
    fresh = [d for d in after.all if d.severity == "error" and (d.code, d.message) not in known]
    catalog = spare.catalog(asked.game)
    return ImportPreview(
        result,
        [catalog.unit(key, Unit) for key in dict.fromkeys(result.added) if key in catalog.names],
        problems,
        [] if problems.failed else fresh,
    )
