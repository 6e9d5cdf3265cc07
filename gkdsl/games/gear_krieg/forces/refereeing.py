"""What a referee needs to know of Gear Krieg: stated prices, broken rules and Morale discounts."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gkdsl.games.gear_krieg.forces.fielding import Fielded
from gkdsl.games.gear_krieg.forces.force import Force, Roster
from gkdsl.games.gear_krieg.forces.quotes import SUPPORT, quote
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.interface import Scope
from gkdsl.model.numbers import signed
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit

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
_DESCRIPTIVE = ("source", "origin", "notes", "lore", "image", "erratum", "printed_tv")
# An entrant cannot change these by amending a force that the organiser has set.
_TERMS = ("budget", "nation", "year", "campaign_limits", "support_points")


def price_fields(kind: str) -> tuple[str, ...]:
    listed = [_LISTED[kind]] if kind in _LISTED else []
    return *_CARD_PRICES, *listed, *_SURCHARGES.get(kind, ()), *_DISCOUNTS.get(kind, ())


def without_stated_prices(record: Record, official: Record | None) -> Record:
    kind = record.kind.name
    values = {name: value for name, value in record.values.items() if name not in _CARD_PRICES}
    for name in _DISCOUNTS.get(kind, ()):
        if name in values:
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
    """The organiser's, for a thing of his under another name. Otherwise it is unknown."""
    if official is None or field != "tv":
        return None
    price = official.values.get(field)
    if isinstance(price, dict) and "multiplier" in price:
        return None  # under two names, it would multiply twice
    figures = (name for name in record.kind.fields if name not in (field, *_DESCRIPTIVE))
    return price if all(record.value(name) == official.value(name) for name in figures) else None


def morale_discounts(force: Unit, scope: Scope) -> Iterator[tuple[Unit, str]]:
    assert isinstance(force, Force)
    found: dict[tuple[Costed, Any, int | None], None] = {}
    for line in _lines(force.roster, set()):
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


def _lines(roster: Roster, seen: set[int]) -> Iterator[Fielded]:
    """A roster that many lines share is read once."""
    if id(roster) not in seen:
        seen.add(id(roster))
        yield from roster.units
        for inner in roster.inner.values():
            yield from _lines(inner, seen)
