"""The projects in the browser's storage: their page, and what the script is to do with them."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList
from gkdsl.studio.http import Request, Response
from gkdsl.studio.rendering import rendered
from gkdsl.studio.session import Session
from gkdsl.workspace import files, settings
from gkdsl.workspace.files import Archive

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


class Stored(NamedTuple):
    id: str
    title: str
    changed: str  # in the browser's words for a time
    is_zipped: bool = False  # whether its user has a zip of it as it is now


class StorageCommand(NamedTuple):
    said: str
    place: str
    opens: str
    deletes: str = ""
    adds: tuple[str, list[tuple[str, bytes]]] | None = None  # the title and files of `opens`


class StoredProjects(NamedTuple):
    session: Session
    open_id: str
    stored: Sequence[Stored]  # the last to be changed is first

    def show(self, _request: Request) -> Response:
        return rendered("projects", self.session, projects=self.stored, open_id=self.open_id)

    def ask_delete(self, request: Request) -> Response:
        return rendered("project_delete", self.session, project=self._named(request))

    def new(self, _request: Request) -> StorageCommand:
        """It is stored once it has been started."""
        return StorageCommand("", "/units", _new_id())

    def open(self, request: Request) -> StorageCommand:
        project = self._named(request)
        return StorageCommand(f"Opened {project.title}", "/units", project.id)

    def delete(self, request: Request) -> StorageCommand:
        gone = self._named(request)
        others = [one.id for one in self.stored if one is not gone] or [_new_id()]
        opens = others[0] if gone.id == self.open_id else self.open_id
        return StorageCommand(f"Deleted {gone.title}", "/projects", opens, deletes=gone.id)

    def add(self, request: Request) -> StorageCommand:
        """Always as a new project, so that it replaces nothing."""
        if not request.files.get("zip"):
            raise DiagnosticError("no-such-file", "Choose a project's zip first.")
        name, content = request.files["zip"][0]
        archive = Archive(Path(name), files.within_limit(Path(name), content, limits.ZIP_BYTES))
        if archive.files.keys() & archive.folders.keys():
            raise DiagnosticError(
                "unreadable", "A file and a folder in this zip have one name.", name
            )
        inside = {"/".join(parts): archive.read(parts, limits.ZIP_BYTES) for parts in archive.files}
        if settings.NAME not in inside and not any(n.lower().endswith(".gk") for n in inside):
            hint = f"A project has `.gk` files, or a `{settings.NAME}`."
            raise DiagnosticError("no-sources", "There is no project in this zip.", name, hint)
        title = _name_in(inside) or folder_name(Path(name).stem)
        return StorageCommand(
            f"Added {title}", "/units", _new_id(), adds=(title, [*inside.items()])
        )

    def _named(self, request: Request) -> Stored:
        for project in self.stored:
            if project.id == request("project"):
                return project
        raise DiagnosticError(
            "no-such-file", "That project has been deleted, perhaps in another tab."
        )


HANDLERS: dict[tuple[str, str], Callable[[StoredProjects, Request], Response | StorageCommand]] = {
    ("GET", "/projects"): StoredProjects.show,
    ("GET", "/projects/delete"): StoredProjects.ask_delete,
    ("POST", "/projects/new"): StoredProjects.new,
    ("POST", "/projects/open"): StoredProjects.open,
    ("POST", "/projects/delete"): StoredProjects.delete,
    ("POST", "/projects/add"): StoredProjects.add,
}


def _new_id() -> str:
    return os.urandom(8).hex()


def _name_in(project: dict[str, bytes]) -> str | None:
    file = Path(settings.NAME)
    unsaved = files.Files({files.real(file): project.get(settings.NAME, b"")})
    return settings.read(file, unsaved, DiagnosticList()).name
