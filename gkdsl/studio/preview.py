"""The last good cards of a project, and the problems of its latest save."""

import os
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from gkdsl.emit import jinja, requests
from gkdsl.emit.print.glyphs import check_text
from gkdsl.emit.web import catalogue
from gkdsl.emit.web.catalogue import CatalogueItem
from gkdsl.model.diagnostic import DiagnosticError, Problems
from gkdsl.model.layout import Layout
from gkdsl.pipeline import checked
from gkdsl.reports.diagnostics import report, tally
from gkdsl.studio.card_images import Drawer
from gkdsl.studio.http import Request, Response
from gkdsl.studio.session import full_id
from gkdsl.studio.shelf import as_json, cards_at_best, part_of
from gkdsl.workspace.workspace import Workspace


class Preview:
    """Cards are drawn only when the browser asks, so a save that changes them all is quick too."""

    def __init__(
        self, workspace: Workspace, printing: Mapping[str, Any], tell: Callable[[Problems], None]
    ) -> None:
        self.workspace, self.version = workspace, os.urandom(6).hex()
        self._request, self._tell = requests.BuildRequest(printing=printing), tell
        self._drawer, self._layout = Drawer(), Layout()
        self._entries: dict[str, CatalogueItem] = {}
        self._state: dict[str, Any] = {}  # `State` in `web/preview.js` describes it
        self._has_been_good = False

    def notice(self, _changed: Set[Path]) -> None:
        problems, entries = Problems(), list[CatalogueItem]()
        self.workspace.reload()
        with problems.catching(), checked(self.workspace, problems):
            for job in requests.jobs(self.workspace, self._request):
                check_text(job, backs=True)
                entries += catalogue.entries_of(job)
        self._has_been_good |= not problems.failed
        if not problems.failed:
            self._take(entries)
        elif not self._has_been_good:
            self._take(self._entries_at_best())
        self._state |= {
            "problems": report(problems),
            "tally": tally(problems),
            "failed": problems.failed,
        }
        self.version = os.urandom(6).hex()
        self._tell(problems)

    def _entries_at_best(self) -> list[CatalogueItem]:
        """With each mistake standing as a `?`."""
        return [
            CatalogueItem(full_id(job.scope, unit.record.key), job.scope, unit, cards)
            for job in requests.jobs(self.workspace, self._request)
            for unit in sorted(job.units, key=job.place_in_a_deck)
            if (cards := cards_at_best(job, unit))
        ]

    def _take(self, entries: list[CatalogueItem]) -> None:
        self._entries = {entry.key: entry for entry in entries}
        self._layout = requests.layout(self.workspace, self._request.printing)
        self._state = {
            "title": self.workspace.project.settings.name or "Preview",
            "index": catalogue.index(entries, self._layout),
            "marks": {entry.key: _mark(entry) for entry in entries},
        }

    def respond(self, request: Request) -> Response:
        if request.path == "/":
            found = jinja.environment(Path(__file__).with_name("templates"))
            return Response(found.get_template("preview.html.jinja").render().encode())
        if request.path == "/state":
            return as_json(self._state or None)
        if request.path == "/part" and (entry := self._entries.get(request("key"))):
            with suppress(DiagnosticError):
                return part_of(entry, request, self._layout, self._drawer)
        return Response(b"Not found", "text/plain", 404)

    def close(self) -> None:
        self._drawer.close()


def _mark(entry: CatalogueItem) -> str:
    """It changes when the cards do."""
    mark = sha256()
    for card in entry.cards:
        mark.update(repr(card._replace(image=b"")).encode() + card.image)
    return mark.hexdigest()[:12]
