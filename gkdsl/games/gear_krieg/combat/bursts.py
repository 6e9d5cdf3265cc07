"""Bursts and linked sets: the choices of fire that odds, worth and the price all consider."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from gkdsl.model.numbers import Exact

T = TypeVar("T")

# Past this ROF, a burst is tried only at its full length.
SHORTER_BURSTS = 10


def burst_rounds(rof: int, is_rockets: bool, rounds_per_point: int) -> int:
    if not rof:
        return 1
    return 2**rof if is_rockets else rof * rounds_per_point


def linked_sets(
    lines: Sequence[Sequence[T]], limits: Callable[[T], tuple[int, Exact | float]]
) -> Iterator[list[T]]:
    """The ways to fire one arc's linked weapons together. Each line has its bursts, shortest first.

    `limits` gives a burst's actions, and the turns between its uses. A set need not wait for a
    weapon that is slower than the rest, or has less ammunition.
    """
    for step in range(max(map(len, lines))):
        bursts = [line[min(step, len(line) - 1)] for line in lines]
        needs = [limits(burst) for burst in bursts]
        sets = {
            tuple([n for n, need in enumerate(needs) if need[0] <= actions and need[1] <= turns])
            for actions in {need[0] for need in needs}
            for turns in {need[1] for need in needs}
        }
        yield from ([bursts[n] for n in numbers] for numbers in sorted(sets) if numbers)
