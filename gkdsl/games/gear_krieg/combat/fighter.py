"""A unit made ready to meet any enemy, at each range and from each direction."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from gkdsl.games.gear_krieg.combat import attacker, melee, ranges, target, volleys
from gkdsl.games.gear_krieg.combat.firing import Firing
from gkdsl.games.gear_krieg.combat.rates import Rates, best_use
from gkdsl.games.gear_krieg.combat.sides import side
from gkdsl.games.gear_krieg.combat.situation import Situation
from gkdsl.games.gear_krieg.combat.target import Target
from gkdsl.games.gear_krieg.combat.volleys import Plan
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import MissingFigures

# For an enemy in each direction: the side that he hits, and the arcs that bear on him.
_DIRECTIONS = {
    "ahead": ("front", {"T", "F", "FF"}),
    "beside": ("front", {"T", "F"}),
    "flank": ("flank", {"T", "Rr"}),
    "rear": ("rear", {"T", "Rr"}),
}
_FOUGHT_WITH = ("weapon", "ammo", "perks", "flaws", "troopers", "equipment", "actions")


def shares(group: str, scope: Scope) -> dict[str, float]:
    weights = scope.rules.coefficients(group)
    whole = sum(weight.value for weight in weights.values())
    return {name: float(weight.value / whole) for name, weight in weights.items()}


class Fighter:
    """It moves at Combat speed, as `odds` has it. A gun stands still."""

    def __init__(self, unit: Vehicle | Gun | Squad, scope: Scope) -> None:
        self._rates, need = scope.once(Rates), MissingFigures()
        self._turns = int(scope.rules.coefficients("worth")["turns"].value)
        speed = "stationary" if isinstance(unit, Gun) else "combat"
        at = Situation(attacker_speed=speed, turns=self._turns)
        ours, book = side(unit, None, None, need, scope), self._rates.book
        self._firing = Firing(ours, at, False, book)
        self._shots = [*attacker.shots(ours, at, book), *melee.blows(ours, book)]
        self._plans = cache(self._work_out_plans)
        self._targets: dict[Target, float] = defaultdict(float)
        self._bearing: dict[frozenset[str], float] = defaultdict(float)
        arcs = {shot.arc for shot in self._shots}
        modes = target.speeds(unit) if isinstance(unit, Vehicle) else [None]
        for direction, share in shares("worth_arcs", scope).items():
            arc, bearing = _DIRECTIONS[direction]
            ways = (target.target(ours, at._replace(arc=arc, mode=m), need, book) for m in modes)
            self._targets[max(ways, key=lambda way: way.roll.modifier)] += share
            for hand in ("L", "Rt"):
                self._bearing[frozenset(arcs & {*bearing, hand})] += share / 2
        need.lacks(*_unknown(unit))
        if not need.missing:
            need.lacks(*(f"{shot.lost[0]} of {shot.name}" for shot in self._shots if shot.lost))
        self.missing = need.missing

    def _work_out_plans(self, distance: int, on_infantry: bool) -> list[Plan]:
        at, book = self._firing.at._replace(range=distance), self._rates.book
        bands = ((shot, ranges.band_at(shot, distance, at, book)) for shot in self._shots)
        direct = [shot for shot, band in bands if band and band.name != ranges.ARTILLERY]
        return list(volleys.plans(self._firing._replace(at=at, on_infantry=on_infantry), direct))

    def kill_rate(self, other: "Fighter", distance: int) -> float:
        """Averaged over the directions that each may find the other in."""
        return sum(share * self._against(it, distance) for it, share in other._targets.items())

    def _against(self, enemy: Target, distance: int) -> float:
        best = dict.fromkeys(self._bearing, 0.0)
        for actions, teams in self._plans(distance, enemy.is_infantry):
            rated = [
                [
                    (volley, rate)
                    for volley in team
                    if (rate := self._rates.of_volley(volley, enemy))
                ]
                for team in teams
            ]
            for arcs in best:
                able = ([pair for pair in team if pair[0].arc in arcs] for team in rated)
                kills = sum([best_use(team, actions, self._turns) for team in able if team])
                best[arcs] = max(best[arcs], kills)
        return sum(self._bearing[arcs] * kills for arcs, kills in best.items())


def _unknown(unit: Vehicle | Gun | Squad) -> Iterator[str]:
    for path in unit.unknown:
        if path.startswith((*_FOUGHT_WITH, "fire_control")) and not path.endswith(("name", "role")):
            yield path
    lines = [unit.line] if isinstance(unit, Gun) else unit.weapons
    for weapon in filter(None, (line.weapon for line in lines)):
        gaps = (path for path in weapon.unknown if path.startswith(("range", "traits")))
        yield from (f"{path} of weapon {weapon.id}" for path in gaps)
