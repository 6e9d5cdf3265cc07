"""Runs a Typst template. Users' text reaches it only as JSON, so it stays text."""

import json
import os
import shutil
import struct
import threading
import zlib
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager
from contextvars import copy_context
from functools import lru_cache, partial
from itertools import chain, count, islice
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any, Literal, TypeVar

import typst

from gkdsl.model.card import picture_format
from gkdsl.model.theme import CARD_FONT
from gkdsl.typeset.fonts import fonts
from gkdsl.workspace import safe_writes

# Typst spreads a document's pages over the cores itself, and these fill the gaps that it leaves.
# More would push each other's layouts out of its cache, which they share.
_THREADS = 2
_AGEING_SECONDS = 0.01  # between the empty compiles of `saving_memory`
_TEMPLATES = Path(__file__).with_name("templates")
_NESTED = list, tuple
_PNG_HEADER_BYTES = 33  # to the end of the chunk that must come first

T = TypeVar("T")
R = TypeVar("R")
TemplateData = Mapping[str, Any]  # read from `data.json`, where bytes are a picture's path


class Workers:
    """A small pool of threads. `map` starts none until there are several jobs and cores."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_THREADS, "gkdsl-typeset")

    def map(self, work: Callable[[T], R], jobs: Iterable[T]) -> Iterator[R]:
        """The results in order. Only a few are made ahead, since they may be large."""
        jobs = iter(jobs)
        first = list(islice(jobs, 2))
        jobs = chain(first, jobs)
        if len(first) < 2 or (os.cpu_count() or 1) < 2:
            yield from map(work, jobs)
            return
        started: deque[Callable[[], R]] = deque()
        for job in jobs:
            started.append(self.start(partial(work, job)))
            if len(started) > _THREADS:
                yield started.popleft()()
        while started:
            yield started.popleft()()

    @contextmanager
    def repeating(self, work: Callable[[], object], seconds: float) -> Iterator[None]:
        """Does some work at intervals until the block ends, if a thread can be started."""
        ended = threading.Event()

        def repeat() -> None:
            while not ended.wait(seconds):
                work()

        try:
            wait = self.start(repeat)  # in here, so that Ctrl-C cannot leave it running
            yield
        finally:
            ended.set()
        wait()

    def start(self, work: Callable[[], R]) -> Callable[[], R]:
        """Starts some work in the current language, and gives what to call for its result."""
        try:
            return self._pool.submit(copy_context().run, work).result
        except RuntimeError:  # no thread can be started, so the caller does the work
            return work

    def close(self) -> None:
        """Drops the jobs that have not begun, and waits for those that have."""
        self._pool.shutdown(cancel_futures=True)


def as_json(part: Any, without: Container[str] = ()) -> Any:
    """Makes each named tuple a dictionary, with its class's name as `type`."""
    if not isinstance(part, _NESTED):
        return part
    if (names := getattr(part, "_fields", None)) is None:
        return [as_json(one, without) if isinstance(one, _NESTED) else one for one in part]
    fields = {
        name: as_json(one, without) if one and isinstance(one, _NESTED) else one
        for name, one in zip(names, part, strict=True)
        if name not in without
    }
    return fields if "type" in without else fields | {"type": type(part).__name__}


