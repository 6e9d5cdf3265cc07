"""The cards that a calibration can learn from, and what it may move."""

from collections.abc import Sequence

from gkdsl.games.gear_krieg.vehicles.design import Design, design_of
from gkdsl.games.gear_krieg.vehicles.estimate import (
    Formula,
    formula_in_force,
    formula_named,
    house_formula,
)
from gkdsl.games.gear_krieg.vehicles.silhouette import unknown_arcs, unknown_reinforcement
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.fitting import Fitting
from gkdsl.model.ledger import Term
from gkdsl.model.unit import Unit

# Unless the house rules choose one.
_FORMULA_FOR = {"printed": "silhouette", "worth": "combat"}


def fitting(units: Sequence[Unit], scope: Scope, to: str | None) -> Fitting:
    if to:
        formula = formula_named(house_formula(scope.rules) or _FORMULA_FOR[to], scope)
    else:
        formula = formula_in_force(scope)
    # From its design, since the cost of a variant may be tied to its parent's printed one.
    designs = {unit: design_of(unit.record, scope) for unit in units if isinstance(unit, Vehicle)}
    ledgers: dict[Unit, Term | None] = {
        unit: _ledger(design, formula) for unit, design in designs.items()
    }
    return Fitting("vehicle", formula.name, ledgers, sorted(formula.dials([*designs.values()])))


def _ledger(design: Design, formula: Formula) -> Term | None:
    """A fit may make an arc or a rating count that did not."""
    lacks = unknown_arcs(design) or unknown_reinforcement(design)
    return None if lacks else formula.estimate(design).calculation.ledger
