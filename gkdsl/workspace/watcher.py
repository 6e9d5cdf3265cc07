"""Waits for the files of open workspaces to change, for the studio and the language server."""

import time
from collections.abc import Callable, Iterable, Iterator, Set
from pathlib import Path
from typing import NamedTuple

import watchfiles

from gkdsl.workspace import files, project, settings
from gkdsl.workspace.workspace import Workspace

_SOURCES = (".gk", ".yaml", ".yml", ".zip", ".md", ".po")
_SUFFIXES = (*_SOURCES, ".png", ".jpg", ".jpeg", ".svg", ".ttf", ".otf", ".ttc", ".otc")
_TICK = 100  # milliseconds
_POLL_INTERVAL = 0.5  # seconds


class WatchedPaths(NamedTuple):
    """What to watch."""

    # Not files: many editors save by putting a new file in the old one's place.
    folders: Set[Path] = frozenset()
    inputs: Set[Path] = frozenset()  # what has been read or asked for, and its parent folders
    missing: Set[Path] = frozenset()  # what was looked for outside `folders`, such as a lost pack


def watched_paths(
    workspaces: Iterable[Workspace], also: Iterable[Path | None] = ()
) -> WatchedPaths:
    inputs = {files.real_path(path) for path in also if path}
    folders: set[Path] = set()
    missing: set[Path] = set()
    for workspace in workspaces:
        opened = workspace.project
        paths = (*opened.paths, *workspace.inputs, opened.printing.get("fonts"))
        inputs.update(files.real_path(path) for path in paths if path)
        missing.update(map(files.real_path, workspace.files.missing))
        if opened.settings.file or not opened.is_the_library:
            folders.add(files.real_path(opened.settings.folder))
    folders.update(path.parent if files.is_file(path) else path for path in inputs)
    outermost = {folder for folder in folders if folders.isdisjoint(folder.parents)}
    elsewhere = {path for path in missing if folders.isdisjoint(path.parents)}
    return WatchedPaths(outermost, inputs.union(*(path.parents for path in inputs)), elsewhere)


def watch(current: Callable[[], WatchedPaths], working_folder: Path) -> Iterator[Set[Path]]:
    """Yields the paths that change, for ever. `current` says what to watch at each moment.

    It yields an empty set whenever it starts to watch again, since anything may have changed.
    """
    while True:
        before = _surroundings(current(), working_folder)
        for changed in _changes(current):
            if changed is not None:
                yield changed
            if _surroundings(current(), working_folder) != before:
                break


def _surroundings(paths: WatchedPaths, working_folder: Path) -> dict[Path, int | None]:
    """The inodes of what no watch covers: the folders themselves, and what may appear elsewhere."""
    folders = {working_folder, *paths.folders}
    above = {parent / settings.NAME for folder in folders for parent in folder.parents}
    stamps = {path: files.stamp(path) for path in {*folders, *above, *paths.missing}}
    return {path: stamp.inode if stamp else None for path, stamp in stamps.items()}


def _changes(current: Callable[[], WatchedPaths]) -> Iterator[Set[Path] | None]:
    """Yields None at each tick with no change. It ends if one of the folders goes."""
    folders = set(filter(files.is_folder, current().folders))
    # One stray source in a user's home folder is no reason to watch everything in it.
    if folders and not any(map(project.is_home, folders)):
        has_started = False
        try:
            for changed in _notified_changes(folders, current):
                has_started = True
                yield changed
            return
        except FileNotFoundError:
            return
        except (OSError, RuntimeError, UnicodeError):
            # A name that is not UTF-8 ends a watch, and the next one may work. But none can
            # start in a folder with such a name, or if the system has no watches left.
            if has_started:
                return
    yield from _polled_changes(current)


def _notified_changes(
    folders: Set[Path], current: Callable[[], WatchedPaths]
) -> Iterator[Set[Path] | None]:
    def is_relevant(_change: object, name: str) -> bool:
        path = Path(name)
        is_ours = path.suffix.lower() in _SUFFIXES or files.is_folder(path)
        return path in current().inputs or (is_ours and not path.name.startswith("."))

    batches = watchfiles.watch(
        *folders,
        watch_filter=is_relevant,
        debounce=200,
        step=20,
        rust_timeout=_TICK,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, batch in enumerate(batches):
        # A new folder can be given the inode of one that has just been deleted.
        if any((watchfiles.Change.deleted, str(folder)) in batch for folder in folders):
            return
        yield set() if number == 0 else {Path(name) for _, name in batch} or None


def _polled_changes(current: Callable[[], WatchedPaths]) -> Iterator[Set[Path] | None]:
    def stamps() -> dict[Path, files.Stamp | None]:
        folders, inputs, _ = current()
        inside = (path for path in inputs if not folders.isdisjoint([path, *path.parents]))
        return {path: files.stamp(path) for path in (*folders, *inside)}

    before = stamps()
    yield set()
    while True:
        time.sleep(_POLL_INTERVAL)
        now = stamps()
        yield {path for path in now if now[path] != before.get(path)} or None
        before = now
