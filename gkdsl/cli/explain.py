"""`gkdsl explain`"""

import argparse

from gkdsl.cli.arguments import CommandParser, checked_project
from gkdsl.cli.report_text import print_result
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.design_changes import steps
from gkdsl.reports.explanation import explanation
from gkdsl.workspace.workspace import find_unit


def configure(parser: CommandParser) -> None:
    parser.add_argument("id", metavar="ID", help="a record's id, or kind:id")
    parser.add_sources()
    about = "in place of the working, show what each small change would cost and be worth"
    parser.add_switch("--steps", about)
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    with checked_project(arguments, problems, whole_project=False) as workspace:
        catalog, unit = find_unit(workspace, arguments.id, priced=True)
        result = steps(catalog, unit) if arguments.steps else explanation(catalog, unit)
    print_result(result, problems, arguments.json)
