"""Reads what `book` in `gkdsl.yaml` names: the chapters, their pictures and the cover."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.hints import LazyHint, did_you_mean
from gkdsl.model.manuscript import Chapter, LinkTarget, Manuscript, Passage, all_passages
from gkdsl.model.record import Layer
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.syntax import markdown
from gkdsl.syntax.decoding import decode
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.files import Files, real_path
from gkdsl.workspace.pictures import Pictures
from gkdsl.workspace.settings import Settings

_TITLE_PAGE = ("title", "subtitle", "author")
# The memory that Typst needs, as measured, in kB. It aborts the whole program when it runs out.
_MEMORY_OF_BLOCK = {"h1": 400, "h2": 300, "h3": 100, "li": 25, "table": 150, "pre": 50}
_LONG_WORD = re.compile(r"\S{34,}")  # each of its letters is set in a box of its own


def read_book(
    settings: Settings, files: Files, pictures: Pictures, problems: Reporter
) -> Manuscript:
    book, layer = settings.data["book"], Layer(1, settings.folder)

    def listed(key: str) -> Iterator[tuple[str, Span]]:
        for number, one in enumerate(book.get(key, ())):
            yield str(one), settings.at("book", key, number)

    chapters: dict[str, list[Chapter]] = {"chapters": [], "appendices": []}
    memory_left: float = limits.BOOK_MEMORY_KB
    for key, found in chapters.items():
        for name, at in listed(key):
            if memory_left < 0:
                break
            with problems.catching():
                chapter = _chapter(name, at, settings.folder, files, problems)
                for passage in all_passages(chapter.passages):
                    if (memory_left := memory_left - _memory_needed(passage)) < 0:
                        message = "The chapters are too long for one book, starting here."
                        hint = "Make two books, or use fewer headings, cells or very long words."
                        raise DiagnosticError("limit", message, passage.at, hint)
                found.append(chapter)
    cover, located = None, {}
    if "cover" in book:
        with problems.catching():
            cover = pictures.require(book["cover"], settings.at("book", "cover"), layer)
    for chapter in (*chapters["chapters"], *chapters["appendices"]):
        runs = (run for passage in all_passages(chapter.passages) for run in passage.runs)
        for address in filter(None, (run.picture for run in runs)):
            with problems.catching():
                located[address] = pictures.require(_file_name(address), address.at, layer)
    title, subtitle, author = (str(book.get(key, "")).strip() for key in _TITLE_PAGE)
    places = {key: settings.at("book", key) for key in _TITLE_PAGE if key in book}
    order = [(id_.lower(), at) for id_, at in listed("order")]
    front, back = chapters.values()
    return Manuscript(title, subtitle, author, cover, order, front, back, located, places)


def check_order(book: Manuscript, catalogs: Iterable[Catalog], problems: Reporter) -> None:
    """Warns of unknown ids in `order`. A command may be reading only some of the sources."""
    if not book.order:
        return
    keys = ((kind, id_) for one in catalogs for kind in one.game.kinds for id_ in one.ids(kind))
    known = {name for kind, id_ in keys for name in (id_, f"{kind}:{id_}")}
    for id_, at in book.order:
        if id_ not in known:
            default_hint = "`order` takes the ids of nations and other records."
            hint = LazyHint(partial(did_you_mean, id_, known, default_hint))
            problems.warn("unknown-id", f"There is no record {quoted(id_)}.", at, hint)


def _chapter(name: str, at: Span, folder: Path, files: Files, problems: Reporter) -> Chapter:
    file = files.locate(folder, name)
    if not files.may_reach(folder, file):
        message = f"The chapter {quoted(name)} is outside the project."
        advice = f"Copy it into {folder}, the project's folder."
        raise DiagnosticError("bad-value", message, at, advice)
    if not files.is_file(file):
        near = (str(Path(name).parent / other) for other in files.sibling_names(file))
        hint = did_you_mean(name, near, "Give its path, starting from the project's folder.")
        raise DiagnosticError("no-such-file", f"There is no chapter {quoted(name)}.", at, hint)
    source = decode(str(file), files.read(file, limits.CHAPTER_BYTES))
    if not source.text.strip():
        problems.warn("left-out", f"The chapter {quoted(name)} is empty.", at)
    return Chapter(real_path(file), markdown.passages(source, problems))


def _memory_needed(passage: Passage) -> float:
    words = passage.words
    boxes = sum(map(len, _LONG_WORD.findall(words))) + 2 * words.count("\n")
    runs = sum(120 if run.link or run.picture else 22 for run in passage.runs)
    return max(_MEMORY_OF_BLOCK.get(passage.tag, 15), runs) + 0.25 * len(words) + 2.4 * boxes


def _file_name(address: LinkTarget) -> str:
    """The file that a picture's address names. An editor writes a space there as `%20`."""
    if re.match(r"(?i)https?:|data:", address.target):
        message = "A book takes its pictures from files, and not from the web."
        raise DiagnosticError("bad-image", message, address.at, "Save it in the project's folder.")
    return unquote(address.target).replace("\0", "")
