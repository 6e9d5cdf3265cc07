"""Which project is meant, which files it and its packs have, and the layer that each is in."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from pathlib import Path
from typing import Any, NamedTuple

from gkdsl.games import GAMES
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, DiagnosticList, Reporter
from gkdsl.model.hints import Action, Hint, source_advice
from gkdsl.model.record import Layer
from gkdsl.rules import rulebook
from gkdsl.schema import bundle
from gkdsl.workspace import settings
from gkdsl.workspace.files import Files, is_file, is_folder, real_path
from gkdsl.workspace.packs import PackFinder, UsedPack
from gkdsl.workspace.settings import Settings

CALIBRATION = f"{rulebook.CALIBRATION_NAME}.yaml"
CARDS = "cards"
NEW_PROJECT = Path("my_project")


class Project(NamedTuple):
    """The files of a project and its packs. Only the settings have been read."""

    paths: Sequence[Path]  # those that it was opened with
    settings: Settings
    printing: Mapping[str, Any]  # the print settings that it sets, as fields of a `Layout`
    packs: Sequence[UsedPack]
    has_all_packs: bool  # false if one could not be found or read
    sources: Mapping[Path, Layer]
    tables: Mapping[Path, Layer]
    real_paths: Mapping[Path, Path]  # of the sources and tables, since they are slow to find
    file_problems: Sequence[Diagnostic]  # the problems of finding its own files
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
    paths = list(given) or _default_paths(search_problems)
    start = Path() if paths[0] == bundle.CARDS else paths[0]
    home = start if files.is_folder(start) else start.parent
    own = settings.find_settings(home, config, files, problems)
    finder = PackFinder(files, problems)
    uses = finder.follow(own)
    packs = list(finder.found.values())
    folders = {own.folder, *(pack.layer.folder for pack in packs)}
    named = set(map(real_path, paths))
    # The nearest file counts unless `--config` names another.
    in_force = [own.file, settings.nearest_file(home, files), *(p.settings.file for p in packs)]

    real_paths: dict[Path, Path] = {}

    def without_other_projects(files_found: dict[Path, Path], outer: Settings) -> list[Path]:
        real_paths.update(files_found)
        inside = list(files_found)
        for other in _other_settings(inside, {real_path(f) for f in in_force if f}, files):
            if is_separate := _is_separate_project(other, outer, named, files):
                folder = real_path(other.parent)
                inside = [path for path in inside if not real_paths[path].is_relative_to(folder)]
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
        inside = find_sources([folder], files, problems, skip=folders - {folder})
        found |= dict.fromkeys(without_other_projects(inside, pack.settings), pack.layer)
        if not inside and not pack.settings.file:
            hint = "A pack is another project's folder, or a zip of one."
            problems.error("no-such-pack", "There are no `.gk` files in this pack.", pack.at, hint)
    # The project's tables apply whichever of its sources are named.
    rules = _subfolders(own.folder, ["rules"], files)
    inside = find_sources([*paths, *rules], files, search_problems, skip=[*finder.found, *found])
    ours = without_other_projects(inside, own)
    if not given and _only_sets_rules(own, ours, files):
        return find_project([bundle.CARDS], config, files, problems)
    for path in ours:
        is_bundled = real_paths[path].is_relative_to(bundle.CARDS)
        found[path] = Layer(len(packs) + 1, own.folder, None, uses, is_bundled)
    if not own.file and not any(path.name == CALIBRATION for path in ours):
        _warn_of_calibration_above(own.folder, files, problems)
    outside = _files_outside_cards(ours, own, rules, files)
    for table in filter(is_table, outside):
        message = "This table is outside `cards`, but it still applies to the whole project."
        hint = "If you want that, move it into `rules`. If not, move it out of the project."
        problems.warn("replaces-library", message, str(table), hint)
    has_failed = any(p.severity == "error" for p in (*search_problems.all, *problems.all))
    if not ours and not has_failed and not own.file:
        message = "There are no `.gk` files here."
        search_problems.error("no-sources", message, str(paths[0]), Action("start_project"))
    printing, has_all_packs = _print_settings(own, problems), not finder.has_missing_packs
    sources = {path: layer for path, layer in found.items() if not is_table(path)}
    tables = {path: layer for path, layer in found.items() if is_table(path)}
    return Project(
        paths,
        own,
        printing,
        packs,
        has_all_packs,
        sources,
        tables,
        real_paths,
        search_problems.all,
        {*outside},
    )


def _files_outside_cards(
    found: Sequence[Path], own: Settings, rules: Sequence[Path], files: Files
) -> list[Path]:
    """The files outside `cards` and `rules`, which their author may not think of as in use."""
    cards = _subfolders(own.folder, [CARDS], files)

    def is_in(path: Path, folders: Sequence[Path]) -> bool:
        return any(path.absolute().is_relative_to(one.absolute()) for one in folders)

    if not any(is_in(path, cards) for path in found):
        return []
    return [path for path in found if not is_in(path, [*cards, *rules])]


def _only_sets_rules(own: Settings, found: Sequence[Path], files: Files) -> bool:
    """Whether it only has rules, which are then for the library. A new project has a name."""
    if not own.file or files.is_folder(own.folder / CARDS):
        return False
    has_rules = bool(found) or any(game in own.data for game in GAMES)
    return all(map(is_table, found)) and (has_rules or not own.name)


def _print_settings(own: Settings, problems: Reporter) -> dict[str, Any]:
    if not own.data.get("print"):
        return {}
    from gkdsl.workspace.print_settings import from_settings

    return from_settings(own, problems)


def _other_settings(found: Iterable[Path], in_force: set[Path], files: Files) -> list[Path]:
    """The `gkdsl.yaml` of each other project that these files are in."""
    folders = (f for f in dict.fromkeys(path.parent for path in found) if not bundle.is_bundled(f))
    nearest = dict.fromkeys(settings.nearest_file(folder, files) for folder in folders)
    return [file for file in nearest if file and real_path(file) not in in_force]


def _is_separate_project(other: Path, own: Settings, named: set[Path], files: Files) -> bool:
    """Whether a project inside this one is a copy of it, or is outside its `cards` folder."""
    folder, cards = real_path(other.parent), own.folder / CARDS
    if not (own.file and folder.is_relative_to(real_path(own.folder))):
        return False
    if any(path.is_relative_to(folder) for path in named):
        return False
    is_next_to_cards = files.is_folder(cards) and not folder.is_relative_to(real_path(cards))
    return is_next_to_cards or _is_a_copy(other, own, files)


def _is_a_copy(other: Path, own: Settings, files: Files) -> bool:
    return own.name is not None and settings.read(other, files, DiagnosticList()).name == own.name


def _warn_of_other_project(other: Path, own: Settings, is_read: bool, problems: Reporter) -> None:
    try:
        place = Path(os.path.relpath(real_path(other.parent), real_path(own.folder)))
    except ValueError:  # on Windows, it is on another drive
        place = real_path(other.parent)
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


def enclosing_project(folder: Path) -> Path | None:
    """The project that a folder is in: by the nearest `gkdsl.yaml`, or else by the name `cards`."""
    here = Path(os.path.abspath(folder))  # noqa: PTH100 (`resolve` would follow links)
    above = (here, *here.parents)
    if bundle.is_bundled(here):
        found: Path | None = bundle.CARDS
    elif file := settings.nearest_file(folder, Files({})):
        # As the caller spells it, which may be through a link.
        real = real_path(file.parent)
        found = next((one for one in above if real_path(one) == real), real)
    else:
        found = next((one for one in above if one.name.lower() == CARDS), None)
    if found and not folder.is_absolute() and found.is_relative_to(Path.cwd()):
        return found.relative_to(Path.cwd())
    return found


def project_at(folder: Path) -> Path | None:
    """The project that is meant by a command that is run in this folder."""
    cards = folder / CARDS
    has_its_own_settings = is_file(cards / settings.NAME) and not is_file(folder / settings.NAME)
    if has_its_own_settings or (is_folder(cards) and bundle.is_bundled(cards)):
        return cards
    enclosing = enclosing_project(folder)
    if enclosing and is_file(enclosing / settings.NAME):
        return enclosing
    if is_folder(cards):
        return cards
    if enclosing:
        return enclosing
    if _loose_sources(folder) and not is_home(folder):
        return folder
    return folder / NEW_PROJECT if is_file(folder / NEW_PROJECT / settings.NAME) else None


def is_home(folder: Path) -> bool:
    """Whether it is the home folder or above it, where a stray source does not make a project."""
    return real_path(Path(os.path.expanduser("~"))).is_relative_to(real_path(folder))  # noqa: PTH111


def _default_paths(problems: Reporter) -> list[Path]:
    """The current folder's project, or else the bundled library."""
    project = project_at(Path())
    if not (project and real_path(Path()).is_relative_to(real_path(project))):
        for path in _loose_sources(Path())[:1]:
            used = f"the folder `{project}`" if project else "the bundled library"
            message = f"The sources here are not read: when no folder is named, gkdsl uses {used}."
            problems.warn("skipped-file", message, str(path), Action("read_current_folder"))
    return [project or bundle.CARDS]


