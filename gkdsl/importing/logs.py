"""Keeps campaigns' logs true through an import, as they are through an edit in the studio."""

from collections.abc import Mapping
from pathlib import Path

from gkdsl.model.diagnostic import Diagnostic
from gkdsl.model.log_edit import UNIT_MOVED
from gkdsl.workspace import recording
from gkdsl.workspace.workspace import Workspace


def follow_logs(workspace: Workspace, before: Mapping[Path, str]) -> dict[Path, str]:
    """Makes the edits that the logs need, and returns the new text of each file that has any.

    The workspace has the import's changes in it. `before` has each source's text without them.
    """
    if not any(catalog.game.logs(catalog) for catalog in workspace.catalogs):
        return {}
    now = own_texts(workspace)
    changed = {path: text for path, text in now.items() if text != before[path]}
    if not changed:
        return {}
    for path in changed:
        workspace.edit(path, before[path])
    texts = recording.with_logs(workspace, changed)
    for path, text in texts.items():
        workspace.edit(path, text)
    return {path: text for path, text in texts.items() if text != now[path]}


def own_texts(workspace: Workspace) -> dict[Path, str]:
    return {file.path: file.tree.source.saved for file in workspace.own_sources if file.tree}


def with_import_hint(found: Diagnostic) -> Diagnostic:
    """The usual hint is to record the campaign, but nothing has been written for it to record."""
    if found.code != UNIT_MOVED:
        return found
    hint = (
        "An import cannot change both the units and the log that names them. Do it in two steps: "
        "first import the log's changes, with the old labels, and then the units'."
    )
    return found._replace(hint=hint, also=())
