"""Whether new BattleScribe files will do in place of the old, for players who have those."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from gkdsl.model.diagnostic import Diagnostic
from gkdsl.model.hints import Action, Hint
from gkdsl.model.wording import counted, listed

_REVISION = re.compile(rb'<(?:gameSystem|catalogue)\s[^>]*?\brevision="([0-9]{1,18})"')
_SYSTEM = re.compile(rb'<gameSystem\s(?:[^>]*?\s)?id="([^"]+)"')
_UNIT = re.compile(rb'<selectionEntry id="([^"]+)"[^<>]* type="unit"')
_MOST_NAMED = 5


def warnings(made: Mapping[str, bytes], out: Path, picked: bool) -> Iterator[Diagnostic]:
    """Ask before the files are replaced. `picked` is whether the user named the units."""
    stale: dict[Path, dict[str, tuple[int, int]]] = defaultdict(dict)
    for name, new in made.items():
        path = out / name
        if path.suffix not in (".gst", ".cat") or (old := _read(path)) == new:
            continue
        before, now = _REVISION.search(old), _REVISION.search(new)
        if before and now and int(before[1]) >= int(now[1]):
            stale[path.parent][path.name] = int(before[1]), int(now[1])
        was, is_now = _SYSTEM.search(old), _SYSTEM.search(new)
        if was and is_now and was[1] != is_now[1]:
            message = "This replaces a game system of another id, so saved rosters will not open."
            hint: Hint
            hint = "Ids come from the project's `name` in gkdsl.yaml. To keep them, change it back."
            yield Diagnostic("other-ids", message, str(path), hint, "warning")
        elif picked and (lost := {*_UNIT.findall(old)} - {*_UNIT.findall(new)}):
            message = f"This file now lacks {counted(len(lost), 'unit')} that it had."
            hint = (
                "Earlier rosters and catalogues that have them will not open.",
                Action("keep_builder_units"),
            )
            yield Diagnostic("fewer-units", message, str(path), hint, "warning")
    for folder, files in stale.items():
        highest, now_is = max(files.values())
        names = [*files][:_MOST_NAMED]
        names += [f"{len(files) - _MOST_NAMED} more"] * (len(files) > _MOST_NAMED)
        message = (
            f"{listed(names)} changed, and revision {now_is} replaces revision {highest}. "
            "Players who have the earlier files will get no update."
        )
        hint = f"Before you share them, set `revision: {highest + 1}` in gkdsl.yaml."
        yield Diagnostic("same-revision", message, str(folder), hint, "warning")


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.is_file() else b""
    except OSError:
        return b""
