"""`gkdsl explain`"""

import argparse

from gkdsl.cli import console
from gkdsl.cli.arguments import add_json, add_sources, compiled
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.explanation import explanation
from gkdsl.workspace.lookup import lookup


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a record's id, or kind:id")
    add_sources(parser)
    add_json(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    with compiled(arguments, problems) as workspace:
        found = explanation(*lookup(workspace, arguments.id, priced=True))
    if arguments.json:
        console.answer(found.data(), problems)
    else:
        console.say(*found.lines())
