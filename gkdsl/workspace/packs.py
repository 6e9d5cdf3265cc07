"""Follows `uses` from project to project, and puts the packs in order."""

import os
from pathlib import Path
from typing import NamedTuple

from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal, Reporter, did_you_mean
from gkdsl.model.layer import Layer, Pack
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.workspace import settings
from gkdsl.workspace.files import Files, is_file, is_on_another_computer, real
from gkdsl.workspace.settings import Settings


class Used(NamedTuple):
    layer: Layer
    settings: Settings
    at: Span  # the first `uses` that names it


class PackFinder:
    """A pack comes after those that it uses, and only once however many use it."""

    def __init__(self, files: Files, problems: Reporter) -> None:
        self._files, self._problems = files, problems
        self.found: dict[Path, Used] = {}  # by their real paths, lowest first
        self.lacks_any = False
        self._open: dict[Path, str] = {}  # the chain of projects that led here, with their names
        self._named: list[Path] = []  # by the project itself. No pack may reach outside these.

    def follow(self, user: Settings) -> frozenset[int]:
        """Returns the ranks of every pack that `user` builds on."""
        if not self._open:
            self._named = [real(self._joined(user.folder, written)) for written, _ in user.uses()]
        ranks: set[int] = set()
        self._open[real(user.folder)] = _name(user)
        self.lacks_any |= user.may_hide_packs
        for written, at in user.uses():
            try:
                layer = self._pack(user.folder, written, at).layer
                ranks |= {layer.rank, *layer.uses}
            except Refusal as refusal:
                self._problems.add(refusal.diagnostic)
                self.lacks_any = True
        self._open.popitem()
        return frozenset(ranks)

    def _pack(self, base: Path, written: str, at: Span) -> Used:
        is_in_a_pack = len(self._open) > 1
        if is_in_a_pack and is_on_another_computer(base / written, self._named):
            raise _outside(written, at)
        folder = self._joined(base, written)
        place = real(folder)
        if place in self._open:
            names = list(self._open.values())[list(self._open).index(place) :]
            message = f'"{names[0]}" uses itself: {" → ".join([*names, names[0]])}.'
            raise Refusal("cycle", message, at, "Take one of them out of its `uses`.")
        if is_in_a_pack and not self._files.may_reach(base, folder):
            raise _outside(written, at)
        if place not in self.found:
            if len(self._open) > limits.NESTING:
                raise Refusal("limit", f"Packs can use others at most {limits.NESTING} deep.", at)
            self._make_readable(folder, written, at)
            self._files.confine(folder, self._named)
            own = Settings(folder, {})
            if self._files.is_file(file := self._files.locate(folder, settings.NAME)):
                own = settings.read(file, self._files, self._problems)
            below = self.follow(own)
            layer = Layer(len(self.found) + 1, folder, Pack(_name(own), own.revision), below)
            self.found[place] = Used(layer, own, at)
        return self.found[place]

    def _make_readable(self, folder: Path, written: str, at: Span) -> None:
        if self._files.is_folder(folder):
            return
        if not self._files.is_file(folder):
            stem = written.rstrip("/\\").removesuffix(folder.name)
            others = (stem + name for name in self._files.beside(folder))
            hint = did_you_mean(
                written, others, f"Paths are from this file's folder: {folder} is not there."
            )
            if f"{folder.name}.zip" in self._files.beside(folder):
                hint = f"Did you mean `{written}.zip`?"
            elif "," in written:
                hint = f"Several packs go in brackets: `uses: [{written}]`."
            raise Refusal("no-such-pack", f"There is no pack {quoted(written)}.", at, hint)
        if folder.suffix.lower() != ".zip" or not is_file(folder):
            hint = "Name another project's folder, or a zip of one that is not inside another zip."
            raise Refusal("no-such-pack", f"{quoted(written)} is not a pack.", at, hint)
        try:
            self._files.open_zip(folder)
        except Refusal as refusal:
            code, message, _, advice = refusal.diagnostic[:4]
            raise Refusal(code, message, at, advice) from None

    def _joined(self, base: Path, written: str) -> Path:
        """As short as it can be made, for messages, without changing where it leads."""
        expanded = os.path.expanduser(written.replace("\\", "/"))  # noqa: PTH111 (that one raises)
        path = self._files.locate(base, expanded)
        short = Path(os.path.normpath(path))
        return short if real(short) == real(path) else real(path)


def _outside(written: str, at: Span) -> Refusal:
    message = f"This pack uses {quoted(written)}, which is outside it."
    hint = "If you want that in your project, add it to your own `uses` too."
    return Refusal("outside-pack", message, at, hint)


def _name(project: Settings) -> str:
    return project.name or real(project.folder).name.removesuffix(".zip")
