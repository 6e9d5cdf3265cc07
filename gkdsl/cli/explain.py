"""`gkdsl explain`"""

import argparse

from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, open_project
from gkdsl.model.diagnostic import Problems


def configure(parser: CommandParser) -> None:
    parser.add_argument("id", metavar="ID", help="a record's id, or kind:id")
    parser.add_sources()
    about = "in place of the working, show what each small change would cost and be worth"
    parser.add_switch("--steps", about)
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    result = open_project(arguments, problems).explain(arguments.id, steps=arguments.steps)
    console.print_result(result, arguments.json)
