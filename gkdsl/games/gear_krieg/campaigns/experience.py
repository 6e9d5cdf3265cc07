"""What a unit gains by coming through: experience, and heroes."""

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.losses import check_fought
from gkdsl.games.gear_krieg.campaigns.post_battle import (
    BattleEntry,
    PostBattle,
    enlisted,
    impossible,
    known_tv,
    line_for,
)
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit
from gkdsl.games.gear_krieg.parts.quality import LEVELS, skill
from gkdsl.model.span import Span
from gkdsl.model.wording import counted

_BEST_OF_TWO_DICE = 7


def survivors(gap: PostBattle) -> list[tuple[Command, CampaignUnit]]:
    """Those with a Quality to raise."""
    return [
        (command, unit)
        for command in gap.commands
        for unit in command.present
        if unit in gap.fought and not unit.is_support and unit.line.unit and unit.quality
    ]


def count_the_scenario(gap: PostBattle) -> set[CampaignUnit]:
    """Returns those that may roll for a hero. It comes before any gaps in the ranks are filled."""
    deserving = set()

    def note(_: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
        check_fought(gap, unit, entry)
        deserving.add(unit)

    gap.for_units("steadfast", note)
    for _, unit in survivors(gap):
        unit.scenarios += 1
        unit.steady += 2 * len(unit.living) >= len(unit.men)
        deserving.update([unit] * (len(unit.living) == 1 < len(unit.men)))
    return {u for u in deserving if u.kind != "hero" and not (u.hero and u.kind == "vehicle")}


def promote(gap: PostBattle) -> None:
    entries = gap.by_unit("experience")
    for command, unit in survivors(gap):
        assert unit.quality
        rows = gap.rules.table("campaign_experience").where(quality=unit.quality)
        least, usual = (rows[0]["min_scenarios"], rows[0]["threshold"]) if rows else (None, None)
        if least is None or usual is None or unit.scenarios < least or unit.quality == LEVELS[-1]:
            continue
        needs = max(1, usual - (unit.scenarios - least)) + 1
        entry, better = entries.pop((unit, None), None), LEVELS[LEVELS.index(unit.quality) + 1]
        if not entry and needs > _BEST_OF_TWO_DICE:
            continue
        if result := gap.roll(
            "experience", command, unit, entry, needs=needs, gives=better.title()
        ):
            if result.succeeds:
                unit.quality, unit.scenarios = better, 0
                unit.field_again(gap.scope)
            now = "now" if result.succeeds else "still"
            gap.tell(command, "experience", unit, f"{result.words}: {now} {unit.quality.title()}")
    for (unit, _), entry in entries.items():
        has = f"has {counted(unit.scenarios, 'scenario')} as {str(unit.quality).title()}"
        why = has if unit in gap.fought else "was not in this battle"
        hint = "The table `campaign_experience` says how many it needs."
        message = f"{unit.label} {why}, so it has no roll for experience."
        gap.scope.problems.error("impossible", message, entry.at, hint * (unit in gap.fought))


def find_heroes(gap: PostBattle, deserving: set[CampaignUnit]) -> None:
    entries = gap.by_unit("heroes")
    for command, unit in survivors(gap):
        if unit not in deserving or not unit.quality:
            continue
        entry, dice = entries.pop((unit, None), None), skill(unit.quality, gap.scope)
        needs = max(1, gap.rule("new_hero") - unit.steady) + 1
        if not entry and needs > 5 + dice:
            continue
        result = gap.roll("heroes", command, unit, entry, dice=dice, needs=needs, gives="a hero")
        if not (result and entry):
            continue
        gap.tell(
            command, "heroes", unit, f"{result.words}: {'a' if result.succeeds else 'no'} hero"
        )
        with gap.scope.problems.catching():
            if entry.given.get("hero") and not result.succeeds:
                raise impossible(f"{unit.label} needed {needs} for a hero.", entry.at)
            if entry.given.get("hero"):
                _make_a_hero(gap, command, unit, entry)
            elif result.succeeds:
                gap.choices.append((command, f"name the `hero` of {unit.label}, in `heroes`"))
    for (unit, _), entry in entries.items():
        hint = "It must have fought, have no hero aboard, and be `steadfast` or have one survivor."
        gap.scope.problems.error(
            "impossible", f"{unit.label} has no roll for a hero.", entry.at, hint
        )


def _make_a_hero(gap: PostBattle, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
    """In a crew he costs what he adds to the vehicle. On foot he leaves a gap in his unit."""
    id_, at = entry.given["hero"], entry.at
    name = gap.scope.record(("hero", id_)).name
    if unit.kind == "vehicle":
        tv = gap.recorded(entry, "paid", lambda: _added_by(id_, name, unit, gap, at))
        unit.hero, unit.paid = id_, unit.paid and unit.paid + tv
        unit.field_again(gap.scope)
    else:
        his = entry._replace(given={**entry.given, "id": id_, "kind": "hero"})
        line = line_for(gap, command, his)
        tv = gap.price(his, line)
        command.units.append(enlisted(gap, command, his, line))
        for man in unit.living[-1:]:
            man.dead, man.wounds = True, 0
        if unit.kind == "squad" and unit.men and not unit.living:
            unit.lost_in = gap.record.id
    gap.check_can_pay(command, vp := gap.in_vp(tv), name, at)
    command.vp_spent += vp
    gap.tell(command, "heroes", unit, f"{name}, for {vp} VP")


def _added_by(hero: str, name: str, unit: CampaignUnit, gap: PostBattle, at: Span) -> int:
    with_him = known_tv(unit.priced(gap.scope, hero=hero).each, name, at)
    return max(0, with_him - known_tv(unit.line.each, unit.label, at))
