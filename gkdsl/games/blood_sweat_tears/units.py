"""Weapons, bases, sections and platoons."""

from dataclasses import dataclass

from gkdsl.games.blood_sweat_tears.deck import MOST_SECTIONS, Deal, PlayingCard, side_of
from gkdsl.games.cards import National, national_fields
from gkdsl.games.interface import Scope
from gkdsl.games.units import unit_fields
from gkdsl.model.numbers import known_sum
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit


@dataclass(frozen=True, slots=True)
class Fire:
    """Fire markers at short range, the range in cm, and markers at that range."""

    short: int | None
    cm: int | None
    long: int | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Weapon(Unit):
    close_combat: int | None
    stationary: Fire | None
    moving: Fire | None
    template: str | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Base(National):
    """A base of men. `close_combat` is the fire markers that it places there."""

    weapon: str | None
    leader: bool
    crew: bool
    close_combat: int | None


@dataclass(frozen=True, slots=True)
class BaseLine:
    id: str | None
    name: str | None
    count: int
    close_combat: int | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Section(National):
    """It has a `playing_card` of its own only if it is in no platoon."""

    command_type: str | None
    bases: tuple[BaseLine, ...]
    total_bases: int | None
    close_combat: int | None
    playing_card: PlayingCard | None


@dataclass(frozen=True, slots=True)
class Member:
    """One section of a platoon. `2 x rifle_section` gives two."""

    id: str | None
    name: str | None
    playing_card: PlayingCard | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Platoon(National):
    leader: str | None
    leader_cards: tuple[PlayingCard, ...]
    sections: tuple[Member, ...]
    total_bases: int | None


def build_weapon(record: Record, _scope: Scope) -> Weapon:
    stationary, moving = (
        Fire(**given) if (given := record.figures(n)) else None for n in ("stationary", "moving")
    )
    return Weapon(
        **unit_fields(record),
        close_combat=record.integer("close_combat"),
        stationary=stationary,
        moving=moving,
        template=record.text("template"),
    )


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
        close_combat=markers,
    )


def build_section(record: Record, scope: Scope) -> Section:
    lines = []
    for given in record.entries("bases"):
        base = scope.unit(("base", given["id"]), Base) if given["id"] else None
        name, markers = (base.name, base.close_combat) if base else (None, None)
        lines.append(BaseLine(given["id"], name, given.get("count", 1), markers))
    close_combat = [line.close_combat and line.count * line.close_combat for line in lines]
    deal = scope.once(Deal)
    if record.layer.is_project and record.id not in deal.in_a_platoon:
        _check_side(record, scope)
    return Section(
        **national_fields(record),
        command_type=record.text("command_type"),
        bases=tuple(lines),
        total_bases=known_sum([line.count if line.id else None for line in lines]),
        close_combat=known_sum(close_combat),
        playing_card=next(iter(deal.hand(record)), None),
    )


def build_platoon(record: Record, scope: Scope) -> Platoon:
    _check_side(record, scope)
    hand = scope.once(Deal).hand(record)
    cards = iter(hand[2:])
    ids = [
        given["id"] for given in record.entries("sections") for _ in range(given.get("count", 1))
    ]
    if len(ids) > MOST_SECTIONS:
        message = (
            f"A pack of cards has room for {MOST_SECTIONS} sections in a platoon, not {len(ids)}."
        )
        scope.problems.error("limit", message, record.at("sections"), "Split the platoon.")
    members, bases = [], []
    for id_ in ids:
        section = scope.unit(("section", id_), Section) if id_ else None
        members.append(Member(id_, section.name if section else None, next(cards, None)))
        bases.append(section.total_bases if section else None)
    return Platoon(
        **national_fields(record),
        leader=record.text("leader"),
        leader_cards=tuple(hand[:2]),
        sections=tuple(members),
        total_bases=known_sum([1, *bases]),
    )


def _check_side(record: Record, scope: Scope) -> None:
    if not side_of(record, scope) and "nation" not in (*record.faulty, *record.unknown()):
        message = f"The {record.kind.name} `{record.id}` is on no side, so it gets no playing card."
        hint = "Give it a `nation` whose `alliance` is `axis` or `allies`."
        scope.problems.warn("no-side", message, record.at("nation"), hint)
