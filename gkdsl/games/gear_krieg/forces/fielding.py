"""One line of a force's `units`: the unit at the line's Quality, with its options and its cost."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gkdsl.games.gear_krieg.infantry.heroes import Hero, build_hero
from gkdsl.games.gear_krieg.infantry.squads import Squad, all_kit, build_squad
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.gear import Equipment, Gear
from gkdsl.games.gear_krieg.parts.mounts import WeaponLine
from gkdsl.games.gear_krieg.parts.quality import MoraleChange, Quality
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import INTERNAL, Basis, Calculation, MissingFigure, MissingFigures, weakest
from gkdsl.model.ledger import Term, constant, figure, product, quotient, round_up, scaled, total
from gkdsl.model.shape import ItemShape, ListShape
from gkdsl.model.span import Span
from gkdsl.schema import shapes

DRUGS = ("equipment", "combat_drugs")
CAMOUFLAGE = ("obstacle", "camouflage")
_NO_MORALE = MoraleChange(None)


@dataclass(frozen=True, slots=True)
class Transport:
    """What each unit of a line rides in: `count` vehicles, at `each` TV."""

    id: str | None
    count: int
    label: str | None
    quality: Quality | None
    ap: bool
    camouflage: bool
    each: int | None


@dataclass(frozen=True, slots=True)
class Fielded:
    """A line of a force. `each` is the TV of one, and `total` of all `count`.

    Both include any hero and transport. `label` is the `name` that the line gives. A force
    that a variant has edited has its lines in `units`, in place of those in its own record.
    """

    id: str | None
    kind: str | None
    name: str | None
    count: int
    quality: Quality | None
    morale: int | None
    hero: str | None
    ap: bool
    camouflage: bool
    combat_drugs: bool
    each: int | None
    total: int | None
    basis: Basis
    label: str | None
    morale_quality: Quality | None
    transport: Transport | None
    units: "tuple[Fielded, ...] | None"
    calculation: Calculation = field(metadata=INTERNAL)  # of one
    unit: Costed | None = field(metadata=INTERNAL)  # as it is fielded
    heroic_tv: int = field(metadata=INTERNAL)  # what heroes add to one
    # If one of them has several cards, a line for each: itself, its hero on foot, its transport.
    parts: "tuple[Fielded, ...]" = field(default=(), metadata=INTERNAL)


class WrittenLine(NamedTuple):
    """A line as it is written, with the force's Quality filled in."""

    given: Mapping[str, Any]
    default_quality: Quality | None
    at: Span


def build_line(
    written: WrittenLine,
    name: str | None,
    calculation: Calculation,
    level: Quality | None = None,
    morale: MoraleChange = _NO_MORALE,
    unit: Costed | None = None,
    heroic_tv: int = 0,
) -> Fielded:
    given = written.given
    count, each = given.get("count", 1), calculation.integer
    return Fielded(
        id=given["id"],
        kind=given.get("kind"),
        name=name,
        quality=level,
        morale=morale.change,
        count=count,
        hero=given.get("hero"),
        ap=bool(given.get("ap")),
        camouflage=bool(given.get("camouflage")),
        combat_drugs=bool(given.get("combat_drugs")),
        each=each,
        total=None if each is None else count * each,
        basis=calculation.basis,
        label=given.get("name"),
        morale_quality=morale.level,
        transport=None,
        units=None,
        calculation=calculation,
        unit=unit,
        heroic_tv=heroic_tv,
    )


def field_unit(written: WrittenLine, card: Costed, scope: Scope) -> Fielded:
    given, need = written.given, MissingFigures()
    need.lacks(*(MissingFigure(name, card.id) for name, value in given.items() if value is None))
    stated = card.record.values.get("quality", written.default_quality or quality.USUAL)
    level: Quality | None = given.get("quality", stated)
    stated_morale = given.get("morale", card.record.values.get("morale", 0))
    morale = quality.morale_of(stated_morale, level)
    unit = _at_quality(card, level, stated_morale, written, scope)
    hero = scope.unit(("hero", given["hero"]), Hero) if given.get("hero") else None
    if isinstance(unit, (Squad, Hero)) and card.tv.basis != "printed":
        cost, basis = _card_tv(unit, need), unit.tv.basis
        if unit is not card and unit.tv.calculation.ledger:
            cost = unit.tv.calculation.ledger._replace(label=unit.name)
        factors = []
    else:
        cost, basis = _card_tv(card, need), card.tv.basis
        factors = _factors(card, level, morale, need, scope)
        if given.get("combat_drugs") and not has_drugs(card):
            drugs = scope.unit(DRUGS, Equipment)
            multiplier = need(drugs.tv_multiplier, "tv_multiplier", drugs.id, drugs.kind)
            factors.append(figure(drugs.name, multiplier))
    cost = plain = rounded(card.name, cost, factors)
    if hero and isinstance(card, Vehicle):
        cost = _crewed_by(hero, card, factors, need)
    elif hero:
        cost = total(f"{card.name} with {hero.name}", (plain, _card_tv(hero, need)))
    heroic = cost.value if isinstance(card, Hero) else cost.value - plain.value
    if extras := _extras(given, need, scope):
        cost = total(f"{card.name} with options", (cost, *extras), "assumed")
    bases: list[Basis] = [basis, "rules"] if hero else [basis]
    calculation = need.settle(cost, weakest(bases))
    heroic_tv = max(0, int(heroic)) if calculation.ledger else 0
    return build_line(written, unit.name, calculation, level, morale, unit, heroic_tv)


