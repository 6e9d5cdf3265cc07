"""Which formula prices a project's vehicles."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from gkdsl.games.gear_krieg.pricing.lookup_tables import TABLES
from gkdsl.games.gear_krieg.vehicles.design import Design, Estimate
from gkdsl.games.interface import Scope
from gkdsl.model.design import Parameter
from gkdsl.model.ledger import Coefficient
from gkdsl.rules.rulebook import Rulebook

# The house rules that only one formula reads.
_GROUPS = {
    "silhouette": ("vehicle_estimate", "handling", "targeting"),
    "combat": ("combat_formula", "vehicle_extras", *TABLES),
}


class Formula(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def least_share(self) -> Coefficient | None:
        """Of its own estimate, for a variant of a printed card."""

    def estimate(self, design: Design) -> Estimate: ...

    def unknown(self, design: Design) -> Iterable[str]:
        """The `?`s in its own fields that the price needs."""

    def priced_figures(self, design: Design) -> object:
        """Those that only this formula prices, for telling whether a variant has changed any."""

    def parameters(self, designs: Sequence[Design]) -> list[Parameter]:
        """What a calibration to these designs may move."""


def house_formula(rules: Rulebook) -> str | None:
    """The one that the house rules name, or whose coefficients they set."""
    if named := rules.setting("vehicle_formula"):
        return str(named)
    return "silhouette" if any(map(rules.house_rules.get, _GROUPS["silhouette"])) else None


def formula_in_force(scope: Scope) -> Formula:
    rules = scope.rules
    calibrated = rules.calibration.formula if rules.calibration else None
    name = house_formula(rules) or calibrated or "combat"
    if rules.calibration and calibrated != name:
        message = f"This is a calibration of the `{calibrated}` formula, so it is not used."
        hint = f"The house rules choose `{name}`. Change them, or delete this file."
        scope.problems.warn("unused-rule", message, rules.calibration.place, hint)
    other = "silhouette" if name == "combat" else "combat"
    if unused := [group for group in _GROUPS[other] if group in rules.house_rules]:
        message = f"The house rules under `{unused[0]}` are for the `{other}` formula."
        hint = f"They do nothing while `vehicle_formula` is `{name}`."
        scope.problems.warn("unused-rule", message, hint=hint)
    return formula_named(name, scope)


def formula_named(name: str, scope: Scope) -> Formula:
    if name == "silhouette":
        from gkdsl.games.gear_krieg.pricing.silhouette import Silhouette

        return Silhouette(scope)
    from gkdsl.games.gear_krieg.pricing.combat_formula import CombatFormula

    return CombatFormula(scope.rules)
