"""Tokens for an editor, each with its context in its record. The text may be half written.

The parser gives up on a line with an error. This only follows the layout, so it never does.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from gkdsl.model import limits
from gkdsl.model.span import Span
from gkdsl.syntax import grammar

_COLON = re.compile(r"[^\S\n]*+:").match
_LABEL = re.compile(r"\w++(?:[^\S\n]++\w++)?[^\S\n]*+:").match
_LIST_FOLLOWS = re.compile(r"\s*+\[").match


class Brackets(NamedTuple):
    """An item's open `(`, and the current argument inside it."""

    head: str  # as it is written. After `to`, it is that of the entry which is changed.
    words: list[str]  # the names and the bare words in it, later ones too
    name: str = ""  # of the current argument, if it has one
    unnamed: int = 0  # the arguments before it that have none


class TokenContext(NamedTuple):
    """Where in a record a token is."""

    part: Literal["heading", "label", "value"] = "heading"
    words: tuple[str, ...] = ()  # the heading's so far, or the label's, in lower case
    brackets: tuple[Brackets, ...] = ()  # from the outermost
    in_a_list: bool = False
    after: str = "\n"  # the last punctuation mark, or else the last token's kind

    @property
    def starts_a_value(self) -> bool:
        return self.part == "value" and self.after in (":", ",", "(", "[", "\n", "count")


class Token(NamedTuple):
    kind: str  # comment, text, count, number, word, mark, or end
    span: Span
    context: TokenContext

    @property
    def has_a_colon(self) -> bool:
        return bool(_COLON(self.span.source.text, self.span.end))


@cache
def _any_token() -> re.Pattern[str]:
    of = grammar.terminal_pattern
    patterns = {
        "comment": r"#[^\n]*+",
        "text": rf"{of('LONG_TEXT')}|{of('TEXT')}|[\"“”„][^\n]*+",
        "count": of("COUNT"),
        "number": f"{of('MULTIPLIER')}|{of('NUMBER')}",
        "word": of("WORD"),
        "mark": r"[^\s\u200b\ufeff]|\n",
    }
    return re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items()))


def tokenize(piece: Span) -> Iterator[Token]:
    """The tokens of text that starts outside any record. The last one is of the kind `end`."""
    source, context, head, changed = piece.source, TokenContext(), "", ""
    for found in _any_token().finditer(source.text, piece.start, piece.end):
        kind = found.lastgroup or ""
        # A field's line ends a list that was left open, and stands for a `{` that is missing.
        if context.after == "\n" and not context.brackets and _LABEL(source.text, found.start()):
            context = TokenContext("label")
        yield (token := Token(kind, Span(source, *found.span()), context))
        if kind == "mark":
            context = _after_mark(token, head)
        elif kind != "comment":
            is_to = not context.starts_a_value and found[0].lower() == "to"
            head = changed if is_to else found[0]
            changed = changed if context.brackets else head
            context = _after_word(token)
    yield Token("end", piece._replace(start=piece.end), context)


def _after_word(token: Token) -> TokenContext:
    context, word = token.context._replace(after=token.kind), token.span.text.lower()
    if context.part != "value":
        # No heading has more than five, and a line of prose may have any number.
        return context._replace(words=(*context.words, word)[:6])
    if context.brackets and token.kind == "word" and not context.brackets[-1].name:
        *outer, last = context.brackets
        last.words.append(word)
        name = word if token.has_a_colon else ""
        return context._replace(brackets=(*outer, last._replace(name=name)))
    return context


def _after_mark(token: Token, head: str) -> TokenContext:
    before, mark = token.context, token.span.text
    context, brackets = before._replace(after=mark), before.brackets
    match before.part, mark:
        case _, "{":
            return TokenContext("label")
        case _, "}":
            return TokenContext()
        case "label", ":":
            return context._replace(part="value")
        case "heading" | "label", "\n":
            return TokenContext(before.part)
        case "value", "\n":
            if before.after == "," or _LIST_FOLLOWS(token.span.source.text, token.span.end):
                return context if not brackets else before
            return context._replace(brackets=()) if before.in_a_list else TokenContext("label")
        case "value", "[" | "]":
            return context._replace(in_a_list=mark == "[", brackets=())
        case "value", "(" if len(brackets) < limits.NESTING:
            return context._replace(brackets=(*brackets, Brackets(head, [])))
        case "value", ")":
            return context._replace(brackets=brackets[:-1])
        case "value", "," if brackets:
            last = brackets[-1]
            moved = last._replace(name="", unnamed=last.unnamed if last.name else last.unnamed + 1)
            return context._replace(brackets=(*brackets[:-1], moved))
    return context
