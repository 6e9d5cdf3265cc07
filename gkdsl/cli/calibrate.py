"""`gkdsl calibrate`"""

import argparse

from gkdsl.calibration import calibrate
from gkdsl.calibration.results import TARGETS
from gkdsl.cli import console
from gkdsl.cli.arguments import CommandParser, checked_project
from gkdsl.cli.report_text import print_result
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.calibration import CalibrationReport
from gkdsl.workspace import rule_files


def configure(parser: CommandParser) -> None:
    parser.add_sources()
    about = "fit to the cards' printed costs (the default), or to their worth in a fight"
    parser.add_argument("--to", choices=TARGETS, default="printed", help=about)
    about = "save the fit as rules/calibration.yaml, if it is better than the defaults"
    parser.add_switch("--write", about)
    parser.add_library_flag()
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    with checked_project(arguments, problems) as workspace:
        catalog = calibrate.catalog_to_calibrate(workspace)
        saved, path = catalog.rules.calibration, None
        if arguments.write:
            path = rule_files.calibration_path(workspace.project, saved, workspace.files)
        try:
            fit = calibrate.calibrate(workspace, arguments.to, arguments.library, console.progress)
        except calibrate.TooFewCards as error:
            problems.add(error.diagnostic)
            if arguments.json:
                console.print_json(error.data, problems)
            return
    written = path if fit.is_better else None
    if written:
        rule_files.save_calibration(fit.calibration, written)
    print_result(CalibrationReport(catalog, fit, written), problems, arguments.json)
    if arguments.json:
        return
    if fit.is_better:
        console.print_lines(f"Wrote {written}" if written else "`--write` saves it.")
    elif saved:
        console.print_lines(f"{saved.place} is still in force. Delete it to undo it.")
