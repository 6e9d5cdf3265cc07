"""A stored project, laid out as files in the worker's memory."""

import shutil
from collections.abc import Iterable
from pathlib import Path

Change = tuple[str, bytes | None]  # a path in the project, and None if its file has gone


def folder_name(title: str) -> str:
    """A project whose settings give no name is known by its folder's."""
    plain = "".join(c if c.isprintable() and c not in "/\\" else " " for c in title)
    return plain[:60].strip(" .").replace(".", " ") or "My project"


class Mirror:
    def __init__(self, folder: Path) -> None:
        self.folder, self._seen = folder, dict[Path, object]()

    def lay_out(self, stored: Iterable[tuple[str, bytes]]) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        for name, content in stored:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)
        self._seen = self._marks()

    def changes(self) -> list[Change]:
        """Since it was laid out, or last asked."""
        before, self._seen = self._seen, self._marks()
        return [
            (path.relative_to(self.folder).as_posix(), path.read_bytes() if mark else None)
            for path in before | self._seen
            if (mark := self._seen.get(path)) != before.get(path)
        ]

    def _marks(self) -> dict[Path, object]:
        """A save moves a new file in, so its number changes even within one tick of the clock."""
        found = {path: path.stat() for path in self.folder.rglob("*") if path.is_file()}
        return {path: (s.st_ino, s.st_size, s.st_mtime_ns) for path, s in found.items()}
