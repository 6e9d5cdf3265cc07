"""`gkdsl show`"""

import argparse

from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, open_project
from gkdsl.model.diagnostic import Problems


def configure(parser: CommandParser) -> None:
    parser.add_argument("id", metavar="ID", help="a record's id, or kind:id")
    parser.add_sources()
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    console.print_result(open_project(arguments, problems).show(arguments.id), arguments.json)
