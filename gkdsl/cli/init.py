"""`gkdsl init`"""

import argparse
from pathlib import Path

from gkdsl.cli import console
from gkdsl.editing.creation import start
from gkdsl.model.diagnostic import Problems
from gkdsl.workspace import files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder to make it in")


def run(arguments: argparse.Namespace, _problems: Problems) -> None:
    folder: Path = arguments.folder
    console.say(*(f"Wrote {path}" for path in start(folder, files.real(folder).name)))
    where = f'"{folder}"' if " " in str(folder) else folder
    console.say("", f"Next: gkdsl build {where}", f"Or:   gkdsl studio {where}")
