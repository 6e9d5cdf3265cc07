"""Kill rates: how many of a target a unit puts out of action in a turn, in the long run."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import attack_roll, dice, shots, target, volleys
from gkdsl.games.gear_krieg.combat.attack_roll import AttackRoll, Firing
from gkdsl.games.gear_krieg.combat.dice import AttackResult
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation, side
from gkdsl.games.gear_krieg.combat.systems import FATAL_COUNTERS, Condition, Systems
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.combat.target import Hull, Men, Target
from gkdsl.games.gear_krieg.combat.volleys import Volley
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.quality import Quality
from gkdsl.games.gear_krieg.parts.weapons import has
from gkdsl.games.gear_krieg.vehicles.arcs import BEARING_ARCS, SIDE_HIT, shares
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import MissingFigure, MissingFigures

_Hits = Sequence[tuple[AttackResult, float]]
_FOUGHT_WITH = ("weapon", "ammo", "perks", "flaws", "troopers", "equipment", "fire_control")


class FiringOption(NamedTuple):
    volley: Volley
    cost: int  # in actions
    most: float  # actions a turn, for its ammunition to last and its weapons to be ready


class Rates:
    def __init__(self, scope: Scope) -> None:
        self.book = scope.once(CombatTables)
        self._systems = Systems(scope.rules, follows_movement=False)
        self.of_strike = lru_cache(maxsize=100_000)(self._of_strike)
        self._wear = lru_cache(maxsize=1000)(self._work_out_wear)

    def of_volley(self, volley: Volley, target: Target) -> float:
        return sum([self.of_strike(strike, target) for strike in volley.strikes])

    def _of_strike(self, strike: AttackRoll, target: Target) -> float:
        hits, body = dice.hits(strike.attack, target.roll), target.body
        if isinstance(body, Men):
            whole = max((*body.tracks, body.hero)) if strike.hits_everyone else body.stamina
            return sum(p * min(1, _all_damage(strike, hit, target) / whole) for hit, p in hits)
        # Each turn of burning counts as a strike of its own.
        later: dict[int, list[tuple[AttackResult, float]]] = defaultdict(list)
        for hit, chance in hits if strike.lingers else ():
            for turn, burn in enumerate(attack_roll.afterwards(strike, hit)):
                later[turn].append((burn, chance))
        kills = sum(self._on_hull(strike, h, target, body) for h in (hits, *later.values()))
        # However long it burns, a hit destroys its target only once.
        return min(kills, sum(chance for _, chance in hits)) if later else kills

    def _on_hull(self, strike: AttackRoll, hits: _Hits, target: Target, hull: Hull) -> float:
        """One over the strikes that it takes. Armor wears down; each systems roll starts afresh."""
        damages = sorted([(attack_roll.damage(strike, hit, target), p) for hit, p in hits])
        sizes = [damage for damage, _ in damages]
        at_least = [*accumulate([p for _, p in reversed(damages)], initial=0.0)][::-1]
        armor = attack_roll.armor_against(strike, hull)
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


def _all_damage(strike: AttackRoll, hit: AttackResult, target: Target) -> int:
    return sum(
        attack_roll.damage(strike, h, target) for h in (hit, *attack_roll.afterwards(strike, hit))
    )


def simplest(target: Target) -> Target:
    """An equal target for these sums, so that more of them are shared."""
    roll, body = target.roll, target.body
    if roll.skill and not any(dice.totals(roll)):
        roll = roll._replace(modifier=dice.HOPELESS)
    if isinstance(body, Hull):
        body = body._replace(condition=body.condition._replace(mp=0))
    return target._replace(roll=roll, body=body)


def option(volley: Volley, actions: int, turns: int) -> FiringOption:
    cost = volley.actions + volley.reload
    most = actions - volley.set_up / turns
    if interval := volley.interval(turns):
        most = min(most, cost / interval)
    return FiringOption(volley, cost, most)


def best_use(best_first: Sequence[tuple[float, FiringOption]], actions: int) -> float:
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


def float_shares(scope: Scope, group: str) -> dict[str, float]:
    return {name: float(share) for name, share in shares(scope.rules, group).items()}


class Fighter:
    """In half its fights it advances on a still enemy, and in the rest it waits for one."""

    def __init__(
        self,
        unit: Vehicle | Gun | Squad,
        scope: Scope,
        level: Quality | None = None,
        hero: Hero | None = None,
        fires_ap: bool = False,
    ) -> None:
        need = MissingFigures()
        ours = side(unit, level, hero, need, scope)
        self._advancing = _Stance(ours, "combat", fires_ap, need, scope)
        self._waiting = _Stance(ours, "stationary", fires_ap, need, scope)
        self.is_armed = bool(self._waiting.shots)
        need.lacks(*_unknown(unit))
        lost = (MissingFigure(shot.lost[0], shot.name) for shot in self._waiting.shots if shot.lost)
        self.missing = need.missing or tuple(lost)

    def kill_rate(self, other: "Fighter", distance: int) -> float:
        pairs = (self._advancing, other._waiting), (self._waiting, other._advancing)
        return sum([ours.kill_rate(theirs, distance) for ours, theirs in pairs]) / len(pairs)


class _Stance:
    def __init__(
        self, ours: Combatant, speed: str, fires_ap: bool, need: MissingFigures, scope: Scope
    ) -> None:
        self._rates, unit = scope.once(Rates), ours.unit
        self._turns = int(scope.rules.coefficients("worth")["turns"].value)
        moved = 0 if speed == "stationary" else None
        at = Situation(attacker_speed=speed, target_moved=moved, turns=self._turns, ap=fires_ap)
        self._firing = Firing(ours, at, False, book := self._rates.book)
        blows = list(shots.blows(ours, book))
        self.shots = [*shots.available_shots(ours, at, book), *blows]
        if speed != "stationary" and not _can_advance(ours):
            self.shots = []
        elif speed != "stationary" and self._firing.on_foot:
            self.shots = [shot for shot in self.shots if not has(shot.traits, "heavy")]
        self._plans, self._against = cache(self._work_out_plans), cache(self._work_out_rate)
        self._targets: dict[Target, float] = defaultdict(float)
        self._bearing: dict[frozenset[str], float] = defaultdict(float)
        arcs = {shot.arc for shot in self.shots}
        modes = target.speeds(unit) if isinstance(unit, Vehicle) else [None]
        for direction, share in scope.once(float_shares, "worth_arcs").items():
            arc, bearing = SIDE_HIT[direction], BEARING_ARCS[direction]
            ways = (target.target(ours, at._replace(arc=arc, mode=m), need, book) for m in modes)
            best = simplest(max(ways, key=lambda way: way.roll.modifier))
            self._targets[_with_limbs(best) if blows else best] += share
            for hand in ("L", "Rt"):
                self._bearing[frozenset(arcs & {*bearing, hand})] += share / 2

    def kill_rate(self, other: "_Stance", distance: int) -> float:
        """Averaged over the directions that each may find the other in."""
        return sum([share * self._against(it, distance) for it, share in other._targets.items()])

    def _work_out_plans(
        self, distance: int, on_infantry: bool
    ) -> list[tuple[int, list[list[FiringOption]]]]:
        at, book = self._firing.at._replace(range=distance), self._rates.book
        bands = ((shot, shots.band_at(shot, distance, at, book)) for shot in self.shots)
        direct = [shot for shot, band in bands if band and band.name != shots.ARTILLERY]
        firing = self._firing._replace(at=at, on_infantry=on_infantry)
        return [
            (actions, [[option(v, actions, self._turns) for v in team] for team in teams])
            for actions, teams in (volleys.plans(firing, direct) if direct else ())
        ]

    def _work_out_rate(self, enemy: Target, distance: int) -> float:
        best, rate = dict.fromkeys(self._bearing, 0.0), self._rates.of_volley
        for actions, teams in self._plans(distance, enemy.is_infantry):
            rated = [
                sorted([(rate(o.volley, enemy) / o.cost, o) for o in team], key=lambda p: -p[0])
                for team in teams
            ]
            for arcs in best:
                able = [[pair for pair in team if pair[1].volley.arc in arcs] for team in rated]
                best[arcs] = max(best[arcs], sum([best_use(team, actions) for team in able]))
        return sum([self._bearing[arcs] * kills for arcs, kills in best.items()])


def _with_limbs(walker: Target) -> Target:
    """They count as a weapon. Otherwise its first gun would only give it a way to be put out."""
    if not isinstance(hull := walker.body, Hull):
        return walker
    armed = hull.condition._replace(weapons=hull.condition.weapons + 1)
    return walker._replace(body=hull._replace(condition=armed))


def _can_advance(ours: Combatant) -> bool:
    if isinstance(ours.unit, Vehicle):
        return not ours.is_emplaced and any(target.speeds(ours.unit).values())
    return isinstance(ours.unit, Squad) and bool(ours.unit.movement)


def _unknown(unit: Vehicle | Gun | Squad) -> Iterator[MissingFigure | str]:
    for path in unit.unknown:
        is_needed = path.startswith(_FOUGHT_WITH) or path in ("actions", "movement")
        if is_needed and not path.endswith(("name", "role")):
            yield path
    lines = [unit.line] if isinstance(unit, Gun) else unit.weapons
    for weapon in filter(None, (line.weapon for line in lines)):
        gaps = (path for path in weapon.unknown if path.startswith(("range", "traits")))
        yield from (MissingFigure(path, weapon.id, "weapon") for path in gaps)
