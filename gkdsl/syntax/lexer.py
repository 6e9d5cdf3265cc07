"""Feeds the grammar's own terminals to Lark, in place of its slower lexer.

It is quicker because it counts no lines: a span finds its line only when a message needs it.
"""

import re
from collections.abc import Iterator
from typing import Any

from lark import Token
from lark.common import LexerConf
from lark.lexer import Lexer


class _Token(Token):
    __slots__ = ()
    line = column = end_line = end_column = end_pos = None


class QuickLexer(Lexer):
    def __init__(self, conf: LexerConf) -> None:
        terminals = sorted(conf.terminals, key=lambda terminal: -terminal.priority)
        spaces = "|".join(t.pattern.to_regexp() for t in terminals if t.name in conf.ignore)
        named = [
            f"(?P<{t.name}>{t.pattern.to_regexp()})" for t in terminals if t.name not in conf.ignore
        ]
        # No rule takes a CHARACTER, so the parser stops at it as at any token out of place.
        self._tokens = re.compile(f"(?:{spaces})?+(?:{'|'.join(named)}|(?P<CHARACTER>.))").finditer
        self._callbacks = conf.callbacks

    def lex(self, text: Any) -> Iterator[Token]:  # type: ignore[override]
        callbacks = self._callbacks
        for found in self._tokens(text):
            name = found.lastgroup or ""
            token = str.__new__(_Token, found[name])
            token.type, token.start_pos, token.value = name, found.start(name), None
            if name in callbacks:
                callbacks[name](token)
            yield token
