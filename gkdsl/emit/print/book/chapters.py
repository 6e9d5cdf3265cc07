"""The author's chapters as data for the template, and the book's pictures as files for it."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from gkdsl.emit.job import Job
from gkdsl.emit.print.book.plan import BookPlan, anchor
from gkdsl.model.card import picture_format
from gkdsl.model.hints import did_you_mean
from gkdsl.model.layout import PAPERS
from gkdsl.model.manuscript import Address, Chapter, Passage, TextRun, all_passages
from gkdsl.model.unit import Unit
from gkdsl.model.wording import composed, quoted
from gkdsl.typeset.typesetter import Typesetter
from gkdsl.workspace.files import real

# In mm². A picture across the whole page still has 200 dots to the inch, and the book stays light.
_AREA = 127 * 100
Data = dict[str, Any]

_WEB = re.compile(r"(?i)(https?://|mailto:)\S{1,2000}")


class Plates:
    def __init__(self, job: Job, setter: Typesetter) -> None:
        self._job, self._setter = job, setter

    def cover(self) -> str:
        path = self._job.manuscript.cover
        width, height = PAPERS[self._job.layout.paper]
        return self.at(path, width * height) if path else ""

    def at(self, path: Path, area: float = _AREA) -> str:
        return self._added(self._job.pictures.for_print(path, area))

    def of(self, unit: Unit) -> str:
        content = self._job.picture(unit, _AREA)
        return self._added(content) if content else ""

    def _added(self, content: bytes) -> str:
        name = f"plate-{hashlib.sha256(content).hexdigest()[:20]}.{picture_format(content)}"
        return self._setter.add(name, content)


def _key(file: Path) -> str:
    """As a Mac compares names."""
    return composed(str(file)).casefold()


def _anchor(number: int, heading: Passage) -> str:
    return f"chapter-{number}-{heading.at.start}"


class Chapters:
    def __init__(self, job: Job, plan: BookPlan, plates: Plates) -> None:
        self._job, self._plan, self._plates = job, plan, plates
        book = job.manuscript
        files = [(n, c) for n, c in enumerate([*book.chapters, *book.appendices]) if c.passages]
        # Of two records with one id, the unit is meant before its weapon.
        kinds = list(job.kinds)
        keys = sorted(plan.keys, key=lambda key: (-kinds.index(key[0]), key))
        self._names = {name: anchor(key) for key in keys for name in (key[1], anchor(key))}
        self._in_files: dict[str, dict[str, str]] = {}
        for number, chapter in files:
            own = self._in_files[_key(chapter.file)] = {"": f"chapter-{number}"}
            for heading in (one for one in chapter.passages if one.level):
                own.setdefault(heading.slug, _anchor(number, heading))
            self._names = own | self._names
        self.front: list[Data] = []
        self.back: list[Data] = []
        for number, chapter in files:
            side = self.front if number < len(book.chapters) else self.back
            side += self._parts(number, chapter)

    def _parts(self, number: int, chapter: Chapter) -> list[Data]:
        """Each `#` heading starts a chapter. A file that opens with none goes by its name."""
        self._file = chapter.file
        texts = [(passage.words, passage.at) for passage in all_passages(chapter.passages)]
        self._plan.check_glyphs(texts)
        parts: list[Data] = []
        for passage in chapter.passages:
            if passage.sort == "p" and not passage.runs:
                continue  # it held only a comment
            at = _anchor(number, passage)
            # A banner has room for words alone.
            is_title = passage.level == 1 and not any(r.picture or r.link for r in passage.runs)
            if passage.level == 1 or not parts:
                title = passage.words if passage.level == 1 else _named(chapter.file)
                parts.append(
                    {"type": "chapter", "anchor": at if is_title else f"{at}-top", "title": title}
                    | {"start": "" if parts else f"chapter-{number}", "body": [], "sections": []}
                )
            if passage.level == 2:
                parts[-1]["sections"].append({"anchor": at, "title": passage.words})
            if not is_title:
                parts[-1]["body"] += [
                    {**one, "anchor": at if passage.level else ""} for one in self._blocks(passage)
                ]
        return parts

    def _blocks(self, passage: Passage) -> Iterator[Data]:
        """A paragraph is parted at each picture, which stands on a line of its own."""
        plain = passage._asdict() | {"at": None, "level": passage.level, "anchor": ""}
        plain |= {"words": passage.words, "inner": []}
        if passage.sort != "p":
            inner = [block for one in passage.inner for block in self._blocks(one)]
            yield plain | {"runs": self._runs(passage.runs), "inner": inner}
            return
        for picture, group in groupby(passage.runs, key=lambda run: run.picture):
            runs = list(group)
            if picture:
                yield from (plain | {"sort": "img", "runs": self._runs([run])} for run in runs)
            elif any(run.words.strip() for run in runs):
                yield plain | {"runs": self._runs(runs)}

    def _runs(self, runs: Sequence[TextRun]) -> list[Data]:
        """Those of one link stand together."""
        found = []
        for link, group in groupby(runs, key=lambda run: run.link):
            alike = list(group)
            found.append(self._link(link, alike) | {"parts": list(map(self._run, alike))})
        return found

    def _run(self, run: TextRun) -> Data:
        if not run.picture:
            return {"words": run.words, "styles": run.styles, "picture": ""}
        caption = ". ".join(dict.fromkeys(filter(None, [run.words, run.picture.title])))
        file = self._plates.at(self._job.manuscript.pictures[run.picture])
        return {"words": caption, "styles": (), "picture": file}

    def _link(self, link: Address | None, runs: Sequence[TextRun]) -> Data:
        """Paper cannot be clicked, so a link also prints its page, or its address in a footnote."""
        found = {"web": "", "anchor": "", "footnote": ""}
        if link is None:
            return found
        if _WEB.fullmatch(link.target):
            found["web"] = link.target
        else:
            found["anchor"] = self._inside(link)
        address = link.target.removeprefix("mailto:")
        words = "".join(run.words for run in runs)
        is_told = found["anchor"] or address == words or address.startswith("#")
        found["footnote"] = ": ".join(filter(None, [link.title, "" if is_told else address]))
        self._plan.check_glyphs([(found["footnote"], link.at)])
        return found

    def _inside(self, link: Address) -> str:
        name, _, wanted = unquote(link.target).replace("\0", "").partition("#")
        file = real(self._file.parent / name.replace("\\", "/")) if name else self._file
        known = ({} if name else self._names) | self._in_files.get(_key(file), {})
        if found := known.get(wanted.lower()):
            return found
        usual = "A link leads to `#an_id`, `#a-heading`, another chapter's file, or `https://…`."
        hint = did_you_mean(f"#{wanted}", (f"#{one}" for one in known), usual) if wanted else usual
        message = f"This link leads nowhere: {quoted(link.target)} is not in the book."
        self._job.scope.problems.warn("broken-link", message, link.at, hint)
        return ""


def _named(file: Path) -> str:
    words = re.sub(r"^[0-9]{1,2}[-_. ]+(?=.)", "", file.stem).replace("_", " ").replace("-", " ")
    return words[:1].upper() + words[1:]
