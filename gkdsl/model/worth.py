"""What a unit is worth in a fight, in a form that belongs to no game."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from gkdsl.model.cost import Basis
from gkdsl.model.unit import Unit


class Worth(NamedTuple):
    """The price at which it would break even, or else the figures that it lacks."""

    value: float | None
    missing: Sequence[str] = ()
    # The points that it destroys a turn, and the turns it lasts, over the panel's usual ones.
    damage: float = 0
    endurance: float = 0
    remarks: Sequence[str] = ()
    is_armed: bool = True


class Norm(NamedTuple):
    """What is usual for a kind of unit, over a fixed set of them at the prices in force."""

    ratio: float  # the median of worth ÷ price
    # Geometric means, which together describe the usual unit.
    worth: float
    damage: float
    endurance: float


class Line(NamedTuple):
    """Units that a force fields alike. The price and worth are those of one of them."""

    unit: Unit
    times: int
    options: Sequence[str]  # its Quality, and what else the force gives it
    price: int | None
    basis: Basis
    worth: Worth | None  # None for a kind that has no worth


class Point(NamedTuple):
    """A unit on a chart."""

    name: str
    kind: str
    price: int
    fair_price: float
    id: str


class Valuer(Protocol):
    @property
    def panel(self) -> Mapping[Unit, int]:
        """The fixed enemy that every unit is set against, each with its price."""

    @property
    def leaves_out(self) -> Sequence[str]: ...

    def worth(self, unit: Unit) -> Worth | None:
        """None for a kind that has no worth."""

    def trial_worth(self, unit: Unit) -> Worth | None:
        """For an altered unit, which is not the one that the project has under its id."""

    def norm(self, kind: str) -> Norm:
        """For a kind that has a worth."""

    def lines(self, force: Unit) -> Sequence[Line] | None:
        """All that it buys, however deeply nested. None if it is not a force."""

    def kill_rates(self, attacker: Unit, target: Unit) -> Mapping[int, float] | None:
        """Targets put out of action a turn, by range. None unless both have a worth."""
