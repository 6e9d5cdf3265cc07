"""The generator's rolls, for whatever a scenario has not yet chosen."""

from collections.abc import Iterator

from gkdsl.games.gear_krieg.scenarios.scenario import SIDES, Scenario
from gkdsl.games.gear_krieg.scenarios.terms import column_of, word_for
from gkdsl.games.interface import Scope
from gkdsl.model.rolling import Dice, Rolled, Spot


def rolls(scenario: Scenario, scope: Scope, dice: Dice) -> Iterator[Rolled]:
    """Only the first is sure, since a later one may rest on it."""
    record = scenario.record

    def read(column: str, spot: Spot, number: int = 0, **per: object) -> str | None:
        """None if the table has no rows for a theater of the author's own."""
        name, _, heading = column.partition(".")
        table = scope.rules.table(name)
        sides = (table.band and table.band.die) or 6
        row = table.lookup(dice.die(spot, sides, number), **per)
        return row[heading] if row else None

    missions = (
        f"{side}_{name}" for side in SIDES for name in ("mission", "objective", "time_limit")
    )
    for name in ("theater", "terrain", "conditions", *missions):
        per = {"theater": scenario.theater} if name in ("terrain", "conditions") else {}
        is_open = record.text(name) is None and name not in record.faulty
        if is_open and (found := read(column_of(record, name), (name, 0), 0, **per)):
            yield Rolled(record, name, word_for(found))
    for name in (f"{side}_subplots" for side in SIDES if f"{side}_subplots" not in record.faulty):
        for index, given in enumerate(record.values.get(name, [None] * scenario.free_subplots)):
            if given is None:
                group = read("scenario_subplot_groups.group", (name, index))
                if found := read(column_of(record, name), (name, index), 1, group=group):
                    yield Rolled(record, name, word_for(found), index if name in record else None)
