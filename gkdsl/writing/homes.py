"""Which project a file that is open in an editor belongs to."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl.model.diagnostic import Findings
from gkdsl.schema import bundle
from gkdsl.workspace import finding, locating, settings
from gkdsl.workspace.files import Files, is_file


class Home(NamedTuple):
    path: Path  # a folder, or a file that stands alone
    settings: Path | None = None


def marked(folder: Path) -> Home | None:
    """The project that a folder is in, by its `gkdsl.yaml`, or else by the name `cards`."""
    return _home(locating.enclosing_project(folder))


def _home(project: Path | None) -> Home | None:
    if project is None or bundle.is_bundled(project):
        return None
    return Home(project, file if is_file(file := project / settings.NAME) else None)


def unmarked(file: Path, folders: Sequence[Path]) -> Home:
    """The editor's folder, unless it only holds other projects. Or else the file alone."""
    around = [folder for folder in folders if file.is_relative_to(folder)]
    folder = max(around, key=lambda one: len(one.parts), default=None)
    if not folder or locating.is_home(folder) or bundle.is_bundled(file):
        return Home(file)
    if locating.project_at(folder) == folder:
        return Home(folder)
    places = {path.parent for path in finding.find([folder], Files({}), Findings())}
    return Home(file if any(bundle.is_bundled(p) or marked(p) for p in places) else folder)


def in_a_window(folder: Path) -> Iterator[Home]:
    """Those to check before any file is opened: the folder's own, and those directly in it."""
    own = _home(locating.project_at(folder))
    inside = (file.parent for file in folder.glob(f"[!.]*/{settings.NAME}") if is_file(file))
    yield from filter(None, [own, *map(_home, sorted(inside))])
