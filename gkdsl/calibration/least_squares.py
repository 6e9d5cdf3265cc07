"""Fits coefficients to prices, by robust least squares on their logarithms.

It knows no game's formula. Each term says how it was worked out, and this repeats that on arrays.

Each coefficient is pulled towards its default. The pull is weighed against the scatter of the
cards, which is measured as the fit goes on: cards that follow a formula move it far, and cards
that follow none move it little. Both have heavy tails, so a misprint counts for next to nothing,
and one coefficient can move a long way without dragging the others.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from gkdsl.model.design import Parameter
from gkdsl.model.ledger import Coefficient, Term, divide, multiplied
from gkdsl.model.numbers import Exact, exact

Floats = NDArray[np.float64]
Places = NDArray[np.intp]
Formula = Callable[..., Any]
_TAILS = 4  # the degrees of freedom of Student's t, for cards and coefficients alike
_MISPRINTS = 0.05  # about the share of cards that may be misprinted
_ROUNDING = 12**-0.5  # the standard deviation that rounding adds to a price
_LEAST_SCATTER = 0.005
_MOST_ROUNDS = 10
_STEP = 1e-6
# The log of the odds against a whole number that is not the default, before any card is seen.
_INTEGER_PRIOR = 2
# A suspect is this many standard deviations out, and also by this share and these points.
_SUSPECT_DEVIATIONS, _SUSPECT_SHARE, _SUSPECT_POINTS = 4, 0.08, 1.5


def _added(*terms: Floats) -> Floats:
    return reduce(np.add, terms)


def _product(*factors: Floats) -> Floats:
    return reduce(np.multiply, factors)


def _down(value: Floats) -> Floats:
    # A float can fall just short of the whole number that it stands for.
    return np.floor(value + 1e-9)


def _up(value: Floats) -> Floats:
    return np.ceil(value - 1e-9)


def _root(value: Floats) -> Floats:
    # A trial's figures can take a line of a table below 0.
    return np.sqrt(np.maximum(value, 0))


# What each kind of rounding does on average.
_SMOOTH: dict[Formula, Formula] = {_down: lambda x: x - 0.5, _up: lambda x: x + 0.5}
_ON_ARRAYS: dict[Formula, Formula] = {max: np.maximum, multiplied: _product}
_OPERATIONS: dict[str, Formula] = {
    "sum": _added,
    "product": multiplied,
    "quotient": divide,
    "maximum": max,
    "round_down": _down,
    "round_up": _up,
    "square_root": _root,
}


class _Node(NamedTuple):
    depth: int
    uses: frozenset[int]


class FloatLedgers:
    """Ledgers as a graph of operations on arrays, so that many trials are quick."""

    def __init__(self, ledgers: Sequence[Term], names: Sequence[str]) -> None:
        """`names` are the coefficients that can change. Every other figure stays as it is."""
        self._named = {name: place for place, name in enumerate(names)}
        self._nodes = [_Node(0, frozenset([place])) for place in range(len(names))]
        self._places: dict[Hashable, int] = {}
        self._seen: dict[int, int] = {}  # by the identity of a term, since ledgers share many
        self._fixed: dict[int, float] = {}
        self._work: dict[tuple[int, Formula, int], list[list[int]]] = defaultdict(list)
        # Ledgers that are worked alike have one root.
        self.roots = [self._place(ledger) for ledger in ledgers]
        by_depth = sorted(self._work.items(), key=lambda item: item[0][0])
        self._steps = [
            (formula, np.array([row[0] for row in rows]), self._inputs(rows))
            for (_, formula, _), rows in by_depth
        ]
        # The fixed figures that need a row of their own.
        rows = {*self.roots}.union(
            *(given.tolist() for *_, inputs in self._steps for given in inputs if given.ndim == 1)
        )
        self._fixed_places = np.array([*rows & self._fixed.keys()], dtype=np.intp)
        self._fixed_values = np.array([self._fixed[place] for place in self._fixed_places])[:, None]
        self.uses = np.zeros((len(ledgers), len(names)), dtype=bool)
        for row, root in enumerate(self.roots):
            self.uses[row, list(self._nodes[root].uses)] = True

    def _inputs(self, rows: Sequence[Sequence[int]]) -> list[NDArray[Any]]:
        """For each input of a step, its places, or a column of figures if none of them changes."""
        return [
            np.array([[self._fixed[place]] for place in places])
            if self._fixed.keys() >= set(places)
            else np.array(places)
            for places in list(zip(*rows, strict=True))[1:]
        ]

    def only(self, places: Sequence[int]) -> "FloatLedgers":
        """Some of the ledgers."""
        some = copy(self)
        some.roots, some.uses = [self.roots[place] for place in places], self.uses[list(places)]
        return some

    def totals(self, coefficients: Floats, smooth: bool = False) -> Floats:
        """A row for each ledger, from a row for each coefficient. Each column is one trial.

        A fit needs slopes, so `smooth` takes off what rounding would on average.
        """
        values = np.empty((len(self._nodes), coefficients.shape[1]))
        values[: len(coefficients)] = coefficients
        values[self._fixed_places] = self._fixed_values
        for formula, places, inputs in self._steps:
            work = _SMOOTH.get(formula, formula) if smooth else formula
            values[places] = work(*[values[one] if one.ndim == 1 else one for one in inputs])
        return values[self.roots]

    def _place(self, given: Term | Coefficient | Exact) -> int:
        if isinstance(given, Coefficient):
            return self._named[given.name] if given.name in self._named else self._fix(given.value)
        if not isinstance(given, Term):
            return self._fix(given)
        if id(given) not in self._seen:
            self._seen[id(given)] = self._place_term(given)
        return self._seen[id(given)]

    def _place_term(self, given: Term) -> int:
        if given.formula:
            formula, *inputs = given.formula
        elif given.terms:
            formula, inputs = _OPERATIONS[given.operation], [*given.terms]
        else:
            assert not any(used.name in self._named for used in given.uses), "it needs `computed`"
            return self._fix(given.value)
        places = [self._place(inner) for inner in inputs]
        uses = frozenset[int]().union(*[self._nodes[place].uses for place in places])
        if not uses:
            return self._fix(given.value)
        if len(places) == 1 and formula in (multiplied, _added):
            return places[0]
        if (key := (formula, *places)) not in self._places:
            depth = 1 + max(self._nodes[place].depth for place in places)
            step = depth, _ON_ARRAYS.get(formula, formula), len(places)
            self._work[step].append([self._add(key, _Node(depth, uses)), *places])
        return self._places[key]

    def _fix(self, value: Exact) -> int:
        if (key := value.as_integer_ratio()) not in self._places:
            self._fixed[self._add(key, _Node(0, frozenset()))] = key[0] / key[1]
        return self._places[key]

    def _add(self, key: Hashable, node: _Node) -> int:
        self._places[key] = len(self._nodes)
        self._nodes.append(node)
        return self._places[key]


class Fit(NamedTuple):
    values: list[Exact]  # one for each parameter
    suspects: list[int]  # places among the cards that were fitted


class _Trial(NamedTuple):
    """A fit at one choice of the whole numbers."""

    neg_log_likelihood: float  # of the cards, with every other parameter averaged out
    values: Floats
    suspects: list[int]


def fit(
    ledgers: FloatLedgers | Sequence[Term],
    prices: Sequence[float],
    parameters: Sequence[Parameter],
    has_misprints: bool = True,
) -> Fit:
    """The parameters' values that give these prices. With misprints, outliers count for little."""
    names = [parameter.name for parameter in parameters]
    worked = ledgers if isinstance(ledgers, FloatLedgers) else FloatLedgers(ledgers, names)
    users = worked.uses[np.unique(worked.roots, return_index=True)[1]].sum(axis=0)
    moving = [place for place, one in enumerate(parameters) if users[place] >= one.least_cards]
    integers = [place for place in moving if parameters[place].is_integer]
    free = np.array([place for place in moving if place not in integers], dtype=np.intp)
    defaults = np.array([float(parameter.default) for parameter in parameters])
    trials = []
    ranges = (range(int(parameters[p].least), int(parameters[p].most) + 1) for p in integers)
    for choice in product(*ranges):
        start = defaults.copy()
        start[integers] = choice
        trial = _Problem(worked, np.array(prices), start, free, parameters, has_misprints).solve()
        prior = _INTEGER_PRIOR * float(np.abs(start - defaults).sum())
        trials.append(trial._replace(neg_log_likelihood=trial.neg_log_likelihood + prior))
    best = min(trials, key=lambda trial: trial.neg_log_likelihood)
    values = [
        _rounded(value) if place in moving else parameter.default
        for place, (parameter, value) in enumerate(zip(parameters, best.values, strict=True))
    ]
    return Fit(values, best.suspects)


