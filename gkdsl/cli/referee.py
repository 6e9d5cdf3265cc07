"""`gkdsl referee`"""

import argparse
from pathlib import Path

from gkdsl.cli.arguments import add_json_flag
from gkdsl.cli.report_text import print_result
from gkdsl.model.diagnostic import Problems
from gkdsl.pipeline import open_organiser_workspace, open_workspace
from gkdsl.reports.referee import referee


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("force", metavar="FORCE", help="the id of the entrant's force")
    about = "the entrant's files or folders (default: the project that you are in)"
    parser.add_argument("paths", nargs="*", default=[], type=Path, metavar="PATH", help=about)
    about = (
        "the organiser's project folder or zip (default: the bundled library and the default rules)"
    )
    parser.add_argument("--rules", type=Path, metavar="PROJECT", help=about)
    add_json_flag(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    entrant = open_workspace(arguments.paths)
    organiser = open_organiser_workspace(arguments.rules, entrant) if arguments.rules else None
    ruling = referee(arguments.force, entrant, organiser, problems)
    print_result(ruling, problems, arguments.json)
