"""The cards of vehicles and towed guns."""

from collections.abc import Container, Iterator, Sequence

from gkdsl.games.gear_krieg.cards import completed, figures, tracks
from gkdsl.games.gear_krieg.cards.context import CardContext
from gkdsl.games.gear_krieg.cards.figures import NOTHING, heaviest_first, modifier, multiplier
from gkdsl.games.gear_krieg.cards.frame import framed
from gkdsl.games.gear_krieg.parts.mounts import WeaponLine
from gkdsl.games.gear_krieg.parts.weapons import Range
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.card import (
    ASSUMED,
    BLANK,
    Arc,
    Arcs,
    Block,
    Card,
    Facts,
    Grid,
    Heading,
    Panel,
    Panels,
    Prose,
    Stat,
    or_blank,
)
from gkdsl.model.numbers import decimal

HEADINGS = (
    Heading("Name", wide=True, strong=True),
    *map(Heading, ("Arc", "S", "M", "L", "Ex", "Acc")),
    Heading("DM", strong=True),
    Heading("#"),
    Heading("Ammo"),
    Heading("Special", wide=True),
)
AP_ROW = "with AP"
_FACINGS = {"Rt": 90, "Rr": 180, "L": 270}


def vehicle_card(unit: Vehicle, context: CardContext) -> Card:
    scope, lines = context.scope, heaviest_first([*unit.weapons, *unit.pintle_mounts])
    features = {"Perks": unit.perks, "Flaws": unit.flaws}
    listed = [
        Stat(name, ", ".join(figures.feature(line, scope) for line in found))
        for name, found in features.items()
        if found
    ]
    rows = weapon_table(unit, lines, context)
    blocks: list[Block] = [
        panels(unit),
        Facts([*facts(unit, context), *context.crew_facts()]),
        *([Grid(HEADINGS, rows)] if rows else []),
        *([Prose(listed)] if listed else []),
        *fire_arcs({line.arc for line in lines}, scope),
        *tracks.vehicle_tracks(unit, lines, context),
    ]
    assumes = bool(unit.assumed) or context.skill_is_assumed
    return completed.marked(framed(unit, unit.role, blocks, context, assumes), unit, scope)


def gun_card(unit: Gun, context: CardContext) -> Card:
    bands = context.distances.bands(unit.range, known=False)
    shot = [Stat("Accuracy", modifier(unit.accuracy)), Stat("Damage", multiplier(unit.damage))]
    is_emplaced = "armor" in unit.record
    gun = [Stat("Size", or_blank(unit.size)), Stat("Shots", or_blank(unit.ammo))]
    facts = context.crew_facts()
    if is_emplaced:
        thresholds = (or_blank(unit.armor and unit.armor * times) for times in (1, 2, 3))
        gun.append(Stat("Armor", "/".join(thresholds)))
        facts += [Stat("Defense", "always 0"), Stat("Fires", "as stationary")]
    blocks: list[Block] = [
        Panels(
            [
                Panel("Gun", gun),
                Panel("Attack", shot, strong=True),
                Panel("Range", [*map(Stat, ("Short", "Medium", "Long", "Extreme"), bands)], True),
            ]
        ),
        Facts(facts),
        Grid(HEADINGS, list(weapon_rows(unit.line, context))),
        *tracks.gun_tracks(unit, context),
    ]
    role = "Emplacement" if is_emplaced else "Towed gun"
    return framed(unit, role, blocks, context, context.skill_is_assumed or not is_emplaced)


def fire_arcs(codes: Container[str | None], scope: Scope) -> list[Arcs]:
    arcs = [
        Arc(row["code"], row["degrees"], _FACINGS.get(row["code"], 0))
        for row in scope.rules.table("fire_arcs").rows
        if row["code"] and row["code"] in codes and row["degrees"]
    ]
    return [Arcs(arcs)] if arcs else []


