"""`gkdsl balance`"""

import argparse
import os
import re

from gkdsl.cli import console
from gkdsl.cli.arguments import (
    add_json,
    add_library,
    add_plot_flag,
    add_sources,
    compiled,
    write_plot,
)
from gkdsl.cli.report_text import print_result
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.balance import MARGIN, balance, judge_force
from gkdsl.workspace.lookup import lookup

_ID = re.compile(r"(\w+:){0,2}\w+")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [FORCE] [PATH ...] [options]"
    parser.epilog = "FORCE is a force's id. With it, each line of that force is judged."
    add_sources(parser)
    add_library(parser)
    add_plot_flag(parser)
    add_json(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    force = _take_force(arguments)
    with compiled(arguments, problems, whole_project=not force) as workspace:
        if force:
            result = judge_force(*lookup(workspace, force, priced=True))
        else:
            result = balance(workspace, arguments.library, console.progress)
    if arguments.plot:
        from gkdsl.emit.print.plot import of_balance

        write_plot(of_balance(result.points(), MARGIN), arguments.plot, workspace, problems)
    print_result(result, problems, arguments.json)
    if not (arguments.json or force or result.units):
        console.say("`--library` covers the library's units.")


def _take_force(arguments: argparse.Namespace) -> str | None:
    """The first argument, if it reads as an id and no file or folder has that name."""
    paths = arguments.paths
    if not paths or not _ID.fullmatch(str(paths[0])) or os.path.lexists(paths[0]):
        return None
    if arguments.library:
        raise console.UsageError(
            f"`{paths[0]}` is not a file, and `--library` cannot be used with a force"
        )
    return str(paths.pop(0))
