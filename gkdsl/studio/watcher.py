"""Waits for saves."""

import time
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import watchfiles

from gkdsl.workspace import files, settings
from gkdsl.workspace.workspace import Workspace

_SOURCES = (".gk", ".yaml", ".yml", ".zip", ".md")
_SUFFIXES = (*_SOURCES, ".png", ".jpg", ".jpeg", ".svg", ".ttf", ".otf", ".ttc", ".otc")
_TICK = 100  # milliseconds
_BETWEEN_POLLS = 0.5  # seconds


class Watched(NamedTuple):
    # Not files: many editors save by putting a new file in the old one's place.
    folders: Set[Path]
    named: Set[Path]  # what has been read or asked for, and the folders that it is in


def watched(workspace: Workspace, also: Iterable[Path | None] = ()) -> Watched:
    project = workspace.project
    paths = (*project.paths, *workspace.inputs, project.printing.get("fonts"), *also)
    named = {files.real(path) for path in paths if path}
    folders = {path.parent if files.is_file(path) else path for path in named}
    if project.settings.file or not project.is_the_library:
        folders.add(files.real(project.settings.folder))
    outermost = {folder for folder in folders if folders.isdisjoint(folder.parents)}
    return Watched(outermost, named.union(*(path.parents for path in named)))


def saves(wanted: Callable[[], Watched], home: Path) -> Iterator[Set[Path]]:
    """The paths that have changed. Whenever a watch begins, any may have, and none is named.

    `home` is the folder that relative paths start from.
    """
    while True:
        began = _outlook({home, *wanted().folders})
        for changed in _changes(wanted):
            if changed is not None:
                yield changed
            if _outlook({home, *wanted().folders}) != began:
                break


def _outlook(folders: Set[Path]) -> dict[Path, int | None]:
    """What no watch would notice: a folder that is replaced, and new settings above it."""
    above = (parent / settings.NAME for folder in folders for parent in folder.parents)
    found: dict[Path, int | None] = dict.fromkeys([*folders, *above])
    for path in found:
        with suppress(OSError):
            found[path] = path.stat().st_ino
    return found


def _changes(wanted: Callable[[], Watched]) -> Iterator[Set[Path] | None]:
    """None at each tick with no change. It ends if one of the folders goes."""
    if folders := set(filter(files.is_folder, wanted().folders)):
        has_begun = False
        try:
            for changed in _notified(folders, wanted):
                has_begun = True
                yield changed
            return
        except FileNotFoundError:
            return
        except (OSError, RuntimeError, UnicodeError):
            # A name that is not UTF-8 ends a watch, and the next one may be sound. But none can
            # begin in a folder with such a name, or if the system has no watches left.
            if has_begun:
                return
    yield from _polled(wanted)


def _polled(wanted: Callable[[], Watched]) -> Iterator[Set[Path] | None]:
    def stamps() -> dict[Path, object]:
        folders, named = wanted()
        inside = (path for path in named if not folders.isdisjoint([path, *path.parents]))
        return {path: _stamp(path) for path in (*folders, *inside)}

    before = stamps()
    yield set()
    while True:
        time.sleep(_BETWEEN_POLLS)
        now = stamps()
        yield {path for path in now if now[path] != before.get(path)} or None
        before = now


def _stamp(path: Path) -> object:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


def _notified(folders: Set[Path], wanted: Callable[[], Watched]) -> Iterator[Set[Path] | None]:
    def matters(_change: object, name: str) -> bool:
        path = Path(name)
        is_ours = path.suffix.lower() in _SUFFIXES or files.is_folder(path)
        return path in wanted().named or (is_ours and not path.name.startswith("."))

    watch = watchfiles.watch(
        *folders,
        watch_filter=matters,
        debounce=200,
        step=20,
        rust_timeout=_TICK,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    for number, changes in enumerate(watch):
        # A new folder can be given the very number of one that has just been deleted.
        if any((watchfiles.Change.deleted, str(folder)) in changes for folder in folders):
            return
        yield {Path(name) for _, name in changes} or None if number else set()
