"""What an opponent or a referee must be told: amended records, stated prices and discounts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from gkdsl.games.gear_krieg.forces.fielding import CAMOUFLAGE, DRUGS, Fielded
from gkdsl.games.gear_krieg.forces.force import Force, each_roster
from gkdsl.games.gear_krieg.forces.quotes import quote
from gkdsl.games.gear_krieg.forces.support import SUPPORT, Purchase
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.parts.printed_tv import is_stated
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.interface import Scope
from gkdsl.model.language import N_, _
from gkdsl.model.numbers import signed
from gkdsl.model.record import Record
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.resolve.records import reachable, references

STATED = N_("Stated TV")
# These give a unit a card's TV in place of the formula's.
_CARD_PRICES = ("printed_tv", "completes")
# Prices that no formula gives.
_LISTED = {
    **dict.fromkeys(("weapon", "equipment", *SUPPORT), "tv"),
    "ability": "points",
    "ammunition": "cost",
    "mine_option": "cost",
}
# Figures that add to a formula's price, each with the value at which it adds nothing.
_SURCHARGES = {
    "perk": {"points": 0, "points_per_rating": 0},
    "trait": {"cost": 1, "cost_per_rating": 0},
    "squad": {"tv_per_trooper": 0},
}
_DISCOUNTS = {"flaw": ("points", "points_per_rating")}
_DESCRIPTIVE = {"source", "origin", "notes", "lore", "image", "silhouette", "erratum", "printed_tv"}
_DESCRIPTIVE |= {"image_place", "crop_left", "crop_right", "crop_top", "crop_bottom"}
# An entrant cannot change these by amending a force that the organiser has set.
_TERMS = ("budget", "nation", "year", "campaign_limits", "support_points")


def amendment_words(key: Key, scope: Scope, extras: Iterable[Key] = ()) -> list[str]:
    """Says whether a unit, or the `extras` that a line adds to it, has been amended."""
    if any(scope.overrides(one.key) for one in (scope.record(key), *scope.record(key).ancestors())):
        return [_("Amended")]
    if any(scope.once(_uses_an_amendment, one) for one in (key, *extras)):
        return [_("Amended units") if key[0] == "force" else _("Amended parts")]
    return []


def line_words(line: Fielded | Purchase, scope: Scope) -> list[str]:
    if not (line.kind and line.id):
        return []
    if isinstance(line, Purchase):
        extras = [extra.record.key for extra in line.extras]
    else:
        options = (CAMOUFLAGE, line.camouflage), (DRUGS, line.combat_drugs)
        extras = [key for key, is_taken in options if is_taken]
        extras += [("hero", line.hero)] if line.hero else []
    words = amendment_words((line.kind, line.id), scope, extras)
    return [*words, _(STATED)] if has_stated_tv(line, scope) else words


def hides_an_estimate(line: Fielded | Purchase, scope: Scope) -> bool:
    """Whether an amendment states a price where the original has an estimate."""
    if isinstance(line, Fielded) and line.parts:
        return any(hides_an_estimate(part, scope) for part in line.parts)
    if not (line.unit and has_stated_tv(line, scope)):
        return False
    return scope.overrides(line.unit.record.key) and line.unit.tv.calculation.basis == "estimate"


def has_stated_tv(line: Fielded | Purchase, scope: Scope) -> bool:
    if line.unit:
        cost = scope.unit(line.unit.record.key, Costed).tv
        return cost.stated and cost.basis == "printed"
    force = scope.record(("force", line.id)) if line.id and line.basis == "printed" else None
    return bool(force and is_stated(force, scope))


def _uses_an_amendment(scope: Scope, key: Key) -> bool:
    """Whether a record uses an amended one, at any depth."""
    used = reachable([key], lambda one: scope.once(_priced_parts, one))
    return any(map(scope.overrides, used))


def _priced_parts(scope: Scope, key: Key) -> list[Key]:
    """What a record refers to, but for nations, which have no price."""
    return [other for other in references(scope.record(key)) if other[0] != "nation"]


def price_fields(kind: str) -> tuple[str, ...]:
    listed = [_LISTED[kind]] if kind in _LISTED else []
    return *_CARD_PRICES, *listed, *_SURCHARGES.get(kind, ()), *_DISCOUNTS.get(kind, ())


def without_stated_prices(record: Record, official: Record | None) -> Record:
    kind = record.kind.name
    values = {name: value for name, value in record.values.items() if name not in _CARD_PRICES}
    for name in _DISCOUNTS.get(kind, ()):
        if name in values or (name == "points" and "effects" in values):
            values[name] = 0
    for name, neutral in _SURCHARGES.get(kind, {}).items():
        if values.get(name) is not None:
            least = official.values.get(name) if official else None
            values[name] = max(values[name], least or neutral, neutral)
    if values.get("zombies") and not (official and official.values.get("tv_per_trooper")):
        values["tv_per_trooper"] = None  # theirs is a flat price, which no formula gives
    if (field := _LISTED.get(kind)) and (field in values or kind != "weapon"):
        values[field] = _listed_price(record, official, field)
    if official and official.key == record.key:
        values |= {name: official.values[name] for name in _TERMS if name in official}
    return replace(record, values=values)


def _listed_price(record: Record, official: Record | None, field: str) -> Any:
    """The organiser's price, for his record under another name. Otherwise it is unknown."""
    if official is None or field != "tv":
        return None
    price = official.values.get(field)
    if isinstance(price, dict) and "multiplier" in price:
        return None  # under two names, it would multiply twice
    figures = (name for name in record.kind.fields if name not in (field, *_DESCRIPTIVE))
    return price if all(record.value(name) == official.value(name) for name in figures) else None


def morale_discounts(force: Force, scope: Scope) -> Iterator[tuple[Unit, str]]:
    found: dict[tuple[Costed, Any, int | None], None] = {}
    for line in (line for one in each_roster([force.roster], set()) for line in one.units):
        if line.unit:
            found[scope.unit(line.unit.record.key, Costed), line.quality, line.morale] = None
        if line.hero:
            hero = scope.unit(("hero", line.hero), Hero)
            found[hero, hero.quality, hero.morale] = None
    for unit, level, morale in found:
        if morale and morale > 0:
            full, paid = (quote(unit, scope, quality=level, morale=one) for one in (0, morale))
            if full is None or paid is None or paid == full:
                yield unit, f"It takes the discount for Morale {signed(morale)}."
            elif paid < full:
                yield unit, f"Morale {signed(morale)} takes each from {full} TV to {paid}."
