"""Perks and flaws, and a weapon, perk or flaw as a vehicle or a towed gun has it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from gkdsl.games.gear_krieg.parts import effects, weapons
from gkdsl.games.gear_krieg.parts.effects import Effect, Effects
from gkdsl.games.gear_krieg.parts.weapons import Range, RatedTrait, Weapon
from gkdsl.games.interface import Scope
from gkdsl.games.units import unit_fields
from gkdsl.model.cost import INTERNAL
from gkdsl.model.numbers import Exact, round_half_up
from gkdsl.model.record import Parts, Record
from gkdsl.model.unit import Unit
from gkdsl.resolve.arguments import Signature

PINTLE = "pintle_mount"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Feature(Unit):
    """A perk or a flaw."""

    points: Exact | None
    points_per_rating: Exact | None
    aux: bool
    effect: str | None
    effects: tuple[Effect, ...]
    takes: tuple[str, ...]


def build_feature(record: Record, scope: Scope) -> Feature:
    takes = scope.signature_rule(record.kind.name)
    assert takes
    own = effects.effects_of(record, scope)
    flat, per_rating = record.number("points"), record.number("points_per_rating")
    if own and "points" not in record and "points_per_rating" not in record:
        sign = -1 if record.kind.name == "flaw" else 1
        flat = effects.points([one for one in own if not one.per_rating], scope.rules, sign)
        per_rating = (
            effects.points([one for one in own if one.per_rating], scope.rules, sign) or None
        )
    return Feature(
        **unit_fields(record),
        points=flat,
        points_per_rating=per_rating,
        aux=record.switch("aux"),
        effect=record.text("effect"),
        effects=own,
        takes=Signature.declared_by(record, takes).in_order,
    )


@dataclass(frozen=True, slots=True)
class ApShot:
    """The AP ammunition that a line may buy, and how many of its rounds that replaces."""

    damage: int | None
    range: Range | None
    ammo: int | None


@dataclass(frozen=True, slots=True)
class WeaponLine:
    """One row of a weapon table. `ammo` is for the whole line."""

    id: str | None
    name: str | None
    count: int
    arc: str | None
    ammo: int | None
    range: Range | None
    accuracy: int | None
    damage: int | None
    traits: tuple[RatedTrait, ...]
    ap: ApShot | None
    weapon: Weapon | None = field(metadata=INTERNAL)
    given: Mapping[str, Any] = field(metadata=INTERNAL)

    @property
    def is_melee(self) -> bool:
        """The trait alone does not make it so, for a weapon that can be fired from afar."""
        has_range = self.range is not None and self.range.extreme != 0
        return not has_range and weapons.has_trait(self.traits, "melee")


@dataclass(frozen=True, slots=True)
class AmmoBin:
    id: str | None
    name: str | None
    ammo: int | None
    weapon: Weapon | None = field(metadata=INTERNAL)


@dataclass(frozen=True, slots=True)
class FeatureLine:
    id: str | None
    name: str | None
    count: int
    rating: int | None
    arguments: Mapping[str, str | Exact | None]
    feature: Feature | None = field(metadata=INTERNAL)
    # The id that the rules know it by: a variant does what its original does.
    rule: str | None = field(metadata=INTERNAL)
    effects: Effects = field(metadata=INTERNAL)  # with this line's rating, arc and count


def weapon_line(
    given: Mapping[str, Any], scope: Scope, ap_share: str | None = None, binned: int | None = None
) -> WeaponLine:
    """`ap_share` names the coefficient for the share of AP rounds, where the line may have any."""
    weapon = scope.unit(("weapon", given["id"]), Weapon) if given["id"] else None
    traits = weapon.traits if weapon else ()
    if "traits" in given:
        own = weapons.rated_traits(given["traits"], scope)
        kept = (t for t in traits if t.rule is None or not weapons.has_trait(own, t.rule))
        traits = (*kept, *own)
    indirect = weapons.has_trait(traits, "if")
    ap = None
    if weapon and ap_share and "ap_damage" in weapon.record:
        rules = scope.rules.coefficients("ap_ammunition")
        rounds = given.get("ammo", binned)
        base = weapon.range.short if weapon.range else None
        shorter = None if base is None else max(0, base - int(rules["range_loss"].value))
        ammo = None if rounds is None else round_half_up(rules[ap_share].value, rounds)
        ap = ApShot(weapon.ap_damage, weapon.range and weapons.doubling(shorter, indirect), ammo)
    return WeaponLine(
        given["id"],
        given.get("name") or (weapon.name if weapon else None),
        given.get("count", 1),
        given.get("arc"),
        given.get("ammo"),
        weapons.with_artillery(weapon.range, indirect) if weapon else None,
        weapon.accuracy if weapon else None,
        weapon.damage if weapon else None,
        traits,
        ap,
        weapon,
        given,
    )


def ammo_bin(given: Mapping[str, Any], scope: Scope) -> AmmoBin:
    weapon = scope.unit(("weapon", given["id"]), Weapon) if given["id"] else None
    return AmmoBin(given["id"], weapon.name if weapon else None, given.get("ammo"), weapon)


def feature_lines(kind: str, entries: Iterable[Parts], scope: Scope) -> tuple[FeatureLine, ...]:
    """Vehicles repeat the same few perks and flaws, so equal ones share a line."""
    ask = scope.problems.ask_transient
    return tuple([ask(_feature_line, scope, kind, tuple(given.items())) for given in entries])


def _feature_line(scope: Scope, kind: str, parts: tuple[tuple[str, Any], ...]) -> FeatureLine:
    given = dict(parts)
    feature = scope.unit((kind, given["id"]), Feature) if given["id"] else None
    arguments = {name: given[name] for name in feature.takes if name in given} if feature else {}
    name, rule = (feature.name, feature.record.original_id) if feature else (None, None)
    count = given.get("count", 1)
    fitted = effects.as_fitted(feature.effects, arguments, count) if feature else ()
    rating = given.get("rating")
    return FeatureLine(given["id"], name, count, rating, arguments, feature, rule, fitted)


def effects_on(*lists: Iterable[FeatureLine]) -> Effects:
    """Those of a vehicle's perks and flaws."""
    return tuple([effect for lines in lists for line in lines for effect in line.effects])
