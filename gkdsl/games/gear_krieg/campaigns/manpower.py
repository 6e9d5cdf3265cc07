"""Recruits and reinforcements."""

from fractions import Fraction
from functools import partial

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.gap import Entry, Gap, impossible, known_tv
from gkdsl.games.gear_krieg.campaigns.joining import enlisted, line_for
from gkdsl.games.gear_krieg.campaigns.serving import Serving
from gkdsl.games.gear_krieg.forces.fielding import Fielded
from gkdsl.games.gear_krieg.forces.purchases import Purchase
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.wording import counted


class _Purse:
    """The TV that one sort of roll has given each Command."""

    def __init__(self, gap: Gap, name: str) -> None:
        self.gap, self.name = gap, name
        self.left: dict[Command, Exact] = {}

    def roll(self, command: Command, entry: Entry | None) -> None:
        gap, each = self.gap, self.gap.rule("recruit_tv")
        modifiers = {"theater": command.recruitment_modifier} | gap.connections(command)
        gives = f"{each} TV for each point"
        if result := gap.roll(self.name, command, None, entry, modifiers=modifiers, gives=gives):
            self.left[command] = result.total * each
            gap.tell(command, self.name, None, f"{result.words}: {result.total * each} TV")

    def spend(self, command: Command, tv: Exact, men: int, entry: Entry) -> None:
        if command not in self.left:
            message = f"{command.name} has made no `{self.name}` roll to pay for this."
            raise impossible(message, entry.at)
        if men > command.men_lost:
            has = f"{command.name} has {command.men_lost} to replace"
            hint = "Losses that are not replaced after their own battle are struck off."
            raise impossible(f"This is {counted(men, 'man', 'men')}, and {has}.", entry.at, hint)
        if tv > (left := self.left[command]):
            has = f"the `{self.name}` roll has left {decimal(max(0, left))}"
            self.gap.overspent(f"This costs {decimal(tv)} TV, and {has}.", entry.at)
        self.left[command] -= tv
        command.men_lost -= men

    def can_buy(self, command: Command, line: Fielded | Purchase, entry: Entry) -> bool:
        return command in self.left and self._men(line, entry) <= command.men_lost

    def _men(self, line: Fielded | Purchase, entry: Entry) -> int:
        return len(Serving.of("", line, entry.given, self.gap.scope).men)

    def buy(self, command: Command, line: Fielded | Purchase, entry: Entry) -> None:
        self.spend(command, tv := self.gap.price(entry, line), self._men(line, entry), entry)
        command.units.append(unit := enlisted(self.gap, command, entry, line))
        self.gap.tell(
            command, self.name, unit, f"joins as {str(line.quality).title()}, for {tv} TV"
        )

    def offer(self, fields: str) -> None:
        for command, left in self.left.items():
            if left > 0 and command.men_lost:
                men = counted(command.men_lost, "man", "men")
                words = f"spend {decimal(left)} TV on up to {men}, in {fields}"
                self.gap.choices.append((command, words))


def recruit(gap: Gap) -> None:
    if gap.is_short:
        return gap.refuse_in_a_short_gap(
            "recruitment", "replacements", "recruits", "reinforcement", "reinforcements"
        )
    rookies, others = _Purse(gap, "recruitment"), _Purse(gap, "reinforcement")
    for command, entry in gap.by_command("recruitment"):
        if entry or command.men_lost:
            rookies.roll(command, entry)
    gap.for_units("replacements", partial(_replace, rookies))
    for entry in gap.entries("recruits"):
        with gap.scope.problems.catching():
            command = gap.command(entry.given["command"], entry.at)
            rookies.buy(command, line_for(gap, command, entry, quality="rookie"), entry)
    for command, entry in gap.by_command("reinforcement"):
        if entry:
            with gap.scope.problems.catching():
                gap.use_a_spare_roll(command, entry.at)
                others.roll(command, entry)
        elif command.men_lost and (left := gap.rule("spare_rolls") - command.spare_rolls_used):
            gap.choices.append(
                (command, f"use 1 of its {counted(left, 'roll')} for `reinforcement`")
            )
    for entry in gap.entries("reinforcements"):
        with gap.scope.problems.catching():
            _reinforce(others, gap.command(entry.given["command"], entry.at), entry)
    rookies.offer("`replacements` or `recruits`")
    return others.offer("`reinforcements`")


def _replace(purse: _Purse, command: Command, unit: Serving, entry: Entry) -> None:
    """A man costs his share of the unit's TV at Rookie, and its Quality stands (assumed)."""
    men, dead = entry.given["men"], [man for man in unit.men if man.dead]
    if men > len(dead):
        message = f"{unit.label} is {counted(len(dead), 'man', 'men')} short, and not {men}."
        raise impossible(message, entry.at)
    whole = unit.priced(purse.gap.scope, quality="rookie", hero="", ap=False, camouflage=False)
    rookie_tv = purse.gap.recorded(
        entry, "rookie_tv", lambda: known_tv(whole.each, unit.label, entry.at)
    )
    tv = Fraction(rookie_tv * men, len(unit.men))
    purse.spend(command, tv, men, entry)
    for man in sorted(dead, key=lambda man: man.alike)[:men]:
        man.dead = False
    words = f"gains {counted(men, 'man', 'men')}, for {decimal(tv)} TV"
    purse.gap.tell(command, "replacements", unit, words)


def _reinforce(purse: _Purse, command: Command, entry: Entry) -> None:
    gap = purse.gap
    if entry.given["kind"] == "hero":
        line = line_for(gap, command, entry)
        vp = gap.in_vp(gap.price(entry, line))
        purse.buy(command, line, entry)
        gap.check_can_pay(command, vp, str(line.name), entry.at)
        command.vp_spent += vp
        return
    name = entry.given.get("name") or gap.scope.record(("squad", entry.given["id"])).name
    if not entry.given.get("roll"):
        # Its die is due only once the squad can be had, so that no roll makes the log impossible.
        line = line_for(gap, command, entry)
        if not purse.can_buy(command, line, entry):
            words = f"have {name} only with a `reinforcement` roll, and enough men to replace"
            gap.choices.append((command, words))
            return
    if gap.roll("reinforcements", command, None, entry, dice=1, unit=name, gives="its Quality"):
        level = gap.rules.table("campaign_reinforcements").cell("quality", entry.given["roll"])
        purse.buy(command, line_for(gap, command, entry, quality=level), entry)
