"""The last good cards of a project, and the problems of its latest save."""

import hashlib
import json
import os
from collections.abc import Hashable, Mapping
from threading import Condition, Lock
from typing import Any

from gkdsl.emit import requests
from gkdsl.emit.job import Job
from gkdsl.emit.print import html
from gkdsl.emit.print.glyphs import check_text
from gkdsl.model.card import Card
from gkdsl.model.diagnostic import Problems
from gkdsl.model.layout import Layout
from gkdsl.model.unit import Unit
from gkdsl.pipeline import checked
from gkdsl.reports.diagnostics import report
from gkdsl.workspace.workspace import Workspace

_PATIENCE = 20  # seconds that a request may wait for a change


class Preview:
    """Cards are drawn only when the browser asks, so a save that changes them all is quick too."""

    def __init__(self, workspace: Workspace, printing: Mapping[str, Any]) -> None:
        self._workspace = workspace
        self._request = requests.Request(printing=printing)
        self._changed, self._drawing = Condition(), Lock()
        self._version, self._state = "", b""
        # By all that each shows: its key and its markup.
        self._entries: dict[Hashable, tuple[str, str]] = {}
        self._cards: dict[str, tuple[Card, Layout]] = {}
        self._pictures: dict[tuple[str, bool], bytes] = {}

    def recompile(self) -> Problems:
        problems = Problems()
        self._workspace.reload()
        with problems.catching(), checked(self._workspace, problems) as workspace:
            self._take_cards(requests.jobs(workspace, self._request))
        with self._changed:
            self._version = os.urandom(8).hex()
            state = {
                "version": self._version,
                "entries": list(self._entries.values()),
                "problems": report(problems),
                "failed": problems.failed,
            }
            self._state = json.dumps(state).encode()
            self._changed.notify_all()
        return problems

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

    def state_after(self, version: str) -> bytes:
        with self._changed:
            if self._changed.wait_for(lambda: self._version != version, _PATIENCE):
                return self._state
        return json.dumps({"version": version}).encode()

    def picture(self, name: str, back: bool) -> bytes | None:
        with self._drawing:
            if (png := self._pictures.get((name, back))) is None and (
                found := self._cards.get(name)
            ):
                [png] = html.pictures([(found[0], back)], found[1])
                self._pictures[name, back] = png
            return png


def _fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _cost(unit: Unit) -> Hashable:
    cost = unit.cost
    return cost and (cost.printed, cost.missing, cost.calculation.ledger)


def _entry(job: Job, unit: Unit, card: Card, name: str) -> tuple[str, str]:
    links = (f"/cards/{name}/{side}.png" for side in ("front", "back"))
    return f"{job.game.id}:{unit.kind}:{card.id}", html.entry(job, unit, card, *links)
