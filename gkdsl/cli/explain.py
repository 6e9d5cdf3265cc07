"""`gkdsl explain`"""

import argparse

from gkdsl.cli.arguments import add_json, add_sources, compiled
from gkdsl.cli.report_text import print_result
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.explanation import explanation
from gkdsl.reports.steps import steps
from gkdsl.workspace.lookup import lookup


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a record's id, or kind:id")
    add_sources(parser)
    about = "in place of the working, show what each small change would cost and be worth"
    parser.add_argument("--steps", action="store_true", help=about)
    add_json(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    with compiled(arguments, problems, whole_project=False) as workspace:
        catalog, unit = lookup(workspace, arguments.id, priced=True)
        result = steps(catalog, unit) if arguments.steps else explanation(catalog, unit)
    print_result(result, problems, arguments.json)
