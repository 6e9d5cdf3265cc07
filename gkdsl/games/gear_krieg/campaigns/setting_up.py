"""A campaign's Commands as they set out, and whether they may."""

from fractions import Fraction

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.roster import read_roster
from gkdsl.games.gear_krieg.forces.limits import CAMPAIGN, check_limits, limit_of
from gkdsl.games.gear_krieg.scenarios.checks import check_year
from gkdsl.games.interface import Scope
from gkdsl.model.diagnostic import Findings
from gkdsl.model.numbers import decimal
from gkdsl.model.record import Record
from gkdsl.model.span import Span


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
    with scope.problems.collecting(found := Findings()):
        check_limits(limited, force.tv, force.least_tv, force.totals, scope)
    scope.problems.extend(d._replace(at=at) for d in found.all if d.code == "campaign-limit")
