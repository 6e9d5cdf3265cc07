"""The project's problems, for the pages that work on all of it."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

from gkdsl import pipeline
from gkdsl.model.diagnostic import Diagnostic, Problems
from gkdsl.studio.http import Response
from gkdsl.studio.pages.source import LinkedProblem, placed
from gkdsl.studio.rendering import rendered
from gkdsl.studio.session import Session

# Those of a download travel in a header, which has only so much room.
_MOST_SHOWN = 20


def checked(session: Session) -> Problems:
    """Having no project is no problem here: the library can be used without one."""
    problems = Problems()
    if session.has_project:
        session.workspace.check(problems)
    return problems


def guarded(
    session: Session, problems: Problems, whole_project: bool
) -> AbstractContextManager[object]:
    """Stops the work if an error could change its result."""
    if not session.has_project:
        return session.workspace.collecting(problems)
    return pipeline.checked(session.workspace, problems, whole_project)


def errors(session: Session) -> list[LinkedProblem]:
    return [placed(session, one) for one in checked(session).in_order() if one.severity == "error"]


def listed(session: Session, found: Iterable[Diagnostic], heading: str = "") -> Response:
    """For a form's notes."""
    problems = [placed(session, one) for one in found]
    shown, more = problems[:_MOST_SHOWN], len(problems[_MOST_SHOWN:])
    return rendered("findings", session, heading=heading, problems=shown, more=more)


def stopped(session: Session, problems: Problems) -> Response:
    found = (one for one in problems.in_order() if one.severity == "error")
    return listed(session, found, "This must be fixed first.")._replace(status=422)
