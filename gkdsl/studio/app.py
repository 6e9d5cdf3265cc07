"""The studio: one function from a request to its response."""

from collections.abc import Callable
from importlib import import_module

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.studio import side_effects
from gkdsl.studio.http import ActionResult, Request, Response
from gkdsl.studio.render import render, render_error
from gkdsl.studio.session import Session
from gkdsl.workspace.safe_writes import project_lock

_Handler = Callable[[Session, Request], Response | ActionResult]
# Each is `module.function` in `pages/`, imported when it is first asked for.
_PAGES = {
    "/": "project.shell",
    "/units": "project.record_list",
    "/forces": "project.record_list",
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
    "/design/referee": "sidebar.ruling",
    "/source": "source.show_record",
    "/file": "source.show_file",
    "/export": "export.show",
    "/export/sample": "export.sample",
    "/theme": "theme.show",
    "/theme/sample": "theme.sample",
    "/costs": "costs.show",
    "/costs/balance": "costs.show_balance",
    "/costs/audit": "costs.show_audit",
    "/import": "sheet_import.show",
    "/import/result": "sheet_import.show_result",
    "/compare": "compare.show",
    "/compare/add": "compare.ask_unit",
    "/compare/odds": "compare.show_odds",
    "/playtest": "playtest.show",
    "/playtest/advance": "playtest.advance",
    "/playtest/picture": "playtest.picture",
}
_ACTIONS = {
    "/start": "project.start",
    "/undo": "project.undo",
    "/redo": "project.redo",
    "/dismiss": "project.dismiss",
    "/new": "records.create",
    "/rename": "records.rename",
    "/delete": "records.delete",
    "/record": "records.record_campaign",
    "/design/name": "record_form.set_name",
    "/design/set": "record_form.set_value",
    "/design/move-up": "record_form.move_up",
    "/design/inherit": "record_form.inherit",
    "/design/roll": "record_form.roll",
    "/design/result": "record_form.take_result",
    "/design/suggest": "sidebar.suggest",
    "/design/apply": "sidebar.apply_suggestion",
    "/design/picture": "record_form.add_picture",
    "/source": "source.save_record",
    "/file": "source.save_file",
    "/file/record": "source.record_campaigns",
    "/export": "export.download",
    "/export/settings": "export.save_settings",
    "/export/project": "export.download_project",
    "/theme": "theme.save",
    "/theme/picture": "theme.add_picture",
    "/costs": "costs.try_fit",
    "/costs/save": "costs.save_fit",
    "/costs/remove": "costs.remove_fit",
    "/import/choose": "sheet_import.upload",
    "/import": "sheet_import.save",
}
# These can take long, and write nothing, so another studio need not wait for them.
_READ_ONLY = {"/export", "/export/project", "/costs", "/import/choose", "/design/suggest"}
_SHOW_SOURCE = {"/source", "/file"}


class Studio(Session):
    """A session that answers requests. It belongs to one thread, as its workspace does."""

    def respond(self, request: Request) -> Response:
        handle = self._post if request.method == "POST" else self._get
        return handle(request).with_metadata(version=self.version)

    def _get(self, request: Request) -> Response:
        self.banner_problems = side_effects.for_banner(self, request)
        try:
            response = _handler(_PAGES, request)(self, request)
        except DiagnosticError as error:
            page = render("not_found", self, diagnostic=error.diagnostic)
            return page._replace(status=404)
        assert isinstance(response, Response)
        return response

    def _post(self, request: Request) -> Response:
        try:
            result = self._run_action(request)
        except DiagnosticError as error:
            return render_error(self, error, request.path in _SHOW_SOURCE)
        if isinstance(result, Response):
            return result
        place = result.place or request.here
        page = self._get(Request.parse("GET", place)._replace(progress=request.progress))
        return page._replace(status=200).with_metadata(place=place, message=result.message)

    def _run_action(self, request: Request) -> Response | ActionResult:
        handler = _handler(_ACTIONS, request)
        if request.path in _READ_ONLY:
            self.workspace.reload()
            return handler(self, request)
        with project_lock(self.folder):
            # So that no change rests on an old reading of the files.
            self.workspace.reload()
            before, version = side_effects.current_problems(self), self.version
            result = handler(self, request)
        if self.version != version:
            place = result.place if isinstance(result, ActionResult) else ""
            side_effects.track(self, before, Request.parse("GET", place or request.here))
        return result


def _handler(routes: dict[str, str], request: Request) -> _Handler:
    if request.path not in routes:
        raise DiagnosticError("no-such-file", "The studio has no such page.")
    module, _, name = routes[request.path].partition(".")
    handler: _Handler = getattr(import_module(f"gkdsl.studio.pages.{module}"), name)
    return handler
