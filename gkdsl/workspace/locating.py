"""Which project is meant when no path is named. Every command and the editors ask here."""

import os
from pathlib import Path

from gkdsl.model.diagnostic import Reporter
from gkdsl.schema import bundle
from gkdsl.workspace import settings
from gkdsl.workspace.files import Files, is_file, is_folder, real

CARDS = "cards"
NEW_PROJECT = Path("my_project")


def enclosing_project(folder: Path) -> Path | None:
    """The project that a folder is in: by the nearest `gkdsl.yaml`, or else by the name `cards`."""
    here = Path(os.path.abspath(folder))  # noqa: PTH100 (`resolve` would follow links)
    above = (here, *here.parents)
    if bundle.is_bundled(here):
        found: Path | None = bundle.CARDS
    elif file := settings.nearest(folder, Files({})):
        # As the caller spells it, which may be through a link.
        found = next((one for one in above if real(one) == real(file.parent)), real(file.parent))
    else:
        found = next((one for one in above if one.name.lower() == CARDS), None)
    if found and not folder.is_absolute() and found.is_relative_to(Path.cwd()):
        return found.relative_to(Path.cwd())
    return found


def project_at(folder: Path) -> Path | None:
    """The project that is meant by someone who stands in a folder."""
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
    """Or above it. A stray source there must not make a project of all that its user owns."""
    return real(Path(os.path.expanduser("~"))).is_relative_to(real(folder))  # noqa: PTH111


def default_paths(problems: Reporter) -> list[Path]:
    """The current folder's project, or else the bundled library."""
    project = project_at(Path())
    if not (project and real(Path()).is_relative_to(real(project))):
        for path in _loose_sources(Path())[:1]:
            used = f"the folder `{project}`" if project else "the bundled library"
            message = f"The sources here are not read: with no PATH, gkdsl uses {used}."
            hint = "Put `.` after the command to use them."
            problems.warn("skipped-file", message, str(path), hint)
    return [project or bundle.CARDS]


def usual_project() -> Path:
    """The current folder's project, or else the place for a new one. It is never the library."""
    project = project_at(Path())
    return project if project and not bundle.is_bundled(project) else NEW_PROJECT


def folder_for_new_sources() -> Path:
    """In the current folder's project, if there is one."""
    project = project_at(Path()) or Path()
    return project / CARDS if is_folder(project / CARDS) else project


def _loose_sources(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[gG][kK]"))
