"""The doctrine that plays both sides: where a unit goes, and whom it fires at.

It knows the odds, as a good player does. docs/reference/playtest.md has it in words.
"""

from cmath import rect
from collections.abc import Sequence
from functools import cache
from math import acos, ceil
from operator import itemgetter
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.target import Men
from gkdsl.games.gear_krieg.playtest import attacks
from gkdsl.games.gear_krieg.playtest.attacks import Aim
from gkdsl.games.gear_krieg.playtest.unit_types import (
    ARC_MIDDLES,
    Armament,
    Choice,
    Conditions,
    Losses,
    UnitType,
)
from gkdsl.games.gear_krieg.playtest.units import Umpire, UnitInPlay
from gkdsl.rules.rulebook import Rulebook

# Fire that kills less than this in a turn is not worth rolling.
_NEGLIGIBLE = 0.001
# A risk that every range has, so that a unit does not hang back from a harmless enemy.
_LEAST_RISK = 0.02
# An exchange that is this near the best is as good, and is not worth closing for.
_AS_GOOD = 0.85
_TARGETS_COMPARED = 3
_SPOTS_COMPARED = 5
# Men on foot go after an enemy only if they can be in range after so many moves.
_MOVES_ON_FOOT = 2
_CONTACT = 0.3


class Tactic(NamedTuple):
    """How a unit fights one type of enemy."""

    # The TV that it would destroy in a turn, at each range. Out of reach, nearer is better.
    values: list[float]
    range: int  # that it closes to
    least_range: int
    speed: str  # at which it fights there
    facing: complex  # that brings its best weapon to bear, for an enemy along the real axis


class Order(NamedTuple):
    """Where a unit moves to, if anywhere, and the way that it would like to face."""

    goal: complex | None
    facing: complex
    mp: int = 0  # the most that it spends, if not all


Ranking = list[tuple[float, UnitInPlay, Tactic]]


