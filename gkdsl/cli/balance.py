"""`gkdsl balance`"""

import argparse

from gkdsl.cli import charts, console
from gkdsl.cli.arguments import add_json, add_library, add_sources, compiled
from gkdsl.model.diagnostic import Problems
from gkdsl.model.wording import listed
from gkdsl.reports.balance import MARGIN, SECTIONS, Balance, Judged, balance


def configure(parser: argparse.ArgumentParser) -> None:
    add_sources(parser)
    add_library(parser)
    charts.add_flag(parser)
    add_json(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    with compiled(arguments, problems) as workspace:
        result = balance(workspace, arguments.library, console.progress)
    if arguments.plot:
        from gkdsl.emit.print.plot import of_balance

        charts.write(of_balance(result.points(), MARGIN), arguments.plot, workspace, problems)
    if arguments.json:
        console.answer(result.data(), problems)
        return
    console.show(problems)
    for verdict, title in SECTIONS.items():
        if units := result.having(verdict):
            console.say(title)
            heading = ["id", "TV", "worth", "ratio", "beside the panel" * (verdict != "fair")]
            console.table([heading, *map(_row, units)], right=[1, 2, 3], indent="  ")
            console.say("")
    if unknown := result.having("unknown"):
        console.say("Not judged")
        console.table(([it.unit.id, it.why_unknown] for it in unknown), indent="  ")
        console.say("")
    console.say(*_summary(result))


def _row(it: Judged) -> list[str]:
    ratio = "" if it.ratio is None else f"{it.ratio:.2f}"
    reason = "" if it.verdict == "fair" else it.reason
    return [it.unit.id, str(it.unit.cost), it.shown_worth, ratio, reason]


def _summary(result: Balance) -> list[str]:
    if not result.units:
        return ["There is no vehicle, gun or squad here. `--library` covers the library's."]
    panel = listed(unit.id for unit in result.valuer.panel)
    return [
        result.tally,
        f"Worth is the TV at which a unit breaks even against this panel: {panel}.",
        "It is a model, and not play-testing. It leaves out:",
        *(f"  {words}" for words in result.valuer.leaves_out),
    ]
