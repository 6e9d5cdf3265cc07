"""A Command as it goes into a battle: a force of its fit units, as they are now."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gkdsl.games.gear_krieg.campaigns.command import Command, is_over
from gkdsl.games.gear_krieg.campaigns.replay import Replay, campaigns_by_battle, replay_until
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit
from gkdsl.games.gear_krieg.forces.fielding import Fielded
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.forces.labels import ForceMember, everyone
from gkdsl.games.gear_krieg.forces.support import Purchase
from gkdsl.games.gear_krieg.forces.totals import Tally, Totals
from gkdsl.games.interface import Scope
from gkdsl.model.cost import weakest
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.numbers import known_sum


class Deployment(NamedTuple):
    command: Command
    force: Force
    members: list[ForceMember]
    fit: dict[str, CampaignUnit]  # by label
    battle: str  # its name


def deployment(replay: Replay, command: Command, scope: Scope) -> Deployment | None:
    """The Command in the next battle, or None if it takes no part."""
    next_battle = replay.next_battle
    present = (u for u in command.present if not next_battle or u in next_battle.fought)
    fit = {unit.label: unit for unit in present if not unit.is_out_of_action}
    if not fit or command.status != "active" or is_over(replay.commands):
        return None
    first = {member.label for member in everyone(command.roster.members)}
    newcomers = (unit for unit in fit.values() if unit.label not in first)
    joined = [ForceMember(unit.line, unit.line, label=unit.label) for unit in newcomers]
    force, prices = command.force, [unit.tv for unit in fit.values()]
    basis = weakest(unit.line.basis for unit in fit.values())
    year = replay.year or force.year
    # Its own budget applied only at the start. Promotions and requests may exceed it.
    record = force.record.with_values({"year": year}, {})
    record.values.pop("budget", None)
    force = replace(
        force,
        record=record,
        tv=replace(force.tv, value=known_sum(prices), basis=basis),
        least_tv=sum(filter(None, prices)),
        totals=_totals(fit, scope),
        budget=None,
        year=year,
    )
    name = next_battle.record.name if next_battle else f"Battle {len(replay.fought) + 1}"
    members = list(_as_now([*command.roster.members, *joined], fit))
    return Deployment(command, force, members, fit, name)


def scenario_deployment(scenario: str, force: str, scope: Scope) -> Deployment | None:
    """The force as a Command, if a battle of its campaign plays the scenario.

    If several battles play it, this is for the last.
    """
    found: dict[str, str] = {}
    with scope.problems.collecting(DiagnosticList()):
        for battle, campaigns in scope.once(campaigns_by_battle).items():
            if battle and scope.record(("battle", battle)).text("scenario") == scenario:
                found |= dict.fromkeys(campaigns, battle)
        for campaign, battle in found.items():
            replay = scope.once(replay_until, campaign, battle)
            for command in (one for one in replay.commands if one.id == force):
                return deployment(replay, command, scope)
    return None


def _as_now(members: list[ForceMember], fit: dict[str, CampaignUnit]) -> Iterator[ForceMember]:
    """The members that are fit. What was attached to a lost unit takes its place."""
    for member in members:
        inside = list(_as_now(member.members, fit))
        if member.is_formation and inside:
            tv = known_sum([_cost(one.full_line) for one in inside])
            line = replace(member.line, each=tv, total=tv)
            yield replace(member, line=line, full_line=line, members=inside)
        elif unit := None if member.is_formation else fit.get(member.label):
            line = _line(unit, inside)
            tv = known_sum([unit.tv, *(_cost(one.full_line) for one in inside)])
            full_line = line if unit.is_support else replace(line, each=tv)
            yield replace(member, line=line, full_line=full_line, members=inside)
        else:
            yield from inside


def _cost(line: Fielded | Purchase) -> int | None:
    return line.total if isinstance(line, Purchase) else line.each


def _line(unit: CampaignUnit, attached: list[ForceMember]) -> Fielded | Purchase:
    if isinstance(unit.line, Purchase):
        return replace(unit.line, count=unit.count, total=unit.tv)
    has_hero = unit.kind == "vehicle" or any(one.line.kind == "hero" for one in attached)
    hero = unit.hero if has_hero else None
    return replace(unit.line, count=1, each=unit.tv, total=unit.tv, hero=hero)


def _totals(fit: dict[str, CampaignUnit], scope: Scope) -> Totals:
    tally, dead = Tally(), Counter[str]()
    for unit in fit.values():
        if isinstance(line := _line(unit, []), Purchase):
            tally.add_support(line)
        elif line.unit:
            tally.add_unit(line, line.unit, scope)
            if unit.kind != "gun":
                dead["men" if unit.is_on_foot else "crew"] += len(unit.men) - len(unit.living)
        else:
            tally.add_unknown()
    found = tally.totals()
    men, crew = found.men and found.men - dead["men"], found.crew and found.crew - dead["crew"]
    return replace(found, men=men, crew=crew)
