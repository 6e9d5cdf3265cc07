"""Goes through a campaign's battles in order, and through each one's steps in the book's."""

from fractions import Fraction
from typing import NamedTuple

from gkdsl.games.gear_krieg.campaigns import experience, losses, reinforcements, repairs, supply
from gkdsl.games.gear_krieg.campaigns.command import Command, Labels, is_over, ranked
from gkdsl.games.gear_krieg.campaigns.post_battle import AvailabilityRolls, PostBattle
from gkdsl.games.gear_krieg.campaigns.record import (
    battle_edits,
    campaign_edits,
    of_battle,
    warn_if_unrecorded,
)
from gkdsl.games.gear_krieg.campaigns.roster import read_roster
from gkdsl.games.gear_krieg.forces.limits import CAMPAIGN, check_limits, limit_of
from gkdsl.games.gear_krieg.scenarios.limits import check_year
from gkdsl.games.gear_krieg.scenarios.tables import term
from gkdsl.games.interface import Scope
from gkdsl.games.units import as_an_example
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.events import LogEdit
from gkdsl.model.numbers import decimal
from gkdsl.model.record import Record
from gkdsl.model.span import Span

# A battle that has no other field of its own kind is still to be fought.
_PLANNED = {"scenario", "fought_by", "absent", "short_gap", "year", "theater", "modifiers"}


def commands_of(record: Record, scope: Scope) -> list[Command]:
    found: dict[str, Command] = {}
    for given, at in record.lines("commands"):
        if given["id"] and given["id"] not in found:
            force, roster = read_roster(record, given["id"], scope)
            found[given["id"]] = command = Command.of(given, force, roster)
            check_year(command.force, record.whole("year"), at, scope)
            if tv := record.whole("tv"):
                _check(command, tv, record.switch("campaign_limits"), at, scope)
    return list(found.values())


def _check(command: Command, tv: int, has_limits: bool, at: Span, scope: Scope) -> None:
    force = command.force
    percent = command.extra_supplies * scope.rules.coefficients("campaign")["extra_supplies"].value
    cost = force.least_tv if command.starting_tv is None else command.starting_tv
    if (spent := cost + Fraction(tv * percent, 100)) > tv:
        whole = f"{force.name}{', with its Extra Supplies,' * bool(percent)}"
        message = f"{whole} costs {decimal(spent)} TV, and each Command starts with {tv}."
        scope.problems.warn("over-budget", message, at)
    if not has_limits:
        return
    if percent > (most := limit_of("extra_supplies_cap", scope, CAMPAIGN)):
        spends = f"{force.name} spends {decimal(percent)}% of its TV on Extra Supplies"
        scope.problems.warn("campaign-limit", f"{spends}, and the limit is {decimal(most)}%.", at)
    limited = force.record.altered({"budget": tv, "campaign_limits": True}, {})
    with scope.problems.collecting(found := DiagnosticList()):
        check_limits(limited, force.tv, force.least_tv, force.totals, scope)
    scope.problems.extend(d._replace(at=at) for d in found.all if d.code == "campaign-limit")


_PLANNED |= {"house_rules", "source", "origin", "notes", "lore"}
# The other rolls are a player's to pass up.
_NEEDED = ("supply", "no_fuel", "shortage")


class Replay(NamedTuple):
    commands: list[Command]  # the leader first
    fought: list[PostBattle]
    coming: (
        PostBattle | None
    )  # the next battle, if there is to be one, with those who take the field
    labels: Labels
    year: int | None
    theater: str | None
    percent_per_vp: int
    unrecorded: list[LogEdit]  # what would complete its record


def replay(scope: Scope, id_: str) -> Replay:
    record = scope.record(("campaign", id_))
    with scope.problems.collecting(problems := DiagnosticList()):
        found = _replay(record, scope)
    with as_an_example(record, scope):
        scope.problems.extend(problems.all)
    if found.fought and not any(one.severity == "error" for one in problems.all):
        warn_if_unrecorded(record, found.unrecorded, scope)
    return found


def replay_until(scope: Scope, id_: str, battle: str) -> Replay:
    """As it stood, or will stand, when that battle comes. The whole replay reports the mistakes."""
    with scope.problems.collecting(DiagnosticList()):
        return _replay(scope.record(("campaign", id_)), scope, battle)


def campaigns_by_battle(scope: Scope) -> dict[str, list[str]]:
    """The project's own first, and each one's battles in their order."""
    found: dict[str, list[str]] = {}
    ids = sorted(scope.ids("campaign"), key=lambda id_: not scope.is_own(("campaign", id_)))
    with scope.problems.collecting(DiagnosticList()):
        for id_ in ids:
            for entry in scope.record(("campaign", id_)).entries("battles"):
                found.setdefault(entry["id"], []).append(id_)
    return found


def _is_fought(battle: Record) -> bool:
    return bool(battle.values.keys() - _PLANNED)


