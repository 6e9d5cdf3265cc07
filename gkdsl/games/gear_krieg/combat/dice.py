"""The opposed roll, and the roll to land a shell."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import TYPE_CHECKING, NamedTuple, TypeVar

if TYPE_CHECKING:
    from icepool import Die

T = TypeVar("T")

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


Hits = Sequence[tuple[AttackResult, float]]  # each with its chance
MISS = AttackResult(False, None)


def _best_so_far(best: int, die: int) -> int:
    """The highest die, and 1 more for each further 6."""
    return best + 1 if min(best, die) >= 6 else max(best, die)


def _total(best: int, roll: Roll) -> int | None:
    """Nothing but 1s is a fumble."""
    return None if best == 1 else max(0, best + roll.modifier)


@cache
def _best_die(skill: int) -> "Die[int]":
    import icepool  # slow to import, and a card needs no odds

    return icepool.reduce(_best_so_far, [icepool.d6] * skill)


@cache
def _ways(roll: Roll) -> Mapping[int | None, int]:
    """The number of ways to roll each total. Whole numbers are exact, and quick."""
    if roll.skill is None:
        return {roll.modifier: 1}
    found: dict[int | None, int] = defaultdict(int)
    for best, ways in _best_die(roll.skill).items():
        found[_total(best, roll)] += ways
    return found


def _chances(ways: Mapping[T, int]) -> dict[T, Fraction]:
    every = sum(ways.values())
    return {outcome: Fraction(number, every) for outcome, number in ways.items()}


def totals(roll: Roll) -> Mapping[int | None, Fraction]:
    """The chance of each total. None is a fumble."""
    return _chances(_ways(roll))


def is_hopeless(roll: Roll) -> bool:
    """Whether it is rolled, and yet always comes to 0."""
    return roll.skill is not None and not any(_ways(roll))


def chance_to_beat(roll: Roll, threshold: int) -> Fraction:
    return sum((p for total, p in totals(roll).items() if (total or 0) > threshold), Fraction())


def deviation(total: int | None, threshold: int) -> int:
    return max(0, threshold - (total or 0))


@lru_cache(maxsize=8192)
def result_of(attack: int | None, defense: int | None, shell: Shell | None) -> AttackResult:
    """What two totals come to. None is a fumble."""
    if shell and (off := deviation(attack, shell.threshold)):
        return AttackResult(True, 1, off > shell.full_radius) if off <= shell.radius else MISS
    if attack is None:
        return MISS
    margin = attack - (defense or 0)
    if shell:
        return AttackResult(True, max(1, margin))
    return MISS if margin < 0 else AttackResult(margin > 0 or defense is None, margin)


def throw(roll: Roll, random: Callable[[], float]) -> tuple[list[int], int | None]:
    """Rolls the dice, and gives them with their total. `random` gives a number below 1."""
    if roll.skill is None:
        return [], roll.modifier
    faces = [int(random() * 6) + 1 for _ in range(roll.skill)]
    return faces, _total(reduce(_best_so_far, faces), roll)


def _tries(attack: AttackDice, defense: Roll) -> Iterator[tuple[AttackResult, int]]:
    """The ways to get each result. The attacker tries his luck first, and then the defender."""
    first, second, shell = _ways(attack.roll), _ways(defense), attack.shell
    # A roll that stands counts once for each way in which a second could have gone.
    attacks = sum(first.values()) if attack.roll.is_lucky else 1
    defenses = sum(second.values()) if defense.is_lucky else 1
    for against, defense_ways in second.items():
        found = [(total, ways, result_of(total, against, shell)) for total, ways in first.items()]
        again = sum(ways for _, ways, it in found if not it.is_hit) if attack.roll.is_lucky else 0
        for total, ways, result in found:
            stands = attacks if result.is_hit or not attack.roll.is_lucky else 0
            both = defense_ways * ways * (stands + again)
            if result.is_hit and defense.is_lucky:
                yield from ((result_of(total, d, shell), both * n) for d, n in second.items())
            else:
                yield result, both * defenses


@lru_cache(maxsize=8192)
def _result_ways(attack: AttackDice, defense: Roll) -> Mapping[AttackResult, int]:
    found: dict[AttackResult, int] = defaultdict(int)
    if attack.coax:
        burst, bonus = attack.coax
        helped = attack.roll._replace(modifier=attack.roll.modifier + bonus)
        first = _result_ways(AttackDice(burst), defense)
        hit = sum(ways for result, ways in first.items() if result.is_hit)
        for roll, share in ((helped, hit), (attack.roll, sum(first.values()) - hit)):
            for result, ways in _result_ways(AttackDice(roll, attack.shell), defense).items():
                found[result] += share * ways
        return found
    for result, ways in _tries(attack, defense):
        found[result] += ways
    return found


def results(attack: AttackDice, defense: Roll) -> Mapping[AttackResult, Fraction]:
    return _chances(_result_ways(attack, defense))


@lru_cache(maxsize=8192)
def hits(attack: AttackDice, defense: Roll) -> Hits:
    """The hits, in floats: fractions are too slow for sums over many turns."""
    found = _result_ways(attack, defense)
    every = sum(found.values())
    return tuple([(it, ways / every) for it, ways in found.items() if it.is_hit and ways])
