"""Goes through a campaign's battles in order, and through each one's steps in the book's."""

from typing import NamedTuple

from gkdsl.games.gear_krieg.campaigns import losses, manpower, merit, repairs, requests, supply
from gkdsl.games.gear_krieg.campaigns.command import Command, ranked
from gkdsl.games.gear_krieg.campaigns.figures import Figures
from gkdsl.games.gear_krieg.campaigns.gap import Gap
from gkdsl.games.gear_krieg.campaigns.naming import Labels
from gkdsl.games.gear_krieg.campaigns.setting_up import commands_of
from gkdsl.games.gear_krieg.scenarios.terms import term
from gkdsl.games.interface import Scope
from gkdsl.games.units import as_an_example
from gkdsl.model.record import Record

# A battle that has no other field of its own kind is still to be fought.
_PLANNED = {"scenario", "fought_by", "absent", "short_gap", "year", "theater", "modifiers"}
_PLANNED |= {"source", "origin", "notes", "lore"}
# The other rolls are a player's to pass up.
_NEEDED = ("supply", "no_fuel", "shortage")


class Replay(NamedTuple):
    commands: list[Command]  # the leader first
    fought: list[Gap]
    coming: Gap | None  # the next battle, if one is listed, with those who will take the field
    labels: Labels
    year: int | None
    theater: str | None


def replay(scope: Scope, id_: str) -> Replay:
    record = scope.record(("campaign", id_))
    with as_an_example(record, scope):
        return _replay(record, scope)


def _replay(record: Record, scope: Scope) -> Replay:
    commands, theater = commands_of(record, scope), term(record, "theater", scope)
    labels, figures = Labels(commands), Figures(record, record.whole("year"), scope)
    ids = [entry["id"] for entry in record.entries("battles")]
    # Without a Command or a battle, whatever follows would only seem to be wrong.
    is_whole = len(commands) == len(record.entries("commands"))
    known = ids[: ids.index(None) if None in ids else None] * is_whole
    battles = [scope.record(("battle", id_)) for id_ in known]
    count = max((n for n, b in enumerate(battles, 1) if b.values.keys() - _PLANNED), default=0)
    gaps: list[Gap] = []
    for number, battle in enumerate(battles[: count + 1]):
        gap = Gap(
            battle,
            [c for c in commands if c.status == "active"],
            labels,
            figures,
            record.whole("tv"),
            scope,
        )
        if number < count:
            _check_may_follow(gap, gaps[-1:], len(commands))
        _muster(gap)
        gaps.append(gap)
        if number < count:
            _play(gap, commands, len(ids) - number - 1)
            figures.year = battle.whole("year") or figures.year
            theater = term(battle, "theater", scope) or theater
    coming = gaps[count] if len(gaps) > count else None
    return Replay(ranked(commands, scope), gaps[:count], coming, labels, figures.year, theater)


def _check_may_follow(gap: Gap, earlier: list[Gap], at_first: int) -> None:
    if len(gap.commands) < min(2, at_first):
        message = f"The campaign was over before {gap.record.name}: too few Commands are left."
        gap.scope.problems.error("impossible", message, gap.record.span)
    for last in earlier:
        for name, id_ in dict.fromkeys(
            (d.field, d.command) for d in last.due if d.field in _NEEDED
        ):
            whose = gap.scope.record(("force", id_)).name
            message = f"{whose} has not rolled for `{name}`, and {gap.record.name} has been fought."
            hint = "Add it here. If there was no time for supply, write `short_gap: yes`."
            gap.scope.problems.warn("missed-roll", message, last.record.span, hint)


def _muster(gap: Gap) -> None:
    if gap.record.entries("fought_by"):
        gap.commands = [command for command, entry in gap.by_command("fought_by") if entry]
    losses.take_the_field(gap)


def _play(gap: Gap, commands: list[Command], unplayed: int) -> None:
    for command in commands:
        supply.rest(command, [unit for unit in command.present if unit not in gap.fought])
    losses.fight(gap)
    deserving = merit.count_the_scenario(gap)
    repairs.repair(gap)
    manpower.recruit(gap)
    merit.promote(gap)
    merit.find_heroes(gap, deserving)
    requests.request(gap, supply.resupply(gap))
    for command in gap.commands:
        # A short gap gives no chance to replace them, so they are not struck off (assumed).
        command.men_lost *= gap.is_short
        if command.units and all(unit.is_support for unit in command.present):
            command.status = "gone"
    requests.redeploy(gap, commands, unplayed)
    for command, entry in gap.by_command("modifiers"):
        given = entry.given if entry else {}
        command.supply_modifier = given.get("supply", command.supply_modifier)
        command.recruitment_modifier = given.get("recruitment", command.recruitment_modifier)
    gap.due[:] = [due for due in gap.due if due.command not in _out_of(commands)]
    gap.choices[:] = [one for one in gap.choices if one[0].id not in _out_of(commands)]


def _out_of(commands: list[Command]) -> set[str]:
    return {command.id for command in commands if command.status != "active"}
