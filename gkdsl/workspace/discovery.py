"""Which project is meant when no path is named, and which sources and tables are under a path."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.hints import Action
from gkdsl.rules import rulebook
from gkdsl.schema import bundle
from gkdsl.workspace import settings
from gkdsl.workspace.files import Files, is_file, is_folder, real

CALIBRATION = f"{rulebook.NAME}.yaml"
CARDS = "cards"
NEW_PROJECT = Path("my_project")


def enclosing_project(folder: Path) -> Path | None:
    """The project that a folder is in: by the nearest `gkdsl.yaml`, or else by the name `cards`."""
    here = Path(os.path.abspath(folder))  # noqa: PTH100 (`resolve` would follow links)
    above = (here, *here.parents)
    if bundle.is_bundled(here):
        found: Path | None = bundle.CARDS
    elif file := settings.nearest_file(folder, Files({})):
        # As the caller spells it, which may be through a link.
        found = next((one for one in above if real(one) == real(file.parent)), real(file.parent))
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
    return real(Path(os.path.expanduser("~"))).is_relative_to(real(folder))  # noqa: PTH111


def default_paths(problems: Reporter) -> list[Path]:
    """The current folder's project, or else the bundled library."""
    project = project_at(Path())
    if not (project and real(Path()).is_relative_to(real(project))):
        for path in _loose_sources(Path())[:1]:
            used = f"the folder `{project}`" if project else "the bundled library"
            message = f"The sources here are not read: when no folder is named, gkdsl uses {used}."
            problems.warn("skipped-file", message, str(path), Action("read_current_folder"))
    return [project or bundle.CARDS]


def usual_project() -> Path:
    """The current folder's project, or else the place for a new one. It is never the library."""
    project = project_at(Path())
    return project if project and not bundle.is_bundled(project) else NEW_PROJECT


def folder_for_new_sources() -> Path:
    """The current project's folder for sources, or else the current folder."""
    project = project_at(Path()) or Path()
    return project / CARDS if is_folder(project / CARDS) else project


def _loose_sources(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[gG][kK]"))


def subfolders(parent: Path, wanted: Sequence[str], files: Files) -> list[Path]:
    """The subfolders with these names, in upper or lower case, as they are spelt on disk."""
    try:
        names = files.names_in(parent)
    except DiagnosticError:  # the walk reports that
        return []
    return [*filter(files.is_folder, (parent / n for n in sorted(names) if n.lower() in wanted))]


def is_table(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and path.parent.name.lower() == "rules"


def find(
    paths: Sequence[Path], files: Files, problems: Reporter, skip: Iterable[Path] = ()
) -> list[Path]:
    """The sources and tables under these paths, each once. `skip` are folders not to look in."""
    seen = set(map(real, skip))
    found = []
    for path in paths:
        for file in _walk(path, files, seen, problems) if files.is_folder(path) else [path]:
            if (target := real(file)) not in seen:
                seen.add(target)
                found.append(file)
    return sorted(found)


def _walk(top: Path, files: Files, seen: set[Path], problems: Reporter) -> Iterator[Path]:
    pending = [top]
    while pending:
        folder = pending.pop()
        if real(folder) in seen:
            continue
        seen.add(real(folder))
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


def warn_of_a_calibration_above(folder: Path, files: Files, problems: Reporter) -> None:
    """Warns of a calibration that is missed because no `gkdsl.yaml` marks the project's folder."""
    for above in real(folder).parents:
        if files.is_file(saved := above / "rules" / CALIBRATION):
            message = "This calibration is not used, since it is outside the project's folder."
            hint = f"To make {above} the project's folder, put an empty `gkdsl.yaml` there."
            problems.warn("skipped-file", message, str(saved), hint)
            return
