"""`gkdsl odds`"""

import argparse
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

from gkdsl import games
from gkdsl.cli import console
from gkdsl.cli.arguments import add_json, add_sources, compiled, with_reason
from gkdsl.games.interface import Game
from gkdsl.model.diagnostic import Problems
from gkdsl.model.numbers import nearest
from gkdsl.model.odds import Odds, OddsFlag
from gkdsl.workspace import output
from gkdsl.workspace.lookup import lookup


def _whole(most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) <= most):
            raise ValueError(f"expected a whole number from 0 to {most}")
        return int(text)

    return with_reason(read)


def _chart(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError("its name must end in .png, .svg or .pdf")
    return Path(text)


def _how(option: OddsFlag) -> dict[str, Any]:
    if option.choices:
        return {"type": str.lower, "choices": option.choices}
    if option.most is not None:
        return {"type": _whole(option.most), "metavar": "N"}
    if option.repeats:
        return {"type": lambda text: text.lower().split(","), "action": "extend", "metavar": "WORD"}
    return {"action": "store_true", "default": None}


def configure(parser: argparse.ArgumentParser) -> None:
    for name in ("attacker", "target"):
        parser.add_argument(name, metavar=name.upper(), help="a unit's id, or kind:id")
    add_sources(parser)
    about = "draw a chart too: a PNG, an SVG or a PDF"
    parser.add_argument("--plot", type=with_reason(_chart), metavar="FILE", help=about)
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
        odds = game.odds(attacker, target, _options(game, arguments), catalog)
    if chart := arguments.plot:
        from gkdsl.emit.print.plot import plot
        from gkdsl.typeset.fonts import check_glyphs

        check_glyphs([([odds.title, odds.labels()], "")], None, problems)
        drawn = plot(odds, chart.suffix.lower()[1:])
        output.write({chart.name: drawn}, chart.parent, keep=workspace.inputs)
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
        "notes": list(odds.notes),
        "unapplied": list(odds.unapplied),
    }


def _percent(chance: Fraction) -> str:
    """Only what is impossible or certain shows as 0% or 100%."""
    if chance in (0, 1):
        return f"{chance * 100}%"
    return f"{min(max(nearest(chance * 1000), 1), 999) / 10:.1f}%"


def _print(odds: Odds) -> None:
    chances = [*odds.outcomes, *odds.chances]
    rows = [[""] * len(odds.keys) + [odds.heading(name) for name in (*chances, *odds.means)]]
    for labels, row in zip(odds.labels(), odds.rows, strict=True):
        means = (f"{float(row[name]):.2f}" for name in odds.means)
        rows.append([*labels, *(_percent(Fraction(row[name])) for name in chances), *means])
    console.say(odds.title, "")
    console.table(rows, right=range(len(odds.keys), len(rows[0])))
    console.say("", *odds.footnotes())
