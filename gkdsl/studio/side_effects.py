"""The problems that the studio's changes have caused away from the page that they were made on."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from gkdsl.model.diagnostic import Diagnostic, DiagnosticList
from gkdsl.model.span import Source, Span
from gkdsl.studio.http import Request, address
from gkdsl.studio.pages.source import LinkedProblem, placed
from gkdsl.studio.session import Session

_MOST_SHOWN = 20


class ProblemKey(NamedTuple):
    """Tells a problem from others, and lasts while the text around it moves."""

    code: str
    message: str
    file: str
    record: str


def problems(session: Session) -> dict[ProblemKey, Diagnostic]:
    """All the project's errors and warnings."""
    found = DiagnosticList()
    if session.has_project:
        session.workspace.check(found)
    records: dict[Source, list[tuple[int, str]]] = {}

    def place(at: Span | str) -> tuple[str, str]:
        if isinstance(at, str):
            return at, ""
        if at.source not in records:
            file = session.workspace.source(Path(at.source.name))
            declared = file.tree.declarations if file and file.tree else ()
            starts = [(one.span.start, f"{one.kind.text} {one.id.text}") for one in declared]
            records[at.source] = [(0, ""), *starts]
        index = bisect_right(records[at.source], at.start, key=lambda start: start[0])
        return at.source.name, records[at.source][index - 1][1]

    return {
        ProblemKey(one.code, one.message, *place(one.at)): one
        for one in found.all
        if one.severity != "note"
    }


def note(session: Session, before: Mapping[ProblemKey, Diagnostic], page: Request) -> None:
    """After a change, which ends on this page. `before` are the problems that it began with."""
    after = problems(session)
    # A problem that has only moved, as with a new id, is not a new one.
    more = Counter(key[:2] for key in after) - Counter(key[:2] for key in before)
    new = {key: one for key, one in after.items() if key not in before and key[:2] in more}
    session.caused = (session.caused & after.keys()) | _not_on(session, page, new).keys()


def shown(session: Session, page: Request) -> tuple[list[LinkedProblem], int]:
    """The first of those that are still there, with errors first, and how many there are."""
    if not session.caused:
        return [], 0
    left = {key: one for key, one in problems(session).items() if key in session.caused}
    found = sorted(_not_on(session, page, left).values(), key=lambda one: one.severity != "error")
    return [placed(session, one) for one in found[:_MOST_SHOWN]], len(found)


def _not_on(
    session: Session, page: Request, found: Mapping[ProblemKey, Diagnostic]
) -> Mapping[ProblemKey, Diagnostic]:
    """Without those that the page shows at their own fields or lines."""
    if page.path == "/file":
        link = address("/file", name=page("name"))
        return {key: one for key, one in found.items() if placed(session, one).link != link}
    if not (found and page.path in ("/design", "/source")):
        return found
    own = DiagnosticList()
    with own.catching():
        catalog, unit = session.unit(page)
        session.workspace.check_record(catalog, unit.record.key, own)
        span = unit.record.declaration.span
        marked = {one[:3] for one in own.all if span.holds(one.at)}
        return {key: one for key, one in found.items() if one[:3] not in marked}
    return found
