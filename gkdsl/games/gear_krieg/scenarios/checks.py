"""What a side may not do: in its priorities, in its bid, and with its force."""

from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.games.gear_krieg.forces.force import Force, check_members
from gkdsl.games.gear_krieg.forces.limits import limit_of
from gkdsl.games.gear_krieg.parts.service import Buyer
from gkdsl.games.gear_krieg.scenarios import budgets
from gkdsl.games.gear_krieg.scenarios.budgets import Priorities
from gkdsl.games.gear_krieg.scenarios.terms import word_for
from gkdsl.games.interface import Scope
from gkdsl.model.diagnostic import Findings, Mend, advice
from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.organisation import Allowance
from gkdsl.model.record import Record
from gkdsl.model.span import Span


class Extras(NamedTuple):
    intelligence: Exact  # which is spent, and is on no roster
    heroes: int  # which are on the roster, and which a subplot pays for


def priorities(record: Record, side: str, scope: Scope) -> Priorities | None:
    given = record.parts(name := f"{side}_priorities")
    if not given or None in given.values():
        return None
    if (spent := sum(given.values())) != (points := limit_of("priority_points", scope)):
        message = f"These priorities come to {spent}, and a side has {decimal(points)} points."
        hint = "They are for Scouting, Troops and Support, in that order."
        scope.problems.error("bad-priorities", message, record.at(name), hint)
        return None
    return Priorities(**given)


def bid(record: Record, side: str, scope: Scope) -> int | None:
    """What its budget starts from: its bid, or else the TV a side."""
    tv, name = record.whole("tv"), f"{side}_bid"
    if name not in record:
        return tv
    if not (tv and (own := record.whole(name))):
        return None
    if own > tv:
        message = f"A bid of {own} is above the {tv} TV a side."
        scope.problems.error("bad-bid", message, record.at(name), "A side can only bid lower.")
        return None
    step = budgets.bid_step(tv, scope)
    if step and (short := (tv - own) % step) and not record.switch("going_for_glory"):
        near = [decimal(one) for one in (own + short - step, own + short) if one > 0]
        message = f"Bids go down from {tv} in steps of {decimal(step)}, and {own} is on none."
        hint = f"Bid {' or '.join(near)}, or write `going_for_glory: yes`."
        scope.problems.warn("bad-bid", message, record.at(name), advice(hint, *map(Mend, near)))
    return own


def spending(
    record: Record,
    side: str,
    army: Force | None,
    budget: Term | None,
    allowance: Term | None,
    extras: Extras,
    scope: Scope,
) -> tuple[Allowance, ...]:
    """`budget` is the most that it can be, if the priorities are not yet known."""
    if not army:
        return ()
    at, found = record.at(f"{side}_force"), []
    if army.totals.air_tv and word_for(record.text("conditions") or "") == "winds":
        message = f"{army.name} has air strikes, and Winds forbids them."
        scope.problems.warn("support-limit", message, at)
    for code, limit, name in _limits(army, budget, allowance, extras, scope):
        found.append(limit._replace(label=f"{side.title()}: {limit.label}"))
        if limit.used > limit.most:
            message = (
                f"{army.name} spends {decimal(limit.used)} TV on {limit.label}, "
                f"and {side.title()}'s {name} is {decimal(limit.most)}."
            )
            hint = f"`gkdsl explain {record.id}` shows the working."
            scope.problems.warn(code, message, at, hint)
    return tuple(found)


def _limits(
    army: Force, budget: Term | None, allowance: Term | None, extras: Extras, scope: Scope
) -> Iterator[tuple[str, Allowance, str]]:
    totals = army.totals
    if budget:
        spent = Allowance(
            "everything", army.least_tv + extras.intelligence - extras.heroes, budget.value
        )
        yield "over-budget", spent, "budget"
    if allowance:
        called = totals.artillery_tv + totals.air_tv + extras.intelligence
        yield "support-limit", Allowance("support", called, allowance.value), "Support allowance"
    if budget and totals.artillery_tv:
        most = budgets.share("artillery_cap", 1, int(budget.value), scope)
        yield "artillery-limit", Allowance("artillery", totals.artillery_tv, most), "limit for that"


def check_year(army: Force, year: int | None, at: Span, scope: Scope) -> None:
    """The force is sound in its own year, so the message is where it is brought to this one."""
    if year and year != army.year:
        nations = tuple((id_, year) for id_ in army.nations)
        with scope.problems.collecting(found := Findings()):
            check_members(army, Buyer(nations, year), scope)
        scope.problems.extend(one._replace(at=at) for one in found.all if one.code == "wrong-year")
