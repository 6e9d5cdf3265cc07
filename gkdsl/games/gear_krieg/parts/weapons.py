"""Weapons, with their traits and ranges."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter

from gkdsl.games.gear_krieg.parts.gear import Gear, gear_fields
from gkdsl.games.gear_krieg.parts.real_figures import Derivations, settled, weapon_figures
from gkdsl.games.interface import Scope
from gkdsl.games.units import unit_fields
from gkdsl.model.cost import INTERNAL
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Parts, Record
from gkdsl.model.unit import Unit

BANDS = ("short", "medium", "long", "extreme")
_rule = attrgetter("rule")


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
    # The id that the rules know it by: a variant does what its original does.
    rule: str | None = field(metadata=INTERNAL)


@dataclass(frozen=True, slots=True)
class Range:
    """The far end of each band, in tactical MU. Only indirect fire has an Artillery band."""

    short: int | None
    medium: int | None
    long: int | None
    extreme: int | None
    artillery: int | None

    def __str__(self) -> str:
        return f"{self.short}/{self.medium}/{self.long}/{self.extreme}"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Weapon(Gear):
    """A weapon. `tv` is its price for infantry, and `weight` is in kg.

    `caliber` is in mm and `muzzle_velocity` in m/s. `assumed` names the figures that those give.
    """

    range: Range | None
    accuracy: int | None
    damage: int | None
    ap_damage: int | None
    ap_year: int | None
    ap_nation: tuple[str | None, ...]
    traits: tuple[RatedTrait, ...]
    group: str | None
    caliber: Exact | None
    muzzle_velocity: Exact | None
    assumed: tuple[str, ...]
    derived: Derivations = field(metadata=INTERNAL)


def build_trait(record: Record, _scope: Scope) -> Trait:
    return Trait(
        **unit_fields(record, cost="cost_multiplier"),
        code=record.text("code") or record.name,
        effect=record.text("effect"),
        cost_multiplier=record.number("cost"),
        cost_per_rating=record.number("cost_per_rating"),
    )


def build_weapon(record: Record, scope: Scope) -> Weapon:
    traits = rated_traits(record.entries("traits"), scope)
    indirect = has_trait(traits, "if")
    derived = weapon_figures(record, indirect or record.text("group") == "mortar", scope)
    record, reach, damage = settled(record, derived), derived.get("range"), derived.get("damage")
    return Weapon(
        **gear_fields(record),
        tv=record.number("tv"),
        range=doubling(reach.value, indirect) if reach else range_of(record, indirect, scope),
        accuracy=record.integer("accuracy"),
        damage=damage.value if damage else record.integer("damage"),
        ap_damage=record.integer("ap_damage"),
        ap_year=record.integer("ap_year"),
        ap_nation=tuple(entry["id"] for entry in record.entries("ap_nation")),
        traits=traits,
        group=record.text("group"),
        caliber=record.number("caliber"),
        muzzle_velocity=record.number("muzzle_velocity"),
        assumed=tuple(name for name in derived if derived[name]),
        derived=derived,
    )


def rated_traits(entries: Iterable[Parts], scope: Scope) -> tuple[RatedTrait, ...]:
    found = []
    for entry in entries:
        trait = scope.unit(("trait", entry["id"]), Trait) if entry["id"] else None
        code, rule = (trait.code, trait.record.original_id) if trait else (None, None)
        rating, is_rated = entry.get("rating"), "rating" in entry
        found.append(RatedTrait(entry["id"], code, rating, is_rated, trait, rule))
    return tuple(found)


def has_trait(traits: Iterable[RatedTrait], id_: str) -> bool:
    return id_ in map(_rule, traits)


def trait_rating(traits: Iterable[RatedTrait], id_: str) -> int:
    """A trait's rating: 0 without the trait. A caller checks for a `?` itself."""
    return next((trait.rating or 0 for trait in traits if trait.rule == id_), 0)


def doubling(base: int | None, indirect: bool) -> Range:
    if base is None:
        return Range(None, None, None, None, None)
    return Range(base, 2 * base, 4 * base, 8 * base, 16 * base if indirect else None)


def with_artillery(bands: Range | None, indirect: bool) -> Range | None:
    if bands is None or bands.extreme is None or not indirect:
        return bands
    return Range(bands.short, bands.medium, bands.long, bands.extreme, 2 * bands.extreme)


def range_of(record: Record, indirect: bool, scope: Scope) -> Range | None:
    given = record.figures("range")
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
