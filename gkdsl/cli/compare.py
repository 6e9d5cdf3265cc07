"""`gkdsl compare`"""

import argparse
from collections.abc import Iterator
from itertools import zip_longest

from gkdsl.cli import console
from gkdsl.cli.arguments import add_json, add_sources, compiled
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.balance import Judged
from gkdsl.reports.compare import Comparison, Duel, compare
from gkdsl.workspace.lookup import lookup


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("units", metavar="A,B,…", help="ids, separated by commas with no spaces")
    add_sources(parser)
    parser.add_argument("--against", metavar="ID", help="an enemy to set each of them against")
    add_json(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    ids = [word.strip() for word in arguments.units.split(",")]
    if not all(ids) or (len(ids) < 2 and not arguments.against):
        raise console.UsageError("name two or more ids, with commas and no spaces: `t26,stug_3c`")
    with compiled(arguments, problems, whole_project=False) as workspace:
        catalog, _ = lookup(workspace, ids[0], priced=True)
        units = [lookup(workspace, id_, catalog.game.id)[1] for id_ in ids]
        enemy = arguments.against and lookup(workspace, arguments.against, catalog.game.id)[1]
        result = compare(catalog, units, enemy or None)
    if arguments.json:
        console.answer(result.data(), problems)
        return
    console.table([["", "", *(unit.name for unit in units)], *_figures(result), *_prices(result)])
    if any(figure.differs for figure in result.figures):
        console.say("", "* differs")
    if result.enemy:
        console.say("", f"Against {result.enemy.name}: turns to put it out / turns to be put out")
        console.table([["range", *(unit.name for unit in units)], *_duels(result)], indent="  ")
    for it in result.judged:
        if it and it.worth.value is None:
            console.say(f"The worth of {it.unit.name} needs {it.lacks}.")


def _figures(result: Comparison) -> Iterator[list[str]]:
    for figure in result.figures:
        lines = zip_longest(*(cell or ["–"] for cell in figure.cells), fillvalue="")
        for number, line in enumerate(lines):
            yield ["", "", *line] if number else ["*" * figure.differs, figure.field, *line]


def _prices(result: Comparison) -> Iterator[list[str]]:
    if any(unit.cost for unit in result.units):
        yield ["", "TV", *(str(unit.cost or "–") for unit in result.units)]
    if any(result.judged):
        yield ["", "worth", *(it.shown_worth if it else "–" for it in result.judged)]
        yield ["", "fair TV", *(it.shown_fair_price if it else "–" for it in result.judged)]
        yield ["", "verdict", *map(_verdict, result.judged)]


def _verdict(it: Judged | None) -> str:
    return it.verdict if it and it.verdict != "unknown" else "not judged"


def _duels(result: Comparison) -> Iterator[list[str]]:
    for distance, duels in result.by_range():
        yield [f"{distance} MU", *map(_duel, duels)]


def _duel(duel: Duel | None) -> str:
    return f"{duel.verdict:5}  {duel.times}" if duel else "?"
