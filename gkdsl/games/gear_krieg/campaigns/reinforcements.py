"""Recruits, reinforcements, what victory points buy, and leaving the campaign."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.post_battle import (
    BattleEntry,
    PostBattle,
    enlisted,
    impossible,
    known_tv,
    line_for,
)
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit, stock, systems
from gkdsl.games.gear_krieg.forces.fielding import Fielded, ap_lines
from gkdsl.games.gear_krieg.forces.support import Purchase
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.wording import a, counted


class _Purse:
    """The TV that one sort of roll has given each Command."""

    def __init__(self, gap: PostBattle, name: str) -> None:
        self.gap, self.name = gap, name
        self.left: dict[Command, Exact] = {}

    def roll(self, command: Command, entry: BattleEntry | None) -> None:
        gap, each = self.gap, self.gap.rule("recruit_tv")
        modifiers = {"theater": command.recruitment_modifier} | gap.connections(command)
        gives = f"{each} TV for each point"
        if result := gap.roll(self.name, command, None, entry, modifiers=modifiers, gives=gives):
            self.left[command] = result.total * each
            gap.tell(command, self.name, None, f"{result.words}: {result.total * each} TV")

    def spend(self, command: Command, tv: Exact, men: int, entry: BattleEntry) -> None:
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

    def can_buy(self, command: Command, line: Fielded | Purchase, entry: BattleEntry) -> bool:
        return command in self.left and self._men(line, entry) <= command.men_lost

    def _men(self, line: Fielded | Purchase, entry: BattleEntry) -> int:
        return len(CampaignUnit.of("", line, entry.given, self.gap.scope).men)

    def buy(self, command: Command, line: Fielded | Purchase, entry: BattleEntry) -> None:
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


def recruit(gap: PostBattle) -> None:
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


def _replace(purse: _Purse, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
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


def _reinforce(purse: _Purse, command: Command, entry: BattleEntry) -> None:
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


def request(gap: PostBattle, modifiers: Mapping[Command, Mapping[str, int]]) -> None:
    for command in gap.commands:
        for unit in command.awaited:
            gap.tell(command, "requests", unit, "has come")
        command.units, command.awaited = command.units + command.awaited, []
    for entry in gap.entries("requests"):
        with gap.scope.problems.catching():
            command = gap.command(entry.given["command"], entry.at)
            _request(gap, command, entry, modifiers[command])
    if gap.is_short:
        gap.refuse_in_a_short_gap("refits")
    else:
        gap.for_units("refits", partial(_refit, gap))
    for command in gap.commands:
        if command.vp_left >= 1 and (_room(gap, command) or 0) > 0:
            each = f"at {gap.rule('tv_per_vp')} TV each"
            gap.choices.append(
                (command, f"spend {decimal(command.vp_left)} VP in `requests`, {each}")
            )


def _room(gap: PostBattle, command: Command) -> int | None:
    if gap.tv is None or command.paid is None:
        return None
    return gap.tv - command.paid - sum(unit.paid or 0 for unit in command.awaited)


def _check_has_room(
    gap: PostBattle, command: Command, tv: int, name: str, entry: BattleEntry
) -> None:
    if tv and (room := _room(gap, command)) is not None and tv > room:
        past = f"{tv - room} TV past the campaign's {gap.tv}"
        gap.overspent(f"{name} would take {command.name} {past}.", entry.at)


def _request(
    gap: PostBattle, command: Command, entry: BattleEntry, modifiers: Mapping[str, int]
) -> None:
    chosen = {"quality": entry.given["quality"]} if entry.given.get("quality") else {}
    line = line_for(gap, command, entry, **chosen)
    if line.kind == "squad":
        gap.to_record(entry, {"quality": line.quality})
    tv, name = gap.price(entry, line), entry.given.get("name") or str(line.name)
    gap.check_can_pay(command, vp := gap.in_vp(tv), name, entry.at)
    _check_has_room(gap, command, tv, name, entry)
    figure = gap.figures.of(line.unit, "supply")
    if not gap.figures.is_agreed(line.unit, "supply"):
        figure = gap.recorded(entry, "needs", lambda: figure)
    lacks = gap.figures.lacking(line.unit, "supply") if figure is None else ""
    about = {"unit": name, "needs": figure, "lacks": lacks, "modifiers": modifiers}
    gives = "it comes after the next battle, or with 1 more at once"
    if not (result := gap.roll("requests", command, None, entry, gives=gives, **about)):
        return
    unit = enlisted(gap, command, entry, line) if result.succeeds else None
    command.vp_spent += vp * (result.succeeds or result.is_fumble)
    if unit:
        (command.units if result.margin else command.awaited).append(unit)
        words = f"comes {'at once' if result.margin else 'after the next battle'}, for {vp} VP"
    else:
        cost = f"it costs {vp} VP" if result.is_fumble else "nothing is paid"
        words = f"{name} does not come, and {cost}"
    gap.tell(command, "requests", unit, f"{result.words}: {words}")


def _refit(gap: PostBattle, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
    """It costs VP for the TV that it adds, as a request does, and needs no roll (assumed)."""
    id_, kind, scope = entry.given["id"], entry.given["kind"], gap.scope
    if kind != unit.kind or not unit.line.unit:
        message = f"{unit.label} is not {a(kind)}, so it cannot be refitted as one."
        raise impossible(message, entry.at)
    line_for(gap, command, entry)  # for its checks of nation and year
    has_ap = isinstance(unit.line, Fielded) and unit.line.ap
    design = {"id": id_, "ap": has_ap and bool(ap_lines(scope.unit((kind, id_), Costed)))}
    # At the Quality that it came with, since a promotion adds nothing to what was paid.
    as_it_came = unit.priced(scope, quality=unit.first_quality, **design)
    tv = gap.price(entry, as_it_came)
    added = max(0, tv - known_tv(unit.paid, unit.label, entry.at))
    vp = entry.given.get("vp", gap.in_vp(added))
    if vp:
        gap.check_can_pay(command, vp, f"The refit of {unit.label}", entry.at)
    _check_has_room(gap, command, added, f"The refit of {unit.label}", entry)
    new = CampaignUnit.of(unit.label, unit.priced(scope, **design), entry.given, scope)
    gap.to_record(entry, new.to_record())
    _change_design(unit, new)
    unit.paid, command.vp_spent = tv, command.vp_spent + vp
    gap.tell(command, "refits", unit, f"now {unit.name}, for {vp} VP")


def _change_design(unit: CampaignUnit, new: CampaignUnit) -> None:
    """Damage and spent rounds stay with a weapon that it keeps. A new one is whole and loaded."""
    wounds = [man.wounds for man in unit.wounded]
    for man in new.living[::-1][: len(unit.men) - len(unit.living)]:
        man.dead = True
    for man, points in zip(new.living[::-1], wounds, strict=False):
        man.wounds = min(points, man.stamina or points)
    unit.id, unit.name, unit.line, unit.men = new.id, new.name, new.line, new.men
    kept = systems(unit.line)
    unit.hits = [
        hit if hit.system in kept else replace(hit, system=None, penalty=None) for hit in unit.hits
    ]
    unit.fired, unit.fired_ap = (
        {id_: min(fired[id_], full or fired[id_]) for id_, full in loads.items() if id_ in fired}
        for fired, loads in (
            (unit.fired, stock(unit.line, False)),
            (unit.fired_ap, stock(unit.line, True)),
        )
    )


def redeploy(gap: PostBattle, everyone: Sequence[Command], unplayed: int) -> None:
    """Each battle that is still listed counts as a major win for a last one who stays (assumed)."""
    for command, entry in gap.by_command("redeployment"):
        if not entry:
            continue
        with gap.scope.problems.catching():
            gap.use_a_spare_roll(command, entry.at)
            needs, gives = gap.rule("redeployment"), "it leaves the campaign"
            if result := gap.roll("redeployment", command, None, entry, needs=needs, gives=gives):
                command.status = "left" if result.succeeds else command.status
                words = "leaves" if result.succeeds else "stays"
                gap.tell(command, "redeployment", None, f"{result.words}: {words}")
    staying = [command for command in everyone if command.status == "active"]
    if len(staying) == 1 and any(command.status == "left" for command in gap.commands):
        points = unplayed * gap.rules.coefficients("scenario")["major_win"].value
        staying[0].vp_earned += points
        gap.tell(staying[0], "victory_points", None, f"{decimal(points)} VP, for unplayed battles")
