"""The projects in the browser's storage: their page, and what the script is to do with them."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl.model import limits
from gkdsl.model.diagnostic import Findings, Refusal
from gkdsl.studio.browser.mirror import folder_name
from gkdsl.studio.exchange import Request, Response
from gkdsl.studio.rendering import rendered
from gkdsl.studio.session import Session
from gkdsl.workspace import files, settings
from gkdsl.workspace.archives import Archive


class Stored(NamedTuple):
    id: str
    title: str
    changed: str  # in the browser's words for a time
    is_zipped: bool = False  # whether its user has a zip of it as it is now


class Order(NamedTuple):
    said: str
    place: str
    opens: str
    deletes: str = ""
    adds: tuple[str, list[tuple[str, bytes]]] | None = None  # the title and files of `opens`


class Projects(NamedTuple):
    session: Session
    open_id: str
    stored: Sequence[Stored]  # the last to be changed is first

    def show(self, _request: Request) -> Response:
        return rendered("projects", self.session, projects=self.stored, open_id=self.open_id)

    def ask_delete(self, request: Request) -> Response:
        return rendered("project_delete", self.session, project=self._named(request))

    def new(self, _request: Request) -> Order:
        """It is stored once it has been started."""
        return Order("", "/units", _new_id())

    def open(self, request: Request) -> Order:
        project = self._named(request)
        return Order(f"Opened {project.title}", "/units", project.id)

    def delete(self, request: Request) -> Order:
        gone = self._named(request)
        others = [one.id for one in self.stored if one is not gone] or [_new_id()]
        opens = others[0] if gone.id == self.open_id else self.open_id
        return Order(f"Deleted {gone.title}", "/projects", opens, deletes=gone.id)

    def add(self, request: Request) -> Order:
        """Always as a new project, so that it replaces nothing."""
        if not request.files.get("zip"):
            raise Refusal("no-such-file", "Choose a project's zip first.")
        name, content = request.files["zip"][0]
        archive = Archive(Path(name), files.within_limit(Path(name), content, limits.ZIP_BYTES))
        if archive.files.keys() & archive.folders.keys():
            raise Refusal("unreadable", "A file and a folder in this zip have one name.", name)
        inside = {"/".join(parts): archive.read(parts, limits.ZIP_BYTES) for parts in archive.files}
        if settings.NAME not in inside and not any(n.lower().endswith(".gk") for n in inside):
            hint = f"A project has `.gk` files, or a `{settings.NAME}`."
            raise Refusal("no-sources", "There is no project in this zip.", name, hint)
        title = _name_in(inside) or folder_name(Path(name).stem)
        return Order(f"Added {title}", "/units", _new_id(), adds=(title, [*inside.items()]))

    def _named(self, request: Request) -> Stored:
        for project in self.stored:
            if project.id == request("project"):
                return project
        raise Refusal("no-such-file", "That project has been deleted, perhaps in another tab.")


HANDLERS: dict[tuple[str, str], Callable[[Projects, Request], Response | Order]] = {
    ("GET", "/projects"): Projects.show,
    ("GET", "/projects/delete"): Projects.ask_delete,
    ("POST", "/projects/new"): Projects.new,
    ("POST", "/projects/open"): Projects.open,
    ("POST", "/projects/delete"): Projects.delete,
    ("POST", "/projects/add"): Projects.add,
}


def _new_id() -> str:
    return os.urandom(8).hex()


def _name_in(project: dict[str, bytes]) -> str | None:
    file = Path(settings.NAME)
    unsaved = files.Files({files.real(file): project.get(settings.NAME, b"")})
    return settings.read(file, unsaved, Findings()).name
