"""`gkdsl diff`"""

import argparse
from pathlib import Path

from gkdsl.api.results import diff_of
from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser
from gkdsl.model.diagnostic import Problems
from gkdsl.pipeline import open_version


def configure(parser: CommandParser) -> None:
    for name in ("old", "new"):
        about = "a source file, a folder of them, or a JSON export"
        parser.add_argument(name, type=Path, metavar=name.upper(), help=about)
    parser.add_config_flag()
    parser.add_library_flag()
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    old, new = (open_version(path, arguments.config) for path in (arguments.old, arguments.new))
    console.print_result(diff_of(old, new, arguments.library, problems), arguments.json)
