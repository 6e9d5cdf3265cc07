"""`gkdsl campaign`"""

import argparse

from gkdsl.cli import console, report_text
from gkdsl.cli.arguments import CommandParser, checked_project, open_project
from gkdsl.editing import event_logs
from gkdsl.editing.campaigns import find_campaign, save_record, save_rolls
from gkdsl.emit.data.json_data import unit_data
from gkdsl.model.diagnostic import Problems
from gkdsl.model.events import Dice
from gkdsl.model.wording import counted
from gkdsl.workspace.safe_writes import project_lock


def configure(parser: CommandParser) -> None:
    parser.add_argument("id", metavar="ID", help="the id of a campaign, or of one of its battles")
    parser.add_sources()
    parser.add_switch("--roll", "make the rolls that are due, and write them into the last battle")
    help_text = "record what each unit cost, and update the log for any units that have moved"
    parser.add_switch("--record", help_text)
    parser.add_seed_flag()
    parser.add_json_flag()


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    if arguments.seed is not None and not arguments.roll:
        raise console.UsageError("--seed needs --roll")
    lines: list[str] = []
    if arguments.record or arguments.roll:
        with project_lock(open_project(arguments).project.settings.folder):
            lines += _record(arguments) if arguments.record else []
            lines += _roll(arguments) if arguments.roll else []
    if not arguments.json:
        console.print_lines(*lines)
    # This also reports any errors that stopped the record or the rolls.
    with checked_project(arguments, problems, whole_project=False) as workspace:
        catalog, unit = find_campaign(workspace, arguments.id)
        report = catalog.game.events.report(unit, catalog)
    if arguments.json:
        console.print_json(unit_data(unit), problems)
        return
    for number, sheet in enumerate(report):
        if number or lines:
            console.print_lines("")
        report_text.print_sheet(sheet)


def _record(arguments: argparse.Namespace) -> list[str]:
    workspace = open_project(arguments)
    if (texts := save_record(workspace, arguments.id)) is None:
        return []
    name = find_campaign(workspace, arguments.id)[1].name
    if not texts:
        return [f"There is nothing to record for {name}."]
    return [f"Recorded {name} in {', '.join(map(str, texts))}."]


def _roll(arguments: argparse.Namespace) -> list[str]:
    workspace = open_project(arguments)
    dice = Dice(event_logs.new_seed() if arguments.seed is None else arguments.seed)
    if (rolls := save_rolls(workspace, arguments.id, dice)) is None:
        return []
    files = ", ".join(map(str, rolls.texts))
    if rolls.made:
        return [f"Wrote {counted(len(rolls.made), 'roll')} into {files}."]
    nothing = f"There is nothing to roll for {find_campaign(workspace, arguments.id)[1].name}."
    return [nothing, f"Recorded it in {files}."] if files else [nothing]
