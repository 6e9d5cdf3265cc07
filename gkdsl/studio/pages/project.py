"""The project as a whole: starting it, its records, its problems, and undoing."""

from collections import Counter

from gkdsl.editing import creation
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.wording import alphabetical
from gkdsl.studio.http import ActionResult, Request, Response
from gkdsl.studio.pages.records import kinds_of
from gkdsl.studio.render import render
from gkdsl.studio.session import Session
from gkdsl.workspace import files


def shell(session: Session, _request: Request) -> Response:
    return render("shell", session)


def record_list(session: Session, request: Request) -> Response:
    """The Units page, or the Forces page."""
    if not session.has_project:
        return render("start", session, folder=files.real_path(session.path))
    workspace, problems, armies = session.workspace, session.problems(), request.path == "/forces"
    groups = [
        (catalog, catalog.kind(kind), sorted(members, key=lambda unit: alphabetical(unit.name)))
        for catalog in workspace.catalogs
        for own in [catalog.own_units]
        for kind in kinds_of(catalog.game, armies)
        if (members := [unit for unit in own if unit.kind == kind])
    ]
    game = workspace.catalogs_or_default[0].game
    return render(
        "record_list",
        session,
        armies=armies,
        groups=groups,
        problems=problems.in_order(),
        left_out=problems.left_out,
        counts=Counter((session.link_to(one)[0], one.severity) for one in problems.in_order()),
        game=game,
        default_kind=kinds_of(game, armies)[0],
        folder=files.real_path(session.folder),
    )


def start(session: Session, request: Request) -> ActionResult:
    if session.has_project or session.path.suffix.lower() == ".gk":
        raise DiagnosticError("file-exists", "A project cannot be started here.", str(session.path))
    with_samples = bool(request.get("samples"))
    creation.create_project(session.path, request.get("name"), with_samples=with_samples)
    session.reload()
    return ActionResult("The project is ready", "/units")


def dismiss(session: Session, _request: Request) -> ActionResult:
    session.caused_problems.clear()
    return ActionResult("They are still listed under Units")


def undo(session: Session, _request: Request) -> ActionResult:
    if not session.history.done:
        return ActionResult("There is nothing to undo")
    step = session.history.undo(session.folder)
    session.reload()
    return ActionResult(f"Undone: {step.label}", step.places[0])


def redo(session: Session, _request: Request) -> ActionResult:
    if not session.history.undone:
        return ActionResult("There is nothing to redo")
    step = session.history.redo(session.folder)
    session.reload()
    return ActionResult(f"Redone: {step.label}", step.places[1])
