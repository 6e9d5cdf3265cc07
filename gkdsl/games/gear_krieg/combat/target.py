"""What a target adds to its roll, and what there is of it to destroy."""

from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.dice import Roll
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation, issued
from gkdsl.games.gear_krieg.combat.systems import Condition
from gkdsl.games.gear_krieg.forces.support import Obstacle
from gkdsl.games.gear_krieg.infantry import kit, squads
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad, Trooper
from gkdsl.games.gear_krieg.parts import effects
from gkdsl.games.gear_krieg.parts.effects import Effects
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
    added: int = 0  # by effects, such as Reinforced Armor on the side that is hit
    weak_points: tuple[tuple[str, int], ...] = ()
    has_ram_plate: bool = False


class Target(NamedTuple):
    roll: Roll
    body: Hull | Men
    is_infantry: bool = False
    can_be_pinned: bool = False
    effects: Effects = ()  # those that depend on the attack's range, or on who makes it

    def against(self, source: tuple[str, str] | None) -> "Target":
        """The target as it is for an attack from that range band and sort of enemy."""
        if not self.effects:
            return self
        roll, body, (band, sort) = self.roll, self.body, source or (None, None)
        defense, armor = (
            effects.bonus(self.effects, id_, range=band, target=sort)
            for id_ in ("defense", "armor")
        )
        if isinstance(body, Hull):
            body = body._replace(added=body.added + armor)
        roll = roll._replace(modifier=roll.modifier + defense)
        return self._replace(roll=roll, body=body, effects=())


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
    speed = "stationary" if situation.target_moved == 0 or isinstance(unit, Gun) else "combat"
    own = effects.narrowed(combatant.effects, "defense", arc=None, speed=speed, movement=None)
    always, limited = effects.split(own)
    return Target(combatant.roll(modifier + (always or 0)), men, True, not is_fearless, limited)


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


def speeds(vehicle: Combatant, pace: str = "combat") -> dict[str, int | None]:
    """Its Combat or its Top speed, in each mode that it has."""
    unit = vehicle.unit
    assert isinstance(unit, Vehicle)
    stated = {mode: getattr(unit.speeds[mode], pace, None) for mode in sorted(unit.speeds)}
    return {m: mp and effects.movement(vehicle.effects, mp, pace, m) for m, mp in stated.items()}


def usual_mode(vehicle: Combatant) -> str:
    found = speeds(vehicle)
    return max(found, key=lambda mode: found[mode] or 0)


def _vehicle(
    unit: Vehicle,
    combatant: Combatant,
    situation: Situation,
    need: MissingFigures,
    need_later: MissingFigures,
) -> Target:
    def rated(line: FeatureLine) -> int:
        kind = line.feature.kind if line.feature else "perk"
        return line.count * int(need_later(line.rating, f"{kind}s", unit.id))

    mode, combat = situation.mode or usual_mode(combatant), speeds(combatant)
    if mode not in combat:
        message = f"{unit.name} has no `{mode}` movement."
        raise DiagnosticError("bad-option", message, unit.record.span)
    moved = 0 if combatant.is_emplaced else situation.target_moved
    moved = int(need(combat[mode], mode, unit.id)) if moved is None else moved
    case = {"speed": speed_of(moved, combat[mode]), "movement": mode}
    added, limited = effects.split(
        effects.on_side(combatant.effects, "armor", situation.arc, **case)
    )
    roll, tables = _STANDING, combatant.tables
    if not combatant.is_emplaced:
        always, more = effects.split(
            effects.on_side(combatant.effects, "defense", situation.arc, **case)
        )
        maneuver = int(need(unit.maneuver, "maneuver", unit.id)) + (always or 0)
        roll = combatant.roll(maneuver + tables.moving(moved) + tables.defense(situation.arc))
        limited += more
    armor = int(need(unit.armor.light if unit.armor else None, "armor", unit.id))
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
        (str(line.arguments.get("system")).lower().replace(" ", "_"), rated(line))
        for line in combatant.features("weak_point")
    )
    plates = {line.arguments.get("arc", "T") for line in combatant.features("ram_plate")}
    plated = all(plates.intersection(face) for face in ARCS_BY_SIDE[situation.arc])
    return Target(roll, Hull(armor, condition, added or 0, weak, plated), effects=limited)


def speed_of(moved: int, combat: int | None) -> str:
    return "stationary" if not moved else "top" if combat and moved > combat else "combat"
