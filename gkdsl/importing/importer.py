"""An import from end to end: into a file of its own, or as an update of the project's sources."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from gkdsl.games import GAMES
from gkdsl.importing import messages
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.messages import diagnostics_of, errors_of, except_for
from gkdsl.importing.new_source import comparison
from gkdsl.importing.new_source.composer import NewSource, as_comments
from gkdsl.importing.new_source.drafts import Draft, MayBeRecord
from gkdsl.importing.new_source.reimport import PreviousImport, Reimport, row_checksum
from gkdsl.importing.sheet_reader import ImportOptions, SheetReader
from gkdsl.importing.tables.finder import SheetTable
from gkdsl.importing.update.journal import Journal
from gkdsl.importing.update.merge import SheetMerge
from gkdsl.importing.update.source_edits import FieldUpdate, SourceUpdater, own_texts, update_logs
from gkdsl.model import diagnostic, limits
from gkdsl.model.diagnostic import AlreadyReported, Diagnostic, DiagnosticError, Problems, Reporter
from gkdsl.model.events import UNIT_MOVED
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted
from gkdsl.syntax.replacements import apply_replacements, insertion
from gkdsl.workspace.blockers import affected_by_errors, as_unrelated
from gkdsl.workspace.files import read_if_present
from gkdsl.workspace.workspace import Workspace


class ImportResult(NamedTuple):
    """What an import has done, and the files that the caller is to save."""

    texts: Mapping[Path, str]  # of each source that changes
    new_source_path: Path  # the source that has the new records
    added: Sequence[Key]
    changes: Sequence[FieldUpdate]
    unchanged_rows: int  # how many rows only repeat a record
    tables: Sequence[SheetTable]
    backups: Mapping[Path, bytes] = {}  # of the sources in which edits may be overwritten
    journal: Mapping[Path, bytes] = {}
    kept: Sequence[Key] = ()  # the user's records in the file that a reimport writes over
    removed: Sequence[Key] = ()  # from that file
    logs: Sequence[Path] = ()  # the sources in which campaigns' logs were updated


def run_import(workspace: Workspace, options: ImportOptions, problems: Reporter) -> ImportResult:
    """Runs an import, and leaves its changes unsaved in the workspace.

    The caller saves the result only if no error was reported.
    """
    grouped = messages.GroupedMessages(options.keep_going)
    try:
        job = _UpdateOfSources if options.is_update else _ImportIntoFile
        return job(workspace, options, grouped).run()
    finally:
        problems.extend(grouped.all())


class ImportPreview(NamedTuple):
    result: ImportResult
    units: Sequence[Unit]  # the new ones
    problems: Problems  # those in the sheets
    new_errors: Sequence[Diagnostic]  # the errors that the project would gain


def preview_import(current: Workspace, scratch: Workspace, options: ImportOptions) -> ImportPreview:
    """Previews an import in `scratch`, which is the `current` project opened again."""
    problems, result = Problems(), ImportResult({}, options.out, [], [], 0, [])
    scratch.edit(options.out, "")
    with problems.catching():
        result = run_import(scratch, options, problems)
    new_errors = [] if problems.failed else except_for(diagnostics_of(current), errors_of(scratch))
    catalog = scratch.catalog(options.game)
    keys = [key for key in dict.fromkeys(result.added) if key in catalog.names]
    return ImportPreview(result, [catalog.unit(key, Unit) for key in keys], problems, new_errors)


class _Import:
    """The steps that every import has."""

    def __init__(
        self, workspace: Workspace, options: ImportOptions, problems: messages.GroupedMessages
    ) -> None:
        self._workspace, self._options, self._problems = workspace, options, problems
        self._catalog = workspace.catalog(options.game)
        self._previous = PreviousImport(workspace, options.out, options.game)
        self._vocabulary = Vocabulary(self._catalog, self._previous.was_imported)
        self._source = NewSource(workspace, options, self._vocabulary.undeclared_ids)
        out = workspace.source(options.out)
        assert out
        self._out = out.path  # as the workspace spells it
        self._original = own_texts(workspace) | {self._out: self._previous.text}

    def _read(
        self, merge: SheetMerge | None, may_be: MayBeRecord
    ) -> tuple[SheetReader, list[Draft]]:
        reader = SheetReader(self._vocabulary, self._options, merge, self._problems)
        drafts = reader.drafts(cache(self._source.accepts), may_be)
        if drafts or (merge and reader.has_rows):
            return reader, drafts
        if self._problems.failed:
            raise AlreadyReported
        raise DiagnosticError("bad-sheet", "There are no rows to import.")

    def _warn_if_too_large(self, text: str) -> None:
        if len(text.encode()) > limits.FILE_BYTES:
            message = f"This file is larger than the limit of {limits.FILE_BYTES // 1024**2} MB."
            hint = "Split it before you build."
            self._problems.warn("limit", message, str(self._options.out), hint)

    def _by_given_path(self, texts: Mapping[Path, str]) -> dict[Path, str]:
        """The same texts, with the new source's path spelt as the user gave it."""
        out = self._options.out
        return {out if path == self._out else path: text for path, text in texts.items()}


