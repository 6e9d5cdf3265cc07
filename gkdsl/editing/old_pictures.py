"""The pictures that an edit replaces, and that can be deleted with it."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from gkdsl.editing.creation import picture_name
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.workspace import files
from gkdsl.workspace.workspace import Workspace

_Contents = Mapping[Path, str | bytes | None]
_NAME = re.compile(r"(?P<id>.+)-(?P<checksum>[0-9a-f]{8})\.\w+")
# Sources, settings, chapters and an import's backups.
_MAY_NAME_A_PICTURE = (".gk", ".yaml", ".yml", ".md", ".markdown", ".txt", ".bak")


def replaced_pictures(workspace: Workspace, contents: _Contents) -> list[Path]:
    """If an edit adds a picture, the earlier ones that gkdsl saved and that nothing will name.

    Any other edit deletes none, since a name that is being retyped is missing only for a moment.
    """
    folder = workspace.project.settings.folder
    added = [path for path in contents if path.parent == folder / "pictures"]
    if not (ids := {name["id"] for path in added if (name := _NAME.fullmatch(path.name))}):
        return []
    try:
        before = b"".join(_searchable(files.read_if_present(path)) for path in contents)
        after = b"".join(map(_searchable, _texts_after(workspace, contents)))
        return [
            path
            for path in sorted(folder.glob("pictures/*"))
            if (name := _NAME.fullmatch(path.name)) and path not in contents
            # A record's id may have changed since its picture was named.
            if name["id"] in ids or name["checksum"].encode() in before
            if name["checksum"].encode() not in after and not path.is_symlink()
            # Its name has its checksum only if gkdsl wrote it, and nobody has changed it since.
            if path == folder / picture_name(name["id"], files.read(path))
            if files.real_path(path).is_relative_to(files.real_path(folder))
        ]
    except DiagnosticError:  # a file that cannot be read may name any of them
        return []


def _texts_after(workspace: Workspace, contents: _Contents) -> Iterator[str | bytes | None]:
    """Every text in the project's folder, whether or not the project reads it."""
    inside = workspace.project.settings.folder.rglob("*")
    texts = (path for path in inside if path.suffix.lower() in _MAY_NAME_A_PICTURE)
    changed = set(map(files.real_path, contents))
    yield from contents.values()
    for path in {*texts, *workspace.project.sources}:
        if files.real_path(path) not in changed and workspace.files.is_file(path):
            yield workspace.files.read(path)


def _searchable(text: str | bytes | None) -> bytes:
    """Bytes in which a checksum can be found, even if they are UTF-16."""
    return (text.encode() if isinstance(text, str) else text or b"").replace(b"\0", b"").lower()
