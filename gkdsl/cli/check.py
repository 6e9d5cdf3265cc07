"""`gkdsl check`"""

import argparse

from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, open_project
from gkdsl.model.diagnostic import Problems


def configure(parser: CommandParser) -> None:
    parser.add_sources()
    parser.add_switch("--strict", "treat warnings as errors")
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    result = open_project(arguments, problems).check(strict=arguments.strict)
    if result.ok or arguments.json:
        console.print_result(result, arguments.json)
