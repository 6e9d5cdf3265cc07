"""Making, renaming and deleting records, and updating a campaign's record."""

from operator import attrgetter

from gkdsl.editing import creation, event_logs
from gkdsl.editing.history import StaleFileError
from gkdsl.editing.rename import find_uses, rename_record
from gkdsl.games import GAMES
from gkdsl.games.interface import Game
from gkdsl.importing.cells.figures import FigureReader
from gkdsl.importing.cells.reader import is_nothing, without_annotations
from gkdsl.importing.cells.vocabulary import Vocabulary
from gkdsl.importing.files.worksheet import CellError
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.record import Record
from gkdsl.model.shape import Kind, ListShape, QuantityShape, Shape, SwitchShape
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
        keypads = {n: inputs.boxes(None, one)[0].keypad for n, one in kind.real_figures.items()}
        return render(
            "new_from_real", session, catalog=catalog, kind=kind, menus=menus, keypads=keypads
        )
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


def _from_real_figures(
    session: Session, catalog: Catalog, kind: Kind, name: str, request: Request
) -> creation.NewRecord:
    """Reads the boxes as it would a table's cells. Raises with all that are not valid."""
    given, unlisted, readings, mistakes = {}, {}, [], []
    reader = FigureReader(False, lambda _, message, __: readings.append(message), catalog)
    for field, shape in kind.real_figures.items():
        label, text = shape.title or labelled(field), ""
        if menu := _menu(catalog, shape):
            text = request.one_of(field, [*menu])
            other = " ".join(request.get(f"other_{field}").split())[:_MAX_NAME_LENGTH]
            if other and isinstance(shape, ListShape) and shape.reference:
                known = Vocabulary(catalog, lambda *_: False).find(other, [shape.reference])
                if known:
                    text = known[1]
                else:
                    unlisted[field] = shape.reference.kinds[0], other
        else:
            try:
                text = _real_figure(" ".join(request.get(field).split()), shape, label, reader)
            except CellError as error:
                mistakes.append(f"{label}: {error}")
            except DiagnosticError as error:
                mistakes.append(error.diagnostic.message)
        if text and text != "none":
            given[field] = [text]
    if mistakes:
        hint = "Give one figure in each box, or leave it empty."
        raise DiagnosticError("bad-value", " ".join(mistakes), hint=hint)
    new = creation.create_from_real_figures(session.workspace, catalog, kind, name, given, unlisted)
    return new._replace(note=" ".join([*readings, new.note]).strip())


def _real_figure(typed: str, shape: Shape, label: str, reader: FigureReader) -> str:
    if not typed or is_nothing(typed):
        return ""
    if isinstance(shape, QuantityShape):
        text = reader.number(without_annotations(typed, shape, reader.report), shape)
    else:
        text = inputs.source_of([typed], [], shape, label, False)
    catalog = reader.catalog
    inputs.check_value(text, shape, label, ValueReader(catalog.names, catalog.record, rank=0))
    return text


def create(session: Session, request: Request) -> ActionResult:
    name = " ".join(request.get("name").split())[:_MAX_NAME_LENGTH]
    if mode := next((mode for mode in ("variant", "copy") if request.get(mode)), None):
        catalog, original = session.unit(request, mode)
        name = name or f"{original.name[:_MAX_NAME_LENGTH]} ({mode})"
        make = creation.create_variant if mode == "variant" else creation.create_copy
        created = make(session.workspace, catalog, original.record, name)
    elif request.get("amend"):
        catalog, original = session.unit(request, "amend")
        name = f"your own {original.name}"
        created = creation.create_amendment(session.workspace, catalog, original.record)
    else:
        catalog = session.catalog(request)
        kind = request.one_of("kind", list(catalog.game.kinds))
        name = name or f"New {labelled(kind).lower()}"
        if request.get("real") and (of := catalog.kind(kind)).real_figures:
            created = _from_real_figures(session, catalog, of, name, request)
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
