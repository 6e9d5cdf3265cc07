"""What goes on each of Gear Krieg's cards."""

from gkdsl.games.gear_krieg.cards import infantry, support, vehicle
from gkdsl.games.gear_krieg.cards.context import CardContext, PriorDamage
from gkdsl.games.gear_krieg.cards.force import force_card, roster_sheet
from gkdsl.games.gear_krieg.forces.fielding import Fielded
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.forces.labels import everyone, order_of_battle
from gkdsl.games.gear_krieg.forces.support import Purchase
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.card import Card, Scale, Sheet
from gkdsl.model.language import current
from gkdsl.model.unit import Unit


def card(
    unit: Unit,
    scope: Scope,
    scale: Scale,
    line: Fielded | Purchase | None = None,
    prior_damage: PriorDamage | None = None,
) -> Card | None:
    return card_in(unit, CardContext(scope, scale, line, prior_damage))


def card_in(unit: Unit, context: CardContext) -> Card | None:
    if isinstance(unit, Vehicle):
        return vehicle.vehicle_card(unit, context)
    if isinstance(unit, Gun):
        return vehicle.gun_card(unit, context)
    if isinstance(unit, Squad):
        return infantry.squad_card(unit, context)
    if isinstance(unit, Hero):
        return infantry.hero_card(unit, context)
    if isinstance(unit, Force):
        return force_card(unit, context)
    return support.support_card(unit, context) if isinstance(unit, Costed) else None


def fielded(force: Force, scope: Scope, scale: Scale) -> tuple[Sheet, list[tuple[Unit, Card]]]:
    members = order_of_battle(force, current())
    cards: list[tuple[Unit, Card]] = [
        (unit, made._replace(label=member.label))
        for member in everyone(members)
        if (unit := member.line.unit) and (made := card(unit, scope, scale, member.line))
    ]
    return roster_sheet(force, members, CardContext(scope, scale, None)), cards
