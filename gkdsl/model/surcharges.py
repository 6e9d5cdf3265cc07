"""Prices that multiply and round, for an army builder that can only add.

Each choice gets a cost, and a surcharge for each set of earlier choices that changes it. The sum
is exact for every combination, and does not depend on the order of adding.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from gkdsl.model.army_list import Pick, Surcharge

# A pick in each group in turn, or None where the unit stays as it is.
Combination = tuple[Pick | None, ...]


class Price(NamedTuple):
    cost: int
    surcharges: list[Surcharge]


def prices(totals: Mapping[Combination, int]) -> dict[Pick, Price]:
    """`totals` has the whole cost of every combination. A cost is over that of no picks."""
    amounts = dict(totals)
    # Differences along each group in turn leave what only the whole combination adds.
    for place in range(len(next(iter(amounts)))):
        for picks in amounts:
            if picks[place]:
                amounts[picks] -= amounts[(*picks[:place], None, *picks[place + 1 :])]
    costs: dict[Pick, int] = {}
    surcharges: dict[Pick, list[Surcharge]] = defaultdict(list)
    for picks, amount in amounts.items():
        match [pick for pick in picks if pick]:
            case [only]:
                costs[only] = amount
            case [*given, last] if amount:
                surcharges[last].append(Surcharge(tuple(given), amount))
    return {pick: Price(cost, surcharges[pick]) for pick, cost in costs.items()}
