"""Vehicles: their derived figures, their legality and their Threat Value."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from gkdsl.games.gear_krieg.parts.gear import Signal
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, AmmoBin, FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.parts.service import (
    Availability,
    Costed,
    availability,
    check_service,
    costed_fields,
)
from gkdsl.games.gear_krieg.vehicles import chassis
from gkdsl.games.gear_krieg.vehicles.chassis import Armor, Speed
from gkdsl.games.gear_krieg.vehicles.design import Design, design_of
from gkdsl.games.gear_krieg.vehicles.estimate import Coefficients, coefficients_in_force, estimate
from gkdsl.games.interface import Scope
from gkdsl.model import ledger
from gkdsl.model.cost import Calculation
from gkdsl.model.numbers import Exact, nearest
from gkdsl.model.record import Record

_ARGUMENT = re.compile(r"^((?:perks|flaws)\[\d+\])\.(?!id$|rating$)")


@dataclass(frozen=True, slots=True)
class Scores:
    """The three parts of the estimate, to two places."""

    offense: Exact
    defense: Exact
    misc: Exact


class Vehicle(Costed):
    """`mass` is in tonnes and `deployment` in km. `assumed` names the figures that are ours."""

    role: str | None
    size: int | None
    mass: Exact | None
    crew: int | None
    actions: int | None
    maneuver: int | None
    fire_control: int | None
    armor: Armor | None
    walk: Speed | None
    ground: Speed | None
    sensors: Signal | None
    comms: Signal | None
    deployment: Exact | None
    perks: tuple[FeatureLine, ...]
    flaws: tuple[FeatureLine, ...]
    weapons: tuple[WeaponLine, ...]
    pintle_mounts: tuple[WeaponLine, ...]
    ammo_bins: tuple[AmmoBin, ...]
    scores: Scores | None
    assumed: tuple[str, ...]
    availability: tuple[Availability, ...]


class _Anchor(NamedTuple):
    """The printed card that a variant is tied to."""

    name: str
    printed: int
    estimate: int


def build_vehicle(record: Record, scope: Scope) -> Vehicle:
    size, size_is_assumed = chassis.size_of(record, scope)
    design, coefficients = design_of(record, scope), scope.once(coefficients_in_force)
    _check(record, scope)
    found, anchor = estimate(design, coefficients), _anchor(record, scope)
    calculation = _tied_to_the_book(found.calculation, anchor)
    calculation.drop_ledger(partial(_calculation, design, coefficients, anchor))
    fields = costed_fields(record, calculation, scope)
    fields |= design._asdict() | {
        "unknown": tuple(_ARGUMENT.sub(r"\1.arguments.", path) for path in fields["unknown"])
    }
    scores = [Fraction(nearest(score.value, 100), 100) for score in found.scores]
    assumed = {"size": size_is_assumed, "actions": "actions" not in record}
    return Vehicle(
        **fields,
        role=record.text("role"),
        size=size,
        mass=record.number("mass"),
        crew=record.whole("crew"),
        scores=None if calculation.value is None else Scores(*scores),
        assumed=tuple(name for name, is_assumed in assumed.items() if is_assumed),
        availability=availability(record, scope),
    )


def _check(record: Record, scope: Scope) -> None:
    mounted = {given["id"] for given in record.entries("weapons")}
    for given, at in record.lines("weapons"):
        if given["id"]:
            check_service(scope.record(("weapon", given["id"])), record, at, scope)
    for given, at in record.lines("perks"):
        if given["id"] == PINTLE and "weapon" not in given and "perks" not in record.faulty:
            hint = "For example: `pintle_mount(light_mg, arc: F, ammo: 600)`"
            scope.problems.error("missing-argument", "A pintle mount needs its weapon.", at, hint)
        elif given["id"] == PINTLE and given.get("weapon"):
            mounted.add(given["weapon"])
            check_service(scope.record(("weapon", given["weapon"])), record, at, scope)
    for given, at in record.lines("ammo_bins") if None not in mounted else ():
        if given["id"] and given["id"] not in mounted and "weapons" not in record.faulty:
            message = f"The vehicle `{record.id}` pays for this ammunition, and has no gun for it."
            hint = f"A variant can drop it with `remove ammo_bins: {given['id']}`."
            scope.problems.warn("unused-ammo", message, at, hint)


def _anchor(record: Record, scope: Scope) -> _Anchor | None:
    for card in () if scope.rules.setting("prefer_computed") else record.ancestors():
        if (printed := card.whole("printed_tv")) is not None:
            own = scope.once(_own_estimate, card.id)
            return None if own is None else _Anchor(card.name, printed, own)
    return None


def _own_estimate(scope: Scope, id_: str) -> int | None:
    design = design_of(scope.record(("vehicle", id_)), scope)
    return estimate(design, scope.once(coefficients_in_force)).calculation.whole


def _calculation(design: Design, c: Coefficients, anchor: _Anchor | None) -> Calculation:
    return _tied_to_the_book(estimate(design, c).calculation, anchor)


def _tied_to_the_book(own: Calculation, anchor: _Anchor | None) -> Calculation:
    """A variant of a printed card costs the printed TV, plus the estimate of what it changes."""
    if not anchor or not own.ledger:
        return own
    terms = (
        own.ledger._replace(label="its own estimate"),
        ledger.figure(f"less the estimate of {anchor.name}", -anchor.estimate),
        ledger.figure(f"printed TV of {anchor.name}", anchor.printed, mark="rule"),
    )
    return Calculation(ledger.at_least(ledger.total("Threat Value", terms), 1), own.basis)
