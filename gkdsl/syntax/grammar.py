"""Runs the Lark grammar on a piece of text. Each function raises at the first error."""

import re
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from lark import Lark

from gkdsl.model.declaration import Declaration, Entry
from gkdsl.model.span import Anchor, Source, Span
from gkdsl.syntax.builder import Builder

_GRAMMAR = Path(__file__).with_name("grammar.lark")
# A file with no errors needs only these rules, and their parser is quicker to build.
_PIECES = ("header", "entry")
# The builder holds the place of the current text, so only one parse may run at a time.
_LOCK = Lock()
# By their text, for as long as any source has them.
_ENTRIES: WeakValueDictionary[str, Entry] = WeakValueDictionary()


@cache
def _parser(*rules: str) -> tuple[Lark, Builder]:
    builder = Builder()
    parser = Lark(
        _GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        lexer="basic",
        start=list(rules),
        transformer=builder,
        lexer_callbacks=builder.lexer_callbacks(),
    )
    return parser, builder


def _parse(rule: str, text: str, origin: Source | Anchor, offset: int) -> Any:
    with _LOCK:
        parser, builder = _parser(*_PIECES) if rule in _PIECES else _parser(rule)
        builder.begin(origin, offset)
        return parser.parse(text, rule)


def parse_declarations(text: str, source: Source, offset: int) -> list[Declaration]:
    """Parses whole records. The text is at `offset` in `source`."""
    found: list[Declaration] = _parse("start", text + "\n", source, offset)
    return found


def parse_header(text: str, anchor: Anchor) -> Declaration:
    """Parses a record's first line, without its `{`."""
    found: Declaration = _parse("header", text.rstrip(" "), anchor, 0)
    return found


def parse_entry(text: str) -> Entry:
    """Parses a field's line. Equal lines share one entry, whose spans are in its own text."""
    found = _ENTRIES.get(text)
    if found is None:
        found = _ENTRIES[text] = _new_entry(Source("", text))
        found.parse_again = _new_entry
    return found


def _new_entry(source: Source) -> Entry:
    found: Entry = _parse("entry", source.text, source, 0)
    return found


def terminal_pattern(name: str) -> str:
    """The regular expression of one of the grammar's terminals."""
    return _parser(*_PIECES)[0].get_terminal(name).pattern.to_regexp()


def comments(span: Span) -> list[Span]:
    """The comments in a span, without the space after them."""
    if "#" not in span.text:
        return []
    text = f"{terminal_pattern('LONG_TEXT')}|{terminal_pattern('TEXT')}"
    found = re.compile(rf"{text}|(#[^\n]*+)").finditer(span.source.text, span.start, span.end)
    return [Span(span.source, m.start(), m.start() + len(m[1].rstrip())) for m in found if m[1]]
