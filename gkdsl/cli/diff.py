"""`gkdsl diff`"""

import argparse
from pathlib import Path

from gkdsl.cli.arguments import CommandParser
from gkdsl.cli.report_text import print_result
from gkdsl.model.diagnostic import Problems
from gkdsl.pipeline import open_workspace
from gkdsl.reports.diff import Exports, diff, read_export
from gkdsl.workspace.workspace import Workspace


def configure(parser: CommandParser) -> None:
    for name in ("old", "new"):
        about = "a source file, a folder of them, or a JSON export"
        parser.add_argument(name, type=Path, metavar=name.upper(), help=about)
    parser.add_config_flag()
    parser.add_library_flag()
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    sides: list[Workspace | Exports] = [
        read_export(path)
        if path.suffix.lower() == ".json"
        else open_workspace([path], arguments.config)
        for path in (arguments.old, arguments.new)
    ]
    print_result(diff(sides, arguments.library, problems), problems, arguments.json)