def _card_tv(unit: Costed, need: MissingFigures) -> Term:
    if unit.tv.value is None:
        need.lacks(*(one.inside(unit.id) for one in unit.tv.calculation.missing))
    words = {"printed": f"{unit.tv.printed_word} TV", "estimate": "estimate"}
    how = words.get(unit.tv.basis, "by the rules")
    return figure(f"{unit.name} ({how})", unit.tv.value or 0)


def rounded(name: str, cost: Term, factors: list[Term]) -> Term:
    result = scaled("scaled", cost, *factors)
    return cost if result is cost else round_up(name, result, "fitted")


def has_drugs(unit: Costed) -> bool:
    held = unit.equipment if isinstance(unit, Squad) else getattr(unit, "gear", ())
    return any((thing.kind, thing.id) == DRUGS for thing in held)


def _at_quality(
    card: Costed, level: Quality | None, morale: object, written: WrittenLine, scope: Scope
) -> Costed:
    """The unit at a line's Quality. Infantry is built again, since its Skill and Stamina change."""
    if not isinstance(card, (Squad, Hero)):
        return card
    drugs = written.given.get("combat_drugs") and not has_drugs(card)
    if (level, morale) == (card.quality, card.record.value("morale")) and not drugs:
        return card
    old = card.record
    values = {"quality": level, "morale": morale, "printed_tv": None}
    record = old.with_values(values, {"quality": written.at})
    if drugs:
        name = "equipment" if isinstance(card, Squad) else "gear"
        record.edited[name] = [*old.places(name), written.at]
        record.values[name] = [*old.values.get(name, ()), {"kind": DRUGS[0], "id": DRUGS[1]}]
    return (build_squad if isinstance(card, Squad) else build_hero)(record, scope)


def _factors(
    card: Costed, level: Quality | None, morale: MoraleChange, need: MissingFigures, scope: Scope
) -> list[Term]:
    """What a printed or estimated TV is scaled by: the line's multipliers over the card's own."""
    own_level = card.record.values.get("quality", quality.USUAL)
    own_morale = quality.morale_of(card.record.values.get("morale", 0), own_level)
    factors = []
    if level != own_level:
        sniper = isinstance(card, Squad) and card.sniper
        new, old = (q and quality.priced_as(q, sniper, scope) for q in (level, own_level))
        if new and old:
            factors.append(ratio(new, old))
        else:
            need.lacks(MissingFigure.described(f"a Quality multiplier for {card.id}"))
    if morale.change != own_morale.change:
        new_morale, old_morale = (
            (quality.morale_terms(change, scope) or [figure("morale 0", 1)])[0]
            for change in (morale, own_morale)
        )
        need(own_morale.change, "morale", card.id)
        factors.append(ratio(new_morale, old_morale))
    return factors


def ratio(new: Term, old: Term) -> Term:
    return new if old.value == 1 else quotient(f"{new.label} in place of {old.label}", new, old)


def _crewed_by(hero: Hero, vehicle: Vehicle, factors: list[Term], need: MissingFigures) -> Term:
    if vehicle.crew is None:
        need.lacks(MissingFigure("crew").inside(vehicle.id))
    crew = vehicle.crew or 1
    need.lacks(*(one.inside(hero.id) for one in hero.multiplier_calculation.missing))
    hero_term = hero.multiplier_calculation.ledger or figure(hero.name, 0)
    others = product("the rest of the crew", figure("other crewmen", crew - 1), *factors)
    crew_total = total("the whole crew", (hero_term._replace(label=hero.name), others))
    mean = quotient("mean multiplier", crew_total, figure("crew", crew))
    cost = product("scaled", _card_tv(vehicle, need), mean)
    return round_up(f"{vehicle.name} with {hero.name}", cost, "rule")


def _extras(given: Mapping[str, Any], need: MissingFigures, scope: Scope) -> list[Term]:
    extras = []
    if given.get("ap"):
        extras.append(constant("AP ammunition", scope.rules.coefficients("ap_ammunition")["tv"]))
    if given.get("camouflage"):
        extras.append(_card_tv(scope.unit(CAMOUFLAGE, Costed), need))
    return extras


def mounted_weapons(unit: Costed | None) -> tuple[WeaponLine, ...]:
    if isinstance(unit, Vehicle):
        return *unit.weapons, *unit.pintle_mounts
    return (unit.line,) if isinstance(unit, Gun) else ()


def carried_gear(unit: Costed) -> list[Gear]:
    kit = unit.gear if isinstance(unit, Hero) else ()
    things = all_kit(unit.troopers, unit.equipment) if isinstance(unit, Squad) else kit
    return [thing.gear for thing in things if thing.gear]


def ap_lines(unit: Costed) -> list[WeaponLine]:
    return [line for line in mounted_weapons(unit) if line.ap]


def options_for(name: str, kind: str) -> tuple[str, ...]:
    """The arguments that a line of a force's list takes, for one kind of thing."""
    shape = shapes.kind("gear_krieg", "force").fields[name]
    assert isinstance(shape, ListShape) and isinstance(shape.entry, ItemShape)
    return shape.entry.named_for(kind)
