"""`gkdsl odds`

The attacker says which game it is, and two games may give one flag different meanings. So the
parser only collects each flag's text, and the attacker's game then reads it.
"""

import argparse
import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from gkdsl import games
from gkdsl.api.project import project_of
from gkdsl.cli import console
from gkdsl.cli.arguments import (
    CommandParser,
    project_state,
)
from gkdsl.games.interface import Game
from gkdsl.model.combat import OddsOption
from gkdsl.model.diagnostic import DiagnosticError, Problems
from gkdsl.model.wording import listed
from gkdsl.reports.odds import combat_of
from gkdsl.workspace.workspace import find_unit


def configure(parser: CommandParser) -> None:
    for name in ("attacker", "target"):
        parser.add_argument(name, metavar=name.upper(), help="a unit's id, or kind:id")
    parser.add_sources()
    parser.add_plot_flag()
    parser.add_json_flag()
    for flag, meanings in _flags().items():
        how: dict[str, Any] = {"action": "append"}
        if all(option.is_switch for option in meanings.values()):
            how = {"action": "append_const", "const": ""}
        elif any(option.is_switch for option in meanings.values()):
            how |= {"nargs": "?", "const": ""}
        parser.add_argument(flag, dest=flag, help=argparse.SUPPRESS, **how)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "\n".join(filter(None, map(_help, map(games.load, games.GAMES))))


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    _take_back_paths(arguments)
    state, options = project_state(arguments.paths, arguments.config, problems), {}
    # If the attacker cannot be found, or its game has no odds, the question says why.
    with suppress(DiagnosticError):
        options = _values(find_unit(state.workspace, arguments.attacker)[0].game, arguments)
    result = project_of(state).odds(arguments.attacker, arguments.target, **options)
    if arguments.plot:
        result.plot(arguments.plot)
    console.print_result(result, arguments.json)


def _flags() -> dict[str, dict[Game, OddsOption]]:
    """Every game's flags, each with its meaning in each game that has it."""
    flags: dict[str, dict[Game, OddsOption]] = defaultdict(dict)
    for game in map(games.load, games.GAMES):
        for option in game.odds_options:
            flags[f"--{option.flag}"][game] = option
    return flags


def _help(game: Game) -> str:
    """One game's flags, laid out as argparse lays out the others."""
    parser = argparse.ArgumentParser(usage=argparse.SUPPRESS, add_help=False)
    group = parser.add_argument_group(f"for {game.title}")
    for option in game.odds_options:
        how: dict[str, Any] = {"metavar": "WORD" if option.repeats else "N"}
        if option.choices:
            how = {"choices": option.choices}
        elif option.is_switch:
            how = {"action": "store_true"}
        elif option.record_kind:
            how = {"metavar": "ID"}
        default = f" (default: {option.default})" if option.default else ""
        group.add_argument(f"--{option.flag}", help=(option.help + default).strip(), **how)
    return parser.format_help()


def _take_back_paths(arguments: argparse.Namespace) -> None:
    """A flag that is a switch in only some games has taken the next word, even if it is a path."""
    for flag, meanings in _flags().items():
        texts = getattr(arguments, flag) or []
        if any(option.is_switch for option in meanings.values()):
            for number, text in enumerate(texts):
                if text and os.path.lexists(text):
                    arguments.paths = [*arguments.paths, Path(text)]
                    texts[number] = ""


def _values(game: Game, arguments: argparse.Namespace) -> dict[str, Any]:
    """The flags that are given, as this game reads them."""
    combat_of(game)
    values = {}
    for flag, meanings in _flags().items():
        if not (texts := getattr(arguments, flag)):
            continue
        if not (option := meanings.get(game)):
            others = listed(other.title for other in meanings)
            raise console.UsageError(f"{flag} is for {others}, not {game.title}")
        if option.is_switch and any(texts):
            raise console.UsageError(f"{flag} takes no value in {game.title}")
        try:
            values[option.key] = option.parse(texts)
        except ValueError as error:
            raise console.UsageError(f"argument {flag}: {error}") from None
    return values
