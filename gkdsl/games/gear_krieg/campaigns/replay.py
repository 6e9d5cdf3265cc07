"""Replays a campaign: its battles in order, and the rulebook's steps after each."""

from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from gkdsl.games.gear_krieg.campaigns import recording
from gkdsl.games.gear_krieg.campaigns.command import Command, Labels, copies, is_over, ranked
from gkdsl.games.gear_krieg.campaigns.post_battle import AvailabilityFigures, PostBattle
from gkdsl.games.gear_krieg.campaigns.roster import read_roster
from gkdsl.games.gear_krieg.campaigns.steps import (
    experience,
    losses,
    reinforcements,
    repairs,
    supply,
)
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
from gkdsl.rules.rulebook import Rulebook

# A battle that has no other field of its own kind is still to be fought.
_PLANNED = {"scenario", "fought_by", "absent", "short_gap", "year", "theater", "modifiers"}
_PLANNED |= {"house_rules", "source", "origin", "notes", "lore"}
# The rolls that must be made. A player may skip the others.
_NEEDED = ("supply", "no_fuel", "shortage")
_NOT_IN_A_SHORT_GAP = ["recruitment", "replacements", "recruits", "reinforcement", "reinforcements"]
_NOT_IN_A_SHORT_GAP += ["supply", "refits"]


class Replay(NamedTuple):
    """The state of a campaign after its battles."""

    commands: list[Command]  # the leader first
    fought: list[PostBattle]
    next_battle: PostBattle | None
    labels: Labels
    year: int | None
    theater: str | None
    percent_per_vp: int
    unrecorded: list[LogEdit]  # what would complete its record


class _Stage(NamedTuple):
    """A campaign at its start, or after a battle. The next battle changes only a copy of it."""

    commands: list[Command]
    labels: Labels
    year: int | None
    theater: str | None
    battle: PostBattle | None  # that led to it
    unrecorded: list[LogEdit]  # of that battle, or of the start
    standings: list[Command]


def replay(scope: Scope, id_: str) -> Replay:
    record = scope.record(("campaign", id_))
    with scope.problems.collecting(problems := DiagnosticList()):
        found = _replay(record, scope)
    with as_an_example(record, scope):
        scope.problems.extend(problems.all)
    if found.fought and not any(one.severity == "error" for one in problems.all):
        recording.warn_if_unrecorded(record, found.unrecorded, scope)
    return found


def replay_until(scope: Scope, id_: str, battle: str) -> Replay:
    """The campaign just before that battle. It reports no mistakes, since `replay` does."""
    with scope.problems.collecting(DiagnosticList()):
        return _replay(scope.record(("campaign", id_)), scope, battle)


def campaigns_by_battle(scope: Scope) -> dict[str, list[str]]:
    """The campaigns that list each battle, with the project's own first."""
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
    stages = [scope.once(_start, record.id)]
    ids = [entry["id"] for entry in record.entries("battles")]
    # Without a Command or a battle, whatever follows would only seem to be wrong.
    is_complete = len(stages[0].commands) == len(record.entries("commands"))
    known = list(takewhile(bool, ids)) if is_complete else []
    battles = [scope.record(("battle", id_)) for id_ in known]
    _check_none_is_skipped(battles, scope)
    stop = known.index(until) if until in known else None
    fought = tuple(battle.id for battle in battles[:stop] if _is_fought(battle))
    stages += (scope.once(_after, record.id, fought[: n + 1]) for n in range(len(fought)))
    waiting = [b for b in battles if not _is_fought(b)] if stop is None else battles[stop:]
    now, next_battle = stages[-1], None
    if waiting:
        losses.find_participants(next_battle := _begin(waiting[0], record, now, scope))
    return Replay(
        now.standings,
        [stage.battle for stage in stages if stage.battle],
        None if is_over(now.commands) else next_battle,
        now.labels,
        now.year,
        now.theater,
        _percent_per_vp(now.battle.rules if now.battle else scope.rules),
        [edit for stage in stages for edit in stage.unrecorded],
    )


def _start(scope: Scope, id_: str) -> _Stage:
    record = scope.record(("campaign", id_))
    commands, theater = _starting_commands(record, scope), term(record, "theater", scope)
    edits, year = recording.campaign_edits(record, commands), record.integer("year")
    standings = ranked(commands, _percent_per_vp(scope.rules))
    return _Stage(commands, Labels.of(commands), year, theater, None, edits, standings)


def _after(scope: Scope, id_: str, battles: tuple[str, ...]) -> _Stage:
    """The stage after these battles. The memo keeps it, so an edit replays no earlier battle."""
    record, source = scope.record(("campaign", id_)), scope.record(("battle", battles[-1]))
    before = scope.once(_after, id_, battles[:-1]) if battles[1:] else scope.once(_start, id_)
    commands, labels = copies(before.commands, before.labels)
    battle = _begin(source, record, before._replace(commands=commands, labels=labels), scope)
    _check_may_follow(battle, before.battle, commands)
    losses.find_participants(battle)
    _apply_steps(battle, commands, len(record.entries("battles")) - len(battles))
    year = _year_after(source, before.year, scope)
    theater = term(source, "theater", scope) or before.theater
    standings = ranked(commands, _percent_per_vp(battle.rules))
    edits = list(recording.battle_edits(battle))
    return _Stage(commands, labels, year, theater, battle, edits, standings)


