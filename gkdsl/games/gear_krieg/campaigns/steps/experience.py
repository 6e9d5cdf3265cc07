"""What a unit gains by surviving a battle: experience, and heroes."""

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.post_battle import BattleEntry, PostBattle, known_tv
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit
from gkdsl.games.gear_krieg.parts.quality import LEVELS, skill
from gkdsl.model.span import Span
from gkdsl.model.wording import counted

_BEST_OF_TWO_DICE = 7


def _survivors(battle: PostBattle) -> list[tuple[Command, CampaignUnit]]:
    """The units that fought and survived, and have a Quality to raise."""
    return [
        (command, unit)
        for command in battle.commands
        for unit in command.present
        if unit in battle.fought and not unit.is_support and unit.line.unit and unit.quality
    ]


def count_battle(battle: PostBattle) -> set[CampaignUnit]:
    """Counts the battle for its survivors, and returns those that may roll for a hero.

    It must run before any losses are replaced.
    """
    candidates: set[CampaignUnit] = set()
    battle.for_units("steadfast", lambda _command, unit, _entry: candidates.add(unit))
    for _, unit in _survivors(battle):
        unit.scenarios += 1
        unit.steady += 2 * len(unit.living) >= len(unit.men)
        if len(unit.living) == 1 < len(unit.men):
            candidates.add(unit)
    return {u for u in candidates if u.kind != "hero" and not (u.hero and u.kind == "vehicle")}


def promote(battle: PostBattle) -> None:
    entries = battle.by_unit("experience")
    for command, unit in _survivors(battle):
        assert unit.quality
        rows = battle.rules.table("campaign_experience").where(quality=unit.quality)
        least, usual = (rows[0]["min_scenarios"], rows[0]["threshold"]) if rows else (None, None)
        if least is None or usual is None or unit.scenarios < least or unit.quality == LEVELS[-1]:
            continue
        needs = max(1, usual - (unit.scenarios - least)) + 1
        entry, better = entries.pop((unit, None), None), LEVELS[LEVELS.index(unit.quality) + 1]
        if not entry and needs > _BEST_OF_TWO_DICE:
            continue
        result = battle.roll("experience", command, unit, entry, needs=needs, gives=better.title())
        if result:
            if result.succeeds:
                unit.quality, unit.scenarios = better, 0
                unit.reprice(battle.scope)
            result.report(f"{'now' if result.succeeds else 'still'} {unit.quality.title()}")
    for (unit, _), entry in entries.items():
        has = f"has {counted(unit.scenarios, 'scenario')} as {str(unit.quality).title()}"
        why = has if unit in battle.fought else "was not in this battle"
        needed = "The table `campaign_experience` says how many it needs."
        hint = needed if unit in battle.fought else ""
        battle.error(f"{unit.label} {why}, so it has no roll for experience.", entry.at, hint)


def find_heroes(battle: PostBattle, candidates: set[CampaignUnit]) -> None:
    entries = battle.by_unit("heroes")
    for command, unit in _survivors(battle):
        if unit not in candidates or not unit.quality:
            continue
        entry, dice = entries.pop((unit, None), None), skill(unit.quality, battle.scope)
        needs = max(1, battle.rule("new_hero") - unit.steady) + 1
        if not entry and needs > 5 + dice:
            continue
        result = battle.roll("heroes", command, unit, entry, dice=dice, needs=needs, gives="a hero")
        if not (result and entry):
            continue
        result.report(f"{'a' if result.succeeds else 'no'} hero")
        with battle.scope.problems.catching():
            if entry.given.get("hero") and not result.succeeds:
                raise entry.impossible(f"{unit.label} needed {needs} for a hero.")
            if entry.given.get("hero"):
                _make_a_hero(battle, command, unit, entry)
            elif result.succeeds:
                battle.add_choice(command, f"name the `hero` of {unit.label}, in `heroes`")
    for (unit, _), entry in entries.items():
        hint = "It must have fought, have no hero aboard, and be `steadfast` or have one survivor."
        battle.error(f"{unit.label} has no roll for a hero.", entry.at, hint)


def _make_a_hero(
    battle: PostBattle, command: Command, unit: CampaignUnit, entry: BattleEntry
) -> None:
    """Adds a hero. In a crew he costs what he adds to the vehicle. On foot he leaves his unit."""
    id_, at = entry.given["hero"], entry.at
    name = battle.scope.record(("hero", id_)).name
    if unit.kind == "vehicle":
        tv = battle.recorded(entry, "paid", lambda: _added_by(id_, name, unit, battle, at))
        unit.hero, unit.paid = id_, unit.paid and unit.paid + tv
        unit.reprice(battle.scope)
    else:
        hero_entry = entry._replace(given={**entry.given, "id": id_, "kind": "hero"})
        line = battle.purchased_line(command, hero_entry)
        tv = battle.price(hero_entry, line)
        command.units.append(battle.new_unit(command, hero_entry, line))
        for man in unit.living[-1:]:
            man.dead, man.wounds = True, 0
        if unit.kind == "squad" and unit.men and not unit.living:
            unit.lost_in = battle.record.id
    battle.check_can_pay(command, vp := battle.in_vp(tv), name, at)
    command.vp_spent += vp
    battle.add_outcome(command, "heroes", unit, f"{name}, for {vp} VP")


def _added_by(hero: str, name: str, unit: CampaignUnit, battle: PostBattle, at: Span) -> int:
    with_him = known_tv(unit.priced(battle.scope, hero=hero).each, name, at)
    return max(0, with_him - known_tv(unit.line.each, unit.label, at))
