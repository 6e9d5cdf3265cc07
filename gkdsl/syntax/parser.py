"""Parses a file. outline.py cuts it into pieces, the grammar reads each, and recovery.py the rest.

Every part of the tree has its place in the text, so an edit or the formatter loses nothing.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lark import UnexpectedInput

from gkdsl.model.declaration import Declaration, SourceLine
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError
from gkdsl.model.span import Anchor, AnchoredSpan, Source, Span, new_tuple
from gkdsl.syntax import grammar, outline
from gkdsl.syntax.builder import with_body

# Anything that may be a record's first line. What follows its brace is a field.
_HEADER = re.compile(r'(?im)^(?:.*\{(?!.*\bextends\b)|.*\bextends\b.*|[^\S\n]*\w+ +[\w-]+ *")')
_WORD = re.compile(r"[\w-]+")


class SyntaxTree(NamedTuple):
    """A parsed file. Between its parts there are only space, punctuation and comments."""

    source: Source
    declarations: tuple[Declaration, ...]
    mistakes: tuple[Diagnostic, ...]

    def comments(self) -> list[Span]:
        return grammar.comments(Span(self.source, 0, len(self.source.text)))


def parse(source: Source, earlier: SyntaxTree | None = None) -> SyntaxTree:
    """Every declaration that can be read, with each syntax error reported once.

    Records whose text is the same are moved here from `earlier`, which is then of no more use.
    """
    unchanged = {
        one.span.text: (one, one.span.anchor)
        for one in (earlier.declarations if earlier else ())
        if isinstance(one.span, AnchoredSpan) and not one.broken
    }
    declarations: list[Declaration] = []
    recovery = None
    position = 0
    while (start := outline.next_start(source, position)) < len(source.text):
        if found := _valid_record(source, start, unchanged):
            declarations.append(found)
            position = found.span.end
        else:
            from gkdsl.syntax.recovery import Recovery

            recovery = recovery or Recovery(source)
            position = recovery.read_record(start, declarations)
    return SyntaxTree(source, tuple(declarations), tuple(recovery.mistakes) if recovery else ())


def _valid_record(
    source: Source, start: int, unchanged: dict[str, tuple[Declaration, Anchor]]
) -> Declaration | None:
    found = outline.outline_at(source, start)
    if found and unchanged and (known := unchanged.pop(found.text, None)):
        declaration, anchor = known
        anchor.source, anchor.offset = source, start
        return declaration
    try:
        return found and read(found)
    except (UnexpectedInput, DiagnosticError):
        return None


def read(found: outline.Outline) -> Declaration:
    """Parses one outlined record, and raises if it has a syntax error."""
    anchor = Anchor(found.header.source, found.header.start)
    header = grammar.parse_header(found.header.text, anchor)
    if not found.braces:
        return header
    lines = [
        new_tuple(SourceLine, (grammar.parse_entry(text), anchor, start))
        for text, start in found.lines()
    ]
    return with_body(header, tuple(lines), anchor.attach(found.braces))


def hidden_ids(tree: SyntaxTree, offsets: Iterable[int]) -> Iterator[str]:
    """The ids that syntax errors at these offsets may be hiding.

    They are the id of the record around each, and any word near it that may be part of another
    record's first line. Quoted text counts, since the error may be a missing quote.
    """
    text, declarations = tree.source.text, tree.declarations
    bounds = [0, *(declaration.span.start for declaration in declarations), len(text)]
    starts = bounds[1:-1]
    for number in {bisect_right(starts, offset) for offset in offsets}:
        start, end = bounds[number], bounds[number + 1]
        if number:
            declaration = declarations[number - 1]
            yield declaration.id.text
            start = (declaration.parent or declaration.name or declaration.id).span.end
        for header in _HEADER.findall(text[start:end]):
            yield from _WORD.findall(header.lower())
