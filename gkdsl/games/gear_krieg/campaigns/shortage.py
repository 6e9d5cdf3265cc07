"""What failed supply rolls do to vehicles and to men."""

from collections.abc import Mapping
from typing import NamedTuple

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.gap import DueRoll, Entry, Gap, impossible
from gkdsl.games.gear_krieg.campaigns.losses import kill, lose
from gkdsl.games.gear_krieg.campaigns.serving import Serving
from gkdsl.games.gear_krieg.parts.quality import LEVELS, skill
from gkdsl.model.wording import counted
from gkdsl.rules.table import Row

Tests = dict[tuple[Serving, int | None], Entry]


class Shortage(NamedTuple):
    """The failures that each suffers for."""

    vehicles: int
    infantry: int


def effects(gap: Gap, failures: int) -> Row:
    """Past the table's end, its last row."""
    rows = gap.rules.table("campaign_shortage").rows
    return [rows[0], *(row for row in rows if row["failures"] <= failures)][-1]


def suffer(gap: Gap, shortages: Mapping[Command, Shortage]) -> None:
    short = {}
    for command, shortage in shortages.items():
        if effects(gap, command.failed_supply_rolls)["gone"]:
            for unit in command.present:
                lose(gap, command, unit)
        else:
            short[command] = shortage
    _run_dry(gap, {command: shortage.vehicles for command, shortage in short.items()})
    tests = gap.by_unit("shortage")
    for command, shortage in short.items():
        for unit in (unit for unit in command.present if unit.is_on_foot and unit.quality):
            _starve(gap, command, unit, effects(gap, shortage.infantry), tests)
    for (unit, man), entry in tests.items():
        who = f"Man {man} of {unit.label}" if man else unit.label
        message = f"{who} has no test for shortage to take."
        command = next(one for one in gap.commands if unit in one.units)
        gap.scope.problems.error("impossible", message, entry.at, _not_due(command))


def _not_due(command: Command) -> str:
    failures = counted(command.failed_supply_rolls, "supply roll")
    changed = "If a roll has been corrected, or they have been spared, delete this entry."
    return f"{command.name} has now failed {failures} in a row. {changed}"


def _run_dry(gap: Gap, failures: Mapping[Command, int]) -> None:
    def fuelled(command: Command) -> list[Serving]:
        vehicles = (unit for unit in command.present if unit.kind == "vehicle" and not unit.no_fuel)
        return [unit for unit in vehicles if not unit.has("driving_on_fumes", gap.scope)]

    def still_to_pick(command: Command) -> int:
        vehicles = [unit for unit in command.present if unit.kind == "vehicle"]
        percent = (effects(gap, failures[command])["no_fuel"] or 0) if command in failures else 0
        wanted = len(vehicles) * percent // 100 - sum(unit.no_fuel for unit in vehicles)
        return max(0, min(wanted, len(fuelled(command))))

    def pick(command: Command, unit: Serving, entry: Entry) -> None:
        if unit not in fuelled(command):
            message = f"{unit.label} is not a vehicle that can run out of fuel now."
            raise impossible(message, entry.at, _not_due(command))
        if not still_to_pick(command):
            message = f"No more of {command.name}'s vehicles run out of fuel."
            raise impossible(message, entry.at, _not_due(command))
        unit.no_fuel = True
        gap.tell(command, "no_fuel", unit, "has no fuel")

    gap.for_units("no_fuel", pick)
    for command in failures:
        if left := still_to_pick(command):
            among = tuple(gap.labels.written(command, unit.label) for unit in fuelled(command))
            gives = f"{counted(left, 'vehicle')} to pick at random"
            gap.due.append(DueRoll("no_fuel", command.id, dice=0, gives=gives, among=among))


def _starve(gap: Gap, command: Command, unit: Serving, row: Row, tests: Tests) -> None:
    assert unit.quality
    is_elite = unit.kind == "hero" or LEVELS.index(unit.quality) >= LEVELS.index("elite")
    applies = {"all": True, "below_elite": not is_elite}
    unit.exhausted |= applies.get(row["exhausted"], False) and not unit.has("untiring", gap.scope)
    if unit.kind == "hero":
        return
    about = {"dice": skill(unit.quality, gap.scope), "needs": row["against"] or 0}
    was_down, before = unit.is_out_of_action, len(unit.living)
    for number, man in enumerate(unit.men, 1):
        if man.wounds and row["wounded"] == "test":
            entry = tests.pop((unit, number), None)
            result = gap.roll(
                "shortage", command, unit, entry, man=number, gives="he lives", **about
            )
            if result:
                kill(command, [man] * (not result.succeeds))
                fate = "lives" if result.succeeds else "dies"
                gap.tell(command, "shortage", unit, f"{result.words}: man {number} {fate}")
        elif row["wounded"] == "die" and not man.dead and (man.wounds or was_down):
            kill(command, [man])
    if (dead := before - len(unit.living)) and row["wounded"] == "die":
        gap.tell(command, "shortage", unit, f"{counted(dead, 'man', 'men')} dead")
    if unit.men and not unit.living:
        if unit.kind == "squad":
            lose(gap, command, unit)
    elif applies.get(row["tested"]):
        entry = tests.pop((unit, None), None)
        if result := gap.roll("shortage", command, unit, entry, gives="no wounds", **about):
            wounds = max(0, -result.margin)
            for man in unit.living:
                man.wounds = min(man.wounds + wounds, man.stamina or man.wounds + wounds)
            gap.tell(command, "shortage", unit, f"{result.words}: {counted(wounds, 'wound')} each")
