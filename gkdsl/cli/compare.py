"""`gkdsl compare`"""

import argparse

from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, checked_project, split_commas
from gkdsl.cli.report_text import print_result
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.compare import compare
from gkdsl.workspace.workspace import find_unit


def configure(parser: CommandParser) -> None:
    parser.add_argument("units", metavar="A,B,…", help="ids, separated by commas with no spaces")
    parser.add_sources()
    parser.add_argument("--against", metavar="ID", help="an enemy for each of them to fight")
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    ids = split_commas(arguments.units)
    if not all(ids) or (len(ids) < 2 and not arguments.against):
        raise console.UsageError("name two or more ids, separated by commas with no spaces")
    with checked_project(arguments, problems, whole_project=False) as workspace:
        catalog, _ = find_unit(workspace, ids[0], priced=True)
        units = [find_unit(workspace, id_, catalog.game.id)[1] for id_ in ids]
        enemy = arguments.against and find_unit(workspace, arguments.against, catalog.game.id)[1]
        result = compare(catalog, units, enemy or None)
    print_result(result, problems, arguments.json)
