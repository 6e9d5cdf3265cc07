"""What a source file says, before any game gives it a meaning."""

import dataclasses
from collections.abc import Callable
from typing import NamedTuple

from gkdsl.model.numbers import Exact
from gkdsl.model.span import Anchor, Source, Span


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
    """A `?`."""

    span: Span


class Figures(NamedTuple):
    """Figures with slashes between them, such as `3/6`."""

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


@dataclasses.dataclass(eq=False, repr=False, slots=True, weakref_slot=True)
class Entry:
    """One `field: value` line, or an edit such as `add field: value`.

    Cards repeat the same few lines, so equal ones share an entry. Its spans are then in its own
    text, and a `SourceLine` says where that is in a file.
    """

    verb: Word | None
    field: Word
    _values: tuple[Value, ...] | None  # None after `compact`
    span: Span
    brackets: Span | None = None  # from `[` to `]`
    to: Item | None = None  # the `to (…)` of a change
    broken: bool = False  # part of it could not be read, and that has been reported
    parse_again: Callable[[Source], "Entry"] | None = None
    value_spans: tuple[Span, ...] = dataclasses.field(init=False)

    def __post_init__(self) -> None:
        self.value_spans = tuple([value.span for value in self.values])

    @property
    def values(self) -> tuple[Value, ...]:
        if self._values is None:
            assert self.parse_again
            self._values = self.parse_again(self.span.source).values
        return self._values

    def compact(self) -> None:
        """Frees its values until they are next needed. They are most of a tree's memory."""
        if self.parse_again:
            self._values = None

    @property
    def value_span(self) -> Span:
        spans = self.value_spans
        return spans[0].through(spans[-1]) if spans else self.field.span


class SourceLine(NamedTuple):
    """An entry, at its place in a file."""

    entry: Entry
    origin: Source | Anchor  # what the offset counts from
    offset: int = 0

    def place(self, span: Span) -> Span:
        """Where a span of the entry is in the file. Any other span stays as it is."""
        if span.source is not self.entry.span.source:
            return span
        return self.origin.span(span.start + self.offset, span.end + self.offset)

    @property
    def source(self) -> Source:
        return self.span.source

    @property
    def span(self) -> Span:
        return self.place(self.entry.span)

    @property
    def value_span(self) -> Span:
        return self.place(self.entry.value_span)

    @property
    def value_spans(self) -> list[Span]:
        return [self.place(span) for span in self.entry.value_spans]


class Declaration(NamedTuple):
    """A record as it is written."""

    kind: Word
    id: Word
    name: Text | None
    parent: Word | None
    lines: tuple[SourceLine, ...]
    span: Span
    braces: Span | None = None  # from `{` to `}`
    broken: bool = False  # a line could not be read at all, so any field may be missing
