"""`gkdsl odds`"""

import argparse
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from gkdsl import games
from gkdsl.cli import charts, console
from gkdsl.cli.arguments import add_json, add_sources, compiled, with_reason
from gkdsl.games.interface import Game
from gkdsl.model.diagnostic import Problems
from gkdsl.model.numbers import percent
from gkdsl.model.odds import Odds, OddsFlag
from gkdsl.workspace.lookup import lookup


def _whole(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (
            text.isascii() and text.isdigit() and len(text) < 10 and least <= int(text) <= most
        ):
            raise ValueError(f"expected a whole number from {least} to {most}")
        return int(text)

    return with_reason(read)


def _how(option: OddsFlag) -> dict[str, Any]:
    if option.choices:
        return {"type": str.lower, "choices": option.choices}
    if option.most is not None:
        return {"type": _whole(option.least, option.most), "metavar": "N"}
    if option.names:
        return {"metavar": "ID"}
    if option.repeats:
        return {"type": lambda text: text.lower().split(","), "action": "extend", "metavar": "WORD"}
    return {"action": "store_true", "default": None}


def configure(parser: argparse.ArgumentParser) -> None:
    for name in ("attacker", "target"):
        parser.add_argument(name, metavar=name.upper(), help="a unit's id, or kind:id")
    add_sources(parser)
    charts.add_flag(parser)
    add_json(parser)
    for game in map(games.load, games.GAMES):
        group = parser.add_argument_group(f"for {game.title}")
        for option in game.odds_options():
            group.add_argument(f"--{option.flag}", help=option.help, **_how(option))


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    with compiled(arguments, problems) as workspace:
        catalog, attacker = lookup(workspace, arguments.attacker)
        game = catalog.game
        _, target = lookup(workspace, arguments.target, game.id)
        options = _options(game, arguments)
        for flag in game.odds_options():
            if flag.names and (id_ := options[flag.key]) is not None:
                kind = f"{flag.names}:" if flag.names in game.kinds else ""
                options[flag.key] = lookup(workspace, kind + id_, game.id)[1]
        odds = game.odds(attacker, target, options, catalog)
    if arguments.plot:
        from gkdsl.emit.print.plot import of_odds

        charts.write(of_odds(odds), arguments.plot, workspace, problems)
    if arguments.json:
        units = {"game": game.id, "attacker": attacker.id, "target": target.id}
        console.answer(units | _data(odds), problems)
    else:
        _print(odds)


def _options(game: Game, arguments: argparse.Namespace) -> dict[str, Any]:
    own = {option.key: getattr(arguments, option.key) for option in game.odds_options()}
    for other in map(games.load, games.GAMES):
        for option in other.odds_options():
            if option.key not in own and getattr(arguments, option.key) is not None:
                raise console.WrongUsage(f"--{option.flag} is for {other.title}, not {game.title}")
    return own


def _data(odds: Odds) -> dict[str, Any]:
    return {
        "settings": dict(odds.settings),
        "outcomes": list(odds.outcomes),
        "rows": [
            {key: str(cell) if isinstance(cell, Fraction) else cell for key, cell in row.items()}
            for row in odds.rows
        ],
        "turns": [
            {"turn": turn, "out_of_action": round(chance, 4)}
            for turn, chance in enumerate(odds.turns, 1)
        ],
        "notes": list(odds.notes),
        "unapplied": list(odds.unapplied),
    }


def _print(odds: Odds) -> None:
    chances = [*odds.outcomes, *odds.chances]
    rows = [[""] * len(odds.keys) + [odds.heading(name) for name in (*chances, *odds.means)]]
    for labels, row in zip(odds.labels(), odds.rows, strict=True):
        means = (f"{float(row[name]):.2f}" for name in odds.means)
        rows.append([*labels, *(percent(Fraction(row[name])) for name in chances), *means])
    console.say(odds.title, "")
    console.table(rows, right=range(len(odds.keys), len(rows[0])))
    if odds.turns:
        console.say("", "Out of action")
        turns = enumerate(odds.turns, 1)
        console.table(([f"by turn {n}", percent(p)] for n, p in turns), right=[1], indent="  ")
    console.say("", *odds.footnotes())
