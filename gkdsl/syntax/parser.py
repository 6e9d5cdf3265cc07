"""Source text to a tree that loses nothing: every part has its true place in the text."""

from typing import NamedTuple

from lark import UnexpectedInput

from gkdsl.model.declaration import Declaration, Line
from gkdsl.model.diagnostic import Diagnostic, Refusal
from gkdsl.model.span import Source, Span
from gkdsl.syntax import engine, outline
from gkdsl.syntax.builder import with_body
from gkdsl.syntax.engine import comments


class Tree(NamedTuple):
    """All that lies between its parts is space, punctuation and comments."""

    source: Source
    declarations: tuple[Declaration, ...]
    mistakes: tuple[Diagnostic, ...]

    def comments(self) -> list[Span]:
        return comments(Span(self.source, 0, len(self.source.text)))


def parse(source: Source) -> Tree:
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
    return Tree(source, tuple(declarations), tuple(recovery.mistakes) if recovery else ())


def _sound_record(source: Source, start: int) -> Declaration | None:
    found = outline.outline_at(source, start)
    try:
        return found and read(found)
    except (UnexpectedInput, Refusal):
        return None


def read(found: outline.Outline) -> Declaration:
    """A record that is known to be sound."""
    header, source = engine.header(found.header), found.header.source
    if not found.braces:
        return header
    lines = [Line(engine.entry(text), source, start) for text, start in found.lines()]
    return with_body(header, tuple(lines), found.braces)
