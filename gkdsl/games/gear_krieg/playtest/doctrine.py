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
from gkdsl.games.gear_krieg.playtest.support import Missions, best_chance_to_call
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
# It does not move on from a shot that is this share of the one that it would close for.
_WORTH_STAYING = 0.25
_TARGETS_COMPARED = 3
_SPOTS_COMPARED = 5
# Men on foot go after an enemy only if they can be in range after so many moves.
_MOVES_ON_FOOT = 2
# A defender goes no further than about this from his objective, in MU.
_LEASH = 8
# A vehicle that is this many MU ahead of the main body waits for it.
_TOO_FAR_AHEAD = 3
# Passengers get out before an enemy would have this many kills a turn on their vehicle.
_DANGER = 0.5
_CONTACT = 0.3
_CALLERS = 3


class Tactic(NamedTuple):
    """How a unit fights one type of enemy."""

    # The TV that it would destroy in a turn, at each range. Out of reach, nearer is better.
    values: list[float]
    range: int  # that it closes to
    kills: float  # a turn, there
    least_range: int
    speed: str  # at which it fights there
    facing: complex  # that brings its best weapon to bear, for an enemy along the real axis


Ranking = list[tuple[float, UnitInPlay, Tactic]]
# Where a unit goes, if anywhere, how it faces, and any enemy that it has stopped for.
Order = tuple[complex | None, complex, UnitInPlay | None]


class Orders(NamedTuple):
    """What holds for a whole side in a turn."""

    objective: complex
    is_held: bool = False  # a friend is on it
    is_defending: bool = False
    is_unhurt: bool = False
    observer: UnitInPlay | None = None
    main_body: float = 0  # its distance from the objective


