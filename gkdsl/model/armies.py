"""An army list: its TO&E as a tree, the limits on it, and its units one by one."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from gkdsl.model import limits
from gkdsl.model.army_builder import Pick
from gkdsl.model.diagnostic import DiagnosticError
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
    limit: Exact


class RosterLine(NamedTuple):
    formation: str  # the label of the one that it is in
    key: Key | None  # None for a `?`, and for a difference
    name: str
    label: str = ""
    times: int = 1
    each: int | None = None  # the cost of one, without what has joined it
    basis: str = ""
    quality: str = ""
    options: str = ""
    attached_to: str = ""
    picks: Mapping[Pick, str] = {}  # its options as a builder has them, each with its name
    joined: Sequence["RosterLine"] = ()  # units that a builder has among those picks
    # It is no unit, but what a formation's printed cost has over the sum of its units'.
    is_difference: bool = False


class UnitRoster(NamedTuple):
    units: Sequence[RosterLine]
    budget: int | None = None
    settings: Collection[Pick] = ()


def unit_roster_of(root: Branch, armies: Collection[str]) -> UnitRoster:
    """The leaves of a tree. `armies` are the kinds that are no unit even when they are empty."""
    if _size(root, {}) > limits.FIELDED_CARDS:
        raise DiagnosticError("limit", f"This list has more than {limits.FIELDED_CARDS} units.")
    return UnitRoster(list(_walk(root, root.name, "", armies)))


def _size(parent: Branch, known: dict[int, int]) -> int:
    """How many units and formations are under a branch. Shared branches are counted once."""
    if (key := id(parent.branches)) not in known:
        known[key] = sum(one.times * (1 + _size(one, known)) for one in parent.branches)
    return known[key]


def _walk(
    parent: Branch, formation: str, place: str, armies: Collection[str]
) -> Iterator[RosterLine]:
    units, formations = count(1), count(1)
    for branch in parent.branches:
        for _ in range(branch.times):
            if branch.branches or (branch.key and branch.key[0] in armies):
                number = f"{place}{next(formations)}"
                yield from _walk(branch, f"{branch.name} {number}", f"{number}.", armies)
            else:
                yield RosterLine(formation, branch.key, branch.name, f"{formation} #{next(units)}")
