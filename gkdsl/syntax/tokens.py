"""Text as tokens, each with where it stands in its record. It takes text that is half written.

The parser says what a record means, and gives up on a faulty line. This only follows the layout.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from gkdsl.model import limits
from gkdsl.model.span import Span
from gkdsl.syntax import engine

_COLON = re.compile(r"[^\S\n]*+:").match
_LABEL = re.compile(r"\w++(?:[^\S\n]++\w++)?[^\S\n]*+:").match
_LIST_FOLLOWS = re.compile(r"\s*+\[").match


class Brackets(NamedTuple):
    """An item's `(` that is open, and the argument in hand."""

    head: str  # as it is written. After `to`, it is that of the entry which is changed.
    words: list[str]  # the names and the bare words in it, later ones too
    name: str = ""  # of the argument in hand, if it has one
    unnamed: int = 0  # the arguments before it that have none


class Standing(NamedTuple):
    part: Literal["heading", "label", "value"] = "heading"
    words: tuple[str, ...] = ()  # the heading's so far, or the label's, in lower case
    brackets: tuple[Brackets, ...] = ()  # from the outermost
    in_a_list: bool = False
    after: str = "\n"  # the last mark, or else the last token's sort

    @property
    def starts_a_value(self) -> bool:
        return self.part == "value" and self.after in (":", ",", "(", "[", "\n", "count")


class Token(NamedTuple):
    sort: str  # comment, text, count, number, word, mark, or end
    span: Span
    standing: Standing

    @property
    def has_a_colon(self) -> bool:
        return bool(_COLON(self.span.source.text, self.span.end))


@cache
def _any_token() -> re.Pattern[str]:
    of = engine.pattern
    sorts = {
        "comment": r"#[^\n]*+",
        "text": rf"{of('LONG_TEXT')}|{of('TEXT')}|[\"“”„][^\n]*+",
        "count": of("COUNT"),
        "number": f"{of('MULTIPLIER')}|{of('NUMBER')}",
        "word": of("WORD"),
        "mark": r"[^\s\u200b\ufeff]|\n",
    }
    return re.compile("|".join(f"(?P<{sort}>{pattern})" for sort, pattern in sorts.items()))


def tokenize(piece: Span) -> Iterator[Token]:
    """`piece` starts outside any record, or at the start of one. The last token is its `end`."""
    source, standing, head, changed = piece.source, Standing(), "", ""
    for found in _any_token().finditer(source.text, piece.start, piece.end):
        sort = found.lastgroup or ""
        # A field's line ends a list that was left open, and stands for a `{` that is missing.
        if standing.after == "\n" and not standing.brackets and _LABEL(source.text, found.start()):
            standing = Standing("label")
        yield (token := Token(sort, Span(source, *found.span()), standing))
        if sort == "mark":
            standing = _past_mark(token, head)
        elif sort != "comment":
            is_to = not standing.starts_a_value and found[0].lower() == "to"
            head = changed if is_to else found[0]
            changed = changed if standing.brackets else head
            standing = _past_word(token)
    yield Token("end", piece._replace(start=piece.end), standing)


def _past_word(token: Token) -> Standing:
    standing, word = token.standing._replace(after=token.sort), token.span.text.lower()
    if standing.part != "value":
        # No heading has more than five, and a line of prose may have any number.
        return standing._replace(words=(*standing.words, word)[:6])
    if standing.brackets and token.sort == "word" and not standing.brackets[-1].name:
        *outer, last = standing.brackets
        last.words.append(word)
        return standing._replace(brackets=(*outer, last._replace(name=word * token.has_a_colon)))
    return standing


def _past_mark(token: Token, head: str) -> Standing:
    before, mark = token.standing, token.span.text
    standing, brackets = before._replace(after=mark), before.brackets
    match before.part, mark:
        case _, "{":
            return Standing("label")
        case _, "}":
            return Standing()
        case "label", ":":
            return standing._replace(part="value")
        case "heading" | "label", "\n":
            return Standing(before.part)
        case "value", "\n":
            if before.after == "," or _LIST_FOLLOWS(token.span.source.text, token.span.end):
                return standing if not brackets else before
            return standing._replace(brackets=()) if before.in_a_list else Standing("label")
        case "value", "[" | "]":
            return standing._replace(in_a_list=mark == "[", brackets=())
        case "value", "(" if len(brackets) < limits.NESTING:
            return standing._replace(brackets=(*brackets, Brackets(head, [])))
        case "value", ")":
            return standing._replace(brackets=brackets[:-1])
        case "value", "," if brackets:
            last = brackets[-1]
            moved = last._replace(name="", unnamed=last.unnamed + (not last.name))
            return standing._replace(brackets=(*brackets[:-1], moved))
    return standing
