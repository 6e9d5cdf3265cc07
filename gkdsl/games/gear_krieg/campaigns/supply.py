"""The supply roll, what a failed one does to vehicles and men, and healing."""

from collections.abc import Mapping
from typing import NamedTuple

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.losses import kill, lose
from gkdsl.games.gear_krieg.campaigns.post_battle import (
    BattleEntry,
    DueRoll,
    PostBattle,
    impossible,
)
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit
from gkdsl.games.gear_krieg.parts.quality import LEVELS, skill
from gkdsl.model.wording import counted
from gkdsl.rules.table import Row

Tests = dict[tuple[CampaignUnit, int | None], BattleEntry]


class Shortage(NamedTuple):
    """The failures that each suffers for."""

    vehicles: int
    infantry: int


def effects(gap: PostBattle, failures: int) -> Row:
    """Past the table's end, its last row."""
    rows = gap.rules.table("campaign_shortage").rows
    return [rows[0], *(row for row in rows if row["failures"] <= failures)][-1]


def suffer(gap: PostBattle, shortages: Mapping[Command, Shortage]) -> None:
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


def _run_dry(gap: PostBattle, failures: Mapping[Command, int]) -> None:
    def fuelled(command: Command) -> list[CampaignUnit]:
        vehicles = (unit for unit in command.present if unit.kind == "vehicle" and not unit.no_fuel)
        return [unit for unit in vehicles if not unit.has("driving_on_fumes", gap.scope)]

    def still_to_pick(command: Command) -> int:
        vehicles = [unit for unit in command.present if unit.kind == "vehicle"]
        percent = (effects(gap, failures[command])["no_fuel"] or 0) if command in failures else 0
        wanted = len(vehicles) * percent // 100 - sum(unit.no_fuel for unit in vehicles)
        return max(0, min(wanted, len(fuelled(command))))

    def pick(command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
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


def _starve(gap: PostBattle, command: Command, unit: CampaignUnit, row: Row, tests: Tests) -> None:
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


def resupply(gap: PostBattle) -> dict[Command, dict[str, int]]:
    """Returns each one's modifiers, which its requests have too."""
    found, short, settled = {}, {}, list(gap.commands) * gap.is_short
    if gap.is_short:
        gap.refuse_in_a_short_gap("supply")
    for command, entry in gap.by_command("supply"):
        found[command] = modifiers = _modifiers(gap, command, None if gap.is_short else entry)
        about = {"needs": gap.rule("supply"), "gives": "fuel, ammunition and healing"}
        if gap.is_short:
            continue
        if result := gap.roll("supply", command, None, entry, modifiers=modifiers, **about):
            assert entry
            settled.append(command)
            command.extra_supplies -= modifiers["Extra Supplies"]
            failures = command.failed_supply_rolls = (command.failed_supply_rolls + 1) * (
                not result.succeeds
            )
            words = f"{counted(failures, 'failure')} in a row" if failures else "all is refilled"
            gap.tell(command, "supply", None, f"{result.words}: {words}")
            _refill(gap, command)
            if failures:
                short[command] = _spared(gap, command, entry)
    suffer(gap, short)
    for command in settled:
        _heal(gap, command)
    return found


def _trucks(gap: PostBattle, command: Command) -> int:
    trucks = sum(gap.figures.is_cargo(unit.line.unit) for unit in command.present)
    return min(trucks // gap.rule("trucks"), gap.rule("truck_bonus"))


def _modifiers(gap: PostBattle, command: Command, entry: BattleEntry | None) -> dict[str, int]:
    trucks, extra = _trucks(gap, command), (entry and entry.given.get("extra_supplies")) or 0
    most = min(trucks, command.extra_supplies)
    if entry and extra > most:
        has = f"has {command.extra_supplies}, and a truck bonus of {trucks}"
        message = f"{command.name} can spend {most} of its Extra Supplies on this roll: it {has}."
        hint = f"The bonus is 1 for each {gap.rule('trucks')} cargo vehicles."
        gap.scope.problems.error("impossible", message, entry.at, hint)
    elif most and not (gap.is_short or extra or (entry and entry.given.get("roll"))):
        words = f"add up to {most} `extra_supplies` to its entry in `supply`, before the roll"
        gap.choices.append((command, words))
    usual = {"trucks": trucks, "Extra Supplies": min(extra, most)}
    return usual | {"theater": command.supply_modifier} | gap.connections(command)


def _refill(gap: PostBattle, command: Command) -> None:
    failures = command.failed_supply_rolls
    for unit in command.present:
        if not failures or effects(gap, failures)["ammunition"]:
            unit.fired, unit.fired_ap = {}, {}
        if not failures:
            unit.no_fuel = unit.exhausted = False


def _spared(gap: PostBattle, command: Command, entry: BattleEntry) -> Shortage:
    """Whoever is spared suffers as for one failure fewer."""
    failures, spare = command.failed_supply_rolls, entry.given.get("spare")
    whole, price = Shortage(failures, failures), gap.rule("sparing")
    if not effects(gap, failures)["can_spare"]:
        return whole
    has_trucks = _trucks(gap, command) > 0
    if not spare:
        if has_trucks and command.extra_supplies >= price:
            words = f"`spare` its vehicles or its infantry, for {price} Extra Supplies each"
            words += ", and delete any rolls that this saves them"
            gap.choices.append((command, words))
        return whole
    price *= 1 + (spare == "both")
    if not has_trucks or price > command.extra_supplies:
        has = f"has {command.extra_supplies}" if has_trucks else "has too few trucks to carry them"
        message = f"To spare them takes {price} Extra Supplies, and {command.name} {has}."
        gap.scope.problems.error("impossible", message, entry.at)
        return whole
    command.extra_supplies -= price
    return Shortage(failures - (spare != "infantry"), failures - (spare != "vehicles"))


def _heal(gap: PostBattle, command: Command) -> None:
    is_supplied = not command.failed_supply_rolls
    for unit in command.present:
        points = gap.rule("healing") * is_supplied
        if unit.kind == "hero":
            points = gap.rule("hero_healing" if is_supplied else "healing")
        for man in unit.wounded:
            man.wounds = 0 if unit.has("tough_as_nails", gap.scope) else max(0, man.wounds - points)


def rest(command: Command, units: list[CampaignUnit]) -> None:
    """Sitting a battle out heals all wounds, unless supply is failing."""
    for man in (man for unit in units for man in unit.wounded if not command.failed_supply_rolls):
        man.wounds = 0
