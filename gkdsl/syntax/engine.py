"""Lark's parsers, built on first use. Each function raises at the first fault."""

import re
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from lark import Lark

from gkdsl.model.declaration import Declaration, Entry
from gkdsl.model.span import Source, Span
from gkdsl.syntax.builder import Builder
from gkdsl.syntax.lexer import QuickLexer

GRAMMAR = Path(__file__).with_name("grammar.lark")
_PIECES = ("header", "entry")
# The builder holds the place of the text in hand, so only one parse may run at a time.
_LOCK = Lock()
# By their text, for as long as any source has them.
_ENTRIES: WeakValueDictionary[str, Entry] = WeakValueDictionary()


@cache
def _parser(*rules: str) -> tuple[Lark, Builder]:
    builder = Builder()
    parser = Lark(
        GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        start=list(rules),
        lexer=QuickLexer,
        transformer=builder,
        lexer_callbacks=builder.lexer_callbacks(),
    )
    # Each reduction looks this name up, and Lark's tokens are slow to compare.
    for rule in parser.rules:
        rule.origin.name = str(rule.origin.name)
    return parser, builder


def _run(rule: str, text: str, source: Source, offset: int) -> Any:
    with _LOCK:
        # A sound file needs only the pieces, whose parser is quicker to build.
        parser, builder = _parser(*(_PIECES if rule in _PIECES else [rule]))
        builder.begin(source, offset)
        return parser.parse(text, rule)


def declarations(text: str, source: Source, offset: int) -> list[Declaration]:
    """Parses text that stands at `offset` in `source`."""
    found: list[Declaration] = _run("start", text + "\n", source, offset)
    return found


def header(span: Span) -> Declaration:
    found: Declaration = _run("header", span.text, span.source, span.start)
    return found


def entry(text: str) -> Entry:
    found = _ENTRIES.get(text)
    if found is None:
        found = _ENTRIES[text] = _entry(Source("", text))
        found.parse_again = _entry
    return found


def _entry(source: Source) -> Entry:
    found: Entry = _run("entry", source.text, source, 0)
    return found


def pattern(terminal: str) -> str:
    return _parser(*_PIECES)[0].get_terminal(terminal).pattern.to_regexp()


def comments(span: Span) -> list[Span]:
    """Without the space after them."""
    text = f"{pattern('LONG_TEXT')}|{pattern('TEXT')}"
    found = re.compile(rf"{text}|(#[^\n]*+)").finditer(span.source.text, span.start, span.end)
    return [Span(span.source, m.start(), m.start() + len(m[1].rstrip())) for m in found if m[1]]
