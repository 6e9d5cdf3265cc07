"""A zip of a project's folder. Nothing in it is ever unpacked to disk."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from os.path import commonprefix
from pathlib import Path, PureWindowsPath

from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal
from gkdsl.syntax.spelling import composed

Parts = tuple[str, ...]
_SETTINGS = "gkdsl.yaml"
_PARSED = (".gk", ".yaml", ".yml")
_UTF8_FLAG = 0x800


class Archive:
    def __init__(self, path: Path, content: bytes) -> None:
        self._path = path
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        except MemoryError:
            raise
        except Exception:  # a damaged zip fails in many ways
            raise self._damaged(()) from None
        members = self._zip.infolist()
        if len(members) > limits.ZIP_FILES or sum(m.file_size for m in members) > limits.ZIP_BYTES:
            most = f"{limits.ZIP_FILES:,} files, and {limits.ZIP_BYTES // 1024**2} MB unpacked"
            raise Refusal("limit", f"A zip can hold at most {most}.", str(path), "Unzip it.")
        self.files = _without_wrapper({_parts(m): m for m in members if _is_content(m)})
        text = (m for parts, m in self.files.items() if parts[-1].lower().endswith(_PARSED))
        if sum(member.file_size for member in text) > limits.ZIP_SOURCE_BYTES:
            most = f"{limits.ZIP_SOURCE_BYTES // 1024**2} MB of sources and tables"
            raise Refusal("limit", f"A zip can hold at most {most}.", str(path), "Unzip it.")
        self.folders: dict[Parts, set[str]] = defaultdict(set, {(): set()})
        for parts in self.files:
            for depth, name in enumerate(parts):
                self.folders[parts[:depth]].add(name)

    def read(self, parts: Parts, most: int) -> bytes:
        try:
            with self._zip.open(self.files[parts]) as packed:
                return packed.read(most)
        except MemoryError:
            raise
        except Exception:  # the same, and it may have a password
            raise self._damaged(parts) from None

    def _damaged(self, parts: Parts) -> Refusal:
        hint = "It may be damaged, or have a password. Zip the folder again."
        place = str(self._path.joinpath(*parts))
        return Refusal("unreadable", "This cannot be read as a zip.", place, hint)


def zipped(contents: Mapping[str, bytes]) -> bytes:
    """With no dates, so that equal files give equal bytes."""
    with zipfile.ZipFile(made := io.BytesIO(), "w") as archive:
        for name, content in sorted(contents.items()):
            member = zipfile.ZipInfo(name)
            member.external_attr = (0o40755 if member.is_dir() else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return made.getvalue()


def _parts(member: zipfile.ZipInfo) -> Parts:
    path = member.filename
    # Finder writes UTF-8 and does not say so. Older encodings are hardly ever valid UTF-8.
    if not member.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    names = composed(path).replace("\\", "/").split("/")
    return tuple(name for name in names if name not in ("", "."))


def _is_content(member: zipfile.ZipInfo) -> bool:
    """Not a folder, a hidden file, a Mac's extras, or a path that leads out."""
    parts = _parts(member)
    if not 0 < len(parts) <= limits.NESTING or member.filename.endswith(("/", "\\")):
        return False
    has_drive = any(PureWindowsPath(name).drive for name in parts if ":" in name)
    return not (has_drive or any(name.startswith(".") or name == "__MACOSX" for name in parts))


def _without_wrapper(files: dict[Parts, zipfile.ZipInfo]) -> dict[Parts, zipfile.ZipInfo]:
    """People zip the folder, perhaps with a readme beside it, as often as what is in it."""
    sources = [parts for parts in files if parts[-1].lower().endswith(".gk")]
    homes = sorted((parts[:-1] for parts in files if parts[-1].lower() == _SETTINGS), key=len)
    around_sources, around_all = _common_folder(sources), _common_folder([*files])
    found = (home for home in homes if not sources or around_sources[: len(home)] == home)
    home = next(found, () if around_all[:1] == ("rules",) else around_all[:1])
    return {p[len(home) :]: member for p, member in files.items() if p[: len(home)] == home}


def _common_folder(paths: list[Parts]) -> Parts:
    return tuple(commonprefix([parts[:-1] for parts in paths]))
