"""`gkdsl playtest`"""

import argparse
from collections.abc import Callable
from functools import partial

from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, argument_type, open_project, take_id
from gkdsl.model import limits
from gkdsl.model.diagnostic import Problems
from gkdsl.model.numbers import whole_number
from gkdsl.model.playtest import PlaytestSettings
from gkdsl.reports.playtest import GAMES, SEED

_SETTINGS = ("games", "seed", "handicap", "replay", *PlaytestSettings._fields)


def configure(parser: CommandParser) -> None:
    parser.usage = (
        "%(prog)s A B [PATH ...] [options]\n       %(prog)s SCENARIO [PATH ...] [options]"
    )
    parser.epilog = (
        "A and B are the ids of forces. A unit's id stands for a force of it, of equal cost."
    )
    parser.add_argument("first", metavar="A", help=argparse.SUPPRESS)
    parser.add_sources()
    number = partial(parser.add_argument, metavar="N")
    games = _up_to(limits.PLAYTEST_GAMES)
    number("--games", type=games, default=GAMES, help=f"how many to play (default: {GAMES})")
    number(
        "--seed",
        type=int,
        default=SEED,
        help=f"the same seed gives the same games (default: {SEED})",
    )
    number(
        "--turns",
        type=_up_to(limits.PLAYTEST_TURNS),
        help="the most that a game lasts (default: 12)",
    )
    word = partial(parser.add_argument, metavar="NAME")
    word(
        "--terrain", help="a sort of battlefield, such as open, woodland or urban (default: rural)"
    )
    word("--mission", help="meeting; or attack or defend, as A does (default: each in turn)")
    word("--light", help="day, dusk or night (default: day)")
    either = parser.add_mutually_exclusive_group()
    either.add_argument(
        "--handicap", action="store_true", help="also find the sizes at which they break even"
    )
    either.add_argument(
        "--replay", type=games, metavar="N", help="show only that game, roll by roll"
    )
    parser.add_plot_flag()
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    second = take_id(arguments)
    settings = {name: getattr(arguments, name) for name in _SETTINGS}
    result = open_project(arguments, problems).playtest(arguments.first, second, **settings)
    if arguments.plot:
        result.plot(arguments.plot)
    console.print_result(result, arguments.json)


def _up_to(most: int) -> Callable[[str], int]:
    return argument_type(partial(whole_number, least=1, most=most))
