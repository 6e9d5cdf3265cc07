"""The shots that a unit can take, each with what its card adds to the roll."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.book import Book
from gkdsl.games.gear_krieg.combat.sides import Side, issued
from gkdsl.games.gear_krieg.combat.situation import Situation
from gkdsl.games.gear_krieg.forces.support import Aircraft, Battery, Minefield
from gkdsl.games.gear_krieg.infantry import kit, squads
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.kit import Carried
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.mounts import WeaponLine
from gkdsl.games.gear_krieg.parts.weapons import Range, RatedTrait, Weapon, has, rating
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.model.numbers import known_sum

KINDS = (Vehicle, Gun, Squad, Hero, Battery, Aircraft, Minefield)
CREW_SERVED = "crew-served"
# A man's modifier, and his bonus at Long and Extreme range.
_Handling = tuple[int | None, int]


class Shot(NamedTuple):
    id: str
    name: str
    firer: str  # what sets it apart from the same weapon's other rows
    range: Range | None  # None is contact
    damage: int | None
    traits: Sequence[RatedTrait]
    rof: int
    modifier: int | None  # all but range, movement and the target
    far_bonus: int = 0
    weapon: Weapon | None = None
    arc: str = "T"
    fitted: int = 1  # of that weapon, in all the vehicle's lines
    linked: int = 0  # how many of them fire together
    ammo: int | None = None  # None is no limit

    @property
    def is_charge(self) -> bool:
        return self.weapon is not None and self.weapon.group == "explosive"

    @property
    def least_range(self) -> int:
        return rating(self.traits, "mr")

    @property
    def lost(self) -> list[str]:
        """Which of its figures are `?`."""
        lacks = {
            "range": self.weapon is not None and "range" in self.weapon.unknown,
            "damage": self.damage is None,
            "modifiers": self.modifier is None,
            "ratings": any(trait.rated and trait.rating is None for trait in self.traits),
        }
        return [name for name, is_lost in lacks.items() if is_lost]


def shots(side: Side, at: Situation, book: Book) -> Iterator[Shot]:
    unit, skilled = side.unit, side.can("crack_shot")
    if isinstance(unit, Gun):
        yield _mounted(unit.line, [unit.line], None, skilled, at)._replace(arc="F")
    elif isinstance(unit, Vehicle):
        lines = [*unit.weapons, *unit.pintle_mounts]
        bins = {found.id: found.ammo for found in unit.ammo_bins}
        for line in unit.weapons:
            aid = 0 if line.is_melee else known_sum([unit.fire_control, skilled])
            yield _mounted(line, lines, bins.get(line.id), aid, at)
        rules = book.scope.rules.coefficients("pintle_mount")
        jolts = {"combat": rules["above_half_combat"].value, "top": rules["top_speed"].value}
        jolt = int(jolts.get(at.attacker_speed, 0))
        for line in unit.pintle_mounts:
            shot = _mounted(line, lines, bins.get(line.id), jolt + skilled, at)
            yield shot._replace(firer="pintle")
    elif isinstance(unit, (Squad, Hero)):
        yield from _carried(unit, side, book)
    elif isinstance(unit, Battery):
        yield Shot(unit.id, unit.name, "", unit.range, unit.damage, unit.traits, 0, unit.accuracy)
    elif isinstance(unit, Aircraft):
        accuracy = None if "rof" in unit.unknown else unit.accuracy
        strike = Shot(unit.id, unit.name, "", None, unit.damage, (), unit.rof or 0, accuracy)
        yield strike._replace(ammo=unit.attacks)
    elif isinstance(unit, Minefield):
        yield Shot(unit.id, unit.name, "", None, unit.damage, unit.traits, 0, 0)


def _mounted(
    line: WeaponLine, lines: list[WeaponLine], binned: int | None, aid: int | None, at: Situation
) -> Shot:
    """Lines of one weapon share their ammunition."""
    alike = [other for other in lines if other.id == line.id]
    stated = [other.ammo for other in alike]
    is_limited = binned is not None or None not in stated
    shot = Shot(
        line.id or "?",
        line.weapon.name if line.weapon else "unnamed weapon",
        "",
        line.range,
        line.damage,
        line.traits,
        rating(line.traits, "rof"),
        known_sum([line.accuracy, aid]),
        weapon=line.weapon,
        arc=line.arc or "F",
        fitted=sum(other.count for other in alike),
        linked=line.count * has(line.traits, "linked"),
        ammo=sum(filter(None, [binned, *stated])) if is_limited else None,
    )
    if at.ap and line.ap:
        return shot._replace(
            firer="AP", range=line.ap.range, damage=line.ap.damage, ammo=line.ap.ammo
        )
    return shot


def massed_rof(men: int, side: Side, book: Book) -> int:
    if isinstance(side.unit, Squad) and side.unit.zombies:
        return 0
    bonus = side.can("two_fisted") and isinstance(side.unit, Squad)
    return int(book.table("infantry_rof").cell("rof_bonus", men)) + bonus


def handling(load: Sequence[Carried], side: Side, book: Book) -> _Handling:
    points = squads.encumbrance([thing for thing in load if thing.gear], side.level, book.scope)
    sights = max((gear.long_range_bonus or 0 for gear in kit.equipment(load)), default=0)
    return points and points * book.attack("encumbrance"), sights


def _carried(unit: Squad | Hero, side: Side, book: Book) -> Iterator[Shot]:
    def shot(weapon: Weapon, firer: str, men: int, own: int | None, sights: int) -> Shot:
        rof = rating(weapon.traits, "rof") + massed_rof(men, side, book)
        figures = weapon.range, weapon.damage, weapon.traits, rof, known_sum([weapon.accuracy, own])
        return Shot(weapon.id, weapon.name, firer, *figures, sights, weapon)

    shared = issued(unit) if isinstance(unit, Squad) else ()
    men = [(m.role, m.count, m.carries, 0) for m in getattr(unit, "troopers", ())]
    if hero := side.hero:
        men.append((hero.name, 1, hero.gear, side.can("crack_shot")))
    alike: dict[Weapon, Counter[_Handling]] = defaultdict(Counter)
    roles: dict[tuple[Weapon, _Handling], str] = {}
    for role, count, carries, bonus in men:
        burden, sights = handling([*carries, *shared], side, book)
        how = known_sum([burden, bonus]), sights
        for weapon in dict.fromkeys(kit.weapons(carries)):
            alike[weapon][how] += count
            roles.setdefault((weapon, how), role or "?")
    for weapon, groups in alike.items():
        # Men who fire together roll once, so the worst placed of them sets the modifiers.
        burdens = [burden for burden, _ in groups]
        worst = None if None in burdens else min(b or 0 for b in burdens), min(s for _, s in groups)
        together = f"{groups.total()} men" if groups.total() > 1 else ""
        yield shot(weapon, together, groups.total(), *worst)
        for how, count in groups.items():
            if how != worst:
                yield shot(weapon, f"{roles[weapon, how]} alone", count, *how)
    for row in unit.weapons:
        if row.crew_served:
            yield shot(row.weapon, CREW_SERVED, 1, *handling(shared, side, book))
