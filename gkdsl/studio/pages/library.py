"""The catalogue of every record: the project's, its packs' and the library's."""

from gkdsl.emit import catalogue, requests
from gkdsl.emit.catalogue import Entry
from gkdsl.games import GAMES
from gkdsl.reports.offers import figures
from gkdsl.studio.exchange import Request, Response
from gkdsl.studio.rendering import rendered
from gkdsl.studio.session import Session, full_id
from gkdsl.studio.shelf import as_json, cards_at_best, part_of


def show(session: Session, _request: Request) -> Response:
    return rendered("library", session)


def index(session: Session, _request: Request) -> Response:
    layout, entries = requests.layout(session.workspace, {}), []
    for catalog in map(session.workspace.catalog, GAMES):
        job = requests.job(session.workspace, catalog, [], requests.Request())
        for unit in sorted(catalog.everything(), key=job.place_in_a_deck):
            cards = catalog.cards(unit, layout.distances)
            said = "" if cards else figures(catalog, unit)
            entries.append(Entry(full_id(catalog, unit.record.key), catalog, unit, cards, said))
    entries.sort(key=lambda entry: (not entry.cards, -entry.unit.record.layer.rank))
    return as_json(catalogue.index(entries, layout))


def part(session: Session, request: Request) -> Response:
    catalog, unit = session.unit(request, "key")
    job = requests.job(session.workspace, catalog, [unit], requests.Request())
    entry = Entry(request("key"), catalog, unit, cards_at_best(job, unit))
    return part_of(entry, request, job.layout, session.drawer)
