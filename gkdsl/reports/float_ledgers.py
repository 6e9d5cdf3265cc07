"""Works many ledgers again under other coefficients, in floats and all at once.

It knows no game's formula. Each term says how it was worked, and this repeats that on arrays.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gkdsl.model.ledger import Coefficient, Term, multiplied, over
from gkdsl.model.numbers import Exact

Floats = NDArray[np.float64]
Places = NDArray[np.intp]
Formula = Callable[..., Any]


def _added(*terms: Any) -> Any:
    return sum(terms)


def _down(value: Floats) -> Floats:
    # A float can fall just short of the whole number that it stands for.
    return np.floor(value + 1e-9)


def _down_on_average(value: Floats) -> Floats:
    return value - 0.5


def _up(value: Floats) -> Floats:
    return np.ceil(value - 1e-9)


def _up_on_average(value: Floats) -> Floats:
    return value + 0.5


def _root(value: Floats) -> Floats:
    # A trial's figures can take a line of a table below 0.
    return np.sqrt(np.maximum(value, 0))


_SMOOTH: dict[Formula, Formula] = {_down: _down_on_average, _up: _up_on_average}
_OPERATIONS: dict[str, Formula] = {
    "sum": _added,
    "product": multiplied,
    "quotient": over,
    "maximum": max,
    "round_down": _down,
    "round_up": _up,
    "square_root": _root,
}
_FOR_ARRAYS: dict[Formula, Formula] = {max: np.maximum}


class _Node(NamedTuple):
    depth: int
    uses: frozenset[int]


class FloatLedgers:
    def __init__(self, ledgers: Sequence[Term], names: Sequence[str]) -> None:
        """`names` are the coefficients that can change. Every other figure stays as it is."""
        self._named = {name: place for place, name in enumerate(names)}
        self._nodes = [_Node(0, frozenset([place])) for place in range(len(names))]
        self._places: dict[Hashable, int] = {}
        self._fixed: dict[int, float] = {}
        self._work: dict[tuple[int, Formula, int], list[list[int]]] = defaultdict(list)
        # Ledgers that are worked alike have one root.
        self.roots = [self._place(ledger) for ledger in ledgers]
        by_depth = sorted(self._work.items(), key=lambda item: item[0][0])
        self._steps = [(formula, np.array(rows).T) for (_, formula, _), rows in by_depth]
        self._fixed_places = np.array(list(self._fixed), dtype=np.intp)
        self._fixed_values = np.array(list(self._fixed.values()))[:, None]
        self.uses = np.zeros((len(ledgers), len(names)), dtype=bool)
        for row, root in enumerate(self.roots):
            self.uses[row, list(self._nodes[root].uses)] = True

    def totals(self, coefficients: Floats, smooth: bool = False) -> Floats:
        """A row for each ledger, from a row for each coefficient. Each column is one trial.

        A fit needs slopes, so `smooth` takes off what rounding would on average.
        """
        values = np.empty((len(self._nodes), coefficients.shape[1]))
        values[: len(coefficients)] = coefficients
        values[self._fixed_places] = self._fixed_values
        for formula, (places, *inputs) in self._steps:
            work = _SMOOTH.get(formula, formula) if smooth else formula
            values[places] = work(*(values[given] for given in inputs))
        return values[self.roots]

    def _place(self, given: Term | Coefficient | Exact) -> int:
        if isinstance(given, Coefficient):
            return self._named[given.name] if given.name in self._named else self._fix(given.value)
        if not isinstance(given, Term):
            return self._fix(given)
        if given.formula:
            formula, *inputs = given.formula
        elif given.terms:
            formula, inputs = _OPERATIONS[given.operation], [*given.terms]
        else:
            assert not any(used.name in self._named for used in given.uses), "it needs `worked`"
            return self._fix(given.value)
        places = [self._place(inner) for inner in inputs]
        uses = frozenset[int]().union(*(self._nodes[place].uses for place in places))
        if not uses:
            return self._fix(given.value)
        if len(places) == 1 and formula in (multiplied, _added):
            return places[0]
        if (key := (formula, *places)) not in self._places:
            depth = 1 + max(self._nodes[place].depth for place in places)
            step = depth, _FOR_ARRAYS.get(formula, formula), len(places)
            self._work[step].append([self._add(key, _Node(depth, uses)), *places])
        return self._places[key]

    def _fix(self, value: Exact) -> int:
        if value not in self._places:
            self._fixed[self._add(value, _Node(0, frozenset()))] = float(value)
        return self._places[value]

    def _add(self, key: Hashable, node: _Node) -> int:
        self._places[key] = len(self._nodes)
        self._nodes.append(node)
        return self._places[key]
