"""The arithmetic inside the terms of both formulas.

Pricing runs these on exact numbers, and fitting runs them on arrays of floats. So each uses only
operators and `divide`, and never asks what its figures are.
"""

from math import prod
from typing import Any

from gkdsl.model.ledger import divide


def penalty(base: Any, modifier: Any) -> Any:
    return divide(base, base - modifier)


def scaled_power(value: Any, divisor: Any, power: Any) -> Any:
    return divide(value, divisor) ** power


def burst(damage: Any, divisor: Any, rof: Any) -> Any:
    return (divide(damage, divisor) + rof) ** 2


def rounds(count: Any, score: Any, divisor: Any, weight: Any = 1) -> Any:
    return divide(count * weight * score, divisor)


def armor(base: Any, share: Any, reinforcement: Any) -> Any:
    return (base + share * reinforcement) ** 2


def price(times: Any, flat: Any, per_rating: Any = 0, rating: Any = 0) -> Any:
    return times * (flat + per_rating * rating)


def between(low: Any, key: Any, low_key: Any, high_key: Any, high: Any) -> Any:
    return low + divide((high - low) * (key - low_key), high_key - low_key)


def lesser(first: Any, second: Any) -> Any:
    return divide(first + second - abs(first - second), 2)


def immobile_aim(aim: Any, share: Any, least: Any) -> Any:
    """The greater of its share of the aim, and the least that it keeps."""
    return -lesser(-aim * share, -least)


def lingering(margin: Any, share: Any) -> Any:
    """What a hit is multiplied by, if it comes again each turn with 1 less Margin of Success."""
    return 1 + share * (margin - 1)


def on_men(margin: Any, rof: Any, damage: Any, *factors: Any) -> Any:
    return prod((damage, *factors), start=margin + rof)
