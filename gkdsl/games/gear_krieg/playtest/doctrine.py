"""The doctrine that plays both sides: where a unit goes, and whom it fires at.

It knows the odds, as a good player does. docs/reference/playtest.md has it in words.
"""

from cmath import rect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import acos, ceil, floor
from operator import itemgetter

from gkdsl.games.gear_krieg.playtest import attacks
from gkdsl.games.gear_krieg.playtest.attacks import Aim
from gkdsl.games.gear_krieg.playtest.support import Missions, best_chance_to_call
from gkdsl.games.gear_krieg.playtest.tactics import NEGLIGIBLE, Tactic, Tactics
from gkdsl.games.gear_krieg.playtest.umpire import Umpire
from gkdsl.games.gear_krieg.playtest.unit_types import Choice, Conditions
from gkdsl.games.gear_krieg.playtest.units import UnitInPlay
from gkdsl.rules.rulebook import Rulebook

# It does not move on from a shot that is this share of the one that it would close for.
_WORTH_STAYING = 0.25
_TARGETS_COMPARED = 3
_SPOTS_COMPARED = 5
# Men on foot go after an enemy only if they can be in range after so many moves.
_MOVES_ON_FOOT = 2
# Nor do they if they would destroy less than this much TV for each that they lose.
_HOPELESS_EXCHANGE = 0.2
# A defender goes no further than about this from his objective, in MU.
_LEASH = 8
# A vehicle that is this many MU ahead of the main body waits for it.
_TOO_FAR_AHEAD = 3
# Passengers get out before an enemy would have this many kills a turn on their vehicle.
_DANGER = 0.5
# In MU: how near it goes for contact, how far inside the objective's edge, and to unload.
_CONTACT, _WELL_INSIDE, _ARRIVED = 0.3, 1.5, 2
_CALLERS = 3
# What a place that a vehicle cannot easily leave counts for, in points of cover.
_BAD_GOING = -5


Ranking = list[tuple[float, UnitInPlay, Tactic]]
# Where a unit goes, if anywhere, how it faces, and any shot that it has stopped for.
Order = tuple[complex | None, complex | None, Aim | None]


