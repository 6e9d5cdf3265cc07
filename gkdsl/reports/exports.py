"""The two sides of a diff, each as exported data."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from gkdsl.emit import requests
from gkdsl.emit.data.json_data import FORMAT, HEADING, export, unit_data
from gkdsl.games import GAMES
from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.span import Span
from gkdsl.syntax.decoding import decode
from gkdsl.workspace import files
from gkdsl.workspace.workspace import Workspace

Exports = Mapping[str, Mapping[str, Any]]  # by game


def read_export(path: Path) -> Exports:
    source = decode(str(path), files.read(path, limits.EXPORT_BYTES))
    hint = "Give a file that `gkdsl build --format json` wrote, or sources."
    refusal = Refusal("bad-export", "This is not one of gkdsl's JSON exports.", str(path), hint)
    try:
        data = json.loads(source.text, parse_constant=int)
    except json.JSONDecodeError as error:
        at = Span(source, error.pos, error.pos + 1)
        raise Refusal("bad-export", "This JSON is damaged here.", at, hint) from None
    except (RecursionError, ValueError):
        raise refusal from None
    if not (isinstance(data, dict) and isinstance(data.get("game"), str) and "format" in data):
        raise refusal
    if data["format"] != FORMAT:
        message = f"This export is not of format {FORMAT}, the one that this gkdsl reads."
        raise Refusal("bad-export", message, str(path), "A later gkdsl may have written it.")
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
        job = requests.job(workspace, catalog, [], requests.Request())
        exports[game] = export(replace(job, included=catalog.units(keys)), unit_data)
    return exports
