"""Waits for saves."""

from collections.abc import Iterator
from pathlib import Path

import watchfiles

from gkdsl.workspace import files
from gkdsl.workspace.workspace import Workspace

_SUFFIXES = (".gk", ".yaml", ".yml", ".png", ".jpg", ".jpeg", ".svg", ".zip", "")


def saves(workspace: Workspace) -> Iterator[None]:
    """Yields whenever a watch has begun, and after each save. The caller reloads meanwhile."""
    while True:
        folders = _folders(workspace)
        for _ in _changes(folders, _named(workspace)):
            yield
            if _folders(workspace) != folders:
                break  # a pack has come or gone


def _named(workspace: Workspace) -> set[Path]:
    return {files.real(path) for path in (*workspace.project.paths, *workspace.inputs)}


def _folders(workspace: Workspace) -> set[Path]:
    """Not files: many editors save by putting a new file in the old one's place."""
    project = workspace.project
    folders = {path if files.is_folder(path) else path.parent for path in _named(workspace)}
    if project.settings.file or not project.is_the_library:
        folders.add(files.real(project.settings.folder))
    return {f for f in folders if files.is_folder(f) and folders.isdisjoint(f.parents)}


def _changes(folders: set[Path], named: set[Path]) -> Iterator[None]:
    def matters(_change: object, name: str) -> bool:
        path = Path(name)
        return (path.suffix.lower() in _SUFFIXES or path in named) and not path.name.startswith(".")

    begun = False
    for changes in watchfiles.watch(
        *folders,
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
