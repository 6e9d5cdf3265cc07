"""What a target adds to its roll, and what there is of it to destroy."""

from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.dice import Roll
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation, issued
from gkdsl.games.gear_krieg.combat.systems import Condition
from gkdsl.games.gear_krieg.forces.support import Obstacle
from gkdsl.games.gear_krieg.infantry import kit, squads
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad, Trooper
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, FeatureLine
from gkdsl.games.gear_krieg.vehicles.arcs import ARCS_BY_SIDE
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.model.cost import MissingFigures
from gkdsl.model.diagnostic import DiagnosticError

# Just a Scratch: what the first, the second and the third deadly hit cost.
SCRATCHES = (0, 1, 2)
TARGET_KINDS = (Vehicle, Gun, Squad, Hero, Obstacle)
_STANDING = Roll(None, 0)


class Men(NamedTuple):
    """Men, by the Stamina that each has left. The order of their loss changes nothing."""

    tracks: tuple[int, ...]
    hero: int = 0
    is_hit_last: bool = False  # Last Man Standing
    scratches: int = len(SCRATCHES)  # those that he has used
    is_dying: bool = False  # he has one last turn

    @property
    def stamina(self) -> int:
        return sum(self.tracks) + self.hero


class Hull(NamedTuple):
    """A vehicle or an emplacement, as a target."""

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


def make_target(combatant: Combatant, situation: Situation, need: MissingFigures) -> Target:
    """The combatant as a target. Only odds by turn need the figures of its lasting damage."""
    unit, need_later = combatant.unit, need if situation.turns else MissingFigures()
    if isinstance(unit, Vehicle):
        return _vehicle(unit, combatant, situation, need, need_later)
    if isinstance(unit, Obstacle):
        points = need(unit.damage_points, "damage_points", unit.id)
        return Target(_STANDING, Men((int(points),)))
    if isinstance(unit, Gun) and combatant.is_emplaced:
        crew = Condition(
            0, combatant.tables.coefficient("gun_crew"), 1, 0, 0, combatant.can("tough_as_nails")
        )
        return Target(_STANDING, Hull(int(need(unit.armor, "armor", unit.id)), crew))
    return _infantry(combatant, situation, need, need_later)


def _roll(combatant: Combatant, modifier: int) -> Roll:
    return combatant.roll(modifier + combatant.can("sixth_sense"))


def _infantry(
    combatant: Combatant, situation: Situation, need: MissingFigures, need_later: MissingFigures
) -> Target:
    unit, scope = combatant.unit, combatant.tables.scope
    modifier, tracks = combatant.tables.defense("foxhole") if situation.foxhole else 0, []
    if isinstance(unit, (Squad, Hero)):
        load = [thing for thing in issued(unit) if thing.gear]
        burden = need(squads.encumbrance(load, combatant.level, scope), "encumbrance", unit.id)
        modifier += combatant.tables.encumbrance(int(burden))
    if isinstance(unit, Squad):
        need(unit.men, "troopers", unit.id)
        tracks = squad_tracks(unit, combatant, need_later)
    elif isinstance(unit, Gun):
        tracks = [squads.base_stamina(combatant.level, scope) or 1] * combatant.tables.coefficient(
            "gun_crew"
        )
    men = Men(tuple(sorted(tracks)))
    if hero := combatant.hero:
        stamina = hero.stamina or squads.base_stamina(hero.quality or combatant.level, scope) or 1
        men = men._replace(
            hero=stamina * (1 + combatant.can("tough_as_nails")),
            is_hit_last=combatant.can("last_man_standing"),
            scratches=0 if combatant.can("just_a_scratch") else men.scratches,
        )
    is_fearless = combatant.can("unpinnable") or (isinstance(unit, Squad) and unit.zombies)
    return Target(_roll(combatant, modifier), men, True, not is_fearless)


def squad_tracks(unit: Squad, combatant: Combatant, need: MissingFigures) -> list[int]:
    """Each man's Stamina, in the order of the card."""
    each = [(_track(man, unit, combatant, need), man.count) for man in unit.troopers]
    return [track for track, count in each for _ in range(count)]


def _track(man: Trooper, unit: Squad, combatant: Combatant, need: MissingFigures) -> int:
    if any(weapon.record.original_id == "flamethrower" for weapon in kit.weapons(man.carries)):
        return 1  # its bearer is lost to any hit
    track = int(need(man.stamina, "stamina", unit.id))
    if "stamina" in unit.record or unit.stamina is None:
        return track
    return (
        track - unit.stamina + (squads.base_stamina(combatant.level, combatant.tables.scope) or 1)
    )


def speeds(unit: Vehicle) -> dict[str, int | None]:
    """Its Combat speed in each mode that it has."""
    modes = {"ground": unit.ground, "walk": unit.walk}
    return {m: speed.combat if speed else None for m, speed in modes.items() if m in unit.record}


def usual_mode(unit: Vehicle) -> str:
    found = speeds(unit)
    return max(found, key=lambda mode: found[mode] or 0)


def _vehicle(
    unit: Vehicle,
    combatant: Combatant,
    situation: Situation,
    need: MissingFigures,
    need_later: MissingFigures,
) -> Target:
    def rated(line: FeatureLine, need: MissingFigures = need) -> int:
        kind = line.feature.kind if line.feature else "perk"
        return line.count * int(need(line.rating, f"{kind}s", unit.id))

    mode = situation.mode or usual_mode(unit)
    if mode not in speeds(unit):
        message = f"{unit.name} has no `{mode}` movement."
        raise DiagnosticError("bad-option", message, unit.record.span)
    roll, moved = _STANDING, 0
    if not combatant.is_emplaced:
        given = situation.target_moved
        moved = int(need(speeds(unit)[mode], mode, unit.id)) if given is None else given
        flaws = combatant.features("decreased_maneuver")
        penalty = sum(rated(f) for f in flaws if f.arguments.get("movement") in (None, mode))
        maneuver = int(need(unit.maneuver, "maneuver", unit.id)) - penalty
        roll = _roll(
            combatant,
            maneuver + combatant.tables.moving(moved) + combatant.tables.defense(situation.arc),
        )
    armor = int(need(unit.armor.light if unit.armor else None, "armor", unit.id))
    faces = ARCS_BY_SIDE[situation.arc]
    plates = combatant.features("reinforced_armor")
    added = min(sum(map(rated, _on(face, plates))) for face in faces)
    others = (p for p in unit.perks if p.feature and p.feature.aux and p.rule != PINTLE)
    condition = Condition(
        moved,
        int(need_later(unit.crew, "crew", unit.id)),
        sum(line.count for line in unit.weapons),
        sum(line.count for line in unit.pintle_mounts),
        sum(line.count for line in others),
        combatant.can("tough_as_nails"),
    )
    weak = tuple(
        (str(line.arguments.get("system")).lower().replace(" ", "_"), rated(line, need_later))
        for line in combatant.features("weak_point")
    )
    plated = all(_on(face, combatant.features("ram_plate")) for face in faces)
    return Target(roll, Hull(armor, condition, added, weak, plated))


def _on(face: tuple[str, ...], lines: list[FeatureLine]) -> list[FeatureLine]:
    return [line for line in lines if line.arguments.get("arc", "T") in face]
