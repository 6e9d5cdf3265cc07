"""Finds the packs that a project `uses`: other projects, as folders or zips."""

import os
from pathlib import Path
from typing import NamedTuple

from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.hints import did_you_mean, source_advice
from gkdsl.model.record import Layer, Pack
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.workspace import settings
from gkdsl.workspace.files import Files, is_file, is_on_another_computer, real_path
from gkdsl.workspace.settings import Settings


class UsedPack(NamedTuple):
    layer: Layer
    settings: Settings
    at: Span  # the first `uses` that names it


class PackFinder:
    """Follows `uses` lists. Each pack is found once, after the packs that it uses."""

    def __init__(self, files: Files, problems: Reporter) -> None:
        self._files, self._problems = files, problems
        self.found: dict[Path, UsedPack] = {}  # by their real paths, lowest first
        self.has_missing_packs = False
        self._chain: dict[Path, str] = {}  # the projects that led here, with their names
        self._allowed: list[Path] = []  # the project's own `uses`: no pack may reach outside them

    def follow(self, user: Settings) -> frozenset[int]:
        """Returns the ranks of every pack that `user` builds on."""
        if not self._chain:
            packs = (self._pack_path(user.folder, name) for name, _ in user.uses())
            self._allowed = list(map(real_path, packs))
        ranks: set[int] = set()
        self._chain[real_path(user.folder)] = _name(user)
        self.has_missing_packs |= user.may_hide_packs
        for written, at in user.uses():
            try:
                layer = self._pack(user.folder, written, at).layer
                ranks |= {layer.rank, *layer.uses}
            except DiagnosticError as error:
                self._problems.add(error.diagnostic)
                self.has_missing_packs = True
        self._chain.popitem()
        return frozenset(ranks)

    def _pack(self, base: Path, written: str, at: Span) -> UsedPack:
        is_in_a_pack = len(self._chain) > 1
        if is_in_a_pack and is_on_another_computer(base / written, self._allowed):
            raise _outside_error(written, at)
        folder = self._pack_path(base, written)
        place = real_path(folder)
        if place in self._chain:
            names = list(self._chain.values())[list(self._chain).index(place) :]
            message = f'"{names[0]}" uses itself: {" → ".join([*names, names[0]])}.'
            raise DiagnosticError("cycle", message, at, "Remove one of them from `uses`.")
        if is_in_a_pack and not self._files.may_reach(base, folder):
            raise _outside_error(written, at)
        if place not in self.found:
            if len(self._chain) > limits.NESTING:
                message = f"Packs can use others at most {limits.NESTING} deep."
                raise DiagnosticError("limit", message, at)
            self._open_if_zip(folder, written, at)
            self._files.confine(folder, self._allowed)
            own = Settings(folder, {})
            if self._files.is_file(file := self._files.locate(folder, settings.NAME)):
                own = settings.read(file, self._files, self._problems)
            below = self.follow(own)
            layer = Layer(len(self.found) + 1, folder, Pack(_name(own), own.revision), below)
            self.found[place] = UsedPack(layer, own, at)
        return self.found[place]

    def _open_if_zip(self, folder: Path, written: str, at: Span) -> None:
        """Makes a pack readable as a folder, or raises if it is not a pack."""
        if self._files.is_folder(folder):
            return
        if not self._files.is_file(folder):
            stem = written.rstrip("/\\").removesuffix(folder.name)
            others = (stem + name for name in self._files.sibling_names(folder))
            otherwise = f"Paths start from this file's folder, and {folder} does not exist."
            hint = did_you_mean(written, others, otherwise)
            if f"{folder.name}.zip" in self._files.sibling_names(folder):
                hint = f"Did you mean `{written}.zip`?"
            elif "," in written:
                hint = source_advice(f"Several packs go in brackets: `uses: [{written}]`.")
            raise DiagnosticError("no-such-pack", f"There is no pack {quoted(written)}.", at, hint)
        if folder.suffix.lower() != ".zip" or not is_file(folder):
            hint = "Name another project's folder, or a zip of one that is not inside another zip."
            raise DiagnosticError("no-such-pack", f"{quoted(written)} is not a pack.", at, hint)
        try:
            self._files.open_zip(folder)
        except DiagnosticError as error:
            problem = error.diagnostic
            raise DiagnosticError(problem.code, problem.message, at, problem.hint) from None

    def _pack_path(self, base: Path, written: str) -> Path:
        """The shortest spelling of a pack's path, for messages."""
        expanded = os.path.expanduser(written.replace("\\", "/"))  # noqa: PTH111 (that one raises)
        path = self._files.locate(base, expanded)
        short = Path(os.path.normpath(path))
        return short if real_path(short) == real_path(path) else real_path(path)


def _outside_error(written: str, at: Span) -> DiagnosticError:
    message = f"This pack uses {quoted(written)}, which is outside it."
    hint = "If you want that in your project, add it to your own `uses` too."
    return DiagnosticError("outside-pack", message, at, hint)


def _name(project: Settings) -> str:
    return project.name or real_path(project.folder).name.removesuffix(".zip")
