"""`gkdsl init`"""

import argparse
from pathlib import Path

from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser
from gkdsl.editing.creation import create_project
from gkdsl.model.diagnostic import Problems
from gkdsl.workspace import files


def configure(parser: CommandParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder to make it in")


def run(arguments: argparse.Namespace, _problems: Problems) -> None:
    folder: Path = arguments.folder
    written = create_project(folder, files.real_path(folder).name)
    console.print_lines(*(f"Wrote {path}" for path in written))
    where = f'"{folder}"' if " " in str(folder) else folder
    console.print_lines("", f"Next: gkdsl build {where}", f"Or:   gkdsl studio {where}")
