"""`gkdsl calibrate`"""

import argparse

from gkdsl.calibration import calibrate
from gkdsl.calibration.results import TARGETS, Calibrated
from gkdsl.cli import console
from gkdsl.cli.arguments import add_json, add_library, add_sources, compiled
from gkdsl.model.diagnostic import Problems
from gkdsl.workspace import calibration_file


def configure(parser: argparse.ArgumentParser) -> None:
    add_sources(parser)
    about = "fit to the cards' printed costs (the default), or to their worth in a fight"
    parser.add_argument("--to", choices=TARGETS, default="printed", help=about)
    about = "save the fit as rules/calibration.yaml, if it is better than the defaults"
    parser.add_argument("--write", action="store_true", help=about)
    add_library(parser)
    add_json(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    with compiled(arguments, problems) as workspace:
        saved, path = calibrate.catalog_to_calibrate(workspace).rules.calibration, None
        if arguments.write:
            path = calibration_file.place_for(workspace.project, saved, workspace.files)
        try:
            found = calibrate.calibrate(
                workspace, arguments.to, arguments.library, console.progress
            )
        except calibrate.TooFewCards as refusal:
            problems.add(refusal.diagnostic)
            return console.answer(refusal.data, problems) if arguments.json else None
    written = path if found.is_better else None
    if written:
        calibration_file.save(found.calibration, written)
    if arguments.json:
        return console.answer(found.data() | {"written": written and str(written)}, problems)
    # The verdict is the last thing on the screen.
    console.show(problems)
    _report(found)
    if found.is_better:
        ending = f"Wrote {written}" if written else "`--write` saves it."
        return console.say("The fit is better than the defaults.", ending)
    console.say(
        "The fit is no better than the defaults" + (", so nothing is written." if path else ".")
    )
    return console.say(f"{saved.place} is still in force. Delete it to undo it.") if saved else None


def _report(found: Calibrated) -> None:
    if found.is_better:
        _section("Figures that the fit moves", [["", "default", "fitted"], *found.moved_rows()])
    if found.suspects:
        rows = [[card.unit.id, *card.figures] for card in found.suspects]
        title = f"Suspects: cards far from the fit. {found.about_suspects}"
        _section(title, [["id", found.fitted_to, "fitted"], *rows])
    _section(found.error_title, [["", "mean", "median", "worst"], *found.error_rows()])
    console.say(*found.caveats())


def _section(title: str, rows: list[list[str]]) -> None:
    console.say(title)
    console.table(rows, right=[1, 2, 3], indent="  ")
    console.say("")
