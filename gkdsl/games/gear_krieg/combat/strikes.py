"""One roll against a target, and the damage that it does."""

from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.dice import Attack, Result
from gkdsl.games.gear_krieg.combat.target import Hull, Target


class Strike(NamedTuple):
    """Only figures, so that equal weapons share their sums."""

    attack: Attack
    multiplier: int
    rof: int = 0
    hits_everyone: bool = False
    aim: str | None = None
    systems_rolls: int = 1
    lingers: bool = False  # it hits again each turn, with 1 less MoS
    is_from_below: bool = False  # past any added armor
    is_collision: bool = False


def damage(strike: Strike, result: Result, target: Target) -> int:
    margin = result.margin or 0
    if target.is_infantry:
        return (margin + strike.rof) * strike.multiplier // (1 + result.is_halved)
    is_plated = strike.is_collision and isinstance(target.body, Hull) and target.body.has_ram_plate
    return margin * (strike.multiplier + strike.rof) // (1 + (result.is_halved or is_plated))


def afterwards(strike: Strike, result: Result) -> list[Result]:
    """The hits of the turns that follow."""
    margins = range((result.margin or 0) - 1, 0, -1) if strike.lingers else ()
    return [result._replace(margin=margin) for margin in margins]


def armor_against(strike: Strike, hull: Hull, lost: int = 0) -> int:
    weakness = sum(rating for system, rating in hull.weak_points if system == strike.aim)
    return max(1, max(1, hull.armor - lost) + hull.added * (not strike.is_from_below) - weakness)
