"""A record's text, or a whole file's, with its problems marked."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gkdsl.editing import events
from gkdsl.editing.history import StaleFileError
from gkdsl.editing.trials import plain_lines, rewritten, text_of
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, Problems
from gkdsl.model.span import Source, Span
from gkdsl.model.unit import Unit
from gkdsl.studio.http import Done, Request, Response, address
from gkdsl.studio.pages import sidebar
from gkdsl.studio.rendering import rendered
from gkdsl.studio.session import Session, design_page, mark_of
from gkdsl.syntax import edits
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.parser import parse
from gkdsl.workspace import files

_CHANGED = (
    "This text has been changed elsewhere.",
    "Discard yours to see it, or save yours in its place.",
)


class LinkedProblem(NamedTuple):
    problem: Diagnostic
    link: str  # the page on which it can be mended, if any
    label: str


class Marked(NamedTuple):
    """A problem in the text that is shown. Its line is 0 if it is somewhere else."""

    problem: Diagnostic
    line: int = 0
    column: int = 0
    length: int = 0


def editable(session: Session) -> dict[str, Path]:
    """The project's own files of text, by name. A request can name no other."""
    project = session.workspace.project
    own = [
        path for path, layer in {**project.sources, **project.tables}.items() if layer.is_project
    ]
    return {session.name_of(path): path for path in filter(None, [project.settings.file, *own])}


def placed(session: Session, problem: Diagnostic) -> LinkedProblem:
    at, workspace = problem.at, session.workspace
    if isinstance(at, str):
        return LinkedProblem(problem, "", at)
    file, name = workspace.source(Path(at.source.name)), session.name_of(Path(at.source.name))
    for game, found in file.declared.items() if file and problem.code != "syntax" else ():
        for declared in found:
            catalog, span = workspace.catalog(game), declared.declaration.span
            is_open = declared.kind and catalog.names.find(declared.key) is declared
            if span.start <= at.start < span.end and is_open and not declared.is_a_guess:
                return LinkedProblem(
                    problem, design_page(catalog, declared.key), catalog.record(declared.key).name
                )
    link = address("/file", name=name) if name in editable(session) else ""
    return LinkedProblem(problem, link, f"{name}, line {at.source.position(at.start)[0]}")


def _marked(problems: Iterable[Diagnostic], shown: Span) -> list[Marked]:
    found, (first_line, first_column) = [], shown.source.position(shown.start)
    for problem in problems:
        at = problem.at
        if (
            isinstance(at, Span)
            and at.source.name == shown.source.name
            and shown.start <= at.start <= shown.end
        ):
            line, column = at.source.position(at.start)
            column -= (first_column - 1) * (line == first_line)
            found.append(Marked(problem, line - first_line + 1, column, at.end - at.start))
        else:
            found.append(Marked(problem))
    return found


def _whole(source: Source) -> Span:
    return Span(source, 0, len(source.text))


def show_record(session: Session, request: Request) -> Response:
    catalog, unit = session.unit(request)
    session.workspace.check_record(catalog, unit.record.key, problems := Problems())
    text, declaration = text_of(unit.record), unit.record.declaration
    return rendered(
        "source",
        session,
        **sidebar.heading(session, catalog, unit),
        is_readable=edits.is_readable(declaration),
        text=text,
        mark=mark_of(text),
        marked=_marked(problems.in_order(), declaration.span),
    )


def save_record(session: Session, request: Request) -> Done | Response:
    _, unit = session.own_unit(request)
    edits.lines_for(unit.record.declaration, "")
    if request("mark") != mark_of(text_of(unit.record)):
        raise StaleFileError(*_CHANGED)
    source = Source("the text", plain_lines(request("text")).strip())
    if found := _not_this_record(source, unit):
        # Saved as it is, it could swallow the records after it.
        return rendered("unsaved", session, marked=_marked(found, _whole(source)))._replace(
            status=422
        )
    places, topic = (request.here, request.here), request.topic(request("record"))
    edit = rewritten(unit.record, source.saved)
    session.edit(f"the change to {unit.name}", edit, places, topic, being_typed=unit.record)
    return Done()


def _not_this_record(source: Source, unit: Unit) -> list[Diagnostic]:
    tree = parse(source)
    if tree.mistakes:
        return list(tree.mistakes)
    if [found.span for found in tree.declarations] != [_whole(source)]:
        hint = "A comment goes inside its braces. For anything more, open the whole file."
        return [Diagnostic("syntax", "This text must be one record, and nothing else.", hint=hint)]
    if ((found := tree.declarations[0]).kind.text, found.id.text) != unit.record.key:
        message = f"This must still start with `{unit.kind} {unit.id}`."
        return [Diagnostic("bad-id", message, found.id.span, "Rename changes its id in every use.")]
    return []


def _file(session: Session, request: Request) -> tuple[Path, Source]:
    if not (path := editable(session).get(request("name"))):
        raise DiagnosticError("no-such-file", "The project has no such file.")
    return path, decode(str(path), files.read(path))


def show_file(session: Session, request: Request) -> Response:
    path, source = _file(session, request)
    must_record = _must_record_first(session, path)
    session.workspace.check(problems := Problems())
    marked, text = _marked(problems.in_order(), _whole(source)), plain_lines(source.saved)
    found = [one for one in marked if one.line]
    return rendered(
        "file",
        session,
        name=request("name"),
        text=text,
        mark=mark_of(text),
        marked=found,
        must_record=must_record,
    )


def save_file(session: Session, request: Request) -> Done:
    path, source = _file(session, request)
    if request("mark") != mark_of(plain_lines(source.saved)):
        raise StaleFileError(*_CHANGED)
    text = plain_lines(request("text")).replace("\n", source.line_end)
    if "\0" in text:
        raise DiagnosticError("encoding", "Text cannot hold the invisible character U+0000.")
    places, topic = (request.here, request.here), request.topic(path)
    session.save(f"the change to {path.name}", {path: text}, places, topic, being_typed=path)
    return Done()


def _must_record_first(session: Session, path: Path) -> bool:
    """A campaign's record cannot be written into a text while that is typed, so it goes before."""
    last = session.history.done[-1].topic if session.history.done else None
    if isinstance(last, tuple) and path in last:
        return False  # the campaign is being typed in here
    return files.real(path) in map(files.real, events.with_logs(session.workspace, {}))


def record_campaigns(session: Session, request: Request) -> Done:
    session.save("recording the campaigns", {}, (request.here, request.here))
    return Done("Recorded")
