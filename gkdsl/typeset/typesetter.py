"""Runs a Typst template. Users' text reaches it only as JSON, so it stays text."""

import json
import os
import shutil
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any, Literal, TypeVar

import typst

from gkdsl.model.card import picture_format
from gkdsl.typeset.finishing import finished_png
from gkdsl.typeset.fonts import fonts
from gkdsl.workspace import output

# Typst spreads a document's pages over the cores itself, and these fill the gaps that it leaves.
# More would push each other's layouts out of its cache, which they share.
_THREADS = 2

T = TypeVar("T")
R = TypeVar("R")
_TEMPLATES = Path(__file__).with_name("templates")


class Workers:
    """No thread starts until there are several jobs, and several cores to do them."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_THREADS, "gkdsl-typeset")

    def map(self, work: Callable[[T], R], jobs: Sequence[T]) -> Iterator[R]:
        """The results in order. Only a few are made ahead, since they may be large."""
        if len(jobs) < 2 or (os.cpu_count() or 1) < 2:
            yield from map(work, jobs)
            return
        started: deque[Callable[[], R]] = deque()
        for job in jobs:
            started.append(self._start(partial(work, job)))
            if len(started) > _THREADS:
                yield started.popleft()()
        while started:
            yield started.popleft()()

    def _start(self, work: Callable[[], R]) -> Callable[[], R]:
        """What to call for the result."""
        try:
            return self._pool.submit(work).result
        except RuntimeError:  # no thread can be started, so the caller does the work
            return work

    def close(self) -> None:
        """Drops the jobs that have not begun, and waits for those that have."""
        self._pool.shutdown(cancel_futures=True)


def as_json(part: Any) -> Any:
    """A card or any part of one, each named tuple as an object that says its `type`."""
    if not isinstance(part, (list, tuple)):
        return part
    inner = [one if isinstance(one, str) else as_json(one) for one in part]
    if hasattr(part, "_fields"):
        return dict(zip(part._fields, inner, strict=True), type=type(part).__name__)
    return inner


class Typesetter:
    """Typst can read nothing but the folder that this makes for it."""

    def __init__(self, folder: Path, font_folder: Path | None, workers: Workers) -> None:
        self._folder, self._font_folder, self.workers = folder, font_folder, workers
        self._compilers: dict[tuple[int, str], tuple[typst.Compiler, Path]] = {}
        self._numbers = count()
        for template in _TEMPLATES.glob("*.typ"):
            shutil.copyfile(template, folder / template.name)

    def add(self, name: str, content: bytes) -> str:
        """Gives the path by which a template finds the file."""
        (self._folder / name).write_bytes(content)
        return f"/{name}"

    def _compiler(self, template: str, data: Mapping[str, Any]) -> typst.Compiler:
        """Each thread keeps a compiler for each template, with a `data.json` of its own."""
        key = threading.get_ident(), template
        if key not in self._compilers:
            main = self._folder / str(next(self._numbers)) / f"{template}.typ"
            main.parent.mkdir()
            shutil.copyfile(_TEMPLATES / main.name, main)
            faces = fonts(self._font_folder, template == "book")
            compiler = typst.Compiler(main, root=self._folder, font_paths=faces)
            self._compilers[key] = compiler, main.with_name("data.json")
        compiler, file = self._compilers[key]
        # In `sys.inputs`, new data would make all that Typst remembers of the last run useless.
        file.write_bytes(json.dumps(data).encode())
        return compiler

    def marks(self, template: str, data: Mapping[str, Any]) -> list[int]:
        """The page of each `<mark>`. A document that asked this itself would be laid out twice."""
        pages = self._compiler(template, data).eval("query(<mark>).map(m => m.location().page())")
        return list(json.loads(pages))

    def pdf(self, template: str, data: Mapping[str, Any]) -> bytes:
        made = self._compiler(template, data).compile(format="pdf", pdf_tags=False)
        assert isinstance(made, bytes)
        return made

    def pages(
        self, template: str, data: Mapping[str, Any], kind: Literal["png", "svg"], ppi: float = 150
    ) -> list[bytes]:
        made = self._compiler(template, data).compile(format=kind, ppi=ppi)
        assert made is not None
        pages = [made] if isinstance(made, bytes) else list(made)
        return [finished_png(page, ppi) for page in pages] if kind == "png" else pages


@contextmanager
def typesetter(font_folder: Path | None = None) -> Iterator[Typesetter]:
    output.delete_abandoned(Path(gettempdir()).glob(output.PATTERN))
    # The workers stop before the folder that they write in is removed.
    with (
        TemporaryDirectory(output.SUFFIX, output.temporary_prefix()) as folder,
        closing(Workers()) as workers,
    ):
        yield Typesetter(Path(folder), font_folder, workers)


def can_draw(picture: bytes) -> bool:
    with typesetter() as setter:
        try:
            setter.pdf("picture", {"file": setter.add(f"p.{picture_format(picture)}", picture)})
        except typst.TypstError:
            return False
    return True
