"""Text replacements: as small as they can be, and losing no comment."""

import re
from collections.abc import Iterable
from os.path import commonprefix
from typing import NamedTuple

from gkdsl.model.span import Source, Span
from gkdsl.syntax import grammar

_INDENT = re.compile(r"[^\S\n]*")
_REST_OF_LINE = re.compile(r"[^\S\n]*+(,?)[^\S\n]*+(#.*)?$", re.MULTILINE)


class Replacement(NamedTuple):
    span: Span
    text: str


def apply_replacements(source: Source, replacements: Iterable[Replacement]) -> str:
    """The source's text as it is saved, with the replacements made."""
    parts, reached = list[str](), 0
    for (_, start, end), text in sorted(replacements, key=lambda found: found.span[1:]):
        # Two removals may both take the empty line between them.
        assert start >= reached or not (text or parts[-1]), "replacements overlap"
        parts += [source.saved[reached:start], text]
        reached = max(reached, end)
    return "".join([*parts, source.saved[reached:]])


def as_saved(span: Span) -> str:
    """A span's text with the file's own line ends."""
    return span.source.saved[span.start : span.end]


def minimal_replacement(span: Span, text: str) -> list[Replacement]:
    """Replaces a span's text, leaving alone what the old and the new start and end with."""
    old = as_saved(span)
    head = len(commonprefix([old, text]).removesuffix("\r"))
    tail = len(commonprefix([old[head:][::-1], text[head:][::-1]]))
    # An editor cannot cut a line's end in two.
    if tail and any(part[: len(part) - tail].endswith("\r") for part in (old, text)):
        tail -= 1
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
    """Matches if only a comma (group 1) and a comment (group 2) follow a span on its line."""
    return _REST_OF_LINE.match(span.source.text, span.end)


def whole_lines(span: Span) -> Span:
    """The lines that a span is on, with the last one's line end."""
    source = span.source
    end = source.text.find("\n", span.end) + 1
    return Span(source, source.start_of_line(span.start), end or len(source.text))


def comments_as_lines(span: Span, before: int) -> str:
    """The comments in a span, as lines of their own to insert at the offset `before`."""
    line_break = span.source.line_end + indent_at(span.source, before)
    return "".join(comment.text + line_break for comment in grammar.comments(span))


def removal(span: Span, keep_comments: bool = True) -> Replacement:
    """Removes a span, and its lines too if nothing else is on them."""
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
