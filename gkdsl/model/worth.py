"""What a unit is worth in a fight, in a form that belongs to no game."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from gkdsl.model.unit import Unit


class Worth(NamedTuple):
    """The price at which it would break even, or else the figures that it lacks."""

    value: float | None
    missing: Sequence[str] = ()
    # The points that it destroys a turn, and the turns it lasts, over the panel's usual ones.
    damage: float = 0
    endurance: float = 0
    remarks: Sequence[str] = ()


class Point(NamedTuple):
    """A unit on a chart."""

    name: str
    kind: str
    price: int
    worth: float
    id: str


class Valuer(Protocol):
    @property
    def panel(self) -> Mapping[Unit, int]:
        """The fixed enemy that every unit is set against, each with its price."""

    @property
    def leaves_out(self) -> Sequence[str]: ...

    def worth(self, unit: Unit) -> Worth | None:
        """None for a kind that has no worth."""

    def kill_rates(self, attacker: Unit, target: Unit) -> Mapping[int, float] | None:
        """Targets put out of action a turn, by range. None unless both have a worth."""
