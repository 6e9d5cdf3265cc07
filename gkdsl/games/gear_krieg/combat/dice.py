"""The opposed roll, and the roll to land a shell."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

import icepool

_FUMBLE = 0
# A modifier that makes every total 0.
HOPELESS = -100


class Roll(NamedTuple):
    """With a Skill of None no dice are rolled, and the modifier is the total."""

    skill: int | None
    modifier: int
    is_lucky: bool = False  # a failure is rolled again, once


class Shell(NamedTuple):
    """Fire at a place. The radii are in steps of deviation."""

    threshold: int
    radius: float
    full_radius: float


class AttackDice(NamedTuple):
    roll: Roll
    shell: Shell | None = None
    coax: tuple[Roll, int] | None = None  # an earlier burst, and what its hit adds


class AttackResult(NamedTuple):
    is_hit: bool
    margin: int | None  # None below 0
    is_halved: bool = False


Results = Mapping[AttackResult, Fraction]
MISS = AttackResult(False, None)


@cache
def _best_die(skill: int) -> Mapping[int, Fraction]:
    """The highest die, and 1 more for each further 6. Nothing but 1s is a fumble."""
    # A 6 adds to the best so far only if that is a 6 already.
    roll = icepool.reduce(
        lambda best, die: best + 1 if min(best, die) >= 6 else max(best, die), [icepool.d6] * skill
    )
    return {_FUMBLE if best == 1 else best: roll.probability(best) for best in roll.outcomes()}


@cache
def totals(roll: Roll) -> Mapping[int | None, Fraction]:
    """None is a fumble."""
    if roll.skill is None:
        return {roll.modifier: Fraction(1)}
    found: dict[int | None, Fraction] = defaultdict(Fraction)
    for best, chance in _best_die(roll.skill).items():
        found[None if best == _FUMBLE else max(0, best + roll.modifier)] += chance
    return found


def chance_to_beat(roll: Roll, threshold: int) -> Fraction:
    return sum((p for total, p in totals(roll).items() if (total or 0) > threshold), Fraction())


def deviation(total: int | None, threshold: int) -> int:
    return max(0, threshold - (total or 0))


def _result(attack: int | None, defense: int | None, shell: Shell | None) -> AttackResult:
    if shell and (off := deviation(attack, shell.threshold)):
        return AttackResult(True, 1, off > shell.full_radius) if off <= shell.radius else MISS
    if attack is None:
        return MISS
    margin = attack - (defense or 0)
    if shell:
        return AttackResult(True, max(1, margin))
    return MISS if margin < 0 else AttackResult(margin > 0 or defense is None, margin)


def _tries(attack: AttackDice, defense: Roll) -> Iterator[tuple[AttackResult, Fraction]]:
    """The attacker tries his luck first, and then the defender."""
    first, second = totals(attack.roll), totals(defense)
    for against, chance in second.items():
        results = {total: _result(total, against, attack.shell) for total in first}
        again = sum(first[t] for t in first if not results[t].is_hit) * attack.roll.is_lucky
        for total, result in results.items():
            stands = result.is_hit or not attack.roll.is_lucky
            both = chance * first[total] * (stands + again)
            if result.is_hit and defense.is_lucky:
                yield from ((_result(total, d, attack.shell), both * p) for d, p in second.items())
            else:
                yield result, both


@lru_cache(maxsize=8192)
def results(attack: AttackDice, defense: Roll) -> Results:
    found: dict[AttackResult, Fraction] = defaultdict(Fraction)
    if attack.coax:
        burst, bonus = attack.coax
        hit = sum(p for result, p in results(AttackDice(burst), defense).items() if result.is_hit)
        helped = attack.roll._replace(modifier=attack.roll.modifier + bonus)
        for roll, share in ((helped, hit), (attack.roll, 1 - hit)):
            for result, chance in results(AttackDice(roll, attack.shell), defense).items():
                found[result] += share * chance
        return found
    for result, chance in _tries(attack, defense):
        found[result] += chance
    return found


@lru_cache(maxsize=8192)
def hits(attack: AttackDice, defense: Roll) -> tuple[tuple[AttackResult, float], ...]:
    """The hits, in floats: fractions are too slow for sums over many turns."""
    return tuple((r, float(p)) for r, p in results(attack, defense).items() if r.is_hit and p)
