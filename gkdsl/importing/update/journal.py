"""What earlier updates took from each sheet.

The journal holds only checksums. Without it no work is lost: a second edit becomes a conflict.
"""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.schema.spreadsheet import BASELINE
from gkdsl.workspace import files

_FILE_NAME = ".gkdsl-updates.json"
_MOST_ROWS = 10_000

# By column: the checksums of the sheet's cell and of the source's, when they were last merged.
MergedCells = dict[str, tuple[str, str]]


class RowKey(NamedTuple):
    row: str  # a checksum of the sheet's name and the row's id
    export: str  # and one of the row's baseline


class Journal:
    """The file in which updates record the cells that they have merged."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / _FILE_NAME
        self._rows: dict[str, MergedCells] = {}
        self._has_changed = False
        with suppress(DiagnosticError, ValueError, TypeError, AttributeError, RecursionError):
            if files.is_file(self.path):
                self._rows = {
                    key: {name: (str(ours), str(theirs)) for name, (ours, theirs) in row.items()}
                    for key, row in json.loads(files.read(self.path)).items()
                }

    def get(self, key: RowKey) -> MergedCells:
        found = self._rows.get(key.row, {})
        return found if found.get(BASELINE) == (key.export, "") else {}

    def add(self, key: RowKey, cells: MergedCells) -> None:
        """Records merged cells. They replace what was known of the row in an earlier export."""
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
