"""`gkdsl studio`"""

import argparse
from contextlib import closing
from pathlib import Path

from gkdsl.cli import web_server
from gkdsl.cli.arguments import CommandParser
from gkdsl.model.diagnostic import Problems
from gkdsl.studio.app import Studio
from gkdsl.workspace import files
from gkdsl.workspace.project import default_project

# A path that ends so was not meant as the folder of a new project.
_FILE_SUFFIXES = (".gk", ".yaml", ".yml", ".zip", ".xlsx", ".csv")


def configure(parser: CommandParser) -> None:
    default = "the one here, or ./my_project"
    help_text = f"a project's folder, which need not exist yet (default: {default})"
    parser.add_argument("path", nargs="?", type=Path, metavar="PATH", help=help_text)
    web_server.add_flags(parser, default_port=8540)


def run(arguments: argparse.Namespace, _problems: Problems) -> None:
    path = arguments.path or default_project()
    if path.suffix.lower() in _FILE_SUFFIXES and not path.exists():
        files.read(path)  # reports it as every command does
    with closing(Studio(path)) as studio:
        web_server.serve(studio, arguments, "The studio is open")
