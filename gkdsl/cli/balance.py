"""`gkdsl balance`"""

import argparse
import os
import re

from gkdsl.cli import console
from gkdsl.cli.arguments import (
    CommandParser,
    open_project,
)
from gkdsl.model.diagnostic import Problems

_ID = re.compile(r"(\w+:){0,2}\w+")


def configure(parser: CommandParser) -> None:
    parser.usage = "%(prog)s [FORCE] [PATH ...] [options]"
    parser.epilog = "FORCE is the id of a force, whose lines are then judged, or of one unit."
    parser.add_sources()
    parser.add_library_flag()
    parser.add_plot_flag()
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    force = _take_force(arguments)
    project = open_project(arguments, problems)
    result = project.balance(force) if force else project.balance(library=arguments.library)
    if arguments.plot:
        result.plot(arguments.plot)
    console.print_result(result, arguments.json)
    if not (arguments.json or force or result._balance.units):
        console.print_lines("`--library` covers the library's units.")


def _take_force(arguments: argparse.Namespace) -> str | None:
    """The first argument, if it reads as an id and no file or folder has that name."""
    paths = arguments.paths
    if not paths or not _ID.fullmatch(str(paths[0])) or os.path.lexists(paths[0]):
        return None
    if arguments.library:
        message = f"`{paths[0]}` is not a file, and `--library` cannot be used with a force"
        raise console.UsageError(message)
    return str(paths.pop(0))
