"""Which files make up a project and its packs, and the layer that each is in."""

import os
from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any, NamedTuple

from gkdsl.games import GAMES
from gkdsl.model.diagnostic import Diagnostic, Findings, Reporter
from gkdsl.model.layer import Layer
from gkdsl.schema import bundle
from gkdsl.workspace import finding, locating, settings
from gkdsl.workspace.files import Files, real
from gkdsl.workspace.packs import PackFinder, Used
from gkdsl.workspace.settings import Settings


class Project(NamedTuple):
    paths: Sequence[Path]
    settings: Settings
    printing: Mapping[str, Any]
    packs: Sequence[Used]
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
    given: Sequence[Path], config: Path | None, files: Files, problems: Findings
) -> Project:
    looking = Findings()
    paths = list(given) or locating.default_paths(looking)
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
        inside = finding.find([folder], files, problems, skip=folders - {folder})
        found |= dict.fromkeys(without_other_projects(inside, pack.settings), pack.layer)
        if not inside and not pack.settings.file:
            hint = "A pack is another project's folder, or a zip of one."
            problems.error("no-such-pack", "There are no `.gk` files in this pack.", pack.at, hint)
    # The project's tables apply whichever of its sources are named.
    rules = finding.subfolders(own.folder, ["rules"], files)
    ours = finding.find([*paths, *rules], files, looking, skip=[*finder.found, *found])
    ours = without_other_projects(ours, own)
    if not given and _only_sets_rules(own, ours, files):
        return discover([bundle.CARDS], config, files, problems)
    for path in ours:
        found[path] = Layer(len(packs) + 1, own.folder, None, uses, bundle.is_bundled(path))
    if not own.file and not any(path.name == finding.CALIBRATION for path in ours):
        finding.warn_of_a_calibration_above(own.folder, files, problems)
    outside = _outside_cards(ours, own, rules, files)
    for table in filter(finding.is_table, outside):
        message = "This table is outside `cards`, but it still applies to the whole project."
        hint = "If that is meant, move it into the project's `rules`, or else out of the project."
        problems.warn("replaces-library", message, str(table), hint)
    has_failed = any(problem.severity == "error" for problem in (*looking.all, *problems.all))
    if not ours and not has_failed and not own.file:
        hint = "`gkdsl init my_project` makes a project to start from."
        looking.error("no-sources", "There are no `.gk` files here.", str(paths[0]), hint)
    return Project(
        paths,
        own,
        _printing(own, problems),
        packs,
        not finder.lacks_any,
        {path: layer for path, layer in found.items() if not finding.is_table(path)},
        {path: layer for path, layer in found.items() if finding.is_table(path)},
        looking.all,
        set(outside),
    )


def _outside_cards(
    found: Sequence[Path], own: Settings, rules: Sequence[Path], files: Files
) -> list[Path]:
    """Their author may think of them as no part of the project."""
    cards = finding.subfolders(own.folder, [locating.CARDS], files)

    def is_in(path: Path, folders: Sequence[Path]) -> bool:
        return any(path.absolute().is_relative_to(one.absolute()) for one in folders)

    if not any(is_in(path, cards) for path in found):
        return []
    return [path for path in found if not is_in(path, [*cards, *rules])]


def _only_sets_rules(own: Settings, found: Sequence[Path], files: Files) -> bool:
    """Then they are meant for the library. A new project has no sources either, but has a name."""
    if not own.file or files.is_folder(own.folder / locating.CARDS):
        return False
    has_rules = bool(found) or any(game in own.data for game in GAMES)
    return all(map(finding.is_table, found)) and (has_rules or not own.name)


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
    folder, cards = real(other.parent), own.folder / locating.CARDS
    if not (own.file and folder.is_relative_to(real(own.folder))):
        return False
    if any(path.is_relative_to(folder) for path in named):
        return False
    is_beside_cards = files.is_folder(cards) and not folder.is_relative_to(real(cards))
    return is_beside_cards or _is_a_copy(other, own, files)


def _is_a_copy(other: Path, own: Settings, files: Files) -> bool:
    return own.name is not None and settings.read(other, files, Findings()).name == own.name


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
