"""Finds where records and their lines begin and end, without reading them.

The grammar then reads each piece, so a line that was met before costs nothing, a library's record
waits until it is needed, and a mistake spoils only its own record.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.model.span import Source, Span

# A wrong cut, as inside curly quotes, only gives a piece that the grammar rejects, and recovery
# then reads that record. The tests compare the result with that of the grammar alone.
_TEXT = r'"(?:[^"\\\n]++|\\.|\n(?![^\S\n]*+\}))*+"'
_COMMENT = r"#[^\n]*+"
_GAP = rf"(?:[\s\u200b\ufeff]++|{_COMMENT})*+"
_SKIP = re.compile(_GAP).match
_RECORD = re.compile(
    rf'((?:[^"#\n{{}}]++|{_TEXT})++)(?:\s*+(\{{(?:[^"#{{}}]++|{_TEXT}|{_COMMENT})*+\}})'
    # With no braces, what follows must not look as if it belonged to this record.
    rf'|(?![^#\n])(?!{_GAP}(?:\{{|[^"#\n{{:=]*+[:=])))'
).match
_LIST = rf'\s*+\[(?:[^"#\[\]]++|{_TEXT}|{_COMMENT})*+\]'
_LINES = re.compile(rf'{_GAP}((?:[^"#\n\[\],]++|{_TEXT}|,{_GAP}|{_LIST})++|.|\Z)').finditer


class Outline(NamedTuple):
    """The places of a record's first line and of its body."""

    header: Span
    braces: Span | None

    @property
    def end(self) -> int:
        return (self.braces or self.header).end

    @property
    def text(self) -> str:
        source, start, _ = self.header
        return source.text[start : self.end].rstrip(" \t")

    def lines(self) -> list[tuple[str, int]]:
        """The text of each field's line, and its offset from the record's start."""
        if not self.braces:
            return []
        source, start, end = self.braces
        found, top = _LINES(source.text, start + 1, end - 1), self.header.start
        return [(m[1], m.start(1) - top) for m in found if m[1]]


def next_start(source: Source, position: int) -> int:
    """The offset of the next thing that is not space or a comment."""
    found = _SKIP(source.text, position)
    assert found
    return found.end()


def outline_at(source: Source, start: int) -> Outline | None:
    """The record that starts at an offset, or None if the text there does not look like one."""
    found = _RECORD(source.text, start)
    if not found:
        return None
    braces = source.span(*found.span(2)) if found.start(2) >= 0 else None
    return Outline(source.span(start, found.end(1)), braces)


def outlines(source: Source) -> Iterator[Outline]:
    """The records of a file that is known to have no errors."""
    position = 0
    while found := outline_at(source, next_start(source, position)):
        yield found
        position = found.end
