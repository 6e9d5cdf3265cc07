"""The studio: one function from a request to its response."""

from collections.abc import Callable, Set
from importlib import import_module
from pathlib import Path

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.studio import side_effects
from gkdsl.studio.http import Done, Request, Response
from gkdsl.studio.rendering import render_error, rendered
from gkdsl.studio.session import Session
from gkdsl.workspace.locking import project_lock
from gkdsl.workspace.workspace import Workspace

_Handler = Callable[[Session, Request], Response | Done]
# Each is `module.function` in `pages/`, imported when it is first asked for.
_PAGES = {
    "/": "project.shell",
    "/units": "project.units",
    "/forces": "project.forces",
    "/library": "library.show",
    "/library/index": "library.index",
    "/library/part": "library.part",
    "/new": "records.ask_new",
    "/new/kinds": "records.ask_kind",
    "/rename": "records.ask_rename",
    "/delete": "records.ask_delete",
    "/design": "record_form.show",
    "/design/pick": "record_form.show_picker",
    "/design/card": "sidebar.card",
    "/design/worth": "sidebar.worth",
    "/design/costs": "sidebar.costs",
    "/design/referee": "referee.show",
    "/source": "source.show_record",
    "/file": "source.show_file",
    "/export": "export.show",
    "/export/sample": "export.sample",
    "/costs": "costs.show",
    "/costs/balance": "costs.show_balance",
    "/costs/audit": "costs.show_audit",
    "/import": "importing.show",
    "/import/result": "importing.show_result",
    "/compare": "compare.show",
    "/compare/add": "compare.ask_unit",
    "/compare/odds": "compare.show_odds",
}
_ACTIONS = {
    "/start": "project.start",
    "/undo": "project.undo",
    "/redo": "project.redo",
    "/dismiss": "project.dismiss",
    "/new": "records.new",
    "/rename": "records.rename",
    "/delete": "records.delete",
    "/record": "records.record",
    "/design/name": "record_form.name",
    "/design/set": "record_form.put",
    "/design/raise": "record_form.move_up",
    "/design/inherit": "record_form.inherit",
    "/design/roll": "record_form.roll",
    "/design/picture": "record_form.add_picture",
    "/source": "source.save_record",
    "/file": "source.save_file",
    "/file/record": "source.record_campaigns",
    "/export": "export.download",
    "/export/settings": "export.save_settings",
    "/export/project": "export.whole_project",
    "/costs": "costs.try_fit",
    "/costs/save": "costs.save_fit",
    "/costs/remove": "costs.remove_fit",
    "/import/choose": "importing.choose",
    "/import": "importing.save",
}
# These can take long, and write nothing, so another studio need not wait for them.
_READ_ONLY = {"/export", "/export/project", "/costs", "/import/choose"}
_SHOW_SOURCE = {"/source", "/file"}


class Studio:
    """It belongs to one thread, as its workspace does."""

    def __init__(self, path: Path, in_a_browser: bool = False) -> None:
        self._session = Session(path, in_a_browser)

    @property
    def session(self) -> Session:
        return self._session

    @property
    def workspace(self) -> Workspace:
        return self._session.workspace

    @property
    def version(self) -> str:
        return self._session.version

    def notice(self, changed: Set[Path]) -> None:
        self._session.notice(changed)

    def close(self) -> None:
        self._session.drawer.close()

    def respond(self, request: Request) -> Response:
        answer = self._act if request.method == "POST" else self._show
        return answer(request).saying(version=self.version)

    def _show(self, request: Request) -> Response:
        self._session.caused_elsewhere = side_effects.shown(self._session, request)
        try:
            shown = _handler(_PAGES, request)(self._session, request)
        except DiagnosticError as refusal:
            return rendered("missing", self._session, found=refusal.diagnostic)._replace(status=404)
        assert isinstance(shown, Response)
        return shown

    def _act(self, request: Request) -> Response:
        try:
            done = self._do(request)
        except DiagnosticError as error:
            return render_error(self._session, error, request.path in _SHOW_SOURCE)
        if isinstance(done, Response):
            return done
        place = done.place or request.here
        page = self._show(Request.of("GET", place)._replace(progress=request.progress))
        return page._replace(status=200).saying(place=place, said=done.said)

    def _do(self, request: Request) -> Response | Done:
        session, handler = self._session, _handler(_ACTIONS, request)
        if request.path in _READ_ONLY:
            self.workspace.reload()
            return handler(session, request)
        with project_lock(session.folder):
            # So that no change rests on an old reading of the files.
            self.workspace.reload()
            before, version = side_effects.problems(session), session.version
            done = handler(session, request)
        if session.version != version:
            place = done.place if isinstance(done, Done) else ""
            side_effects.note(session, before, Request.of("GET", place or request.here))
        return done


def _handler(table: dict[str, str], request: Request) -> _Handler:
    if request.path not in table:
        raise DiagnosticError("no-such-file", "The studio has no such page.")
    module, _, name = table[request.path].partition(".")
    found: _Handler = getattr(import_module(f"gkdsl.studio.pages.{module}"), name)
    return found
