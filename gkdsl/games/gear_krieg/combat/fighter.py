"""A unit made ready to meet any enemy, at each range and from each direction."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from gkdsl.games.gear_krieg.combat import attacker, melee, ranges, target, volleys
from gkdsl.games.gear_krieg.combat.firing import Firing
from gkdsl.games.gear_krieg.combat.rates import Option, Rates, best_use, option, simplest
from gkdsl.games.gear_krieg.combat.sides import Side, side
from gkdsl.games.gear_krieg.combat.situation import Situation
from gkdsl.games.gear_krieg.combat.target import Hull, Target
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.quality import Quality
from gkdsl.games.gear_krieg.parts.weapons import has
from gkdsl.games.gear_krieg.vehicles.fights import BEARING_ARCS, SIDE_HIT, shares
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import MissingFigures

_FOUGHT_WITH = ("weapon", "ammo", "perks", "flaws", "troopers", "equipment", "fire_control")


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
        lost = (f"{shot.lost[0]} of {shot.name}" for shot in self._waiting.shots if shot.lost)
        self.missing = need.missing or tuple(lost)

    def kill_rate(self, other: "Fighter", distance: int) -> float:
        pairs = (self._advancing, other._waiting), (self._waiting, other._advancing)
        return sum([ours.kill_rate(theirs, distance) for ours, theirs in pairs]) / len(pairs)


class _Stance:
    def __init__(
        self, ours: Side, speed: str, fires_ap: bool, need: MissingFigures, scope: Scope
    ) -> None:
        self._rates, unit = scope.once(Rates), ours.unit
        self._turns = int(scope.rules.coefficients("worth")["turns"].value)
        moved = 0 if speed == "stationary" else None
        at = Situation(attacker_speed=speed, target_moved=moved, turns=self._turns, ap=fires_ap)
        self._firing = Firing(ours, at, False, book := self._rates.book)
        blows = list(melee.blows(ours, book))
        self.shots = [*attacker.shots(ours, at, book), *blows]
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
    ) -> list[tuple[int, list[list[Option]]]]:
        at, book = self._firing.at._replace(range=distance), self._rates.book
        bands = ((shot, ranges.band_at(shot, distance, at, book)) for shot in self.shots)
        direct = [shot for shot, band in bands if band and band.name != ranges.ARTILLERY]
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


def _can_advance(ours: Side) -> bool:
    if isinstance(ours.unit, Vehicle):
        return not ours.is_emplaced and any(target.speeds(ours.unit).values())
    return isinstance(ours.unit, Squad) and bool(ours.unit.movement)


def _unknown(unit: Vehicle | Gun | Squad) -> Iterator[str]:
    for path in unit.unknown:
        is_needed = path.startswith(_FOUGHT_WITH) or path in ("actions", "movement")
        if is_needed and not path.endswith(("name", "role")):
            yield path
    lines = [unit.line] if isinstance(unit, Gun) else unit.weapons
    for weapon in filter(None, (line.weapon for line in lines)):
        gaps = (path for path in weapon.unknown if path.startswith(("range", "traits")))
        yield from (f"{path} of weapon {weapon.id}" for path in gaps)
