"""`gkdsl odds`"""

import argparse
from fractions import Fraction
from typing import Any

from gkdsl import games
from gkdsl.cli import console
from gkdsl.cli.arguments import (
    add_json,
    add_plot_flag,
    add_sources,
    compiled,
    with_reason,
    write_plot,
)
from gkdsl.games.interface import Game
from gkdsl.model.combat import Odds, OddsOption
from gkdsl.model.diagnostic import Problems
from gkdsl.model.numbers import percent
from gkdsl.reports.odds import odds_of
from gkdsl.workspace.lookup import lookup


def _help(option: OddsOption) -> str:
    return f"{option.help} (default: {option.usual})".strip() if option.usual else option.help


def _how(option: OddsOption) -> dict[str, Any]:
    if option.choices:
        return {"type": str.lower, "choices": option.choices}
    if option.most is not None:
        return {"type": with_reason(option.whole), "metavar": "N"}
    if option.names:
        return {"metavar": "ID"}
    if option.repeats:
        return {"type": lambda text: text.lower().split(","), "action": "extend", "metavar": "WORD"}
    return {"action": "store_true", "default": None}


def configure(parser: argparse.ArgumentParser) -> None:
    for name in ("attacker", "target"):
        parser.add_argument(name, metavar=name.upper(), help="a unit's id, or kind:id")
    add_sources(parser)
    add_plot_flag(parser)
    add_json(parser)
    for game in map(games.load, games.GAMES):
        group = parser.add_argument_group(f"for {game.title}")
        for option in game.odds_options:
            group.add_argument(f"--{option.flag}", help=_help(option), **_how(option))


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    with compiled(arguments, problems, whole_project=False) as workspace:
        catalog, attacker = lookup(workspace, arguments.attacker)
        game = catalog.game
        _, target = lookup(workspace, arguments.target, game.id)
        odds = odds_of(workspace, catalog, attacker, target, _options(game, arguments))
    if arguments.plot:
        from gkdsl.emit.print.plot import of_odds

        write_plot(of_odds(odds), arguments.plot, workspace, problems)
    if arguments.json:
        units = {"game": game.id, "attacker": attacker.id, "target": target.id}
        console.answer(units | _data(odds), problems)
    else:
        _print(odds)


def _options(game: Game, arguments: argparse.Namespace) -> dict[str, Any]:
    own = {option.key: getattr(arguments, option.key) for option in game.odds_options}
    for other in map(games.load, games.GAMES):
        for option in other.odds_options:
            if option.key not in own and getattr(arguments, option.key) is not None:
                raise console.UsageError(f"--{option.flag} is for {other.title}, not {game.title}")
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
    rows = odds.table()
    console.say(odds.title, "")
    console.table(rows, right=range(len(odds.keys), len(rows[0])))
    if odds.turns:
        console.say("", "Out of action")
        turns = enumerate(odds.turns, 1)
        console.table(([f"by turn {n}", percent(p)] for n, p in turns), right=[1], indent="  ")
    console.say("", *odds.footnotes())
