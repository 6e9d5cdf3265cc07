"""Making, renaming and deleting records, and updating a campaign's record."""

from operator import attrgetter

from gkdsl.editing import creation, event_logs
from gkdsl.editing.history import StaleFileError
from gkdsl.editing.rename import find_uses, rename_record
from gkdsl.games import GAMES
from gkdsl.games.interface import Game
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.record import Record
from gkdsl.model.shape import Kind, ListShape, Shape, SwitchShape
from gkdsl.model.unit import Unit
from gkdsl.model.wording import labelled, listed
from gkdsl.reports.candidates import candidates
from gkdsl.resolve.values import ValueReader
from gkdsl.studio.forms import inputs
from gkdsl.studio.http import ActionResult, Request, Response
from gkdsl.studio.render import render
from gkdsl.studio.session import Session, design_page, etag_of
from gkdsl.syntax.edits import delete_record, record_text
from gkdsl.workspace.catalog import Catalog

_MAX_NAME_LENGTH = 150  # with room for a word after it


def ask_kind(session: Session, request: Request) -> Response:
    wants_armies = bool(request.get("armies"))
    games = [
        (catalog, [catalog.kind(kind) for kind in kinds_of(catalog.game, wants_armies)])
        for catalog in map(session.workspace.catalog, GAMES)
    ]
    return render("kinds", session, games=games)


def kinds_of(game: Game, armies: bool) -> list[str]:
    """The kinds that are listed under Forces, or else those under Units."""
    under_forces = (*game.army_kinds, *game.event_kinds)
    return [kind for kind in game.kinds if (kind in under_forces) == armies]


def ask_new(session: Session, request: Request) -> Response:
    catalog = session.catalog(request)
    kind = catalog.kind(request.one_of("kind", list(catalog.game.kinds)))
    if request.get("real") and kind.real_figures:
        menus = {name: _menu(catalog, shape) for name, shape in kind.real_figures.items()}
        menus = {name: menu for name, menu in menus.items() if menu}
        return render("new_from_real", session, catalog=catalog, kind=kind, menus=menus)
    originals = candidates(catalog, [kind.name])
    return render("new", session, catalog=catalog, kind=kind, candidates=originals)


def _menu(catalog: Catalog, shape: Shape) -> dict[str, str]:
    """A real figure's choices with their labels, unless it is typed."""
    if isinstance(shape, ListShape) and shape.reference:
        records = [
            catalog.record((of, id_)) for of in shape.reference.kinds for id_ in catalog.ids(of)
        ]
        return {"": "–"} | {one.id: one.name for one in sorted(records, key=attrgetter("name"))}
    return {"yes": "Yes", "no": "No"} if isinstance(shape, SwitchShape) else {}


def _real_figures(catalog: Catalog, kind: Kind, request: Request) -> dict[str, list[str]]:
    """The source of each real figure that is filled in. Raises at the first that is not valid."""
    found, reader = {}, ValueReader(catalog.names, catalog.record, rank=0)
    for name, shape in kind.real_figures.items():
        label, typed = shape.title or labelled(name), " ".join(request.get(name).split())
        if menu := _menu(catalog, shape):
            text = request.one_of(name, [*menu])
        else:
            text = inputs.source_of([typed], inputs.boxes(None, shape), shape, label, False)
            inputs.check_value(text, shape, label, reader)
        if text and text != "none":
            found[name] = [text]
    return found


def create(session: Session, request: Request) -> ActionResult:
    name = " ".join(request.get("name").split())[:_MAX_NAME_LENGTH]
    if mode := next((mode for mode in ("variant", "copy") if request.get(mode)), None):
        catalog, original = session.unit(request, mode)
        name = name or f"{original.name[:_MAX_NAME_LENGTH]} ({mode})"
        make = creation.create_variant if mode == "variant" else creation.create_copy
        created = make(session.workspace, catalog, original.record, name)
    else:
        catalog = session.catalog(request)
        kind = request.one_of("kind", list(catalog.game.kinds))
        name = name or f"New {labelled(kind).lower()}"
        if request.get("real") and (of := catalog.kind(kind)).real_figures:
            given = _real_figures(catalog, of, request)
            created = creation.create_from_real_figures(session.workspace, catalog, of, name, given)
        else:
            created = creation.create_blank(session.workspace, catalog, kind, name)
    place = design_page(catalog, created.key)
    session.save(f"making {name}", created.contents, request.here, next_page=place)
    message = f"Made {name}"
    if fields := [labelled(field) for field in created.left_out]:
        message += f", without what is true only of the original: {listed(fields)}"
    return ActionResult(f"{message}. {created.note}" if created.note else message, place)


def _users(catalog: Catalog, record: Record) -> list[Unit]:
    return catalog.units({user.key for user, _ in find_uses(catalog, record.key)} - {record.key})


def ask_rename(session: Session, request: Request) -> Response:
    catalog, unit = session.own_unit(request)
    return render("rename", session, catalog=catalog, unit=unit, users=_users(catalog, unit.record))


def rename(session: Session, request: Request) -> ActionResult:
    catalog, unit = session.own_unit(request)
    if (id_ := request.get("id").strip().lower()) == unit.id:
        return ActionResult("The id has not changed")
    if not id_:
        raise DiagnosticError("bad-id", "It needs an id.")
    texts = rename_record(session.workspace, catalog, unit.record.key, id_)
    place = design_page(catalog, (unit.kind, id_))
    session.save(f"renaming {unit.id}", texts, request.here, next_page=place)
    return ActionResult(f"Renamed {unit.id} to {id_} everywhere", place)


def record_campaign(session: Session, request: Request) -> ActionResult:
    catalog, unit = session.own_unit(request)
    with session.workspace.temporary_edits():
        texts = event_logs.update_log(session.workspace, catalog.game.id, unit.record.key)
    if not texts:
        message = f"{unit.name} cannot be recorded while it, or something that it uses, has errors."
        raise DiagnosticError("unwritable", message, hint="Fix those first.")
    session.save(f"recording {unit.name}", texts, request.here)
    return ActionResult(f"Updated the record of {unit.name}")


def _users_and_etag(catalog: Catalog, unit: Unit) -> tuple[list[Unit], str]:
    users = _users(catalog, unit.record)
    return users, etag_of(record_text(unit.record), [user.id for user in users])


def ask_delete(session: Session, request: Request) -> Response:
    catalog, unit = session.own_unit(request)
    users, etag = _users_and_etag(catalog, unit)
    original = catalog.names.find(unit.record.key, below=unit.record.layer)
    return render(
        "delete", session, catalog=catalog, unit=unit, users=users, etag=etag, original=original
    )


def delete(session: Session, request: Request) -> ActionResult:
    catalog, unit = session.own_unit(request)
    if request.get("etag") != _users_and_etag(catalog, unit)[1]:
        message = f"{unit.name}, or what uses it, has just been changed elsewhere."
        raise StaleFileError(message, "Look at it again before you delete it.")
    place = "/forces" if unit.kind in kinds_of(catalog.game, True) else "/units"
    texts = session.workspace.texts_after(delete_record(unit.record.declaration))
    session.save(f"deleting {unit.name}", texts, request.here, next_page=place)
    return ActionResult(f"Deleted {unit.name}. Undo brings it back.", place)
