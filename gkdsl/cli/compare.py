"""`gkdsl compare`"""

import argparse

from gkdsl.cli import console
from gkdsl.cli.arguments import (
    CommandParser,
    open_project,
    split_commas,
)
from gkdsl.model.diagnostic import Problems


def configure(parser: CommandParser) -> None:
    parser.add_argument("units", metavar="A,B,…", help="ids, separated by commas with no spaces")
    parser.add_sources()
    parser.add_argument("--against", metavar="ID", help="an enemy for each of them to fight")
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    ids = split_commas(arguments.units)
    if not all(ids) or (len(ids) < 2 and not arguments.against):
        raise console.UsageError("name two or more ids, separated by commas with no spaces")
    result = open_project(arguments, problems).compare(*ids, against=arguments.against)
    console.print_result(result, arguments.json)
