"""The look-up tables of the combat formula, each a group of coefficients."""

from bisect import bisect_right
from collections.abc import Iterator
from math import floor, lcm
from typing import Any

from gkdsl.games.gear_krieg.pricing import arithmetic
from gkdsl.model.design import Parameter
from gkdsl.model.ledger import Coefficient, Term, computed, constant
from gkdsl.model.numbers import Exact
from gkdsl.rules.rulebook import Rulebook

# Each with whether its rows rise.
TABLES = {
    "aim_factor": True,
    "hit_margin": True,
    "aim_at_infantry": True,
    "margin_on_infantry": True,
    "damage_to_vehicles": True,
    "damage_to_infantry": True,
    "area_damage_to_infantry": True,
    "armor_risk": False,
    "defense_exposure": False,
    "defense_protection": True,
}


def integer_weights(rules: Rulebook, group: str) -> dict[str, int]:
    """A group of weights, scaled to integers, which add far faster than fractions."""
    weights = rules.coefficients(group)
    scale = lcm(*(weight.value.denominator for weight in weights.values()))
    return {name: int(weight.value * scale) for name, weight in weights.items()}


def _row_number(name: str) -> int:
    """Of a row such as `at_12`, `minus_3` or `plus_1`."""
    word, _, figure = name.partition("_")
    return -int(figure) if word == "minus" else int(figure)


class LookupTable:
    """Its rows only rise, or only fall, so that a better vehicle never costs less.

    A row that a house rule or a calibration has put out of order counts as the one before it.
    """

    def __init__(self, rules: Rulebook, name: str) -> None:
        group, self._rises = rules.coefficients(name), TABLES[name]
        self.keys = sorted(map(_row_number, group))
        self.rows: list[Coefficient] = []
        for row in (group[key] for key in sorted(group, key=_row_number)):
            last = self.rows[-1] if self.rows else row
            is_in_order = row.value >= last.value if self._rises else row.value <= last.value
            self.rows.append(row if is_in_order else last)

    def parameters(self) -> Iterator[Parameter]:
        """A row that no card uses moves with its neighbours."""
        before = None
        for row in dict.fromkeys(self.rows):
            if row.replaces is not None or not row.value:
                before = None
                continue
            parameter = Parameter(row.name, row.value, spread=0.1, least_cards=0, follows=before)
            if before:
                parameter = (
                    parameter._replace(least=1) if self._rises else parameter._replace(most=1)
                )
            yield parameter
            before = row.name

    def row(self, key: int) -> Coefficient:
        """Past either end, the end's row."""
        return self.rows[max(0, bisect_right(self.keys, key) - 1)]

    def between(self, label: str, key: Term | Exact) -> Term:
        """In proportion between the two nearest rows."""
        place = bisect_right(self.keys, floor(key.value if isinstance(key, Term) else key))
        inputs: tuple[Any, ...] = (self.rows[max(0, place - 1)],)
        if 0 < place < len(self.keys):
            ends = self.keys[place - 1], self.keys[place], self.rows[place]
            return computed(label, arithmetic.between, *inputs, key, *ends)
        return constant(label, *inputs)
