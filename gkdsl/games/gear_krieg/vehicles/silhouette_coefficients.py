"""The figures that the `silhouette` formula rests on, and how far a calibration may move them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gkdsl.games.gear_krieg.parts.mounts import PINTLE
from gkdsl.games.gear_krieg.parts.weapons import Weapon
from gkdsl.games.gear_krieg.vehicles.chassis import kph_per_mp
from gkdsl.games.gear_krieg.vehicles.design import Design
from gkdsl.games.interface import Scope
from gkdsl.model.fitting import Dial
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
_CARDS_FOR_A_PRICE = 4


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
    calibration = calibration if calibration and calibration.formula == "silhouette" else None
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


def dials(designs: Sequence[Design], c: Coefficients) -> list[Dial]:
    """What a calibration to these designs may move."""
    parts = dict.fromkeys(part for design in designs for part in _parts(design))
    groups = (c.general, *c.curves.values())
    found = [_dial(k) for group in groups for k in group.values() if k.replaces is None]
    return found + [
        d for part in parts if not has_house_price(part.record) for d in _prices(part, c)
    ]


def _dial(coefficient: Coefficient) -> Dial:
    dial = Dial(coefficient.name, coefficient.value)
    match coefficient.name.partition(".")[2]:
        case "range_exponent":
            return dial._replace(least=1, most=4, is_whole=True)
        case "divisor":
            # It sets the scale of every price, and any one card speaks to that.
            return dial._replace(spread=2)
        case "misc_weight" | "belt_weight":
            return dial._replace(spread=1)
        case "reinforced_armor":
            return dial._replace(least=0, most=2, offset=0.5)
        # Whatever the cards say, an advantage never makes a vehicle cheaper.
        case "turret_arc":
            return dial._replace(least=1, spread=0.25)
        case "fixed_arc":
            return dial._replace(most=1, spread=0.25)
        case "plus_1" | "plus_2" | "plus_3":
            return dial._replace(least=1)
    return dial


def _parts(design: Design) -> Iterator[Unit]:
    features = (line.feature for line in (*design.perks, *design.flaws) if line.rule != PINTLE)
    yield from filter(None, features)
    yield from filter(None, (rated.trait for line in design.weapons for rated in line.traits))


def _prices(part: Unit, c: Coefficients) -> Iterator[Dial]:
    flat, per_rating = (c.price(part, field) for field in PRICES[part.kind])
    for price in [p for p in (flat, per_rating) if p.value] or [flat]:
        dial = Dial(price.name, price.value, least=0, most=1000, least_cards=_CARDS_FOR_A_PRICE)
        if part.kind != "trait":
            # Points are added, so a price that starts at 0 can grow.
            yield dial._replace(offset=1)
        elif price is per_rating or per_rating.value or price.value == 1:
            yield dial._replace(spread=0.25, offset=0.01)
        else:
            # An advantage stays one, and so does a drawback.
            least, most = (1, 1000) if price.value > 1 else (0, 1)
            yield dial._replace(spread=0.25, offset=0.01, least=least, most=most)
