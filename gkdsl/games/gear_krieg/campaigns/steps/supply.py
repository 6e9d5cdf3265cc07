"""The supply roll, what a failed one does to vehicles and men, and healing."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.post_battle import BattleEntry, DueRoll, PostBattle
from gkdsl.games.gear_krieg.campaigns.steps.losses import kill, lose
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit
from gkdsl.games.gear_krieg.parts.quality import LEVELS, skill
from gkdsl.model.wording import counted
from gkdsl.rules.table import Row

_EXTRA_SUPPLIES = "Extra Supplies"
# The entries of `shortage`, by unit and man.
_Tests = dict[tuple[CampaignUnit, int | None], BattleEntry]


class _Shortage(NamedTuple):
    """How many failed supply rolls count against a Command's vehicles, and its infantry."""

    vehicles: int
    infantry: int


def resupply(battle: PostBattle) -> dict[Command, dict[str, int]]:
    """Rolls for supply. Returns each Command's modifiers, which also apply to its requests."""
    found, short, settled = {}, {}, list(battle.commands) if battle.has_short_gap else []
    for command, entry in battle.by_command("supply"):
        if battle.has_short_gap:
            found[command] = _modifiers(battle, command, None)
            continue
        found[command] = modifiers = _modifiers(battle, command, entry)
        needs, gives = battle.rule("supply"), "fuel, ammunition and healing"
        roll = partial(battle.roll, "supply", command, None, entry)
        if (result := roll(needs=needs, modifiers=modifiers, gives=gives)) and entry:
            settled.append(command)
            command.extra_supplies -= modifiers[_EXTRA_SUPPLIES]
            failures = 0 if result.succeeds else command.failed_supply_rolls + 1
            command.failed_supply_rolls = failures
            words = f"{counted(failures, 'failure')} in a row" if failures else "all is refilled"
            result.report(words)
            _refill(battle, command)
            if failures:
                short[command] = _spared(battle, command, entry)
    _apply_shortages(battle, short)
    for command in settled:
        _heal(battle, command)
    return found


def _effects(battle: PostBattle, failures: int) -> Row:
    """The row of the shortage table for so many failures, or else its last row."""
    rows = battle.rules.table("campaign_shortage").rows
    return [rows[0], *(row for row in rows if row["failures"] <= failures)][-1]


def _apply_shortages(battle: PostBattle, shortages: Mapping[Command, _Shortage]) -> None:
    short = {}
    for command, shortage in shortages.items():
        if _effects(battle, command.failed_supply_rolls)["gone"]:
            for unit in command.present:
                lose(battle, command, unit)
        else:
            short[command] = shortage
    _run_out_of_fuel(battle, {command: shortage.vehicles for command, shortage in short.items()})
    tests = battle.by_unit("shortage")
    for command, shortage in short.items():
        for unit in (unit for unit in command.present if unit.is_on_foot and unit.quality):
            _test_infantry(battle, command, unit, _effects(battle, shortage.infantry), tests)
    for (unit, man), entry in tests.items():
        who = f"Man {man} of {unit.label}" if man else unit.label
        command = next(one for one in battle.commands if unit in one.units)
        battle.error(f"{who} has no test for shortage to take.", entry.at, _not_due(command))


def _not_due(command: Command) -> str:
    failures = counted(command.failed_supply_rolls, "supply roll")
    changed = "If a roll has been corrected, or they have been spared, delete this entry."
    return f"{command.name} has now failed {failures} in a row. {changed}"


