"""Kill rates: how many such targets a strike, or a turn of fire, puts out in the long run."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import dice, strikes
from gkdsl.games.gear_krieg.combat.book import Book
from gkdsl.games.gear_krieg.combat.casualties import Men
from gkdsl.games.gear_krieg.combat.dice import Result
from gkdsl.games.gear_krieg.combat.strikes import Strike
from gkdsl.games.gear_krieg.combat.systems import FATAL_COUNTERS, Condition, Systems
from gkdsl.games.gear_krieg.combat.target import Hull, Target
from gkdsl.games.gear_krieg.combat.volleys import Volley
from gkdsl.games.interface import Scope

_Hits = Sequence[tuple[Result, float]]


class Option(NamedTuple):
    volley: Volley
    cost: int  # in actions
    most: float  # actions a turn, for its ammunition to last and its weapons to be ready


class Rates:
    def __init__(self, scope: Scope) -> None:
        self.book = scope.once(Book)
        self._systems = Systems(scope.rules, follows_movement=False)
        self.of_strike = lru_cache(maxsize=100_000)(self._of_strike)
        self._wear = lru_cache(maxsize=1000)(self._work_out_wear)

    def of_volley(self, volley: Volley, target: Target) -> float:
        return sum([self.of_strike(strike, target) for strike in volley.strikes])

    def _of_strike(self, strike: Strike, target: Target) -> float:
        hits, body = dice.hits(strike.attack, target.roll), target.body
        if isinstance(body, Men):
            whole = max((*body.tracks, body.hero)) if strike.hits_everyone else body.stamina
            return sum(p * min(1, _all_damage(strike, hit, target) / whole) for hit, p in hits)
        # Each turn of burning counts as a strike of its own.
        later: dict[int, list[tuple[Result, float]]] = defaultdict(list)
        for hit, chance in hits if strike.lingers else ():
            for turn, burn in enumerate(strikes.afterwards(strike, hit)):
                later[turn].append((burn, chance))
        kills = sum(self._on_hull(strike, h, target, body) for h in (hits, *later.values()))
        # However long it burns, a hit destroys its target only once.
        return min(kills, sum(chance for _, chance in hits)) if later else kills

    def _on_hull(self, strike: Strike, hits: _Hits, target: Target, hull: Hull) -> float:
        """One over the strikes that it takes. Armor wears down; each systems roll starts afresh."""
        damages = sorted([(strikes.damage(strike, hit, target), p) for hit, p in hits])
        sizes = [damage for damage, _ in damages]
        at_least = [*accumulate([p for _, p in reversed(damages)], initial=0.0)][::-1]
        armor = strikes.armor_against(strike, hull)
        wear, counts = self._wear(hull.condition, strike.aim, strike.systems_rolls)
        last = FATAL_COUNTERS - 1 if counts else hull.armor - 1
        needed = [0.0] * (last + 1)
        if not any(at_least[bisect_left(sizes, armor * multiple)] for multiple, _, _ in wear):
            return 0
        for worn in range(last, -1, -1):
            now = armor if counts else max(1, armor - worn)
            total, leaves, worse = 1.0, 0.0, 0.0
            for multiple, step, survives in wear:
                chance = at_least[bisect_left(sizes, now * multiple)] - worse
                worse += chance
                if counts and worn + step > last:
                    leaves += chance
                elif step and worn < last:
                    total += chance * survives * needed[min(last, worn + step)]
                    leaves += chance
                else:
                    leaves += chance * (1 - survives)
            if leaves <= 0:
                return 0
            needed[worn] = total / leaves
        return 1 / needed[0]

    def _work_out_wear(
        self, condition: Condition, aim: str | None, rolls: int
    ) -> tuple[list[tuple[int, int, float]], bool]:
        """From the worst harm: its multiple, the armor or counters lost, the chance to survive."""
        systems, harms = self._systems, self.book.harms[::-1]
        counters = [systems.counters(harm.effect) for harm in harms]
        out = (systems.after(condition, h.effect, h.name, aim, rolls).get(None, 0) for h in harms)
        steps = counters if any(counters) else [harm.armor_loss for harm in harms]
        each = zip(harms, steps, out, strict=True)
        return [(harm.multiple, step, 1 - gone) for harm, step, gone in each], any(counters)


def _all_damage(strike: Strike, hit: Result, target: Target) -> int:
    return sum(strikes.damage(strike, h, target) for h in (hit, *strikes.afterwards(strike, hit)))


def simplest(target: Target) -> Target:
    """An equal target for these sums, so that more of them are shared."""
    roll, body = target.roll, target.body
    if roll.skill and not any(dice.totals(roll)):
        roll = roll._replace(modifier=dice.HOPELESS)
    if isinstance(body, Hull):
        body = body._replace(condition=body.condition._replace(mp=0))
    return target._replace(roll=roll, body=body)


def option(volley: Volley, actions: int, turns: int) -> Option:
    cost = volley.actions + volley.reload
    most = actions - volley.set_up / turns
    for use in volley.uses:
        if interval := max(use.ammo * turns, use.turns):
            most = min(most, cost / interval)
    return Option(volley, cost, most)


def best_use(best_first: Sequence[tuple[float, Option]], actions: int) -> float:
    """The most kills a turn that a team can keep up. Each option comes with its kills an action."""
    if not best_first or not best_first[0][0]:
        return 0
    if best_first[0][1].most >= actions:
        return best_first[0][0] * actions
    by_weapon: dict[tuple[str, ...], list[tuple[float, float]]] = defaultdict(list)
    for each, (volley, _, most) in best_first:
        by_weapon[tuple([use.weapon for use in volley.uses])].append((most, most * each))
    # Each weapon gives less for each further action, so the best are taken first.
    slopes = [slope for points in by_weapon.values() for slope in _slopes(points)]
    kills, left = 0.0, float(actions)
    for each, length in sorted(slopes, reverse=True):
        kills += each * min(left, length)
        left = max(0, left - length)
    return kills


def _slopes(points: list[tuple[float, float]]) -> Iterable[tuple[float, float]]:
    """The upper edge of the points, from the origin: each piece's slope and its width."""
    x = y = 0.0
    while rising := [((b - y) / (a - x), a, b) for a, b in points if a > x and b > y]:
        slope, a, b = max(rising)
        yield slope, a - x
        x, y = a, b
