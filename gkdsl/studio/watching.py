"""Waits for saves."""

from collections.abc import Iterator
from pathlib import Path

import watchfiles

from gkdsl.workspace import files
from gkdsl.workspace.workspace import Workspace

_SUFFIXES = (".gk", ".yaml", ".yml", ".png", ".jpg", ".jpeg", ".svg")


def saves(workspace: Workspace) -> Iterator[None]:
    """Yields once when the watch has begun, and then after each save."""
    project = workspace.project
    # Folders, not files: many editors save by putting a new file in the old one's place.
    named = {files.real(path) for path in (*project.paths, *workspace.inputs)}
    folders = {path if files.is_folder(path) else path.parent for path in named}
    if project.settings.file or not project.is_the_library:
        folders.add(files.real(project.settings.folder))
    tops = [
        folder
        for folder in folders
        if files.is_folder(folder) and not any(other in folder.parents for other in folders)
    ]

    def matters(_change: object, name: str) -> bool:
        path = Path(name)
        is_read = path.suffix.lower() in _SUFFIXES or not path.suffix or path in named
        return is_read and not path.name.startswith(".")

    begun = False
    for changes in watchfiles.watch(
        *tops,
        watch_filter=matters,
        debounce=200,
        step=20,
        rust_timeout=50,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    ):
        if changes or not begun:
            begun = True
            yield
