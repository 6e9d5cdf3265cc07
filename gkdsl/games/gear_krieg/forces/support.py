"""Off-table support and field works, and a line of a force's `support` that buys them."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from gkdsl.games.gear_krieg.forces.fielding import Fielded, WrittenLine, field_unit, options_for
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.quality import Quality
from gkdsl.games.gear_krieg.parts.service import Costed, costed_fields, price_mark, unknown_in
from gkdsl.games.gear_krieg.parts.weapons import Range, RatedTrait, range_of, rated_traits
from gkdsl.games.interface import Scope
from gkdsl.games.units import unit_fields
from gkdsl.model.cost import INTERNAL, Basis, Calculation, MissingFigure, MissingFigures
from gkdsl.model.ledger import Term, figure, round_up, scaled
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, choices

SUPPORT = ("battery", "aircraft", "minefield", "obstacle")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Battery(Costed):
    """An off-table battery.

    `tv` is for one high-explosive mission, and `reload` is in tactical turns.
    """

    range: Range | None
    accuracy: int | None
    damage: int | None
    traits: tuple[RatedTrait, ...]
    reload: int | None
    rockets: bool


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Aircraft(Costed):
    accuracy: int | None
    damage: int | None
    rof: int | None
    priority: int | None
    armor: int | None
    attacks: int | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Minefield(Costed):
    """A minefield. `tv` is for one square tactical MU."""

    damage: int | None
    vs_vehicles: int | None
    vs_infantry: int | None
    traits: tuple[RatedTrait, ...]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Obstacle(Costed):
    per: str | None
    damage_points: int | None
    size: int | None
    effect: str | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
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


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Ammunition(Option):
    area_bonus: int | None
    rockets: bool


def _listed(record: Record, scope: Scope, *copied: str) -> dict[str, Any]:
    need = MissingFigures()
    price = figure("listed price", need(record.integer("tv"), "tv"), mark=price_mark(record))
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
        area_bonus=record.integer("area_bonus"),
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


def priced_line(written: WrittenLine, scope: Scope) -> Fielded | Purchase:
    """A line of either `units` or `support`, as its kind decides."""
    key = written.given["kind"], written.given["id"]
    if key[0] in SUPPORT:
        return purchase(written, scope)
    return field_unit(written, scope.unit(key, Costed), scope)


def purchase(written: WrittenLine, scope: Scope) -> Purchase:
    given, need = written.given, MissingFigures()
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
    if (tv := unit.tv.value if unit else None) is None:
        need.lacks(MissingFigure("tv").inside(str(given["id"])))
    price = figure(name, tv or 0, mark="rule")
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
    each = calculation.integer
    count = given.get("count", 1)
    if unit:
        _check(written, unit, extras, scope)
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


def _check(written: WrittenLine, unit: Costed, extras: list[Option], scope: Scope) -> None:
    takes = options_for("support", unit.kind)
    if wrong := [name for name in written.given if name not in ("id", "kind", "count", *takes)]:
        message = f"{a(unit.kind).capitalize()} takes no {choices(wrong)}."
        hint = f"It takes {choices(takes, 'and')}." if takes else "It is bought as it is listed."
        scope.problems.error("bad-option", message, written.at, hint)
    elif isinstance(unit, Battery) and unit.rockets:
        for extra in extras:
            if isinstance(extra, Ammunition) and not extra.rockets:
                message = f"Rockets fire only high explosive, not {extra.name}."
                scope.problems.warn("rocket-ammunition", message, written.at)
