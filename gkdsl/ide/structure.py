"""A source's outline, folds and colours, and its formatting."""

from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from gkdsl.games.interface import Scope
from gkdsl.ide.document import Document, mentions_in
from gkdsl.model.declaration import Declaration, SourceLine
from gkdsl.model.span import Source, Span
from gkdsl.resolve.declarations import Declared
from gkdsl.resolve.list_edits import VERBS
from gkdsl.syntax.formatter import format_tree
from gkdsl.syntax.replacements import Replacement, minimal_replacement, starts_a_line
from gkdsl.syntax.tokens import Token, tokenize
from gkdsl.workspace.catalog import Catalog

_IdRole = Literal["declared", "record", "library"]
Role = Literal["comment", "text", "number", "keyword", "field", "argument", "choice", _IdRole]
_Ids = tuple[tuple[int, _IdRole], ...]  # by their offsets in a record
# An editor asks for the whole outline after every edit, and fields are most of it.
_MAX_RECORDS_WITH_FIELDS = 250


class Piece(NamedTuple):
    """A record and the text below it, with all that decides its colours."""

    text: str
    ids: _Ids = ()


def pieces(document: Document) -> Iterator[Piece]:
    """The whole of a source, in order."""
    catalog, text = document.catalog, document.source.text
    records = {id(record.declaration): record for record in document.records}
    declarations = document.tree.declarations
    starts = [*(declaration.span.start for declaration in declarations), len(text)]
    yield Piece(text[: starts[0]])
    for declaration, (start, end) in zip(declarations, pairwise(starts), strict=True):
        record = records.get(id(declaration))
        yield Piece(text[start:end], catalog.once(_ids, catalog, record) if record else ())


def _ids(_scope: Scope, catalog: Catalog, record: Declared) -> _Ids:
    top = record.declaration.span.start
    found: dict[int, _IdRole] = {record.declaration.id.span.start - top: "declared"}
    for key, at in mentions_in(catalog, record):
        named = catalog.names.find(key)
        found[at.start - top] = "library" if named and named.layer.is_library else "record"
    return tuple(found.items())


def roles(piece: Piece) -> Iterator[tuple[Span, Role]]:
    """The role of each token that an editor colours, in order. The spans are in the piece."""
    ids = dict(piece.ids)
    for token in tokenize(Source("", piece.text).span(0, len(piece.text))):
        if token.kind == "word":
            yield token.span, _role_of_word(token, ids)
        elif token.kind in ("number", "count") or token.span.text == "?":
            yield token.span, "number"
        elif token.kind == "comment":
            yield token.span, "comment"
        elif token.kind == "text":
            yield token.span, "text"


def _role_of_word(token: Token, ids: Mapping[int, _IdRole]) -> Role:
    context, word = token.context, token.span.text.lower()
    if token.span.start in ids:
        return ids[token.span.start]
    if context.part == "heading":
        return "keyword" if not context.words or word == "extends" else "choice"
    if context.part == "label":
        return "keyword" if word in VERBS and not token.has_a_colon else "field"
    if context.brackets and token.has_a_colon:
        return "argument"
    is_ours = word in ("none", "all") or (word == "to" and not context.starts_a_value)
    return "keyword" if is_ours else "choice"


class Symbol(NamedTuple):
    name: str
    detail: str
    name_span: Span
    span: Span
    children: tuple["Symbol", ...] = ()


class Fold(NamedTuple):
    first: int  # lines, from 1
    last: int
    is_a_comment: bool = False


def outline(document: Document) -> Iterator[Symbol]:
    records = document.records
    for record in records:
        found, unit = record.declaration, document.unit(record)
        is_priced = unit and unit.cost and not unit.record.faulty
        cost = f"{document.catalog.game.points} {unit.cost}" if unit and is_priced else ""
        detail = " · ".join(filter(None, [record.kind, display_name(found), cost]))
        fields = tuple(map(_field, found.lines)) if len(records) <= _MAX_RECORDS_WITH_FIELDS else ()
        yield Symbol(record.id, detail, found.id.span, found.span, fields)


def _field(line: SourceLine) -> Symbol:
    entry = line.entry
    label = line.place((entry.verb or entry.field).span.through(entry.field.span))
    value = "" if entry.broken else " ".join(line.value_span.text[:200].split())
    return Symbol(label.text, f"{value[:60]}…" if len(value) > 60 else value, label, line.span)


def display_name(declaration: Declaration) -> str:
    return " ".join(declaration.name.text.split()) if declaration.name else ""


def folds(document: Document) -> Iterator[Fold]:
    """The records, lists and comments that can be folded. A closing bracket stays in sight."""
    source = document.source
    for declaration in document.tree.declarations:
        long_lines = [line.span for line in declaration.lines if "\n" in line.entry.span.text]
        for _, start, end in (declaration.span, *long_lines):
            closer = source.span(end - 1, end)
            is_closed = closer.text in ("}", "]") and starts_a_line(closer)
            first, last = source.position(start)[0], source.position(closer.start)[0]
            if is_closed:
                last -= 1
            if last > first:
                yield Fold(first, last)
    alone = filter(starts_a_line, document.tree.comments())
    lines = enumerate(source.position(comment.start)[0] for comment in alone)
    for _, run in groupby(lines, key=lambda pair: pair[1] - pair[0]):
        first, *others = (line for _, line in run)
        if others:
            yield Fold(first, others[-1], is_a_comment=True)


def formatting_edits(document: Document) -> list[Replacement]:
    """The edits that `fmt` would make. It leaves a file with a syntax error alone."""
    if document.tree.mistakes:
        return []
    everything = Span(document.source, 0, len(document.source.text))
    return minimal_replacement(everything, format_tree(document.tree))
