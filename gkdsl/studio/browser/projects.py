"""The projects in the browser's storage: their page, and what the script is to do with them."""

import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList
from gkdsl.studio.http import Request, Response
from gkdsl.studio.render import render
from gkdsl.studio.session import Session
from gkdsl.workspace import files, settings
from gkdsl.workspace.files import Archive

FileChange = tuple[str, bytes | None]  # a path in the project, and None if its file was deleted


def folder_name(title: str) -> str:
    """A safe folder name for a title. It names a project whose settings give no name."""
    plain = "".join(c if c.isprintable() and c not in "/\\" else " " for c in title)
    return plain[:60].strip(" .").replace(".", " ") or "My project"


class WorkingCopy:
    """The open project's stored files, in a folder of the worker's memory."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._last_stamps = folder, dict[Path, object]()

    def reset(self, stored: Iterable[tuple[str, bytes]]) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        for name, content in stored:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)
        self._last_stamps = self._stamps()

    def changes(self) -> list[FileChange]:
        """The files that have changed since the last call, or since `reset`."""
        before, self._last_stamps = self._last_stamps, self._stamps()
        return [
            (path.relative_to(self.folder).as_posix(), path.read_bytes() if stamp else None)
            for path in before | self._last_stamps
            if (stamp := self._last_stamps.get(path)) != before.get(path)
        ]

    def _stamps(self) -> dict[Path, object]:
        # A save moves a new file in, so its inode changes even within one tick of the clock.
        stats = {path: path.stat() for path in self.folder.rglob("*") if path.is_file()}
        return {path: (s.st_ino, s.st_size, s.st_mtime_ns) for path, s in stats.items()}


class StoredProject(NamedTuple):
    id: str
    title: str
    changed: str  # a time, as the browser words it
    is_zipped: bool = False  # whether its user has a zip of it as it is now


class StorageCommand(NamedTuple):
    """What the script is to do with the stored projects, and the page to show then."""

    message: str
    place: str
    open_id: str
    delete_id: str = ""
    added: tuple[str, list[tuple[str, bytes]]] | None = None  # the title and files of `open_id`


class ProjectsPage(NamedTuple):
    """The handlers of the Projects page."""

    session: Session
    open_id: str
    stored: Sequence[StoredProject]  # the last to be changed is first

    def show(self, _request: Request) -> Response:
        return render("projects", self.session, projects=self.stored, open_id=self.open_id)

    def ask_delete(self, request: Request) -> Response:
        return render("project_delete", self.session, project=self._requested(request))

    def new(self, _request: Request) -> StorageCommand:
        """Opens an empty project. It is stored once it has been started."""
        return StorageCommand("", "/units", _new_id())

    def open(self, request: Request) -> StorageCommand:
        project = self._requested(request)
        return StorageCommand(f"Opened {project.title}", "/units", project.id)

    def delete(self, request: Request) -> StorageCommand:
        deleted = self._requested(request)
        others = [project.id for project in self.stored if project is not deleted] or [_new_id()]
        next_id = others[0] if deleted.id == self.open_id else self.open_id
        return StorageCommand(f"Deleted {deleted.title}", "/projects", next_id, deleted.id)

    def add(self, request: Request) -> StorageCommand:
        """Adds a zip, always as a new project, so that it replaces nothing."""
        if not request.files.get("zip"):
            raise DiagnosticError("no-such-file", "Choose a project's zip first.")
        name, content = request.files["zip"][0]
        archive = Archive(Path(name), files.within_limit(Path(name), content, limits.ZIP_BYTES))
        if archive.files.keys() & archive.folders.keys():
            message = "A file and a folder in this zip have the same name."
            raise DiagnosticError("unreadable", message, name)
        contents = {"/".join(path): archive.read(path, limits.ZIP_BYTES) for path in archive.files}
        if settings.NAME not in contents and not any(n.lower().endswith(".gk") for n in contents):
            hint = f"A project has `.gk` files, or a `{settings.NAME}`."
            raise DiagnosticError("no-sources", "There is no project in this zip.", name, hint)
        title = _name_in_settings(contents) or folder_name(Path(name).stem)
        added = title, list(contents.items())
        return StorageCommand(f"Added {title}", "/units", _new_id(), added=added)

    def _requested(self, request: Request) -> StoredProject:
        for project in self.stored:
            if project.id == request.get("project"):
                return project
        message = "That project has been deleted, perhaps in another tab."
        raise DiagnosticError("no-such-file", message)


HANDLERS: dict[tuple[str, str], Callable[[ProjectsPage, Request], Response | StorageCommand]] = {
    ("GET", "/projects"): ProjectsPage.show,
    ("GET", "/projects/delete"): ProjectsPage.ask_delete,
    ("POST", "/projects/new"): ProjectsPage.new,
    ("POST", "/projects/open"): ProjectsPage.open,
    ("POST", "/projects/delete"): ProjectsPage.delete,
    ("POST", "/projects/add"): ProjectsPage.add,
}


def _new_id() -> str:
    return os.urandom(8).hex()


def _name_in_settings(project: dict[str, bytes]) -> str | None:
    file = Path(settings.NAME)
    unsaved = files.Files({files.real_path(file): project.get(settings.NAME, b"")})
    return settings.read(file, unsaved, DiagnosticList()).name
