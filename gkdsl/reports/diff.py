"""What changed between two files, folders or exports."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from gkdsl import games
from gkdsl.emit import requests
from gkdsl.emit.data.exported_types import BY_QUALITY
from gkdsl.emit.data.json_data import FORMAT, HEADING, export, unit_data
from gkdsl.games import GAMES
from gkdsl.games.interface import Game
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.span import Span
from gkdsl.syntax.decoding import decode
from gkdsl.workspace import files
from gkdsl.workspace.workspace import Workspace

Exports = Mapping[str, Mapping[str, Any]]  # by game
# Where a record is declared is no change to it. Its other costs only echo a change that is shown.
_BOOKKEEPING = ("bundled", "amended", "pack", BY_QUALITY)
# Keys inside a field that earlier releases did not export.
_ADDED_INSIDE = ("stated", "paid")


def read_export(path: Path) -> Exports:
    source = decode(str(path), files.read(path, limits.EXPORT_BYTES))
    hint = "Give a file that `gkdsl build --format json` wrote, or sources."
    refusal = DiagnosticError(
        "bad-export", "This is not one of gkdsl's JSON exports.", str(path), hint
    )
    try:
        data = json.loads(source.text, parse_constant=int)
    except json.JSONDecodeError as error:
        at = Span(source, error.pos, error.pos + 1)
        raise DiagnosticError("bad-export", "This JSON is damaged here.", at, hint) from None
    except (RecursionError, ValueError):
        raise refusal from None
    if not (isinstance(data, dict) and isinstance(data.get("game"), str) and "format" in data):
        raise refusal
    if data["format"] != FORMAT:
        message = f"This export is not of format {FORMAT}, the one that this gkdsl reads."
        raise DiagnosticError(
            "bad-export", message, str(path), "A later gkdsl may have written it."
        )
    sections = [section for key, section in data.items() if key not in HEADING]
    if _too_deep(data) or not all(
        isinstance(section, dict) and all(isinstance(entry, dict) for entry in section.values())
        for section in sections
    ):
        raise refusal
    return {data["game"]: data}


def _too_deep(data: Any) -> bool:
    level = [data]
    for _ in range(limits.NESTING):
        inner = (part.values() if isinstance(part, dict) else part for part in level)
        level = [value for values in inner for value in values if isinstance(value, (dict, list))]
    return bool(level)


def as_exports(sides: list[Workspace | Exports], library: bool) -> list[Exports]:
    wanted = _under_review(sides, library)
    found = [_exports(side, wanted) if isinstance(side, Workspace) else side for side in sides]
    # An export holds one game, so it says nothing of a project's others.
    games = {game for side in sides if not isinstance(side, Workspace) for game in side} or GAMES
    return [{game: data for game, data in side.items() if game in games} for side in found]


def _under_review(sides: list[Workspace | Exports], library: bool) -> dict[str, set[str]]:
    """The ids on either side, by game. Each project is asked for all of them that it knows."""
    wanted: dict[str, set[str]] = {}
    for side in sides:
        if isinstance(side, Workspace):
            for catalog in side.catalogs_or_default:
                ids = {unit.id for unit in catalog.under_review(library)}
                wanted.setdefault(catalog.game.id, set()).update(ids)
        else:
            for game, data in side.items():
                ids = {
                    id_ for section in data.values() if isinstance(section, dict) for id_ in section
                }
                wanted.setdefault(game, set()).update(ids)
    return wanted


def _exports(workspace: Workspace, wanted: dict[str, set[str]]) -> Exports:
    exports = {}
    for game in (game for game in GAMES if game in wanted):
        catalog = workspace.catalog(game)
        declared = catalog.names.all(catalog.game.kinds)
        keys = [d.key for d in declared if d.layer.is_project or d.id in wanted[game]]
        job = requests.job(workspace, catalog, [], requests.BuildRequest())
        exports[game] = export(replace(job, included=catalog.units(keys)), unit_data)
    return exports


class FieldChange(NamedTuple):
    field: str
    old: Any
    new: Any


class Difference(NamedTuple):
    status: str  # added, removed or changed
    game: str
    section: str  # the export's key, such as `vehicles`
    id: str
    old: Mapping[str, Any]
    new: Mapping[str, Any]
    changes: list[FieldChange]

    @property
    def name(self) -> str:
        either = self.new or self.old
        return str(either.get("name") or either.get("title") or self.id)

    def data(self) -> dict[str, Any]:
        return {
            "game": self.game,
            "section": self.section,
            "id": self.id,
            "name": self.name,
            "changes": [change._asdict() for change in self.changes],
        }


def differences(old: Exports, new: Exports) -> Iterator[Difference]:
    for game in dict.fromkeys([*old, *new]):
        rules = games.load(game) if game in games.GAMES else Game()
        before, after = old.get(game, {}), new.get(game, {})
        for section in dict.fromkeys([*before, *after]):
            if section in HEADING or (section == "coefficients" and not (before and after)):
                continue
            was, now = before.get(section, {}), after.get(section, {})
            for id_ in sorted({*was, *now}):
                first, second = was.get(id_, {}), now.get(id_, {})
                if first and second:
                    if changes := list(_changes(first, second, "", rules)):
                        yield Difference("changed", game, section, id_, first, second, changes)
                elif _is_own(first or second) and (
                    section != "coefficients" or _is_set(first or second)
                ):
                    status = "added" if second else "removed"
                    yield Difference(status, game, section, id_, first, second, [])


def _is_own(record: Mapping[str, Any]) -> bool:
    """A record of the library or a pack comes and goes with the units that refer to it."""
    return not record.get("bundled") and bool(record.get("amended") or not record.get("pack"))


def _is_set(group: Mapping[str, Any]) -> bool:
    """A later release's own new coefficients are no change to the project."""
    figures = (figure for figure in group.values() if isinstance(figure, dict))
    return any(it.get("overridden") or it.get("mark") == "calibrated" for it in figures)


def _changes(old: Any, new: Any, path: str, game: Game) -> Iterator[FieldChange]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in dict.fromkeys([*old, *new]):
            # A key that only a later release exports is no change either.
            if (not path or key in _ADDED_INSIDE) and not (key in old and key in new):
                continue
            if path or key not in _BOOKKEEPING:
                yield from _changes(old.get(key), new.get(key), f"{path}.{key}".lstrip("."), game)
    elif _are_lines(old) and _are_lines(new):
        was, now = _by_name(old, game), _by_name(new, game)
        for name in dict.fromkeys([*was, *now]):
            yield from _changes(was.get(name), now.get(name), f"{path}[{name}]", game)
    else:
        yield FieldChange(path, old, new)


def _are_lines(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(entry, dict) for entry in value)


def _by_name(lines: list[dict[str, Any]], game: Game) -> dict[str, Any]:
    """Lines by their ids, so that one added at the top does not shift all the others."""
    seen: Counter[str] = Counter()
    named = {}
    for number, line in enumerate(lines, 1):
        name = game.line_label(line, number)
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} #{seen[name]}"] = line
    return named
