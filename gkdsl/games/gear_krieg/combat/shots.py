"""The attacks that a unit can make, at range and in contact, and the range band of each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation, issued
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.combat.target import speeds, usual_mode
from gkdsl.games.gear_krieg.forces.support import Aircraft, Battery, Minefield
from gkdsl.games.gear_krieg.infantry import kit, squads
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.kit import Carried
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts import effects
from gkdsl.games.gear_krieg.parts.effects import Effects
from gkdsl.games.gear_krieg.parts.mounts import WeaponLine
from gkdsl.games.gear_krieg.parts.weapons import (
    BANDS,
    Range,
    RatedTrait,
    Weapon,
    has_trait,
    trait_rating,
)
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.model.numbers import Exact, known_sum

KINDS = (Vehicle, Gun, Squad, Hero, Battery, Aircraft, Minefield)
CREW_SERVED = "crew-served"
# What is always added to a shot, and the effects that depend on its range, target or speed.
_Handling = tuple[int | None, Effects]
ASSAULT, RAM = "assault", "ram"
ARTILLERY = "artillery"
_ALL = (*BANDS, ARTILLERY)


@dataclass
class Shot:
    """An attack that a unit can make, with what its card adds to the roll. Never change one."""

    id: str
    name: str
    firer: str  # what sets it apart from the same weapon's other rows
    range: Range | None  # None is contact
    damage: int | None
    traits: Sequence[RatedTrait]
    rof: int
    modifier: int | None  # all but range, movement and the target
    effects: Effects = ()  # those that depend on the range, the target or the speed
    weapon: Weapon | None = None
    arc: str = "T"
    fitted: int = 1  # of that weapon, in all the vehicle's lines
    linked: int = 0  # how many of them fire together
    ammo: int | None = None  # None is no limit

    def __post_init__(self) -> None:
        # Each trait's rating, by the id that the rules know it by.
        self.ratings = {trait.rule: trait.rating or 0 for trait in reversed(self.traits)}
        self.least_range = self.ratings.get("mr", 0)
        self.is_charge = self.weapon is not None and self.weapon.group == "explosive"

    def __hash__(self) -> int:
        return hash((self.weapon, self.modifier, self.arc, self.fitted, self.ammo))

    @property
    def unknown_figures(self) -> list[str]:
        """Which of its figures are `?`."""
        figures = {
            "range": self.weapon is not None and "range" in self.weapon.unknown,
            "damage": self.damage is None,
            "modifiers": self.modifier is None,
            "ratings": any(trait.rated and trait.rating is None for trait in self.traits),
        }
        return [name for name, is_unknown in figures.items() if is_unknown]


def available_shots(combatant: Combatant, situation: Situation) -> Iterator[Shot]:
    unit, own = combatant.unit, combatant.effects
    if isinstance(unit, Gun):
        yield replace(_mounted(unit.line, [unit.line], None, 0, own, situation), arc="F")
    elif isinstance(unit, Vehicle):
        lines = [*unit.weapons, *unit.pintle_mounts]
        bins = {found.id: found.ammo for found in unit.ammo_bins}
        for line in unit.weapons:
            aids = (0, ()) if line.is_melee else (unit.fire_control, own)
            yield _mounted(line, lines, bins.get(line.id), *aids, situation)
        rules = combatant.tables.scope.rules.coefficients("pintle_mount")
        penalties = {"combat": rules["above_half_combat"].value, "top": rules["top_speed"].value}
        penalty = int(penalties.get(situation.attacker_speed, 0))
        for line in unit.pintle_mounts:
            shot = _mounted(line, lines, bins.get(line.id), penalty, own, situation)
            yield replace(shot, firer="pintle")
    elif isinstance(unit, (Squad, Hero)):
        yield from _carried(unit, combatant)
    elif isinstance(unit, Battery):
        yield Shot(unit.id, unit.name, "", unit.range, unit.damage, unit.traits, 0, unit.accuracy)
    elif isinstance(unit, Aircraft):
        accuracy = None if "rof" in unit.unknown else unit.accuracy
        shot = Shot(unit.id, unit.name, "", None, unit.damage, (), unit.rof or 0, accuracy)
        yield replace(shot, ammo=unit.attacks)
    elif isinstance(unit, Minefield):
        yield Shot(unit.id, unit.name, "", None, unit.damage, unit.traits, 0, 0)


def _mounted(
    line: WeaponLine,
    lines: list[WeaponLine],
    binned: int | None,
    aid: int | None,
    own: Effects,
    situation: Situation,
) -> Shot:
    """The shot of a mounted weapon. Lines of one weapon share their ammunition."""
    alike = [other for other in lines if other.id == line.id]
    stated = [other.ammo for other in alike]
    is_limited = binned is not None or None not in stated
    always, limited = effects.split(effects.for_weapon(own, line.id, line.arc or "F"))
    shot = Shot(
        line.id or "?",
        line.weapon.name if line.weapon else "unnamed weapon",
        "",
        line.range,
        line.damage,
        line.traits,
        trait_rating(line.traits, "rof"),
        known_sum([line.accuracy, aid, always]),
        limited,
        weapon=line.weapon,
        arc=line.arc or "F",
        fitted=sum(other.count for other in alike),
        linked=line.count if has_trait(line.traits, "linked") else 0,
        ammo=sum(filter(None, [binned, *stated])) if is_limited else None,
    )
    if situation.ap and (ap := line.ap):
        return replace(shot, firer="AP", range=ap.range, damage=ap.damage, ammo=ap.ammo)
    return shot


def massed_rof(men: int, combatant: Combatant) -> int:
    if isinstance(combatant.unit, Squad) and combatant.unit.zombies:
        return 0
    bonus = combatant.can("two_fisted") and isinstance(combatant.unit, Squad)
    return int(combatant.tables.table("infantry_rof").cell("rof_bonus", men)) + bonus


def _burden(load: Sequence[Carried], combatant: Combatant) -> int | None:
    known = [thing for thing in load if thing.gear]
    points = squads.encumbrance(known, combatant.level, combatant.tables.scope)
    return points and combatant.tables.encumbrance(points)


def _worst(groups: Sequence[_Handling]) -> _Handling:
    """Men who fire together roll once, with any one's penalties, and the bonuses that all have."""
    modifiers, every = [n for n, _ in groups], [e for _, limited in groups for e in limited]
    kept = (e for e in every if (e.amount or 0) < 0 or all(e in limited for _, limited in groups))
    limited = groups[0][1] if len(groups) == 1 else tuple(dict.fromkeys(kept))
    return None if None in modifiers else min(n or 0 for n in modifiers), limited


