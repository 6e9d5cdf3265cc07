"""`gkdsl balance`"""

import argparse
import os
import re

from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, checked_project, write_plot
from gkdsl.cli.report_text import print_result
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.balance import MARGIN, balance, force_balance
from gkdsl.workspace.workspace import find_unit

_ID = re.compile(r"(\w+:){0,2}\w+")


def configure(parser: CommandParser) -> None:
    parser.usage = "%(prog)s [FORCE] [PATH ...] [options]"
    parser.epilog = "FORCE is a force's id. With it, each line of that force is judged."
    parser.add_sources()
    parser.add_library_flag()
    parser.add_plot_flag()
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    force = _take_force(arguments)
    with checked_project(arguments, problems, whole_project=not force) as workspace:
        if force:
            result = force_balance(*find_unit(workspace, force, priced=True))
        else:
            result = balance(workspace, arguments.library, console.progress)
    if arguments.plot:
        from gkdsl.emit.charts import balance_chart

        write_plot(balance_chart(result.points(), MARGIN), arguments.plot, workspace, problems)
    print_result(result, problems, arguments.json)
    if not (arguments.json or force or result.units):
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
