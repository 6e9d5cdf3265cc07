"""The last good cards of a project, and the problems of its latest save."""

from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from gkdsl.emit import jinja, requests
from gkdsl.emit.job import check_job_glyphs
from gkdsl.emit.web import catalogue
from gkdsl.emit.web.catalogue import CatalogueItem
from gkdsl.model.diagnostic import DiagnosticError, Problems
from gkdsl.model.layout import Layout
from gkdsl.pipeline import checked
from gkdsl.reports.diagnostics import format_problems, tally
from gkdsl.studio.card_images import CardRenderer, card_digest, drawable_cards
from gkdsl.studio.http import Request, Response, json_response
from gkdsl.studio.session import etag_of, full_id, new_version
from gkdsl.workspace.workspace import Workspace


@dataclass
class _State:
    """What the page shows. It is `State` in `web/preview.js`."""

    title: str = ""
    index: object = None
    etags: dict[str, str] = field(default_factory=dict)
    problems: str = ""
    tally: str = ""
    failed: bool = False


class Preview:
    """The preview's server side. It draws a card only when asked, so every save is quick."""

    def __init__(
        self,
        workspace: Workspace,
        printing: Mapping[str, Any],
        on_check: Callable[[Problems], None],
    ) -> None:
        self.workspace, self.version = workspace, new_version()
        self._request, self._on_check = requests.BuildRequest(printing=printing), on_check
        self._renderer, self._layout = CardRenderer(), Layout()
        self._entries: dict[str, CatalogueItem] = {}
        self._state = _State()
        self._has_been_good = False

    def files_changed(self, _changed: Set[Path]) -> None:
        problems, entries = Problems(), list[CatalogueItem]()
        self.workspace.reload()
        with problems.catching(), checked(self.workspace, problems):
            for job in requests.make_jobs(self.workspace, self._request):
                check_job_glyphs(job, backs=True)
                entries += catalogue.entries_of(job)
        self._has_been_good |= not problems.failed
        if not problems.failed:
            self._show(entries)
        elif not self._has_been_good:
            self._show(self._entries_despite_errors())
        self._state.problems, self._state.tally = format_problems(problems), tally(problems)
        self._state.failed = problems.failed
        self.version = new_version()
        self._on_check(problems)

    def _entries_despite_errors(self) -> list[CatalogueItem]:
        """The entries, with a `?` in place of each mistake."""
        return [
            CatalogueItem(full_id(job.catalog, unit.record.key), job.catalog, unit, cards)
            for job in requests.make_jobs(self.workspace, self._request)
            for unit in sorted(job.units, key=job.deck_order)
            if (cards := drawable_cards(job, unit))
        ]

    def _show(self, entries: list[CatalogueItem]) -> None:
        self._entries = {entry.key: entry for entry in entries}
        self._layout = requests.make_layout(self.workspace, self._request.printing)
        look = sha256(repr((self._layout.look, self._layout.silhouettes)).encode()).digest()
        self._state = _State(
            self.workspace.project.settings.name or "Preview",
            catalogue.index(entries, self._layout),
            {entry.key: etag_of(look, *map(card_digest, entry.cards)) for entry in entries},
        )

    def respond(self, request: Request) -> Response:
        if request.path == "/":
            templates = jinja.environment(Path(__file__).with_name("templates"))
            page = templates.get_template("preview.html.jinja")
            return Response(page.render(styles=catalogue.STYLES).encode())
        if request.path == "/state":
            return json_response(vars(self._state) if self._state.index else None)
        if request.path == "/part" and (entry := self._entries.get(request.get("key"))):
            with suppress(DiagnosticError):
                return self._renderer.entry_part(entry, request, self._layout)
        return Response(b"Not found", "text/plain", 404)

    def close(self) -> None:
        self._renderer.close()
