"""`gkdsl campaign`"""

import argparse

from gkdsl.cli import console, sheets
from gkdsl.cli.arguments import add_json, add_seed, add_sources, compiled, opened
from gkdsl.editing import events
from gkdsl.emit.data.json_data import unit_data
from gkdsl.model.diagnostic import DiagnosticError, DiagnosticList, Problems
from gkdsl.model.events import Dice
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, counted
from gkdsl.pipeline import checked
from gkdsl.workspace import output
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.locking import project_lock
from gkdsl.workspace.lookup import lookup
from gkdsl.workspace.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a campaign's id, or one of its battles'")
    add_sources(parser)
    about = "make the rolls that are due, and write them into the last battle"
    parser.add_argument("--roll", action="store_true", help=about)
    about = "record what each unit cost, and keep the log with any units that have moved"
    parser.add_argument("--record", action="store_true", help=about)
    add_seed(parser)
    add_json(parser)


def run(arguments: argparse.Namespace, problems: Problems) -> None:
    if arguments.seed is not None and not arguments.roll:
        raise console.UsageError("--seed is for --roll")
    said = _write(arguments, problems) if arguments.record or arguments.roll else []
    if problems.failed:
        return None
    console.say(*said * (not arguments.json))
    with compiled(arguments, problems, whole_project=False) as workspace:
        catalog, unit = _find(workspace, arguments.id)
        found = catalog.game.events.report(unit, catalog)
    if arguments.json:
        return console.answer(unit_data(unit), problems)
    for number, sheet in enumerate(found):
        console.say(*[""] * bool(number or said))
        sheets.show(sheet)
    return None


def _find(workspace: Workspace, wanted: str) -> tuple[Catalog, Unit]:
    for kind in ("campaign", "battle"):
        with DiagnosticList().catching():
            return lookup(workspace, f"{kind}:{wanted}")
    other = None
    with DiagnosticList().catching():
        other = lookup(workspace, wanted)[1]
    if not other:
        return lookup(workspace, f"campaign:{wanted}")  # for its error, with campaigns as hints
    message = f"`{other.id}` is {a(other.kind)}, and a campaign is needed here."
    raise DiagnosticError("unknown-id", message, hint="`gkdsl list campaign` shows them.")


def _write(arguments: argparse.Namespace, problems: Problems) -> list[str]:
    with project_lock(opened(arguments).project.settings.folder):
        said = _record(arguments, problems) if arguments.record else []
        return said + _roll(arguments, problems) if arguments.roll and not problems.failed else said


def _record(arguments: argparse.Namespace, problems: Problems) -> list[str]:
    """Nothing is written unless that leaves the campaign with no errors."""
    workspace = opened(arguments)
    catalog, unit = _find(workspace, arguments.id)
    if not unit.record.layer.is_project:
        message = f"{unit.name} is not this project's own, so nothing can be recorded in it."
        raise DiagnosticError("unwritable", message, hint="Copy it in the studio, or amend it.")
    texts = events.record(workspace, catalog.game.id, unit.record.key, even_if_not_begun=True)
    if not _is_sound(workspace, arguments.id, Problems()):
        # The messages must point into the files as they are.
        _is_sound(opened(arguments), arguments.id, problems)
        return []
    output.rewrite_all(texts)
    if not texts:
        return [f"There is nothing to record for {unit.name}."]
    return [f"Recorded {unit.name} in {', '.join(map(str, texts))}."]


def _roll(arguments: argparse.Namespace, problems: Problems) -> list[str]:
    """Nothing is rolled for a log that has errors. Warnings are told as they stand afterwards."""
    if not _is_sound(workspace := opened(arguments), arguments.id, before := Problems()):
        problems.extend(before.in_order())
        return []
    catalog, unit = _find(workspace, arguments.id)
    dice = Dice(events.new_seed() if arguments.seed is None else arguments.seed)
    rolls = events.roll(workspace, catalog.game.id, unit.record.key, dice)
    output.rewrite_all(rolls.texts)
    files = ", ".join(map(str, rolls.texts))
    if rolls.made:
        return [f"Wrote {counted(len(rolls.made), 'roll')} into {files}."]
    said = f"There is nothing to roll for {unit.name}."
    return [said, f"Recorded it in {files}."] if files else [said]


def _is_sound(workspace: Workspace, wanted: str, problems: Problems) -> bool:
    with problems.catching(), checked(workspace, problems, whole_project=False):
        _find(workspace, wanted)
    return not problems.failed
