"""Vehicles: their derived figures, their legality and their Threat Value."""

import re
from dataclasses import dataclass, field

from gkdsl.games.gear_krieg.parts import mounts
from gkdsl.games.gear_krieg.parts.gear import Signal, signal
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
from gkdsl.games.gear_krieg.vehicles.estimate import Design, Estimator, Scores
from gkdsl.games.interface import Scope
from gkdsl.model import ledger
from gkdsl.model.cost import INTERNAL, Calculation
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record

_ARGUMENT = re.compile(r"^((?:perks|flaws)\[\d+\])\.(?!id$|rating$)")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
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
    estimate: int | None = field(metadata=INTERNAL)


def build_vehicle(record: Record, scope: Scope) -> Vehicle:
    size, size_is_assumed = chassis.size_of(record, scope)
    design = _design(record, scope)
    _check(record, scope)
    working, scores = scope.once(Estimator).estimate(record, design)
    fields = costed_fields(record, _tied_to_the_book(record, working, scope), scope)
    fields["unknown"] = tuple(_ARGUMENT.sub(r"\1.arguments.", path) for path in fields["unknown"])
    assumed = {"size": size_is_assumed, "actions": "actions" not in record}
    return Vehicle(
        **fields,
        **design._asdict(),
        role=record["role"],
        size=size,
        mass=record["mass"],
        crew=record["crew"],
        scores=scores,
        assumed=tuple(name for name, is_assumed in assumed.items() if is_assumed),
        availability=availability(record, scope),
        estimate=int(working.ledger.value) if working.ledger else None,
    )


def _design(record: Record, scope: Scope) -> Design:
    bins = tuple(mounts.ammo_bin(given, scope) for given in record["ammo_bins"] or ())
    binned = {found.id: found.ammo for found in bins}
    perks = record["perks"] or ()
    return Design(
        actions=chassis.actions_of(record),
        maneuver=record["maneuver"],
        fire_control=record["fire_control"],
        armor=chassis.armor_of(record, scope),
        walk=chassis.speed_of(record, "walk", scope),
        ground=chassis.speed_of(record, "ground", scope),
        sensors=signal(record["sensors"]),
        comms=signal(record["comms"]),
        deployment=record["deployment"],
        perks=tuple(mounts.feature_line("perk", given, scope) for given in perks),
        flaws=tuple(mounts.feature_line("flaw", given, scope) for given in record["flaws"] or ()),
        weapons=tuple(
            mounts.weapon_line(given, scope, "vehicle_share", binned.get(given["id"]))
            for given in record["weapons"] or ()
        ),
        pintle_mounts=tuple(
            mounts.weapon_line({**given, "id": given.get("weapon")}, scope)
            for given in perks
            if given["id"] == PINTLE
        ),
        ammo_bins=bins,
    )


def _check(record: Record, scope: Scope) -> None:
    mounted = {given["id"] for given in record["weapons"] or ()}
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


def _tied_to_the_book(record: Record, working: Calculation, scope: Scope) -> Calculation:
    """A variant of a printed card costs the printed TV, plus the estimate of what it changes."""
    printed = next((a for a in record.ancestors() if a["printed_tv"] is not None), None)
    if not printed or not working.ledger or scope.rules.setting("prefer_computed"):
        return working
    estimate = scope.unit(printed.key, Vehicle).estimate
    if estimate is None:
        return working
    terms = (
        working.ledger._replace(label="its own estimate"),
        ledger.figure(f"less the estimate of {printed.name}", -estimate),
        ledger.figure(f"printed TV of {printed.name}", printed["printed_tv"], mark="rule"),
    )
    return working._replace(ledger=ledger.at_least(ledger.total("Threat Value", terms), 1))
