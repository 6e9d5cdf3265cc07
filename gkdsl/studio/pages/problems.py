"""The project's problems, for the pages that work on all of it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager

from gkdsl import pipeline
from gkdsl.model.diagnostic import Diagnostic, Problems
from gkdsl.studio.http import Response
from gkdsl.studio.render import render
from gkdsl.studio.session import Session

# A download's problems travel in a header, which has only so much room.
_MAX_SHOWN = 20


def stop_on_errors(
    session: Session, problems: Problems, whole_project: bool
) -> AbstractContextManager[object]:
    """Stops the work if an error could change its result."""
    if not session.has_project:
        return session.workspace.collecting(problems)
    return pipeline.checked(session.workspace, problems, whole_project)


def errors_in(problems: Problems) -> list[Diagnostic]:
    return [one for one in problems.in_order() if one.severity == "error"]


def render_problems(session: Session, problems: Sequence[Diagnostic], heading: str) -> Response:
    """A list of problems, to show beside a form."""
    shown, more = problems[:_MAX_SHOWN], len(problems[_MAX_SHOWN:])
    return render("problem_list", session, heading=heading, problems=shown, more=more)


def render_blocking_errors(session: Session, problems: Problems) -> Response:
    """The answer to an action that the project's errors have stopped."""
    response = render_problems(session, errors_in(problems), "This must be fixed first.")
    return response._replace(status=422)
