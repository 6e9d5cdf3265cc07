"""Recruits, reinforcements, what victory points buy, and leaving the campaign."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.post_battle import BattleEntry, PostBattle, known_tv
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit
from gkdsl.games.gear_krieg.forces.fielding import Fielded, ap_lines
from gkdsl.games.gear_krieg.forces.support import Purchase
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.span import Span
from gkdsl.model.wording import a, counted

_Modifiers = Mapping[Command, Mapping[str, int]]  # of each one's supply roll


class _Funds:
    """The TV that one kind of roll has given each Command to spend on men."""

    def __init__(self, battle: PostBattle, name: str) -> None:
        self.battle, self.name = battle, name
        self.left: dict[Command, Exact] = {}

    def roll(self, command: Command, entry: BattleEntry | None) -> None:
        battle, each = self.battle, self.battle.rule("recruit_tv")
        modifiers = {"theater": command.recruitment_modifier} | battle.connections(command)
        gives = f"{each} TV for each point"
        if result := battle.roll(self.name, command, None, entry, modifiers=modifiers, gives=gives):
            self.left[command] = result.total * each
            result.report(f"{result.total * each} TV")

    def spend(self, command: Command, tv: Exact, men: int, entry: BattleEntry) -> None:
        if command not in self.left:
            message = f"{command.name} has made no `{self.name}` roll to pay for this."
            raise entry.impossible(message)
        if men > command.men_lost:
            has = f"{command.name} has {command.men_lost} to replace"
            hint = "Losses can be replaced only directly after their own battle."
            raise entry.impossible(f"This is {counted(men, 'man', 'men')}, and {has}.", hint)
        if tv > (left := self.left[command]):
            has = f"the `{self.name}` roll has left {decimal(max(0, left))}"
            self.battle.overspent(f"This costs {decimal(tv)} TV, and {has}.", entry.at)
        self.left[command] -= tv
        command.men_lost -= men

    def can_buy(self, command: Command, line: Fielded | Purchase, entry: BattleEntry) -> bool:
        return command in self.left and self._men(line, entry) <= command.men_lost

    def _men(self, line: Fielded | Purchase, entry: BattleEntry) -> int:
        return len(CampaignUnit.of("", line, entry.given, self.battle.scope).men)

    def buy(self, command: Command, line: Fielded | Purchase, entry: BattleEntry) -> None:
        self.spend(command, tv := self.battle.price(entry, line), self._men(line, entry), entry)
        command.units.append(unit := self.battle.new_unit(command, entry, line))
        words = f"joins as {str(line.quality).title()}, for {tv} TV"
        self.battle.add_outcome(command, self.name, unit, words)

    def buy_rookies(self, command: Command, entry: BattleEntry) -> None:
        self.buy(command, self.battle.purchased_line(command, entry, quality="rookie"), entry)

    def add_choices(self, fields: str) -> None:
        for command, left in self.left.items():
            if left > 0 and command.men_lost:
                men = counted(command.men_lost, "man", "men")
                words = f"spend {decimal(left)} TV on up to {men}, in {fields}"
                self.battle.add_choice(command, words)


def recruit(battle: PostBattle) -> None:
    if battle.has_short_gap:
        return
    rookies, others = _Funds(battle, "recruitment"), _Funds(battle, "reinforcement")
    for command, entry in battle.by_command("recruitment"):
        if entry or command.men_lost:
            rookies.roll(command, entry)
    battle.for_units("replacements", partial(_replace, rookies))
    battle.for_commands("recruits", rookies.buy_rookies)
    for command, entry in battle.by_command("reinforcement"):
        if entry:
            with battle.scope.problems.catching():
                _use_a_spare_roll(battle, command, entry)
                others.roll(command, entry)
        elif command.men_lost and (left := battle.rule("spare_rolls") - command.spare_rolls_used):
            battle.add_choice(command, f"use 1 of its {counted(left, 'roll')} for `reinforcement`")
    battle.for_commands("reinforcements", partial(_reinforce, others))
    rookies.add_choices("`replacements` or `recruits`")
    others.add_choices("`reinforcements`")


def _use_a_spare_roll(battle: PostBattle, command: Command, entry: BattleEntry) -> None:
    if command.spare_rolls_used >= (most := battle.rule("spare_rolls")):
        rolls = f"{counted(most, 'roll')} for reinforcement and redeployment"
        raise entry.impossible(f"{command.name} has used the {rolls} that a campaign allows.")
    command.spare_rolls_used += 1


def _replace(funds: _Funds, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
    """Replaces dead men. Each costs his share of the unit's TV at Rookie (assumed)."""
    men, dead = entry.given["men"], [man for man in unit.men if man.dead]
    if men > len(dead):
        message = f"{unit.label} is {counted(len(dead), 'man', 'men')} short, and not {men}."
        raise entry.impossible(message)
    battle = funds.battle
    as_rookies = unit.priced(battle.scope, quality="rookie", hero="", ap=False, camouflage=False)
    rookie_tv = battle.recorded(
        entry, "rookie_tv", lambda: known_tv(as_rookies.each, unit.label, entry.at)
    )
    tv = Fraction(rookie_tv * men, len(unit.men))
    funds.spend(command, tv, men, entry)
    for man in sorted(dead, key=lambda man: man.alike)[:men]:
        man.dead = False
    words = f"gains {counted(men, 'man', 'men')}, for {decimal(tv)} TV"
    battle.add_outcome(command, "replacements", unit, words)


