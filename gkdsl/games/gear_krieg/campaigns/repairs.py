"""Salvage, and the repairs that follow."""

from collections import Counter

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.post_battle import BattleEntry, PostBattle, impossible
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit, Hit, hit_in_words
from gkdsl.model.wording import counted


def repair(gap: PostBattle) -> None:
    workshop = _Workshop(gap, _salvage(gap))
    gap.for_units("repairs", workshop.work)
    for command in gap.commands:
        for unit in (unit for unit in command.present if unit.hits):
            before, unit.hits = unit.hits, _unrepaired(unit.hits, workshop.points[unit], gap)
            for hit in (Counter(before) - Counter(unit.hits)).elements():
                gap.tell(command, "repairs", unit, f"{hit_in_words(hit, unit)} cleared")
            if unit.hits and unit not in workshop.tried and workshop.may_roll(command):
                workshop.roll(command, unit, None)
        if any(unit.hits for unit in command.present):
            workshop.offer(command)


def _salvage(gap: PostBattle) -> Counter[Command]:
    """Each one's Margin of Success."""
    found, holder = Counter[Command](), gap.record.text("holds_field")
    with gap.scope.problems.catching():
        holder = holder and gap.command(holder, gap.record.at("holds_field")).id
    for command, entry in gap.by_command("salvage"):
        if holder not in (None, command.id):
            if entry:
                message = f"{command.name} did not hold the field, so it has nothing to salvage."
                gap.scope.problems.error("impossible", message, entry.at)
        elif entry or any(unit.hits for unit in command.present):
            noun = "repair roll" if gap.is_short else "repair point"
            bonus = {"holds the field": gap.rule("field_bonus") * bool(holder)}
            about = {
                "needs": gap.rule("salvage") + 1,
                "gives": f"a {noun}, and 1 for each point more",
            }
            if result := gap.roll("salvage", command, None, entry, modifiers=bonus, **about):
                found[command] = result.succeeds * (result.margin + 1)
                gap.tell(
                    command, "salvage", None, f"{result.words}: {counted(found[command], noun)}"
                )
    return found


def _unrepaired(hits: list[Hit], points: int, gap: PostBattle) -> list[Hit]:
    """Points go on the Heavy hits first, and on the oldest first (assumed)."""
    cleared = set()
    for number, hit in sorted(enumerate(hits), key=lambda pair: pair[1].damage != "heavy"):
        if points >= (cost := gap.rule("heavy_repair") if hit.damage == "heavy" else 1):
            points -= cost
            cleared.add(number)
    return [hit for number, hit in enumerate(hits) if number not in cleared]


class _Workshop:
    def __init__(self, gap: PostBattle, salvaged: Counter[Command]) -> None:
        self._gap, self._salvaged = gap, salvaged
        self._rolls: Counter[Command] = Counter()
        self.points: Counter[CampaignUnit] = Counter()
        self.tried: set[CampaignUnit] = set()

    def may_roll(self, command: Command) -> bool:
        return not self._gap.is_short or self._rolls[command] < self._salvaged[command]

    def work(self, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
        if not unit.hits:
            raise impossible(f"{unit.label} has no hits to repair.", entry.at)
        if spent := entry.given.get("salvage"):
            if spent > (left := self._salvaged[command] * (not self._gap.is_short)):
                hint = "In a short gap, salvage gives repair rolls." * self._gap.is_short
                message = f"{command.name} has {counted(left, 'salvage point')} to spend."
                raise impossible(message, entry.at, hint)
            self._salvaged[command] -= spent
            self.points[unit] += spent
        if "roll" in entry.given or "salvage" not in entry.given:
            if not self.may_roll(command):
                rolls = counted(self._salvaged[command], "repair roll")
                message = f"The gap is short, and salvage has given {command.name} {rolls}."
                raise impossible(message, entry.at)
            self.roll(command, unit, entry)

    def roll(self, command: Command, unit: CampaignUnit, entry: BattleEntry | None) -> None:
        gap, card = self._gap, unit.line.unit
        figure, lacks = gap.figures.of(card, "repair"), gap.figures.lacking(card, "repair")
        modifiers = {"theater": command.supply_modifier * (not gap.is_short)}
        modifiers |= gap.connections(command) | {"earlier repairs": -self._rolls[command]}
        self._rolls[command] += not lacks
        self.tried.add(unit)
        needs, gives = (
            None if figure is None else figure + 1,
            "a repair point, and 1 for each point more",
        )
        if result := gap.roll(
            "repairs",
            command,
            unit,
            entry,
            needs=needs,
            modifiers=modifiers,
            gives=gives,
            lacks=lacks,
        ):
            self.points[unit] += (points := result.succeeds * (result.margin + 1))
            gap.tell(command, "repairs", unit, f"{result.words}: {counted(points, 'repair point')}")

    def offer(self, command: Command) -> None:
        if not self._gap.is_short and (left := self._salvaged[command]):
            words = f"spend {counted(left, 'salvage point')}, in `repairs`"
            self._gap.choices.append((command, words))
        is_due = any((d.field, d.command) == ("repairs", command.id) for d in self._gap.due)
        if self._rolls[command] and self.may_roll(command) and not is_due:
            words = "roll again in `repairs`, at 1 less each time"
            self._gap.choices.append((command, words))
