"""The supply roll, what is spent to soften it, and healing."""

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.gap import Entry, Gap
from gkdsl.games.gear_krieg.campaigns.serving import Serving
from gkdsl.games.gear_krieg.campaigns.shortage import Shortage, effects, suffer
from gkdsl.model.wording import counted


def resupply(gap: Gap) -> dict[Command, dict[str, int]]:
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


def _trucks(gap: Gap, command: Command) -> int:
    trucks = sum(gap.figures.is_cargo(unit.line.unit) for unit in command.present)
    return min(trucks // gap.rule("trucks"), gap.rule("truck_bonus"))


def _modifiers(gap: Gap, command: Command, entry: Entry | None) -> dict[str, int]:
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


def _refill(gap: Gap, command: Command) -> None:
    failures = command.failed_supply_rolls
    for unit in command.present:
        if not failures or effects(gap, failures)["ammunition"]:
            unit.fired, unit.fired_ap = {}, {}
        if not failures:
            unit.no_fuel = unit.exhausted = False


def _spared(gap: Gap, command: Command, entry: Entry) -> Shortage:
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


def _heal(gap: Gap, command: Command) -> None:
    is_supplied = not command.failed_supply_rolls
    for unit in command.present:
        points = gap.rule("healing") * is_supplied
        if unit.kind == "hero":
            points = gap.rule("hero_healing" if is_supplied else "healing")
        for man in unit.wounded:
            man.wounds = 0 if unit.has("tough_as_nails", gap.scope) else max(0, man.wounds - points)


def rest(command: Command, units: list[Serving]) -> None:
    """Sitting a battle out heals all wounds, unless supply is failing."""
    for man in (man for unit in units for man in unit.wounded if not command.failed_supply_rolls):
        man.wounds = 0