def _begin(battle: Record, campaign: Record, stage: _Stage, scope: Scope) -> PostBattle:
    active = [command for command in stage.commands if command.status == "active"]
    rules = recording.rules_of_battle(battle, scope)
    figures = AvailabilityFigures(campaign, stage.year, scope, rules)
    return PostBattle(battle, active, stage.labels, figures, campaign.integer("tv"), scope, rules)


def _percent_per_vp(rules: Rulebook) -> int:
    return int(rules.coefficients("campaign")["percent_per_vp"].value)


def _starting_commands(record: Record, scope: Scope) -> list[Command]:
    found: dict[str, Command] = {}
    for given, at in record.lines("commands"):
        if given["id"] and given["id"] not in found:
            force, roster = read_roster(record, given["id"], scope)
            found[given["id"]] = command = Command.of(given, force, roster)
            check_year(command.force, record.integer("year"), at, scope)
            if tv := record.integer("tv"):
                _check_command(command, tv, record.switch("campaign_limits"), at, scope)
    return list(found.values())


def _check_command(command: Command, tv: int, has_limits: bool, at: Span, scope: Scope) -> None:
    force = command.force
    percent = command.extra_supplies * scope.rules.coefficients("campaign")["extra_supplies"].value
    cost = force.least_tv if command.starting_tv is None else command.starting_tv
    if (spent := cost + Fraction(tv * percent, 100)) > tv:
        spender = f"{force.name}, with its Extra Supplies," if percent else force.name
        message = f"{spender} costs {decimal(spent)} TV, and each Command starts with {tv}."
        scope.problems.warn("over-budget", message, at)
    if not has_limits:
        return
    if percent > (most := limit_of("extra_supplies_cap", scope, CAMPAIGN)):
        spends = f"{force.name} spends {decimal(percent)}% of its TV on Extra Supplies"
        scope.problems.warn("campaign-limit", f"{spends}, and the limit is {decimal(most)}%.", at)
    limited = force.record.with_values({"budget": tv, "campaign_limits": True}, {})
    with scope.problems.collecting(found := DiagnosticList()):
        check_limits(limited, force.tv, force.least_tv, force.totals, scope)
    scope.problems.extend(d._replace(at=at) for d in found.all if d.code == "campaign-limit")


def _check_none_is_skipped(battles: list[Record], scope: Scope) -> None:
    for number, battle in enumerate(battles):
        if not _is_fought(battle) and (later := next(filter(_is_fought, battles[number:]), None)):
            message = f"{battle.name} is not counted: it has no result, but {later.name} has."
            hint = "Give its `victory_points`, or move it later in the campaign's `battles`."
            scope.problems.warn("not-counted", message, battle.span, hint)


def _year_after(battle: Record, before: int | None, scope: Scope) -> int | None:
    if (year := battle.integer("year")) and before and year < before:
        message = f"The campaign has reached {before}, so it cannot go on to {year}."
        scope.problems.error("impossible", message, battle.at("year"))
        return before
    return year or before


def _check_may_follow(battle: PostBattle, last: PostBattle | None, commands: list[Command]) -> None:
    this, scope = battle.record.name, battle.scope
    if is_over(commands):
        message = f"The campaign was over before {this}: too few Commands are left."
        battle.error(message, battle.record.span)
    if last is None:
        return
    for name, id_ in dict.fromkeys((d.field, d.command) for d in last.due if d.field in _NEEDED):
        whose = scope.record(("force", id_)).name
        message = f"{whose} has not rolled for `{name}`, and {this} has been fought."
        hint = f"Roll it and add it to {last.record.name}. Only the last battle is rolled for you."
        if name == "supply":
            hint += " If there was no time for supply, turn on `short_gap`."
        scope.problems.warn("missed-roll", message, last.record.span, hint)


def _apply_steps(battle: PostBattle, commands: list[Command], unplayed: int) -> None:
    for name in _NOT_IN_A_SHORT_GAP if battle.has_short_gap else ():
        for entry in battle.entries(name):
            message = "There is not enough time after this battle for this."
            battle.error(message, entry.at, "Or turn off `short_gap`.")
    for command in commands:
        supply.rest(command, [unit for unit in command.present if unit not in battle.fought])
    losses.apply_results(battle)
    candidates = experience.count_battle(battle)
    repairs.repair(battle)
    reinforcements.recruit(battle)
    experience.promote(battle)
    experience.find_heroes(battle, candidates)
    reinforcements.request(battle, supply.resupply(battle))
    for command in battle.commands:
        # A short gap gives no chance to replace them, so they are not struck off (assumed).
        if not battle.has_short_gap:
            command.men_lost = 0
        if command.units and all(unit.is_support for unit in command.present):
            command.status = "gone"
    reinforcements.redeploy(battle, commands, unplayed)
    for command, modifiers in battle.by_command("modifiers"):
        given = modifiers.given if modifiers else {}
        command.supply_modifier = given.get("supply", command.supply_modifier)
        command.recruitment_modifier = given.get("recruitment", command.recruitment_modifier)
    going_on = {c.id for c in commands if c.status == "active" and not is_over(commands)}
    battle.due[:] = [due for due in battle.due if due.command in going_on]
    battle.choices[:] = [one for one in battle.choices if one[0].id in going_on]