def _replay(record: Record, scope: Scope, until: str | None = None) -> Replay:
    commands, theater = commands_of(record, scope), term(record, "theater", scope)
    labels, figures = (
        Labels.of(commands),
        AvailabilityRolls(record, record.whole("year"), scope, scope.rules),
    )
    # Before any battle changes the units.
    unrecorded = campaign_edits(record, commands)
    ids = [entry["id"] for entry in record.entries("battles")]
    # Without a Command or a battle, whatever follows would only seem to be wrong.
    is_whole = len(commands) == len(record.entries("commands"))
    known = ids[: ids.index(None) if None in ids else None] * is_whole
    battles = [scope.record(("battle", id_)) for id_ in known]
    _check_none_is_passed_over(battles, scope)
    stop = known.index(until) if until in known else None
    fought = [*filter(_is_fought, battles[:stop])]
    waiting = [b for b in battles if not _is_fought(b)] if stop is None else battles[stop:]
    count, gaps = len(fought), list[PostBattle]()
    for number, battle in enumerate([*fought, *waiting[:1]]):
        active = [c for c in commands if c.status == "active"]
        figures.rules = rules = of_battle(battle, scope)
        gap = PostBattle(battle, active, labels, figures, record.whole("tv"), scope, rules)
        if number < count:
            _check_may_follow(gap, gaps[-1:], commands)
        _muster(gap)
        gaps.append(gap)
        if number < count:
            _play(gap, commands, len(ids) - number - 1)
            figures.year = _year_after(battle, figures.year, scope)
            theater = term(battle, "theater", scope) or theater
            unrecorded += battle_edits(gap)
    coming = gaps[count] if len(gaps) > count and not is_over(commands) else None
    last_rules = gaps[count - 1].rules if count else scope.rules
    step = int(last_rules.coefficients("campaign")["percent_per_vp"].value)
    standings = ranked(commands, step)
    return Replay(standings, gaps[:count], coming, labels, figures.year, theater, step, unrecorded)


def _check_none_is_passed_over(battles: list[Record], scope: Scope) -> None:
    for number, battle in enumerate(battles):
        if not _is_fought(battle) and (later := next(filter(_is_fought, battles[number:]), None)):
            message = f"{battle.name} has no result, and {later.name} has, so it is not counted."
            hint = "Give its `victory_points`, or move it later in the campaign's `battles`."
            scope.problems.warn("not-counted", message, battle.span, hint)


def _year_after(battle: Record, before: int | None, scope: Scope) -> int | None:
    if (year := battle.whole("year")) and before and year < before:
        message = f"The campaign has reached {before}, so it cannot go on to {year}."
        scope.problems.error("impossible", message, battle.at("year"))
        return before
    return year or before


def _check_may_follow(gap: PostBattle, earlier: list[PostBattle], commands: list[Command]) -> None:
    if is_over(commands):
        message = f"The campaign was over before {gap.record.name}: too few Commands are left."
        gap.scope.problems.error("impossible", message, gap.record.span)
    for last in earlier:
        for name, id_ in dict.fromkeys(
            (d.field, d.command) for d in last.due if d.field in _NEEDED
        ):
            whose = gap.scope.record(("force", id_)).name
            message = f"{whose} has not rolled for `{name}`, and {gap.record.name} has been fought."
            hint = "Roll it yourself, and add it here: only the last battle's are rolled for you."
            hint += " If there was no time for supply, write `short_gap: yes`." * (name == "supply")
            gap.scope.problems.warn("missed-roll", message, last.record.span, hint)


def _muster(gap: PostBattle) -> None:
    if gap.record.entries("fought_by"):
        gap.commands = [command for command, entry in gap.by_command("fought_by") if entry]
    losses.take_the_field(gap)


def _play(gap: PostBattle, commands: list[Command], unplayed: int) -> None:
    for command in commands:
        supply.rest(command, [unit for unit in command.present if unit not in gap.fought])
    losses.fight(gap)
    deserving = experience.count_the_scenario(gap)
    repairs.repair(gap)
    reinforcements.recruit(gap)
    experience.promote(gap)
    experience.find_heroes(gap, deserving)
    reinforcements.request(gap, supply.resupply(gap))
    for command in gap.commands:
        # A short gap gives no chance to replace them, so they are not struck off (assumed).
        command.men_lost *= gap.is_short
        if command.units and all(unit.is_support for unit in command.present):
            command.status = "gone"
    reinforcements.redeploy(gap, commands, unplayed)
    for command, entry in gap.by_command("modifiers"):
        given = entry.given if entry else {}
        command.supply_modifier = given.get("supply", command.supply_modifier)
        command.recruitment_modifier = given.get("recruitment", command.recruitment_modifier)
    going_on = {c.id for c in commands if c.status == "active" and not is_over(commands)}
    gap.due[:] = [due for due in gap.due if due.command in going_on]
    gap.choices[:] = [one for one in gap.choices if one[0].id in going_on]
