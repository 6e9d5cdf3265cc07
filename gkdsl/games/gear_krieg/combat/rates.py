"""Kill rates: how many such targets a strike, or a turn of fire, puts out in the long run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from gkdsl.games.gear_krieg.combat import dice, strikes
from gkdsl.games.gear_krieg.combat.book import Book
from gkdsl.games.gear_krieg.combat.casualties import Men
from gkdsl.games.gear_krieg.combat.dice import Result
from gkdsl.games.gear_krieg.combat.strikes import Strike
from gkdsl.games.gear_krieg.combat.systems import FATAL_COUNTERS, Condition
from gkdsl.games.gear_krieg.combat.target import Hull, Target
from gkdsl.games.gear_krieg.combat.volleys import Volley
from gkdsl.games.interface import Scope

_Hits = Sequence[tuple[Result, float]]


class Rates:
    def __init__(self, scope: Scope) -> None:
        self.book = scope.once(Book)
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
        return min(1, sum(self._on_hull(strike, h, target, body) for h in (hits, *later.values())))

    def _on_hull(self, strike: Strike, hits: _Hits, target: Target, hull: Hull) -> float:
        """One over the strikes that it takes. Armor wears down; each systems roll starts afresh."""
        damages = sorted(
            [(strikes.damage(strike, hit, target), p) for hit, p in hits], reverse=True
        )
        harms, armor = self.book.harms, strikes.armor_against(strike, hull)
        if not damages or damages[0][0] < armor * min(harm.multiple for harm in harms):
            return 0
        # Movement plays no part in being put out.
        wear, counts = self._wear(hull.condition._replace(mp=0), strike.aim, strike.systems_rolls)
        last = FATAL_COUNTERS - 1 if counts else hull.armor - 1
        needed = [0.0] * (last + 1)
        for worn in range(last, -1, -1):
            now = armor if counts else max(1, armor - worn)
            total, leaves, place = 1.0, 0.0, 0
            for harm, (step, survives) in zip(reversed(harms), wear, strict=True):
                chance, least = 0.0, now * harm.multiple
                while place < len(damages) and damages[place][0] >= least:
                    chance += damages[place][1]
                    place += 1
                if step and worn < last:
                    total += (
                        chance
                        * survives
                        * needed[min(last, worn + step)]
                        * (not counts or worn + step <= last)
                    )
                    leaves += chance
                else:
                    leaves += chance * (1 if counts and step else 1 - survives)
            if not leaves:
                return 0
            needed[worn] = total / leaves
        return 1 / needed[0]

    def _work_out_wear(
        self, condition: Condition, aim: str | None, rolls: int
    ) -> tuple[list[tuple[int, float]], bool]:
        """From the worst harm: the armor or counters that it costs, and the chance to survive."""
        systems, harms = self.book.systems, self.book.harms[::-1]
        counters = [systems.counters(harm.effect) for harm in harms]
        out = (systems.after(condition, h.effect, h.name, aim, rolls).get(None, 0) for h in harms)
        steps = counters if any(counters) else [harm.armor_loss for harm in harms]
        return [(step, 1 - gone) for step, gone in zip(steps, out, strict=True)], any(counters)


def _all_damage(strike: Strike, hit: Result, target: Target) -> int:
    return sum(strikes.damage(strike, h, target) for h in (hit, *strikes.afterwards(strike, hit)))


def best_use(rated: Iterable[tuple[Volley, float]], actions: int, turns: int) -> float:
    """The most kills a turn that a team can keep up for that many turns."""
    by_weapon: dict[tuple[str, ...], list[tuple[float, float]]] = defaultdict(list)
    for volley, rate in rated:
        cost = volley.actions + volley.reload
        most = (actions - volley.set_up / turns) / cost
        for use in volley.uses:
            most = min(most, 1 / (max(use.ammo * turns, use.turns) or 1e-9))
        if rate and most > 0:
            by_weapon[tuple([use.weapon for use in volley.uses])].append((most * cost, most * rate))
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
