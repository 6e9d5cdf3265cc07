"""`gkdsl list`"""

import argparse

from gkdsl.cli import console
from gkdsl.cli.arguments import add_sources, opened
from gkdsl.games import GAMES
from gkdsl.model.diagnostic import Findings, Problems, did_you_mean
from gkdsl.model.numbers import decimal
from gkdsl.model.unit import Unit


def configure(parser: argparse.ArgumentParser) -> None:
    about = "part of an id, a name, a kind, a nation, a pack or a game"
    parser.add_argument("word", nargs="?", default="", metavar="WORD", help=about)
    add_sources(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    # An author looks an id up while his file is still wrong, so mistakes do not stop this.
    workspace, found = opened(arguments), Findings()
    workspace.check(found)
    words, ids, shown = arguments.word.casefold().split(), [], False
    for game in GAMES:
        catalog = workspace.catalog(game)
        with workspace.collecting(found):
            rows = [_row(unit) for unit in catalog.everything()]
        ids += [row[0] for row in rows]
        rows = [r for r in rows if all(w in " ".join([*r, game]).casefold() for w in words)]
        if rows:
            console.say(*[""] * shown, catalog.game.title)
            headings = ["id", "kind", "nation", "year", catalog.game.points or "", "name"]
            headings.append("pack" if any(row[-1] for row in rows) else "")
            console.table([headings, *rows], right=[4], indent="  ")
            shown = True
    if not shown:
        message = f"Nothing matches `{arguments.word}`."
        problems.note("unknown-id", message, hint=did_you_mean(arguments.word, ids))
    problems.extend(diagnostic for diagnostic in found.all if diagnostic.severity == "error")


def _row(unit: Unit) -> list[str]:
    price = decimal(unit.price.value) if unit.price else ""
    cost = str(unit.cost) if unit.cost else "×" * bool(price and unit.multiplies) + price
    return [
        unit.id,
        unit.kind,
        ", ".join(unit.nations),
        str(unit.first_year or ""),
        cost,
        unit.name,
        str(unit.pack or ""),
    ]