class Typesetter:
    """Compiles templates in a folder of its own, which is all that Typst can read."""

    def __init__(self, folder: Path, font_folder: Path | None, workers: Workers) -> None:
        self._folder, self._font_folder, self.workers = folder, font_folder, workers
        self._compilers: dict[tuple[int, str, bool], tuple[typst.Compiler, Path]] = {}
        self._written: dict[Path, TemplateData] = {}  # so what is given must not be changed
        self._numbers = count()
        self._pictures: dict[bytes, str] = {b"": ""}
        for template in _TEMPLATES.glob("*.typ"):
            shutil.copyfile(template, folder / template.name)

    def add(self, name: str, content: bytes) -> str:
        """Saves a file, and gives the path by which a template finds it."""
        (self._folder / name).write_bytes(content)
        return f"/{name}"

    def add_picture(self, content: bytes) -> str:
        """Like `add`. No picture gives no path."""
        if content not in self._pictures:
            # A name of its own, since another thread may be reading an equal picture.
            name = f"picture-{next(self._numbers)}.{picture_format(content)}"
            self._pictures.setdefault(content, self.add(name, content))
        return self._pictures[content]

    def _compiler(self, template: str, data: TemplateData) -> typst.Compiler:
        """This thread's compiler for a template, with the data in a `data.json` of its own."""
        named = {data.get("theme", {}).get(key, CARD_FONT) for key in ("font", "title_font")}
        with_typsts_fonts = template == "book" or named != {CARD_FONT}
        key = threading.get_ident(), template, with_typsts_fonts
        if key not in self._compilers:
            main = self._folder / str(next(self._numbers)) / f"{template}.typ"
            main.parent.mkdir()
            shutil.copyfile(_TEMPLATES / main.name, main)
            found = fonts(self._font_folder, with_typsts_fonts)
            compiler = typst.Compiler(main, root=self._folder, font_paths=found)
            self._compilers[key] = compiler, main.with_name("data.json")
        compiler, file = self._compilers[key]
        # In `sys.inputs`, new data would make all that Typst remembers of the last run useless.
        plain = {key: as_json(data[key]) for key in data}
        if plain != self._written.get(file):
            text = json.dumps(plain, default=self.add_picture, check_circular=False)
            file.write_bytes(text.encode())
            self._written[file] = plain
        return compiler

    def pages_with_label(self, label: str, template: str, data: TemplateData) -> list[int]:
        """The page of each use of a label. A document that asked this would be laid out twice."""
        query = f"query(<{label}>).map(found => found.location().page())"
        return list(json.loads(self._compiler(template, data).eval(query)))

    def pdf(self, template: str, data: TemplateData) -> bytes:
        result = self._compiler(template, data).compile(format="pdf", pdf_tags=False)
        assert isinstance(result, bytes)
        return result

    def pages(
        self, template: str, data: TemplateData, kind: Literal["png", "svg"], ppi: float = 150
    ) -> list[bytes]:
        result = self._compiler(template, data).compile(format=kind, ppi=ppi)
        assert result is not None
        pages = [result] if isinstance(result, bytes) else list(result)
        return [_with_resolution(page, ppi) for page in pages] if kind == "png" else pages

    def saving_memory(self) -> AbstractContextManager[None]:
        """Within it, a long document needs far less memory, and somewhat more time.

        Typst caches all that it lays out, some 5 MB a page. Only as a compile ends does it drop
        what the last ten have not used. Any compile will do, so empty ones run beside the real one.
        """
        age_cache = partial(self._compiler("empty", {}).compile, format="svg")
        return self.workers.repeating(age_cache, _AGEING_SECONDS)


def _with_resolution(png: bytes, ppi: float) -> bytes:
    """Adds the chunk that gives other programs its true size. The browser has no Pillow for it."""
    per_metre = round(ppi / 0.0254)
    body = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    chunk = struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    return png[:_PNG_HEADER_BYTES] + chunk + png[_PNG_HEADER_BYTES:]


@contextmanager
def typesetter(font_folder: Path | None = None) -> Iterator[Typesetter]:
    safe_writes.delete_abandoned(Path(gettempdir()).glob(safe_writes.TEMPORARY_PATTERN))
    # The workers stop before the folder that they write in is removed.
    with (
        TemporaryDirectory(safe_writes.TEMPORARY_SUFFIX, safe_writes.temporary_prefix()) as folder,
        closing(Workers()) as workers,
    ):
        yield Typesetter(Path(folder), font_folder, workers)


@lru_cache(maxsize=32)
def cropped(picture: bytes, cuts: tuple[float, ...]) -> bytes:
    """A picture less these shares of its left, right, top and bottom."""
    # An SVG keeps the picture as it is, but loses a camera's note of which way is up.
    is_turned = b"Exif\0\0" in picture or b"eXIf" in picture
    with typesetter() as setter:
        data = {"file": picture, "cuts": cuts}
        [page] = setter.pages("crop", data, "png" if is_turned else "svg", ppi=300)
    return page


def can_draw(picture: bytes) -> bool:
    with typesetter() as setter:
        try:
            setter.pdf("picture_check", {"file": setter.add_picture(picture)})
        except typst.TypstError:
            return False
    return True
