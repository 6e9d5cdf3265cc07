"""`gkdsl referee`"""

import argparse
from pathlib import Path

from gkdsl.cli.arguments import CommandParser
from gkdsl.cli.report_text import print_result
from gkdsl.model.diagnostic import Problems
from gkdsl.pipeline import open_organiser_workspace, open_workspace
from gkdsl.reports.referee import referee


def configure(parser: CommandParser) -> None:
    parser.add_argument("force", metavar="FORCE", help="the id of the entrant's force")
    parser.add_paths("the entrant's files or folders (default: the project that you are in)")
    default = "the bundled library and the default rules"
    about = f"the organiser's project folder or zip (default: {default})"
    parser.add_argument("--rules", type=Path, metavar="PROJECT", help=about)
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    entrant = open_workspace(arguments.paths)
    organiser = open_organiser_workspace(arguments.rules, entrant) if arguments.rules else None
    ruling = referee(arguments.force, entrant, organiser, problems)
    print_result(ruling, problems, arguments.json)
