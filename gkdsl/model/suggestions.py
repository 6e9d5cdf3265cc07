"""What a game is asked when a unit is to be brought to a price."""

from collections.abc import Callable, Sequence, Set
from typing import NamedTuple

from gkdsl.model.design import DesignChange

# Changes to a unit's own record, to be made in this order. Each has a label.
Changes = Sequence[DesignChange]


class Goal(NamedTuple):
    """A price to reach."""

    most: int
    keep: Set[str]  # the fields that must not change
    seed: int
    # What a variant with these changes costs. None if that is unknown, or it has a new problem.
    price: Callable[[Changes], int | None]

    def is_met_by(self, price: int) -> bool:
        """Whether a price is that, or just under: by a twentieth, or else by one point."""
        return 0 <= self.most - price <= max(1, self.most // 20)
