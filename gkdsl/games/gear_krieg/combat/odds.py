"""The answer of `gkdsl odds`: a row for each shot in each range band, and the turns that follow."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from gkdsl.games.gear_krieg.combat import attack_roll, dice, remarks, spotting, target, volleys
from gkdsl.games.gear_krieg.combat import target as targets
from gkdsl.games.gear_krieg.combat.attack_roll import AttackRoll, Firing
from gkdsl.games.gear_krieg.combat.kill_rates import Rates
from gkdsl.games.gear_krieg.combat.shots import (
    KINDS,
    Shot,
    available_shots,
    blows,
    impact,
    impact_speed,
    ram,
)
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation, side
from gkdsl.games.gear_krieg.combat.tables import LEVELS, CombatTables
from gkdsl.games.gear_krieg.combat.target import Hull, Target
from gkdsl.games.gear_krieg.combat.turns import Attrition, schedule
from gkdsl.games.gear_krieg.combat.volleys import plans
from gkdsl.games.gear_krieg.forces import fielding
from gkdsl.games.gear_krieg.forces.support import Aircraft, Battery, Minefield, Obstacle
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.combat import Odds, Row
from gkdsl.model.cost import MissingFigure, MissingFigures
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.numbers import percent
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, counted, listed

# Only the plans with the best kill rates are played out.
_PLANS_PLAYED = 4


class Columns(NamedTuple):
    outcomes: tuple[str, ...]
    chances: tuple[str, ...] = ()
    means: tuple[str, ...] = ()


def columns(target: Target) -> Columns:
    if isinstance(target.body, Hull):
        return Columns(("miss", "no_effect", *LEVELS))
    if target.is_infantry:
        return Columns(("miss", "tie", "wound"), ("pin",), ("expected_damage", "expected_pins"))
    return Columns(("miss", "hit"), (), ("expected_damage",))


def chances(strike: AttackRoll, target: Target, book: CombatTables) -> dict[str, Fraction]:
    found: dict[str, Fraction] = defaultdict(Fraction)
    body = target.body
    for result, chance in dice.results(strike.attack, target.roll).items():
        damage = attack_roll.damage(strike, result, target) if result.is_hit else 0
        if isinstance(body, Hull):
            harm = book.harm(damage, attack_roll.armor_against(strike, body))
            found["miss" if not result.is_hit else harm.name if harm else "no_effect"] += chance
            continue
        struck = len(body.tracks) + bool(body.hero) if strike.hits_everyone else 1
        found["expected_damage"] += chance * damage * struck
        if target.is_infantry:
            found["wound" if damage else "tie" if result.margin == 0 else "miss"] += chance
        else:
            found["hit" if damage else "miss"] += chance
    if target.can_be_pinned:
        # A tie gives one Pinned counter and a wound two.
        found["pin"] = found["tie"] + found["wound"]
        found["expected_pins"] = found["tie"] + 2 * found["wound"]
    return {name: found[name] for names in columns(target) for name in names}


class Fight(NamedTuple):
    firing: Firing
    defender: Combatant
    target: Target
    observer: tuple[int, int] | None  # his Skill, and his radio's rating
    missing: tuple[MissingFigure, ...]


def set_up_fight(unit: Unit, victim: Unit, given: Mapping[str, Any], scope: Scope) -> Fight:
    """The flags that name a unit hold that unit."""
    _check_kinds(unit, victim)
    named: dict[str, Any] = {
        name: value.id if isinstance(value, Unit) else value for name, value in given.items()
    }
    at = Situation(**{name: value for name, value in named.items() if value is not None})
    if at.turns and isinstance(unit, Gun) and not given["attacker_speed"]:
        at = at._replace(attacker_speed="stationary")
    need, book = MissingFigures(), scope.once(CombatTables)
    ours = side(unit, at.attacker_quality, _hero(unit, given["attacker_hero"]), need, scope)
    theirs = side(victim, at.target_quality, _hero(victim, given["target_hero"]), need, scope)
    struck = target.target(theirs, at, need, book)
    if isinstance(unit, Vehicle) and not unit.pintle_mounts:
        need(unit.fire_control, "fire_control", unit.id)
    if isinstance(unit, Vehicle) and (at.turns or at.actions):
        need(unit.actions, "crew", unit.id)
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
    shots = available_shots(firing.side, firing.at, firing.book)
    reaches = (max(shot.range.short or 0, shot.least_range) for shot in shots if shot.range)
    return max(reaches, default=0) * firing.book.scaled("range_multiplier", firing.at.scale)


def _check_kinds(unit: Unit, victim: Unit) -> None:
    if not isinstance(unit, KINDS):
        message = f"`{unit.id}` is {a(unit.kind)}, and cannot be the attacker."
        hint = "Name a vehicle, a gun, a squad, a hero, a battery, an aircraft or a minefield."
        raise DiagnosticError("no-odds", message, hint=hint)
    is_solid = not isinstance(victim, Obstacle) or "damage_points" in victim.record
    if not isinstance(victim, target.KINDS) or not is_solid:
        message = f"`{victim.id}` is {a(victim.kind)}, and its card has nothing to defend with."
        hint = "Name a vehicle, a gun, a squad, a hero, or an obstacle that has damage points."
        raise DiagnosticError("no-odds", message, hint=hint)


def _hero(unit: Unit, hero: Unit | None) -> Hero | None:
    if hero and not isinstance(unit, (Vehicle, Gun, Squad)):
        raise DiagnosticError(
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
        (
            at.light and at.range is None,
            "Whether a target is seen depends on the range, so give one.",
        ),
        (at.observer and not isinstance(unit, Battery), "Only a battery needs an observer."),
        (at.observer_still and not at.observer, "An observer who stays still must be named."),
        (at.open_sheaf and not isinstance(unit, Battery), "Only a battery has an open sheaf."),
        (at.aim and at.saturation, "Saturation fire cannot be aimed at a system."),
        (at.aim and firing.on_infantry, "Infantry has no systems to aim at."),
        (at.foxhole and not firing.on_infantry, "Only infantry gains from a foxhole."),
    ):
        if is_wrong:
            raise DiagnosticError("bad-option", message)


def _observer(unit: Unit, need: MissingFigures, scope: Scope) -> tuple[int, int]:
    if not isinstance(unit, (Vehicle, Squad)) or not unit.comms:
        hint = "Name a vehicle or a squad that has one."
        raise DiagnosticError("bad-option", f"{unit.name} has no radio to call with.", hint=hint)
    rating = need(unit.comms.rating, "comms", unit.id)
    return side(unit, None, None, need, scope).skill, int(rating)


def odds(unit: Unit, victim: Unit, given: Mapping[str, Any], scope: Scope) -> Odds:
    fight = set_up_fight(unit, victim, given, scope)
    firing, at = fight.firing, fight.firing.at
    every = [*available_shots(firing.side, at, firing.book)]
    every += blows(firing.side, firing.book) if at.range == 0 else ()
    shots = [shot for shot in every if not shot.lost]
    rams, notes = _ramming(fight)
    notes += [note for shot in every for note in remarks.about_a_shot(shot, firing)]
    found: list[Row] = []
    for shot in (*shots, *rams):
        found += [row for row in _rows(shot, fight) if row not in found]
    if fight.missing or not found:
        nothing = _why_not(shots, fight)
        why = f"they need {listed(map(str, fight.missing))}" if fight.missing else nothing
        notes += [_sighting(fight)] if at.light and not fight.missing else []
        message = f"There are no odds for {unit.name} against {victim.name}: {why}."
        raise DiagnosticError("no-odds", message, hint=" ".join(dict.fromkeys(notes)))
    actions, turns = _by_turn(shots, fight) if at.turns else (None, [])
    if actions and actions != (at.actions or 1):
        notes.append(f"The rows are for 1 action. By turn, it does best to take {actions}.")
    settings = at._asdict() | _of_the_target(fight)
    settings |= {"attacker_quality": firing.side.level, "target_quality": fight.defender.level}
    return Odds(
        title=f"{unit.name} against {victim.name}",
        settings=settings,
        keys=("name", "firer", "range"),
        rows=found,
        notes=list(dict.fromkeys([*notes, *_notes(fight)])),
        unapplied=list(dict.fromkeys(remarks.unapplied(shots, fight.defender, firing))),
        turns=turns,
        **columns(fight.target)._asdict(),
    )


def _why_not(shots: Sequence[Shot], fight: Fight) -> str:
    _, at, _, book = fight.firing
    if not shots:
        return "it has no weapon to fire"
    reaches = (shot.range.artillery or shot.range.extreme or 0 for shot in shots if shot.range)
    longest = max(reaches, default=0) * book.scaled("range_multiplier", at.scale)
    if (at.range or 0) > longest:
        return f"it reaches only {longest} MU"
    return "no weapon has the range, the ROF and the ammunition for that"


def _rows(shot: Shot, fight: Fight) -> Iterator[Row]:
    firing = fight.firing
    rof, is_placed = firing.most_rof(shot), firing.at.range is not None
    for band in firing.bands(shot):
        strike = firing.strike(shot, band, rof)
        spends = is_placed and shot.weapon and not firing.on_foot
        yield {
            "weapon": shot.id,
            "name": shot.name,
            "firer": shot.firer,
            "range": "point_blank" if is_placed and band.is_point_blank else band.name,
            "attack_modifier": strike.attack.roll.modifier,
            "defense_modifier": fight.target.roll.modifier,
            "rof": rof,
            **({"rounds": firing.rounds(shot, rof)} if spends else {}),
            **chances(strike, fight.target, firing.book),
        }


def _ramming(fight: Fight) -> tuple[list[Shot], list[str]]:
    (side, at, _, book), victim, body = fight.firing, fight.defender.unit, fight.target.body
    if at.range != 0 or not isinstance(side.unit, Vehicle) or side.is_emplaced:
        return [], []
    if not isinstance(victim, (Vehicle, Obstacle)):
        return [], []
    speed = impact_speed(side.unit, at, body.condition.mp if isinstance(body, Hull) else 0)
    if speed <= 0:
        return [], ["It cannot ram, since it is not closing on the target."]
    if (shot := ram(side.unit, speed, book)).lost:
        return [], ["A ram is left out: there is a `?` in its Size or its Maneuver."]
    back = impact(victim.size, speed, book)
    halved = ", halved by a Ram Plate" if side.features("ram_plate") else ""
    return [shot], [f"A ram is at speed {speed}, and the rammer takes MoS × {back or '?'}{halved}."]


def _by_turn(shots: Sequence[Shot], fight: Fight) -> tuple[int, list[float]]:
    """The plan that has done most by the last turn, and by the earlier ones if that is a tie."""
    firing, at = fight.firing, fight.firing.at
    assert at.turns
    rates, attrition = firing.book.scope.once(Rates), Attrition(fight.target, firing.book)
    must_acquire = at.is_skirmish and isinstance(firing.side.unit, (Vehicle, Gun))
    schedules = [
        (plan.actions, schedule(plan, fight.target, at.turns, must_acquire, rates))
        for plan in plans(firing, shots)
    ]
    schedules.sort(key=lambda it: -sum(rates.of_strike(s, fight.target) for t in it[1] for s in t))
    played = ((n, list(attrition.by_turn(fired))) for n, fired in schedules[:_PLANS_PLAYED])
    actions, out = max(played, key=lambda it: [round(chance, 4) for chance in reversed(it[1])])
    if isinstance(firing.side.unit, Battery):
        delay = spotting.turns_to_land(at, firing.book)
        calls = [1.0]
        if fight.observer:
            calls = [*map(float, spotting.calls(*fight.observer, at, firing.book))]
        out = [
            sum(p * out[t - n - delay] for n, p in enumerate(calls) if t >= n + delay)
            for t in range(at.turns)
        ]
    return actions, out


def _of_the_target(fight: Fight) -> dict[str, Any]:
    unit, body, at = fight.defender.unit, fight.target.body, fight.firing.at
    if not isinstance(body, Hull):
        return {"mode": None, "target_moved": None}
    mode = (at.mode or targets.usual_mode(unit)) if isinstance(unit, Vehicle) else None
    armor = body.armor + body.added * (not isinstance(fight.firing.side.unit, Minefield))
    return {"mode": mode, "target_moved": body.condition.mp, "armor": armor}


def _notes(fight: Fight) -> Iterator[str]:
    (side, at, on_infantry, book), victim, body = (
        fight.firing,
        fight.defender.unit,
        fight.target.body,
    )
    if isinstance(body, Hull) and body.added and not isinstance(side.unit, Minefield):
        yield "Reinforced Armor is added to the base armor (assumed)."
    if isinstance(victim, Gun) and on_infantry:
        yield f"A gun is attacked as a crew of {book.figure('gun_crew')} (assumed)."
    for level in (side.level, fight.defender.level):
        if quality.skill_is_assumed(level, book.scope):
            yield f"{level.title()} Skill is assumed."
    if at.light:
        yield _sighting(fight)
    if fight.observer:
        first = next(spotting.calls(*fight.observer, at, book))
        threshold = spotting.call_threshold(at.observer_still or 0, book) - fight.observer[1]
        yield f"To call it, the dice must beat {threshold}: {percent(first)} at the first try."
    if isinstance(side.unit, Battery) and at.range is not None:
        yield f"Shells land {counted(spotting.turns_to_land(at, book), 'turn')} after the call."


def _sighting(fight: Fight) -> str:
    (_, at, _, book), unit, found = fight.firing, fight.defender.unit, _of_the_target(fight)
    size = unit.size if isinstance(unit, (Vehicle, Gun, Squad, Obstacle)) else 1
    if size is None:
        return "The target's Size is not known, and so neither is whether it is seen."
    moved = found["target_moved"] or at.target_moved or 0
    return str(spotting.sighting(size * (1 + (found["mode"] == "walk")), moved, at, book))