def _reinforce(funds: _Funds, command: Command, entry: BattleEntry) -> None:
    battle = funds.battle
    if entry.given["kind"] == "hero":
        line = battle.purchased_line(command, entry)
        vp = battle.in_vp(battle.price(entry, line))
        funds.buy(command, line, entry)
        battle.check_can_pay(command, vp, str(line.name), entry.at)
        command.vp_spent += vp
        return
    name = entry.given.get("name") or battle.scope.record(("squad", entry.given["id"])).name
    if not entry.given.get("roll"):
        # Its die is due only once the squad can be had, so that no roll makes the log impossible.
        line = battle.purchased_line(command, entry)
        if not funds.can_buy(command, line, entry):
            words = f"have {name} only with a `reinforcement` roll, and enough men to replace"
            battle.add_choice(command, words)
            return
    if battle.roll("reinforcements", command, None, entry, dice=1, label=name, gives="its Quality"):
        level = battle.rules.table("campaign_reinforcements").cell("quality", entry.given["roll"])
        funds.buy(command, battle.purchased_line(command, entry, quality=level), entry)


def request(battle: PostBattle, modifiers: _Modifiers) -> None:
    for command in battle.commands:
        for unit in command.awaited:
            battle.add_outcome(command, "requests", unit, "has come")
        command.units, command.awaited = command.units + command.awaited, []
    battle.for_commands("requests", partial(_request, battle, modifiers))
    if not battle.has_short_gap:
        battle.for_units("refits", partial(_refit, battle))
    for command in battle.commands:
        if command.vp_left >= 1 and (_room(battle, command) or 0) > 0:
            each = f"at {battle.rule('tv_per_vp')} TV each"
            battle.add_choice(command, f"spend {decimal(command.vp_left)} VP in `requests`, {each}")


def _room(battle: PostBattle, command: Command) -> int | None:
    if battle.tv is None or command.paid is None:
        return None
    return battle.tv - command.paid - sum(unit.paid or 0 for unit in command.awaited)


def _check_has_room(battle: PostBattle, command: Command, tv: int, name: str, at: Span) -> None:
    if tv and (room := _room(battle, command)) is not None and tv > room:
        past = f"{tv - room} TV past the campaign's {battle.tv}"
        battle.overspent(f"{name} would take {command.name} {past}.", at)


def _request(
    battle: PostBattle, modifiers: _Modifiers, command: Command, entry: BattleEntry
) -> None:
    chosen = {"quality": entry.given["quality"]} if entry.given.get("quality") else {}
    line = battle.purchased_line(command, entry, **chosen)
    if line.kind == "squad":
        battle.to_record(entry, {"quality": line.quality})
    tv, name = battle.price(entry, line), entry.given.get("name") or str(line.name)
    battle.check_can_pay(command, vp := battle.in_vp(tv), name, entry.at)
    _check_has_room(battle, command, tv, name, entry.at)
    figure = battle.figures.of(line.unit, "supply")
    if not battle.figures.is_agreed(line.unit, "supply"):
        figure = battle.recorded(entry, "needs", lambda: figure)
    lacks = battle.ask_for(line.unit, "supply") if figure is None else ""
    gives = "it comes after the next battle, or with 1 more at once"
    roll = partial(battle.roll, "requests", command, None, entry, label=name)
    if not (result := roll(needs=figure, modifiers=modifiers[command], gives=gives, lacks=lacks)):
        return
    unit = battle.new_unit(command, entry, line) if result.succeeds else None
    if result.succeeds or result.is_fumble:
        command.vp_spent += vp
    if unit:
        (command.units if result.margin else command.awaited).append(unit)
        words = f"comes {'at once' if result.margin else 'after the next battle'}, for {vp} VP"
    else:
        cost = f"it costs {vp} VP" if result.is_fumble else "nothing is paid"
        words = f"{name} does not come, and {cost}"
    battle.add_outcome(command, "requests", unit, f"{result.words}: {words}")


