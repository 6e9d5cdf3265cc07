"""Which files make up a project and its packs, and the layer that each is in."""

import os
from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any, NamedTuple

from gkdsl.games import GAMES
from gkdsl.model import limits
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, DiagnosticList, Reporter
from gkdsl.model.hints import Action, did_you_mean
from gkdsl.model.record import Layer, Pack
from gkdsl.model.span import Span
from gkdsl.model.wording import quoted
from gkdsl.schema import bundle
from gkdsl.workspace import discovery, settings
from gkdsl.workspace.files import Files, is_file, is_on_another_computer, real
from gkdsl.workspace.settings import Settings


class UsedPack(NamedTuple):
    layer: Layer
    settings: Settings
    at: Span  # the first `uses` that names it


class PackFinder:
    """A pack comes after those that it uses, and only once however many use it."""

    def __init__(self, files: Files, problems: Reporter) -> None:
        self._files, self._problems = files, problems
        self.found: dict[Path, UsedPack] = {}  # by their real paths, lowest first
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
            except DiagnosticError as refusal:
                self._problems.add(refusal.diagnostic)
                self.lacks_any = True
        self._open.popitem()
        return frozenset(ranks)

    def _pack(self, base: Path, written: str, at: Span) -> UsedPack:
        is_in_a_pack = len(self._open) > 1
        if is_in_a_pack and is_on_another_computer(base / written, self._named):
            raise _outside(written, at)
        folder = self._joined(base, written)
        place = real(folder)
        if place in self._open:
            names = list(self._open.values())[list(self._open).index(place) :]
            message = f'"{names[0]}" uses itself: {" → ".join([*names, names[0]])}.'
            raise DiagnosticError("cycle", message, at, "Take one of them out of its `uses`.")
        if is_in_a_pack and not self._files.may_reach(base, folder):
            raise _outside(written, at)
        if place not in self.found:
            if len(self._open) > limits.NESTING:
                raise DiagnosticError(
                    "limit", f"Packs can use others at most {limits.NESTING} deep.", at
                )
            self._make_readable(folder, written, at)
            self._files.confine(folder, self._named)
            own = Settings(folder, {})
            if self._files.is_file(file := self._files.locate(folder, settings.NAME)):
                own = settings.read(file, self._files, self._problems)
            below = self.follow(own)
            layer = Layer(len(self.found) + 1, folder, Pack(_name(own), own.revision), below)
            self.found[place] = UsedPack(layer, own, at)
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
            raise DiagnosticError("no-such-pack", f"There is no pack {quoted(written)}.", at, hint)
        if folder.suffix.lower() != ".zip" or not is_file(folder):
            hint = "Name another project's folder, or a zip of one that is not inside another zip."
            raise DiagnosticError("no-such-pack", f"{quoted(written)} is not a pack.", at, hint)
        try:
            self._files.open_zip(folder)
        except DiagnosticError as refusal:
            code, message, _, advice = refusal.diagnostic[:4]
            raise DiagnosticError(code, message, at, advice) from None

    def _joined(self, base: Path, written: str) -> Path:
        """As short as it can be made, for messages, without changing where it leads."""
        expanded = os.path.expanduser(written.replace("\\", "/"))  # noqa: PTH111 (that one raises)
        path = self._files.locate(base, expanded)
        short = Path(os.path.normpath(path))
        return short if real(short) == real(path) else real(path)


def _outside(written: str, at: Span) -> DiagnosticError:
    message = f"This pack uses {quoted(written)}, which is outside it."
    hint = "If you want that in your project, add it to your own `uses` too."
    return DiagnosticError("outside-pack", message, at, hint)


def _name(project: Settings) -> str:
    return project.name or real(project.folder).name.removesuffix(".zip")


class Project(NamedTuple):
    paths: Sequence[Path]
    settings: Settings
    printing: Mapping[str, Any]
    packs: Sequence[UsedPack]
    has_its_packs: bool
    sources: Mapping[Path, Layer]
    tables: Mapping[Path, Layer]
    about_the_files: Sequence[Diagnostic]  # what was met in looking for the project's own
    outside_cards: Set[Path]  # its own sources, where it keeps others in `cards`

    @property
    def is_the_library(self) -> bool:
        return list(self.paths) == [bundle.CARDS]

    @property
    def inputs(self) -> list[Path]:
        projects = [self.settings, *(pack.settings for pack in self.packs)]
        folders = (pack.layer.folder for pack in self.packs)
        return [*self.sources, *self.tables, *folders, *(p.file for p in projects if p.file)]


