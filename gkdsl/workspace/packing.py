"""A project as one zip, which can be unpacked or used as a pack."""

import os
from collections.abc import Iterator
from pathlib import Path

from gkdsl.model import limits
from gkdsl.model.diagnostic import Findings, Refusal, Reporter
from gkdsl.workspace import archives, files
from gkdsl.workspace.workspace import Workspace

_WRITTEN = (".gk", ".yaml", ".yml", ".md")
_DRAWN = (".png", ".jpg", ".jpeg", ".svg", ".ttf", ".otf", ".ttc")


def packed(workspace: Workspace, problems: Reporter) -> bytes:
    """It works whatever mistakes the project has, since it is also a way to keep it safe."""
    workspace.check(Findings())  # which finds the pictures and the chapters
    project = workspace.project
    home = project.settings.folder
    # With no settings to mark it, the folder may be anybody's desktop.
    unused = _could_be_used(home) if project.settings.file else ()
    named = {
        name: path
        for path in (*workspace.inputs, *unused)
        if files.is_file(path) and (name := _name_in(home, path))
    }
    for pack in project.packs:
        if not _name_in(home, pack.layer.folder):
            message = "This pack is outside the project's folder, so it is not in the zip."
            problems.warn("left-out", message, pack.at, "Send it too, or move it into the folder.")
    if "fonts" in project.printing and not _name_in(home, project.printing["fonts"]):
        message = "These fonts are outside the project's folder, so they are not in the zip."
        problems.warn("left-out", message, project.settings.at("print", "fonts"))
    contents, room = {}, limits.ZIP_BYTES
    for name, path in named.items():
        contents[name] = files.read(path, limits.ZIP_BYTES)
        if (room := room - len(contents[name])) < 0 or len(contents) > limits.ZIP_FILES:
            message = "The project is larger than a pack's zip can be."
            raise Refusal("limit", message, hint="Move pictures that it does not use elsewhere.")
    return archives.zipped(contents)


def _name_in(home: Path, path: Path) -> str:
    """Empty for what is outside. A link keeps its own name."""
    for folder, place in ((home.absolute(), path.absolute()), (files.real(home), files.real(path))):
        if place.is_relative_to(folder) and ".." not in place.relative_to(folder).parts:
            return place.relative_to(folder).as_posix()
    return ""


def _could_be_used(home: Path) -> Iterator[Path]:
    """Such as the picture of a record that cannot be read just now."""
    for folder, inner, names in os.walk(home):
        inner[:] = [
            name for name in inner if name[0] != "." and Path(folder, name) != home / "build"
        ]
        for path in (Path(folder, name) for name in names if name[0] != "."):
            is_inside = files.real(path).is_relative_to(files.real(home))
            if is_inside and path.suffix.lower() in (*_WRITTEN, *_DRAWN):
                yield path
