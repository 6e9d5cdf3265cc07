"""Decides which of a project's errors stop a job: only those that could change its result."""

from collections.abc import Hashable, Iterable, Iterator, Set
from pathlib import Path

from gkdsl.model.diagnostic import AlreadyReported, Diagnostic, DiagnosticList
from gkdsl.model.span import Span
from gkdsl.model.wording import ID
from gkdsl.rules import rulebook
from gkdsl.rules.rulebook import COEFFICIENTS
from gkdsl.syntax.parser import hidden_ids
from gkdsl.workspace.sources import SourceFile
from gkdsl.workspace.workspace import BOOK, Workspace


def affected_by_errors(workspace: Workspace, whole_project: bool) -> tuple[Set[Hashable], Set[str]]:
    """The memo keys and the table names that errors make unreliable.

    Raises AlreadyReported if an error could affect everything.
    """
    facts: set[Hashable] = set()
    for file in workspace.sources:
        workspace.check_file(file, found := DiagnosticList())
        if _errors(found.all):
            if whole_project and file.layer.is_project:
                raise AlreadyReported
            facts.update(_unreadable_ids(file), _faulty_ids(workspace, file))
    facts.update(id_ for id_, clash in workspace.clashes() if clash.severity == "error")
    facts.update([("kinds", id_) for id_ in facts if isinstance(id_, str)])
    workspace.check_book(found := DiagnosticList())
    if _errors(found.all):
        facts.add(BOOK)
    workspace.check_project(found := DiagnosticList())
    return facts, {_table_at_fault(workspace, error) for error in _errors(found.all)}


def as_unrelated(problem: Diagnostic) -> Diagnostic:
    """Turns an error that did not stop the job into a warning."""
    if problem.severity != "error":
        return problem
    hint = problem.hint, "This error does not affect what you asked for."
    return problem._replace(severity="warning", hint=hint)


def _errors(found: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [one for one in found if one.severity == "error"]


def _unreadable_ids(file: SourceFile) -> Iterator[Hashable]:
    """The memo keys of whatever a file's syntax errors may be hiding."""
    errors = _errors(file.problems)
    if file.tree is None or any(error.code == "bad-game" for error in errors):
        raise AlreadyReported
    offsets = [error.at.start for error in errors if isinstance(error.at, Span)]
    for word in hidden_ids(file.tree, offsets):
        if word == "game":
            raise AlreadyReported
        # The word may be a kind, whose list of ids then lacks one.
        yield from (word, ("ids", word))


def _faulty_ids(workspace: Workspace, file: SourceFile) -> Iterator[str]:
    for catalog, key in workspace.records_in(file):
        workspace.check_record(catalog, key, found := DiagnosticList())
        if _errors(found.all):
            yield key[1]


def _table_at_fault(workspace: Workspace, error: Diagnostic) -> str:
    """The table that has this error. Raises for any other error, which could affect everything."""
    path = Path(error.at.source.name if isinstance(error.at, Span) else error.at)
    name = path.stem.lower()
    is_a_table = path in workspace.project.tables and ID.fullmatch(name)
    if not is_a_table or name in (COEFFICIENTS, rulebook.CALIBRATION_NAME):
        raise AlreadyReported
    return name
