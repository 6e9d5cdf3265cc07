"""The one Lark parser, built on first use. Each function raises at the first fault."""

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
# The builder holds the place of the text in hand, so only one parse may run at a time.
_LOCK = Lock()
# By their text, for as long as any source has them.
_ENTRIES: WeakValueDictionary[str, Entry] = WeakValueDictionary()


@cache
def _parser() -> tuple[Lark, Builder]:
    builder = Builder()
    parser = Lark(
        GRAMMAR.read_text(encoding="utf-8"),
        parser="lalr",
        start=["start", "header", "entry"],
        lexer=QuickLexer,
        transformer=builder,
        lexer_callbacks=builder.lexer_callbacks(),
    )
    return parser, builder


def _run(rule: str, text: str, source: Source, offset: int) -> Any:
    with _LOCK:
        parser, builder = _parser()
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
        found = _ENTRIES[text] = _run("entry", text, Source("", text), 0)
    return found
