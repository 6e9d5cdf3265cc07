"""`gkdsl referee`"""

import argparse
from pathlib import Path

from gkdsl.api.project import project_of
from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, project_state
from gkdsl.model.diagnostic import Problems


def configure(parser: CommandParser) -> None:
    parser.add_argument("force", metavar="FORCE", help="the id of the entrant's force")
    parser.add_paths("the entrant's files or folders (default: the project that you are in)")
    default = "the bundled library and the default rules"
    about = f"the organiser's project folder or zip (default: {default})"
    parser.add_argument("--rules", type=Path, metavar="PROJECT", help=about)
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    project = project_of(project_state(arguments.paths, None, problems))
    console.print_result(project.referee(arguments.force, rules=arguments.rules), arguments.json)
