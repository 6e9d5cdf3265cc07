"""One line of a force's `support`: fire missions, air strikes, minefields and obstacles."""

from dataclasses import dataclass, field

from gkdsl.games.gear_krieg.forces.fielding import Order, options_for
from gkdsl.games.gear_krieg.forces.support import Ammunition, Battery, Option
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.quality import Quality
from gkdsl.games.gear_krieg.parts.service import Costed, unknown_in
from gkdsl.games.interface import Scope
from gkdsl.model.cost import INTERNAL, Basis, Calculation, MissingFigures
from gkdsl.model.ledger import figure, round_up, scaled
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.wording import a, choices


@dataclass(frozen=True, slots=True)
class Purchase:
    """A line of support. `each` is the TV of one, and `total` of all `count`."""

    id: str | None
    kind: str | None
    name: str | None
    count: int
    quality: Quality | None
    ammo: str | None
    area: Exact | None
    options: tuple[str | None, ...]
    each: int | None
    total: int | None
    basis: Basis
    calculation: Calculation = field(metadata=INTERNAL)  # of one
    unit: Costed | None = field(metadata=INTERNAL)
    extras: tuple[Option, ...] = field(metadata=INTERNAL)


def purchase(order: Order, scope: Scope) -> Purchase:
    given, need = order.given, MissingFigures()
    kind = given.get("kind")
    unit = scope.unit((given["kind"], given["id"]), Costed) if given["id"] else None
    options = tuple(entry["id"] for entry in given.get("options", ()))
    extras = [scope.unit(("mine_option", id_), Option) for id_ in options if id_]
    if given.get("ammo"):
        extras.append(scope.unit(("ammunition", given["ammo"]), Ammunition))
    level = given.get("quality", quality.USUAL)
    area = given.get("area", 1)
    if None in (unit, level, area, given.get("ammo", ""), *options):
        need.lacks("support")
    name = unit.name if unit else "?"
    price = figure(name, need(unit.tv.value if unit else None, f"tv ({given['id']})"), mark="rule")
    if unit and unit.tv.calculation.ledger:
        price = price._replace(mark=unit.tv.calculation.ledger.mark)
    factors = [extra.price for extra in extras if extra.price]
    need.lacks(*(path for extra in extras for path in unknown_in(extra, "cost")))
    if kind == "battery" and level:
        factors.append(quality.quality_term(level, scope))
    if kind == "minefield" and area:
        factors.insert(0, figure(f"area of {decimal(area)} MU²", area))
    cost = scaled("one of them", price, *factors)
    basis = unit.tv.basis if unit else "unknown"
    calculation = need.settle(cost if cost is price else round_up(name, cost, "rule"), basis)
    each = calculation.whole
    count = given.get("count", 1)
    if unit:
        _check(order, unit, extras, scope)
    return Purchase(
        given["id"],
        kind,
        unit.name if unit else None,
        count,
        level if kind == "battery" else None,
        given.get("ammo"),
        area if kind == "minefield" else None,
        options,
        each,
        None if each is None else count * each,
        calculation.basis,
        calculation,
        unit,
        tuple(extras),
    )


def _check(order: Order, unit: Costed, extras: list[Option], scope: Scope) -> None:
    takes = options_for("support", unit.kind)
    if wrong := [name for name in order.given if name not in ("id", "kind", "count", *takes)]:
        message = f"{a(unit.kind).capitalize()} takes no {choices(wrong)}."
        hint = f"It takes {choices(takes, 'and')}." if takes else "It is bought as it is listed."
        scope.problems.error("bad-option", message, order.at, hint)
    elif isinstance(unit, Battery) and unit.rockets:
        for extra in extras:
            if isinstance(extra, Ammunition) and not extra.rockets:
                message = f"Rockets fire only high explosive, not {extra.name}."
                scope.problems.warn("rocket-ammunition", message, order.at)
