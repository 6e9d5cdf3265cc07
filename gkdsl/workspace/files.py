"""The user's files: those on disk, those inside zips, and unsaved buffers over both."""

import io
import os
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from os.path import commonprefix
from pathlib import Path, PurePath, PureWindowsPath
from typing import NamedTuple

from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import did_you_mean, source_advice
from gkdsl.model.wording import composed

_Parts = tuple[str, ...]  # of a path inside a zip
_SETTINGS = "gkdsl.yaml"
_TEXT_SUFFIXES = (".gk", ".yaml", ".yml")
_UTF8_FLAG = 0x800


def os_error_reason(error: OSError) -> str:
    """The system's words for an error, to end a sentence with."""
    return (error.strerror or str(error)).lower()


def real_path(path: Path) -> Path:
    """The path with links resolved. `Path.resolve` raises on a loop in some Python versions."""
    return Path(os.path.realpath(path))


def is_on_another_computer(path: PurePath, folders: Iterable[PurePath]) -> bool:
    """Whether the path is on a network share that none of the folders is on.

    Windows signs in to that computer as soon as such a path is looked at.
    """
    drive = path.drive.lower()
    return drive.startswith("\\\\") and all(drive != one.drive.lower() for one in folders)


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on a name that is too long)


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (the same)


def read(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise DiagnosticError("unreadable", "This is not an ordinary file.", str(path))
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        raise _missing_error(path) from None
    except OSError as error:
        raise _unreadable_error(path, error) from None
    return within_limit(path, content, limit)


def read_if_present(path: Path) -> bytes | None:
    return read(path) if os.path.lexists(path) else None


def within_limit(path: Path, content: bytes, limit: int) -> bytes:
    """Returns the content, or raises if it is too large."""
    if len(content) > limit:
        message = f"This file is larger than the limit of {limit // 1024**2} MB."
        raise DiagnosticError("limit", message, str(path), "Split it into smaller files.")
    return content


def _unreadable_error(path: Path, error: OSError) -> DiagnosticError:
    message = f"This cannot be read: {os_error_reason(error)}."
    return DiagnosticError("unreadable", message, str(path))


def _missing_error(path: Path) -> DiagnosticError:
    if os.path.lexists(path):
        message = "This is a link to something that does not exist."
        return DiagnosticError("no-such-file", message, str(path))
    siblings = (str(path.parent / name) for name in Files({}).sibling_names(path))
    as_words = source_advice(
        "This was read as a path. A name or search of several words needs quotes."
    )
    hint = did_you_mean(str(path), siblings, as_words if str(path).isalnum() else "")
    return DiagnosticError("no-such-file", "There is no such file or folder.", str(path), hint)


class Stamp(NamedTuple):
    """A file's status, which changes when the file does."""

    modified: int
    changed: int
    size: int
    inode: int


def stamp(path: Path) -> Stamp | None:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return Stamp(found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino)


class Files:
    """A view of the disk, with unsaved buffers over it. An opened zip reads as a folder."""

    def __init__(self, buffers: dict[Path, bytes]) -> None:
        self._buffers = buffers  # by their real paths
        self._archives: dict[Path, Archive] = {}
        self._stamps: dict[Path, Stamp | None] = {}
        self._packs: dict[Path, list[Path]] = {}  # each with the real folders that it may reach

    def have_changed(self) -> bool:
        """Whether anything on disk that has been looked at, or looked for, is now different."""
        return any(stamp(path) != old for path, old in self._stamps.items())

    @property
    def missing(self) -> list[Path]:
        """The paths that have been looked for on disk, and were not there."""
        return [path for path, found in self._stamps.items() if found is None]

    def _tracked(self, path: Path) -> Path:
        if path not in self._stamps:
            self._stamps[path] = stamp(path)
        return path

    def open_zip(self, path: Path) -> None:
        archive = Archive(path, read(self._tracked(path), limits.ZIP_BYTES))
        self._archives[path] = self._archives[real_path(path)] = archive

    def confine(self, pack: Path, allowed: Iterable[Path]) -> None:
        """From now on, no link in the pack is followed unless it leads into these real folders."""
        self._packs[pack] = [real_path(pack), *allowed]

    def may_reach(self, folder: Path, path: Path) -> bool:
        """Whether the project or pack in `folder` may use this path."""
        allowed = self._packs.get(folder) or [real_path(folder)]
        if is_on_another_computer(path, [folder, *allowed]):
            return False
        return any(map(real_path(path).is_relative_to, allowed))

    def _check_links(self, path: Path) -> None:
        for pack in self._packs:
            if _parts_below(pack, path) and not self.may_reach(pack, path):
                message = "This is a link that leads out of the pack, so it is not read."
                hint = "To allow it, add the link's target folder to `uses` in your gkdsl.yaml."
                raise DiagnosticError("outside-pack", message, str(path), hint)

    def locate(self, folder: Path, written: str) -> Path:
        """Finds a path that a user wrote. As on a Mac, case and accent form are ignored."""
        path = folder / written.replace("\\", "/")
        if is_on_another_computer(path, [folder.absolute()]) or self._exists(path):
            return path
        found = Path()
        for depth, name in enumerate(path.parts):
            if not self._exists(found / name):
                wanted, siblings = composed(name).casefold(), self.sibling_names(found / name)
                matches = [other for other in siblings if composed(other).casefold() == wanted]
                if len(matches) != 1:
                    return found.joinpath(*path.parts[depth:])
                [name] = matches
            found /= name
        return found

    def _exists(self, path: Path) -> bool:
        return self.is_folder(path) or self.is_file(path)

    def sibling_names(self, path: Path) -> Iterable[str]:
        """The names in a path's folder."""
        try:
            return self.names_in(path.parent)
        except (DiagnosticError, ValueError):
            return ()

    def _in_a_zip(self, path: Path) -> "tuple[Archive, _Parts] | None":
        # The spelling is tried first, since finding a real path is slow.
        for spell in (Path, real_path) if self._archives else ():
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
        """The names of unsaved files in a folder, which need not be on the disk yet."""
        top = real_path(folder) if self._buffers else folder
        return {path.relative_to(top).parts[0] for path in self._buffers if top in path.parents}

    def is_file(self, path: Path) -> bool:
        if found := self._in_a_zip(path):
            return found[1] in found[0].files
        return is_file(self._tracked(path)) or self._buffer(path) is not None

    def names_in(self, folder: Path) -> set[str]:
        if found := self._in_a_zip(folder):
            return found[0].folders.get(found[1], set())
        self._check_links(folder)
        unsaved = self._unsaved_in(folder)
        if unsaved and not os.path.lexists(self._tracked(folder)):
            return unsaved
        try:
            return {path.name for path in self._tracked(folder).iterdir()} | unsaved
        except OSError as error:
            raise _unreadable_error(folder, error) from None

    def read(self, path: Path, limit: int = limits.FILE_BYTES) -> bytes:
        if (unsaved := self._buffer(path)) is not None:
            return unsaved
        if found := self._in_a_zip(path):
            return within_limit(path, found[0].read(found[1], limit + 1), limit)
        self._check_links(path)
        return read(self._tracked(path), limit)

    def _buffer(self, path: Path) -> bytes | None:
        return self._buffers.get(real_path(path)) if self._buffers else None


def _parts_below(folder: Path, path: Path) -> _Parts | None:
    """The path from the folder down, without following links. None if it is not inside."""
    depth = len(folder.parts)
    if path.parts[:depth] != folder.parts or path.anchor != folder.anchor:
        return None
    return None if ".." in path.parts[depth:] else path.parts[depth:]


class Archive:
    """A zip of a project. Hidden files, and any folder that wraps the project, are left out."""

    def __init__(self, path: Path, content: bytes) -> None:
        self._path = path
        with self._reporting_damage(()):
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        members = self._zip.infolist()
        if len(members) > limits.ZIP_FILES or sum(m.file_size for m in members) > limits.ZIP_BYTES:
            size = limits.ZIP_BYTES // 1024**2
            raise self._too_large(f"{limits.ZIP_FILES:,} files, and {size} MB unpacked")
        self.files = _without_wrapper({_member_parts(m): m for m in members if _is_content(m)})
        text = (m for parts, m in self.files.items() if parts[-1].lower().endswith(_TEXT_SUFFIXES))
        if sum(member.file_size for member in text) > limits.ZIP_SOURCE_BYTES:
            raise self._too_large(f"{limits.ZIP_SOURCE_BYTES // 1024**2} MB of sources and tables")
        self.folders: dict[_Parts, set[str]] = defaultdict(set, {(): set()})
        for parts in self.files:
            for depth, name in enumerate(parts):
                self.folders[parts[:depth]].add(name)

    def read(self, parts: _Parts, limit: int) -> bytes:
        with self._reporting_damage(parts), self._zip.open(self.files[parts]) as packed:
            return packed.read(limit)

    def _too_large(self, limit: str) -> DiagnosticError:
        message = f"A zip can hold at most {limit}."
        return DiagnosticError("limit", message, str(self._path), "Unzip it.")

    @contextmanager
    def _reporting_damage(self, parts: _Parts) -> Iterator[None]:
        try:
            yield
        except MemoryError:
            raise
        except Exception:  # a damaged zip fails in many ways
            message, place = "This cannot be read as a zip.", str(self._path.joinpath(*parts))
            hint = "It may be damaged, or have a password. Zip the folder again."
            raise DiagnosticError("unreadable", message, place, hint) from None


def zipped(contents: Mapping[str, bytes]) -> bytes:
    """A zip of these files. It has no dates, so that equal files give equal bytes."""
    with zipfile.ZipFile(made := io.BytesIO(), "w") as archive:
        for name, content in sorted(contents.items()):
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o40755 if member.is_dir() else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return made.getvalue()


def _member_parts(member: zipfile.ZipInfo) -> _Parts:
    path = member.filename
    # Finder writes UTF-8 and does not say so. Older encodings are hardly ever valid UTF-8.
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    names = composed(path).replace("\\", "/").split("/")
    return tuple(name for name in names if name not in ("", "."))


def _is_content(member: zipfile.ZipInfo) -> bool:
    """Whether it is a normal file: not a folder, a hidden file, or a path that leads out."""
    parts = _member_parts(member)
    if not 0 < len(parts) <= limits.NESTING or member.filename.endswith(("/", "\\")):
        return False
    has_drive = any(PureWindowsPath(name).drive for name in parts if ":" in name)
    return not (has_drive or any(name.startswith(".") or name == "__MACOSX" for name in parts))


def _without_wrapper(files: dict[_Parts, zipfile.ZipInfo]) -> dict[_Parts, zipfile.ZipInfo]:
    """Removes the project's own folder from the paths, since people often zip that too."""
    sources = [parts for parts in files if parts[-1].lower().endswith(".gk")]
    roots = sorted((parts[:-1] for parts in files if parts[-1].lower() == _SETTINGS), key=len)
    sources_folder, common_folder = _common_folder(sources), _common_folder([*files])
    found = (root for root in roots if not sources or sources_folder[: len(root)] == root)
    root = next(found, () if common_folder[:1] == ("rules",) else common_folder[:1])
    return {p[len(root) :]: member for p, member in files.items() if p[: len(root)] == root}


def _common_folder(paths: list[_Parts]) -> _Parts:
    return tuple(commonprefix([parts[:-1] for parts in paths]))
