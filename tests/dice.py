"""The dice, by plain enumeration, for the tests of combat."""

from collections import Counter
from fractions import Fraction
from itertools import product


def rolls(skill):
    for dice in product(range(1, 7), repeat=skill):
        yield None if set(dice) == {1} else max(dice) + max(0, dice.count(6) - 1)


def enumerate_rolls(skills, attack, defense, outcome):
    counts = Counter()
    for (first, m), (second, n) in product(*(Counter(rolls(s)).items() for s in skills)):
        margin = -1 if first is None else max(0, first + attack)
        margin -= 0 if second is None else max(0, second + defense)
        counts[outcome(margin, margin > 0 or (margin == 0 and second is None))] += m * n
    return {result: Fraction(count, counts.total()) for result, count in counts.items()}


def against_armor(skills, attack, defense, multiplier, armor):
    def outcome(margin, hit):
        levels = ("no_effect", "light", "heavy", "overkill")
        return levels[min(3, margin * multiplier // armor)] if hit else "miss"

    return {k: str(v) for k, v in enumerate_rolls(skills, attack, defense, outcome).items()}
