"""Text replacements: as small as they can be, and losing no comment."""

import re
from collections.abc import Iterable
from os.path import commonprefix
from typing import NamedTuple

from gkdsl.model.span import Source, Span
from gkdsl.syntax import engine

_INDENT = re.compile(r"[^\S\n]*")
_REST_OF_LINE = re.compile(r"[^\S\n]*+(,?)[^\S\n]*+(#.*)?$", re.MULTILINE)


class Replacement(NamedTuple):
    span: Span
    text: str


def applied(source: Source, replacements: Iterable[Replacement]) -> str:
    parts, reached = list[str](), 0
    for (_, start, end), text in sorted(replacements, key=lambda found: found.span[1:]):
        # Two removals may both take the empty line between them.
        assert start >= reached or not (text or parts[-1]), "replacements overlap"
        parts += [source.saved[reached:start], text]
        reached = max(reached, end)
    return "".join([*parts, source.saved[reached:]])


def as_saved(span: Span) -> str:
    return span.source.saved[span.start : span.end]


def smallest(span: Span, text: str) -> list[Replacement]:
    """Without what the old and the new text start and end with alike."""
    old = as_saved(span)
    head = len(commonprefix([old, text]).removesuffix("\r"))
    tail = len(commonprefix([old[head:][::-1], text[head:][::-1]]))
    # An editor cannot cut a line's end in two.
    tail -= any(part[: len(part) - tail].endswith("\r") for part in (old, text)) and tail > 0
    changed = Span(span.source, span.start + head, span.end - tail)
    return [Replacement(changed, text[head : len(text) - tail])] if old != text else []


def insertion(source: Source, offset: int, text: str) -> Replacement:
    return Replacement(Span(source, offset, offset), text)


def indent_at(source: Source, offset: int) -> str:
    found = _INDENT.match(source.text, source.start_of_line(offset), offset)
    return found[0] if found else ""


def starts_a_line(span: Span) -> bool:
    return not span.source.text[span.source.start_of_line(span.start) : span.start].strip()


def ends_a_line(span: Span) -> re.Match[str] | None:
    """The match has any comma after it, and any comment."""
    return _REST_OF_LINE.match(span.source.text, span.end)


def whole_lines(span: Span) -> Span:
    """With the last one's end."""
    source = span.source
    end = source.text.find("\n", span.end) + 1
    return Span(source, source.start_of_line(span.start), end or len(source.text))


def comments_as_lines(span: Span, before: int) -> str:
    """The comments in a span, as text to stand on lines of their own before an offset."""
    gap = span.source.line_end + indent_at(span.source, before)
    return "".join(comment.text + gap for comment in engine.comments(span))


def removal(span: Span, keep_comments: bool = True) -> Replacement:
    """Of a thing that may have lines to itself. Those go too, unless they have a comment."""
    source, rest = span.source, ends_a_line(span)
    kept = comments_as_lines(span, span.start) if keep_comments else ""
    if rest and rest[2]:
        return Replacement(span._replace(end=rest.start(2)), kept)
    if rest and starts_a_line(span) and not kept:
        return Replacement(whole_lines(span), "")
    if rest:
        return Replacement(span._replace(end=source.end_of_line(span.end)), kept.rstrip())
    after = _INDENT.match(source.text, span.end)
    return Replacement(span._replace(end=after.end() if after else span.end), kept)
