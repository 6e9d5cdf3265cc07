"""`gkdsl diff`"""

import argparse
import json
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from gkdsl.cli import console
from gkdsl.cli.arguments import add_config, add_json, add_library
from gkdsl.model.cost import shown
from gkdsl.model.diagnostic import Problems
from gkdsl.pipeline import open_workspace
from gkdsl.reports.diff import (
    Difference,
    Exports,
    FieldChange,
    as_exports,
    differences,
    read_export,
)
from gkdsl.workspace.workspace import Workspace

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
    sides: list[Workspace | Exports] = [
        read_export(path)
        if path.suffix.lower() == ".json"
        else open_workspace([path], arguments.config)
        for path in (arguments.old, arguments.new)
    ]
    workspaces = [side for side in sides if isinstance(side, Workspace)]
    for workspace in workspaces:
        workspace.check(problems)
    if problems.failed:
        return
    with ExitStack() as stack:
        for workspace in workspaces:
            stack.enter_context(workspace.collecting(problems))
        found = list(differences(*as_exports(sides, arguments.library)))
    if arguments.json:
        result = {status: [d.data() for d in found if d.status == status] for status in _SIGNS}
        console.answer(result, problems)
        return
    for difference in found:
        _print(difference)
    counts = Counter(difference.status for difference in found)
    summary = ", ".join(f"{counts[status]} {status}" for status in _SIGNS)
    console.say(*(["", f"{summary}."] if found else ["No differences."]))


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


def _words(change: FieldChange) -> str:
    if change.field.endswith("]") and None in (change.old, change.new):
        return f"{change.field}: {'added' if change.old is None else 'removed'}"
    texts = [json.dumps(value, ensure_ascii=False) for value in (change.old, change.new)]
    old, new = (text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…" for text in texts)
    return f"{change.field}: {old} → {new}"
