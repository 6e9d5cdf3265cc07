"""An army list as a tree, its TO&E, and the limits on it."""

from typing import NamedTuple

from gkdsl.model.numbers import Exact
from gkdsl.model.shape import Key


class Branch(NamedTuple):
    """A formation, with what is in it, or a line of like units."""

    key: Key | None  # None for a `?`
    name: str
    times: int
    cost: str  # of all of them, as it is printed. Empty in a game with no points.
    remarks: str = ""
    branches: tuple["Branch", ...] = ()


class Allowance(NamedTuple):
    label: str
    used: Exact
    most: Exact
