"""A record's text, or a whole file's, with its problems highlighted."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from gkdsl.editing import event_logs
from gkdsl.editing.history import StaleFileError
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, Problems
from gkdsl.model.span import Source, Span
from gkdsl.model.unit import Unit
from gkdsl.studio.http import ActionResult, Request, Response
from gkdsl.studio.pages import sidebar
from gkdsl.studio.render import render
from gkdsl.studio.session import Session, etag_of
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.edits import (
    editable_field_lines,
    record_text,
    replace_record,
    with_unix_line_ends,
)
from gkdsl.syntax.parser import parse
from gkdsl.workspace import files

_STALE_TEXT = (
    "This text has been changed elsewhere.",
    "Discard yours to see it, or save yours in its place.",
)


class Highlight(NamedTuple):
    """A problem in the text that is shown. Its line is 0 if it is somewhere else."""

    problem: Diagnostic
    line: int = 0
    column: int = 0
    length: int = 0


def _highlights(problems: Iterable[Diagnostic], shown: Span) -> list[Highlight]:
    highlights, file = [], shown.source.name
    first_line, first_column = shown.source.position(shown.start)
    for problem in problems:
        at = problem.at
        if isinstance(at, Span) and at.source.name == file and shown.start <= at.start <= shown.end:
            line, column = at.source.position(at.start)
            if line == first_line:
                column -= first_column - 1
            highlights.append(Highlight(problem, line - first_line + 1, column, at.end - at.start))
        else:
            highlights.append(Highlight(problem))
    return highlights


def _full_span(source: Source) -> Span:
    return Span(source, 0, len(source.text))


def show_record(session: Session, request: Request) -> Response:
    catalog, unit = session.unit(request)
    session.workspace.check_record(catalog, unit.record.key, problems := Problems())
    text, heading = record_text(unit.record), sidebar.heading(session, catalog, unit)
    highlights = _highlights(problems.in_order(), unit.record.declaration.span)
    return render("source", session, **heading, text=text, highlights=highlights)


def save_record(session: Session, request: Request) -> ActionResult | Response:
    _, unit = session.own_unit(request)
    editable_field_lines(unit.record.declaration, "")
    if request.get("etag") != etag_of(record_text(unit.record)):
        raise StaleFileError(*_STALE_TEXT)
    source = Source("the text", with_unix_line_ends(request.get("text")).strip())
    if errors := _check_is_one_record(source, unit):
        # Saved as it is, it could swallow the records after it.
        highlights = _highlights(errors, _full_span(source))
        return render("unsaved", session, highlights=highlights)._replace(status=422)
    label, group = f"the change to {unit.name}", request.undo_group(request.get("record"))
    texts = session.workspace.texts_after(replace_record(unit.record, source.saved))
    session.save(label, texts, request.here, group, being_typed=unit.record)
    return ActionResult()


def _check_is_one_record(source: Source, unit: Unit) -> list[Diagnostic]:
    tree = parse(source)
    if tree.mistakes:
        return list(tree.mistakes)
    if [declaration.span for declaration in tree.declarations] != [_full_span(source)]:
        hint = "A comment goes inside its braces. For anything more, open the whole file."
        return [Diagnostic("syntax", "This text must be one record, and nothing else.", hint=hint)]
    [declaration] = tree.declarations
    if (declaration.kind.text, declaration.id.text) != unit.record.key:
        message = f"This must still start with `{unit.kind} {unit.id}`."
        hint = "“Change id” changes it everywhere that it is used."
        return [Diagnostic("bad-id", message, declaration.id.span, hint)]
    return []


def _requested_file(session: Session, request: Request) -> tuple[Path, Source]:
    if not (path := session.editable_files.get(request.get("name"))):
        raise DiagnosticError("no-such-file", "The project has no such file.")
    return path, decode(str(path), files.read(path))


def show_file(session: Session, request: Request) -> Response:
    path, source = _requested_file(session, request)
    name, text = request.get("name"), with_unix_line_ends(source.saved)
    must_record = _must_record_first(session, path)
    session.workspace.check(problems := Problems())
    here = [one for one in _highlights(problems.in_order(), _full_span(source)) if one.line]
    return render("file", session, name=name, text=text, highlights=here, must_record=must_record)


def save_file(session: Session, request: Request) -> ActionResult:
    path, source = _requested_file(session, request)
    if request.get("etag") != etag_of(with_unix_line_ends(source.saved)):
        raise StaleFileError(*_STALE_TEXT)
    text = with_unix_line_ends(request.get("text")).replace("\n", source.line_end)
    if "\0" in text:
        raise DiagnosticError("encoding", "Text cannot hold the invisible character U+0000.")
    group = request.undo_group(path)
    session.save(f"the change to {path.name}", {path: text}, request.here, group, being_typed=path)
    return ActionResult()


def _must_record_first(session: Session, path: Path) -> bool:
    """Whether the file has a campaign to record. That cannot be done while it is typed in."""
    last = session.history.done[-1].topic if session.history.done else None
    if isinstance(last, tuple) and path in last:
        return False  # the campaign is being typed in here
    updated = event_logs.with_log_updates(session.workspace, {})
    return files.real_path(path) in map(files.real_path, updated)


def record_campaigns(session: Session, request: Request) -> ActionResult:
    session.save("recording the campaigns", {}, request.here)
    return ActionResult("Recorded")
