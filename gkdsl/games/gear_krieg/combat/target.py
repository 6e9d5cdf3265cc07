"""What a target adds to its roll, and what there is of it to destroy."""

from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.dice import Roll
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation, issued
from gkdsl.games.gear_krieg.combat.systems import Condition
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.forces.support import Obstacle
from gkdsl.games.gear_krieg.infantry import kit, squads
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad, Trooper
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, FeatureLine
from gkdsl.games.gear_krieg.vehicles.arcs import FACES
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.model.cost import MissingFigures
from gkdsl.model.diagnostic import DiagnosticError

# Just a Scratch: what the first, the second and the third deadly hit cost.
_SCRATCHES = (0, 1, 2)
KINDS = (Vehicle, Gun, Squad, Hero, Obstacle)
_STANDING = Roll(None, 0)


class Men(NamedTuple):
    """The Stamina that each has left. Who falls first does not change when the last does."""

    tracks: tuple[int, ...]
    hero: int = 0
    is_hit_last: bool = False  # Last Man Standing
    scratches: int = len(_SCRATCHES)  # those that he has used
    is_dying: bool = False  # he has one last turn

    @property
    def stamina(self) -> int:
        return sum(self.tracks) + self.hero


def after(men: Men, damage: int, hits_everyone: bool) -> Men | None:
    """None when all are lost."""
    tracks, rest = [], damage
    for track in men.tracks:
        taken = min(track, damage if hits_everyone else rest)
        rest -= taken
        tracks += [track - taken] * (track > taken)
    if hits_everyone:
        rest = 0 if men.is_hit_last and men.tracks else damage
    men = men._replace(tracks=tuple(tracks))
    if men.hero and rest >= men.hero and men.scratches < len(_SCRATCHES):
        rest = _SCRATCHES[men.scratches]
        men = men._replace(scratches=men.scratches + 1, is_dying=rest >= men.hero)
    men = men._replace(hero=max(0, men.hero - rest))
    return men if men.stamina or men.is_dying else None


def next_turn(men: Men) -> Men | None:
    """At the end of a dying hero's last turn."""
    return men._replace(is_dying=False) if men.stamina else None


class Hull(NamedTuple):
    armor: int
    condition: Condition
    added: int = 0  # Reinforced Armor, on the side that is hit
    weak_points: tuple[tuple[str, int], ...] = ()
    has_ram_plate: bool = False


class Target(NamedTuple):
    roll: Roll
    body: Hull | Men
    is_infantry: bool = False
    can_be_pinned: bool = False


def target(side: Combatant, at: Situation, need: MissingFigures, book: CombatTables) -> Target:
    """A `?` that only matters over several turns is asked for only with `turns`."""
    unit, lasting = side.unit, need if at.turns else MissingFigures()
    if isinstance(unit, Vehicle):
        return _vehicle(unit, side, at, need, lasting, book)
    if isinstance(unit, Obstacle):
        points = need(unit.damage_points, "damage_points", unit.id)
        return Target(_STANDING, Men((int(points),)))
    if isinstance(unit, Gun) and side.is_emplaced:
        crew = Condition(0, book.figure("gun_crew"), 1, 0, 0, side.can("tough_as_nails"))
        return Target(_STANDING, Hull(int(need(unit.armor, "armor", unit.id)), crew))
    return _infantry(side, at, need, lasting, book)


def _roll(side: Combatant, modifier: int) -> Roll:
    return Roll(side.skill, modifier + side.can("sixth_sense"), side.can("luck_of_the_irish"))


