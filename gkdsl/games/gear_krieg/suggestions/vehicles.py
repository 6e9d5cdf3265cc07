"""Searches a vehicle's options for a few different designs at a price.

Pricing a design is the slow part. So each option is priced alone, and the ratio by which it moves
the TV predicts which designs are worth pricing next.
"""

from collections.abc import Iterator
from functools import cache
from heapq import heappop, heappush
from math import exp, inf, log

from gkdsl.games.gear_krieg.suggestions.vehicle_options import options
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.design import DesignChange
from gkdsl.model.suggestions import Changes, Goal

_Design = frozenset[int]  # its options, by their places in the list

_WAYS = 4
_STEPS = 30  # the designs that are priced from each starting point
# In efforts: that of a miss by a ratio of e, of undoing part of another change, and by how much a
# way may be more drastic than the best. A second way is wanted more, and has twice that.
_MISS, _CONTRARY, _LEEWAY = 25, 2, 3


def ways_to(goal: Goal, unit: Vehicle, scope: Scope) -> list[Changes]:
    search = _Search(goal, unit, scope)
    return [search.changes(design) for design in search.best()]


class _Search:
    def __init__(self, goal: Goal, unit: Vehicle, scope: Scope) -> None:
        self._goal, self._options = goal, options(unit, frozenset(goal.keep), scope)
        self._prices: dict[_Design, int | None] = {}
        # A card printed far below its estimate loses that price with any change, however slight.
        slight = DesignChange(unit.record, "deployment", None, (unit.deployment or 0) + 1)
        unchanged = self._price(frozenset())
        self._now = goal.price([slight]) or unchanged or 1
        alone = {n: self._price(frozenset([n])) for n in range(len(self._options))}
        self._effects = {n: log(price / self._now) for n, price in alone.items() if price}
        self._direction = 1 if goal.most > self._now else -1
        self._aspects: dict[str, list[int]] = {}
        for n in self._effects:
            self._aspects.setdefault(self._options[n].aspect, []).append(n)
        self._effort = cache(self._effort_of)

    def changes(self, design: _Design) -> Changes:
        return [change for n in sorted(design) for change in self._options[n].changes]

    def best(self) -> list[_Design]:
        """The designs that meet the goal, each led by another aspect. Or else the nearest."""
        if self._price(frozenset()) == self._goal.most:
            return [frozenset()]
        furthest = (max(numbers, key=self._gain) for numbers in self._aspects.values())
        helpful = [n for n in furthest if self._gain(n) > 0]
        self._explore([frozenset(helpful)], None)
        for aspect in (self._options[n].aspect for n in helpful):
            starts = (frozenset([n]) for n in self._aspects[aspect] if self._gain(n) > 0)
            self._explore(list(starts), aspect)
        priced = {design: price for design, price in self._prices.items() if price}
        met = {d: self._score(d, price) for d, price in priced.items() if self._is_met(price)}
        if not met:
            return [min(priced, key=lambda d: (abs(priced[d] - self._goal.most), self._effort(d)))]
        found: dict[str | None, _Design] = {}
        for design in sorted(met, key=met.__getitem__):
            leeway = _LEEWAY * (1 if len(found) > 1 else 2)
            is_wanted = len(found) < _WAYS and met[design] <= min(met.values()) + leeway
            if is_wanted and self._lead(design) not in found and not self._has_a_spare(design):
                found[self._lead(design)] = design
        return list(found.values())

    def _explore(self, starts: list[_Design], lead: str | None) -> None:
        """Prices the most promising designs that keep an option for the `lead` aspect."""
        waiting = sorted((self._score(d, self._price(d) or inf), sorted(d)) for d in starts)
        seen, steps = set(starts), 0
        while waiting and steps < _STEPS:
            design, steps = frozenset(heappop(waiting)[1]), steps + 1
            if not (price := self._price(design)):
                continue
            for other, ratio in self._neighbours(design, lead):
                if other not in seen:
                    seen.add(other)
                    heappush(waiting, (self._score(other, round(price * ratio)), sorted(other)))

    def _neighbours(self, design: _Design, lead: str | None) -> Iterator[tuple[_Design, float]]:
        """Those that differ in one aspect, each with its likely price as a ratio of this one's."""
        for aspect, numbers in self._aspects.items():
            rest = design.difference(numbers)
            without = 1 / self._ratio(design - rest)
            if aspect != lead and rest != design:
                yield rest, without
            for n in numbers:
                if aspect != lead or self._gain(n) > 0:
                    yield rest | {n}, without * self._ratio(frozenset([n]))

    def _price(self, design: _Design) -> int | None:
        if design not in self._prices:
            self._prices[design] = self._goal.price(self.changes(design))
        return self._prices[design]

    def _ratio(self, design: _Design) -> float:
        return exp(sum(self._effects[n] for n in design))

    def _is_met(self, price: int | None) -> bool:
        return price is not None and self._goal.is_met_by(price)

    def _gain(self, option: int) -> float:
        return self._effects[option] * self._direction

    def _effort_of(self, design: _Design) -> float:
        return sum(self._options[n].effort + _CONTRARY * (self._gain(n) < 0) for n in design)

    def _score(self, design: _Design, price: float) -> float:
        miss = abs(log(max(price, 1) / self._goal.most))
        return self._effort(design) + _MISS * miss + (price > self._goal.most)

    def _lead(self, design: _Design) -> str | None:
        """The aspect that does most of the work."""
        return self._options[max(sorted(design), key=self._gain)].aspect if design else None

    def _has_a_spare(self, design: _Design) -> bool:
        """Whether it comes as near without one of its options."""
        others = (self._price(design - {n}) for n in design)
        return any(
            self._is_met(one) and (one or 0) >= (self._prices[design] or 0) for one in others
        )
