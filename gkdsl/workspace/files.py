"""The user's files: those on disk, those inside zips, and unsaved buffers over both."""

import os
from collections.abc import Iterable
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal, did_you_mean
from gkdsl.syntax.spelling import composed

if TYPE_CHECKING:
    from gkdsl.workspace.archives import Archive


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def real(path: Path) -> Path:
    """Like `resolve`, which raises on a symlink loop in some versions of Python."""
    return Path(os.path.realpath(path))


def is_on_another_computer(path: PurePath, folders: Iterable[PurePath]) -> bool:
    """Than any of the folders. Merely to look at such a path, Windows signs in there."""
    drive = path.drive.lower()
    return drive.startswith("\\\\") and all(drive != one.drive.lower() for one in folders)


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on a name that is too long)


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (the same)


def read(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise Refusal("unreadable", "This is not an ordinary file.", str(path))
        with path.open("rb") as file:
            content = file.read(most + 1)
    except FileNotFoundError:
        raise missing(path) from None
    except OSError as error:
        raise unreadable(path, error) from None
    return within_limit(path, content, most)


def within_limit(path: Path, content: bytes, most: int) -> bytes:
    if len(content) > most:
        message = f"This file is larger than the limit of {most // 1024**2} MB."
        raise Refusal("limit", message, str(path), "Split it into smaller files.")
    return content


def unreadable(path: Path, error: OSError) -> Refusal:
    return Refusal("unreadable", f"This cannot be read: {reason(error)}.", str(path))


def beside(path: Path) -> list[str]:
    try:
        return [other.name for other in path.parent.iterdir()]
    except OSError:
        return []


def missing(path: Path) -> Refusal:
    if os.path.lexists(path):
        return Refusal("no-such-file", "This is a link to something that is not there.", str(path))
    hint = did_you_mean(str(path), (str(path.parent / name) for name in beside(path)))
    return Refusal("no-such-file", "There is no such file or folder.", str(path), hint)


def _stamp(path: Path) -> object:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino


def _parts_below(folder: Path, path: Path) -> tuple[str, ...] | None:
    """By their spelling alone. None if the path does not lead down from the folder."""
    depth = len(folder.parts)
    if path.parts[:depth] != folder.parts or path.anchor != folder.anchor:
        return None
    return None if ".." in path.parts[depth:] else path.parts[depth:]


class Files:
    """A zip that has been opened reads as a folder of that name."""

    def __init__(self, buffers: dict[Path, bytes]) -> None:
        self._buffers = buffers  # by their real paths
        self._archives: dict[Path, Archive] = {}
        self._seen: dict[Path, object] = {}
        self._packs: dict[Path, list[Path]] = {}  # each with the real folders that it may reach

    def have_changed(self) -> bool:
        """Whether anything on disk that has been looked at, or looked for, is now different."""
        return any(_stamp(path) != stamp for path, stamp in self._seen.items())

    def _on_disk(self, path: Path) -> Path:
        if path not in self._seen:
            self._seen[path] = _stamp(path)
        return path

    def open_zip(self, path: Path) -> None:
        from gkdsl.workspace.archives import Archive

        archive = Archive(path, read(self._on_disk(path), limits.ZIP_BYTES))
        self._archives[path] = self._archives[real(path)] = archive

    def confine(self, pack: Path, allowed: Iterable[Path]) -> None:
        """From now on, no link in the pack is followed unless it leads into these real folders."""
        self._packs[pack] = [real(pack), *allowed]

    def may_reach(self, folder: Path, path: Path) -> bool:
        """Whether the project or pack in `folder` may use this path."""
        allowed = self._packs.get(folder) or [real(folder)]
        if is_on_another_computer(path, [folder, *allowed]):
            return False
        return any(map(real(path).is_relative_to, allowed))

    def _check_links(self, path: Path) -> None:
        for pack in self._packs:
            if _parts_below(pack, path) and not self.may_reach(pack, path):
                message = "This is a link that leads out of the pack, so it is not read."
                hint = "To let the pack use what it leads to, add that folder to your own `uses`."
                raise Refusal("outside-pack", message, str(path), hint)

    def locate(self, folder: Path, written: str) -> Path:
        """A path from a folder. As on a Mac, neither case nor the form of an accent matters."""
        path = folder / written.replace("\\", "/")
        if is_on_another_computer(path, [folder.absolute()]) or self._exists(path):
            return path
        found = Path()
        for depth, name in enumerate(path.parts):
            if not self._exists(found / name):
                wanted = composed(name).casefold()
                alike = [n for n in self.beside(found / name) if composed(n).casefold() == wanted]
                if len(alike) != 1:
                    return found.joinpath(*path.parts[depth:])
                [name] = alike
            found /= name
        return found

    def _exists(self, path: Path) -> bool:
        return self.is_folder(path) or self.is_file(path)

    def beside(self, path: Path) -> Iterable[str]:
        """The names in a path's folder."""
        try:
            return self.names_in(path.parent)
        except (Refusal, ValueError):
            return ()

    def _in_a_zip(self, path: Path) -> "tuple[Archive, tuple[str, ...]] | None":
        # The spelling is tried first, since finding a real path is slow.
        for spell in (Path, real) if self._archives else ():
            spelled = spell(path)
            for place, archive in self._archives.items():
                if (parts := _parts_below(place, spelled)) is not None:
                    return archive, parts
        return None

    def is_folder(self, path: Path) -> bool:
        if found := self._in_a_zip(path):
            return found[1] in found[0].folders
        return is_folder(path) or bool(self._unsaved_in(path))

    def _unsaved_in(self, folder: Path) -> set[str]:
        """An unsaved file may be in a folder that is not yet on the disk."""
        top = real(folder) if self._buffers else folder
        return {path.relative_to(top).parts[0] for path in self._buffers if top in path.parents}

    def is_file(self, path: Path) -> bool:
        if found := self._in_a_zip(path):
            return found[1] in found[0].files
        return is_file(self._on_disk(path)) or self._buffer(path) is not None

    def names_in(self, folder: Path) -> set[str]:
        if found := self._in_a_zip(folder):
            return found[0].folders.get(found[1], set())
        self._check_links(folder)
        unsaved = self._unsaved_in(folder)
        if unsaved and not os.path.lexists(self._on_disk(folder)):
            return unsaved
        try:
            return {path.name for path in self._on_disk(folder).iterdir()} | unsaved
        except OSError as error:
            raise unreadable(folder, error) from None

    def read(self, path: Path, most: int = limits.FILE_BYTES) -> bytes:
        if (unsaved := self._buffer(path)) is not None:
            return unsaved
        if found := self._in_a_zip(path):
            return within_limit(path, found[0].read(found[1], most + 1), most)
        self._check_links(path)
        return read(self._on_disk(path), most)

    def _buffer(self, path: Path) -> bytes | None:
        return self._buffers.get(real(path)) if self._buffers else None
