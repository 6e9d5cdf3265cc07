"""The one Lark parser, built on first use."""

from functools import cache
from pathlib import Path
from threading import Lock
from typing import cast

from lark import Lark

from gkdsl.model.declaration import Declaration
from gkdsl.model.span import Source
from gkdsl.syntax.builder import Builder
from gkdsl.syntax.lexer import QuickLexer

# The builder holds the place of the text in hand, so only one parse may run at a time.
_LOCK = Lock()


@cache
def _parser() -> tuple[Lark, Builder]:
    builder = Builder()
    parser = Lark(
        Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8"),
        parser="lalr",
        lexer=QuickLexer,
        transformer=builder,
        lexer_callbacks={
            "LPAR": builder.bracket,
            "RPAR": builder.bracket,
            "DIGIT_COMMA": builder.digit_comma,
        },
    )
    return parser, builder


def run(text: str, source: Source, offset: int) -> list[Declaration]:
    """Parses text that stands at `offset` in `source`. Raises at the first fault."""
    with _LOCK:
        parser, builder = _parser()
        builder.begin(source, offset)
        return cast(list[Declaration], parser.parse(text + "\n"))
