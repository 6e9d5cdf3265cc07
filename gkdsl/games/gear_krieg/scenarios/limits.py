"""What a side may spend, and what it may not do: in its priorities, its bid and its force."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import floor
from typing import NamedTuple

from gkdsl.games.gear_krieg.forces.force import Force, check_members
from gkdsl.games.gear_krieg.forces.limits import limit_of
from gkdsl.games.gear_krieg.parts.service import Buyer
from gkdsl.games.gear_krieg.scenarios.tables import word_for
from gkdsl.games.interface import Scope
from gkdsl.model.armies import Allowance
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.hints import Action, QuickFix, advice
from gkdsl.model.ledger import Term, at_least, figure, round_down, total
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.record import Record
from gkdsl.model.span import Span
from gkdsl.model.wording import counted

HERO = "The Hero"  # the subplot


@dataclass(frozen=True, slots=True)
class Priorities:
    scouting: int
    troops: int
    support: int


def share(rule: str, times: int, of: int, scope: Scope) -> Exact:
    return Fraction(times * of * limit_of(rule, scope), 100)


def _share(what: str, rule: str, times: int, of: int, scope: Scope) -> Term:
    label = f"{what}, at {decimal(limit_of(rule, scope))}% of {of}"
    return figure(label, share(rule, times, of, scope), mark="rule")


def budget(side: str, tv: int, bid: int, bought: int, behind: int, scope: Scope) -> Term:
    """A side's budget. It has `bought` extra subplots, and is `behind` by so many Troops points."""
    terms = [figure("TV a side" if bid == tv else f"its bid, in place of {tv}", bid, mark="rule")]
    if bought:
        # The book's rule charges on the TV a side, and its example on the bid.
        price = _share(counted(bought, "extra subplot"), "extra_subplot", -bought, bid, scope)
        terms.append(price if bid == tv else price._replace(mark="assumed"))
    if behind > 0:
        what = f"{counted(behind, 'point')} behind in Troops"
        terms.append(_share(what, "troop_advantage", -behind, tv, scope))
    left = at_least(total("what is left", terms), 0, "assumed")
    return round_down(f"{side}'s budget", left, "assumed")


def allowance(side: str, tv: int, points: int, scope: Scope) -> Term:
    each = _share(f"{counted(points, 'point')} in Support", "support_allowance", points, tv, scope)
    return total(f"{side}'s Support allowance, out of its budget", [each], "assumed")


def intelligence(tv: int, rerolls: int, secrets: int, scope: Scope) -> Exact:
    for_rerolls = share("dice_reroll", rerolls, tv, scope)
    return for_rerolls + share("intelligence_asset", secrets, tv, scope)


def for_a_hero(bid: int, scope: Scope) -> int:
    """What the Hero subplot pays: its own price, even if it was free (assumed)."""
    return floor(share("extra_subplot", 1, bid, scope))


def _bid_step(tv: int, scope: Scope) -> Exact:
    is_small = tv <= scope.rules.coefficients("scenario")["small_game"].value
    return limit_of("bid_step_small" if is_small else "bid_step_large", scope)


def priorities(record: Record, side: str, scope: Scope) -> Priorities | None:
    given = record.parts(name := f"{side}_priorities")
    if not given or None in given.values():
        return None
    if (spent := sum(given.values())) != (points := limit_of("priority_points", scope)):
        message = f"These priorities add up to {spent}, and a side has {decimal(points)} points."
        hint = "They are for Scouting, Troops and Support, in that order."
        scope.problems.error("bad-priorities", message, record.at(name), hint)
        return None
    return Priorities(**given)


def bid(record: Record, side: str, scope: Scope) -> int | None:
    """What its budget starts from: its bid, or else the TV a side."""
    tv, name = record.integer("tv"), f"{side}_bid"
    if name not in record:
        return tv
    if not (tv and (own := record.integer(name))):
        return None
    if own > tv:
        message = f"A bid of {own} is above the {tv} TV a side."
        scope.problems.error("bad-bid", message, record.at(name), "A side can only bid lower.")
        return None
    step = _bid_step(tv, scope)
    if step and (short := (tv - own) % step) and not record.switch("going_for_glory"):
        near = [decimal(one) for one in (own + short - step, own + short) if one > 0]
        message = f"Bids go down from {tv} in steps of {decimal(step)}, and {own} is not a step."
        hint = f"Bid {' or '.join(near)}, or turn on `going_for_glory`."
        scope.problems.warn("bad-bid", message, record.at(name), advice(hint, *map(QuickFix, near)))
    return own


class Spending(NamedTuple):
    """A side's force, and what it is checked against."""

    army: Force
    budget: Term | None  # without priorities, the highest that it can be
    allowance: Term | None
    intelligence: Exact  # which is spent, and is on no roster
    heroes: int  # which are on the roster, and which a subplot pays for


def check(spending: Spending, record: Record, side: str, scope: Scope) -> Iterator[Allowance]:
    """Warns of each limit that a side's force breaks, and yields them all."""
    army, at = spending.army, record.at(f"{side}_force")
    if army.totals.air_tv and word_for(record.text("conditions") or "") == "winds":
        message = f"{army.name} has air strikes, and Winds forbids them."
        scope.problems.warn("support-limit", message, at)
    for code, limit, name in _limits(spending, scope):
        yield limit
        if limit.used > limit.limit:
            spends = f"{army.name} spends {decimal(limit.used)} TV on {limit.label}"
            message = f"{spends}, and {side.title()}'s {name} is {decimal(limit.limit)}."
            scope.problems.warn(code, message, at, Action("explain", record.id))


def _limits(spending: Spending, scope: Scope) -> Iterator[tuple[str, Allowance, str]]:
    army, budget, allowance, intelligence, heroes = spending
    totals, spent = army.totals, army.least_tv + intelligence - heroes
    if budget:
        yield "over-budget", Allowance("everything", spent, budget.value), "budget"
    if allowance:
        called = totals.artillery_tv + totals.air_tv + intelligence
        yield "support-limit", Allowance("support", called, allowance.value), "Support allowance"
    if budget and totals.artillery_tv:
        most = share("artillery_cap", 1, int(budget.value), scope)
        yield "artillery-limit", Allowance("artillery", totals.artillery_tv, most), "limit for that"


def check_year(army: Force, year: int | None, at: Span, scope: Scope) -> None:
    """Warns, at `at`, of units that are not in service in the year of a scenario or campaign."""
    if year and year != army.year:
        nations = tuple((id_, year) for id_ in army.nations)
        with scope.problems.collecting(found := DiagnosticList()):
            check_members(army, Buyer(nations, year), scope)
        scope.problems.extend(one._replace(at=at) for one in found.all if one.code == "wrong-year")
