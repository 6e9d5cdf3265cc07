"""`gkdsl balance`"""

import argparse

from gkdsl.cli import console
from gkdsl.cli.arguments import (
    CommandParser,
    open_project,
    take_id,
)
from gkdsl.model.diagnostic import Problems


def configure(parser: CommandParser) -> None:
    parser.usage = "%(prog)s [FORCE] [PATH ...] [options]"
    parser.epilog = "FORCE is the id of a force, whose lines are then judged, or of one unit."
    parser.add_sources()
    parser.add_library_flag()
    parser.add_plot_flag()
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    if (force := take_id(arguments)) and arguments.library:
        message = f"`{force}` is not a file, and `--library` cannot be used with a force"
        raise console.UsageError(message)
    project = open_project(arguments, problems)
    result = project.balance(force) if force else project.balance(library=arguments.library)
    if arguments.plot:
        result.plot(arguments.plot)
    console.print_result(result, arguments.json)
    if not (arguments.json or force or result._balance.units):
        console.print_lines("`--library` covers the library's units.")
