"""`gkdsl studio`"""

import argparse
from contextlib import closing
from pathlib import Path

from gkdsl.cli import web_server
from gkdsl.cli.arguments import CommandParser
from gkdsl.model.diagnostic import Problems
from gkdsl.studio.app import Studio
from gkdsl.workspace.project import default_project


def configure(parser: CommandParser) -> None:
    default = "the one here, or ./my_project"
    help_text = f"a project's folder, which need not exist yet (default: {default})"
    parser.add_argument("path", nargs="?", type=Path, metavar="PATH", help=help_text)
    web_server.add_flags(parser, default_port=8540)


def run(arguments: argparse.Namespace, _problems: Problems) -> None:
    with closing(Studio(arguments.path or default_project())) as studio:
        web_server.serve(studio, arguments, "The studio is open")