def discover(
    given: Sequence[Path], config: Path | None, files: Files, problems: DiagnosticList
) -> Project:
    looking = DiagnosticList()
    paths = list(given) or discovery.default_paths(looking)
    start = Path() if paths[0] == bundle.CARDS else paths[0]
    home = start if files.is_folder(start) else start.parent
    own = settings.find(home, config, files, problems)
    finder = PackFinder(files, problems)
    uses = finder.follow(own)
    packs = list(finder.found.values())
    folders = {own.folder, *(pack.layer.folder for pack in packs)}
    named = set(map(real, paths))
    # The nearest file counts unless `--config` names another.
    counted = [own.file, settings.nearest(home, files), *(pack.settings.file for pack in packs)]

    def without_other_projects(inside: list[Path], outer: Settings) -> list[Path]:
        for other in _other_settings(inside, {real(f) for f in counted if f}, files):
            if is_apart := _stands_apart(other, outer, named, files):
                inside = [p for p in inside if not real(p).is_relative_to(real(other.parent))]
            if is_apart and _is_a_copy(other, outer, files):
                message = "This is a copy of the project around it, so its sources are not read."
                hint = "Keep copies outside the project's folder."
                problems.warn("nested-project", message, str(other), hint)
            else:
                _warn_of_other_project(other, own, not is_apart, problems)
        return inside

    found: dict[Path, Layer] = {}
    for pack in packs:
        folder = pack.layer.folder
        inside = discovery.find([folder], files, problems, skip=folders - {folder})
        found |= dict.fromkeys(without_other_projects(inside, pack.settings), pack.layer)
        if not inside and not pack.settings.file:
            hint = "A pack is another project's folder, or a zip of one."
            problems.error("no-such-pack", "There are no `.gk` files in this pack.", pack.at, hint)
    # The project's tables apply whichever of its sources are named.
    rules = discovery.subfolders(own.folder, ["rules"], files)
    ours = discovery.find([*paths, *rules], files, looking, skip=[*finder.found, *found])
    ours = without_other_projects(ours, own)
    if not given and _only_sets_rules(own, ours, files):
        return discover([bundle.CARDS], config, files, problems)
    for path in ours:
        found[path] = Layer(len(packs) + 1, own.folder, None, uses, bundle.is_bundled(path))
    if not own.file and not any(path.name == discovery.CALIBRATION for path in ours):
        discovery.warn_of_a_calibration_above(own.folder, files, problems)
    outside = _outside_cards(ours, own, rules, files)
    for table in filter(discovery.is_table, outside):
        message = "This table is outside `cards`, but it still applies to the whole project."
        hint = "If that is meant, move it into the project's `rules`, or else out of the project."
        problems.warn("replaces-library", message, str(table), hint)
    has_failed = any(problem.severity == "error" for problem in (*looking.all, *problems.all))
    if not ours and not has_failed and not own.file:
        message = "There are no `.gk` files here."
        looking.error("no-sources", message, str(paths[0]), Action("start_project"))
    return Project(
        paths,
        own,
        _printing(own, problems),
        packs,
        not finder.lacks_any,
        {path: layer for path, layer in found.items() if not discovery.is_table(path)},
        {path: layer for path, layer in found.items() if discovery.is_table(path)},
        looking.all,
        set(outside),
    )


def _outside_cards(
    found: Sequence[Path], own: Settings, rules: Sequence[Path], files: Files
) -> list[Path]:
    """Their author may think of them as no part of the project."""
    cards = discovery.subfolders(own.folder, [discovery.CARDS], files)

    def is_in(path: Path, folders: Sequence[Path]) -> bool:
        return any(path.absolute().is_relative_to(one.absolute()) for one in folders)

    if not any(is_in(path, cards) for path in found):
        return []
    return [path for path in found if not is_in(path, [*cards, *rules])]


def _only_sets_rules(own: Settings, found: Sequence[Path], files: Files) -> bool:
    """Then they are meant for the library. A new project has no sources either, but has a name."""
    if not own.file or files.is_folder(own.folder / discovery.CARDS):
        return False
    has_rules = bool(found) or any(game in own.data for game in GAMES)
    return all(map(discovery.is_table, found)) and (has_rules or not own.name)


def _printing(own: Settings, problems: Reporter) -> dict[str, Any]:
    if not own.data.get("print"):
        return {}
    from gkdsl.workspace.print_settings import from_settings

    return from_settings(own, problems)


def _other_settings(found: Iterable[Path], counted: set[Path], files: Files) -> list[Path]:
    """Those of the other projects that these files are in."""
    folders = (f for f in dict.fromkeys(path.parent for path in found) if not bundle.is_bundled(f))
    nearest = dict.fromkeys(settings.nearest(folder, files) for folder in folders)
    return [file for file in nearest if file and real(file) not in counted]


def _stands_apart(other: Path, own: Settings, named: set[Path], files: Files) -> bool:
    """Whether a project inside this one is a copy of it, or is beside its `cards` folder."""
    folder, cards = real(other.parent), own.folder / discovery.CARDS
    if not (own.file and folder.is_relative_to(real(own.folder))):
        return False
    if any(path.is_relative_to(folder) for path in named):
        return False
    is_beside_cards = files.is_folder(cards) and not folder.is_relative_to(real(cards))
    return is_beside_cards or _is_a_copy(other, own, files)


def _is_a_copy(other: Path, own: Settings, files: Files) -> bool:
    return own.name is not None and settings.read(other, files, DiagnosticList()).name == own.name


def _warn_of_other_project(other: Path, own: Settings, is_read: bool, problems: Reporter) -> None:
    try:
        place = Path(os.path.relpath(real(other.parent), real(own.folder)))
    except ValueError:  # on Windows, it is on another drive
        place = real(other.parent)
    hint = f"To use it as a pack, put `uses: [{place.as_posix()}]` in {own.folder / settings.NAME}."
    if is_read:
        message = (
            "These settings are ignored: the sources beside them are read as part of "
            "another project, and priced by its rules."
        )
        hint += " To keep its house rules, copy them there."
    else:
        message = "This is another project, so its sources are not read."
    problems.warn("nested-project", message, str(other), hint)
