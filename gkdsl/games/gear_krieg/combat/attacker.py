"""The shots that a unit can take, each with what its card adds to the roll."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from gkdsl.games.gear_krieg.infantry import kit, squads
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.kit import Carried
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.mounts import WeaponLine
from gkdsl.games.gear_krieg.parts.quality import Quality
from gkdsl.games.gear_krieg.parts.weapons import Range, RatedTrait, Weapon, rating
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.numbers import known_sum


class Shot(NamedTuple):
    weapon: Weapon | None
    firer: str  # what sets it apart from the same weapon's other rows
    range: Range | None
    damage: int | None
    traits: Sequence[RatedTrait]
    rof: int
    modifier: int | None  # all but range, movement and the target
    far_bonus: int = 0  # at Long and Extreme range


def shots(
    unit: Vehicle | Gun | Squad | Hero, level: Quality, options: Mapping[str, Any], scope: Scope
) -> Iterator[Shot]:
    if isinstance(unit, Gun):
        yield _mounted(unit.line, 0, options)
    elif isinstance(unit, Vehicle):
        yield from (_mounted(line, unit.fire_control, options) for line in unit.weapons)
        rules = scope.rules.coefficients("pintle_mount")
        jolt = {"combat": rules["above_half_combat"].value, "top": rules["top_speed"].value}
        for line in unit.pintle_mounts:
            shot = _mounted(line, int(jolt.get(options["attacker_speed"], 0)), options)
            yield shot._replace(firer="pintle")
    else:
        yield from _carried(unit, level, scope)


def _mounted(line: WeaponLine, fire_control: int | None, options: Mapping[str, Any]) -> Shot:
    rof, modifier = rating(line.traits, "rof"), known_sum([line.accuracy, fire_control])
    shot = Shot(line.weapon, "", line.range, line.damage, line.traits, rof, modifier)
    if options["ap"] and line.ap:
        return shot._replace(firer="AP", range=line.ap.range, damage=line.ap.damage)
    return shot


def issued(unit: Squad | Hero) -> Sequence[Carried]:
    """What every man has."""
    if isinstance(unit, Hero):
        return unit.gear
    return [thing for thing in unit.equipment if thing.per_trooper]


def _carried(unit: Squad | Hero, level: Quality, scope: Scope) -> Iterator[Shot]:
    def handling(load: Sequence[Carried]) -> tuple[int | None, int]:
        each = scope.rules.table("attack_modifiers").cell("modifier", rule="encumbrance")
        points = squads.encumbrance([thing for thing in load if thing.gear], level, scope)
        sights = max((gear.long_range_bonus or 0 for gear in kit.equipment(load)), default=0)
        return points and points * each, sights

    def shot(weapon: Weapon, firer: str, men: int, burden: int | None, sights: int) -> Shot:
        massed = scope.rules.table("infantry_rof").cell("rof_bonus", men)
        rof, modifier = rating(weapon.traits, "rof") + massed, known_sum([weapon.accuracy, burden])
        return Shot(
            weapon, firer, weapon.range, weapon.damage, weapon.traits, rof, modifier, sights
        )

    men = [(m.role, m.count, m.carries) for m in unit.troopers] if isinstance(unit, Squad) else []
    alike: dict[Weapon, Counter[tuple[int | None, int]]] = defaultdict(Counter)
    roles: dict[tuple[Weapon, tuple[int | None, int]], str] = {}
    for role, count, carries in men or [(None, 1, ())]:
        how = handling([*carries, *issued(unit)])
        for weapon in dict.fromkeys(kit.weapons(carries if men else issued(unit))):
            alike[weapon][how] += count
            roles.setdefault((weapon, how), role or "?")
    for weapon, groups in alike.items():
        # Men who fire together roll once, so the worst placed of them sets the modifiers.
        burdens = [burden for burden, _ in groups]
        worst = None if None in burdens else min(b or 0 for b in burdens), min(s for _, s in groups)
        yield shot(
            weapon, f"{groups.total()} men" if groups.total() > 1 else "", groups.total(), *worst
        )
        for how, count in groups.items():
            if how != worst:
                yield shot(weapon, f"{roles[weapon, how]} alone", count, *how)
    for row in unit.weapons:
        if row.crew_served:
            yield shot(row.weapon, "crew-served", 1, *handling(issued(unit)))
