"""The last good cards of a project, and the problems of its latest save."""

import hashlib
import json
import os
from collections.abc import Callable, Hashable, Mapping, Set
from pathlib import Path
from typing import Any

from gkdsl.emit import requests
from gkdsl.emit.jinja import TEMPLATES
from gkdsl.emit.job import Job
from gkdsl.emit.print import html
from gkdsl.emit.print.glyphs import check_text
from gkdsl.model.card import Card
from gkdsl.model.diagnostic import Problems
from gkdsl.model.layout import Layout
from gkdsl.model.unit import Unit
from gkdsl.pipeline import checked
from gkdsl.reports.diagnostics import report
from gkdsl.studio.exchange import Request, Response
from gkdsl.workspace.workspace import Workspace


class Preview:
    """Cards are drawn only when the browser asks, so a save that changes them all is quick too."""

    def __init__(
        self, workspace: Workspace, printing: Mapping[str, Any], tell: Callable[[Problems], None]
    ) -> None:
        self.workspace, self._tell = workspace, tell
        self._request = requests.Request(printing=printing)
        self.version, self._state = os.urandom(8).hex(), b"{}"
        # By all that each shows: its key and its markup.
        self._entries: dict[Hashable, tuple[str, str]] = {}
        self._cards: dict[str, tuple[Card, Layout]] = {}
        self._pictures: dict[tuple[str, bool], bytes] = {}

    def notice(self, changed: Set[Path]) -> None:
        problems = Problems()
        self.workspace.reload()
        with problems.catching(), checked(self.workspace, problems) as workspace:
            self._take_cards(requests.jobs(workspace, self._request))
        self.version = os.urandom(8).hex()
        entries = list(self._entries.values())
        state = {"entries": entries, "problems": report(problems), "failed": problems.failed}
        self._state = json.dumps(state).encode()
        self._tell(problems)

    def _take_cards(self, jobs: list[Job]) -> None:
        entries, cards = {}, {}
        for job in jobs:
            check_text(job, backs=True)
            for unit, card in job.cards:
                name = _fingerprint(card, job.layout)
                cards[name] = card, job.layout
                mark: Hashable = job.game.id, name, _cost(unit), unit.first_year
                entries[mark] = self._entries.get(mark) or _entry(job, unit, card, name)
        self._entries, self._cards = entries, cards
        self._pictures = {key: png for key, png in list(self._pictures.items()) if key[0] in cards}

    def respond(self, request: Request) -> Response:
        match request.path.split("/")[1:]:
            case [""]:
                return Response(html.page("Preview", "", [], live=True).encode())
            case ["page.js"]:
                scripts = [(TEMPLATES / name).read_bytes() for name in ("filters.js", "live.js")]
                return Response(b"".join(scripts), "text/javascript")
            case ["state"]:
                return Response(self._state, "application/json")
            case ["cards", name, side] if name in self._cards:
                key, (card, layout) = (name, side == "back.png"), self._cards[name]
                if key not in self._pictures:
                    [self._pictures[key]] = html.pictures([(card, key[1])], layout)
                return Response(self._pictures[key], "image/png")
        return Response(b"Not found", "text/plain", 404)


def _fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _cost(unit: Unit) -> Hashable:
    cost = unit.cost
    return cost and (cost.printed, cost.missing, cost.calculation.ledger)


def _entry(job: Job, unit: Unit, card: Card, name: str) -> tuple[str, str]:
    links = (f"/cards/{name}/{side}.png" for side in ("front", "back"))
    return f"{job.game.id}:{unit.kind}:{card.id}", html.entry(job, unit, card, *links)
