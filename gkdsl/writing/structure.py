"""A source's outline and folds, its layout made tidy, and a search of every record by name."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from gkdsl.games import GAMES
from gkdsl.model.declaration import Declaration, Line
from gkdsl.model.span import Span
from gkdsl.resolve.declared import Declared
from gkdsl.syntax.formatter import formatted
from gkdsl.syntax.replacing import Replacement, smallest, starts_a_line
from gkdsl.workspace.workspace import Workspace
from gkdsl.writing.document import Document


class Heading(NamedTuple):
    name: str
    detail: str
    at: Span  # its name
    whole: Span
    inside: tuple["Heading", ...] = ()


class Fold(NamedTuple):
    first: int  # lines, from 1
    last: int
    is_a_comment: bool = False


def outline(document: Document) -> Iterator[Heading]:
    for record in document.records:
        found, unit = record.declaration, document.unit(record)
        is_priced = unit and unit.cost and not unit.record.faulty
        cost = f"{document.catalog.game.points} {unit.cost}" if unit and is_priced else ""
        detail = " · ".join(filter(None, [record.kind, display_name(found), cost]))
        fields = tuple(map(_field, found.lines))
        yield Heading(record.id, detail, found.id.span, found.span, fields)


def _field(line: Line) -> Heading:
    entry = line.entry
    label = line.place((entry.verb or entry.field).span.through(entry.field.span))
    value = "" if entry.broken else " ".join(line.value_span.text[:200].split())
    return Heading(label.text, value[:60] + "…" * (len(value) > 60), label, line.span)


def display_name(declaration: Declaration) -> str:
    return " ".join(declaration.name.text.split()) if declaration.name else ""


def folds(document: Document) -> Iterator[Fold]:
    """A closing bracket stays in sight."""
    source = document.source
    for declaration in document.tree.declarations:
        for span in (declaration.span, *(line.span for line in declaration.lines)):
            closer = span._replace(start=span.end - 1)
            is_closed = closer.text in ("}", "]") and starts_a_line(closer)
            first, last = source.position(span.start)[0], source.position(closer.start)[0]
            yield from [Fold(first, last - is_closed)] * (last - is_closed > first)
    alone = filter(starts_a_line, document.tree.comments())
    lines = enumerate(source.position(comment.start)[0] for comment in alone)
    for _, run in groupby(lines, key=lambda pair: pair[1] - pair[0]):
        first, *others = (line for _, line in run)
        yield from (Fold(first, last, True) for last in others[-1:])


def tidied(document: Document) -> list[Replacement]:
    """As `fmt` does, which leaves a file with a syntax error alone."""
    whole = Span(document.source, 0, len(document.source.text))
    return [] if document.tree.mistakes else smallest(whole, formatted(document.tree))


def search(workspace: Workspace, words: str) -> Iterator[Declared]:
    """By id, name and kind. With no words, just the project's own."""
    wanted = words.casefold().split()
    for game in workspace.own_games or GAMES[:1]:
        names = workspace.catalog(game).names
        for one in names.all(names.kinds):
            if wanted or one.layer.is_project:
                text = f"{one.id} {one.kind} {display_name(one.declaration)}".casefold()
                yield from [one] * all(word in text for word in wanted)
