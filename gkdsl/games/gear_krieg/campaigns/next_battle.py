"""A Command's roster and cards for its next battle."""

from collections.abc import Iterator
from dataclasses import replace

from gkdsl.games.gear_krieg.campaigns.campaign import Campaign
from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.condition import wear
from gkdsl.games.gear_krieg.campaigns.serving import Serving
from gkdsl.games.gear_krieg.cards import card, roster
from gkdsl.games.gear_krieg.cards.counters import counters
from gkdsl.games.gear_krieg.cards.setting import Setting
from gkdsl.games.gear_krieg.forces.fielding import Fielded
from gkdsl.games.gear_krieg.forces.labels import Member, everyone
from gkdsl.games.gear_krieg.forces.purchases import Purchase
from gkdsl.games.gear_krieg.forces.tally import Tally, Totals
from gkdsl.games.interface import Scope
from gkdsl.model.card import Scale
from gkdsl.model.cost import weakest
from gkdsl.model.handout import Handout
from gkdsl.model.numbers import known_sum


def handout(campaign: Campaign, command: Command, scope: Scope, scale: Scale) -> Handout:
    """Empty if it has no part in that battle."""
    coming = campaign.replay.coming
    fit = {
        u.label: u
        for u in command.present
        if (u in coming.fought if coming else not u.is_out_of_action)
    }
    if not fit or command.status != "active" or campaign.is_over:
        return Handout()
    first = {member.label for member in everyone(command.members)}
    joined = [Member(u.line, u.line, label=u.label) for u in fit.values() if u.label not in first]
    members = list(_as_now([*command.members, *joined], fit))
    cost = replace(
        command.force.tv,
        value=known_sum([unit.tv for unit in fit.values()]),
        basis=weakest(unit.line.basis for unit in fit.values()),
    )
    record = command.force.record.altered({"budget": campaign.tv, "year": campaign.year}, {})
    force = replace(command.force, tv=cost, totals=_totals(fit, scope), record=record)
    force = replace(force, budget=campaign.tv, year=campaign.year or force.year)
    sheet = roster.roster_sheet(force, members, Setting(scope, scale, None))
    when = coming.record.name if coming else f"Battle {campaign.battles_fought + 1}"
    cards = [
        (unit, made._replace(label=one.label))
        for one in everyone(members)
        if not one.is_formation and (unit := one.line.unit)
        if (made := card(unit, scope, scale, one.line, wear(fit[one.label], scope)))
    ]
    return Handout(
        [sheet._replace(subtitle=f"{sheet.subtitle} · {when}")],
        cards,
        counters(command.force, scope, scale),
    )


def _as_now(members: list[Member], fit: dict[str, Serving]) -> Iterator[Member]:
    """What was attached to a unit that is gone stands in its place."""
    for member in members:
        inside = list(_as_now(member.members, fit))
        if member.is_formation and inside:
            tv = known_sum([_cost(one.whole) for one in inside])
            line = replace(member.line, each=tv, total=tv)
            yield replace(member, line=line, whole=line, members=inside)
        elif unit := None if member.is_formation else fit.get(member.label):
            line = _line(unit, inside)
            tv = known_sum([unit.tv, *(_cost(one.whole) for one in inside)])
            whole = line if unit.is_support else replace(line, each=tv)
            yield replace(member, line=line, whole=whole, members=inside)
        else:
            yield from inside


def _cost(line: Fielded | Purchase) -> int | None:
    return line.total if isinstance(line, Purchase) else line.each


def _line(unit: Serving, attached: list[Member]) -> Fielded | Purchase:
    if isinstance(unit.line, Purchase):
        return replace(unit.line, count=unit.count, total=unit.tv)
    has_him = unit.kind == "vehicle" or any(one.line.kind == "hero" for one in attached)
    return replace(
        unit.line, count=1, each=unit.tv, total=unit.tv, hero=unit.hero if has_him else None
    )


def _totals(fit: dict[str, Serving], scope: Scope) -> Totals:
    tally, dead = Tally(), {True: 0, False: 0}
    for unit in fit.values():
        if isinstance(line := _line(unit, []), Purchase):
            tally.add_support(line)
        elif line.unit:
            tally.add_unit(line, line.unit, scope)
            dead[unit.is_on_foot] += (len(unit.men) - len(unit.living)) * (unit.kind != "gun")
        else:
            tally.add_gap()
    found = tally.totals()
    return replace(
        found,
        men=found.men and found.men - dead[True],
        crew=found.crew and found.crew - dead[False],
    )
