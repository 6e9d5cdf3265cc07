"""Weapons, bases, sections, vehicles, platoons and companies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from gkdsl.games.blood_sweat_tears.deck import (
    MOST_UNITS,
    Deal,
    PlayingCard,
    led_units,
    listed_keys,
    side_of,
)
from gkdsl.games.cards import National, national_fields
from gkdsl.games.interface import Scope
from gkdsl.games.units import unit_fields
from gkdsl.model.numbers import known_sum
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit

_FLANK = Fraction(7, 5)  # the front plate, struck at an angle


@dataclass(frozen=True, slots=True)
class Fire:
    """Fire markers at short range, the range in cm, and markers at that range."""

    short: int | None
    cm: int | None
    long: int | None


@dataclass(frozen=True, slots=True)
class MovingFire:
    """Fire on the move. It is `assumed` if its markers are the stationary long-range figure."""

    markers: int | None
    cm: int
    assumed: bool


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Weapon(Unit):
    close_combat: int | None
    stationary: Fire | None
    moving: Fire | None
    moving_fire: MovingFire | None
    template: str | None
    crewed: str | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Base(National):
    """A base of men. `close_combat` is the fire markers that it places there."""

    weapon: str | None
    leader: bool
    crew: bool
    extra_base: bool
    close_combat: int | None


@dataclass(frozen=True, slots=True)
class BaseLine:
    id: str | None
    name: str | None
    count: int
    close_combat: int | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Section(National):
    """It has a `playing_card` of its own only if it is in no platoon or company."""

    command_type: str | None
    bases: tuple[BaseLine, ...]
    total_bases: int | None
    close_combat: int | None
    playing_card: PlayingCard | None


@dataclass(frozen=True, slots=True)
class Armor:
    front: int | None
    flank: int | None
    side: int | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Vehicle(National):
    """It has a `playing_card` of its own only if it is in no platoon or company."""

    protection: str | None
    armor: Armor | None
    move: int | None
    main_gun: str | None
    hull_mg: bool
    pintle_mg: bool
    playing_card: PlayingCard | None


@dataclass(frozen=True, slots=True)
class Member:
    """One section or vehicle of a platoon or a company. `2 x rifle_section` gives two."""

    id: str | None
    name: str | None
    playing_card: PlayingCard | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Platoon(National):
    leader: str | None
    leader_cards: tuple[PlayingCard, ...]
    sections: tuple[Member, ...]
    vehicles: tuple[Member, ...]
    total_bases: int | None


@dataclass(frozen=True, slots=True)
class CompanyPlatoon:
    """One platoon of a company, with the playing cards that it has there."""

    id: str | None
    name: str | None
    leader: str | None
    leader_cards: tuple[PlayingCard, ...]
    sections: tuple[Member, ...]
    vehicles: tuple[Member, ...]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Company(National):
    commander: str | None
    commander_cards: tuple[PlayingCard, ...]
    platoons: tuple[CompanyPlatoon, ...]
    support: tuple[Member, ...]
    vehicles: tuple[Member, ...]
    total_bases: int | None


def build_weapon(record: Record, scope: Scope) -> Weapon:
    stationary, moving = (
        Fire(**given) if (given := record.figures(n)) else None for n in ("stationary", "moving")
    )
    return Weapon(
        **unit_fields(record),
        close_combat=record.integer("close_combat"),
        stationary=stationary,
        moving=moving,
        moving_fire=_moving_fire(record, stationary, moving, scope),
        template=record.text("template"),
        crewed=record.text("crewed") or ("mortar" if record.text("template") == "mortar" else None),
    )


def _moving_fire(
    record: Record, stationary: Fire | None, moving: Fire | None, scope: Scope
) -> MovingFire | None:
    if "moving" not in record:
        return None
    if record.text("crewed"):
        if moving:
            message = "A crewed weapon never fires and moves, so these figures are not used."
            scope.problems.warn("no-effect", message, record.at("moving"))
        return None
    given, reach = moving or Fire(None, None, None), distance("moving_fire", scope)
    usual = stationary.long if stationary and given.long is None else None
    markers = given.long if usual is None else usual
    if not record.layer.is_library and (
        given.short not in (None, markers) or (given.cm or 0) > reach
    ):
        message = f"Fire on the move reaches {reach} cm, and uses only the long-range figure."
        scope.problems.warn("no-effect", message, record.at("moving"))
    return MovingFire(markers, min(reach, given.cm or reach), usual is not None)


def distance(rule: str, scope: Scope) -> int:
    return int(scope.rules.table("distances").cell("value", rule=rule))


def weapon_of(base: Base, scope: Scope) -> Weapon | None:
    return scope.unit(("weapon", base.weapon), Weapon) if base.weapon else None


def is_hmg(weapon: Weapon | None) -> bool:
    return weapon is not None and weapon.crewed == "hmg"


def build_base(record: Record, scope: Scope) -> Base:
    weapon = "smg" if record.switch("leader") else record.text("weapon")
    own = scope.record(("weapon", weapon)) if weapon else None
    markers = own.integer("close_combat") if own else None
    if record.switch("crew") and not record.switch("leader"):
        markers = scope.rules.table("close_combat").cell("markers", rule="crew")
    elif own and "close_combat" not in own and not (record.faulty or own.faulty):
        message = f"The {own.name} has no figure for close combat."
        hint = "Turn on `crew` for a weapon crew, or give the weapon a `close_combat`."
        scope.problems.error("missing-field", message, record.at("weapon"), hint)
    return Base(
        **national_fields(record),
        weapon=record.text("weapon"),
        leader=record.switch("leader"),
        crew=record.switch("crew"),
        extra_base=record.switch("extra_base"),
        close_combat=markers,
    )


def build_section(record: Record, scope: Scope) -> Section:
    lines, spare_guns = [], 0
    for given in record.entries("bases"):
        base = scope.unit(("base", given["id"]), Base) if given["id"] else None
        name, markers = (base.name, base.close_combat) if base else (None, None)
        lines.append(line := BaseLine(given["id"], name, given.get("count", 1), markers))
        spare_guns += line.count * (is_hmg(weapon_of(base, scope)) - base.extra_base if base else 1)
    if spare_guns < 0:
        message = "An extra base belongs to an HMG, and this section has too few HMGs."
        scope.problems.error("limit", message, record.at("bases"), "Give each HMG one at most.")
    close_combat = [line.close_combat and line.count * line.close_combat for line in lines]
    return Section(
        **national_fields(record),
        command_type=record.text("command_type"),
        bases=tuple(lines),
        total_bases=known_sum([line.count if line.id else None for line in lines]),
        close_combat=known_sum(close_combat),
        playing_card=_own_card(record, scope),
    )


def build_vehicle(record: Record, scope: Scope) -> Vehicle:
    armor = None
    if given := record.figures("armor"):
        front = given["front"]
        armor = Armor(front, given.get("flank", front and round(front * _FLANK)), given["side"])
    return Vehicle(
        **national_fields(record),
        protection=record.text("protection"),
        armor=armor,
        move=record.integer("move"),
        main_gun=record.text("main_gun"),
        hull_mg=record.switch("hull_mg"),
        pintle_mg=record.switch("pintle_mg"),
        playing_card=_own_card(record, scope),
    )


def _own_card(record: Record, scope: Scope) -> PlayingCard | None:
    deal = scope.once(Deal)
    if record.layer.is_project and record.key not in deal.fielded:
        _check_side(record, scope)
    return next(iter(deal.hand(record)), None)


def build_platoon(record: Record, scope: Scope) -> Platoon:
    _check_side(record, scope)
    if (count := len(led_units(record))) > MOST_UNITS:
        message = f"A pack of cards has room for {MOST_UNITS} units in a platoon, not {count}."
        scope.problems.error("limit", message, record.at("sections"), "Split the platoon.")
    hand = scope.once(Deal).hand(record)
    sections, vehicles = _members(record, "sections", hand, scope)
    return Platoon(
        **national_fields(record),
        leader=record.text("leader"),
        leader_cards=tuple(hand[:2]),
        sections=sections,
        vehicles=vehicles,
        total_bases=known_sum([1, *_sizes(sections, scope)]),
    )


def build_company(record: Record, scope: Scope) -> Company:
    _check_side(record, scope)
    if (count := len(led_units(record))) > MOST_UNITS:
        message = f"A pack of cards has room for {MOST_UNITS} support units, not {count}."
        scope.problems.error("limit", message, record.span, "Put some in a platoon.")
    deal = scope.once(Deal)
    platoons, sizes = [], []
    for key, hand in zip(listed_keys(record, "platoons"), deal.platoon_hands(record), strict=True):
        one = scope.unit(key, Platoon) if key else None
        sections, vehicles = _members(one.record, "sections", hand, scope) if one else ((), ())
        id_, name, leader = (one.id, one.name, one.leader) if one else (None, None, None)
        platoons.append(CompanyPlatoon(id_, name, leader, tuple(hand[:2]), sections, vehicles))
        sizes.append(one.total_bases if one else None)
    support, vehicles = _members(record, "support", deal.hand(record), scope)
    return Company(
        **national_fields(record),
        commander=record.text("commander"),
        commander_cards=tuple(deal.hand(record)[:2]),
        platoons=tuple(platoons),
        support=support,
        vehicles=vehicles,
        total_bases=known_sum([1, *sizes, *_sizes(support, scope)]),
    )


def _members(
    record: Record, sections: str, hand: Sequence[PlayingCard], scope: Scope
) -> tuple[tuple[Member, ...], tuple[Member, ...]]:
    """Those of the field `sections`, and the vehicles."""
    cards = iter(hand[2:])
    units = (scope.unit(key, Unit) if key else None for key in led_units(record))
    found = tuple(
        Member(unit.id if unit else None, unit.name if unit else None, next(cards, None))
        for unit in units
    )
    count = len(listed_keys(record, sections))
    return found[:count], found[count:]


def _sizes(sections: Iterable[Member], scope: Scope) -> list[int | None]:
    return [scope.unit(("section", s.id), Section).total_bases if s.id else None for s in sections]


def _check_side(record: Record, scope: Scope) -> None:
    if not side_of(record, scope) and "nation" not in (*record.faulty, *record.unknown()):
        message = f"The {record.kind.name} `{record.id}` is on no side, so it gets no playing card."
        hint = "Give it a `nation` whose `alliance` is `axis` or `allies`."
        scope.problems.warn("no-side", message, record.at("nation"), hint)
