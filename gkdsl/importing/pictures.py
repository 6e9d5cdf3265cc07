"""Keeps a row's picture the same in another folder. A path starts from the file that has it."""

import os
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path

from gkdsl.importing.cells.reader import Fields
from gkdsl.importing.drafts import Draft
from gkdsl.model.diagnostic import Findings, Refusal
from gkdsl.model.record import Record
from gkdsl.schema.baseline import Baseline, cell_checksum
from gkdsl.schema.spreadsheet import BASELINE
from gkdsl.syntax import writer
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.files import real
from gkdsl.workspace.workspace import Workspace


class PicturePaths:
    def __init__(self, workspace: Workspace, catalog: Catalog) -> None:
        self._workspace, self._catalog = workspace, catalog
        self._users = cache(self._find_users)

    def adjust(self, draft: Draft, fields: Fields, file: Path) -> None:
        """Rewrites the paths in `fields`, which are to go into `file`."""
        for name in self._catalog.kind(draft.kind).pictures:
            if not (draft.row and fields.get(name)):
                continue
            users = self._users(draft.kind, name).get(fields[name][0], [])
            baseline = Baseline.parse(draft.row.text(BASELINE)) or Baseline()
            originals = [one for one in users if cell_checksum(one.id) == baseline["id"]]
            meant = {self._picture_of(one) for one in originals or users} - {None}
            if len(meant) != 1 or not (picture := meant.pop()):
                continue
            here = self._found_from(file, draft.row.text(name))
            if here != picture and (originals or not here):
                with suppress(ValueError):  # on Windows, it is on another drive
                    relative = Path(os.path.relpath(picture, real(file).parent))
                    fields[name] = [writer.text(relative.as_posix())]

    def _find_users(self, kind: str, field: str) -> dict[str, list[Record]]:
        """The records that have a picture, by its path as source text."""
        found = defaultdict(list)
        for declared in self._catalog.names.all([kind]):
            if not declared.layer.is_library:
                record = self._catalog.record(declared.key)
                if path := record.text(field):
                    found[writer.text(path)].append(record)
        return found

    def _picture_of(self, record: Record) -> Path | None:
        with self._workspace.collecting(Findings()), suppress(Refusal):
            return self._workspace.pictures.of(record)
        return None

    def _found_from(self, file: Path, path: str) -> Path | None:
        source = self._workspace.source(file)
        assert source
        return self._workspace.pictures.find(path, file, source.layer)
