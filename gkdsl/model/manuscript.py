"""What an author gives a book besides its records: a title, an order and chapters."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl.model.span import Span


class LinkTarget(NamedTuple):
    """Where a link leads, or where a picture is, as the author wrote it."""

    target: str
    title: str
    at: Span


class TextRun(NamedTuple):
    """Words in one style, or a picture with its caption."""

    words: str
    styles: tuple[str, ...] = ()  # of `em`, `strong`, `s` and `code`
    link: LinkTarget | None = None
    picture: LinkTarget | None = None


class Passage(NamedTuple):
    """A block of Markdown."""

    tag: str  # its HTML tag: `p`, `h2`, `ul`, `li`, `td` and so on
    at: Span
    runs: Sequence[TextRun] = ()
    children: Sequence["Passage"] = ()
    start: int = 1  # of a numbered list
    align: str = "left"  # of a table's cell

    @property
    def words(self) -> str:
        return "".join(run.words for run in self.runs)

    @property
    def slug(self) -> str:
        """A heading's name in a link, as GitHub and most editors make it."""
        return re.sub(r"[^\w -]", "", self.words.lower()).replace(" ", "-")

    @property
    def level(self) -> int:
        """From 1 to 6 for a heading, and otherwise 0."""
        return int(self.tag[1]) if self.tag[1:].isdigit() else 0


class Chapter(NamedTuple):
    file: Path
    passages: Sequence[Passage]


class Manuscript(NamedTuple):
    title: str = ""
    subtitle: str = ""
    author: str = ""
    cover: Path | None = None
    order: Sequence[tuple[str, Span]] = ()
    chapters: Sequence[Chapter] = ()
    appendices: Sequence[Chapter] = ()
    pictures: Mapping[LinkTarget, Path] = {}  # the chapters'
    setting_spans: Mapping[str, Span] = {}  # of the settings that are printed


def all_passages(passages: Sequence[Passage]) -> Iterator[Passage]:
    for passage in passages:
        yield passage
        yield from all_passages(passage.children)
