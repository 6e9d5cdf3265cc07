"""What goes on each of Gear Krieg's cards."""

from collections.abc import Iterator

from gkdsl.games.gear_krieg.cards import infantry, roster, support, vehicle
from gkdsl.games.gear_krieg.cards.setting import Setting
from gkdsl.games.gear_krieg.forces.fielding import Fielded
from gkdsl.games.gear_krieg.forces.force import Force, Roster
from gkdsl.games.gear_krieg.forces.purchases import Purchase
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model import limits
from gkdsl.model.card import Card, Scale, Sheet
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.unit import Unit


def card(
    unit: Unit, scope: Scope, scale: Scale, line: Fielded | Purchase | None = None
) -> Card | None:
    setting = Setting(scope, scale, line)
    if isinstance(unit, Vehicle):
        return vehicle.vehicle_card(unit, setting)
    if isinstance(unit, Gun):
        return vehicle.gun_card(unit, setting)
    if isinstance(unit, Squad):
        return infantry.squad_card(unit, setting)
    if isinstance(unit, Hero):
        return infantry.hero_card(unit, setting)
    if isinstance(unit, Force):
        return roster.force_card(unit, setting)
    return support.support_card(unit, setting) if isinstance(unit, Costed) else None


def fielded(
    force: Unit, scope: Scope, scale: Scale
) -> tuple[Sheet, list[tuple[Unit, Card]]] | None:
    if not isinstance(force, Force):
        return None
    cards: list[tuple[Unit, Card]] = []
    for number, (unit, line) in enumerate(_each_fielded(force.roster, scope)):
        if number == limits.FIELDED_CARDS:
            message = f"This force would print more than {limits.FIELDED_CARDS} cards."
            raise Refusal("limit", message, force.record.span, "Print a smaller force inside it.")
        if unit and (made := card(unit, scope, scale, line)):
            cards.append((unit, made))
    return roster.roster_sheet(force, Setting(scope, scale, None)), cards


def _each_fielded(
    force: Roster, scope: Scope
) -> Iterator[tuple[Costed | None, Fielded | Purchase | None]]:
    """Lines with no card are yielded too, so that the limit also bounds a force of empty ones."""
    for number, line in enumerate(force.units):
        for _ in range(line.count):
            yield line.unit, line
            if number in force.inner:
                yield from _each_fielded(force.inner[number], scope)
            elif line.hero and not isinstance(line.unit, Vehicle):
                yield scope.unit(("hero", line.hero), Hero), None
    # One card serves a line of support: it has a box for each mission.
    yield from ((bought.unit, bought) for bought in force.support)
