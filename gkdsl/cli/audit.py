"""`gkdsl audit`"""

import argparse
import re
from fractions import Fraction

from gkdsl.cli import console
from gkdsl.cli.arguments import (
    CommandParser,
    argument_type,
    open_project,
)
from gkdsl.model.diagnostic import Problems


def _percent(text: str) -> Fraction:
    if not (found := re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]{1,6})?)%?", text.strip())):
        raise ValueError("expected a percentage, such as 15")
    return Fraction(found[1])


def configure(parser: CommandParser) -> None:
    parser.add_sources()
    about = "fail if an estimate is further than this from its printed cost"
    parser.add_argument("--tolerance", type=argument_type(_percent), metavar="PERCENT", help=about)
    parser.add_switch("--all", "list the costs that match too")
    parser.add_library_flag()
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    project, tolerance = open_project(arguments, problems), arguments.tolerance
    result = project.audit(library=arguments.library, all=arguments.all, tolerance=tolerance)
    console.print_result(result, arguments.json)
