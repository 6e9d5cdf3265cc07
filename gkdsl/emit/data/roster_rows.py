"""The sheet `rosters`: a row for each unit of each army list. An import passes over it."""

from collections.abc import Iterator

from gkdsl.emit.data.sheet_rows import Cell, tables
from gkdsl.emit.job import Job
from gkdsl.model import limits
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.muster import Enlisted
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices

HEADER = ("force", "formation", "label", "id", "name", "kind", "count")
_WITH_POINTS = ("quality", "options", "attached_to", "tv", "tv_basis")
# Once the sheet has this many, no further list is begun.
_MOST_ROWS = 100_000


def sheets(job: Job) -> Iterator[tuple[str, list[list[Cell]]]]:
    """Those of the records, and then this one."""
    yield from tables(job)
    header: list[Cell] = [*HEADER, *(_WITH_POINTS if job.game.points else ())]
    armies = [unit for unit in job.units if unit.kind in job.game.armies]
    rows, too_large = [header], []
    for army in armies:
        if len(rows) > _MOST_ROWS or (units := _units(army, job)) is None:
            too_large.append(army.id)
        else:
            rows += (_row(army, unit)[: len(header)] for unit in units)
    if too_large:
        names = choices(too_large[:20], "and") + (" and more" if len(too_large) > 20 else "")
        most = f"{limits.FIELDED_CARDS} units and formations of a list, and {_MOST_ROWS} rows"
        message = f"The sheet `rosters` holds {most}, so it leaves out {names}."
        job.scope.problems.warn("not-in-roster", message, hint="Choose a few with `--only`.")
    if armies:
        yield "rosters", rows


def _units(army: Unit, job: Job) -> list[Enlisted] | None:
    """None if there are too many."""
    try:
        muster = job.game.muster(army, job.scope)
    except Refusal as refusal:
        if refusal.diagnostic.code != "limit":
            raise
        return None
    return [one for unit in (muster.units if muster else ()) for one in (unit, *unit.joined)]


def _row(army: Unit, unit: Enlisted) -> list[Cell]:
    kind, id_ = unit.key or ((None, None) if unit.is_difference else ("?", "?"))
    return [
        army.id,
        unit.formation,
        unit.label or None,
        id_,
        unit.name,
        kind,
        None if unit.is_difference else unit.times,
        unit.quality or None,
        unit.options or None,
        unit.attached_to or None,
        "?" if unit.each is None else unit.times * unit.each,
        unit.basis,
    ]
