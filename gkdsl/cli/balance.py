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
from gkdsl.model.diagnostic import Problems
from gkdsl.model.wording import listed
from gkdsl.reports.balance import MARGIN, SECTIONS, Balance, Judged, balance, judge_force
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
    if arguments.json:
        console.answer(result.data(), problems)
        return
    console.show(problems)
    for verdict, title in SECTIONS.items():
        if units := result.having(verdict):
            console.say(title)
            why = "" if verdict == "fair" else "beside the usual one of its kind"
            heading = ["id", "TV", "worth", "fair TV", "ratio", why]
            console.table([heading, *map(_row, units)], right=[1, 2, 3, 4], indent="  ")
            console.say("")
    if unknown := result.not_judged:
        console.say("Not judged")
        console.table(map(list, unknown), indent="  ")
        console.say("")
    console.say(*_summary(result))


def _take_force(arguments: argparse.Namespace) -> str | None:
    """The first argument, if it reads as an id and no file or folder has that name."""
    paths = arguments.paths
    if not paths or not _ID.fullmatch(str(paths[0])) or os.path.lexists(paths[0]):
        return None
    if arguments.library:
        raise console.UsageError(f"`{paths[0]}` is no file, and a force takes no `--library`")
    return str(paths.pop(0))


def _row(it: Judged) -> list[str]:
    ratio = "" if it.ratio is None else f"{it.ratio:.2f}"
    reason = "" if it.verdict == "fair" else it.reason
    return [it.label, it.shown_price, it.shown_worth, it.shown_fair_price, ratio, reason]


def _summary(result: Balance) -> list[str]:
    total = [result.total.summary] if result.total else []
    if not result.units:
        return total or [
            "There is no vehicle, gun or squad here. `--library` covers the library's."
        ]
    panel = listed(unit.id for unit in result.valuer.panel)
    return [
        result.tally,
        *total,
        "Each is judged against its own kind: its fair TV is what that worth usually costs there.",
        *filter(None, [result.finding]),
        f"Worth is the TV at which a unit breaks even against this panel: {panel}.",
        "It is a model, and not play-testing. It leaves out:",
        *(f"  {words}" for words in result.valuer.leaves_out),
    ]
