"""`gkdsl audit`"""

import argparse
import re
from fractions import Fraction

from gkdsl.cli.arguments import CommandParser, argument_type, checked_project
from gkdsl.cli.report_text import print_result
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.audit import audit, under_review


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
    with checked_project(arguments, problems) as workspace:
        units = under_review(workspace, arguments.library)
    result = audit(units, problems, arguments.all, arguments.tolerance)
    print_result(result, problems, arguments.json)
