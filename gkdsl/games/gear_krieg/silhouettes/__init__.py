"""A side view of each unit, as on a recognition chart. It is drawn from the unit's figures."""

from collections.abc import Sequence
from functools import lru_cache

from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad, SquadWeapon
from gkdsl.games.gear_krieg.parts.mounts import WeaponLine
from gkdsl.games.gear_krieg.parts.weapons import has_trait
from gkdsl.games.gear_krieg.silhouettes import troops, vehicles
from gkdsl.games.gear_krieg.silhouettes.parts import Barrel
from gkdsl.games.gear_krieg.silhouettes.pen import Pen
from gkdsl.games.gear_krieg.silhouettes.vehicles import Outline
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.model.unit import Unit

# The look of each nation's hulls, and of the wheels in their tracks. Any other's are upright.
_BUILDS = {"ussr": "sloped", "usa": "cast", "france": "cast"}
_OPEN = {"exposed_crew_compartment", "partially_exposed_crew"}
_USUAL_SIZE, _MOST_MEN = 9, 4


def silhouette(unit: Unit) -> str:
    """As SVG, or empty for a kind that has none."""
    if isinstance(unit, Vehicle):
        return _vehicle(unit.silhouette, _outline(unit))
    if isinstance(unit, Gun):
        return _gun(_clamped(unit.size, 4, 13), _barrel(unit.line, 1.15), "armor" in unit.record)
    if isinstance(unit, Squad):
        return _men(_arms(unit))
    return _men(("leading",)) if isinstance(unit, Hero) else ""


@lru_cache(maxsize=512)
def _vehicle(shape: str, outline: Outline) -> str:
    vehicles.DRAWINGS[shape](pen := Pen(), outline)
    return pen.svg(least_width=56)


@lru_cache(maxsize=128)
def _gun(size: int, barrel: Barrel, is_emplaced: bool) -> str:
    troops.gun(pen := Pen(), size, barrel, is_emplaced)
    return pen.svg(least_width=56)


@lru_cache(maxsize=128)
def _men(arms: tuple[str, ...]) -> str:
    troops.men(pen := Pen(), arms)
    return pen.svg(least_width=44)


def _clamped(value: int | None, least: int, most: int, usual: int = _USUAL_SIZE) -> int:
    return max(least, min(most, usual if value is None else value))


def _barrel(line: WeaponLine, scale: float = 1) -> Barrel:
    """Range gives its length, and damage its width. A howitzer's is short, and points up."""
    reach = _clamped(line.range.short if line.range else None, 1, 7, usual=4)
    damage, lobs = _clamped(line.damage, 2, 16), has_trait(line.traits, "if")
    lobs |= damage > 14  # no gun of the war fired such a shell flat
    length = (7 + reach * 1.3 if lobs else 4 + 0.85 * reach**2) * scale
    bore = 0.25 + damage * (0.15 if lobs else 0.1)
    return Barrel(min(length, 36), bore, 7 * lobs, reach > 4 and not lobs)


def _heaviest(lines: Sequence[WeaponLine], least_damage: int = 0) -> Barrel | None:
    guns = [line for line in lines if line.range or not line.weapon or line.weapon.unknown]
    guns = [line for line in guns if _clamped(line.damage, 0, 99) >= least_damage]
    best = max(guns, key=lambda line: 3 if line.damage is None else line.damage, default=None)
    return _barrel(best) if best else None


def _outline(unit: Vehicle) -> Outline:
    nation, size = next(iter(unit.nations), ""), _clamped(unit.size, 4, 15)
    # A weapon whose arc is not known is drawn where it is most likely.
    turned, fixed = (("T",), ("F", "FF", None)) if unit.walk else (("T", None), ("F", "FF"))
    turret = _heaviest([line for line in unit.weapons if line.arc in turned])
    ahead = [line for line in unit.weapons if line.arc in fixed and line.damage]
    top_speed = (unit.ground.top or 0) if unit.ground else 0
    gear = "large" if top_speed >= 6 and nation in ("ussr", "commonwealth") else "bogies"
    if nation == "germany" and (size > 11 or unit.silhouette == "half_track"):
        gear = "interleaved"
    return Outline(
        size,
        _BUILDS.get(nation, "upright"),
        gear,
        turret,
        _heaviest(ahead, least_damage=0 if unit.walk else 4),
        is_open=any(flaw.rule in _OPEN for flaw in unit.flaws),
        has_pintle=bool(unit.pintle_mounts),
        has_radio=bool(unit.comms),
        has_arms=any(perk.rule == "manipulator_arm" for perk in unit.perks),
    )


def _arms(unit: Squad) -> tuple[str, ...]:
    """A few of its men, from the back, with its heaviest weapons among them."""
    count = _clamped(unit.men, 1, _MOST_MEN)
    if unit.zombies:
        return ("shambling",) * count
    if unit.sniper:
        return ("kneeling",) * min(2, count)
    heavy = [*dict.fromkeys(filter(None, map(_heavy_arm, unit.weapons)))][: max(1, count - 2)]
    others = ("advancing", "kneeling", "advancing", "leading")
    return *heavy, *others[len(others) - count + len(heavy) :]


def _heavy_arm(row: SquadWeapon) -> str | None:
    if row.weapon.group == "mortar":
        return "mortar"
    if has_trait(row.traits, "heat") and row.range:
        return "tube"
    reach = (row.range.short or 0) if row.range else 0
    is_mounted = has_trait(row.traits, "heavy") or (reach and has_trait(row.traits, "rof"))
    return "machine_gun" if is_mounted else None