@dataclass(slots=True)
class Orders:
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
        self.good_shot, self.objective_radius = figures["good_shot"], figures["objective_radius"]
        self._turns = conditions.turns
        self._tactics = cache(partial(Tactics, figures["effective_fire"]))

    def ranking(self, unit: UnitInPlay, enemies: Sequence[UnitInPlay]) -> Ranking:
        """The enemies that it can hurt, from the one that it would gain most by firing at."""
        place, tactics, found = unit.place, self._tactics(unit.type, unit.basic_armament), []
        for enemy in enemies:
            tactic = tactics[enemy.type]
            if value := tactic.values[floor(abs(enemy.place - place) + 0.5)]:
                found.append((value * enemy.frailty, enemy, tactic))
        found.sort(key=_first, reverse=True)
        return found

    def target(self, unit: UnitInPlay, ranking: Ranking, speed: str, umpire: Umpire) -> Aim | None:
        """The best of the first few that it can see and hit."""
        best, most, compared, place = None, 0.0, 0, unit.place
        for at_best, enemy, tactic in ranking:
            if unit.moved:
                at_best = tactic.values[floor(abs(enemy.place - place) + 0.5)] * enemy.frailty
            if at_best <= most or at_best <= NEGLIGIBLE * enemy.type.price or enemy.is_out:
                continue
            aim = attacks.aim(unit, enemy, speed, umpire)
            if aim and aim.kills >= NEGLIGIBLE:
                riding = enemy.passengers.type.price if enemy.passengers else 0
                if (value := aim.kills * (enemy.type.price + riding or 1)) > most:
                    best, most = aim, value
                if (compared := compared + 1) == _TARGETS_COMPARED:
                    break
        return best

    def reaction(self, unit: UnitInPlay, mover: UnitInPlay, umpire: Umpire) -> Aim | None:
        """A good shot at an enemy who has just moved."""
        values = self._tactics(unit.type, unit.basic_armament)[mover.type].values
        at_best = values[floor(abs(mover.place - unit.place) + 0.5)] * mover.frailty
        if at_best < self.good_shot * mover.type.price:
            return None
        aim = attacks.aim(unit, mover, unit.speed, umpire)
        return aim if aim and aim.kills >= max(self.good_shot, NEGLIGIBLE) else None

    def best_actions(self, aim: Aim) -> int:
        """The number to declare next turn: what would have been best for this shot."""
        if len(aim.salvos) == 1:
            return 1
        kills = [aim.exposure[salvo] for salvo in aim.salvos]
        return kills.index(max(kills)) + 1

    def is_worth_firing(self, turn: int, choice: Choice, kills: float) -> bool:
        """Ammunition that would not last the game is kept for a good shot."""
        uses_left = choice.often * (self._turns - turn + 1)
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
        _, quarry, tactic = ranking[0] if ranking else (0, None, None)
        facing = _facing(unit, quarry, tactic) if quarry and tactic else None
        if not mp or unit.pins:
            return None, facing, None
        if unit.passengers or not unit.armament.shots:
            return unit.station, facing, None
        to_objective = abs(orders.objective - place)
        outside = to_objective - self.objective_radius + 1
        moves = ceil(outside / mp) if outside > 0 else 0
        turns_left = self._turns - umpire.turn + 1
        if moves <= turns_left <= moves + 1 and not (orders.is_held and moves):
            way = place - orders.objective
            inside = (
                orders.objective + way / abs(way) * (self.objective_radius - _WELL_INSIDE)
                if moves
                else None
            )
            return inside, facing, None
        if unit is orders.observer or unit.is_dug_in or (orders.is_defending and orders.is_unhurt):
            return None, facing, None
        if not (quarry and tactic):
            return unit.station, facing, None
        distance = abs(quarry.place - place)
        is_ready = bool(unit.preparing)  # a move would waste what it has spent on a weapon
        if (distance <= 2 * tactic.range + 0.5 or is_ready) and not unit.is_at_top_speed:
            aim = self.target(unit, ranking, tactic.speed, umpire)
            its = aim and self._tactics(unit.type, unit.basic_armament)[aim.enemy.type]
            if aim and its and (is_ready or aim.kills >= _WORTH_STAYING * its.kills):
                goal = self._hold_range(unit, aim.enemy, its, umpire)
                return goal, _facing(unit, aim.enemy, its), aim
        if orders.is_defending and abs(quarry.place - orders.objective) > tactic.range + _LEASH:
            return None, facing, None
        is_ahead = to_objective < orders.main_body - _TOO_FAR_AHEAD
        if is_ahead and unit.type.has_facing and not orders.is_defending:
            return None, facing, None
        is_too_far = distance > tactic.range + _MOVES_ON_FOOT * mp
        if not unit.type.has_facing and (is_too_far or tactic.exchange < _HOPELESS_EXCHANGE):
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

    def should_unload(
        self, unit: UnitInPlay, enemies: Sequence[UnitInPlay], umpire: Umpire
    ) -> bool:
        """When it has arrived, been hurt or been slower than walking, or is seen and in danger."""
        is_slow = not unit.mp or (unit.passengers and unit.moved < unit.passengers.mp)
        if is_slow or abs(unit.station - unit.place) < _ARRIVED or not unit.is_unhurt:
            return True
        for enemy in enemies:
            values = self._tactics(enemy.type, enemy.basic_armament)[unit.type].values
            value = values[max(0, round(abs(enemy.place - unit.place)) - unit.mp)]
            if value >= _DANGER * (unit.type.price or 1) and attacks.is_seen(enemy, unit, umpire):
                return True
        return False

    def main_body(self, units: Sequence[UnitInPlay], objective: complex) -> float:
        """How far from the objective those that can advance are, on average by TV."""
        able = [
            (unit.type.price or 1, unit.place) for unit in units if unit.mp and unit.armament.shots
        ]
        total = sum([price * abs(place - objective) for price, place in able])
        return total / sum([price for price, _ in able]) if able else 0

    def spot(
        self, middle: complex, spread: complex, watched: complex, umpire: Umpire, way: str = ""
    ) -> complex:
        """A place near the middle that has cover, and a view of the place that is watched.

        A vehicle that must move off in that `way` avoids bad going.
        """
        field, random, found = umpire.field, umpire.random, []
        goal = field.square(field.on_land(watched))
        for _ in range(_SPOTS_COMPARED):
            offset = complex((2 * random() - 1) * spread.real, (2 * random() - 1) * spread.imag)
            terrain = field.terrain(square := field.square(place := field.on_land(middle + offset)))
            cover = _BAD_GOING if way and way in terrain.dangerous_for else terrain.obscurement
            found.append((cover - field.between(square, goal), place))
        return max(found, key=_first)[1]


_first = itemgetter(0)


def _facing(unit: UnitInPlay, enemy: UnitInPlay, tactic: Tactic) -> complex | None:
    """In contact, facing does not count."""
    look = enemy.place - unit.place
    return look / abs(look) * tactic.facing if abs(look) >= 0.5 else None
