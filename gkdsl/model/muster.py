"""An army list unit by unit, for a sheet of rows or an army builder's roster."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import NamedTuple

from gkdsl.model import limits
from gkdsl.model.army_list import Pick
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.organisation import Branch
from gkdsl.model.shape import Key


class Enlisted(NamedTuple):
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
    joined: Sequence["Enlisted"] = ()  # units that a builder has among those picks
    # It is no unit, but what a formation's printed cost has over the sum of its units'.
    is_difference: bool = False


class Muster(NamedTuple):
    units: Sequence[Enlisted]
    budget: int | None = None
    settings: Collection[Pick] = ()


def mustered(root: Branch, armies: Collection[str]) -> Muster:
    """The leaves of a tree. `armies` are the kinds that are no unit even when they are empty."""
    steps = list(islice(_walk(root, root.name, "", armies), limits.FIELDED_CARDS + 1))
    if len(steps) > limits.FIELDED_CARDS:
        raise Refusal("limit", f"This list has more than {limits.FIELDED_CARDS} units.")
    return Muster([unit for unit in steps if unit])


def _walk(
    parent: Branch, formation: str, place: str, armies: Collection[str]
) -> Iterator[Enlisted | None]:
    """A formation gives a None, so that the limit also bounds a list of empty ones."""
    units, formations = count(1), count(1)
    for branch in parent.branches:
        for _ in range(branch.times):
            if branch.branches or (branch.key and branch.key[0] in armies):
                yield None
                number = f"{place}{next(formations)}"
                yield from _walk(branch, f"{branch.name} {number}", f"{number}.", armies)
            else:
                yield Enlisted(formation, branch.key, branch.name, f"{formation} #{next(units)}")
