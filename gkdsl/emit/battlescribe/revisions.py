"""Warns when new BattleScribe files would cause trouble for players who have the old ones."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from gkdsl.model.diagnostic import Diagnostic
from gkdsl.model.hints import Action, Hint, source_advice
from gkdsl.model.wording import counted, listed

_REVISION = re.compile(rb'<(?:gameSystem|catalogue)\s[^>]*?\brevision="([0-9]{1,18})"')
_SYSTEM = re.compile(rb'<gameSystem\s(?:[^>]*?\s)?id="([^"]+)"')
_UNIT = re.compile(rb'<selectionEntry id="([^"]+)"[^<>]* type="unit"')
_MAX_NAMED = 5


def warnings(new_files: Mapping[str, bytes], out: Path, picked: bool) -> Iterator[Diagnostic]:
    """Compares new files with those in `out`. `picked` is whether the user named the units."""
    stale: dict[Path, dict[str, tuple[int, int]]] = defaultdict(dict)
    for name, new in new_files.items():
        path = out / name
        if path.suffix not in (".gst", ".cat") or (old := _read(path)) == new:
            continue
        before, after = _REVISION.search(old), _REVISION.search(new)
        if before and after and int(before[1]) >= int(after[1]):
            stale[path.parent][path.name] = int(before[1]), int(after[1])
        old_id, new_id = _SYSTEM.search(old), _SYSTEM.search(new)
        if old_id and new_id and old_id[1] != new_id[1]:
            message = "This replaces a game system with another id, so saved rosters will not open."
            hint: Hint = "Ids come from the project's name. To keep them, change the name back."
            yield Diagnostic("other-ids", message, str(path), hint, "warning")
        elif picked and (lost := {*_UNIT.findall(old)} - {*_UNIT.findall(new)}):
            message = f"This file now lacks {counted(len(lost), 'unit')} that it had."
            effect = "Earlier rosters and catalogues that have them will not open."
            hint = effect, Action("keep_builder_units")
            yield Diagnostic("fewer-units", message, str(path), hint, "warning")
    for folder, files in stale.items():
        highest, current = max(files.values())
        names = [*files][:_MAX_NAMED]
        if len(files) > _MAX_NAMED:
            names.append(f"{len(files) - _MAX_NAMED} more")
        message = (
            f"{listed(names)} changed, and revision {current} replaces revision {highest}. "
            "Players who have the earlier files will get no update."
        )
        hint = source_advice(
            f"Before you share them, set `revision: {highest + 1}` in gkdsl.yaml.",
            on_a_form=f"Before you share them, set the project's revision to {highest + 1}.",
        )
        yield Diagnostic("same-revision", message, str(folder), hint, "warning")


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.is_file() else b""
    except OSError:
        return b""
