"""`gkdsl show`"""

import argparse

from gkdsl.cli.arguments import CommandParser, checked_project
from gkdsl.cli.report_text import print_result
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.description import description
from gkdsl.workspace.workspace import find_unit


def configure(parser: CommandParser) -> None:
    parser.add_argument("id", metavar="ID", help="a record's id, or kind:id")
    parser.add_sources()
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    with checked_project(arguments, problems, whole_project=False) as workspace:
        found = description(*find_unit(workspace, arguments.id, priced=True))
    print_result(found, problems, arguments.json)
