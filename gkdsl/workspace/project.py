"""Which project is meant, which files it and its packs have, and the layer that each is in."""

import os
from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import Any, NamedTuple

from gkdsl.games import GAMES
from gkdsl.model.diagnostic import Diagnostic, DiagnosticList, Reporter
from gkdsl.model.hints import Action, Hint, source_advice
from gkdsl.model.record import Layer
from gkdsl.schema import bundle
from gkdsl.workspace import discovery, settings
from gkdsl.workspace.files import Files, real
from gkdsl.workspace.packs import PackFinder, UsedPack
from gkdsl.workspace.settings import Settings


class Project(NamedTuple):
    """The files of a project and its packs. Only the settings have been read."""

    paths: Sequence[Path]  # those that it was opened with
    settings: Settings
    printing: Mapping[str, Any]  # the print settings that it sets, as fields of a `Layout`
    packs: Sequence[UsedPack]
    has_all_packs: bool  # false if one could not be found or read
    sources: Mapping[Path, Layer]
    tables: Mapping[Path, Layer]
    about_the_files: Sequence[Diagnostic]  # the problems of finding its own files
    outside_cards: Set[Path]  # its own files that are outside `cards`, if others are inside

    @property
    def is_the_library(self) -> bool:
        return list(self.paths) == [bundle.CARDS]

    @property
    def inputs(self) -> list[Path]:
        projects = [self.settings, *(pack.settings for pack in self.packs)]
        folders = (pack.layer.folder for pack in self.packs)
        return [*self.sources, *self.tables, *folders, *(p.file for p in projects if p.file)]


def find_project(
    given: Sequence[Path], config: Path | None, files: Files, problems: DiagnosticList
) -> Project:
    """Finds the project at the given paths, or else that of the current folder."""
    search_problems = DiagnosticList()
    paths = list(given) or discovery.default_paths(search_problems)
    start = Path() if paths[0] == bundle.CARDS else paths[0]
    home = start if files.is_folder(start) else start.parent
    own = settings.find_settings(home, config, files, problems)
    finder = PackFinder(files, problems)
    uses = finder.follow(own)
    packs = list(finder.found.values())
    folders = {own.folder, *(pack.layer.folder for pack in packs)}
    named = set(map(real, paths))
    # The nearest file counts unless `--config` names another.
    in_force = [own.file, settings.nearest_file(home, files), *(p.settings.file for p in packs)]

    def without_other_projects(inside: list[Path], outer: Settings) -> list[Path]:
        for other in _other_settings(inside, {real(f) for f in in_force if f}, files):
            if is_separate := _is_separate_project(other, outer, named, files):
                inside = [p for p in inside if not real(p).is_relative_to(real(other.parent))]
            if is_separate and _is_a_copy(other, outer, files):
                message = "This is a copy of the project around it, so its sources are not read."
                hint = "Keep copies outside the project's folder."
                problems.warn("nested-project", message, str(other), hint)
            else:
                _warn_of_other_project(other, own, not is_separate, problems)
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
    ours = discovery.find([*paths, *rules], files, search_problems, skip=[*finder.found, *found])
    ours = without_other_projects(ours, own)
    if not given and _only_sets_rules(own, ours, files):
        return find_project([bundle.CARDS], config, files, problems)
    for path in ours:
        found[path] = Layer(len(packs) + 1, own.folder, None, uses, bundle.is_bundled(path))
    if not own.file and not any(path.name == discovery.CALIBRATION for path in ours):
        discovery.warn_of_a_calibration_above(own.folder, files, problems)
    outside = _files_outside_cards(ours, own, rules, files)
    for table in filter(discovery.is_table, outside):
        message = "This table is outside `cards`, but it still applies to the whole project."
        hint = "If you want that, move it into `rules`. If not, move it out of the project."
        problems.warn("replaces-library", message, str(table), hint)
    has_failed = any(p.severity == "error" for p in (*search_problems.all, *problems.all))
    if not ours and not has_failed and not own.file:
        message = "There are no `.gk` files here."
        search_problems.error("no-sources", message, str(paths[0]), Action("start_project"))
    return Project(
        paths,
        own,
        _print_settings(own, problems),
        packs,
        not finder.has_missing_packs,
        {path: layer for path, layer in found.items() if not discovery.is_table(path)},
        {path: layer for path, layer in found.items() if discovery.is_table(path)},
        search_problems.all,
        set(outside),
    )


def _files_outside_cards(
    found: Sequence[Path], own: Settings, rules: Sequence[Path], files: Files
) -> list[Path]:
    """The files outside `cards` and `rules`, which their author may not think of as in use."""
    cards = discovery.subfolders(own.folder, [discovery.CARDS], files)

    def is_in(path: Path, folders: Sequence[Path]) -> bool:
        return any(path.absolute().is_relative_to(one.absolute()) for one in folders)

    if not any(is_in(path, cards) for path in found):
        return []
    return [path for path in found if not is_in(path, [*cards, *rules])]


def _only_sets_rules(own: Settings, found: Sequence[Path], files: Files) -> bool:
    """Whether it only has rules, which are then for the library. A new project has a name."""
    if not own.file or files.is_folder(own.folder / discovery.CARDS):
        return False
    has_rules = bool(found) or any(game in own.data for game in GAMES)
    return all(map(discovery.is_table, found)) and (has_rules or not own.name)


def _print_settings(own: Settings, problems: Reporter) -> dict[str, Any]:
    if not own.data.get("print"):
        return {}
    from gkdsl.workspace.print_settings import from_settings

    return from_settings(own, problems)


def _other_settings(found: Iterable[Path], in_force: set[Path], files: Files) -> list[Path]:
    """The `gkdsl.yaml` of each other project that these files are in."""
    folders = (f for f in dict.fromkeys(path.parent for path in found) if not bundle.is_bundled(f))
    nearest = dict.fromkeys(settings.nearest_file(folder, files) for folder in folders)
    return [file for file in nearest if file and real(file) not in in_force]


def _is_separate_project(other: Path, own: Settings, named: set[Path], files: Files) -> bool:
    """Whether a project inside this one is a copy of it, or is outside its `cards` folder."""
    folder, cards = real(other.parent), own.folder / discovery.CARDS
    if not (own.file and folder.is_relative_to(real(own.folder))):
        return False
    if any(path.is_relative_to(folder) for path in named):
        return False
    is_next_to_cards = files.is_folder(cards) and not folder.is_relative_to(real(cards))
    return is_next_to_cards or _is_a_copy(other, own, files)


def _is_a_copy(other: Path, own: Settings, files: Files) -> bool:
    return own.name is not None and settings.read(other, files, DiagnosticList()).name == own.name


def _warn_of_other_project(other: Path, own: Settings, is_read: bool, problems: Reporter) -> None:
    try:
        place = Path(os.path.relpath(real(other.parent), real(own.folder)))
    except ValueError:  # on Windows, it is on another drive
        place = real(other.parent)
    file = own.folder / settings.NAME
    hint: Hint = source_advice(
        f"To use it as a pack, put `uses: [{place.as_posix()}]` in {file}.",
        on_a_form=f"To use it as a pack, add its folder to `uses` in {settings.NAME}.",
    )
    if is_read:
        message = (
            "These settings are ignored: the sources in their folder are read as part of "
            "another project, and priced by its rules."
        )
        hint = hint, "To keep its house rules, copy them there."
    else:
        message = "This is another project, so its sources are not read."
    problems.warn("nested-project", message, str(other), hint)
