"""The user's files: those on disk, those inside zips, and unsaved buffers over both."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal, did_you_mean

if TYPE_CHECKING:
    from gkdsl.workspace.archives import Archive


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def real(path: Path) -> Path:
    """Like `resolve`, which raises on a symlink loop in some versions of Python."""
    return Path(os.path.realpath(path))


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


class Files:
    """A zip that has been opened reads as a folder of that name."""

    def __init__(self, buffers: dict[Path, bytes]) -> None:
        self._buffers = buffers  # by their real paths
        self._archives: dict[Path, Archive] = {}
        self._seen: dict[Path, object] = {}

    def have_changed(self) -> bool:
        """Whether anything on disk that has been looked at, or looked for, is now different."""
        return any(_stamp(path) != stamp for path, stamp in self._seen.items())

    def _on_disk(self, path: Path) -> Path:
        if path not in self._seen:
            self._seen[path] = _stamp(path)
        return path

    def open_zip(self, path: Path) -> None:
        from gkdsl.workspace.archives import Archive

        self._archives[real(path)] = Archive(path, read(self._on_disk(path), limits.ZIP_BYTES))

    def _in_a_zip(self, path: Path) -> "tuple[Archive, tuple[str, ...]] | None":
        for place, archive in self._archives.items():
            if (inner := real(path)).is_relative_to(place):
                return archive, inner.relative_to(place).parts
        return None

    def is_folder(self, path: Path) -> bool:
        found = self._in_a_zip(path)
        return found[1] in found[0].folders if found else is_folder(path)

    def is_file(self, path: Path) -> bool:
        if found := self._in_a_zip(path):
            return found[1] in found[0].files
        return is_file(self._on_disk(path)) or self._buffer(path) is not None

    def names_in(self, folder: Path) -> set[str]:
        if found := self._in_a_zip(folder):
            return found[0].folders[found[1]]
        unsaved = {path.name for path in self._buffers if path.parent == real(folder)}
        try:
            return {path.name for path in self._on_disk(folder).iterdir()} | unsaved
        except OSError as error:
            raise unreadable(folder, error) from None

    def read(self, path: Path, most: int = limits.FILE_BYTES) -> bytes:
        if (unsaved := self._buffer(path)) is not None:
            return unsaved
        if found := self._in_a_zip(path):
            return within_limit(path, found[0].read(found[1], most + 1), most)
        return read(self._on_disk(path), most)

    def _buffer(self, path: Path) -> bytes | None:
        return self._buffers.get(real(path)) if self._buffers else None
