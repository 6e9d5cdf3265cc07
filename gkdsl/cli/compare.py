"""`gkdsl compare`"""

import argparse

from gkdsl.cli import console
from gkdsl.cli.arguments import add_json_flag, add_sources, checked_project
from gkdsl.cli.report_text import print_result
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.compare import compare
from gkdsl.workspace.workspace import find_unit


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("units", metavar="A,B,…", help="ids, separated by commas with no spaces")
    add_sources(parser)
    parser.add_argument("--against", metavar="ID", help="an enemy for each of them to fight")
    add_json_flag(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    ids = [word.strip() for word in arguments.units.split(",")]
    if not all(ids) or (len(ids) < 2 and not arguments.against):
        raise console.UsageError("name two or more ids, separated by commas with no spaces")
    with checked_project(arguments, problems, whole_project=False) as workspace:
        catalog, _ = find_unit(workspace, ids[0], priced=True)
        units = [find_unit(workspace, id_, catalog.game.id)[1] for id_ in ids]
        enemy = arguments.against and find_unit(workspace, arguments.against, catalog.game.id)[1]
        result = compare(catalog, units, enemy or None)
    print_result(result, problems, arguments.json)