class _ImportIntoFile(_Import):
    """A first import or a reimport. The first is just a reimport over an empty file."""

    def run(self) -> ImportResult:
        options, previous = self._options, self._previous
        if kept := previous.kept_text():
            self._source.keep(kept)
        self._vocabulary.former_ids = previous.former_ids() | self._renamed_rows()
        reader, drafts = self._read(None, previous.is_the_same_part)

        checksums = {draft: row_checksum(draft) for draft in drafts}
        reimport = Reimport(previous, checksums, options.prefer, self._problems)
        classified = comparison.classify_drafts(drafts, self._catalog, False, self._problems)
        replacements = reimport.replacements(classified.changed)
        previous.discard({draft.key for draft in replacements})
        removed = previous.remove_unused(drafts)
        wanted = {*reimport.without_deleted(classified.new), *replacements}
        written = [draft for draft in drafts if draft in wanted]
        reimport.report_records_without_rows(options.out)

        self._source.complete(written, drafts, self._problems)
        for draft in classified.repeats:
            reader.file_comments += (f"{draft.id}: {line}" for line in draft.comments)
        kept = previous.kept_text(as_comments(reader.file_comments).splitlines())
        self._source.keep(kept)
        composed = self._source.write(written, reader.file_comments, self._problems)
        comments = as_comments(reader.file_comments).splitlines()
        footer = previous.footer(composed.records(), checksums, comments)
        text = composed.text + kept + footer
        logs = self._update_logs(text)
        self._warn_if_too_large(text)
        return ImportResult(
            texts={options.out: text} | logs,
            new_source_path=options.out,
            added=_new_keys(written),
            changes=[],
            unchanged_rows=len(classified.repeats),
            tables=reader.tables,
            backups=_backups([options.out] if replacements else []),
            kept=previous.kept,
            removed=removed,
            logs=list(logs),
        )

    def _renamed_rows(self) -> dict[Key, str]:
        """Finds renamed rows by a trial reading, if the file has no checksums to go by."""
        previous = self._previous
        if not previous.lacks_checksums:
            return {}
        vocabulary = Vocabulary(self._catalog, previous.was_imported)
        reader = SheetReader(vocabulary, self._options, None, diagnostic.DiagnosticList())
        drafts = reader.drafts(cache(self._source.accepts), previous.is_the_same_part)
        return previous.renamed_rows(drafts)

    def _update_logs(self, text: str) -> dict[Path, str]:
        """The sources whose campaign logs must change, when the imported file gets this text."""
        workspace = self._workspace
        if self._problems.failed or not self._catalog.game.logs(self._catalog):
            return {}
        workspace.edit(self._out, self._original[self._out])
        old_errors = errors_of(workspace)
        workspace.edit(self._out, text)
        logs = update_logs(workspace, self._original)
        for error in except_for(old_errors, errors_of(workspace)):
            if error.code == UNIT_MOVED:
                self._problems.add(messages.with_two_step_hint(error))
        return self._by_given_path(logs)


