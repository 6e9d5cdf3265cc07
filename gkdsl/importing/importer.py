"""The import from end to end: sheets, their rows, drafts, and the checked sources."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gkdsl.importing import comparing, composing
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.drafting import MayBe
from gkdsl.importing.drafts import Draft
from gkdsl.importing.grouping import Grouped
from gkdsl.importing.journal import Journal
from gkdsl.importing.layout.sheet_kinds import Table
from gkdsl.importing.merge import Merge
from gkdsl.importing.new_source import NewSource
from gkdsl.importing.novelty import Novelty, by_novelty
from gkdsl.importing.placing import backups, joined
from gkdsl.importing.previous import PreviousImport, row_checksum
from gkdsl.importing.reading import Asked, Reading
from gkdsl.importing.rows import Row
from gkdsl.importing.updating import Change, Updater
from gkdsl.model import limits
from gkdsl.model.diagnostic import Findings, Refusal, Reporter, Stopped
from gkdsl.model.shape import Key
from gkdsl.model.wording import choices, counted
from gkdsl.workspace.workspace import Workspace


class Imported(NamedTuple):
    texts: Mapping[Path, str]  # of each file that changes
    home: Path  # of the new records
    added: Sequence[Key]
    changes: Sequence[Change]
    left_out: int  # the rows that only repeat a record
    tables: Sequence[Table]
    backups: Mapping[Path, bytes] = {}  # of the sources in which edits may be overwritten
    journal: Mapping[Path, bytes] = {}
    kept: Sequence[Key] = ()  # in the file that it writes over
    removed: Sequence[Key] = ()  # from that file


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
        importer = _Importer(workspace, asked, grouped)
        return importer.update() if asked.updates else importer.write()
    finally:
        problems.extend(grouped.all())


class _Importer:
    def __init__(self, workspace: Workspace, asked: Asked, problems: Grouped) -> None:
        self._workspace, self._asked, self._problems = workspace, asked, problems
        self._catalog = workspace.catalog(asked.game)
        self._previous = PreviousImport(workspace, asked.out, asked.game)
        self._words = Vocabulary(self._catalog, self._previous.made)
        self._new = NewSource(asked.game, workspace, asked.out, self._words.elsewhere)

    def write(self) -> Imported:
        """A file of the rows' records. Whatever the user has added to it or edited in it stays."""
        asked, previous = self._asked, self._previous
        if kept := previous.kept_text():
            self._new.keep(kept)
        reading, drafts = self._read(None, self._is_the_same_part)
        rows = {draft: row_checksum(draft) for draft in drafts}
        found = by_novelty(drafts, self._catalog, False, self._problems)
        replacing = self._settle(found, rows)
        previous.replace({draft.key for draft in replacing})
        removed = previous.remove_the_rest(drafts)
        wanted = {*found.new, *replacing}.difference(self._deleted(found.new, rows))
        written = [draft for draft in drafts if draft in wanted]
        self._complete(written, drafts)
        reading.asides += (f"{d.id}: {line}" for d in found.repeats for line in d.comments)
        kept = previous.kept_text(composing.as_comments(reading.asides).splitlines())
        self._new.keep(kept)
        composition = self._new.write(written, reading.asides, asked.keeps_going, self._problems)
        comments = composing.as_comments(reading.asides).splitlines()
        text = composition.text + kept + previous.footer(composition.records(), rows, comments)
        return Imported(
            {asked.out: self._within_limit(text)},
            asked.out,
            [draft.key for draft in written if draft.parent != draft.id],
            [],
            len(found.repeats),
            reading.tables,
            backups([asked.out] if replacing else []),
            kept=previous.kept,
            removed=removed,
        )

    def _deleted(self, new: Sequence[Draft], rows: Mapping[Draft, str]) -> list[Draft]:
        """Those that the user has deleted from the file, unless another row needs them."""
        gone = [d for d in new if d.row and self._previous.was_deleted(d, rows[d])]
        if not gone or self._asked.prefers == "sheet":
            return []
        values = (f"{draft.parent} {draft.fields.values()}" for draft in new)
        used = {word for text in values for word in re.findall(r"\w+", text)}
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
            or not comparing.differences(known, self._catalog)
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
                hint = (
                    "To change only the fields that the sheet has, add `--update`. "
                    "Or add `--prefer sheet` or `--prefer source`, to take one of the two whole."
                )
                self._problems.error("conflict", message, draft.place("name"), hint)
            else:
                rivals.append(draft)
        if rivals:
            ids = choices((draft.id for draft in rivals[:5]), "and")
            more = f", and {len(rivals) - 5} more" if rivals[5:] else ""
            message = f"The sheet changes records that the project already has: {ids}{more}."
            hint = "To put the changed cells into your sources, add `--update`. "
            hint += "For both, give the rows other names or ids."
            self._problems.error("duplicate-id", message, rivals[0].place("id"), hint)
        return replacing

    def update(self) -> Imported:
        asked, catalog = self._asked, self._catalog
        journal = Journal(self._workspace.project.settings.folder)
        merge = Merge(self._words, journal, asked.prefers, self._problems)
        reading, drafts = self._read(merge, lambda *_: True)
        found = by_novelty(drafts, catalog, True, self._problems)
        merge.report_conflicts(found.changed)
        self._tell_of_deleted(merge.deleted)
        changing = {draft.key: fields for draft, fields in found.changed.items()}
        for draft in found.new:
            if (parent := (draft.kind, draft.parent or "")) in catalog.names:
                comparing.without_inherited(draft, catalog, changing.get(parent, ()))
        self._complete(found.new, drafts)
        texts = {}
        if written := [*found.amendments, *found.new]:
            new = self._new.write(written, reading.asides, asked.keeps_going, self._problems)
            texts[asked.out] = self._within_limit(new.text)
        changes: list[Change] = []
        if not self._problems.failed:
            updater = Updater(self._workspace, catalog, self._problems)
            edited, changes = updater.update(found.changed, asked.keeps_going)
            texts |= edited
            self._tell_of_comments([*found.changed, *found.repeats])
            merge.remember(drafts, bool(texts))
            # From now on, a build may replace the sheet.
            if reading.is_an_export and merge.took_all and (texts or self._problems.has_warned):
                for _, content in asked.sheets:
                    journal.add_sheet(content)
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
        )
        return self._moved(result, asked.joins) if asked.joins and asked.out in texts else result

    def _read(self, merge: Merge | None, may_be: MayBe) -> tuple[Reading, list[Draft]]:
        reading = Reading(self._words, self._asked, merge, self._problems)
        drafts = reading.drafts(cache(self._new.accepts), may_be)
        if not (drafts or (merge and reading.has_rows)):
            message = "There are no rows to import."
            raise Stopped if self._problems.failed else Refusal("bad-sheet", message)
        return reading, drafts

    def _complete(self, new: Sequence[Draft], drafts: Sequence[Draft]) -> None:
        for draft in new:
            composing.complete(draft, self._catalog.kind(draft.kind), self._problems)
        composing.without_repeats(drafts, self._catalog.kind)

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
