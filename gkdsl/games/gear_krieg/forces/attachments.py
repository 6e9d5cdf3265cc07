"""A line of units with what comes along and has a card of its own: a hero on foot, a transport."""

from dataclasses import replace

from gkdsl.games.gear_krieg.forces.fielding import Fielded, Order, Transport, field_unit, fielded
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import Calculation, MissingFigures, weakest
from gkdsl.model.ledger import figure, scaled, total


def field_line(order: Order, card: Costed, scope: Scope) -> Fielded:
    line, given = field_unit(order, card, scope), order.given
    parts = [line]
    if line.hero and not isinstance(card, Vehicle):
        without = {name: value for name, value in given.items() if name != "hero"}
        alone = field_unit(order._replace(given=without), card, scope)
        his = Order({"id": line.hero, "kind": "hero"}, None, order.at)
        hero = field_unit(his, scope.unit(("hero", line.hero), Costed), scope)
        parts = [replace(alone, hero=line.hero), hero]
    if "transport" in given:
        parts.append(_carrier(order, card, scope))
        line = _riding(line, parts[-1])
    return replace(line, parts=tuple(parts)) if len(parts) > 1 else line


def _carrier(order: Order, card: Costed, scope: Scope) -> Fielded:
    """Like any vehicle, it has its own Quality or else the force's, and not its passengers'."""
    given = order.given["transport"]
    own = order._replace(given={**given, "kind": "vehicle"})
    if not given["id"]:
        return fielded(own, None, Calculation(None, "unknown", (f"transport of {card.id}",)))
    return field_unit(own, scope.unit(("vehicle", given["id"]), Vehicle), scope)


def _riding(line: Fielded, by: Fielded) -> Fielded:
    need = MissingFigures()
    need.lacks(*line.calculation.missing, *by.calculation.missing)
    men, one = (part.calculation.ledger or figure("?", 0) for part in (line, by))
    vehicles = scaled(f"{by.count} × {by.name}", one, figure("count", by.count))
    cost = total(f"{line.name} with transport", (men, vehicles))
    calculation = need.settle(cost, weakest([line.basis, by.basis]))
    each = calculation.whole
    return replace(
        line,
        each=each,
        total=None if each is None else line.count * each,
        basis=calculation.basis,
        calculation=calculation,
        transport=Transport(by.id, by.count, by.label, by.quality, by.ap, by.camouflage, by.each),
    )