def _carried(unit: Squad | Hero, combatant: Combatant) -> Iterator[Shot]:
    def shot(weapon: Weapon, firer: str, men: int, own: int | None, limited: Effects) -> Shot:
        rof = trait_rating(weapon.traits, "rof") + massed_rof(men, combatant)
        figures = weapon.range, weapon.damage, weapon.traits, rof, known_sum([weapon.accuracy, own])
        return Shot(weapon.id, weapon.name, firer, *figures, limited, weapon)

    def handling(carries: Sequence[Carried], heroic: Effects = ()) -> _Handling:
        own = effects.for_weapon(kit.effects([*carries, *common]) + heroic, None, None)
        always, limited = effects.split(own)
        return known_sum([_burden([*carries, *shared], combatant), always]), limited

    shared, common = (issued(unit), unit.equipment) if isinstance(unit, Squad) else ((), ())
    men = [(m.role, m.count, m.carries, handling(m.carries)) for m in getattr(unit, "troopers", ())]
    if hero := combatant.hero:
        men.append((hero.name, 1, hero.gear, handling(hero.gear, hero.effects)))
    alike: dict[Weapon, Counter[_Handling]] = defaultdict(Counter)
    roles: dict[tuple[Weapon, _Handling], str] = {}
    for role, count, carries, how in men:
        for weapon in dict.fromkeys(kit.weapons(carries)):
            alike[weapon][how] += count
            roles.setdefault((weapon, how), role or "?")
    for weapon, groups in alike.items():
        worst = _worst([*groups])
        together = f"{groups.total()} men" if groups.total() > 1 else ""
        yield shot(weapon, together, groups.total(), *worst)
        for how, count in groups.items():
            if how != worst:
                yield shot(weapon, f"{roles[weapon, how]} alone", count, *how)
    for row in unit.weapons:
        if row.crew_served:
            yield shot(row.weapon, CREW_SERVED, 1, *handling(()))


