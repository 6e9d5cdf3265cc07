"""`gkdsl calibrate`"""

import argparse

from gkdsl.api.errors import SourceError
from gkdsl.api.project import project_of
from gkdsl.calibration import calibrate
from gkdsl.calibration.results import TARGETS
from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, project_state
from gkdsl.model.diagnostic import Problems


def configure(parser: CommandParser) -> None:
    parser.add_sources()
    about = "fit to the cards' printed costs (the default), or to their worth in a fight"
    parser.add_argument("--to", choices=TARGETS, default="printed", help=about)
    about = "save the fit as rules/calibration.yaml, if it is better than the defaults"
    parser.add_switch("--write", about)
    parser.add_library_flag()
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    state = project_state(arguments.paths, arguments.config, problems)
    try:
        to, library = arguments.to, arguments.library
        result = project_of(state).calibrate(to=to, library=library, write=arguments.write)
    except SourceError as error:
        if arguments.json and isinstance(error._cause, calibrate.TooFewCards):
            console.print_json(error._cause.data, problems)
        return
    console.print_result(result, arguments.json)
    if arguments.json:
        return
    if (fit := result.data())["better"]:
        console.print_lines(f"Wrote {fit['written']}" if fit["written"] else "`--write` saves it.")
    elif saved := calibrate.catalog_to_calibrate(state.workspace).rules.calibration:
        console.print_lines(f"{saved.place} is still in force. Delete it to undo it.")
