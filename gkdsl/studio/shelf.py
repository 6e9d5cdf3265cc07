"""What `web/shelf.js` asks about a catalogue's entries, in the studio and in the preview."""

import json

from gkdsl.emit.job import Job
from gkdsl.emit.web.catalogue import CatalogueItem
from gkdsl.model.card import Card
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.layout import Layout
from gkdsl.model.unit import Unit
from gkdsl.studio.card_images import Drawer
from gkdsl.studio.http import Request, Response


def as_json(data: object) -> Response:
    return Response(json.dumps(data).encode(), "application/json")


def part_of(entry: CatalogueItem, request: Request, layout: Layout, drawer: Drawer) -> Response:
    if (part := request.one_of("part", ("front", "back", "ledger"))) == "ledger":
        return as_json([entry.ledger])
    back = part == "back"
    pages = (svg for card in entry.sides(back) for svg in drawer.pages(card, layout, back))
    return as_json([svg.decode() for svg in pages])


def cards_at_best(job: Job, unit: Unit) -> list[Card]:
    """Without a picture that cannot be used. That is reported elsewhere."""
    with DiagnosticList().catching():
        return job.cards_of(unit)
    return job.scope.cards(unit, job.layout.distances)
