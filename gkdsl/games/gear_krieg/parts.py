"""Weapons, traits, perks, flaws and equipment: what units are made of."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from gkdsl.games.gear_krieg.service import Offered, offered_fields, price_mark
from gkdsl.model.cost import INTERNAL
from gkdsl.model.game import Scope
from gkdsl.model.ledger import Term, figure
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit, unit_fields

BANDS = ("short", "medium", "long", "extreme")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Trait(Unit):
    code: str
    effect: str | None
    cost_multiplier: Exact | None
    cost_per_rating: Exact | None


@dataclass(frozen=True, slots=True)
class RatedTrait:
    id: str | None
    code: str | None
    rating: int | None
    rated: bool = field(metadata=INTERNAL)
    trait: Trait | None = field(metadata=INTERNAL)


@dataclass(frozen=True, slots=True)
class Range:
    """The far end of each band, in tactical MU. Only indirect fire has an Artillery band."""

    short: int | None
    medium: int | None
    long: int | None
    extreme: int | None
    artillery: int | None


@dataclass(frozen=True, slots=True)
class Signal:
    rating: int | None
    km: Exact | None


@dataclass(frozen=True, slots=True)
class Supply:
    """The campaign figures as printed. The book does not explain the second."""

    first: int | None
    second: int | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Gear(Offered):
    tv: Exact | None
    weight: Exact | None
    encumbrance: int | None
    supply: Supply | None

    @property
    def price(self) -> Term | None:
        return None if self.tv is None else figure(self.name, self.tv, mark=price_mark(self.record))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Weapon(Gear):
    """`tv` is its price for infantry, and `weight` is in kg."""

    range: Range | None
    accuracy: int | None
    damage: int | None
    ap_damage: int | None
    ap_year: int | None
    ap_nation: tuple[str | None, ...]
    traits: tuple[RatedTrait, ...]
    group: str | None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Equipment(Gear):
    """It has either a price, `tv`, or a `tv_multiplier`. `weight` is in kg."""

    tv_multiplier: Exact | None
    per_trooper: bool
    effect: str | None
    comms: Signal | None
    stamina: int | None
    movement: int | None
    long_range_bonus: int | None
    bearer_only: tuple[str | None, ...]
    bearer_never: tuple[str, ...]
    at_least: int | None

    @property
    def multiplies(self) -> bool:
        return self.tv_multiplier is not None

    @property
    def price(self) -> Term | None:
        if self.tv_multiplier is None:
            return super().price
        return figure(f"{self.name} (multiplier)", self.tv_multiplier, mark=price_mark(self.record))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Feature(Unit):
    """A perk or a flaw."""

    points: Exact | None
    points_per_rating: Exact | None
    aux: bool
    effect: str | None
    takes: tuple[str, ...]


def build_trait(record: Record, _scope: Scope) -> Trait:
    return Trait(
        **unit_fields(record, cost="cost_multiplier"),
        code=record["code"] or record.name,
        effect=record["effect"],
        cost_multiplier=record["cost"],
        cost_per_rating=record["cost_per_rating"],
    )


def build_feature(record: Record, _scope: Scope) -> Feature:
    takes = [name for name in record["takes"] or () if name]
    implied = ["rating"] if "points_per_rating" in record and "rating" not in takes else []
    return Feature(
        **unit_fields(record),
        points=record["points"],
        points_per_rating=record["points_per_rating"],
        aux=bool(record["aux"]),
        effect=record["effect"],
        takes=(*implied, *takes),
    )


def build_weapon(record: Record, scope: Scope) -> Weapon:
    traits = rated_traits(record["traits"] or (), scope)
    return Weapon(
        **_gear_fields(record),
        tv=record["tv"],
        range=range_of(record, has(traits, "if"), scope),
        accuracy=record["accuracy"],
        damage=record["damage"],
        ap_damage=record["ap_damage"],
        ap_year=record["ap_year"],
        ap_nation=tuple(entry["id"] for entry in record["ap_nation"] or ()),
        traits=traits,
        group=record["group"],
    )


def build_equipment(record: Record, _scope: Scope) -> Equipment:
    tv = record["tv"] or {}
    return Equipment(
        **_gear_fields(record),
        tv=tv.get("price"),
        tv_multiplier=tv.get("multiplier"),
        per_trooper=bool(record["per_trooper"]),
        effect=record["effect"],
        comms=signal(record["comms"]),
        stamina=record["stamina"],
        movement=record["movement"],
        long_range_bonus=record["long_range_bonus"],
        bearer_only=tuple(entry["id"] for entry in record["bearer_only"] or ()),
        bearer_never=tuple(filter(None, record["bearer_never"] or ())),
        at_least=record["at_least"],
    )


def _gear_fields(record: Record) -> dict[str, Any]:
    supply = record["supply"]
    return {
        **offered_fields(record),
        "weight": record["weight"],
        "encumbrance": record["encumbrance"],
        "supply": supply and Supply(supply["first"], supply.get("second")),
    }


def signal(given: dict[str, Any] | None) -> Signal | None:
    return Signal(given["rating"], given["km"]) if given else None


def rated_traits(entries: Iterable[dict[str, Any]], scope: Scope) -> tuple[RatedTrait, ...]:
    found = []
    for entry in entries:
        trait = scope.unit(("trait", entry["id"]), Trait) if entry["id"] else None
        code = trait.code if trait else None
        found.append(RatedTrait(entry["id"], code, entry.get("rating"), "rating" in entry, trait))
    return tuple(found)


def has(traits: Iterable[RatedTrait], id_: str) -> bool:
    return any(trait.id == id_ for trait in traits)


def rating(traits: Iterable[RatedTrait], id_: str) -> int:
    """A trait's rating: 0 without the trait. A caller checks for a `?` itself."""
    return next((trait.rating or 0 for trait in traits if trait.id == id_), 0)


def doubling(base: int | None, indirect: bool) -> Range:
    if base is None:
        return Range(None, None, None, None, None)
    return Range(base, 2 * base, 4 * base, 8 * base, 16 * base if indirect else None)


def with_artillery(bands: Range | None, indirect: bool) -> Range | None:
    if bands is None or bands.extreme is None or not indirect:
        return bands
    return Range(bands.short, bands.medium, bands.long, bands.extreme, 2 * bands.extreme)


def range_of(record: Record, indirect: bool, scope: Scope) -> Range | None:
    given = record["range"]
    if not given:
        return None
    if "medium" not in given:
        return doubling(given["short"], indirect)
    short, medium, long, extreme = (given[band] for band in BANDS)
    known = [reach for reach in (short, medium, long, extreme) if reach is not None]
    if known != sorted(known):
        message = "A range band cannot be shorter than the one before it."
        hint = "The order is Short/Medium/Long/Extreme, as in `1/2/4/8`."
        scope.problems.error("bad-range", message, record.at("range"), hint)
    return with_artillery(Range(short, medium, long, extreme, None), indirect)
