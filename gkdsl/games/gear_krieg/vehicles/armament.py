"""A design's weapons, kicks and punches, as the figures that its firepower follows from."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.games.gear_krieg.parts.mounts import WeaponLine
from gkdsl.games.gear_krieg.parts.service import unknown_in
from gkdsl.games.gear_krieg.parts.weapons import BANDS
from gkdsl.games.gear_krieg.vehicles.design import Design
from gkdsl.model.cost import MissingFigures

# The traits that firepower prices. Of the others, only an advantage changes the price.
FIGHTING_TRAITS = frozenset(
    (
        "ad",
        "ae",
        "ai",
        "coax",
        "hw",
        "linked",
        "mr",
        "persistent",
        "ph",
        "rockets",
        "rof",
        "sb",
        "slow",
    )
)
LIMBS = ""  # the pool of kicks and punches, which is no weapon's id


class Arm(NamedTuple):
    name: str
    pool: str  # lines of one weapon share their ammunition
    arc: str
    modifier: int  # Accuracy and Fire Control
    damage: int
    reach: tuple[int, ...] = ()  # of each band. With none, it is used in contact.
    traits: frozenset[tuple[str, int]] = frozenset()  # with their ratings
    number: int = 1  # on its line
    fitted: int = 1  # of that weapon, in all the vehicle's lines
    rounds: int | None = None  # None is no limit
    is_pintle: bool = False
    is_immobile: bool = False  # its vehicle cannot advance


def armament(design: Design, need: MissingFigures) -> tuple[Arm, ...]:
    """In a fixed order, so that the order of a card's lines changes nothing."""
    lines = [(line, False) for line in design.weapons]
    lines += [(line, True) for line in design.pintle_mounts]
    fitted, rounds, unlimited = Counter[str | None](), Counter[str | None](), set()
    for line, _ in lines:
        fitted[line.id] += line.count
        rounds[line.id] += line.ammo or 0
        unlimited |= {line.id} if line.ammo is None else set()
    for found in design.ammo_bins:
        rounds[found.id] += found.ammo or 0
        unlimited.discard(found.id)
    arms = [
        _arm(line, 0 if is_pintle or line.is_melee else design.fire_control or 0, need)._replace(
            fitted=fitted[line.id],
            rounds=None if line.id in unlimited else rounds[line.id],
            is_pintle=is_pintle,
        )
        for line, is_pintle in lines
        if line.weapon
    ]
    if not all(line.weapon for line in design.pintle_mounts):
        need.lacks("weapon of perk pintle_mount")
    arms += _limbs(design)
    if design.is_immobile:
        arms = [arm._replace(is_immobile=True) for arm in arms]
    return tuple(sorted(arms, key=lambda arm: (*arm[:5], arm.is_pintle)))


def _arm(line: WeaponLine, aid: int, need: MissingFigures) -> Arm:
    weapon = line.weapon
    assert weapon
    need.lacks(*unknown_in(weapon, "damage", "accuracy", "range", "traits"))
    reach = tuple([getattr(line.range, band) or 0 for band in BANDS]) if line.range else ()
    traits = frozenset([(t.rule, t.rating or 0) for t in line.traits if t.rule in FIGHTING_TRAITS])
    modifier, damage = (line.accuracy or 0) + aid, line.damage or 0
    return Arm(
        str(line.name), weapon.id, line.arc or "F", modifier, damage, reach, traits, line.count
    )


def _limbs(design: Design) -> Iterator[Arm]:
    if design.walk and not design.is_emplaced:
        yield Arm("Kick", LIMBS, "F", 0, design.size or 0)
    arms = (line.arguments for line in design.perks if line.rule == "manipulator_arm")
    if damage := [int(arm["damage"] or 0) for arm in arms if "damage" in arm]:
        yield Arm("Punch", LIMBS, "F", 0, max(damage))
