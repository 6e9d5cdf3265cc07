"""What a calibration may move in the vehicle estimate, and the cards that it can learn from."""

from collections.abc import Iterator, Sequence

from gkdsl.games.gear_krieg.parts.mounts import PINTLE
from gkdsl.games.gear_krieg.vehicles.coefficients import (
    PRICES,
    Coefficients,
    coefficients_in_force,
    has_house_price,
)
from gkdsl.games.gear_krieg.vehicles.design import (
    Design,
    design_of,
    unknown_arcs,
    unknown_reinforcement,
)
from gkdsl.games.gear_krieg.vehicles.estimate import estimate
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.fitting import Dial, Fitting
from gkdsl.model.ledger import Coefficient, Term
from gkdsl.model.unit import Unit

_CARDS_FOR_A_PRICE = 4


def fitting(units: Sequence[Unit], scope: Scope) -> Fitting:
    c = coefficients_in_force(scope)
    # From its design, since the cost of a variant may be tied to its parent's printed one.
    designs = {unit: design_of(unit.record, scope) for unit in units if isinstance(unit, Vehicle)}
    ledgers: dict[Unit, Term | None] = {
        unit: _ledger(design, c) for unit, design in designs.items()
    }
    parts = dict.fromkeys(part for design in designs.values() for part in _parts(design))
    groups = (c.general, *c.curves.values())
    dials = [_dial(k) for group in groups for k in group.values() if k.replaces is None]
    dials += [d for part in parts if not has_house_price(part.record) for d in _prices(part, c)]
    return Fitting("vehicle", ledgers, sorted(dials))


def _ledger(design: Design, c: Coefficients) -> Term | None:
    lacks = unknown_arcs(design) or unknown_reinforcement(design)
    return None if lacks else estimate(design, c).calculation.ledger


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
    features = (line.feature for line in (*design.perks, *design.flaws) if line.id != PINTLE)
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
