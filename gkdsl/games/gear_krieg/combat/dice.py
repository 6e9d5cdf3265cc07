"""The opposed roll."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import cache

import icepool

_FUMBLE = 0


@cache
def _skill_roll(skill: int) -> Mapping[int, Fraction]:
    """The highest die, and 1 more for each further 6. Nothing but 1s is a fumble."""
    if skill < 1:
        return {_FUMBLE: Fraction(1)}
    # A 6 adds to the best so far only if that is a 6 already.
    roll = icepool.reduce(
        lambda best, die: best + 1 if min(best, die) >= 6 else max(best, die), [icepool.d6] * skill
    )
    return {_FUMBLE if best == 1 else best: roll.probability(best) for best in roll.outcomes()}


@cache
def margins(
    attack_skill: int, attack_modifier: int, defense_skill: int, defense_modifier: int
) -> Mapping[tuple[bool, int | None], Fraction]:
    """The chance of each result: whether it hits, and its Margin of Success if not below 0."""
    found: dict[tuple[bool, int | None], Fraction] = defaultdict(Fraction)
    for attack, first in _skill_roll(attack_skill).items():
        for defense, second in _skill_roll(defense_skill).items():
            against = 0 if defense == _FUMBLE else max(0, defense + defense_modifier)
            margin = max(0, attack + attack_modifier) - against
            missed = attack == _FUMBLE or margin < 0
            hit = not missed and (margin > 0 or defense == _FUMBLE)
            found[hit, None if missed else margin] += first * second
    return dict(found)
