"""A unit's move: one straight line, with a turn before it and a free one after."""

from cmath import phase, rect
from math import inf, radians

from gkdsl.games.gear_krieg.playtest.battlefield import Terrain
from gkdsl.games.gear_krieg.playtest.umpire import Umpire, shown
from gkdsl.games.gear_krieg.playtest.units import UnitInPlay

_FREE_TURN = radians(60.01)
_HEADINGS = [rect(1, radians(degrees)) for degrees in (0, 30, -30, 60, -60, 90, -90)]
_NEAR_ENOUGH = 0.25


def move(unit: UnitInPlay, goal: complex | None, facing: complex | None, umpire: Umpire) -> bool:
    """Goes toward the goal, and turns toward the facing. Returns whether it may use Top speed."""
    start, mp = unit.place, unit.mp
    way = 0j if goal is None else goal - start
    unit.is_at_top_speed &= unit.top > unit.mp
    if unit.is_at_top_speed:
        mp = unit.top
        if abs(way) <= unit.mp:  # it must spend more than its Combat MP
            way = (way / abs(way) if way else unit.facing) * (unit.mp + 1)
    spent, is_stopped = _drive(unit, way, mp, umpire) if abs(way) > _NEAR_ENOUGH else (0, False)
    # A gun can be turned by hand, but a vehicle that has lost its MP cannot.
    if facing and unit.type.has_facing and (unit.mp or not unit.type.mp) and not is_stopped:
        # With a turret, a long turn on the spot is not worth the bonus for standing still.
        is_worth_it = spent > 0 or "T" not in unit.type.arcs
        spent += _turn(unit, facing, may_pay=spent < mp and is_worth_it)
    unit.moved = max(1, round(abs(unit.place - start))) if unit.place != start else 0
    if not spent:
        unit.speed, unit.turns_still = "stationary", unit.turns_still + 1
        return False
    unit.speed = "top" if unit.is_at_top_speed else "half" if 2 * spent <= unit.mp else "combat"
    unit.leave_position()
    if umpire.is_logging:
        terrain = umpire.field.terrain(unit.square).name
        what = (
            f"moves {unit.moved} MU to {shown(unit.place)} ({terrain})" if unit.moved else "turns"
        )
        compass = f", facing {_compass(unit.facing)}" if unit.type.has_facing else ""
        umpire.log.append(f"{unit} {what} for {spent} MP{compass}.")
    return unit.top > unit.mp and spent >= unit.mp and not is_stopped


def _turn(unit: UnitInPlay, facing: complex, may_pay: bool) -> int:
    """Turns as far toward the facing as it can. Returns the MP that it spent."""
    angle = phase(facing / unit.facing)
    if abs(angle) <= _FREE_TURN or may_pay:
        unit.facing = facing
        return abs(angle) > _FREE_TURN
    unit.facing *= rect(1, _FREE_TURN if angle > 0 else -_FREE_TURN)
    return 0


def _drive(unit: UnitInPlay, way: complex, mp: int, umpire: Umpire) -> tuple[int, bool]:
    """Returns the MP that it spent, and whether dangerous terrain stopped it.

    It goes round bad going, if that gets it nearer. A danger counts as 1 MU further.
    """
    start, type_, best, nearest = unit.place, unit.type, None, inf
    for turn in _HEADINGS:
        heading = way * turn
        turning = type_.has_facing and abs(phase(heading / unit.facing)) > _FREE_TURN
        end, spent, dangers = umpire.field.path(
            start, heading, mp - turning, type_.way, type_.can_swim
        )
        if spent and (gap := abs(start + way - end) + len(dangers)) < nearest:
            best, nearest = (heading, turning, end, spent, dangers), gap
            if turn == 1 and not dangers and spent < abs(end - start) + 1:
                break
    if not best:
        return 0, False
    heading, turning, end, spent, dangers = best
    here, is_stopped = umpire.field.terrain(unit.square), False
    starts_in_danger = type_.has_facing and type_.way in here.dangerous_for
    if starts_in_danger and not _gets_through(unit, "starts in", here, umpire):
        return 0, True
    for place, so_far, terrain in dangers:
        if not _gets_through(unit, "crosses", terrain, umpire):
            end, spent, is_stopped = place, so_far, True
            break
    unit.put(end)
    unit.facing = heading / abs(heading)
    return spent + turning, is_stopped


def _gets_through(unit: UnitInPlay, verb: str, terrain: Terrain, umpire: Umpire) -> bool:
    roll, cost = unit.type.combatant.roll(0), terrain.mp[unit.type.way]
    return (umpire.test(unit, f"{verb} {terrain.name}", roll, cost) or 0) > 0


def _compass(facing: complex) -> str:
    return ("E", "NE", "N", "NW", "W", "SW", "S", "SE")[round(phase(facing) / radians(45)) % 8]
