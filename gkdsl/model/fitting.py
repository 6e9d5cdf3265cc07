"""What a game offers for calibration."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gkdsl.model.ledger import Term
from gkdsl.model.numbers import Exact
from gkdsl.model.unit import Unit


class Dial(NamedTuple):
    """A coefficient that a fit may move."""

    name: str  # as the ledgers have it: `group.name`
    default: Exact
    least: float = 0.001
    most: float = 100_000
    # How far it is likely to move: the standard deviation of log(value + offset).
    spread: float = 0.5
    offset: float = 0
    least_cards: int = 1  # it stays as it is unless so many use it
    is_whole: bool = False  # then each value in its range is tried
    # For a row of a table: the dial of the row before it. The fit then moves the step between the
    # two, which keeps its direction, and `least`, `most` and `spread` are of that step.
    follows: str | None = None


class Fitting(NamedTuple):
    noun: str  # what the units are
    formula: str
    ledgers: Mapping[Unit, Term | None]  # each unit's own estimate, or None if it lacks a figure
    dials: Sequence[Dial]
