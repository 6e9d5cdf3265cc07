"""The catalogue of every record: the project's, its packs' and the library's."""

from gkdsl.emit import requests
from gkdsl.emit.web import catalogue
from gkdsl.emit.web.catalogue import CatalogueItem
from gkdsl.games import GAMES
from gkdsl.studio.card_images import drawable_cards
from gkdsl.studio.http import Request, Response, json_response
from gkdsl.studio.render import render
from gkdsl.studio.session import Session, full_id


def show(session: Session, _request: Request) -> Response:
    return render("library", session)


def index(session: Session, _request: Request) -> Response:
    layout, entries = requests.make_layout(session.workspace, {}), []
    for catalog in map(session.workspace.catalog, GAMES):
        job = requests.make_job(session.workspace, catalog, [], requests.BuildRequest())
        for unit in sorted(catalog.all_units(), key=job.deck_order):
            cards = catalog.cards(unit, layout.distances)
            entries.append(CatalogueItem(full_id(catalog, unit.record.key), catalog, unit, cards))
    entries.sort(key=lambda entry: (not entry.cards, -entry.unit.record.layer.rank))
    return json_response(catalogue.index(entries, layout))


def part(session: Session, request: Request) -> Response:
    catalog, unit = session.unit(request, "key")
    job = requests.make_job(session.workspace, catalog, [unit], requests.BuildRequest())
    entry = CatalogueItem(request.get("key"), catalog, unit, drawable_cards(job, unit))
    return session.card_renderer.entry_part(entry, request, job.layout)