def default_project() -> Path:
    """The current folder's project, or else the place for a new one. It is never the library."""
    project = project_at(Path())
    return project if project and not bundle.is_bundled(project) else NEW_PROJECT


def folder_for_new_sources() -> Path:
    """The current project's folder for sources, or else the current folder."""
    project = project_at(Path()) or Path()
    return project / CARDS if is_folder(project / CARDS) else project


def _loose_sources(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[gG][kK]"))


def _subfolders(parent: Path, wanted: Sequence[str], files: Files) -> list[Path]:
    """The subfolders with these names, in upper or lower case, as they are spelt on disk."""
    try:
        names = files.names_in(parent)
    except DiagnosticError:  # the walk reports that
        return []
    return [*filter(files.is_folder, (parent / n for n in sorted(names) if n.lower() in wanted))]


def is_table(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and path.parent.name.lower() == "rules"


def find_sources(
    paths: Sequence[Path], files: Files, problems: Reporter, skip: Iterable[Path] = ()
) -> dict[Path, Path]:
    """The sources and tables under these paths, each once and with its real path, in order.

    `skip` are folders not to look in.
    """
    seen = set(map(real_path, skip))
    found = {}
    for path in paths:
        for file in _walk(path, files, seen, problems) if files.is_folder(path) else [path]:
            if (target := real_path(file)) not in seen:
                seen.add(target)
                found[file] = target
    return {file: found[file] for file in sorted(found)}


def _walk(top: Path, files: Files, seen: set[Path], problems: Reporter) -> Iterator[Path]:
    pending = [top]
    while pending:
        folder = pending.pop()
        if real_path(folder) in seen:
            continue
        seen.add(real_path(folder))
        names: set[str] = set()
        with problems.catching():
            names = files.names_in(folder)
        # Hidden files are editors' locks and the system's own.
        for path in sorted(folder / name for name in names if not name.startswith((".", "~$"))):
            if files.is_folder(path):
                pending.append(path)
            elif path.suffix.lower() == ".gk" or is_table(path):
                yield path
            elif path.name.lower() == CALIBRATION:
                hint = "Put it in a folder called `rules`."
                problems.warn("skipped-file", "This file is not read.", str(path), hint)
            elif path.name.lower().endswith((".gk.txt", ".gk.rtf")):
                hint = "Save it as plain text, with a name that ends in `.gk`."
                problems.warn("skipped-file", "This file is not read.", str(path), hint)


def _warn_of_calibration_above(folder: Path, files: Files, problems: Reporter) -> None:
    """Warns of a calibration that is missed because no `gkdsl.yaml` marks the project's folder."""
    for above in real_path(folder).parents:
        if files.is_file(saved := above / "rules" / CALIBRATION):
            message = "This calibration is not used, since it is outside the project's folder."
            hint = f"To make {above} the project's folder, put an empty `gkdsl.yaml` there."
            problems.warn("skipped-file", message, str(saved), hint)
            return
