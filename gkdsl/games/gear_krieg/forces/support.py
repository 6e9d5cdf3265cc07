"""Off-table support and field works. Their prices are listed, not derived."""

from fractions import Fraction
from typing import Any

from gkdsl.games.gear_krieg.parts.service import Costed, costed_fields, price_mark
from gkdsl.games.gear_krieg.parts.weapons import Range, RatedTrait, range_of, rated_traits
from gkdsl.games.interface import Scope
from gkdsl.games.units import unit_fields
from gkdsl.model.cost import MissingFigures
from gkdsl.model.ledger import Term, figure
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit


class Battery(Costed):
    """`tv` is for one high-explosive mission, and `reload` is in tactical turns."""

    range: Range | None
    accuracy: int | None
    damage: int | None
    traits: tuple[RatedTrait, ...]
    reload: int | None
    rockets: bool


class Aircraft(Costed):
    accuracy: int | None
    damage: int | None
    rof: int | None
    priority: int | None
    armor: int | None
    attacks: int | None


class Minefield(Costed):
    """`tv` is for one square tactical MU."""

    damage: int | None
    vs_vehicles: int | None
    vs_infantry: int | None
    traits: tuple[RatedTrait, ...]


class Obstacle(Costed):
    per: str | None
    damage_points: int | None
    size: int | None
    effect: str | None


class Option(Unit):
    """Something that multiplies the price of a fire mission or a minefield."""

    cost_multiplier: Exact | None
    effect: str | None

    @property
    def multiplies(self) -> bool:
        return True

    @property
    def price(self) -> Term | None:
        if self.cost_multiplier is None:
            return None
        return figure(self.name, self.cost_multiplier, mark=price_mark(self.record))


class Ammunition(Option):
    area_bonus: int | None
    rockets: bool


def _listed(record: Record, scope: Scope, *copied: str) -> dict[str, Any]:
    need = MissingFigures()
    price = figure("listed price", need(record.whole("tv"), "tv"), mark=price_mark(record))
    fields = costed_fields(record, need.settle(price, "rules"), scope)
    return fields | {name: record.value(name) for name in copied}


def build_battery(record: Record, scope: Scope) -> Battery:
    return Battery(
        **_listed(record, scope, "accuracy", "damage", "reload"),
        range=range_of(record, True, scope),
        traits=rated_traits(record.entries("traits"), scope),
        rockets=record.switch("rockets"),
    )


def build_aircraft(record: Record, scope: Scope) -> Aircraft:
    copied = "accuracy", "damage", "rof", "priority", "armor", "attacks"
    return Aircraft(**_listed(record, scope, *copied))


def build_minefield(record: Record, scope: Scope) -> Minefield:
    return Minefield(
        **_listed(record, scope, "damage", "vs_vehicles", "vs_infantry"),
        traits=rated_traits(record.entries("traits"), scope),
    )


def build_obstacle(record: Record, scope: Scope) -> Obstacle:
    return Obstacle(**_listed(record, scope, "per", "damage_points", "size", "effect"))


def build_ammunition(record: Record, _scope: Scope) -> Ammunition:
    return Ammunition(
        **unit_fields(record, cost="cost_multiplier"),
        cost_multiplier=record.number("cost"),
        effect=record.text("effect"),
        area_bonus=record.whole("area_bonus"),
        rockets=record.switch("rockets"),
    )


def build_mine_option(record: Record, _scope: Scope) -> Option:
    given = record.parts("cost") or {}
    times, over = given.get("times"), given.get("over", 1)
    multiplier = None if times is None or over is None else Fraction(times, over)
    return Option(
        **unit_fields(record, cost="cost_multiplier"),
        cost_multiplier=multiplier,
        effect=record.text("effect"),
    )