def _refit(battle: PostBattle, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
    """Changes a unit's design. It costs VP for the TV that it adds, with no roll (assumed)."""
    id_, kind, scope = entry.given["id"], entry.given["kind"], battle.scope
    if kind != unit.kind or not unit.line.unit:
        raise entry.impossible(f"{unit.label} is not {a(kind)}, so it cannot be refitted as one.")
    battle.purchased_line(command, entry)  # for its checks of nation and year
    has_ap = isinstance(unit.line, Fielded) and unit.line.ap
    design = {"id": id_, "ap": has_ap and bool(ap_lines(scope.unit((kind, id_), Costed)))}
    # At the Quality that it came with, since a promotion adds nothing to what was paid.
    as_bought = unit.priced(scope, quality=unit.first_quality, **design)
    tv = battle.price(entry, as_bought)
    added = max(0, tv - known_tv(unit.paid, unit.label, entry.at))
    vp = entry.given.get("vp", battle.in_vp(added))
    if vp:
        battle.check_can_pay(command, vp, f"The refit of {unit.label}", entry.at)
    _check_has_room(battle, command, added, f"The refit of {unit.label}", entry.at)
    new = CampaignUnit.of(unit.label, unit.priced(scope, **design), entry.given, scope)
    battle.to_record(entry, new.to_record())
    _change_design(unit, new)
    unit.paid, command.vp_spent = tv, command.vp_spent + vp
    battle.add_outcome(command, "refits", unit, f"now {unit.name}, for {vp} VP")


def _change_design(unit: CampaignUnit, new: CampaignUnit) -> None:
    """Moves a unit to a new design. A weapon that it keeps also keeps its damage and ammunition."""
    wounds = [man.wounds for man in unit.wounded]
    for man in new.living[::-1][: len(unit.men) - len(unit.living)]:
        man.dead = True
    for man, points in zip(new.living[::-1], wounds, strict=False):
        man.wounds = min(points, man.stamina or points)
    unit.id, unit.name, unit.line, unit.men = new.id, new.name, new.line, new.men
    kept = unit.systems
    hits = (replace(h, also=tuple(one for one in h.also if one.system in kept)) for h in unit.hits)
    unit.hits = [
        hit if hit.system in kept else replace(hit, system=None, penalty=None) for hit in hits
    ]
    unit.fired = _at_most(unit.fired, unit.full_ammunition())
    unit.fired_ap = _at_most(unit.fired_ap, unit.full_ammunition(is_ap=True))


def _at_most(fired: Mapping[str, int], loads: Mapping[str, int | None]) -> dict[str, int]:
    return {id_: min(fired[id_], full or fired[id_]) for id_, full in loads.items() if id_ in fired}


def redeploy(battle: PostBattle, commands: Sequence[Command], unplayed: int) -> None:
    """Rolls to leave. The last to stay scores a major win for each unplayed battle (assumed)."""
    for command, entry in battle.by_command("redeployment"):
        if not entry:
            continue
        with battle.scope.problems.catching():
            _use_a_spare_roll(battle, command, entry)
            needs, gives = battle.rule("redeployment"), "it leaves the campaign"
            result = battle.roll("redeployment", command, None, entry, needs=needs, gives=gives)
            if result:
                command.status = "left" if result.succeeds else command.status
                result.report("leaves" if result.succeeds else "stays")
    staying = [command for command in commands if command.status == "active"]
    if len(staying) == 1 and any(command.status == "left" for command in battle.commands):
        points = unplayed * battle.rules.coefficients("scenario")["major_win"].value
        staying[0].vp_earned += points
        words = f"{decimal(points)} VP, for unplayed battles"
        battle.add_outcome(staying[0], "victory_points", None, words)
