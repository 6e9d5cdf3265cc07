"""`gkdsl show`"""

import argparse

from gkdsl.cli.arguments import add_json, add_sources, compiled
from gkdsl.cli.report_text import print_result
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.description import description
from gkdsl.workspace.lookup import lookup


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a record's id, or kind:id")
    add_sources(parser)
    add_json(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    with compiled(arguments, problems, whole_project=False) as workspace:
        found = description(*lookup(workspace, arguments.id, priced=True))
    print_result(found, problems, arguments.json)