class Doctrine:
    def __init__(self, rules: Rulebook, conditions: Conditions) -> None:
        figures = {name: float(it.value) for name, it in rules.coefficients("playtest").items()}
        self._effective, self.good_shot = figures["effective_fire"], figures["good_shot"]
        self._radius = figures["objective_radius"]
        self._conditions, self.tactic = conditions, cache(self._find_tactic)

    def _find_tactic(self, ours: UnitType, armament: Armament, enemy: UnitType) -> Tactic:
        """Of the ranges at which its fire tells, the one where it has the best of the exchange."""
        ranges, theirs = sorted(set(armament.alike_range)), enemy.armament(Losses())
        kills = {start: _kills(armament, "stationary", start, ours, enemy, 0) for start in ranges}
        if (best := max(kills.values())) < _NEGLIGIBLE:
            return Tactic([0.0] * len(armament.alike_range), 0, 0, 0, "stationary", 1)
        values = [
            (kills[start] + _NEGLIGIBLE * best / (distance + 10)) * (enemy.price or 1)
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
                    options.append((dealt / (taken + _LEAST_RISK), distance, speed, dealt))
        most = max(exchange for exchange, *_ in options)
        _, distance, speed, dealt = max(
            (one for one in options if one[0] >= _AS_GOOD * most), key=itemgetter(1, 0)
        )
        least = min(start for start in ranges if kills[start] >= enough)
        arc = max(
            sorted(ours.arcs, key=[*ARC_MIDDLES].index),
            key=lambda arc: _kills(armament, speed, distance, ours, enemy, 0, frozenset([arc])),
        )
        return Tactic(values, distance, dealt, least, speed, ARC_MIDDLES[arc].conjugate())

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

    def target(self, unit: UnitInPlay, ranking: Ranking, speed: str, umpire: Umpire) -> Aim | None:
        """The best of the first few that it can see and hit."""
        best, most, compared, place = None, 0.0, 0, unit.place
        for _, enemy, tactic in ranking:
            at_best = tactic.values[int(abs(enemy.place - place) + 0.5)] * enemy.frailty
            if at_best <= most or at_best <= _NEGLIGIBLE * enemy.type.price or enemy.is_out:
                continue
            aim = attacks.aim(unit, enemy, speed, umpire)
            if aim and aim.kills >= _NEGLIGIBLE:
                riding = enemy.passengers.type.price if enemy.passengers else 0
                if (value := aim.kills * (enemy.type.price + riding or 1)) > most:
                    best, most = aim, value
                if (compared := compared + 1) == _TARGETS_COMPARED:
                    break
        return best

    def best_actions(self, aim: Aim) -> int:
        """The number to declare next turn: what would have been best for this shot."""
        if len(aim.salvos) == 1:
            return 1
        kills = [aim.exposure[salvo] for salvo in aim.salvos]
        return kills.index(max(kills)) + 1

    def is_worth_firing(self, turn: int, choice: Choice, kills: float) -> bool:
        """Ammunition that would not last the game is kept for a good shot."""
        uses_left = choice.often * (self._conditions.turns - turn + 1)
        return kills >= self.good_shot if choice.ammo * uses_left > 1 else kills > 0

    def callers(self, units: Sequence[UnitInPlay]) -> list[UnitInPlay]:
        """The observer, the commander and his deputy: the best callers for their price."""
        radios = [unit for unit in units if unit.type.radio is not None]
        radios.sort(key=lambda unit: -best_chance_to_call(unit.type) / (unit.type.price or 1))
        return radios[:_CALLERS]

    def observer(self, callers: Sequence[UnitInPlay], missions: Missions) -> UnitInPlay | None:
        """The one who stands still to call, if the support is worth half as much as he is."""
        support = sum([type_.price for type_, _ in missions])
        return callers[0] if callers and 2 * support >= callers[0].type.price else None

    def order(self, unit: UnitInPlay, ranking: Ranking, orders: Orders, umpire: Umpire) -> Order:
        mp, place = unit.mp, unit.place
        quarry, tactic = ranking[0][1:] if ranking else (None, None)
        facing = _facing(unit, quarry, tactic) if quarry and tactic else unit.facing
        if not mp or unit.pins:
            return None, facing, None
        if unit.passengers or not unit.armament.shots:
            return unit.station, facing, None
        moves = ceil(max(0, abs(orders.objective - place) - self._radius + 1) / mp)
        turns_left = self._conditions.turns - umpire.turn + 1
        if moves <= turns_left <= moves + 1 and not (orders.is_held and moves):
            way = place - orders.objective
            inside = orders.objective + way / abs(way) * (self._radius - 1.5) if moves else None
            return inside, facing, None
        if unit is orders.observer or unit.is_dug_in or (orders.is_defending and orders.is_unhurt):
            return None, facing, None
        if not (quarry and tactic):
            return unit.station, facing, None
        distance = abs(quarry.place - place)
        if distance <= 2 * tactic.range + 0.5 and not unit.is_at_top_speed:
            aim = self.target(unit, ranking, tactic.speed, umpire)
            its = aim and self.tactic(unit.type, unit.basic_armament, aim.enemy.type)
            if aim and its and aim.kills >= _WORTH_STAYING * its.kills:
                goal = self._hold_range(unit, aim.enemy, its, umpire)
                return goal, _facing(unit, aim.enemy, its), aim.enemy
        if orders.is_defending and abs(quarry.place - orders.objective) > tactic.range + _LEASH:
            return None, facing, None
        is_ahead = abs(orders.objective - place) < orders.main_body - _TOO_FAR_AHEAD
        if is_ahead and unit.type.has_facing and not orders.is_defending:
            return None, facing, None
        if not unit.type.has_facing and distance > tactic.range + _MOVES_ON_FOOT * mp:
            return unit.station, facing, None
        return self._approach(unit, quarry, tactic, umpire), facing, None

    def _approach(
        self, unit: UnitInPlay, quarry: UnitInPlay, tactic: Tactic, umpire: Umpire
    ) -> complex | None:
        look = quarry.place - unit.place or unit.facing * _CONTACT
        distance, toward = abs(look), look / abs(look)
        rounded, hidden = int(distance + 0.5), umpire.field.between(unit.square, quarry.square)
        if rounded < tactic.least_range:
            return quarry.place - toward * tactic.least_range
        is_in_view = hidden <= 1 and hidden + quarry.cover <= quarry.type.detection[rounded]
        nearest = max(min(1, tactic.range), tactic.least_range)
        if rounded > tactic.range or (rounded > nearest and not is_in_view):
            # A whole move, since any move costs it the bonus for standing still.
            wanted = max(nearest, min(tactic.range, distance - unit.mp), _CONTACT)
            return quarry.place - toward * wanted
        return self._hold_range(unit, quarry, tactic, umpire)

    def _hold_range(
        self, unit: UnitInPlay, enemy: UnitInPlay, tactic: Tactic, umpire: Umpire
    ) -> complex | None:
        """It halts or, if it is safer on the move, circles toward the enemy's rear."""
        if tactic.speed == "stationary" or unit.mp < 2:
            return None
        look = enemy.place - unit.place or unit.facing * _CONTACT
        toward, mp = look / abs(look), unit.mp // 2 if tactic.speed == "half" else unit.mp
        hand = 1 if (toward.conjugate() * enemy.facing).imag <= 0 else -1
        turn = acos(min(mp / (2 * abs(look)), 0.5))
        goals = (unit.place + toward * rect(mp, way * turn) for way in (hand, -hand))
        return next((goal for goal in goals if umpire.field.on_land(goal) == goal), None)

    def wants_top_speed(self, unit: UnitInPlay, goal: complex | None) -> bool:
        """For a fight that is three moves away. A vehicle with passengers stays able to stop."""
        is_far = goal is not None and abs(goal - unit.place) >= 2 * unit.top + unit.mp
        return is_far and not unit.passengers

    def should_unload(self, unit: UnitInPlay, enemies: Sequence[UnitInPlay]) -> bool:
        """When it has arrived or been hurt, or when another move would put it in danger."""
        if abs(unit.station - unit.place) < 2 or not (unit.is_unhurt and unit.mp):
            return True
        for enemy in enemies:
            values = self.tactic(enemy.type, enemy.basic_armament, unit.type).values
            value = values[max(0, round(abs(enemy.place - unit.place)) - unit.mp)]
            if value >= _DANGER * (unit.type.price or 1):
                return True
        return False

    def main_body(self, units: Sequence[UnitInPlay], objective: complex) -> float:
        """How far from the objective those that can advance are, on average by TV."""
        able = [
            (unit.type.price or 1, unit.place) for unit in units if unit.mp and unit.armament.shots
        ]
        total = sum([price * abs(place - objective) for price, place in able])
        return total / sum([price for price, _ in able]) if able else 0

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
    salvos = armament.salvos(speed, alike, enemy.is_infantry, arcs or ours.arcs, 0)
    return max([exposure[salvo] for salvo in salvos])


def _facing(unit: UnitInPlay, enemy: UnitInPlay, tactic: Tactic) -> complex:
    look = enemy.place - unit.place
    return look / abs(look) * tactic.facing if look else unit.facing