def _rounded(value: float) -> Exact:
    """To three significant figures, which is more than any cards can show."""
    return exact(f"{float(f'{value:.3g}'):.3f}")


class _Problem:
    """One least-squares problem. Its unknowns are how far each parameter moves, in its spreads."""

    def __init__(
        self,
        worked: FloatLedgers,
        prices: Floats,
        start: Floats,
        free: Places,
        parameters: Sequence[Parameter],
        has_misprints: bool,
    ) -> None:
        self._has_misprints = has_misprints
        self._worked, self._prices, self._start, self._free = worked, prices, start, free
        moving = [parameters[place] for place in free]
        figures = [(one.spread, one.offset, one.least, one.most) for one in moving]
        self._spread, self._offset, *limits = np.array(figures).reshape(-1, 4).T
        # Each row says which steps add up to a parameter: its own, and those of the rows before it.
        columns = {one.name: column for column, one in enumerate(moving)}
        self._chains = np.eye(len(free))
        for column, parameter in enumerate(moving):
            while (before := columns.get(parameter.follows or "")) is not None:
                self._chains[column, before], parameter = 1, moving[before]
        self._origin = np.linalg.solve(self._chains, np.log(start[free] + self._offset))
        low, high = (
            (np.log(limit + self._offset) - self._origin) / self._spread for limit in limits
        )
        # Only the moves that can change some card's price are solved for. The rest stay at 0,
        # or as near to it as their limits allow.
        self._felt = np.flatnonzero((worked.uses[:, free] @ self._chains).sum(axis=0))
        self._resting = np.clip(0, low, high)
        self._low, self._high = low[self._felt], high[self._felt]
        self._noise = np.ones(len(prices))
        self._last: tuple[Floats, Floats] | None = None  # some moves, and the errors around them

    def solve(self) -> _Trial:
        # The solver crawls if it starts on a limit.
        moves = np.clip(np.zeros(len(self._felt)), self._low + 0.2, self._high - 0.2)
        scatter = max(0.1, _deviation(self._errors(moves[:, None])[:, 0]))
        for _ in range(_MOST_ROUNDS):
            self._noise = np.hypot(scatter, _ROUNDING / self._prices)
            if len(moves):
                moves = least_squares(
                    self._residuals,
                    np.clip(moves, self._low + 0.02, self._high - 0.02),
                    self._slopes,
                    bounds=(self._low, self._high),
                    ftol=1e-4,
                    max_nfev=50,
                ).x
            errors, information = self._leave_one_out_errors(moves)
            # It narrows by steps, or a card that is slow to come in would be taken for a misprint.
            before, scatter = scatter, max(self._scatter(errors), scatter / 3)
            if abs(np.log(scatter / before)) < 0.1:
                break
        misfit = float(np.sum(self._residuals(moves) ** 2))
        log_volume = np.linalg.slogdet(information)[1]
        neg_log_likelihood = (misfit + log_volume) / 2 + np.log(self._noise).sum()
        values = self._values(moves[:, None])
        out_by = np.abs(self._worked.totals(values)[:, 0] - self._prices)
        is_far = out_by > np.maximum(_SUSPECT_POINTS, _SUSPECT_SHARE * self._prices)
        is_suspect = is_far & (np.abs(errors) > _SUSPECT_DEVIATIONS * self._noise)
        return _Trial(float(neg_log_likelihood), values[:, 0], np.flatnonzero(is_suspect).tolist())

    def _values(self, moves: Floats) -> Floats:
        values = np.repeat(self._start[:, None], moves.shape[1], axis=1)
        every = np.tile(self._resting, (moves.shape[1], 1))
        every[:, self._felt] = moves.T
        moved = np.exp((self._origin + every * self._spread) @ self._chains.T) - self._offset
        values[self._free] = moved.T
        return values

    def _errors(self, moves: Floats) -> Floats:
        totals = self._worked.totals(self._values(moves), smooth=True)
        return np.log(totals / self._prices[:, None])

    def _residuals(self, moves: Floats) -> Floats:
        errors = self._errors(moves[:, None])[:, 0]
        return self._softened(np.concatenate([errors / self._noise, moves]))[0]

    def _softened(self, deviations: Floats) -> tuple[Floats, Floats]:
        """Residuals whose squares are each deviation's negative log-likelihood, and weights."""
        if not self._has_misprints:
            return deviations, np.ones(len(deviations))
        likely = (1 + deviations**2 / _TAILS) ** (-(_TAILS + 1) / 2)
        # A misprint is as likely to be far out as near, so past a point a card stops pulling.
        misprint = np.concatenate([_MISPRINTS * self._noise, np.zeros(len(self._felt))])
        residuals = np.sign(deviations) * np.sqrt(-2 * np.log((likely + misprint) / (1 + misprint)))
        return residuals, (_TAILS + 1) / (_TAILS + deviations**2) * likely / (likely + misprint)

    def _deviations(self, moves: Floats) -> tuple[Floats, Floats]:
        """The deviations of the cards and then of the parameters, and their slopes."""
        each = np.eye(len(moves))
        if self._last is None or not np.array_equal(self._last[0], moves):
            trials = np.column_stack([moves, moves[:, None] + _STEP * each])
            self._last = moves.copy(), self._errors(trials)
        found = self._last[1] / self._noise[:, None]
        slopes = (found[:, 1:] - found[:, :1]) / _STEP
        return np.concatenate([found[:, 0], moves]), np.vstack([slopes, each])

    def _slopes(self, moves: Floats) -> Floats:
        deviations, slopes = self._deviations(moves)
        residuals, weights = self._softened(deviations)
        is_small = np.abs(deviations) < 1e-4
        away = weights * deviations / np.where(is_small, 1, residuals)
        return slopes * np.where(is_small, np.sqrt(weights), away)[:, None]

    def _leave_one_out_errors(self, moves: Floats) -> tuple[Floats, Floats]:
        """Each card's error, widened by as much as it has pulled the fit towards itself."""
        deviations, slopes = self._deviations(moves)
        slopes *= np.sqrt(self._softened(deviations)[1])[:, None]
        information = slopes.T @ slopes
        cards = slopes[: len(self._prices)]
        pull = np.sum((cards @ np.linalg.inv(information)) * cards, axis=1)
        errors = deviations[: len(cards)] * self._noise / np.sqrt(np.maximum(1 - pull, 1e-6))
        return errors, information

    def _scatter(self, errors: Floats) -> float:
        """The least scatter that explains the errors, beyond what rounding does."""
        tried = np.geomspace(_LEAST_SCATTER, 10, 200)
        scaled = errors / np.hypot(tried[:, None], _ROUNDING / self._prices)
        return float(tried[_deviation(scaled) <= 1].min(initial=10))


def _deviation(errors: Floats) -> Any:
    """The standard deviation of each row, judged by the median so that misprints do not count."""
    return 1.4826 * np.median(np.abs(errors), axis=-1)
