"""`gkdsl calibrate`"""

import argparse
import os

from gkdsl.cli import console
from gkdsl.cli.arguments import add_json, add_library, add_sources, compiled
from gkdsl.model.diagnostic import Problems
from gkdsl.model.numbers import decimal
from gkdsl.model.wording import listed
from gkdsl.reports import calibrating
from gkdsl.reports.calibration import TARGETS, Calibrated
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
    # The matrices are small, so more threads would only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with compiled(arguments, problems) as workspace:
        saved, path = calibrating.catalog_to_calibrate(workspace).rules.calibration, None
        if arguments.write:
            path = calibration_file.place_for(workspace.project, saved, workspace.files)
        try:
            found = calibrating.calibrate(
                workspace, arguments.to, arguments.library, console.progress
            )
        except calibrating.TooFewCards as refusal:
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
        figures = ([d.name, decimal(d.default, 4), decimal(v, 4)] for d, v in found.moved.items())
        _section("Figures that the fit moves", [["", "default", "fitted"], *figures])
    if found.suspects:
        why = (
            "Check them for a misprint." if found.fitted_to == "printed" else "Price them by hand."
        )
        rows = [[c.unit.id, f"{c.target:.0f}", f"≈{c.fitted}"] for c in found.suspects]
        _section(
            f"Suspects: cards far from the fit. {why}", [["id", found.fitted_to, "fitted"], *rows]
        )
    errors = {"the defaults": found.errors("before"), "the fit, held out": found.errors("held_out")}
    if found.suspects:
        errors["the same, without the suspects"] = found.errors("held_out", trusted_only=True)
    rows = [[name, *(f"{decimal(e, 1)}%" for e in row.values())] for name, row in errors.items()]
    title = f"Error against the {TARGETS[found.fitted_to]} of {len(found.cards)} cards"
    _section(title, [["", "mean", "median", "worst"], *rows])
    if found.fixed:
        console.say(
            f"House rules fix {listed(found.fixed)}, in the fit and in the defaults.",
            "If they do not suit the cards, sound cards can look like suspects.",
        )
    if found.left_out:
        console.say(calibrating.left_out_words(found.left_out))


def _section(title: str, rows: list[list[str]]) -> None:
    console.say(title)
    console.table(rows, right=[1, 2, 3], indent="  ")
    console.say("")
