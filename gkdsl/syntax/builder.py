"""Builds the syntax tree. Lark calls the method that is named for each rule of the grammar."""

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
from gkdsl.model.hints import Hint, QuickFix, closest, source_advice
from gkdsl.model.numbers import exact
from gkdsl.model.span import Anchor, Source, Span, new_tuple
from gkdsl.model.wording import composed, quoted

_NUMBER = re.compile(r"([^0-9.]*)([0-9.]+)\s*(.*)")
_MINUS = ("-", "−", "–", "‑")
_ESCAPES = {'"': '"', "“": '"', "”": '"', "„": '"', "\\": "\\", "n": "\n"}
_SPECIAL = re.compile(r"\\.|[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_BREAK_OR_SPECIAL = re.compile(rf"(?:\\n|(?<!\s))[^\S\n]*+\n\s*+|{_SPECIAL.pattern}")
_FIELD_OR_COMMENT = re.compile(r"\s*+(?:#|(?:(?:add|remove|change) )?[a-z_]++:)")


def too_many_digits(at: Span) -> DiagnosticError:
    return DiagnosticError("limit", f"A figure can have at most {limits.DIGITS} digits.", at)


def syntax_error(message: str, at: Span, hint: str = "", *fixes: QuickFix) -> DiagnosticError:
    """An error whose hint is about source text, so that no form shows the hint."""
    return DiagnosticError("syntax", message, at, source_advice(hint, *fixes))


def with_body(header: Declaration, lines: tuple[SourceLine, ...], braces: Span) -> Declaration:
    return Declaration(*header[:4], lines, header.span.through(braces), braces)


class Builder(Transformer[Token, list[Declaration]]):
    def __init__(self) -> None:
        super().__init__()
        self.begin(Source("", ""), 0)

    def begin(self, origin: Source | Anchor, offset: int) -> None:
        """Sets the place of the text that is parsed next."""
        self._origin, self._offset, self._depth = origin, offset, 0

    def lexer_callbacks(self) -> dict[str, Callable[[Token], Token]]:
        """Checks that are made on a token as soon as it is read."""
        return {
            "LPAR": self._open,
            "RPAR": self._close,
            "PLAIN_ARGUMENTS": self._within_depth,
            "DIGIT_COMMA": self._digit_comma,
        }

    def _open(self, token: Token) -> Token:
        self._within_depth(token)
        self._depth += 1
        return token

    def _within_depth(self, token: Token) -> Token:
        if self._depth >= limits.NESTING:
            message = f"Brackets are nested more than {limits.NESTING} deep."
            at = self._span(token)
            raise DiagnosticError("limit", message, at._replace(end=at.start + 1))
        return token

    def _close(self, token: Token) -> Token:
        self._depth -= 1
        return token

    def _digit_comma(self, token: Token) -> Token:
        message = f"The comma in {quoted(token)} could mean a decimal point, thousands or a list."
        before, _, after = token.partition(",")
        separators = ("", ", ") if len(after) == 3 and before != "0" else (".", "/", ", ")
        hint = source_advice(
            "Write 26.5 for a decimal, 2700 for thousands, or put a space after a list's comma.",
            *(QuickFix(before + separator + after) for separator in separators),
            on_a_form="Use a point for a decimal, and no comma in thousands.",
        )
        raise DiagnosticError("digit-comma", message, self._span(token), hint)

    def start(self, parts: list[Declaration]) -> list[Declaration]:
        return parts

    def declaration(self, parts: list[Any]) -> Declaration:
        header: Declaration = parts[0]
        if len(parts) == 1:
            return header
        lines = tuple(SourceLine(entry, self._origin) for entry in parts[2:-1])
        return with_body(header, lines, self._between(parts[1], parts[-1]))

    def header(self, parts: list[Any]) -> Declaration:
        kind, id_, name, keyword, parent = parts
        if keyword is not None and keyword.lower() != "extends":
            message = f"Expected `extends` or `{{` here, not {quoted(keyword)}."
            hint = 'A record starts like this: vehicle my_tank "My Tank" extends other_tank {'
            fixes = [QuickFix("extends")] if closest(keyword, ["extends"]) else []
            raise syntax_error(message, self._span(keyword), hint, *fixes)
        kind, id_ = self._word(kind), self._word(id_)
        name, parent = name and self._text(name), parent and self._word(parent)
        span = kind.span.through((parent or name or id_).span)
        return Declaration(kind, id_, name, parent, (), span)

    def entry(self, parts: list[Any]) -> Entry:
        first, second, (values, brackets), keyword, arguments = parts
        verb = self._word(first) if second else None
        field, to = self._word(second or first), None
        if keyword is not None:
            if keyword.lower() != "to":
                raise self._missing_comma(keyword, values)
            word = self._word(keyword)
            to = Item(word, None, arguments[0], word.span.through(arguments[1]))
        span = (verb or field).span.through(to.span if to else brackets or values[-1].span)
        return Entry(verb, field, values, span, brackets, to)

    def _missing_comma(self, word: Token, before: tuple[Value, ...]) -> DiagnosticError:
        hint: Hint = ""
        if before and isinstance(before[-1], Number):
            hint = source_advice("A count is written `2 x rifle`.", QuickFix(f"x {word}"))
        message = f"Expected a comma before {quoted(word)}."
        return DiagnosticError("syntax", message, self._span(word), hint)

    def values(self, parts: list[Value]) -> tuple[tuple[Value, ...], None]:
        """The values, and None since they have no square brackets."""
        return tuple(parts), None

    def bracketed(self, parts: list[Any]) -> tuple[tuple[Value, ...], Span]:
        return tuple(parts[1:-1]), self._between(parts[0], parts[-1])

    def long_text(self, parts: list[Token]) -> tuple[tuple[Value, ...], None]:
        text, span = self._text(parts[0], _BREAK_OR_SPECIAL)
        if _FIELD_OR_COMMENT.match(last := parts[0].rpartition("\n")[2]):
            message = f"This text continues into {quoted(last.strip())}."
            hint = 'End it with " sooner. If that line is part of it, put its " on the next line.'
            raise syntax_error(message, span._replace(end=span.start + 1), hint)
        return (Text(text.strip(), span),), None

    def atom(self, parts: list[Token]) -> Value:
        token = parts[0]
        if token.type == "WORD":
            return self._word(token)
        if token.type == "TEXT":
            return self._text(token)
        return Unknown(self._span(token)) if token.type == "UNKNOWN" else self._number(token)

    def figures(self, parts: list[Any]) -> Figures:
        for part in parts:
            if not isinstance(part, (Number, Unknown)):
                shown = quoted(part.span.text)
                message = f"Only figures go between slashes, and {shown} is not one."
                hint = 'Text goes in quotes, as in "T34/76". Write `?` for an unknown figure.'
                raise syntax_error(message, part.span, hint)
        return Figures(tuple(parts), parts[0].span.through(parts[-1].span))

    def item(self, parts: list[Any]) -> Item:
        count, head, arguments = parts
        inside, last = arguments or ((), head.span)
        head, number = _item_head(head), self._number(count)
        return Item(head, int(number.value), inside, number.span.through(last))

    def single_item(self, parts: list[Any]) -> Item:
        head, (inside, last) = parts
        return new_tuple(Item, (_item_head(head), None, inside, head.span.through(last)))

    def plain_item(self, parts: list[Token]) -> Item:
        head, (inside, last) = self._word(parts[0]), self.plain_arguments(parts)
        return new_tuple(Item, (head, None, inside, head.span.through(last)))

    def argument(self, parts: list[Value]) -> Argument:
        return Argument(None, parts[0])

    def named_argument(self, parts: list[Any]) -> Argument:
        return Argument(self._word(parts[0]), parts[1])

    def arguments(self, parts: list[Any]) -> tuple[tuple[Argument, ...], Span]:
        """The arguments, and the place of their `)`."""
        return tuple(parts[1:-1]), self._span(parts[-1])

    def plain_arguments(self, parts: list[Token]) -> tuple[tuple[Argument, ...], Span]:
        source, start, _ = span = self._span(parts[-1])
        start += len("(")
        arguments = []
        for argument in parts[-1][1:-1].split(", "):
            label, _, text = argument.rpartition(": ")
            end = start + len(argument)
            at = new_tuple(Span, (source, end - len(text), end))
            if text.isdigit():
                value: Value = new_tuple(Number, (int(text), "", at))
            else:
                value = new_tuple(Word, (intern(text.lower()), at))
            name = None
            if label:
                at = new_tuple(Span, (source, start, start + len(label)))
                name = new_tuple(Word, (intern(label), at))
            arguments.append(new_tuple(Argument, (name, value)))
            start = end + len(", ")
        return tuple(arguments), span

    def _span(self, token: Token) -> Span:
        start = (token.start_pos or 0) + self._offset
        return self._origin.span(start, start + len(token))

    def _between(self, opener: Token, closer: Token) -> Span:
        # An opening bracket's token starts with the space before it.
        source, _, after_opener = self._span(opener)
        return source.span(after_opener - 1, self._span(closer).end)

    def _word(self, token: Token) -> Word:
        return new_tuple(Word, (intern(composed(token.lower())), self._span(token)))

    def _number(self, token: Token) -> Number:
        span = self._span(token)
        if token.isdigit() and len(token) <= limits.DIGITS:
            return new_tuple(Number, (int(token), "", span))
        found = _NUMBER.match(token)
        assert found
        before, digits, unit = found.groups()
        if len(digits) - digits.count(".") > limits.DIGITS:
            raise too_many_digits(span)
        value = exact(digits) if "." in digits else int(digits)
        if token.type == "MULTIPLIER":
            return Number(value, "x", span)
        return Number(-value if before in _MINUS else value, unit.lower(), span)

    def _text(self, token: Token, special: re.Pattern[str] = _SPECIAL) -> Text:
        span = self._span(token)

        def unescape(found: re.Match[str]) -> str:
            if breaks := found[0].count("\n"):
                # Lines are joined, and an empty one starts a paragraph.
                return "\n\n" if breaks > 1 else "\n" if found[0][0] == "\\" else " "
            if found[0][1:] in _ESCAPES:
                return _ESCAPES[found[0][1:]]
            at = Span(span.source, span.start + 1 + found.start(), span.start + 1 + found.end())
            if len(found[0]) == 1:
                message = f"Text cannot contain the invisible character U+{ord(found[0]):04X}."
                raise DiagnosticError("syntax", message, at, "Delete it, or type the line again.")
            hint = 'Write \\\\ for a backslash, \\" for a quote and \\n for a new line.'
            raise syntax_error(f"{quoted(found[0])} means nothing inside text.", at, hint)

        return Text(composed(special.sub(unescape, token[1:-1])), span)


def _item_head(head: Value) -> Word | Text | Unknown:
    if isinstance(head, (Word, Text, Unknown)):
        return head
    message = f"Expected an id here, not the figure {quoted(head.span.text)}."
    raise syntax_error(message, head.span, "An id starts with a letter, as in `gun_37mm`.")
