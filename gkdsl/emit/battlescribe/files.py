"""`battlescribe/<game>/`: a game system, a catalogue for each nation, and the rosters asked for."""

from collections.abc import Sequence

from gkdsl.emit.battlescribe.roster import roster
from gkdsl.emit.battlescribe.system import System
from gkdsl.emit.job import Job, first_ids
from gkdsl.model.hints import source_advice
from gkdsl.model.unit import Unit
from gkdsl.workspace.files import zipped


def emit(job: Job) -> dict[str, bytes]:
    armies, units = job.armies if job.units_are_named else [], job.included
    if armies:
        # A roster is opened with the files that the other players have, so those stay whole.
        units = job.catalog.with_references([*job.catalog.own_units, *units])
    data = job.game.armies.builder_data(units, job.catalog)
    _note_unpriced(job, units)
    if not data or not data.listings:
        return job.nothing_for("battlescribe")
    if job.project is None:
        message = "This project has no name, so it shares its ids with any other that has none."
        hint = source_advice("Give it a `name` in gkdsl.yaml.", on_a_form="Give it a name.")
        job.catalog.problems.note("no-name", message, hint=hint)
    system = System(job, units, data)
    files = {f"{job.game.id}.gst": system.render("system.xml")}
    for catalogue in system.catalogues:
        files[f"{catalogue.nation}.cat"] = system.render("catalogue.xml", catalogue=catalogue)
    for army in armies:
        if xml := roster(army, system):
            files[f"{army.id}.rosz"] = zipped({f"{army.id}.ros": xml})
    return {f"battlescribe/{job.game.id}/{name}": content for name, content in files.items()}


def _note_unpriced(job: Job, units: Sequence[Unit]) -> None:
    entries = (unit for unit in units if unit.kind not in job.game.army_kinds)
    if unpriced := [unit.id for unit in entries if unit.cost and unit.cost.value is None]:
        names = first_ids(unpriced)
        message = f"These have no known cost, and are left out of the BattleScribe files: {names}."
        job.catalog.problems.note("left-out", message)
