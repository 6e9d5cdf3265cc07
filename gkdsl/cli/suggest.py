"""`gkdsl suggest`"""

import argparse
from functools import partial

from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, argument_type, open_project, split_commas
from gkdsl.model.diagnostic import Problems
from gkdsl.model.numbers import whole_number
from gkdsl.reports.suggestions import MOST_POINTS, SEED


def configure(parser: CommandParser) -> None:
    parser.add_argument("id", metavar="ID", help="a vehicle or a force")
    parser.add_sources()
    points = argument_type(partial(whole_number, least=1, most=MOST_POINTS))
    about = "the TV to reach, or come just under (default: a force's budget)"
    parser.add_argument("--tv", type=points, metavar="N", help=about)
    parser.add_argument(
        "--keep",
        type=split_commas,
        action="extend",
        default=[],
        metavar="FIELD,…",
        help="fields that must not change, such as armor,weapons",
    )
    about = f"another seed fills a force with other units (default: {SEED})"
    parser.add_argument("--seed", type=int, default=SEED, metavar="N", help=about)
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    project, keep = open_project(arguments, problems), filter(None, arguments.keep)
    result = project.suggest(arguments.id, tv=arguments.tv, keep=keep, seed=arguments.seed)
    console.print_result(result, arguments.json)
