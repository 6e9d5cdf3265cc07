"""What men and vehicles carry, apart from weapons."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gkdsl.games.gear_krieg.parts import effects
from gkdsl.games.gear_krieg.parts.effects import Effect
from gkdsl.games.gear_krieg.parts.service import InService, price_mark, service_fields
from gkdsl.games.interface import Scope
from gkdsl.model.ledger import Term, figure
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Parts, Record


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
class Gear(InService):
    tv: Exact | None
    weight: Exact | None
    encumbrance: int | None
    supply: Supply | None

    @cached_property
    def price(self) -> Term | None:
        return None if self.tv is None else figure(self.name, self.tv, mark=price_mark(self.record))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Equipment(Gear):
    """It has either a price, `tv`, or a `tv_multiplier`. `weight` is in kg."""

    tv_multiplier: Exact | None
    per_trooper: bool
    effect: str | None
    effects: tuple[Effect, ...]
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

    @cached_property
    def price(self) -> Term | None:
        if self.tv_multiplier is None:
            return super().price
        return figure(f"{self.name} (multiplier)", self.tv_multiplier, mark=price_mark(self.record))


def build_equipment(record: Record, scope: Scope) -> Equipment:
    tv, own = dict(record.parts("tv") or {}), effects.effects_of(record, scope)
    if "long_range_bonus" in record and (sights := record.integer("long_range_bonus")) != 0:
        own += Effect("attack", sights, range="long"), Effect("attack", sights, range="extreme")
    if own and "tv" not in record:
        share = effects.points(own, scope.rules, 1, "equipment_effects")
        tv["multiplier"] = None if share is None else 1 + share
    return Equipment(
        **gear_fields(record),
        tv=tv.get("price"),
        tv_multiplier=tv.get("multiplier"),
        per_trooper=record.switch("per_trooper"),
        effect=record.text("effect"),
        effects=own,
        comms=signal(record.parts("comms")),
        stamina=record.integer("stamina"),
        movement=record.integer("movement"),
        long_range_bonus=record.integer("long_range_bonus"),
        bearer_only=tuple(entry["id"] for entry in record.entries("bearer_only")),
        bearer_never=record.words("bearer_never"),
        at_least=record.integer("at_least"),
    )


def gear_fields(record: Record) -> dict[str, Any]:
    supply = record.figures("supply")
    return {
        **service_fields(record),
        "weight": record.number("weight"),
        "encumbrance": record.integer("encumbrance"),
        "supply": supply and Supply(supply["first"], supply.get("second")),
    }


def signal(given: Parts | None) -> Signal | None:
    return Signal(given["rating"], given["km"]) if given else None
