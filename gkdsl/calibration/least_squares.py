"""Fits coefficients to prices, by robust least squares on their logarithms.

It knows no game's formula. Each term says how it was worked, and this repeats that on arrays.

Each coefficient is pulled towards its default. The pull is weighed against the scatter of the
cards, which is measured as the fit goes on: cards that follow a formula move it far, and cards
that follow none move it little. Both have heavy tails, so a misprint counts for next to nothing,
and one coefficient can move a long way without dragging the others.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from gkdsl.model.design import Parameter
from gkdsl.model.ledger import Coefficient, Term, multiplied, over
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
_DOUBT = 2
# A suspect is this many standard deviations out, and also by this share and these points.
_SUSPECT_DEVIATIONS, _SUSPECT_SHARE, _SUSPECT_POINTS = 4, 0.08, 1.5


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


class Fit(NamedTuple):
    values: list[Exact]  # one for each dial
    suspects: list[int]  # places among the cards that were fitted


class _Trial(NamedTuple):
    """A fit at one choice of the whole numbers."""

    surprise: float  # minus the log of the chance of the cards, with every other dial averaged out
    values: Floats
    suspects: list[int]


def fit(
    ledgers: Sequence[Term],
    prices: Sequence[float],
    dials: Sequence[Parameter],
    has_misprints: bool = True,
) -> Fit:
    """With no misprints, a card pulls the harder the further out it is."""
    worked = FloatLedgers(ledgers, [dial.name for dial in dials])
    users = worked.uses[np.unique(worked.roots, return_index=True)[1]].sum(axis=0)
    moving = [place for place, dial in enumerate(dials) if users[place] >= dial.least_cards]
    whole = [place for place in moving if dials[place].is_whole]
    free = np.array([place for place in moving if place not in whole], dtype=np.intp)
    defaults = np.array([float(dial.default) for dial in dials])
    trials = []
    for choice in product(*(range(int(dials[p].least), int(dials[p].most) + 1) for p in whole)):
        start = defaults.copy()
        start[whole] = choice
        trial = _Problem(worked, np.array(prices), start, free, dials, has_misprints).solve()
        doubt = _DOUBT * float(np.abs(start - defaults).sum())
        trials.append(trial._replace(surprise=trial.surprise + doubt))
    best = min(trials, key=lambda trial: trial.surprise)
    values = [
        _tidy(value) if place in moving else dial.default
        for place, (dial, value) in enumerate(zip(dials, best.values, strict=True))
    ]
    return Fit(values, best.suspects)


def _tidy(value: float) -> Exact:
    """Three figures are more than any cards can show, and read well in a ledger."""
    return exact(f"{float(f'{value:.3g}'):.3f}")


class _Problem:
    """Its unknowns are how far each free dial has moved, in its own spreads."""

    def __init__(
        self,
        worked: FloatLedgers,
        prices: Floats,
        start: Floats,
        free: Places,
        dials: Sequence[Parameter],
        has_misprints: bool,
    ) -> None:
        self._has_misprints = has_misprints
        self._worked, self._prices, self._start, self._free = worked, prices, start, free
        figures = [(dials[p].spread, dials[p].offset, dials[p].least, dials[p].most) for p in free]
        self._spread, self._offset, *limits = np.array(figures).reshape(-1, 4).T
        # Each row says which steps add up to a dial: its own, and those of the rows before it.
        columns = {dials[place].name: column for column, place in enumerate(free)}
        self._chains = np.eye(len(free))
        for column, place in enumerate(free):
            while (before := columns.get(dials[place].follows or "")) is not None:
                self._chains[column, before], place = 1, free[before]
        self._origin = np.linalg.solve(self._chains, np.log(start[free] + self._offset))
        self._low, self._high = (
            (np.log(limit + self._offset) - self._origin) / self._spread for limit in limits
        )
        self._noise = np.ones(len(prices))

    def solve(self) -> _Trial:
        # The solver crawls if it starts on a limit.
        moves = np.clip(np.zeros(len(self._free)), self._low + 0.2, self._high - 0.2)
        scatter = max(0.1, _deviation(self._gaps(moves[:, None])[:, 0]))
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
            gaps, information = self._fair_gaps(moves)
            # It narrows by steps, or a card that is slow to come in would be taken for a misprint.
            before, scatter = scatter, max(self._scatter(gaps), scatter / 3)
            if abs(np.log(scatter / before)) < 0.1:
                break
        misfit = float(np.sum(self._residuals(moves) ** 2))
        surprise = (misfit + np.linalg.slogdet(information)[1]) / 2 + np.log(self._noise).sum()
        values = self._values(moves[:, None])
        out_by = np.abs(self._worked.totals(values)[:, 0] - self._prices)
        is_suspect = (np.abs(gaps) > _SUSPECT_DEVIATIONS * self._noise) & (
            out_by > np.maximum(_SUSPECT_POINTS, _SUSPECT_SHARE * self._prices)
        )
        return _Trial(float(surprise), values[:, 0], np.flatnonzero(is_suspect).tolist())

    def _values(self, moves: Floats) -> Floats:
        values = np.repeat(self._start[:, None], moves.shape[1], axis=1)
        moved = np.exp((self._origin + moves.T * self._spread) @ self._chains.T) - self._offset
        values[self._free] = moved.T
        return values

    def _gaps(self, moves: Floats) -> Floats:
        totals = self._worked.totals(self._values(moves), smooth=True)
        return np.log(totals / self._prices[:, None])

    def _residuals(self, moves: Floats) -> Floats:
        gaps = self._gaps(moves[:, None])[:, 0]
        return self._softened(np.concatenate([gaps / self._noise, moves]))[0]

    def _softened(self, deviations: Floats) -> tuple[Floats, Floats]:
        """Residuals whose squares are the surprise at each deviation, and the weight of each."""
        if not self._has_misprints:
            return deviations, np.ones(len(deviations))
        likely = (1 + deviations**2 / _TAILS) ** (-(_TAILS + 1) / 2)
        # A misprint is as likely to be far out as near, so past a point a card stops pulling.
        slip = np.concatenate([_MISPRINTS * self._noise, np.zeros(len(self._free))])
        residuals = np.sign(deviations) * np.sqrt(-2 * np.log((likely + slip) / (1 + slip)))
        return residuals, (_TAILS + 1) / (_TAILS + deviations**2) * likely / (likely + slip)

    def _plain(self, moves: Floats) -> tuple[Floats, Floats]:
        """The deviations of the cards and then of the dials, and their slopes."""
        each = np.eye(len(moves))
        found = self._gaps(np.column_stack([moves, moves[:, None] + _STEP * each]))
        found /= self._noise[:, None]
        slopes = (found[:, 1:] - found[:, :1]) / _STEP
        return np.concatenate([found[:, 0], moves]), np.vstack([slopes, each])

    def _slopes(self, moves: Floats) -> Floats:
        deviations, slopes = self._plain(moves)
        residuals, weights = self._softened(deviations)
        is_small = np.abs(deviations) < 1e-4
        away = weights * deviations / np.where(is_small, 1, residuals)
        return slopes * np.where(is_small, np.sqrt(weights), away)[:, None]

    def _fair_gaps(self, moves: Floats) -> tuple[Floats, Floats]:
        """Each card's gap, widened by as much as it has pulled the fit towards itself."""
        deviations, slopes = self._plain(moves)
        slopes *= np.sqrt(self._softened(deviations)[1])[:, None]
        information = slopes.T @ slopes
        cards = slopes[: len(self._prices)]
        pull = np.sum((cards @ np.linalg.inv(information)) * cards, axis=1)
        gaps = deviations[: len(cards)] * self._noise / np.sqrt(np.maximum(1 - pull, 1e-6))
        return gaps, information

    def _scatter(self, gaps: Floats) -> float:
        """The least that explains the gaps, beyond what rounding does."""
        tried = np.geomspace(_LEAST_SCATTER, 10, 200)
        scaled = gaps / np.hypot(tried[:, None], _ROUNDING / self._prices)
        return float(
            next((s for s, row in zip(tried, scaled, strict=True) if _deviation(row) <= 1), 10)
        )


def _deviation(gaps: Floats) -> float:
    """The standard deviation, judged by the median so that misprints do not count."""
    return 1.4826 * float(np.median(np.abs(gaps)))
