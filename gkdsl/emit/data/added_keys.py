"""The keys that only an export works out: the price at each Quality, rosters and worth."""

from collections.abc import Iterator, Sequence
from typing import Any

from gkdsl.emit.data.exported_types import BY_QUALITY, ROSTER, WORTH
from gkdsl.emit.data.rosters import rosters
from gkdsl.model.diagnostic import Progress
from gkdsl.model.unit import Unit
from gkdsl.workspace.catalog import Catalog


def added_keys(
    units: Sequence[Unit],
    catalog: Catalog,
    with_worth: bool = False,
    progress: Progress = lambda _task, _done, _total: None,
) -> dict[Unit, dict[str, Any]]:
    """Each unit's keys. The earlier army lists get their rosters, if not all can."""

    def each(task: str, some: Sequence[Unit], step: int) -> Iterator[Unit]:
        for done, unit in enumerate(some, 1):
            yield unit
            # To draw a bar takes longer than to price a unit.
            if done % step == 0 or done == len(some) > step:
                progress(task, done, len(some))

    found: dict[Unit, dict[str, Any]] = {unit: {} for unit in units}
    game, costed = catalog.game, [unit for unit in units if unit.cost]
    for unit in each("Pricing each Quality", costed, 500):
        found[unit][BY_QUALITY] = game.armies.costs_by_quality(unit, catalog)
    armies = each("Listing units", [unit for unit in units if unit.kind in game.army_kinds], 100)
    for army, rows in rosters(armies, catalog).items():
        found[army][ROSTER] = rows
    for unit in each("Working out worth", costed if with_worth else (), 1):
        worth = catalog.worths([unit]).get(unit)
        found[unit][WORTH] = None if worth is None else round(worth, 2)
    return found
