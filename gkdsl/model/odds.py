"""Exact chances, as a table that belongs to no game."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple


class Option(NamedTuple):
    """A flag of `gkdsl odds`. With neither `choices` nor `most`, it is a switch."""

    flag: str
    help: str
    choices: Sequence[str] = ()
    most: int | None = None
    least: int = 0
    repeats: bool = False

    @property
    def key(self) -> str:
        return self.flag.replace("-", "_")


class Odds(NamedTuple):
    title: str
    settings: Mapping[str, Any]
    keys: Sequence[str]  # the columns that say which shot a row is
    outcomes: Sequence[str]  # the columns whose chances add up to 1
    rows: Sequence[Mapping[str, str | int | Fraction]]
    notes: Sequence[str] = ()
    chances: Sequence[str] = ()  # other columns that are chances
    means: Sequence[str] = ()  # columns that are expected values
