"""Salvage, and the repairs that follow."""

from collections import Counter
from functools import partial

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.post_battle import BattleEntry, PostBattle
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit, Hit
from gkdsl.model.wording import counted


def repair(battle: PostBattle) -> None:
    repairs = _Repairs(battle, _salvage(battle))
    battle.for_units("repairs", repairs.apply)
    for command in battle.commands:
        for unit in (unit for unit in command.present if unit.hits):
            before, unit.hits = unit.hits, _unrepaired(unit.hits, repairs.points[unit], battle)
            for hit in (Counter(before) - Counter(unit.hits)).elements():
                battle.add_outcome(command, "repairs", unit, f"{unit.describe_hit(hit)} cleared")
            if unit.hits and unit not in repairs.tried and repairs.may_roll(command):
                repairs.roll(command, unit, None)
        if any(unit.hits for unit in command.present):
            repairs.add_choices(command)


def _salvage(battle: PostBattle) -> Counter[Command]:
    """Rolls for salvage, and returns each Command's Margin of Success."""
    found, holder = Counter[Command](), battle.record.text("holds_field")
    with battle.scope.problems.catching():
        holder = holder and battle.command(holder, battle.record.at("holds_field")).id
    for command, entry in battle.by_command("salvage"):
        if holder not in (None, command.id):
            if entry:
                message = f"{command.name} did not hold the field, so it has nothing to salvage."
                battle.error(message, entry.at)
        elif entry or any(unit.hits for unit in command.present):
            noun = "repair roll" if battle.has_short_gap else "repair point"
            bonus = {"holds the field": battle.rule("field_bonus") if holder else 0}
            needs, gives = battle.rule("salvage") + 1, f"a {noun}, and 1 for each point more"
            roll = partial(battle.roll, "salvage", command, None, entry)
            if result := roll(needs=needs, modifiers=bonus, gives=gives):
                found[command] = result.margin + 1 if result.succeeds else 0
                result.report(counted(found[command], noun))
    return found


def _unrepaired(hits: list[Hit], points: int, battle: PostBattle) -> list[Hit]:
    """The hits that are left. Points go on Heavy hits first, and then on the oldest (assumed)."""
    cleared = set()
    for number, hit in sorted(enumerate(hits), key=lambda pair: pair[1].damage != "heavy"):
        if points >= (cost := battle.rule("heavy_repair") if hit.damage == "heavy" else 1):
            points -= cost
            cleared.add(number)
    return [hit for number, hit in enumerate(hits) if number not in cleared]


class _Repairs:
    """The repair points and rolls after one battle."""

    def __init__(self, battle: PostBattle, salvaged: Counter[Command]) -> None:
        self._battle, self._salvaged = battle, salvaged
        self._rolls: Counter[Command] = Counter()
        self.points: Counter[CampaignUnit] = Counter()
        self.tried: set[CampaignUnit] = set()

    def may_roll(self, command: Command) -> bool:
        return not self._battle.has_short_gap or self._rolls[command] < self._salvaged[command]

    def apply(self, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
        if not unit.hits:
            raise entry.impossible(f"{unit.label} has no hits to repair.")
        if spent := entry.given.get("salvage"):
            if spent > (left := 0 if self._battle.has_short_gap else self._salvaged[command]):
                short = "In a short gap, salvage gives repair rolls."
                hint = short if self._battle.has_short_gap else ""
                message = f"{command.name} has {counted(left, 'salvage point')} to spend."
                raise entry.impossible(message, hint)
            self._salvaged[command] -= spent
            self.points[unit] += spent
        if "roll" in entry.given or "salvage" not in entry.given:
            if not self.may_roll(command):
                rolls = counted(self._salvaged[command], "repair roll")
                message = f"The gap is short, and salvage has given {command.name} {rolls}."
                raise entry.impossible(message)
            self.roll(command, unit, entry)

    def roll(self, command: Command, unit: CampaignUnit, entry: BattleEntry | None) -> None:
        battle, card = self._battle, unit.line.unit
        figure = battle.figures.of(card, "repair")
        lacks = battle.ask_for(card, "repair") if figure is None else ""
        modifiers = {"theater": 0 if battle.has_short_gap else command.supply_modifier}
        modifiers |= battle.connections(command) | {"earlier repairs": -self._rolls[command]}
        if not lacks:
            self._rolls[command] += 1
        self.tried.add(unit)
        needs = None if figure is None else figure + 1
        gives = "a repair point, and 1 for each point more"
        roll = partial(battle.roll, "repairs", command, unit, entry)
        if result := roll(needs=needs, modifiers=modifiers, gives=gives, lacks=lacks):
            points = result.margin + 1 if result.succeeds else 0
            self.points[unit] += points
            result.report(counted(points, "repair point"))

    def add_choices(self, command: Command) -> None:
        if not self._battle.has_short_gap and (left := self._salvaged[command]):
            points = counted(left, "salvage point")
            self._battle.add_choice(command, f"spend {points}, in `repairs`")
        is_due = any((d.field, d.command) == ("repairs", command.id) for d in self._battle.due)
        if self._rolls[command] and self.may_roll(command) and not is_due:
            self._battle.add_choice(command, "roll again in `repairs`, at 1 less each time")
