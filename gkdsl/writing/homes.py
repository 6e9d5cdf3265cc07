"""Which project a file belongs to, when no command names a path."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl.model.diagnostic import Findings
from gkdsl.schema import bundle
from gkdsl.workspace import finding, settings
from gkdsl.workspace.files import Files, is_file, is_folder, real

_CARDS = "cards"


class Home(NamedTuple):
    path: Path  # a folder, or a file that stands alone
    settings: Path | None = None


def marked(folder: Path) -> Home | None:
    """The project that a folder is in, by its `gkdsl.yaml`, or else by the name `cards`."""
    if bundle.is_bundled(folder):
        return None
    above = (folder, *folder.parents)
    if file := settings.nearest(folder, Files({})):
        # As the editor spells it, which may be through a link.
        top = next((one for one in above if real(one) == real(file.parent)), real(file.parent))
        return Home(top, top / settings.NAME)
    return next((Home(one) for one in above if one.name == _CARDS), None)


def unmarked(file: Path, folders: Sequence[Path]) -> Home:
    """The editor's folder, unless other projects are in that. Or else the file alone."""
    around = [folder for folder in folders if file.is_relative_to(folder)]
    folder = max(around, key=lambda one: len(one.parts), default=None)
    if not folder or Path.home().is_relative_to(folder) or bundle.is_bundled(file):
        return Home(file)
    places = {path.parent for path in finding.find([folder], Files({}), Findings())}
    return Home(file if any(bundle.is_bundled(p) or marked(p) for p in places) else folder)


def in_a_window(folder: Path) -> Iterator[Home]:
    """Those to check before any file is opened: the folder's own, and those directly in it."""
    inside = (file.parent for file in folder.glob(f"[!.]*/{settings.NAME}") if is_file(file))
    for one in (folder / _CARDS if is_folder(folder / _CARDS) else folder, *sorted(inside)):
        yield from filter(None, [marked(one)])
