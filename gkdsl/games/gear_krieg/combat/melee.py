"""Attacks in contact: kicks, punches, assaults and ramming."""

from collections.abc import Iterator

from gkdsl.games.gear_krieg.combat.attacker import Shot, handling, massed_rof
from gkdsl.games.gear_krieg.combat.book import Book
from gkdsl.games.gear_krieg.combat.sides import Side, issued
from gkdsl.games.gear_krieg.combat.situation import Situation
from gkdsl.games.gear_krieg.combat.target import usual_mode
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle

ASSAULT, RAM = "assault", "ram"


def blows(side: Side, book: Book) -> Iterator[Shot]:
    unit = side.unit
    if isinstance(unit, Vehicle):
        if "walk" in unit.record and not side.is_emplaced:
            yield Shot("kick", "Kick", "", None, unit.size, (), 0, 0, arc="F")
        arms = [line.arguments for line in side.features("manipulator_arm")]
        for damage in dict.fromkeys(arm["damage"] for arm in arms if "damage" in arm):
            multiplier = None if damage is None else int(damage)
            yield Shot("punch", "Punch", "", None, multiplier, (), 0, 0, arc="F")
    elif isinstance(unit, Hero) or (isinstance(unit, Squad) and not unit.zombies):
        men = (unit.men or 1) if isinstance(unit, Squad) else 0
        rof = massed_rof(men + bool(side.hero), side, book)
        multiplier = int(book.scope.rules.coefficients("squads")["melee_damage"].value)
        burden, _ = handling(issued(unit), side, book)
        yield Shot(ASSAULT, "Assault", "", None, multiplier, (), rof, burden)


def impact_speed(unit: Vehicle, at: Situation, other_speed: int) -> int:
    speed = getattr(unit, usual_mode(unit))
    combat, top = (speed.combat or 0, speed.top or 0) if speed else (0, 0)
    own = {"stationary": 0, "half": combat // 2, "combat": combat, "top": top}[at.attacker_speed]
    both = own + other_speed
    return {"front": both, "flank": (both + 1) // 2, "rear": own - other_speed}[at.arc] * (own > 0)


def impact(size: int | None, speed: int, book: Book) -> int | None:
    """The multiplier of the damage that a body of this Size does to the other."""
    table = book.table("ramming_damage_modifiers")
    row = table.lookup(speed) or table.rows[-1]
    return None if size is None else max(1, size + int(row["damage_modifier"] or 0))


def ram(unit: Vehicle, speed: int, book: Book) -> Shot:
    return Shot(RAM, "Ram", "", None, impact(unit.size, speed, book), (), 0, unit.maneuver)
