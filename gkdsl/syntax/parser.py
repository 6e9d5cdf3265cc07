"""Source text to a tree that loses nothing: every part has its true place in the text."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lark import UnexpectedInput

from gkdsl.model.declaration import Declaration, SourceLine
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError
from gkdsl.model.span import Source, Span
from gkdsl.syntax import engine, outline
from gkdsl.syntax.builder import with_body
from gkdsl.syntax.engine import comments

# All that may be a record's first line. What follows its brace is a field.
_HEADER = re.compile(r'(?im)^(?:.*\{(?!.*\bextends\b)|.*\bextends\b.*|[^\S\n]*\w+ +[\w-]+ *")')
_WORD = re.compile(r"[\w-]+")


class SyntaxTree(NamedTuple):
    """All that lies between its parts is space, punctuation and comments."""

    source: Source
    declarations: tuple[Declaration, ...]
    mistakes: tuple[Diagnostic, ...]

    def comments(self) -> list[Span]:
        return comments(Span(self.source, 0, len(self.source.text)))


def parse(source: Source) -> SyntaxTree:
    """Every declaration that can be read, with each syntax error reported once."""
    declarations: list[Declaration] = []
    recovery = None
    position = 0
    while (start := outline.next_start(source, position)) < len(source.text):
        if found := _sound_record(source, start):
            declarations.append(found)
            position = found.span.end
        else:
            from gkdsl.syntax.recovery import Recovery

            recovery = recovery or Recovery(source)
            position = recovery.read_on(start, declarations)
    return SyntaxTree(source, tuple(declarations), tuple(recovery.mistakes) if recovery else ())


def _sound_record(source: Source, start: int) -> Declaration | None:
    found = outline.outline_at(source, start)
    try:
        return found and read(found)
    except (UnexpectedInput, DiagnosticError):
        return None


def read(found: outline.Outline) -> Declaration:
    """A record that is known to be sound."""
    header, source = engine.header(found.header), found.header.source
    if not found.braces:
        return header
    lines = [SourceLine(engine.entry(text), source, start) for text, start in found.lines()]
    return with_body(header, tuple(lines), found.braces)


def hidden_ids(tree: SyntaxTree, offsets: Iterable[int]) -> Iterator[str]:
    """For mistakes at these offsets: the id of the record around each, and any word near it that
    may belong to another record's first line. Quoted text counts, as a quote may be the mistake.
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