class Doctrine:
    def __init__(self, rules: Rulebook, conditions: Conditions) -> None:
        figures = {name: float(it.value) for name, it in rules.coefficients("playtest").items()}
        self._effective, self.good_shot = figures["effective_fire"], figures["good_shot"]
        self._dismount_range, self._radius = figures["dismount_range"], figures["objective_radius"]
        self._conditions, self.tactic = conditions, cache(self._find_tactic)

    def _find_tactic(self, ours: UnitType, armament: Armament, enemy: UnitType) -> Tactic:
        """Of the ranges at which its fire tells, the one where it has the best of the exchange."""
        ranges, theirs = sorted(set(armament.alike_range)), enemy.armament(Losses())
        kills = {start: _kills(armament, "stationary", start, ours, enemy, 0) for start in ranges}
        if (best := max(kills.values())) < _NEGLIGIBLE:
            return Tactic([0.0] * len(armament.alike_range), 0, 0, "stationary", 1)
        values = [
            (kills[start] + _NEGLIGIBLE * best / (distance + 10)) * max(1, enemy.price)
            for distance, start in enumerate(armament.alike_range)
        ]
        enough = min(self._effective, best / 2)
        ends = {start: distance for distance, start in enumerate(armament.alike_range)}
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
                    options.append((dealt / (taken + _LEAST_RISK), distance, speed))
        most = max(exchange for exchange, _, _ in options)
        _, distance, speed = max(
            (one for one in options if one[0] >= _AS_GOOD * most), key=itemgetter(1, 0)
        )
        least = min(start for start in ranges if kills[start] >= enough)
        arc = max(
            sorted(ours.arcs, key=[*ARC_MIDDLES].index),
            key=lambda arc: _kills(armament, speed, distance, ours, enemy, 0, frozenset([arc])),
        )
        return Tactic(values, distance, least, speed, ARC_MIDDLES[arc].conjugate())

    def ranking(self, unit: UnitInPlay, enemies: Sequence[UnitInPlay]) -> Ranking:
        """The enemies that it can hurt, from the one that it would gain most by firing at."""
        place, ours, armament, found = unit.place, unit.type, unit.basic_armament, []
        last = tactic = None
        for enemy in enemies:
            if not (tactic and enemy.type is last):
                tactic, last = self.tactic(ours, armament, enemy.type), enemy.type
            if value := tactic.values[int(abs(enemy.place - place) + 0.5)]:
                found.append((value * enemy.frailty, enemy, tactic))
        found.sort(key=_first, reverse=True)
        return found

    def target(self, unit: UnitInPlay, ranking: Ranking, umpire: Umpire) -> Aim | None:
        """The best of the first few that it can see and hit."""
        best, most, compared = None, 0.0, 0
        for _, enemy, tactic in ranking:
            at_best = tactic.values[int(abs(enemy.place - unit.place) + 0.5)] * enemy.frailty
            if enemy.is_out or at_best <= max(most, _NEGLIGIBLE * enemy.type.price):
                continue
            aim = attacks.aim(unit, enemy, unit.declared, umpire)
            if aim and aim.kills >= _NEGLIGIBLE:
                riding = enemy.passengers.type.price if enemy.passengers else 0
                if (value := aim.kills * max(1, enemy.type.price + riding)) > most:
                    best, most = aim, value
                if (compared := compared + 1) == _TARGETS_COMPARED:
                    break
        return best

    def actions(self, unit: UnitInPlay, umpire: Umpire) -> int:
        """The number to declare: what would have been best against its last target."""
        best, most, enemy = 1, 0.0, unit.quarry
        for actions in range(1, unit.armament.actions + 1) if enemy else ():
            assert enemy
            if not (aim := attacks.aim(unit, enemy, actions, umpire)):
                break
            if aim.kills > most:
                best, most = actions, aim.kills
        return best

    def is_worth_firing(self, turn: int, choice: Choice, kills: float) -> bool:
        """Ammunition that would not last the game is kept for a good shot."""
        uses_left = choice.often * (self._conditions.turns - turn + 1)
        is_scarce = any(use.ammo * uses_left > 1 for use in choice.volley.uses)
        return kills >= self.good_shot if is_scarce else kills > 0

    def order(
        self, unit: UnitInPlay, ranking: Ranking, objective: complex, is_held: bool, umpire: Umpire
    ) -> Order:
        """`is_held` says whether a friend is on the objective."""
        quarry, tactic = ranking[0][1:] if ranking else (None, None)
        look = (quarry.place if quarry else unit.place + unit.facing) - unit.place or unit.facing
        facing = look / abs(look) * (tactic.facing if tactic else 1)
        if not unit.mp or unit.pins:
            return Order(None, facing)
        if unit.passengers:
            return Order(unit.station, facing)
        if not unit.armament.shots:
            return Order(unit.station, facing)
        gap = abs(objective - unit.place) - self._radius + 1
        moves, turns_left = ceil(max(0, gap) / unit.mp), self._conditions.turns - umpire.turn + 1
        if moves <= turns_left <= moves + 1 and not (is_held and moves):
            return Order(unit.station if moves else None, facing)
        if unit.is_waiting:
            return Order(None, facing)
        if not (quarry and tactic):
            return Order(unit.station, facing)
        distance = abs(look)
        if unit.type.way == "infantry" and distance > tactic.range + _MOVES_ON_FOOT * unit.mp:
            return Order(unit.station, facing)
        return self._approach(unit, quarry, tactic, facing, umpire)

    def _approach(
        self, unit: UnitInPlay, quarry: UnitInPlay, tactic: Tactic, facing: complex, umpire: Umpire
    ) -> Order:
        look = quarry.place - unit.place or unit.facing * _CONTACT
        distance, toward = abs(look), look / abs(look)
        if not tactic.least_range <= (rounded := int(distance + 0.5)) <= tactic.range:
            wanted = tactic.range if rounded > tactic.range else tactic.least_range
            return Order(quarry.place - toward * max(wanted, _CONTACT), facing)
        field = umpire.field
        hidden = field.between(unit.square, quarry.square)
        is_seen = (
            hidden + field.terrain(quarry.square).obscurement <= quarry.type.detection[rounded]
        )
        nearest = max(1, tactic.least_range)
        if (hidden > 1 or not is_seen) and rounded > nearest:
            return Order(quarry.place - toward * max(nearest, distance - unit.mp), facing)
        if tactic.speed == "stationary" or unit.mp < 2:
            return Order(None, facing)
        # It is safer on the move, so it circles toward the enemy's rear.
        mp = unit.mp // 2 if tactic.speed == "half" else unit.mp
        hand = 1 if (toward.conjugate() * quarry.facing).imag <= 0 else -1
        turn = acos(min(mp / (2 * distance), 0.5))
        goals = [unit.place + toward * rect(mp, way * turn) for way in (hand, -hand)]
        return Order(next((g for g in goals if field.on_land(g) == g), None), facing, mp)

    def should_unload(self, unit: UnitInPlay, enemies: Sequence[UnitInPlay]) -> bool:
        """When it has arrived, has been hurt or cannot move, or when an enemy is near."""
        if abs(unit.station - unit.place) < 2 or unit.wear[0] or not unit.mp:
            return True
        return any(abs(one.place - unit.place) <= self._dismount_range for one in enemies)

    def spot(self, middle: complex, spread: complex, watched: complex, umpire: Umpire) -> complex:
        """A place near the middle that has cover, and a view of the place that is watched."""
        field, random, found = umpire.field, umpire.random, []
        goal = field.square(field.on_land(watched))
        for _ in range(_SPOTS_COMPARED):
            offset = complex((2 * random() - 1) * spread.real, (2 * random() - 1) * spread.imag)
            square = field.square(place := field.on_land(middle + offset))
            found.append((field.terrain(square).obscurement - field.between(square, goal), place))
        return max(found, key=_first)[1]


_first = itemgetter(0)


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
    exposure, alike = enemy.exposure("front", moved, (0, men)), armament.alike_range[distance]
    salvos = (
        armament.salvo(speed, alike, enemy.fresh.is_infantry, actions, arcs or ours.arcs, 0)
        for actions in range(1, armament.actions + 1)
    )
    return max([exposure[salvo] for salvo in salvos])
