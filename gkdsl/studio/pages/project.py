"""The project as a whole: starting it, its records, its problems, and undoing."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby
from typing import Any

from gkdsl import games
from gkdsl.model.diagnostic import Problems, Refusal
from gkdsl.studio.exchange import Done, Request, Response
from gkdsl.studio.pages.source import editable, placed
from gkdsl.studio.rendering import rendered
from gkdsl.studio.session import Session
from gkdsl.workspace import files, starting


def shell(session: Session, _request: Request) -> Response:
    return rendered("shell", session)


def units(session: Session, _request: Request) -> Response:
    return _listing(session, "units", lambda game, kind: kind not in game.armies)


def forces(session: Session, _request: Request) -> Response:
    return _listing(session, "forces", lambda game, kind: kind in game.armies)


def _listing(session: Session, template: str, shows: Callable[[Any, str], bool]) -> Response:
    if not session.has_project:
        return rendered("start", session, folder=files.real(session.path))
    workspace, problems = session.workspace, Problems()
    workspace.check(problems)
    found = [placed(session, problem) for problem in problems.in_order()]
    groups = [
        (catalog, catalog.kind(kind), sorted(members, key=lambda unit: unit.name.casefold()))
        for catalog in workspace.catalogs
        for kind, members in groupby(catalog.own, lambda unit: unit.kind)
        if shows(catalog.game, kind)
    ]
    return rendered(
        template,
        session,
        groups=groups,
        problems=found,
        left_out=problems.left_out,
        counts=Counter((one.link, one.problem.severity) for one in found),
        games=[(game, [k for k in game.kinds if shows(game, k)]) for game in map(games.load, games.GAMES)],
        files=editable(session),
    )


def start(session: Session, request: Request) -> Done:
    if session.has_project or session.path.suffix.lower() == ".gk":
        raise Refusal("file-exists", "A project cannot be started here.", str(session.path))
    starting.start(session.path, request("name"), with_samples=bool(request("samples")))
    session.reload()
    return Done("The project is ready", "/units")


def undo(session: Session, _request: Request) -> Done:
    if not session.history.done:
        return Done("There is nothing to undo")
    step = session.history.undo(session.folder)
    session.reload()
    return Done(f"Undone: {step.label}", step.places[0])


def redo(session: Session, _request: Request) -> Done:
    if not session.history.undone:
        return Done("There is nothing to redo")
    step = session.history.redo(session.folder)
    session.reload()
    return Done(f"Redone: {step.label}", step.places[1])