def melee_attacks(combatant: Combatant) -> Iterator[Shot]:
    unit = combatant.unit
    if isinstance(unit, Vehicle):
        if "walk" in unit.record and not combatant.is_emplaced:
            yield Shot("kick", "Kick", "", None, unit.size, (), 0, 0, arc="F")
        arms = [line.arguments for line in combatant.features("manipulator_arm")]
        for damage in dict.fromkeys(arm["damage"] for arm in arms if "damage" in arm):
            multiplier = None if damage is None else int(damage)
            yield Shot("punch", "Punch", "", None, multiplier, (), 0, 0, arc="F")
    elif isinstance(unit, Hero) or (isinstance(unit, Squad) and not unit.zombies):
        men = (unit.men or 1) if isinstance(unit, Squad) else 0
        rof = massed_rof(men + bool(combatant.hero), combatant)
        multiplier = int(combatant.tables.scope.rules.coefficients("squads")["melee_damage"].value)
        burden = _burden(issued(unit), combatant)
        yield Shot(ASSAULT, "Assault", "", None, multiplier, (), rof, burden)


def impact_speed(ours: Combatant, situation: Situation, other_speed: int) -> int:
    mode = usual_mode(ours)
    combat, top = (speeds(ours, pace)[mode] or 0 for pace in ("combat", "top"))
    paces = {"stationary": 0, "half": combat // 2, "combat": combat, "top": top}
    own = paces[situation.attacker_speed]
    both = own + other_speed
    by_arc = {"front": both, "flank": (both + 1) // 2, "rear": own - other_speed}
    return by_arc[situation.arc] if own else 0


def impact(size: int | None, speed: int, tables: CombatTables) -> int | None:
    """The multiplier of the damage that a body of this Size does to the other."""
    table = tables.table("ramming_damage_modifiers")
    row = table.lookup(speed) or table.rows[-1]
    return None if size is None else max(1, size + int(row["damage_modifier"] or 0))


def ram(unit: Vehicle, speed: int, tables: CombatTables) -> Shot:
    return Shot(RAM, "Ram", "", None, impact(unit.size, speed, tables), (), 0, unit.maneuver)


class RangeBand(NamedTuple):
    name: str
    is_point_blank: bool = False

    @property
    def past_short(self) -> int:
        return _ALL.index(self.name)

    @property
    def word(self) -> str:
        return "point_blank" if self.is_point_blank else self.name


def every_band(shot: Shot, is_battery: bool) -> Iterator[RangeBand]:
    """The bands that a target can be in: not empty, and not inside the minimum range."""
    reached = -1
    for name in (_ALL if is_battery else BANDS) if shot.range else BANDS[:1]:
        reach = getattr(shot.range, name) if shot.range else 0
        if reach is not None and reach > reached and reach >= shot.least_range:
            yield RangeBand(name, reach == 0)
        reached = reached if reach is None else reach


def band_at(
    shot: Shot, distance: int, situation: Situation, tables: CombatTables
) -> RangeBand | None:
    """The band at a distance, or None if the shot cannot be taken or a `?` hides its band."""
    times = tables.scaled("range_multiplier", situation.scale)
    is_close = distance <= (
        tables.coefficient("skirmish_point_blank") if situation.is_skirmish else 0
    )
    if distance < shot.least_range * times:
        return None
    if shot.weapon is None and shot.range is None:
        return RangeBand("short", True) if distance == 0 else None
    if is_close and (distance == 0 or not shot.is_charge):
        return RangeBand("short", True)
    is_sure = True
    for name in _ALL if shot.range else ():
        reach = getattr(shot.range, name)
        if reach is not None and distance <= reach * times:
            return RangeBand(name) if is_sure else None
        is_sure = reach is not None
    return None


def blast(area: int, situation: Situation, tables: CombatTables) -> tuple[Exact, Exact]:
    """The radius of an Area Effect in MU, and that within which its damage is full."""
    if not situation.is_skirmish:
        return area, area
    least = tables.scope.rules.coefficients("skirmish")["ae0_radius"].value
    return area * tables.scaled("area_effect_multiplier", situation.scale) or least, 2 * area
