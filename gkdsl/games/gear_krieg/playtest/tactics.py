"""The range, speed and facing at which one type of unit fights another, from the odds."""

from dataclasses import dataclass
from functools import partial
from operator import itemgetter

from gkdsl.games.gear_krieg.combat.target import Men
from gkdsl.games.gear_krieg.playtest.unit_types import ARC_MIDDLES, Armament, Losses, UnitType

# Fire that kills less than this in a turn is not worth rolling.
NEGLIGIBLE = 0.001
# A risk that every range has, so that a unit does not hang back from a harmless enemy.
_LEAST_RISK = 0.02
# An exchange that is this near the best is as good, and is not worth closing for.
_AS_GOOD = 0.85


@dataclass(slots=True)
class Tactic:
    """How a unit fights one type of enemy."""

    # The TV that it would destroy in a turn, at each range. Out of reach, nearer is better.
    values: list[float]
    range: int  # that it closes to
    kills: float  # a turn, there
    least_range: int
    speed: str  # at which it fights there
    facing: complex  # that brings its best weapon to bear, for an enemy along the real axis
    exchange: float = 0  # the TV that it destroys there, for each that it loses


class Tactics(dict[UnitType, Tactic]):
    """Those of a unit with this armament, against each type of enemy."""

    def __init__(self, effective: float, ours: UnitType, armament: Armament) -> None:
        self._find = partial(_find_tactic, effective, ours, armament)

    def __missing__(self, enemy: UnitType) -> Tactic:
        self[enemy] = tactic = self._find(enemy)
        return tactic


def _find_tactic(effective: float, ours: UnitType, armament: Armament, enemy: UnitType) -> Tactic:
    """Of the ranges at which its fire tells, the one where it has the best of the exchange.

    `effective` is the kills a turn that are worth halting for.
    """
    ranges, theirs = sorted(set(ours.alike_range)), enemy.armament(Losses())
    kills = {start: _kills(armament, "stationary", start, ours, enemy, 0) for start in ranges}
    if (best := max(kills.values())) < NEGLIGIBLE:
        return Tactic([0.0] * len(ours.alike_range), 0, 0, 0, "stationary", 1)
    values = [
        (kills[start] + NEGLIGIBLE * best / (distance + 10)) * (enemy.price or 1)
        for distance, start in enumerate(ours.alike_range)
    ]
    enough = min(effective, best / 2)
    ends = {start: distance for distance, start in enumerate(ours.alike_range)}
    speeds = {"stationary": 0}
    if ours.has_facing and ours.mp > 1:
        speeds |= {"half": ours.mp // 2, "combat": ours.mp}
    options = []
    # It goes into contact only if it can do little from anywhere else.
    apart = [end for start, end in ends.items() if end and kills[start] >= enough]
    for distance in apart or [0]:
        for speed, moved in speeds.items():
            dealt = _kills(armament, speed, distance, ours, enemy, 0)
            taken = _kills(theirs, "stationary", distance, enemy, ours, moved)
            if dealt >= enough:
                options.append((dealt / (taken + _LEAST_RISK), distance, speed, dealt))
    most = max(exchange for exchange, *_ in options)
    exchange, distance, speed, dealt = max(
        (one for one in options if one[0] >= _AS_GOOD * most), key=itemgetter(1, 0)
    )
    least = min(start for start in ranges if kills[start] >= enough)
    arc = max(
        sorted(ours.arcs, key=[*ARC_MIDDLES].index),
        key=lambda arc: _kills(armament, speed, distance, ours, enemy, 0, frozenset([arc])),
    )
    exchange *= (enemy.price or 1) / (ours.price or 1)
    return Tactic(values, distance, dealt, least, speed, ARC_MIDDLES[arc].conjugate(), exchange)


def _kills(
    armament: Armament,
    speed: str,
    distance: int,
    ours: UnitType,
    enemy: UnitType,
    moved: int,
    arcs: frozenset[str] | None = None,
) -> float:
    """Its kills a turn on a fresh enemy's front, with its best number of actions."""
    men = len(enemy.body.tracks) if isinstance(enemy.body, Men) else 0
    exposure, alike = enemy.exposure("front", moved, (0, men)), ours.alike_range[distance]
    salvos = armament.salvos(speed, alike, enemy.is_infantry, arcs or ours.arcs, 0)
    return max([exposure[salvo] for salvo in salvos])
