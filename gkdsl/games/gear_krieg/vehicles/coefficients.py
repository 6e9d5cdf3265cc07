"""The figures that the vehicle estimate rests on: coefficients, and the prices of parts."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gkdsl.games.gear_krieg.parts.weapons import Weapon
from gkdsl.games.gear_krieg.vehicles.chassis import kph_per_mp
from gkdsl.games.interface import Scope
from gkdsl.model.frozen import Frozen
from gkdsl.model.ledger import Coefficient, Term, constant
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit
from gkdsl.rules.calibration import Calibration
from gkdsl.schema.bundle import is_bundled

# The fields that hold each kind's price. A calibration has a group for each, such as `perk_points`.
PRICES = {
    "perk": ("points", "points_per_rating"),
    "flaw": ("points", "points_per_rating"),
    "trait": ("cost", "cost_per_rating"),
}


class Shot(NamedTuple):
    """The terms of one weapon that every vehicle with it shares."""

    core: Term
    with_burst: Term
    factors: tuple[Term, ...]
    is_thrown: bool
    is_machine_gun: bool
    missing: tuple[str, ...]
    mounted: dict[tuple[int, str | None], Term]  # remembered terms, by count and arc


class Coefficients(Frozen):
    general: Mapping[str, Coefficient]
    curves: Mapping[str, Mapping[str, Coefficient]]
    arcs: Mapping[str | None, tuple[Term]]  # any other arc costs what the weapon does
    offense_weight: Term
    misc_weight: Term
    divisor: Term
    calibrated: Mapping[str, Mapping[str, Exact]]
    kph_per_mp: Exact
    shots: "WeakKeyDictionary[Weapon, Shot]"  # remembered terms

    def price(self, part: Unit, field: str) -> Coefficient:
        """A perk's, a flaw's or a trait's."""
        group = f"{part.kind}_{field}"
        value = self.calibrated.get(group, {}).get(part.id)
        if value is None or has_house_price(part.record):
            return Coefficient(f"{group}.{part.id}", part.record.number(field) or 0, "assumed")
        return Coefficient(f"{group}.{part.id}", value, "calibrated")


def has_house_price(record: Record) -> bool:
    """A price that the project gives is a house rule, unless the project is the library itself."""
    setters = filter(None, map(record.set_by, PRICES[record.kind.name]))
    files = (Path(setter.span.source.name) for setter in setters if setter.layer.is_project)
    return not all(map(is_bundled, files))


def coefficients_in_force(scope: Scope) -> Coefficients:
    group, calibration = scope.rules.coefficients, scope.rules.calibration
    general = group("vehicle_estimate")
    if calibration:
        _check_parts(calibration, scope)
    return Coefficients(
        general=general,
        curves={name: group(name) for name in ("handling", "targeting")},
        arcs={
            "T": (constant("turret", general["turret_arc"]),),
            "FF": (constant("fixed arc", general["fixed_arc"]),),
        },
        offense_weight=constant("weight", general["offense_weight"]),
        misc_weight=constant("weight", general["misc_weight"]),
        divisor=constant("divisor", general["divisor"]),
        calibrated=calibration.figures if calibration else {},
        kph_per_mp=kph_per_mp(scope),
        shots=WeakKeyDictionary(),
    )


def _check_parts(calibration: Calibration, scope: Scope) -> None:
    for kind, fields in PRICES.items():
        known = set(scope.ids(kind))
        for group in (f"{kind}_{field}" for field in fields):
            for id_ in sorted(calibration.figures.get(group, {}).keys() - known):
                message = f"There is no {kind} `{id_}`, so this price is not used."
                hint = "Delete the line, or run `gkdsl calibrate --write` again."
                scope.problems.warn("unknown-id", message, calibration.at(group, id_), hint)
