"""The catalogue of every record: the project's, its packs' and the library's."""

from gkdsl.emit import requests
from gkdsl.emit.web import catalogue
from gkdsl.emit.web.catalogue import CatalogueItem
from gkdsl.games import GAMES
from gkdsl.reports.candidates import figures
from gkdsl.studio.http import Request, Response
from gkdsl.studio.rendering import rendered
from gkdsl.studio.session import Session, full_id
from gkdsl.studio.shelf import as_json, cards_at_best, part_of


def show(session: Session, _request: Request) -> Response:
    return rendered("library", session)


def index(session: Session, _request: Request) -> Response:
    layout, entries = requests.layout(session.workspace, {}), []
    for catalog in map(session.workspace.catalog, GAMES):
        job = requests.job(session.workspace, catalog, [], requests.BuildRequest())
        for unit in sorted(catalog.everything(), key=job.place_in_a_deck):
            cards = catalog.cards(unit, layout.distances)
            said = "" if cards else figures(catalog, unit)
            entries.append(
                CatalogueItem(full_id(catalog, unit.record.key), catalog, unit, cards, said)
            )
    entries.sort(key=lambda entry: (not entry.cards, -entry.unit.record.layer.rank))
    return as_json(catalogue.index(entries, layout))


def part(session: Session, request: Request) -> Response:
    catalog, unit = session.unit(request, "key")
    job = requests.job(session.workspace, catalog, [unit], requests.BuildRequest())
    entry = CatalogueItem(request("key"), catalog, unit, cards_at_best(job, unit))
    return part_of(entry, request, job.layout, session.drawer)
