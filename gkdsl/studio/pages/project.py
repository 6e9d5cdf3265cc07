"""The project as a whole: starting it, its records, its problems, and undoing."""

from collections import Counter

from gkdsl.editing import creation
from gkdsl.model.diagnostic import DiagnosticError, Problems
from gkdsl.model.wording import alphabetical
from gkdsl.studio.http import ActionResult, Request, Response
from gkdsl.studio.pages.records import kinds_of
from gkdsl.studio.pages.source import editable_files, link_problem
from gkdsl.studio.render import render
from gkdsl.studio.session import Session
from gkdsl.workspace import files


def shell(session: Session, _request: Request) -> Response:
    return render("shell", session)


def units(session: Session, _request: Request) -> Response:
    return _record_list(session, "units", armies=False)


def forces(session: Session, _request: Request) -> Response:
    return _record_list(session, "forces", armies=True)


def _record_list(session: Session, template: str, armies: bool) -> Response:
    if not session.has_project:
        return render("start", session, folder=files.real_path(session.path))
    workspace, problems = session.workspace, Problems()
    workspace.check(problems)
    linked = [link_problem(session, problem) for problem in problems.in_order()]
    groups = [
        (catalog, catalog.kind(kind), sorted(members, key=lambda unit: alphabetical(unit.name)))
        for catalog in workspace.catalogs
        for own in [catalog.own_units]
        for kind in kinds_of(catalog.game, armies)
        if (members := [unit for unit in own if unit.kind == kind])
    ]
    game = workspace.catalogs_or_default[0].game
    return render(
        template,
        session,
        groups=groups,
        problems=linked,
        left_out=problems.left_out,
        counts=Counter((one.link, one.problem.severity) for one in linked),
        game=game,
        default_kind=kinds_of(game, armies)[0],
        folder=files.real_path(session.folder),
        files=editable_files(session),
    )


def start(session: Session, request: Request) -> ActionResult:
    if session.has_project or session.path.suffix.lower() == ".gk":
        raise DiagnosticError("file-exists", "A project cannot be started here.", str(session.path))
    creation.create_project(
        session.path, request.get("name"), with_samples=bool(request.get("samples"))
    )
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