def _run_out_of_fuel(battle: PostBattle, failures: Mapping[Command, int]) -> None:
    def fuelled(command: Command) -> list[CampaignUnit]:
        vehicles = (unit for unit in command.present if unit.kind == "vehicle" and not unit.no_fuel)
        return [unit for unit in vehicles if not unit.has("driving_on_fumes", battle.scope)]

    def still_to_pick(command: Command) -> int:
        if command not in failures:
            return 0
        vehicles = [unit for unit in command.present if unit.kind == "vehicle"]
        percent = _effects(battle, failures[command])["no_fuel"] or 0
        wanted = len(vehicles) * percent // 100 - sum(unit.no_fuel for unit in vehicles)
        return max(0, min(wanted, len(fuelled(command))))

    def pick(command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
        if unit not in fuelled(command):
            message = f"{unit.label} is not a vehicle that can run out of fuel now."
            raise entry.impossible(message, _not_due(command))
        if not still_to_pick(command):
            message = f"No more of {command.name}'s vehicles run out of fuel."
            raise entry.impossible(message, _not_due(command))
        unit.no_fuel = True
        battle.add_outcome(command, "no_fuel", unit, "has no fuel")

    battle.for_units("no_fuel", pick)
    for command in failures:
        if left := still_to_pick(command):
            among = tuple(battle.labels.shortest(command, unit.label) for unit in fuelled(command))
            gives = f"{counted(left, 'vehicle')} to pick at random"
            battle.due.append(DueRoll("no_fuel", command.id, dice=0, gives=gives, among=among))


def _test_infantry(
    battle: PostBattle, command: Command, unit: CampaignUnit, row: Row, tests: _Tests
) -> None:
    assert unit.quality
    is_elite = unit.kind == "hero" or LEVELS.index(unit.quality) >= LEVELS.index("elite")
    applies = {"all": True, "below_elite": not is_elite}
    if applies.get(row["exhausted"]) and not unit.has("untiring", battle.scope):
        unit.exhausted = True
    if unit.kind == "hero":
        return
    dice, needs = skill(unit.quality, battle.scope), row["against"] or 0
    roll = partial(battle.roll, "shortage", command, unit, dice=dice, needs=needs)
    was_down, before = unit.is_out_of_action, len(unit.living)
    for number, man in enumerate(unit.men, 1):
        if man.wounds and row["wounded"] == "test":
            entry = tests.pop((unit, number), None)
            if result := roll(entry, man=number, gives="he lives"):
                if not result.succeeds:
                    kill(command, [man])
                result.report(f"man {number} {'lives' if result.succeeds else 'dies'}")
        elif row["wounded"] == "die" and not man.dead and (man.wounds or was_down):
            kill(command, [man])
    if (dead := before - len(unit.living)) and row["wounded"] == "die":
        battle.add_outcome(command, "shortage", unit, f"{counted(dead, 'man', 'men')} dead")
    if unit.men and not unit.living:
        if unit.kind == "squad":
            lose(battle, command, unit)
    elif applies.get(row["tested"]):
        entry = tests.pop((unit, None), None)
        if result := roll(entry, gives="no wounds"):
            wounds = max(0, -result.margin)
            for man in unit.living:
                man.wounds = min(man.wounds + wounds, man.stamina or man.wounds + wounds)
            result.report(f"{counted(wounds, 'wound')} each")


def _trucks(battle: PostBattle, command: Command) -> int:
    trucks = sum(battle.figures.is_cargo(unit.line.unit) for unit in command.present)
    return min(trucks // battle.rule("trucks"), battle.rule("truck_bonus"))


def _modifiers(battle: PostBattle, command: Command, entry: BattleEntry | None) -> dict[str, int]:
    trucks, extra = _trucks(battle, command), (entry and entry.given.get("extra_supplies")) or 0
    most = min(trucks, command.extra_supplies)
    if entry and extra > most:
        has = f"has {command.extra_supplies}, and a truck bonus of {trucks}"
        message = f"{command.name} can spend {most} of its Extra Supplies on this roll: it {has}."
        hint = f"The bonus is 1 for each {battle.rule('trucks')} cargo vehicles."
        battle.error(message, entry.at, hint)
    elif most and not (battle.has_short_gap or extra or (entry and entry.given.get("roll"))):
        words = f"add up to {most} `extra_supplies` to its entry in `supply`, before the roll"
        battle.add_choice(command, words)
    usual = {"trucks": trucks, _EXTRA_SUPPLIES: min(extra, most)}
    return usual | {"theater": command.supply_modifier} | battle.connections(command)


def _refill(battle: PostBattle, command: Command) -> None:
    failures = command.failed_supply_rolls
    for unit in command.present:
        if not failures or _effects(battle, failures)["ammunition"]:
            unit.fired, unit.fired_ap = {}, {}
        if not failures:
            unit.no_fuel = unit.exhausted = False


def _spared(battle: PostBattle, command: Command, entry: BattleEntry) -> _Shortage:
    """The shortage after any Extra Supplies are spent. Those spared count one failure fewer."""
    failures, spare = command.failed_supply_rolls, entry.given.get("spare")
    full, price = _Shortage(failures, failures), battle.rule("sparing")
    if not _effects(battle, failures)["can_spare"]:
        return full
    has_trucks = _trucks(battle, command) > 0
    if not spare:
        if has_trucks and command.extra_supplies >= price:
            words = f"`spare` its vehicles or its infantry, for {price} Extra Supplies each"
            words += ", and delete any rolls that this saves them"
            battle.add_choice(command, words)
        return full
    if spare == "both":
        price *= 2
    if not has_trucks or price > command.extra_supplies:
        has = f"has {command.extra_supplies}" if has_trucks else "has too few trucks to carry them"
        message = f"Sparing them costs {price} Extra Supplies, and {command.name} {has}."
        battle.error(message, entry.at)
        return full
    command.extra_supplies -= price
    return _Shortage(failures - (spare != "infantry"), failures - (spare != "vehicles"))


def _heal(battle: PostBattle, command: Command) -> None:
    is_supplied = not command.failed_supply_rolls
    for unit in command.present:
        points = battle.rule("healing") if is_supplied else 0
        if unit.kind == "hero":
            points = battle.rule("hero_healing" if is_supplied else "healing")
        is_tough = unit.has("tough_as_nails", battle.scope)
        for man in unit.wounded:
            man.wounds = 0 if is_tough else max(0, man.wounds - points)


def rest(command: Command, units: list[CampaignUnit]) -> None:
    """Heals all wounds of units that were not in the battle, unless supply is failing."""
    for man in (man for unit in units for man in unit.wounded if not command.failed_supply_rolls):
        man.wounds = 0
