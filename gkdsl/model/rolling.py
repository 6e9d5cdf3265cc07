"""Dice that can be rolled again alike, and what a roll writes into a record."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from gkdsl.model.diagnostic import Refusal
from gkdsl.model.record import Record

Spot = tuple[str, int]  # a field, and which of its entries


class Dice(NamedTuple):
    """Each die rests on the seed and on what it is for alone, so fixing one moves no other."""

    seed: int
    fixed: Mapping[Spot, Sequence[int]] = {}

    def die(self, spot: Spot, sides: int, number: int = 0, within: str = "") -> int:
        if number >= len(given := self.fixed.get(spot, ())):
            # Of its methods, only `random` is sure to stay the same in later Pythons.
            chance = Random(f"{self.seed} {within} {spot[0]} {spot[1]} {number}").random()
            return 1 + int(chance * sides)
        if not 1 <= given[number] <= sides:
            message = (
                f"The die for `{spot[0]}` runs from 1 to {sides}, so it cannot be {given[number]}."
            )
            raise Refusal("out-of-range", message)
        return given[number]


class Rolled(NamedTuple):
    """A field's value or, in a list, a new entry or what an old one lacked."""

    record: Record
    field: str
    value: Any
    entry: int | None = None  # the old one's number
