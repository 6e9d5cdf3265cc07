"""`gkdsl diff`"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from gkdsl.cli import console
from gkdsl.cli.arguments import add_config, add_json, add_library
from gkdsl.emit import requests
from gkdsl.emit.data.json_data import export
from gkdsl.games import GAMES
from gkdsl.model.cost import shown
from gkdsl.model.diagnostic import Problems
from gkdsl.pipeline import compile_project
from gkdsl.reports.diff import Change, Difference, Exports, differences, read_export
from gkdsl.workspace.project import Project

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_LONGEST = 70


def configure(parser: argparse.ArgumentParser) -> None:
    for name in ("old", "new"):
        about = "a source file, a folder of them, or a JSON export"
        parser.add_argument(name, type=Path, metavar=name.upper(), help=about)
    add_config(parser)
    add_library(parser)
    add_json(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    sides: list[Project | Exports] = [
        read_export(path)
        if path.suffix.lower() == ".json"
        else compile_project([path], arguments.config, problems)
        for path in (arguments.old, arguments.new)
    ]
    if problems.failed:
        return
    wanted = _under_review(sides, arguments.library)
    old, new = (_exports(side, wanted) if isinstance(side, Project) else side for side in sides)
    if not all(isinstance(side, Project) for side in sides):
        # An export holds one game, so it says nothing of a project's others.
        games = {game for side in sides if not isinstance(side, Project) for game in side}
        old, new = ({g: data for g, data in side.items() if g in games} for side in (old, new))
    found = list(differences(old, new))
    if arguments.json:
        result = {status: [d.data() for d in found if d.status == status] for status in _SIGNS}
        console.answer(result, problems)
        return
    for difference in found:
        _print(difference)
    counts = Counter(difference.status for difference in found)
    summary = ", ".join(f"{counts[status]} {status}" for status in _SIGNS)
    console.say(*(["", f"{summary}."] if found else ["No differences."]))


def _under_review(sides: list[Project | Exports], library: bool) -> dict[str, set[str]]:
    """The ids on either side, by game. Each project is asked for all of them that it knows."""
    wanted: dict[str, set[str]] = {}
    for side in sides:
        if isinstance(side, Project):
            for catalog in side.reviewed:
                ids = {unit.id for unit in catalog.under_review(library)}
                wanted.setdefault(catalog.game.id, set()).update(ids)
        else:
            for game, data in side.items():
                ids = {
                    id_ for section in data.values() if isinstance(section, dict) for id_ in section
                }
                wanted.setdefault(game, set()).update(ids)
    return wanted


def _exports(project: Project, wanted: dict[str, set[str]]) -> Exports:
    exports = {}
    for game in (game for game in GAMES if game in wanted):
        catalog = project.catalog(game)
        names = catalog.names
        keys = {*names.project, *(key for key in names.library if key[1] in wanted[game])}
        job = requests.job(project, catalog, [], requests.Request())
        exports[game] = export(replace(job, included=catalog.units(keys)))
    return exports


def _cost(record: Any) -> str:
    cost = record.get("tv")
    if isinstance(cost, dict):
        return shown(cost.get("value"), cost.get("basis", "rules"))
    return "" if cost is None else str(cost)


def _print(difference: Difference) -> None:
    costs = dict.fromkeys(filter(None, (_cost(difference.old), _cost(difference.new))))
    cost = f": TV {' → '.join(costs)}" if costs else ""
    name = f" ({difference.name})" if difference.name != difference.id else ""
    console.say(f"{_SIGNS[difference.status]} {difference.section} {difference.id}{name}{cost}")
    # The heading has the TV, and the computed one is news only where a printed one hides it.
    said = ("tv", "tv.value", *(["tv.computed"] if len(costs) > 1 else []))
    console.say(*(f"    {_words(c)}" for c in difference.changes if c.field not in said))


def _words(change: Change) -> str:
    if change.field.endswith("]") and None in (change.old, change.new):
        return f"{change.field}: {'added' if change.old is None else 'removed'}"
    texts = [json.dumps(value, ensure_ascii=False) for value in (change.old, change.new)]
    old, new = (text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…" for text in texts)
    return f"{change.field}: {old} → {new}"
