"""One tidy layout for a source. Only space, line breaks and brackets change, never a word."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from gkdsl.model.declaration import Declaration, Entry, Figures, Item, Number, SourceLine, Value
from gkdsl.model.span import Span
from gkdsl.syntax import grammar, writer
from gkdsl.syntax.parser import SyntaxTree


class _Row(NamedTuple):
    """A line of the result, and what it stands for in the source, if anything."""

    text: str
    depth: int
    span: Span | None
    role: Literal["opens", "closes", ""] = ""


class _TidyEntry(NamedTuple):
    """The text of an entry's parts."""

    label: str
    values: list[str]
    to: str
    is_tall: bool  # its values go one to a line


def format_tree(tree: SyntaxTree) -> str:
    """The tidy text of a file that has no syntax errors."""
    assert not tree.mistakes
    page, tidy = _Page(tree), cache(_tidy)  # equal lines share an entry
    for declaration in tree.declarations:
        for row in _record(declaration, tidy):
            page.add(row)
        page.needs_empty_line = True
    page.add_comments(before=len(tree.source.text), depth=0)
    return "".join(line + page.line_end for line in page.lines)


class _Page:
    """Rows, with the source's comments and empty lines placed among them."""

    def __init__(self, tree: SyntaxTree) -> None:
        self.lines: list[str] = []
        self.needs_empty_line, self.line_end = False, tree.source.line_end
        self._text, self._comments = tree.source.text, deque(tree.comments())
        self._reached = 0  # in the source
        self._last_row: int | None = None  # in `lines`, while a comment can still join it
        self._has_just_opened = True

    def add(self, row: _Row) -> None:
        if row.span:
            depth = row.depth + 1 if row.role == "closes" else row.depth
            self.add_comments(before=row.span.start, depth=depth)
            if row.role != "closes":
                self._keep_empty_line(row.span.start)
            # A comment from inside an item's brackets goes above it.
            while self._comments and self._comments[0].start < row.span.end:
                self.lines.append(writer.INDENT * depth + self._comments.popleft().text)
            self._reached, self._last_row = row.span.end, len(self.lines)
        text = row.text
        if "\n" in text:
            first, *more = (line.strip() for line in text.split("\n"))
            inside = (line and writer.INDENT * (row.depth + 1) + line for line in more)
            text = self.line_end.join([first, *inside])
        self.lines.append(writer.INDENT * row.depth + text)
        self._has_just_opened = row.role == "opens"

    def add_comments(self, before: int, depth: int) -> None:
        while self._comments and self._comments[0].start < before:
            comment = self._comments.popleft()
            if self._last_row is not None and not self._breaks_before(comment.start):
                self.lines[self._last_row] += f"  {comment.text}"
            else:
                self._keep_empty_line(comment.start)
                self.lines.append(writer.INDENT * depth + comment.text)
                self._has_just_opened = False
            self._reached, self._last_row = comment.end, None

    def _breaks_before(self, offset: int) -> int:
        return self._text.count("\n", self._reached, offset)

    def _keep_empty_line(self, offset: int) -> None:
        if self.needs_empty_line or (self._breaks_before(offset) > 1 and not self._has_just_opened):
            self.lines.append("")
        self.needs_empty_line = False


def _record(declaration: Declaration, tidy: Callable[[Entry], _TidyEntry]) -> Iterator[_Row]:
    kind, id_, name, parent, lines, span, braces, _ = declaration
    words = [kind.span.text, id_.span.text, name and name.span.text]
    header = " ".join(filter(None, [*words, parent and f"extends {parent.span.text}"]))
    if not braces or not (lines or grammar.comments(braces)):
        yield _Row(header, 0, span)
        return
    yield _Row(header + " {", 0, span._replace(end=braces.start + 1), "opens")
    for line in lines:
        yield from _field(line, tidy(line.entry))
    yield _Row("}", 0, braces._replace(start=braces.end - 1), "closes")


def _tidy(entry: Entry) -> _TidyEntry:
    label = " ".join(word.span.text for word in (entry.verb, entry.field) if word)
    values = [_value(value) for value in entry.values]
    to = f" to {_arguments(entry.to)}" if entry.to else ""
    has_notes = (entry.brackets or len(values) > 1) and grammar.comments(entry.span)
    is_tall = has_notes or writer.needs_brackets(label, values) or (to and entry.brackets)
    return _TidyEntry(label, values, to, bool(is_tall))


def _field(line: SourceLine, tidy: _TidyEntry) -> Iterator[_Row]:
    label, values, to, is_tall = tidy
    full, brackets = line.span, line.entry.brackets and line.place(line.entry.brackets)
    if not is_tall:
        yield _Row(f"{label}: {', '.join(values) or '[]'}{to}", 1, full)
    elif not brackets and "\n" not in full.text:
        # A comment after it is about the whole list.
        yield _Row(f"{label}: [", 1, full, "opens")
        yield from (_Row(text, 2, None) for text in values)
        yield _Row(f"]{to}", 1, None, "closes")
    else:
        spans = line.value_spans
        opened = brackets.start + 1 if brackets else spans[0].start
        closed = full._replace(start=brackets.end - 1 if brackets else spans[-1].end)
        yield _Row(f"{label}: [", 1, full._replace(end=opened), "opens")
        yield from (_Row(text, 2, span) for text, span in zip(values, spans, strict=True))
        yield _Row(f"]{to}", 1, closed if closed.text else None, "closes")


def _value(value: Value, is_argument: bool = False) -> str:
    if isinstance(value, Item):
        count = "" if value.times is None else f"{value.times} x "
        inside = _arguments(value) if value.arguments or not count else ""
        return count + value.head.span.text + inside
    # An argument that no schema describes is printed just as it is typed.
    if isinstance(value, (Number, Figures)) and not is_argument:
        return "".join(value.span.text.split())
    return value.span.text


def _arguments(item: Item) -> str:
    given = (
        (f"{name.span.text}: " if name else "") + _value(value, is_argument=True)
        for name, value in item.arguments
    )
    return f"({', '.join(given)})"
