"""Answers `web/catalogue_source.js` about a catalogue's entries, in the studio and the preview."""

from gkdsl.emit.job import Job
from gkdsl.emit.web.catalogue import CatalogueItem
from gkdsl.model.card import Card
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.layout import Layout
from gkdsl.model.unit import Unit
from gkdsl.studio.card_images import CardRenderer
from gkdsl.studio.http import Request, Response, json_response


def entry_part(
    entry: CatalogueItem, request: Request, layout: Layout, renderer: CardRenderer
) -> Response:
    """The entry's fronts or backs as SVG, or its ledger as HTML."""
    if (part := request.one_of("part", ("front", "back", "ledger"))) == "ledger":
        return json_response([entry.ledger])
    back = part == "back"
    pages = (svg for card in entry.sides(back) for svg in renderer.pages(card, layout, back))
    return json_response([svg.decode() for svg in pages])


def drawable_cards(job: Job, unit: Unit) -> list[Card]:
    """A unit's cards, without its picture if that cannot be used. That is reported elsewhere."""
    with DiagnosticList().catching():
        return job.cards_of(unit)
    return job.catalog.cards(unit, job.layout.distances)
