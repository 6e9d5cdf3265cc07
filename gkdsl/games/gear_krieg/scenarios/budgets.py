"""What a side may spend, after its bid, its subplots and the priorities."""

from dataclasses import dataclass
from fractions import Fraction
from math import floor

from gkdsl.games.gear_krieg.forces.limits import limit_of
from gkdsl.games.interface import Scope
from gkdsl.model.ledger import Term, at_least, figure, round_down, total
from gkdsl.model.numbers import Exact, decimal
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


def _off(term: Term) -> Term:
    return term._replace(value=-term.value)


def budget(colour: str, tv: int, bid: int, bought: int, behind: int, scope: Scope) -> Term:
    """`bought` are its extra subplots, and `behind` how many Troops points the enemy has more."""
    terms = [figure("TV a side" if bid == tv else f"its bid, in place of {tv}", bid, mark="rule")]
    if bought:
        # The book's rule charges on the TV a side, and its example on the bid.
        price = _share(counted(bought, "extra subplot"), "extra_subplot", bought, bid, scope)
        terms.append(_off(price if bid == tv else price._replace(mark="assumed")))
    if behind > 0:
        what = f"{counted(behind, 'point')} behind in Troops"
        terms.append(_off(_share(what, "troop_advantage", behind, tv, scope)))
    left = at_least(total("what is left", terms), 0, "assumed")
    return round_down(f"{colour}'s budget", left, "assumed")


def allowance(colour: str, tv: int, points: int, scope: Scope) -> Term:
    each = _share(f"{counted(points, 'point')} in Support", "support_allowance", points, tv, scope)
    return total(f"{colour}'s Support allowance, out of its budget", [each], "assumed")


def intelligence(tv: int, rerolls: int, secrets: int, scope: Scope) -> Exact:
    return share("dice_reroll", rerolls, tv, scope) + share(
        "intelligence_asset", secrets, tv, scope
    )


def for_a_hero(bid: int, scope: Scope) -> int:
    """What the subplot pays: its own price, even if it was free (assumed)."""
    return floor(share("extra_subplot", 1, bid, scope))


def bid_step(tv: int, scope: Scope) -> Exact:
    is_small = tv <= scope.rules.coefficients("scenario")["small_game"].value
    return limit_of("bid_step_small" if is_small else "bid_step_large", scope)
