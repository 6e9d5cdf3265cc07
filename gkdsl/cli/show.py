"""`gkdsl show`"""

import argparse
from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest

from gkdsl.cli import console
from gkdsl.cli.arguments import add_json, add_sources, compiled
from gkdsl.model.diagnostic import Problems
from gkdsl.model.numbers import decimal
from gkdsl.model.record import Record
from gkdsl.reports.description import Description, description, in_short, rules_of, whose
from gkdsl.reports.explanation import title
from gkdsl.workspace.lookup import lookup


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a record's id, or kind:id")
    add_sources(parser)
    add_json(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    with compiled(arguments, problems, whole_project=False) as workspace:
        found = description(*lookup(workspace, arguments.id, priced=True))
    if arguments.json:
        console.answer(found.data(), problems)
        return
    unit, lineage = found.unit, found.lineage
    console.say(title(unit, found.catalog.game.points))
    console.say(f"{found.catalog.game.title}, in {whose(unit.record)}: {unit.record.span.place}")
    for record, base in pairwise(lineage):
        verb = "amends" if base.id == record.id else "extends"
        console.say(f"{record.id} {verb} {base.id}, in {whose(base)}.")
    _section("Fields", [["field", "value", "set by"], *_settings(found)])
    _section("Derived", _derived(found))
    prices = ([name, decimal(price, 4)] for name, price in found.calibrated.items())
    _section("Calibrated, and in force unless the project gives a price", prices)
    if found.takes is not None:
        rows = [[t.name, t.about + " (needed)" * t.required] for t in found.takes]
        _section("Takes", rows or [["no arguments"]])
    _section(
        "Parts and their rules", ([part.id, part.name, rules_of(part)] for part in found.parts)
    )


def _section(heading: str, rows: Iterable[list[str]]) -> None:
    if rows := list(rows):
        console.say("", heading)
        console.table(rows, indent="  ")


def _setter(record: Record, shown: Record) -> str:
    if record.layer == shown.layer:
        return record.id
    return f"{record.id} ({record.layer.pack or 'library'})"


def _settings(found: Description) -> Iterator[list[str]]:
    for setting in found.settings:
        by = ", after ".join(_setter(record, found.unit.record) for record in setting.by)
        columns = [setting.name], setting.text, [by or "default"]
        yield from map(list, zip_longest(*columns, fillvalue=""))


def _derived(found: Description) -> Iterator[list[str]]:
    for name, value in found.derived.items():
        is_a_table = isinstance(value, list) and isinstance(value[0], dict)
        lines = map(in_short, value if is_a_table else [value])
        yield from map(list, zip_longest([name], lines, fillvalue=""))
