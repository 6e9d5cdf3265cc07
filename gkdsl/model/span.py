"""Places in the user's text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

# Twice as quick as a named tuple's own constructor. A parse makes several of them for each token.
new_tuple = tuple.__new__
# These read an `AnchoredSpan`'s anchor and offsets. Its own indexing gives its place in the file.
_held: Any = tuple.__getitem__
_all_held: Any = tuple.__iter__


class Source:
    """One decoded file. An offset means the same in `saved`, the text as it is, and in `text`."""

    __slots__ = ("_line_starts", "name", "saved", "text")

    def __init__(self, name: str, saved: str) -> None:
        self.name, self.saved = name, saved
        # Every line ends in \n here, and nothing has moved.
        self.text = saved.replace("\r\n", " \n").replace("\r", "\n")
        self._line_starts: list[int] | None = None

    def span(self, start: int, end: int) -> "Span":
        return new_tuple(Span, (self, start, end))

    def _starts(self) -> list[int]:
        """The offset of each line. They are found only when a message needs them."""
        if self._line_starts is None:
            self._line_starts = [0, *(found.end() for found in re.finditer("\n", self.text))]
        return self._line_starts

    @property
    def line_end(self) -> str:
        """The line ending that the file mostly uses."""
        if "\r" not in self.saved:
            return "\n"
        both = self.saved.count("\r\n")
        counts = {end: self.saved.count(end) - both for end in "\n\r"} | {"\r\n": both}
        return max(counts, key=counts.__getitem__)

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        line = bisect_right(self._starts(), offset)
        return line, offset - self._starts()[line - 1] + 1

    def start_of_line(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    def end_of_line(self, offset: int) -> int:
        """Where the line's end begins, whichever kind it is."""
        end = self.text.find("\n", offset)
        if end < 0:
            return len(self.text)
        return end - 1 if end and self.saved.startswith("\r\n", end - 1) else end

    def offset_of_line(self, number: int) -> int:
        return self._starts()[number - 1]

    def line(self, number: int) -> str:
        start = self.offset_of_line(number)
        return self.text[start : self.end_of_line(start)]


class Span(NamedTuple):
    """A stretch of one version of a text."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def place(self) -> str:
        line, column = self.source.position(self.start)
        return f"{self.source.name}:{line}:{column}"

    def contains(self, at: "Span | str") -> bool:
        """Whether a message's place starts inside this span."""
        if not isinstance(at, Span) or at.source is not self.source:
            return False
        return self.start <= at.start < self.end

    def through(self, last: "Span") -> "Span":
        return new_tuple(Span, (self.source, self.start, last.end))

    def pinned(self) -> "Span":
        """Its place now, which no later edit moves."""
        return self


class Anchor:
    """Where a record starts. An edit elsewhere in the file moves it, and so the record's spans.

    Whatever was worked out from the record is then still right, places and all. An unsaved edit
    moves it too, so pin any span that must go on pointing into the saved file.
    """

    __slots__ = ("offset", "source")

    def __init__(self, source: Source, offset: int) -> None:
        self.source, self.offset = source, offset

    def span(self, start: int, end: int) -> Span:
        """A span of the record, by offsets from its start."""
        return new_tuple(AnchoredSpan, (self, start, end))

    def attach(self, span: Span) -> Span:
        return new_tuple(AnchoredSpan, (self, span.start - self.offset, span.end - self.offset))


class AnchoredSpan(Span):
    """A span that follows its record. It holds an anchor, and two offsets from that.

    It equals any span of the same place. But its hash must outlast a move, so pin it before
    putting it in a set or a dictionary with plain spans.
    """

    __slots__ = ()

    @property
    def anchor(self) -> Anchor:
        anchor: Anchor = _held(self, 0)
        return anchor

    def pinned(self) -> Span:
        anchor, start, end = _all_held(self)
        return new_tuple(Span, (anchor.source, anchor.offset + start, anchor.offset + end))

    @property
    def source(self) -> Source:
        return self.anchor.source

    @property
    def start(self) -> int:
        anchor, start, _ = _all_held(self)
        return int(anchor.offset + start)

    @property
    def end(self) -> int:
        anchor, _, end = _all_held(self)
        return int(anchor.offset + end)

    @property
    def text(self) -> str:
        return self.pinned().text

    def through(self, last: Span) -> Span:
        anchor, start, _ = _all_held(self)
        return new_tuple(AnchoredSpan, (anchor, start, last.end - anchor.offset))

    def _replace(self, **changes: Any) -> Span:  # type: ignore[override]
        return self.anchor.attach(self.pinned()._replace(**changes))

    def __eq__(self, other: object) -> bool:
        return self.pinned() == other

    def __ne__(self, other: object) -> bool:
        return self.pinned() != other

    def __hash__(self) -> int:
        return tuple.__hash__(self)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.pinned())

    def __getitem__(self, index: Any) -> Any:
        return self.pinned()[index]

    def __reduce__(self) -> tuple[type[Span], tuple[Any, ...]]:
        return Span, tuple(self)
