"""The author's chapters, with their links and pictures resolved, for `book_text.typ`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from gkdsl.emit.print.book.plan import PICTURE_AREA, BookPlan, anchor
from gkdsl.model.hints import did_you_mean
from gkdsl.model.manuscript import Chapter, LinkTarget, Passage, TextRun, all_passages
from gkdsl.model.wording import composed, quoted
from gkdsl.typeset.typesetter import Typesetter
from gkdsl.workspace.files import real_path

_WEB_ADDRESS = re.compile(r"(?i)(https?://|mailto:)\S{1,2000}")


class _Words(NamedTuple):
    words: str
    styles: tuple[str, ...] = ()
    picture: str = ""  # a file, whose caption the words are


class _Run(NamedTuple):
    """The words of one link, or those between links."""

    parts: list[_Words]
    web: str = ""
    anchor: str = ""
    footnote: str = ""


class _Block(NamedTuple):
    """A `Passage`, as the template takes it."""

    tag: str
    level: int
    words: str
    start: int
    align: str
    runs: Sequence[_Run] = ()
    children: Sequence["_Block"] = ()
    anchor: str = ""


class Subheading(NamedTuple):
    anchor: str
    title: str


class ChapterPart(NamedTuple):
    anchor: str
    title: str
    file_anchor: str  # if it is the first in its file
    body: list[_Block]
    sections: list[Subheading]


class Chapters:
    """The author's parts of the book: `front` has the chapters, and `back` the appendices."""

    def __init__(self, plan: BookPlan, setter: Typesetter) -> None:
        self._job, self._pictures, self._setter = plan.job, plan.manuscript.pictures, setter
        book, kinds = plan.manuscript, list(plan.job.kinds)
        files = [(n, c) for n, c in enumerate([*book.chapters, *book.appendices]) if c.passages]
        # Of two records with one id, the unit is meant before its weapon.
        keys = sorted(plan.keys, key=lambda key: (-kinds.index(key[0]), key))
        self._anchors = {name: anchor(key) for key in keys for name in (key[1], anchor(key))}
        self._anchors_by_file: dict[str, dict[str, str]] = {}
        for number, chapter in files:
            own = self._anchors_by_file[_file_key(chapter.file)] = {"": f"chapter-{number}"}
            for heading in (one for one in chapter.passages if one.level):
                own.setdefault(heading.slug, _heading_anchor(number, heading))
            self._anchors = own | self._anchors
        count = len(book.chapters)
        self.front = [part for n, chapter in files if n < count for part in self._parts(n, chapter)]
        self.back = [part for n, chapter in files if n >= count for part in self._parts(n, chapter)]

    def _parts(self, number: int, chapter: Chapter) -> list[ChapterPart]:
        """One for each `#` heading. A file that opens with none goes by its name."""
        self._file = chapter.file
        self._job.check_glyphs((one.words, one.at) for one in all_passages(chapter.passages))
        parts: list[ChapterPart] = []
        for passage in chapter.passages:
            if passage.tag == "p" and not passage.runs:
                continue  # it held only a comment
            at = _heading_anchor(number, passage)
            # A banner has room for words alone.
            is_title = passage.level == 1 and not any(r.picture or r.link for r in passage.runs)
            if passage.level == 1 or not parts:
                title = passage.words if passage.level == 1 else _title_from_name(chapter.file)
                file_anchor = "" if parts else f"chapter-{number}"
                title_at = at if is_title else f"{at}-top"
                parts.append(ChapterPart(title_at, title, file_anchor, [], []))
            if passage.level == 2:
                parts[-1].sections.append(Subheading(at, passage.words))
            if not is_title:
                for block in self._blocks(passage):
                    parts[-1].body.append(block._replace(anchor=at) if passage.level else block)
        return parts

    def _blocks(self, passage: Passage) -> Iterator[_Block]:
        """A passage as blocks. A paragraph is split at each picture, which has its own line."""
        block = _Block(passage.tag, passage.level, passage.words, passage.start, passage.align)
        if passage.tag != "p":
            children = [child for one in passage.children for child in self._blocks(one)]
            yield block._replace(runs=self._runs(passage.runs), children=children)
            return
        for picture, group in groupby(passage.runs, key=lambda run: run.picture):
            runs = list(group)
            if picture:
                yield from (block._replace(tag="img", runs=self._runs([run])) for run in runs)
            elif any(run.words.strip() for run in runs):
                yield block._replace(runs=self._runs(runs))

    def _runs(self, runs: Sequence[TextRun]) -> list[_Run]:
        by_link = groupby(runs, key=lambda run: run.link)
        return [self._run(link, list(group)) for link, group in by_link]

    def _run(self, link: LinkTarget | None, runs: Sequence[TextRun]) -> _Run:
        """A link's words. Paper cannot be clicked, so its page or its address is printed too."""
        parts = list(map(self._words, runs))
        if link is None:
            return _Run(parts)
        web = link.target if _WEB_ADDRESS.fullmatch(link.target) else ""
        target = "" if web else self._find_anchor(link)
        address = link.target.removeprefix("mailto:")
        if target or address == "".join(run.words for run in runs) or address.startswith("#"):
            address = ""
        footnote = ": ".join(filter(None, [link.title, address]))
        self._job.check_glyphs([(footnote, link.at)])
        return _Run(parts, web, target, footnote)

    def _words(self, run: TextRun) -> _Words:
        if not run.picture:
            return _Words(run.words, run.styles)
        caption = ". ".join(dict.fromkeys(filter(None, [run.words, run.picture.title])))
        content = self._job.pictures.for_print(self._pictures[run.picture], PICTURE_AREA)
        return _Words(caption, picture=self._setter.add_picture(content))

    def _find_anchor(self, link: LinkTarget) -> str:
        name, _, wanted = unquote(link.target).replace("\0", "").partition("#")
        file = real_path(self._file.parent / name.replace("\\", "/")) if name else self._file
        known = ({} if name else self._anchors) | self._anchors_by_file.get(_file_key(file), {})
        if found := known.get(wanted.lower()):
            return found
        usual = "A link leads to `#an_id`, `#a-heading`, another chapter's file, or `https://…`."
        hint = did_you_mean(f"#{wanted}", (f"#{one}" for one in known), usual) if wanted else usual
        message = f"This link leads nowhere: {quoted(link.target)} is not in the book."
        self._job.catalog.problems.warn("broken-link", message, link.at, hint)
        return ""


def _file_key(file: Path) -> str:
    """A key that is equal for two names that a Mac takes for the same file."""
    return composed(str(file)).casefold()


def _heading_anchor(number: int, heading: Passage) -> str:
    return f"chapter-{number}-{heading.at.start}"


def _title_from_name(file: Path) -> str:
    words = re.sub(r"^[0-9]{1,2}[-_. ]+(?=.)", "", file.stem).replace("_", " ").replace("-", " ")
    return words[:1].upper() + words[1:]
