"""Finds where records and their lines begin and end, without reading them.

The grammar then reads each piece, so a line that was met before costs nothing, a library's record
waits until it is needed, and a mistake spoils only its own record.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.model.span import Source, Span

# These follow the grammar's terminals. The tests hold the two to the same results.
_TEXT = r'"(?:[^"\\\n]++|\\.)*+"|["“”„](?:[^"“”\\\n]++|\\.|“[^"“”\\\n]*+”(?=[^"“”\n]*+”))*+["“”]'
_COMMENT = r"#[^\n]*+"
_GAP = (
    rf"(?:[ \t\f\u00a0\u2000-\u200b\u202f\u205f\u3000\ufeff]++|{_COMMENT}|\n[\s\u200b\ufeff]*+)*+"
)
_SKIP = re.compile(_GAP).match
_RECORD = re.compile(
    rf'((?:[^"“”„#\n{{}}]++|{_TEXT})++)(?:\s*+(\{{(?:[^"“”„#{{}}]++|{_TEXT}|{_COMMENT})*+\}})'
    # With no braces, what follows must not look as if it belonged to this record.
    rf'|(?![^#\n])(?!{_GAP}(?:\{{|[^"“”„#\n{{:=]*+[:=])))'
).match
_LIST = rf'\s*+\[(?:[^"“”„#\[\]]++|{_TEXT}|{_COMMENT})*+\]'
_LINES = re.compile(rf'{_GAP}((?:[^"“”„#\n\[\],]++|{_TEXT}|,{_GAP}|{_LIST})++|.|\Z)').finditer
_COMMENTS = rf"{_TEXT}|({_COMMENT})"


class Outline(NamedTuple):
    header: Span
    braces: Span | None

    @property
    def end(self) -> int:
        return (self.braces or self.header).end

    def lines(self) -> list[tuple[str, int]]:
        """The text of each field's line, and where it starts."""
        if not self.braces:
            return []
        source, start, end = self.braces
        return [(m[1], m.start(1)) for m in _LINES(source.text, start + 1, end - 1) if m[1]]


def next_start(source: Source, position: int) -> int:
    """Past any space and comments."""
    found = _SKIP(source.text, position)
    assert found
    return found.end()


def outline_at(source: Source, start: int) -> Outline | None:
    """None if what starts there is not laid out as a record."""
    found = _RECORD(source.text, start)
    if not found:
        return None
    braces = Span(source, *found.span(2)) if found.start(2) >= 0 else None
    return Outline(Span(source, *found.span(1)), braces)


def outlines(source: Source) -> Iterator[Outline]:
    """Of a file that is known to be sound."""
    position = 0
    while found := outline_at(source, next_start(source, position)):
        yield found
        position = found.end


def comments(span: Span) -> list[Span]:
    """Without the space after them."""
    found = re.compile(_COMMENTS).finditer(span.source.text, span.start, span.end)
    return [Span(span.source, m.start(), m.start() + len(m[1].rstrip())) for m in found if m[1]]
