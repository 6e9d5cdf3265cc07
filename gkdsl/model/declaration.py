"""What a source file says, before any game gives it a meaning."""

from typing import NamedTuple

from gkdsl.model.numbers import Exact
from gkdsl.model.span import Span


class Number(NamedTuple):
    value: Exact
    unit: str  # "" for a plain number, "x" for a multiplier
    span: Span


class Word(NamedTuple):
    text: str  # in lower case
    span: Span


class Text(NamedTuple):
    text: str
    span: Span


class Unknown(NamedTuple):
    span: Span


class Figures(NamedTuple):
    parts: tuple[Number | Unknown, ...]
    span: Span


class Argument(NamedTuple):
    name: Word | None
    value: "Value"


class Item(NamedTuple):
    """A value with a count in front, arguments behind, or both."""

    head: Word | Text | Unknown
    times: int | None
    arguments: tuple[Argument, ...]
    span: Span


Value = Number | Word | Text | Unknown | Figures | Item


class Entry(NamedTuple):
    """One `field: value` line, or an edit such as `add field: value`."""

    verb: Word | None
    field: Word
    values: tuple[Value, ...]
    to: Item | None = None  # the `to (…)` of a change
    broken: bool = False  # part of it could not be read, and that has been reported


class Declaration(NamedTuple):
    kind: Word
    id: Word
    name: Text | None
    parent: Word | None
    entries: tuple[Entry, ...]
    broken: bool = False  # a line could not be read at all, so any field may be missing