def _infantry(
    side: Combatant,
    at: Situation,
    need: MissingFigures,
    lasting: MissingFigures,
    book: CombatTables,
) -> Target:
    unit, scope = side.unit, book.scope
    modifier, tracks = book.defense("foxhole") if at.foxhole else 0, []
    if isinstance(unit, (Squad, Hero)):
        load = [thing for thing in issued(unit) if thing.gear]
        burden = need(squads.encumbrance(load, side.level, scope), "encumbrance", unit.id)
        modifier += int(burden) * book.attack("encumbrance")
    if isinstance(unit, Squad):
        need(unit.men, "troopers", unit.id)
        for man in unit.troopers:
            tracks += [_track(man, unit, side, lasting, book)] * man.count
    elif isinstance(unit, Gun):
        tracks = [squads.base_stamina(side.level, scope) or 1] * book.figure("gun_crew")
    men = Men(tuple(sorted(tracks)))
    if hero := side.hero:
        stamina = hero.stamina or squads.base_stamina(hero.quality or side.level, scope) or 1
        men = men._replace(
            hero=stamina * (1 + side.can("tough_as_nails")),
            is_hit_last=side.can("last_man_standing"),
            scratches=0 if side.can("just_a_scratch") else men.scratches,
        )
    is_fearless = side.can("unpinnable") or (isinstance(unit, Squad) and unit.zombies)
    return Target(_roll(side, modifier), men, True, not is_fearless)


def _track(
    man: Trooper, unit: Squad, side: Combatant, need: MissingFigures, book: CombatTables
) -> int:
    if any(weapon.id == "flamethrower" for weapon in kit.weapons(man.carries)):
        return 1  # its bearer is lost to any hit
    track = int(need(man.stamina, "stamina", unit.id))
    if "stamina" in unit.record or unit.stamina is None:
        return track
    return track - unit.stamina + (squads.base_stamina(side.level, book.scope) or 1)


def speeds(unit: Vehicle) -> dict[str, int | None]:
    """Its Combat speed in each mode that it has."""
    modes = {"ground": unit.ground, "walk": unit.walk}
    return {m: speed.combat if speed else None for m, speed in modes.items() if m in unit.record}


def usual_mode(unit: Vehicle) -> str:
    found = speeds(unit)
    return max(found, key=lambda mode: found[mode] or 0)


def _vehicle(
    unit: Vehicle,
    side: Combatant,
    at: Situation,
    need: MissingFigures,
    lasting: MissingFigures,
    book: CombatTables,
) -> Target:
    def rated(line: FeatureLine, need: MissingFigures = need) -> int:
        kind = line.feature.kind if line.feature else "perk"
        return line.count * int(need(line.rating, f"{kind}s", unit.id))

    mode = at.mode or usual_mode(unit)
    if mode not in speeds(unit):
        raise DiagnosticError(
            "bad-option", f"{unit.name} has no `{mode}` movement.", unit.record.span
        )
    roll, moved = _STANDING, 0
    if not side.is_emplaced:
        given = at.target_moved
        moved = int(need(speeds(unit)[mode], mode, unit.id)) if given is None else given
        flaws = side.features("decreased_maneuver")
        clumsy = sum(rated(f) for f in flaws if f.arguments.get("movement") in (None, mode))
        maneuver = int(need(unit.maneuver, "maneuver", unit.id)) - clumsy
        roll = _roll(side, maneuver + book.moving(moved) + book.defense(at.arc))
    armor = int(need(unit.armor.light if unit.armor else None, "armor", unit.id))
    faces = FACES[at.arc]
    added = min(sum(map(rated, _on(face, side.features("reinforced_armor")))) for face in faces)
    others = (p for p in unit.perks if p.feature and p.feature.aux and p.rule != PINTLE)
    condition = Condition(
        moved,
        int(lasting(unit.crew, "crew", unit.id)),
        sum(line.count for line in unit.weapons),
        sum(line.count for line in unit.pintle_mounts),
        sum(line.count for line in others),
        side.can("tough_as_nails"),
    )
    weak = tuple(
        (str(line.arguments.get("system")).lower().replace(" ", "_"), rated(line, lasting))
        for line in side.features("weak_point")
    )
    plated = all(_on(face, side.features("ram_plate")) for face in faces)
    return Target(roll, Hull(armor, condition, added, weak, plated))


def _on(face: tuple[str, ...], lines: list[FeatureLine]) -> list[FeatureLine]:
    return [line for line in lines if line.arguments.get("arc", "T") in face]
