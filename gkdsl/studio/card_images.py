"""Draws cards one at a time, as they are looked at, for the studio and the preview."""

import base64
from collections.abc import Hashable, Iterable
from contextlib import ExitStack
from hashlib import sha256
from typing import TYPE_CHECKING

from gkdsl.emit.job import Job
from gkdsl.emit.web.catalogue import CatalogueItem
from gkdsl.model.card import Card, alt_text
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.language import speaking
from gkdsl.model.layout import Layout
from gkdsl.model.unit import Unit
from gkdsl.studio.http import Request, Response, json_response

if TYPE_CHECKING:
    from gkdsl.emit.charts import Chart
    from gkdsl.typeset.typesetter import Typesetter

_CACHE_SIZE = 64


class CardRenderer:
    """Cards as SVG. It keeps its typesetter, since Typst is far quicker on a card like its last."""

    def __init__(self) -> None:
        self._resources = ExitStack()
        self._typesetter: Typesetter | None = None
        self._fonts: Hashable = None
        self._cache: dict[bytes, list[bytes]] = {}

    def _setter(self, layout: Layout) -> "Typesetter":
        from gkdsl.typeset import fonts
        from gkdsl.typeset.typesetter import typesetter

        if self._fonts != (available := (layout.fonts, fonts.fingerprint(layout.fonts))):
            self.close()
            self._fonts = available
        if not self._typesetter:
            self._typesetter = self._resources.enter_context(typesetter(layout.fonts))
        return self._typesetter

    def chart(self, chart: "Chart", layout: Layout) -> str:
        """An SVG, in base64."""
        return base64.b64encode(chart.draw("svg", self._setter(layout))).decode()

    def pages(self, card: Card, layout: Layout, back: bool) -> list[bytes]:
        """One side as SVGs: the card, and any that continue it."""
        from gkdsl.typeset import card_sides

        setter, key = self._setter(layout), card_digest(card, layout, back)
        if key not in self._cache:
            with speaking(layout.words):
                side = card_sides.face(card, setter, back)
                [self._cache[key]] = card_sides.as_svgs([side], layout._replace(bleed=0), setter)
            if len(self._cache) > _CACHE_SIZE:
                del self._cache[next(iter(self._cache))]
        return self._cache[key]

    def pictures(self, cards: Iterable[Card], layout: Layout, back: bool) -> list[tuple[str, str]]:
        """Every page of one side of these cards, in base64, with its alternative text."""
        return [
            (base64.b64encode(svg).decode(), "Continued" if number else alt_text(card, back))
            for card in cards
            for number, svg in enumerate(self.pages(card, layout, back))
        ]

    def entry_part(self, entry: CatalogueItem, request: Request, layout: Layout) -> Response:
        """Answers `web/catalogue_source.js`: fronts or backs as SVG, or a ledger as HTML."""
        if (part := request.one_of("part", ("front", "back", "ledger"))) == "ledger":
            return json_response([entry.ledger])
        back = part == "back"
        pages = (svg for card in entry.sides(back) for svg in self.pages(card, layout, back))
        return json_response([svg.decode() for svg in pages])

    def close(self) -> None:
        self._resources.close()
        self._typesetter = None
        self._cache.clear()


def card_digest(card: Card, *settings: object) -> bytes:
    return sha256(repr((card._replace(image=b""), settings)).encode() + card.image).digest()


def drawable_cards(job: Job, unit: Unit) -> list[Card]:
    """A unit's cards, without its picture if that cannot be used. That is reported elsewhere."""
    with DiagnosticList().catching():
        return job.cards_of(unit)
    with speaking(job.layout.words):
        return job.catalog.cards(unit, job.layout.distances)
