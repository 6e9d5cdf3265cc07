"""The file for the new records of an update, and the files for backups."""

import os
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from gkdsl.games import GAMES
from gkdsl.syntax.replacing import applied, insertion
from gkdsl.workspace.history import on_disk
from gkdsl.workspace.workspace import Workspace


def unused_source(folder: Path) -> Path:
    paths = (folder / f"imported{f'_{number}' * (number > 1)}.gk" for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def backups(sources: Iterable[Path]) -> dict[Path, bytes]:
    """A copy of each that exists, beside it, under a name that is not read as a source."""
    found = {}
    for source in sources:
        if (content := on_disk(source)) is not None:
            names = (f"{source.name}.{n}.bak" if n > 1 else f"{source.name}.bak" for n in count(1))
            paths = map(source.with_name, names)
            found[next(path for path in paths if not os.path.lexists(path))] = content
    return found


def joined(workspace: Workspace, old: Path, game: str, text: str) -> dict[Path, str]:
    """An old source with a new one's text at its end. Nothing, if it is not for that game."""
    file = workspace.source(old)
    if not (file and file.tree and file.layer.is_project):
        return {}
    named = (one.id.text for one in file.tree.declarations[:1] if one.kind.text == "game")
    if next(named, GAMES[0]) != game:
        return {}
    source = file.tree.source
    gap = "\n" * (2 - min(2, source.text[len(source.text.rstrip()) :].count("\n")))
    added = (gap + text.replace(f"\ngame {game}\n", "\n", 1)).replace("\n", source.line_end)
    return {file.path: applied(source, [insertion(source, len(source.text), added)])}
