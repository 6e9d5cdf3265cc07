"""The files that are written from the code and the schemas. `--update` writes them again."""

import json

from gkdsl import games
from gkdsl.calibration.results import TooFewCardsData
from gkdsl.emit.data import export_schema as schemas
from gkdsl.emit.data.exported_types import classes_by_kind
from gkdsl.model.wording import choices
from gkdsl.reports import (
    audit,
    balance,
    calibration,
    compare,
    description,
    design_changes,
    diff,
    explanation,
    odds,
    playtest,
    referee,
    search,
    suggestions,
)
from gkdsl.reports.diagnostics import ProblemsData
from gkdsl.schema import shapes
from gkdsl.schema.descriptions import field_help

# The results that each command's `--json` can print beside its problems.
RESULTS = {
    "audit": [audit.AuditData],
    "balance": [balance.BalanceData],
    "calibrate": [calibration.CalibrationData, TooFewCardsData],
    "campaign": [
        classes_by_kind(game)[kind]
        for game in map(games.load, games.GAMES)
        for kind in game.events.campaign_kinds
    ],
    "check": [],
    "compare": [compare.ComparisonData],
    "diff": [diff.DiffData],
    "explain": [explanation.ExplanationData, design_changes.StepsData],
    "list": [search.SearchData],
    "odds": [odds.OddsData],
    "playtest": [playtest.PlaytestData],
    "referee": [referee.RulingData],
    "show": [description.DescriptionData],
    "suggest": [suggestions.SuggestionsData],
}


def _json(value, indent=0, lead=0):
    flat = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict) or indent + lead + len(flat) < 100:
        return flat
    lines = (f'  "{k}": {_json(v, indent + 2, len(k) + 4)}' for k, v in value.items())
    return "{\n" + ",\n".join(" " * indent + line for line in lines) + "\n" + " " * indent + "}"


def export_schema(name):
    return _json(schemas.export_schema(games.load(name))) + "\n"


def command_schema(name):
    results = RESULTS[name]
    definitions = schemas.definitions([*results, ProblemsData])
    problems = definitions[ProblemsData.__name__]
    for result in (cls.__name__ for cls in results):
        for key, value in problems["properties"].items():
            definitions[result] = schemas.with_key(definitions[result], key, value)
    if results:
        problems["description"] = "All that is printed when an error stops the command."
        problems["properties"] = problems["properties"] | {
            "ok": {"description": "The exit status is 1.", "const": False}
        }
    schema = {
        "$schema": schemas.DIALECT,
        "title": f"What `gkdsl {name} --json` prints",
        "oneOf": [schemas.json_schema(cls) for cls in (*results, ProblemsData)],
        "$defs": definitions,
    }
    return _json(schema) + "\n"


def _field_row(name, shape, required):
    return f"| `{name}` | `{shape.example or 'yes'}` | {field_help(shape, required)} |"


def field_reference():
    header = ["| Field | Example | Meaning |", "|---|---|---|"]
    common = shapes.kind(games.GAMES[0], "nation").fields
    everywhere = ("source", "origin", "notes")
    lines = ["# Fields", "", "This page is written from the schemas. Any record can have these:"]
    lines += ["", *header, *(_field_row(name, common[name], False) for name in everywhere)]
    for game in map(games.load, games.GAMES):
        lines += ["", f"## {game.title}"]
        for kind in (shapes.kind(game.id, name) for name in game.kinds):
            pairs = [choices(names) for names in kind.alternatives]
            needs = f" It needs {', and '.join(pairs)}." if pairs else ""
            lines += ["", f"### {kind.name}", "", kind.description + needs, "", *header]
            lines += [
                _field_row(name, schema, name in kind.required)
                for name, schema in kind.fields.items()
                if name not in everywhere
            ]
    return "\n".join(lines) + "\n"
