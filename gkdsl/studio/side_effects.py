"""The problems that the studio's changes have caused away from the page that they were made on."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from gkdsl.model.diagnostic import Diagnostic, DiagnosticList
from gkdsl.model.span import Source, Span
from gkdsl.studio.http import Request, address
from gkdsl.studio.session import Session

_MAX_SHOWN = 20


class ProblemKey(NamedTuple):
    """A problem's identity, which lasts while the text around it moves."""

    code: str
    message: str
    file: str
    record: str


def current_problems(session: Session) -> dict[ProblemKey, Diagnostic]:
    """All the project's errors and warnings."""
    diagnostics = DiagnosticList()
    if session.has_project:
        session.workspace.check(diagnostics)
    records: dict[Source, list[tuple[int, str]]] = {}

    def file_and_record(at: Span | str) -> tuple[str, str]:
        if isinstance(at, str):
            return at, ""
        if at.source not in records:
            file = session.workspace.source(Path(at.source.name))
            declared = file.tree.declarations if file and file.tree else ()
            starts = [(d.span.start, f"{d.kind.text} {d.id.text}") for d in declared]
            records[at.source] = [(0, ""), *starts]
        index = bisect_right(records[at.source], at.start, key=lambda start: start[0])
        return at.source.name, records[at.source][index - 1][1]

    return {
        ProblemKey(problem.code, problem.message, *file_and_record(problem.at)): problem
        for problem in diagnostics.all
        if problem.severity != "note"
    }


def track(session: Session, before: Mapping[ProblemKey, Diagnostic], page: Request) -> None:
    """Remembers the problems that a change has caused. `page` is the one shown after it."""
    after = current_problems(session)
    # A problem that has only moved, as with a new id, is not a new one.
    added = Counter(key[:2] for key in after) - Counter(key[:2] for key in before)
    new = {key: problem for key, problem in after.items() if key not in before and key[:2] in added}
    session.caused_problems &= after.keys()
    session.caused_problems |= _not_shown_on(session, page, new).keys()


def for_banner(session: Session, page: Request) -> tuple[list[Diagnostic], int]:
    """The first few caused problems that remain, with errors first, and their total."""
    if not session.caused_problems:
        return [], 0
    current = current_problems(session)
    remaining = {key: problem for key, problem in current.items() if key in session.caused_problems}
    elsewhere = _not_shown_on(session, page, remaining).values()
    in_order = sorted(elsewhere, key=lambda problem: problem.severity != "error")
    return in_order[:_MAX_SHOWN], len(in_order)


def _not_shown_on(
    session: Session, page: Request, problems: Mapping[ProblemKey, Diagnostic]
) -> Mapping[ProblemKey, Diagnostic]:
    """The problems that the page does not show at their own fields or lines."""
    if page.path == "/file":
        link = address("/file", name=page.get("name"))
        return {key: one for key, one in problems.items() if session.link_to(one)[0] != link}
    if not (problems and page.path in ("/design", "/source")):
        return problems
    own = DiagnosticList()
    with own.catching():
        catalog, unit = session.unit(page)
        session.workspace.check_record(catalog, unit.record.key, own)
        span = unit.record.declaration.span
        on_page = {problem[:3] for problem in own.all if span.contains(problem.at)}
        return {key: problem for key, problem in problems.items() if problem[:3] not in on_page}
    return problems
