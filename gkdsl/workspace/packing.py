"""A project as one zip, which can be unpacked or used as a pack."""

from pathlib import Path, PurePosixPath

from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal, Reporter
from gkdsl.workspace import archives, files, metadata
from gkdsl.workspace.used_files import Role, used_files
from gkdsl.workspace.workspace import Workspace


def packed(workspace: Workspace, problems: Reporter) -> bytes:
    """It works whatever mistakes the project has, since it is also a way to keep it safe."""
    project = workspace.project
    home = project.settings.folder
    for pack in project.packs:
        if not files.real(pack.layer.folder).is_relative_to(files.real(home)):
            message = "This pack is outside the project's folder, so it is not in the zip."
            problems.warn("left-out", message, pack.at, "Send it too, or move it into the folder.")
    if "fonts" in project.printing and not _name_in(home, files.real(project.printing["fonts"])):
        message = "These fonts are outside the project's folder, so they are not in the zip."
        problems.warn("left-out", message, project.settings.at("print", "fonts"))
    contents, room = {}, limits.ZIP_BYTES
    for path, role in used_files(workspace).items():
        if not (name := _name_in(home, path)):
            continue
        try:
            content = _content(workspace, path, role)
        except Refusal as refusal:
            message = f"{refusal.diagnostic.message} It is not in the zip."
            problems.warn("left-out", message, str(path))
            continue
        contents[f"{name}/" if role == "folder" else name] = content
        if (room := room - len(content)) < 0 or len(contents) > limits.ZIP_FILES:
            message = "The project is larger than a pack's zip can be."
            raise Refusal("limit", message, hint="Make its pictures smaller.")
    return archives.zipped(_with_inner_zips(contents, home))


def _content(workspace: Workspace, path: Path, role: Role) -> bytes:
    project = workspace.project
    # Until the packs are known, such a link may be a pack's, and not the project's own.
    if not project.has_its_packs and not workspace.files.may_reach(project.settings.folder, path):
        raise Refusal("outside-pack", "This is a link that leads out of the project.")
    if role == "unreadable":
        raise Refusal("unreadable", "This cannot be read as a pack.")
    content = b"" if role == "folder" else workspace.files.read(path, limits.ZIP_BYTES)
    try:
        return metadata.stripped(content) if role == "picture" else content
    except ValueError:
        raise Refusal("bad-image", "This cannot be read as a picture.") from None


def _with_inner_zips(contents: dict[str, bytes], home: Path) -> dict[str, bytes]:
    """A pack that was a zip is one again."""
    outer, inner = {}, dict[str, dict[str, bytes]]()
    for name, content in contents.items():
        zips = (str(p) for p in PurePosixPath(name).parents if p.suffix.lower() == ".zip")
        if pack := next((one for one in zips if files.is_file(home / one)), None):
            inner.setdefault(pack, {})[name.removeprefix(f"{pack}/")] = content
        else:
            outer[name] = content
    for pack, inside in inner.items():
        # In a folder, which is taken off when it is read, so that none of its own is.
        wrapper = PurePosixPath(pack).stem.strip(".") or "pack"
        outer[pack] = archives.zipped({f"{wrapper}/{n}": content for n, content in inside.items()})
    return outer


def _name_in(home: Path, path: Path) -> str:
    """Empty for what is outside. A link keeps its own name."""
    for folder, place in ((home.absolute(), path.absolute()), (files.real(home), files.real(path))):
        if place.is_relative_to(folder) and ".." not in place.relative_to(folder).parts:
            return place.relative_to(folder).as_posix().encode(errors="replace").decode()
    return ""
