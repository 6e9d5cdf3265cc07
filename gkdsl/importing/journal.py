"""What earlier updates took from each sheet, and where an update's new records and backups go.

The journal holds only checksums. Without it no work is lost: a second edit becomes a conflict.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from gkdsl.editing.history import on_disk
from gkdsl.games import GAMES
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.schema.spreadsheet import BASELINE
from gkdsl.syntax.replacements import applied, insertion
from gkdsl.workspace import files
from gkdsl.workspace.workspace import Workspace

NAME = ".gkdsl-updates.json"
_MOST_ROWS = 10_000

# By column: the checksums of the sheet's cell and of the source's, when they were last merged.
Merged = dict[str, tuple[str, str]]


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


class RowKey(NamedTuple):
    row: str  # a checksum of the sheet's name and the row's id
    export: str  # and one of the row's baseline


class Journal:
    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME
        self._rows: dict[str, Merged] = {}
        self._has_changed = False
        with suppress(DiagnosticError, ValueError, TypeError, AttributeError, RecursionError):
            if files.is_file(self.path):
                self._rows = {
                    key: {
                        column: (str(ours), str(theirs)) for column, (ours, theirs) in row.items()
                    }
                    for key, row in json.loads(files.read(self.path)).items()
                }

    def get(self, key: RowKey) -> Merged:
        found = self._rows.get(key.row, {})
        return found if found.get(BASELINE) == (key.export, "") else {}

    def add(self, key: RowKey, cells: Merged) -> None:
        """It takes the place of what was known of the row in an earlier export."""
        if not cells.items() <= (known := self.get(key)).items():
            self._rows.pop(key.row, None)
            self._rows[key.row] = known | cells | {BASELINE: (key.export, "")}
            self._has_changed = True

    def has_sheet(self, content: bytes) -> bool:
        """Whether an update has read just this file, and has taken all that it could."""
        return sha256(content).hexdigest() in self._rows

    def add_sheet(self, content: bytes) -> None:
        self._has_changed |= not self.has_sheet(content)
        self._rows[sha256(content).hexdigest()] = {}

    def to_save(self) -> dict[Path, bytes]:
        if not self._has_changed:
            return {}
        newest = dict(list(self._rows.items())[-_MOST_ROWS:])
        return {self.path: json.dumps(newest, separators=(",", ":")).encode() + b"\n"}
