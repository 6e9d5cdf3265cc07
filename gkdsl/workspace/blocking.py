"""Which of a project's errors block a piece of work: those that could change its result."""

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


def find_doubts(workspace: Workspace, whole_project: bool) -> tuple[Set[Hashable], Set[str]]:
    """The memo's facts and the tables that errors put in doubt. Stops if that is all of them."""
    facts: set[Hashable] = set()
    for file in workspace.sources:
        workspace.check_file(file, found := DiagnosticList())
        if _errors(found.all):
            if whole_project and file.layer.is_project:
                raise AlreadyReported
            facts.update(_unreadable_ids(file), _faulty_ids(workspace, file))
    facts.update(id_ for id_, clash in workspace.clashes() if clash.severity == "error")
    workspace.check_book(found := DiagnosticList())
    if _errors(found.all):
        facts.add(BOOK)
    workspace.check_project(found := DiagnosticList())
    return facts, {_table_at_fault(workspace, error) for error in _errors(found.all)}


def as_unrelated(found: Diagnostic) -> Diagnostic:
    """An error that has not blocked the work, as a warning."""
    if found.severity != "error":
        return found
    hint = found.hint, "This error does not affect what you asked for."
    return found._replace(severity="warning", hint=hint)


def _errors(found: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [one for one in found if one.severity == "error"]


def _unreadable_ids(file: SourceFile) -> Iterator[Hashable]:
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
    for game in filter(file.has_records, file.declared):
        catalog = workspace.catalog(game)
        for declared in file.declared[game]:
            if declared.kind and catalog.names.find(declared.key) is declared:
                workspace.check_record(catalog, declared.key, found := DiagnosticList())
                if _errors(found.all):
                    yield declared.id


def _table_at_fault(workspace: Workspace, error: Diagnostic) -> str:
    """Any other error of the project, as in its settings or its packs, can change everything."""
    path = Path(error.at.source.name if isinstance(error.at, Span) else error.at)
    name = path.stem.lower()
    is_a_table = path in workspace.project.tables and ID.fullmatch(name)
    if not is_a_table or name in (COEFFICIENTS, rulebook.NAME):
        raise AlreadyReported
    return name
