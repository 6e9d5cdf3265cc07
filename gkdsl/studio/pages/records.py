"""Making, renaming and deleting records."""

from gkdsl.games import GAMES
from gkdsl.games.interface import Game
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit
from gkdsl.model.wording import labelled
from gkdsl.reports.offers import offers
from gkdsl.studio.exchange import Done, Request, Response
from gkdsl.studio.rendering import rendered
from gkdsl.studio.session import Session, design_page, mark_of
from gkdsl.syntax.edits import delete_record
from gkdsl.workspace import creating, renaming
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.history import Stale
from gkdsl.workspace.trials import text_of

_NAME_LENGTH = 150  # with room for a word after it


def ask_kind(session: Session, request: Request) -> Response:
    wants_armies = bool(request("armies"))
    games = [
        (catalog, [catalog.kind(kind) for kind in kinds_of(catalog.game, wants_armies)])
        for catalog in map(session.workspace.catalog, GAMES)
    ]
    return rendered("kinds", session, games=games)


def kinds_of(game: Game, armies: bool) -> list[str]:
    return [kind for kind in game.kinds if (kind in (*game.armies, *game.events)) == armies]


def ask_new(session: Session, request: Request) -> Response:
    catalog = session.catalog(request)
    kind = catalog.kind(request.one_of("kind", list(catalog.game.kinds)))
    return rendered("new", session, catalog=catalog, kind=kind, offers=offers(catalog, [kind.name]))


def new(session: Session, request: Request) -> Done:
    name = " ".join(request("name").split())[:_NAME_LENGTH]
    if way := next((way for way in ("variant", "copy") if request(way)), None):
        catalog, original = session.unit(request, way)
        name = name or f"{original.name[:_NAME_LENGTH]} ({way})"
        make = creating.variant if way == "variant" else creating.copy
        key, text = make(catalog, original.record, name)
    else:
        catalog = session.catalog(request)
        kind = request.one_of("kind", list(catalog.game.kinds))
        name = name or f"New {labelled(kind).lower()}"
        key, text = creating.blank(catalog, kind, name)
    place, texts = (
        design_page(catalog, key),
        creating.with_record(session.workspace, catalog, key[0], text),
    )
    session.save(f"making {name}", texts, (request.here, place))
    return Done(f"Made {name}", place)


def _users(catalog: Catalog, record: Record) -> list[Unit]:
    return catalog.units(
        {user.key for user, _ in renaming.uses(catalog, record.key)} - {record.key}
    )


def ask_rename(session: Session, request: Request) -> Response:
    catalog, unit = session.own_unit(request)
    return rendered(
        "rename", session, catalog=catalog, unit=unit, users=_users(catalog, unit.record)
    )


def rename(session: Session, request: Request) -> Done:
    catalog, unit = session.own_unit(request)
    if (id_ := request("id").strip().lower()) == unit.id:
        return Done("The id is as it was")
    if not id_:
        raise Refusal("bad-id", "It needs an id.")
    found = renaming.rename(session.workspace, catalog, unit.record.key, id_)
    place = design_page(catalog, (unit.kind, id_))
    session.edit(f"renaming {unit.id}", found, (request.here, place))
    return Done(f"Renamed {unit.id} to {id_} everywhere", place)


def _deleting(catalog: Catalog, unit: Unit) -> tuple[list[Unit], str]:
    users = _users(catalog, unit.record)
    return users, mark_of(text_of(unit.record), [user.id for user in users])


def ask_delete(session: Session, request: Request) -> Response:
    catalog, unit = session.own_unit(request)
    users, mark = _deleting(catalog, unit)
    below = catalog.names.find(unit.record.key, below=unit.record.layer)
    return rendered(
        "delete", session, catalog=catalog, unit=unit, users=users, mark=mark, below=below
    )


def delete(session: Session, request: Request) -> Done:
    catalog, unit = session.own_unit(request)
    if request("mark") != _deleting(catalog, unit)[1]:
        raise Stale(
            f"{unit.name}, or what uses it, has just been changed elsewhere.",
            "Look at it again first.",
        )
    place = "/forces" if unit.kind in kinds_of(catalog.game, True) else "/units"
    session.edit(
        f"deleting {unit.name}", delete_record(unit.record.declaration), (request.here, place)
    )
    return Done(f"Deleted {unit.name}. Undo brings it back.", place)
