"""The cards of vehicles and towed guns."""

from collections.abc import Iterator, Sequence
from math import ceil

from gkdsl.games.gear_krieg.cards import figures
from gkdsl.games.gear_krieg.cards.figures import NOTHING, modifier, multiplier
from gkdsl.games.gear_krieg.cards.frame import framed
from gkdsl.games.gear_krieg.cards.setting import Setting
from gkdsl.games.gear_krieg.parts.mounts import WeaponLine
from gkdsl.games.gear_krieg.parts.weapons import Range
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.model.card import (
    ASSUMED,
    BLANK,
    Block,
    Card,
    Facts,
    Grid,
    Heading,
    Panel,
    Panels,
    Prose,
    Stat,
    Track,
    Tracks,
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
_MOST_AMMO_BOXES, _MOST_DAMAGE_BOXES, _BOXES_FOR_A_BLANK = 12, 20, 10


def vehicle_card(unit: Vehicle, setting: Setting) -> Card:
    scope, lines = setting.scope, (*unit.weapons, *unit.pintle_mounts)
    features = {"Perks": unit.perks, "Flaws": unit.flaws}
    listed = [
        Stat(name, ", ".join(figures.feature(line, scope) for line in found))
        for name, found in features.items()
        if found
    ]
    rows = weapon_table(unit, setting)
    ammo = [*_ammo_tracks(lines, setting), *_bin_tracks(unit, setting)]
    blocks: list[Block] = [
        panels(unit),
        Facts([*facts(unit, setting), *setting.crew_facts()]),
        *([Grid(HEADINGS, rows)] if rows else []),
        *([Prose(listed)] if listed else []),
        damage_tracks(unit.armor.light if unit.armor else None, unit.crew),
        *([Tracks("Ammo", ammo)] if ammo else []),
    ]
    assumes = bool(unit.assumed) or setting.skill_is_assumed
    return framed(unit, unit.role, blocks, setting, assumes)


def gun_card(unit: Gun, setting: Setting) -> Card:
    bands = setting.distances.bands(unit.range, known=False)
    shot = [Stat("Accuracy", modifier(unit.accuracy)), Stat("Damage", multiplier(unit.damage))]
    is_emplaced = "armor" in unit.record
    gun = [Stat("Size", or_blank(unit.size)), Stat("Shots", or_blank(unit.ammo))]
    facts, damage = (
        [*setting.crew_facts()],
        Tracks("Damage", [Track("Light", 2), Track("Heavy", 2)]),
    )
    if is_emplaced:
        thresholds = (or_blank(unit.armor and unit.armor * times) for times in (1, 2, 3))
        gun.append(Stat("Armor", "/".join(thresholds)))
        facts += [Stat("Defense", "always 0"), Stat("Fires", "as stationary")]
        crew = setting.scope.rules.coefficients("combat")["gun_crew"]
        damage = damage_tracks(unit.armor, int(crew.value))
    blocks: list[Block] = [
        Panels(
            [
                Panel("Gun", gun),
                Panel("Attack", shot, strong=True),
                Panel("Range", [*map(Stat, ("Short", "Medium", "Long", "Extreme"), bands)], True),
            ]
        ),
        Facts(facts),
        Grid(HEADINGS, list(weapon_rows(unit.line, setting))),
        damage,
        Tracks("Ammo", list(_ammo_tracks([unit.line], setting, most=60))),
    ]
    role = "Emplacement" if is_emplaced else "Towed gun"
    return framed(unit, role, blocks, setting, setting.skill_is_assumed)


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


def facts(unit: Vehicle, setting: Setting) -> list[Stat]:
    distances = setting.distances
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


def weapon_table(unit: Vehicle, setting: Setting) -> list[list[str]]:
    binned = {found.id for found in unit.ammo_bins}
    rows = [row for line in unit.weapons for row in weapon_rows(line, setting, line.id in binned)]
    for line in unit.pintle_mounts:
        [row] = weapon_rows(line, setting, line.id in binned)
        rows.append([*row[:-1], ", ".join(filter(None, ["Pintle", row[-1]]))])
    blows = [
        ("Punch", line.arguments.get("damage"), line.count)
        for line in unit.perks
        if line.id == "manipulator_arm"
    ]
    for name, damage, count in [*blows, *([("Kick", unit.size, 1)] * ("walk" in unit.record))]:
        rows.append([name, *[NOTHING] * 6, or_blank(damage, "×"), str(count), NOTHING, "Melee"])
    return rows


def weapon_rows(line: WeaponLine, setting: Setting, binned: bool = False) -> Iterator[list[str]]:
    """A weapon's row, and under it the row of any AP ammunition that it has or may buy."""
    distances, weapon = setting.distances, line.weapon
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

    bought = _bought_ap(line, setting)
    ammo = "Bin" if binned else NOTHING
    if "ammo" in line.given or not weapon:
        ammo = or_blank(None if line.ammo is None else line.ammo - bought)
    yield row(or_blank(line.name), line.range, line.damage, ammo)
    if line.ap and setting.fielded and setting.fielded.ap:
        yield row(AP_ROW, line.ap.range, line.ap.damage, or_blank(line.ap.ammo))
    elif line.ap and not setting.fielded:
        price = decimal(setting.scope.rules.coefficients("ap_ammunition")["tv"].value)
        share = NOTHING if line.ap.ammo is None else f"({line.ap.ammo})"
        yield row(AP_ROW, line.ap.range, line.ap.damage, share, f"Option: +{price} TV")


def _bought_ap(line: WeaponLine, setting: Setting) -> int:
    return (line.ap.ammo or 0) if line.ap and setting.fielded and setting.fielded.ap else 0


def damage_tracks(armor: int | None, crew: int | None) -> Tracks:
    return Tracks(
        "Damage",
        [
            Track("Armor lost", min(armor or _BOXES_FOR_A_BLANK, _MOST_DAMAGE_BOXES)),
            Track("Light", 3),
            Track("Heavy", 2),
            Track("Crew", min(crew or 5, _BOXES_FOR_A_BLANK)),
        ],
    )


def _ammo_track(name: str, rounds: int | None, most: int = _MOST_AMMO_BOXES) -> Track:
    if rounds is None:
        return Track(name, _BOXES_FOR_A_BLANK)
    steps = (step * 10**power for power in range(7) for step in (1, 2, 5))
    step = next(step for step in steps if rounds <= step * most)
    last = f", last {rounds % step}" if rounds % step else ""
    return Track(name, ceil(rounds / step), f"{step} each{last}" if step > 1 else "")


def _ammo_tracks(
    lines: Sequence[WeaponLine], setting: Setting, most: int = _MOST_AMMO_BOXES
) -> Iterator[Track]:
    for line in lines:
        bought = _bought_ap(line, setting)
        if "ammo" in line.given and line.ammo != 0:
            yield _ammo_track(or_blank(line.name), line.ammo and line.ammo - bought, most)
        if bought:
            yield _ammo_track("AP", bought, most)


def _bin_tracks(unit: Vehicle, setting: Setting) -> Iterator[Track]:
    for found in unit.ammo_bins:
        drawing = (
            line for line in unit.weapons if line.id == found.id and "ammo" not in line.given
        )
        rounds = found.ammo and found.ammo - _bought_ap_of(drawing, setting)
        yield _ammo_track(f"{or_blank(found.name)} bin ({or_blank(rounds)})", rounds)


def _bought_ap_of(lines: Iterator[WeaponLine], setting: Setting) -> int:
    return max((_bought_ap(line, setting) for line in lines), default=0)