class _UpdateOfSources(_Import):
    """An update: edited cells change their records in place, and new rows go into a new source."""

    def run(self) -> ImportResult:
        options, workspace, problems = self._options, self._workspace, self._problems
        old_errors = errors_of(workspace)
        self._stop_if_blocked(old_errors, ())
        journal = Journal(workspace.project.settings.folder)
        merge = SheetMerge(self._vocabulary, journal, options.prefer, problems)
        reader, drafts = self._read(merge, lambda *_: True)
        self._stop_if_blocked(old_errors, drafts)

        classified = comparison.classify_drafts(drafts, self._catalog, True, problems)
        merge.report_conflicts(classified.changed)
        merge.report_deleted()
        self._prepare(classified, drafts)
        texts: dict[Path, str] = {}
        if written := [*classified.amendments, *classified.new]:
            texts[options.out] = self._source.write(written, reader.file_comments, problems).text
            self._warn_if_too_large(texts[options.out])

        updater = SourceUpdater(workspace, self._catalog, problems)
        changes: list[FieldUpdate] = []
        if not problems.failed:
            # New records can give errors to old ones, which the changed cells may then fix.
            caused = except_for(old_errors, errors_of(workspace)) if written else []
            edited, changes = updater.update(classified.changed, options.keep_going, self._original)
            texts |= self._by_given_path(edited)
            fixed = except_for(errors_of(workspace), caused) if caused else []
            problems.extend(map(messages.with_two_step_hint, except_for(fixed, caused)))
            self._report_lost_comments([*classified.changed, *classified.repeats])
            merge.remember(drafts, bool(texts), updater.rebased)
            # From now on, a build may replace the sheet.
            if reader.is_an_export and merge.took_all and (texts or problems.has_warned):
                for _, content in options.sheets:
                    journal.add_sheet(content)
        problems.extend(map(as_unrelated, old_errors))

        at_risk = {draft.key for draft in classified.changed if merge.may_overwrite_edits(draft)}
        result = ImportResult(
            texts=texts,
            new_source_path=options.out,
            added=_new_keys(written),
            changes=changes,
            unchanged_rows=len(classified.repeats) + merge.untouched,
            tables=reader.tables,
            backups=_backups(dict.fromkeys(one.file for one in changes if one.key in at_risk)),
            journal=journal.to_save(),
            logs=updater.logs,
        )
        if options.append_to and options.out in texts:
            return self._appended_to(options.append_to, result)
        return result

    def _stop_if_blocked(self, errors: Sequence[Diagnostic], drafts: Sequence[Draft]) -> None:
        """Stops the update if one of the project's errors could make it wrong.

        A record with a mistake has a `?` there, and any cell would seem to change that. A line
        that cannot be read may hide any row's record. A log with an error cannot be recorded
        before its prices change.
        """
        if not errors:
            return
        workspace, catalog = self._workspace, self._catalog
        try:
            if any(file.tree and file.tree.mistakes for file in workspace.own_sources):
                raise AlreadyReported
            with workspace.stop_if_using(*affected_by_errors(workspace, whole_project=False)):
                keys = [log.key for log in catalog.game.logs(catalog)]
                keys += [(d.kind, id_) for d in drafts for id_ in (d.id, d.parent) if id_]
                for key in filter(catalog.names.__contains__, keys):
                    catalog.unit(key, Unit)
        except AlreadyReported:
            self._problems.extend(errors)
            raise

    def _prepare(self, classified: comparison.ClassifiedDrafts, drafts: Sequence[Draft]) -> None:
        """Completes the new drafts, and adjusts the paths of pictures in the changed ones."""
        catalog = self._catalog
        changing = {draft.key: fields for draft, fields in classified.changed.items()}
        for draft in classified.new:
            if (parent := (draft.kind, draft.parent or "")) in catalog.names:
                comparison.remove_inherited_fields(draft, catalog, changing.get(parent, ()))
        self._source.complete(classified.new, drafts, self._problems)
        for draft, fields in classified.changed.items():
            declared = catalog.names.find(draft.key)
            file = declared.path if declared and declared.layer.is_project else self._options.out
            self._source.pictures.adjust(draft, fields, file)

    def _report_lost_comments(self, existing: Sequence[Draft]) -> None:
        if commented := [draft for draft in existing if draft.comments]:
            message = (
                "An update adds no comments to existing records, so the text that was ignored "
                f"in {counted(len(commented), 'row')} stays only in the sheet."
            )
            # A plain string is not grouped with the notes about single rows.
            self._problems.note("left-out", message, str(commented[0].place("id")))

    def _appended_to(self, path: Path, result: ImportResult) -> ImportResult:
        """Moves the new records to the end of an existing source, if that is for the same game."""
        file, game = self._workspace.source(path), self._options.game
        if not (file and file.tree and file.layer.is_project):
            return result
        named = (one.id.text for one in file.tree.declarations[:1] if one.kind.text == "game")
        if next(named, GAMES[0]) != game:
            return result
        source, texts = file.tree.source, dict(result.texts)
        records = texts.pop(result.new_source_path).replace(f"\ngame {game}\n", "\n", 1)
        line_ends = source.text[len(source.text.rstrip()) :].count("\n")
        added = ("\n" * max(0, 2 - line_ends) + records).replace("\n", source.line_end)
        texts[file.path] = apply_replacements(source, [insertion(source, len(source.text), added)])
        old_path = result.new_source_path
        changes = [c._replace(file=path) if c.file == old_path else c for c in result.changes]
        return result._replace(texts=texts, new_source_path=path, changes=changes)


def _new_keys(written: Iterable[Draft]) -> list[Key]:
    """The keys of these drafts, except for amendments, which extend their own id."""
    return [draft.key for draft in written if draft.parent != draft.id]


def _backups(sources: Iterable[Path]) -> dict[Path, bytes]:
    """A copy of each source that exists, under an unused name that is not read as a source."""
    copies = {}
    for source in sources:
        if (content := read_if_present(source)) is not None:
            names = (f"{source.name}.{n}.bak" if n > 1 else f"{source.name}.bak" for n in count(1))
            paths = map(source.with_name, names)
            copies[next(path for path in paths if not os.path.lexists(path))] = content
    return copies


def unused_source_path(folder: Path) -> Path:
    """The first of `imported.gk`, `imported_2.gk` and so on that does not exist."""
    paths = (folder / (f"imported_{n}.gk" if n > 1 else "imported.gk") for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))
