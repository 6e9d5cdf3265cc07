"""The arithmetic inside the estimate's terms.

Pricing runs these on exact numbers, and fitting runs them on arrays of floats. So each uses only
operators and `over`, and never asks what its figures are.
"""

from typing import Any

from gkdsl.model.ledger import over


def penalty(base: Any, modifier: Any) -> Any:
    return over(base, base - modifier)


def scaled_power(value: Any, divisor: Any, power: Any) -> Any:
    return over(value, divisor) ** power


def burst(damage: Any, divisor: Any, rof: Any) -> Any:
    return (over(damage, divisor) + rof) ** 2


def rounds(count: Any, score: Any, divisor: Any, weight: Any = 1) -> Any:
    return over(count * weight * score, divisor)


def armor(base: Any, share: Any, reinforcement: Any) -> Any:
    return (base + share * reinforcement) ** 2


def price(times: Any, flat: Any, per_rating: Any = 0, rating: Any = 0) -> Any:
    return times * (flat + per_rating * rating)
