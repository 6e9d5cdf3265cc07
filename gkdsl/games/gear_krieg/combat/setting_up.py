"""Sets up the fight that `gkdsl odds` asks about, and refuses one that makes no sense."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from gkdsl.games.gear_krieg.combat import attacker, target, volleys
from gkdsl.games.gear_krieg.combat.book import Book
from gkdsl.games.gear_krieg.combat.firing import Firing
from gkdsl.games.gear_krieg.combat.sides import Side, side
from gkdsl.games.gear_krieg.combat.situation import Situation
from gkdsl.games.gear_krieg.combat.target import Target
from gkdsl.games.gear_krieg.forces import fielding
from gkdsl.games.gear_krieg.forces.support import Aircraft, Battery, Minefield, Obstacle
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import MissingFigures
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, counted


class Fight(NamedTuple):
    firing: Firing
    defender: Side
    target: Target
    observer: tuple[int, int] | None  # his Skill, and his radio's rating
    missing: tuple[str, ...]


def fight(unit: Unit, victim: Unit, given: Mapping[str, Any], scope: Scope) -> Fight:
    """The flags that name a unit hold that unit."""
    _check_kinds(unit, victim)
    named: dict[str, Any] = {
        name: value.id if isinstance(value, Unit) else value for name, value in given.items()
    }
    at = Situation(**{name: value for name, value in named.items() if value is not None})
    if at.turns and isinstance(unit, Gun) and not given["attacker_speed"]:
        at = at._replace(attacker_speed="stationary")
    need, book = MissingFigures(), scope.once(Book)
    ours = side(unit, at.attacker_quality, _hero(unit, given["attacker_hero"]), need, scope)
    theirs = side(victim, at.target_quality, _hero(victim, given["target_hero"]), need, scope)
    struck = target.target(theirs, at, need, book)
    if isinstance(unit, Vehicle) and not unit.pintle_mounts:
        need(unit.fire_control, f"fire_control of {unit.id}")
    if isinstance(unit, Vehicle) and (at.turns or at.actions):
        need(unit.actions, f"crew of {unit.id}")
    if ours.is_emplaced:
        at = at._replace(attacker_speed="stationary")
    elif isinstance(unit, (Squad, Hero)) and at.attacker_speed == "top":
        at = at._replace(attacker_speed="combat")  # infantry has no Top speed
    firing = Firing(ours, at, struck.is_infantry, book)
    if at.turns and at.range is None:
        firing = firing._replace(at=at._replace(range=_usual_range(firing)))
    _check_flags(firing, bool(need.missing))
    observer = _observer(given["observer"], need, scope) if at.observer else None
    return Fight(firing, theirs, struck, observer, need.missing)


def _usual_range(firing: Firing) -> int | None:
    """The far end of the Short band of the weapon that reaches furthest."""
    if isinstance(firing.side.unit, (Aircraft, Minefield)):
        return None
    shots = attacker.shots(firing.side, firing.at, firing.book)
    reaches = (max(shot.range.short or 0, shot.least_range) for shot in shots if shot.range)
    return max(reaches, default=0) * firing.book.scaled("range_multiplier", firing.at.scale)


def _check_kinds(unit: Unit, victim: Unit) -> None:
    if not isinstance(unit, attacker.KINDS):
        message = f"`{unit.id}` is {a(unit.kind)}, and cannot be the attacker."
        hint = "Name a vehicle, a gun, a squad, a hero, a battery, an aircraft or a minefield."
        raise Refusal("no-odds", message, hint=hint)
    is_solid = not isinstance(victim, Obstacle) or "damage_points" in victim.record
    if not isinstance(victim, target.KINDS) or not is_solid:
        message = f"`{victim.id}` is {a(victim.kind)}, and its card has nothing to defend with."
        hint = "Name a vehicle, a gun, a squad, a hero, or an obstacle that has damage points."
        raise Refusal("no-odds", message, hint=hint)


def _hero(unit: Unit, hero: Unit | None) -> Hero | None:
    if hero and not isinstance(unit, (Vehicle, Gun, Squad)):
        raise Refusal(
            "bad-option", f"A hero can join a vehicle, a gun or a squad, not {unit.name}."
        )
    return hero if isinstance(hero, Hero) else None


def _check_flags(firing: Firing, has_gaps: bool) -> None:
    unit, at = firing.side.unit, firing.at
    most = volleys.most_actions(firing)
    for is_wrong, message in (
        (
            at.ap and not (isinstance(unit, (Vehicle, Gun)) and fielding.ap_lines(unit)),
            f"{unit.name} has no AP ammunition.",
        ),
        ((at.actions or 1) > most and not has_gaps, f"{unit.name} has {counted(most, 'action')}."),
        (at.light and at.range is None, "Whether a target is seen depends on the `--range`."),
        (at.observer and not isinstance(unit, Battery), "Only a battery needs an observer."),
        (at.observer_still and not at.observer, "`--observer-still` needs an `--observer`."),
        (at.open_sheaf and not isinstance(unit, Battery), "Only a battery has an open sheaf."),
        (at.aim and at.saturation, "Saturation fire cannot be aimed at a system."),
        (at.aim and firing.on_infantry, "Infantry has no systems to aim at."),
        (at.foxhole and not firing.on_infantry, "Only infantry gains from a foxhole."),
    ):
        if is_wrong:
            raise Refusal("bad-option", message)


def _observer(unit: Unit, need: MissingFigures, scope: Scope) -> tuple[int, int]:
    if not isinstance(unit, (Vehicle, Squad)) or not unit.comms:
        hint = "Name a vehicle or a squad that has one."
        raise Refusal("bad-option", f"{unit.name} has no radio to call with.", hint=hint)
    rating = need(unit.comms.rating, f"comms of {unit.id}")
    return side(unit, None, None, need, scope).skill, int(rating)
