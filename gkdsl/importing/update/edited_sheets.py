"""Keeps a build from overwriting a sheet whose edits have not been imported."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList, Reporter
from gkdsl.model.hints import Action
from gkdsl.workspace import files
from gkdsl.workspace.workspace import Workspace

# In the output folder: a checksum of each sheet as the last build left it.
_MANIFEST = ".gkdsl-sheets.json"
# Any other warning is of something in the sheet that is in no source.
_HARMLESS_CODES = ("hidden-cells", "stale-formula")


def protect_edited_sheets(
    outputs: Mapping[str, bytes], out: Path, workspace: Workspace, force: bool, problems: Reporter
) -> tuple[dict[str, bytes], DiagnosticList]:
    """Returns more files for the build to write, and notes to show afterwards.

    A sheet with edits that would be lost is an error, unless `force`. Any other sheet that is not
    as a build left it goes to `backups`, since its colours and its order may be work too.
    """
    more: dict[str, bytes] = {}
    notes = DiagnosticList()
    sheets = {name: new for name, new in outputs.items() if name.endswith((".csv", ".xlsx"))}
    if not sheets:
        return more, notes
    built = _manifest(out)
    for name, new in sheets.items():
        if not files.is_file(path := out / name):
            continue
        old = files.read(path, limits.EXPORT_BYTES)
        if old == new or sha256(old).hexdigest() == built.get(name):
            continue
        if not force and _has_edits(path, old, workspace, name in built):
            message = "This sheet has edits that are not in your project, so nothing is written."
            hint = Action("import_edited_sheet", str(path))
            problems.error("file-exists", message, str(path), hint)
            continue
        names = (f"backups/{path.stem}{f'_{n}' if n > 1 else ''}{path.suffix}" for n in count(1))
        backup = next(one for one in names if one not in more and not os.path.lexists(out / one))
        more[backup] = old
        message = f"This sheet may have been edited, so the old one is kept as {out / backup}."
        notes.note("file-exists", message, str(path))
    built |= {name: sha256(new).hexdigest() for name, new in sheets.items()}
    more[_MANIFEST] = json.dumps(built, indent=1, sort_keys=True).encode() + b"\n"
    return more, notes


def _manifest(out: Path) -> dict[str, str]:
    with suppress(DiagnosticError, ValueError, TypeError, AttributeError, RecursionError):
        if files.is_file(out / _MANIFEST):
            return {**json.loads(files.read(out / _MANIFEST))}
    return {}


def _has_edits(path: Path, content: bytes, workspace: Workspace, is_known_to_differ: bool) -> bool:
    """Whether an update from the sheet has anything still to take, or to warn of."""
    from gkdsl.importing.cells.vocabulary import Vocabulary
    from gkdsl.importing.new_source.comparison import classify_drafts
    from gkdsl.importing.sheet_reader import ImportOptions, SheetReader, exported_from
    from gkdsl.importing.update.journal import Journal
    from gkdsl.importing.update.merge import SheetMerge

    journal, found = Journal(workspace.project.settings.folder), DiagnosticList()
    if journal.has_sheet(content) or not (game := exported_from(path)):
        return False
    vocabulary = Vocabulary(workspace.catalog(game), lambda *_: False)
    merge, differs = SheetMerge(vocabulary, journal, None, found), False
    with found.catching():
        options = ImportOptions([(path, content)], path, game, is_update=True)
        reader = SheetReader(vocabulary, options, merge, found)
        drafts = reader.drafts(lambda *_: True, lambda *_: True)
        classified = classify_drafts(drafts, vocabulary.catalog, True, found)
        differs = bool(classified.new or classified.changed)
    differs |= any(one.severity != "note" and one.code not in _HARMLESS_CODES for one in found.all)
    if merge.has_baselines or is_known_to_differ:
        return differs
    # With no baseline, a difference is the sheet's for certain only if no source is newer.
    times = (source.stat().st_mtime_ns for source in workspace.inputs if files.is_file(source))
    return differs and path.stat().st_mtime_ns > max(times, default=0)
