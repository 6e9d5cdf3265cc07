"""A vehicle's design: the figures that its price follows from."""

import re
from typing import NamedTuple

from gkdsl.games.gear_krieg.parts import mounts
from gkdsl.games.gear_krieg.parts.gear import Signal, signal
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, AmmoBin, FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.parts.weapons import has
from gkdsl.games.gear_krieg.vehicles import chassis
from gkdsl.games.gear_krieg.vehicles.chassis import Armor, Speed
from gkdsl.games.interface import Scope
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record

REINFORCED = "reinforced_armor"
# The `?`s that the estimate can do without.
_UNPRICED = re.compile(
    r"(size|mass|role|nation|year|printed_tv|erratum|availability|image|source|notes)\b"
    r"|(walk|ground)\.combat|(sensors|comms)\.rating|armor\.(heavy|overkill)"
    r"|weapons\[\d+\]\.(arc|name)|(perks|flaws)\[\d+\]\.(?!id$)|crew"
)


class Design(NamedTuple):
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
    unknown: tuple[str, ...]  # the `?`s that a price needs


def design_of(record: Record, scope: Scope) -> Design:
    bins = tuple([mounts.ammo_bin(given, scope) for given in record.entries("ammo_bins")])
    binned = {found.id: found.ammo for found in bins}
    perks, actions = record.entries("perks"), chassis.actions_of(record)
    unknown = [path for path in record.unknown() if not _UNPRICED.match(path)]
    return Design(
        actions=actions,
        maneuver=record.whole("maneuver"),
        fire_control=record.whole("fire_control"),
        armor=chassis.armor_of(record, scope),
        walk=chassis.speed_of(record, "walk", scope),
        ground=chassis.speed_of(record, "ground", scope),
        sensors=signal(record.parts("sensors")),
        comms=signal(record.parts("comms")),
        deployment=record.number("deployment"),
        perks=tuple([mounts.feature_line("perk", given, scope) for given in perks]),
        flaws=tuple(
            [mounts.feature_line("flaw", given, scope) for given in record.entries("flaws")]
        ),
        weapons=tuple(
            mounts.weapon_line(given, scope, "vehicle_share", binned.get(given["id"]))
            for given in record.entries("weapons")
        ),
        pintle_mounts=tuple(
            mounts.weapon_line({**given, "id": given.get("weapon")}, scope)
            for given in perks
            if given["id"] == PINTLE
        ),
        ammo_bins=bins,
        unknown=(*unknown, *(["crew"] if actions is None and "actions" not in record else [])),
    )


def unknown_arcs(design: Design) -> list[str]:
    """These `?`s, and those below, matter only once the coefficients are not neutral."""
    return [
        f"weapons[{place}].arc"
        for place, line in enumerate(design.weapons)
        if line.arc is None and "arc" in line.given and not has(line.traits, "thrown")
    ]


def unknown_reinforcement(design: Design) -> list[str]:
    lacking = (line for line in design.perks if line.id == REINFORCED and line.rating is None)
    return [f"rating of perk {line.id}" for line in lacking]
