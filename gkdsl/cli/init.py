"""`gkdsl init`"""

import argparse
import json
import os
from pathlib import Path

from gkdsl.cli import console
from gkdsl.model.diagnostic import Problems, Refusal
from gkdsl.reports.diagnostics import printable
from gkdsl.workspace import files, output

_STARTER = Path(__file__).with_name("starter")
_FILES = ("gkdsl.yaml", "cards/my_units.gk")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the folder to make it in")


def run(arguments: argparse.Namespace, _problems: Problems) -> None:
    folder: Path = arguments.folder
    if taken := [folder / name for name in _FILES if os.path.lexists(folder / name)]:
        message = "There is a project here already, so nothing is written."
        raise Refusal("file-exists", message, str(taken[0]), "Choose another folder.")
    name = printable(files.real(folder).name)[:100].strip() or "My project"
    made = {
        file: (_STARTER / file)
        .read_text(encoding="utf-8")
        .replace('"My project"', json.dumps(name, ensure_ascii=False))
        .encode()
        for file in _FILES
    }
    console.say(*(f"Wrote {path}" for path in output.write(made, folder)))
    where = f'"{folder}"' if " " in str(folder) else folder
    console.say("", f"Next: gkdsl build {where}", f"Or:   gkdsl preview {where}")
