"""`gkdsl campaign`"""

import argparse

from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, open_project
from gkdsl.model.diagnostic import Problems


def configure(parser: CommandParser) -> None:
    parser.add_argument("id", metavar="ID", help="the id of a campaign, or of one of its battles")
    parser.add_sources()
    help_text = "take a tracker's result into its battle; give it once for each file"
    parser.add_argument("--result", metavar="FILE", action="append", default=[], help=help_text)
    parser.add_switch("--replace", "let a result replace the entries that its Command has there")
    parser.add_switch("--roll", "make the rolls that are due, and write them into the last battle")
    help_text = "record what each unit cost, and update the log for any units that have moved"
    parser.add_switch("--record", help_text)
    parser.add_seed_flag()
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    if arguments.seed is not None and not arguments.roll:
        raise console.UsageError("--seed needs --roll")
    if arguments.replace and not arguments.result:
        raise console.UsageError("--replace needs --result")
    result = open_project(arguments, problems).campaign(
        arguments.id,
        results=arguments.result,
        replace=arguments.replace,
        record=arguments.record,
        roll=arguments.roll,
        seed=arguments.seed,
    )
    console.print_result(result, arguments.json)