def panels(unit: Vehicle) -> Panels:
    def marked(name: str) -> Stat:
        value = getattr(unit, name)
        return Stat(name.title(), or_blank(value, after=ASSUMED if name in unit.assumed else ""))

    armor = unit.armor
    thresholds = (armor.light, armor.heavy, armor.overkill) if armor else (None,) * 3
    modes = [
        Stat(mode.title(), figures.speed(speed, True))
        for mode, speed in (("walk", unit.walk), ("ground", unit.ground))
        if mode in unit.record
    ]
    handling = {"Maneuver": unit.maneuver, "Fire Control": unit.fire_control}
    return Panels(
        [
            Panel("Vehicle", [marked(name) for name in ("size", "crew", "actions")]),
            Panel("Handling", [Stat(name, modifier(value)) for name, value in handling.items()]),
            Panel("Movement", modes, strong=True),
            Panel(
                "Armor",
                [*map(Stat, ("Light", "Heavy", "Overkill"), map(or_blank, thresholds))],
                True,
            ),
        ]
    )


def facts(unit: Vehicle, context: CardContext) -> list[Stat]:
    distances = context.distances
    found = [
        Stat("Sensors", figures.signal(unit.sensors, "sensors" in unit.unknown)),
        Stat("Communications", figures.signal(unit.comms, "comms" in unit.unknown)),
        Stat("Deployment Range", figures.number(unit.deployment, " km")),
    ]
    for mode, speed in (("Walk", unit.walk), ("Ground", unit.ground)):
        if speed and distances.unit != "MU":
            both = f"{distances.on_table(speed.combat)}/{distances.on_table(speed.top)}"
            found.append(Stat(f"{mode} in the clear", f"{both} {distances.unit}"))
    return found


def weapon_table(
    unit: Vehicle, lines: Sequence[WeaponLine], context: CardContext
) -> list[list[str]]:
    binned = {found.id for found in unit.ammo_bins}
    rows: list[list[str]] = []
    for line in lines:
        own = weapon_rows(line, context, line.id in binned)
        rows += completed.weapon_rows(unit, line, own, HEADINGS)
        if any(line is mount for mount in unit.pintle_mounts):
            rows[-1][-1] = ", ".join(filter(None, ["Pintle", rows[-1][-1]]))
    blows = [
        ("Punch", line.arguments.get("damage"), line.count)
        for line in unit.perks
        if line.rule == "manipulator_arm"
    ]
    if "walk" in unit.record:
        blows.append(("Kick", unit.size, 1))
    for name, damage, count in blows:
        rows.append([name, *[NOTHING] * 6, or_blank(damage, "×"), str(count), NOTHING, "Melee"])
    return rows


def weapon_rows(
    line: WeaponLine, context: CardContext, binned: bool = False
) -> Iterator[list[str]]:
    """A weapon's row, and under it the row of any AP ammunition that it has or may buy."""
    distances, weapon = context.distances, line.weapon
    range_is_known = bool(weapon and "range" not in weapon.unknown)

    def row(name: str, bands: Range | None, damage: int | None, ammo: str, *more: str) -> list[str]:
        special = [*more, *distances.special(line.traits, bands, damage)]
        if name == AP_ROW:
            usual = distances.special(line.traits, line.range, line.damage)
            special = [words for words in special if words not in usual]
        if bands and bands.artillery:
            special.append(f"Artillery\u00a0{distances.reach(bands.artillery)}")
        return [
            name,
            or_blank(line.arc) if "arc" in line.given or not weapon else NOTHING,
            *distances.bands(bands, range_is_known),
            modifier(line.accuracy),
            multiplier(damage),
            str(line.count),
            ammo,
            ", ".join(special) if weapon else BLANK,
        ]

    bought = tracks.bought_ap(line, context)
    ammo = "Bin" if binned else NOTHING
    if "ammo" in line.given or not weapon:
        ammo = or_blank(None if line.ammo is None else line.ammo - bought)
    yield row(or_blank(line.name), line.range, line.damage, ammo)
    if line.ap and context.fielded and context.fielded.ap:
        yield row(AP_ROW, line.ap.range, line.ap.damage, or_blank(line.ap.ammo))
    elif line.ap and not context.fielded:
        price = decimal(context.scope.rules.coefficients("ap_ammunition")["tv"].value)
        share = NOTHING if line.ap.ammo is None else f"({line.ap.ammo})"
        yield row(AP_ROW, line.ap.range, line.ap.damage, share, f"Option: +{price} TV")
