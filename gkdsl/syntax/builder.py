"""Turns each rule of the grammar into a declaration's part, as Lark meets it."""

import re
from collections.abc import Callable
from sys import intern
from typing import Any

from lark import Token, Transformer

from gkdsl.model import limits
from gkdsl.model.declaration import (
    Argument,
    Declaration,
    Entry,
    Figures,
    Item,
    Number,
    SourceLine,
    Text,
    Unknown,
    Value,
    Word,
)
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import QuickFix, advice, closest
from gkdsl.model.numbers import exact
from gkdsl.model.span import Source, Span
from gkdsl.model.wording import composed, quoted

# Twice as quick as a named tuple's own constructor, and there are several of these to a token.
_new = tuple.__new__
_NUMBER = re.compile(r"([^0-9.]*)([0-9.]+)\s*(.*)")
_PLAIN_ARGUMENT = re.compile(r"(?:(\w++): )?(\w++)")
_DEEPER = {"LPAR": 1, "RPAR": -1, "PLAIN_ARGUMENTS": 0}
_MINUS = ("-", "−", "–", "‑")
_ESCAPES = {'"': '"', "“": '"', "”": '"', "„": '"', "\\": "\\", "n": "\n"}
_NEEDS_CARE = re.compile(r"\\.|[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_BREAK_OR_CARE = re.compile(rf"(?:\\n|(?<!\s))[^\S\n]*+\n\s*+|{_NEEDS_CARE.pattern}")
_FIELD_OR_COMMENT = re.compile(r"\s*+(?:#|(?:(?:add|remove|change) )?[a-z_]++:)")


def too_long(at: Span) -> DiagnosticError:
    return DiagnosticError("limit", f"A figure can have at most {limits.DIGITS} digits.", at)


def with_body(header: Declaration, lines: tuple[SourceLine, ...], braces: Span) -> Declaration:
    return Declaration(*header[:4], lines, header.span.through(braces), braces)


class Builder(Transformer[Token, list[Declaration]]):
    def __init__(self) -> None:
        super().__init__()
        self.begin(Source("", ""), 0)

    def begin(self, source: Source, offset: int) -> None:
        """Says where in which file the text about to be parsed stands."""
        self._source, self._offset, self._depth = source, offset, 0

    def span(self, token: Token) -> Span:
        start = (token.start_pos or 0) + self._offset
        return _new(Span, (self._source, start, start + len(token)))

    def lexer_callbacks(self) -> dict[str, Callable[[Token], Token]]:
        brackets = dict.fromkeys(_DEEPER, self.bracket)
        return brackets | {"DIGIT_COMMA": self.digit_comma}

    def bracket(self, token: Token) -> Token:
        """Called by the lexer, so that deep nesting is refused before the rest is read."""
        if self._depth == limits.NESTING and token.type != "RPAR":
            message, at = f"Brackets are nested more than {limits.NESTING} deep.", self.span(token)
            raise DiagnosticError("limit", message, at._replace(end=at.start + 1))
        self._depth += _DEEPER[token.type]
        return token

    def digit_comma(self, token: Token) -> Token:
        hint = "Write 26.5 for a decimal, 2700 for thousands, or put a space after a list's comma."
        raise DiagnosticError(
            "digit-comma",
            f"The comma in {quoted(token)} could mean a decimal point, thousands or a list.",
            self.span(token),
            advice(hint, *(QuickFix(token.replace(",", meant)) for meant in _meanings(token))),
        )

    def start(self, parts: list[Declaration]) -> list[Declaration]:
        return parts

    def declaration(self, parts: list[Any]) -> Declaration:
        header: Declaration = parts[0]
        if len(parts) == 1:
            return header
        lines = tuple(SourceLine(entry, self._source) for entry in parts[2:-1])
        return with_body(header, lines, self._between(parts[1], parts[-1]))

    def header(self, parts: list[Any]) -> Declaration:
        kind, id_, name, keyword, parent = parts
        if keyword is not None and keyword.lower() != "extends":
            raise DiagnosticError(
                "syntax",
                f"Expected `extends` or `{{` here, not {quoted(keyword)}.",
                self.span(keyword),
                advice(
                    'A record starts like this: vehicle my_tank "My Tank" extends other_tank {',
                    *[QuickFix("extends")] * bool(closest(keyword, ["extends"])),
                ),
            )
        kind, id_ = self._word(kind), self._word(id_)
        name, parent = name and self._text(name), parent and self._word(parent)
        return Declaration(
            kind, id_, name, parent, (), kind.span.through((parent or name or id_).span)
        )

    def entry(self, parts: list[Any]) -> Entry:
        first, second, (values, brackets), keyword, arguments = parts
        to = None
        if keyword is not None:
            if keyword.lower() != "to":
                message = f"Expected a comma before {quoted(keyword)}."
                hint = advice("A count is written `2 x rifle`.", QuickFix(f"x {keyword}"))
                is_a_count = isinstance(values[-1] if values else None, Number)
                raise DiagnosticError(
                    "syntax", message, self.span(keyword), hint if is_a_count else ""
                )
            word = self._word(keyword)
            to = Item(word, None, arguments[0], word.span.through(arguments[1]))
        first = self._word(first)
        span = first.span.through(to.span if to else brackets or values[-1].span)
        if second is None:
            return Entry(None, first, values, span, brackets, to)
        return Entry(first, self._word(second), values, span, brackets, to)

    def values(self, parts: list[Value]) -> tuple[tuple[Value, ...], None]:
        return tuple(parts), None

    def long_text(self, parts: list[Token]) -> tuple[tuple[Value, ...], None]:
        text, span = self._text(parts[0], _BREAK_OR_CARE)
        if _FIELD_OR_COMMENT.match(last := parts[0].rpartition("\n")[2]):
            message = f"This text runs on into {quoted(last.strip())}."
            hint = 'End it with " sooner. If that line is part of it, put its " on the next line.'
            raise DiagnosticError("syntax", message, span._replace(end=span.start + 1), hint)
        return (Text(text.strip(), span),), None

    def bracketed(self, parts: list[Any]) -> tuple[tuple[Value, ...], Span]:
        return tuple(parts[1:-1]), self._between(parts[0], parts[-1])

    def _between(self, opener: Token, closer: Token) -> Span:
        """An opening bracket's token starts with the space before it."""
        return Span(self._source, self.span(opener).end - 1, self.span(closer).end)

    def figures(self, parts: list[Any]) -> Figures:
        for part in parts:
            if not isinstance(part, (Number, Unknown)):
                raise DiagnosticError(
                    "syntax",
                    f"Only figures go between slashes, and {quoted(part.span.text)} is not one.",
                    part.span,
                    'Text goes in quotes, as in "T34/76". A figure not known is `?`.',
                )
        return Figures(tuple(parts), parts[0].span.through(parts[-1].span))

    def item(self, parts: list[Any]) -> Item:
        count, head, arguments = parts
        span = self.span(count)
        inside, last = arguments or ((), head.span)
        return Item(self._head(head), int(self._number(count).value), inside, span.through(last))

    def single_item(self, parts: list[Any]) -> Item:
        head, (inside, last) = parts
        return _new(Item, (self._head(head), None, inside, head.span.through(last)))

    def arguments(self, parts: list[Any]) -> tuple[tuple[Argument, ...], Span]:
        return tuple(parts[1:-1]), self.span(parts[-1])

    def plain_arguments(self, parts: list[Token]) -> tuple[tuple[Argument, ...], Span]:
        source, start, _ = whole = self.span(parts[0])
        arguments = []
        for found in _PLAIN_ARGUMENT.finditer(parts[0]):
            (name, text), (first, last) = found.groups(), found.span()
            at = _new(Span, (source, start + last - len(text), start + last))
            value = (
                _new(Number, (int(text), "", at))
                if text[0] <= "9"
                else _new(Word, (intern(text.lower()), at))
            )
            if name:
                at = _new(Span, (source, start + first, start + first + len(name)))
                name = _new(Word, (intern(name), at))
            arguments.append(_new(Argument, (name, value)))
        return tuple(arguments), whole

    def argument(self, parts: list[Value]) -> Argument:
        return Argument(None, parts[0])

    def named_argument(self, parts: list[Any]) -> Argument:
        return _new(Argument, (self._word(parts[0]), parts[1]))

    def atom(self, parts: list[Token]) -> Value:
        token = parts[0]
        kind = token.type
        if kind == "WORD":
            return self._word(token)
        if kind == "TEXT":
            return self._text(token)
        return Unknown(self.span(token)) if kind == "UNKNOWN" else self._number(token)

    def _head(self, head: Value) -> Word | Text | Unknown:
        if isinstance(head, (Word, Text, Unknown)):
            return head
        message = f"Expected an id here, not the figure {quoted(head.span.text)}."
        raise DiagnosticError(
            "syntax", message, head.span, "An id starts with a letter, as in `gun_37mm`."
        )

    def _word(self, token: Token) -> Word:
        text = token.lower()
        return _new(Word, (intern(text if text.isascii() else composed(text)), self.span(token)))

    def _number(self, token: Token) -> Number:
        span = self.span(token)
        if token.isdigit() and len(token) <= limits.DIGITS:
            return _new(Number, (int(token), "", span))
        found = _NUMBER.match(token)
        assert found
        before, digits, unit = found.groups()
        if len(digits) - digits.count(".") > limits.DIGITS:
            raise too_long(span)
        value = exact(digits) if "." in digits else int(digits)
        if token.type == "MULTIPLIER":
            return Number(value, "x", span)
        return Number(-value if before in _MINUS else value, unit.lower(), span)

    def _text(self, token: Token, care: re.Pattern[str] = _NEEDS_CARE) -> Text:
        span = self.span(token)

        def unescape(found: re.Match[str]) -> str:
            if breaks := found[0].count("\n"):
                # Lines run on, and an empty one starts a paragraph.
                return "\n\n" if breaks > 1 else "\n" if found[0][0] == "\\" else " "
            if found[0][1:] in _ESCAPES:
                return _ESCAPES[found[0][1:]]
            at = Span(span.source, span.start + 1 + found.start(), span.start + 1 + found.end())
            if len(found[0]) == 1:
                message = f"Text cannot hold the invisible character U+{ord(found[0]):04X}."
                raise DiagnosticError("syntax", message, at, "Delete it, or type the line again.")
            hint = 'Write \\\\ for a backslash, \\" for a quote and \\n for a new line.'
            raise DiagnosticError(
                "syntax", f"{quoted(found[0])} means nothing inside text.", at, hint
            )

        return Text(composed(care.sub(unescape, token[1:-1])), span)


def _meanings(figures: str) -> tuple[str, ...]:
    """What a comma between digits may stand for."""
    whole, _, rest = figures.partition(",")
    return ("", ", ") if len(rest) == 3 and whole != "0" else (".", "/", ", ")
