"""A vehicle's design: the figures that its price follows from."""

from typing import NamedTuple

from gkdsl.games.gear_krieg.parts import mounts
from gkdsl.games.gear_krieg.parts.gear import Signal, signal
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, AmmoBin, FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.parts.service import unknown_in
from gkdsl.games.gear_krieg.parts.weapons import rating
from gkdsl.games.gear_krieg.vehicles import chassis
from gkdsl.games.gear_krieg.vehicles.chassis import Armor, Speed
from gkdsl.games.gear_krieg.vehicles.fights import FACES
from gkdsl.games.interface import Scope
from gkdsl.model.cost import Calculation, MissingFigures
from gkdsl.model.ledger import Term, figure
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record

REINFORCED = "reinforced_armor"


class Design(NamedTuple):
    size: int | None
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
    unknown: tuple[str, ...]  # the paths of its `?`s
    states_actions: bool

    @property
    def is_emplaced(self) -> bool:
        return any(line.rule == "emplacement" for line in self.perks)

    @property
    def is_immobile(self) -> bool:
        speeds = (speed for speed in (self.walk, self.ground) if speed)
        return self.is_emplaced or not any(speed.combat or speed.top for speed in speeds)

    def reinforcement(self, side: str) -> int:
        """On the front, the flanks or the rear."""
        plates = [line for line in self.perks if line.rule == REINFORCED]
        return min(
            sum(p.count * (p.rating or 0) for p in plates if p.arguments.get("arc", "T") in face)
            for face in FACES[side]
        )


class Estimate(NamedTuple):
    calculation: Calculation
    scores: tuple[Term, Term, Term]  # for offense, for defense and for the rest


def design_of(record: Record, scope: Scope) -> Design:
    bins = tuple([mounts.ammo_bin(given, scope) for given in record.entries("ammo_bins")])
    binned = {found.id: found.ammo for found in bins}
    perks = [
        (mounts.feature_line("perk", given, scope), given) for given in record.entries("perks")
    ]
    return Design(
        size=chassis.size_of(record, scope)[0],
        crew=record.whole("crew"),
        actions=chassis.actions_of(record),
        maneuver=record.whole("maneuver"),
        fire_control=record.whole("fire_control"),
        armor=chassis.armor_of(record, scope),
        walk=chassis.speed_of(record, "walk", scope),
        ground=chassis.speed_of(record, "ground", scope),
        sensors=signal(record.parts("sensors")),
        comms=signal(record.parts("comms")),
        deployment=record.number("deployment"),
        perks=tuple([line for line, _ in perks]),
        flaws=tuple(
            [mounts.feature_line("flaw", given, scope) for given in record.entries("flaws")]
        ),
        weapons=tuple(
            mounts.weapon_line(given, scope, "vehicle_share", binned.get(given["id"]))
            for given in record.entries("weapons")
        ),
        pintle_mounts=tuple(
            mounts.weapon_line({**given, "id": given.get("weapon")}, scope)
            for line, given in perks
            if line.rule == PINTLE
        ),
        ammo_bins=bins,
        unknown=record.unknown(),
        states_actions="actions" in record,
    )


def pintle_price(line: WeaponLine, need: MissingFigures) -> Term:
    if line.weapon is None:
        need.lacks("weapon of perk pintle_mount")
    else:
        need.lacks(*unknown_in(line.weapon, "damage", "traits"))
    damage, rof = line.damage or 0, rating(line.traits, "rof")
    count = f"{line.count} × " if line.count > 1 else ""
    label = f"{count}pintle {line.name}: damage {damage} + ROF {rof}"
    return figure(label, line.count * (damage + rof), mark="rule")
