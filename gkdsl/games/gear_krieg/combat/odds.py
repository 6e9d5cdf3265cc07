"""The answer of `gkdsl odds`: a row for each shot in each range band, and the turns that follow."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from gkdsl.games.gear_krieg.combat import dice, remarks, spotting, target, volleys
from gkdsl.games.gear_krieg.combat import target as targets
from gkdsl.games.gear_krieg.combat.attack_roll import Attacker, AttackRoll
from gkdsl.games.gear_krieg.combat.damage import armor_against, damage, pins
from gkdsl.games.gear_krieg.combat.kill_rates import KillRates
from gkdsl.games.gear_krieg.combat.shots import (
    KINDS,
    Shot,
    available_shots,
    impact,
    impact_speed,
    melee_attacks,
    ram,
)
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation, make_combatant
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
from gkdsl.model.combat import Odds, OddsRow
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


def chances(roll: AttackRoll, target: Target, tables: CombatTables) -> dict[str, Fraction]:
    found: dict[str, Fraction] = defaultdict(Fraction)
    body = target.body
    for result, chance in dice.results(roll.attack, target.roll).items():
        points = damage(roll, result, target)
        if isinstance(body, Hull):
            level = tables.damage_level(points, armor_against(roll, body))
            found["miss" if not result.is_hit else level.name if level else "no_effect"] += chance
            continue
        men_hit = len(body.tracks) + bool(body.hero) if roll.hits_everyone else 1
        found["expected_damage"] += chance * points * men_hit
        if target.is_infantry:
            found["wound" if points else "tie" if result.margin == 0 else "miss"] += chance
        else:
            found["hit" if points else "miss"] += chance
        if counters := pins(roll, result, target):
            found["pin"] += chance
            found["expected_pins"] += chance * counters
    return {name: found[name] for names in columns(target) for name in names}


class Fight(NamedTuple):
    attacker: Attacker
    defender: Combatant
    target: Target
    observer: tuple[int, int] | None  # his Skill, and his radio's rating
    missing: tuple[MissingFigure, ...]


def set_up_fight(unit: Unit, defender: Unit, given: Mapping[str, Any], scope: Scope) -> Fight:
    """The fight that is asked about. An option that names a unit holds that unit."""
    _check_kinds(unit, defender)
    named: dict[str, Any] = {
        name: value.id if isinstance(value, Unit) else value for name, value in given.items()
    }
    situation = Situation(**{name: value for name, value in named.items() if value is not None})
    if situation.turns and isinstance(unit, Gun) and not given["attacker_speed"]:
        situation = situation._replace(attacker_speed="stationary")
    need, tables = MissingFigures(), scope.once(CombatTables)
    ours = make_combatant(
        unit, situation.attacker_quality, _hero(unit, given["attacker_hero"]), need, scope
    )
    theirs = make_combatant(
        defender, situation.target_quality, _hero(defender, given["target_hero"]), need, scope
    )
    hit = target.make_target(theirs, situation, need, tables)
    if isinstance(unit, Vehicle) and not unit.pintle_mounts:
        need(unit.fire_control, "fire_control", unit.id)
    if isinstance(unit, Vehicle) and (situation.turns or situation.actions):
        need(unit.actions, "crew", unit.id)
    if ours.is_emplaced:
        situation = situation._replace(attacker_speed="stationary")
    elif isinstance(unit, (Squad, Hero)) and situation.attacker_speed == "top":
        situation = situation._replace(attacker_speed="combat")  # infantry has no Top speed
    attacker = Attacker(ours, situation, hit.is_infantry, tables)
    if situation.turns and situation.range is None:
        attacker = attacker._replace(situation=situation._replace(range=_usual_range(attacker)))
    _check_options(attacker, bool(need.missing))
    observer = _observer(given["observer"], need, scope) if situation.observer else None
    return Fight(attacker, theirs, hit, observer, need.missing)


def _usual_range(attacker: Attacker) -> int | None:
    """The far end of the Short band of the weapon that reaches furthest."""
    if isinstance(attacker.combatant.unit, (Aircraft, Minefield)):
        return None
    shots = available_shots(attacker.combatant, attacker.situation, attacker.tables)
    reaches = (max(shot.range.short or 0, shot.least_range) for shot in shots if shot.range)
    return max(reaches, default=0) * attacker.tables.scaled(
        "range_multiplier", attacker.situation.scale
    )


def _check_kinds(unit: Unit, defender: Unit) -> None:
    if not isinstance(unit, KINDS):
        message = f"`{unit.id}` is {a(unit.kind)}, and cannot be the attacker."
        hint = "Name a vehicle, a gun, a squad, a hero, a battery, an aircraft or a minefield."
        raise DiagnosticError("no-odds", message, hint=hint)
    is_solid = not isinstance(defender, Obstacle) or "damage_points" in defender.record
    if not isinstance(defender, target.KINDS) or not is_solid:
        message = f"`{defender.id}` is {a(defender.kind)}, and its card has nothing to defend with."
        hint = "Name a vehicle, a gun, a squad, a hero, or an obstacle that has damage points."
        raise DiagnosticError("no-odds", message, hint=hint)


def _hero(unit: Unit, hero: Unit | None) -> Hero | None:
    if hero and not isinstance(unit, (Vehicle, Gun, Squad)):
        raise DiagnosticError(
            "bad-option", f"A hero can join a vehicle, a gun or a squad, not {unit.name}."
        )
    return hero if isinstance(hero, Hero) else None


def _check_options(attacker: Attacker, has_unknowns: bool) -> None:
    unit, situation = attacker.combatant.unit, attacker.situation
    most = volleys.most_actions(attacker)
    for is_wrong, message in (
        (
            situation.ap and not (isinstance(unit, (Vehicle, Gun)) and fielding.ap_lines(unit)),
            f"{unit.name} has no AP ammunition.",
        ),
        (
            (situation.actions or 1) > most and not has_unknowns,
            f"{unit.name} has {counted(most, 'action')}.",
        ),
        (
            situation.light and situation.range is None,
            "Whether a target is seen depends on the range, so give one.",
        ),
        (situation.observer and not isinstance(unit, Battery), "Only a battery needs an observer."),
        (
            situation.observer_still and not situation.observer,
            "An observer who stays still must be named.",
        ),
        (
            situation.open_sheaf and not isinstance(unit, Battery),
            "Only a battery has an open sheaf.",
        ),
        (situation.aim and situation.saturation, "Saturation fire cannot be aimed at a system."),
        (situation.aim and attacker.on_infantry, "Infantry has no systems to aim at."),
        (situation.foxhole and not attacker.on_infantry, "Only infantry gains from a foxhole."),
    ):
        if is_wrong:
            raise DiagnosticError("bad-option", message)


def _observer(unit: Unit, need: MissingFigures, scope: Scope) -> tuple[int, int]:
    if not isinstance(unit, (Vehicle, Squad)) or not unit.comms:
        hint = "Name a vehicle or a squad that has one."
        raise DiagnosticError("bad-option", f"{unit.name} has no radio to call with.", hint=hint)
    rating = need(unit.comms.rating, "comms", unit.id)
    return make_combatant(unit, None, None, need, scope).skill, int(rating)


def odds(unit: Unit, defender: Unit, given: Mapping[str, Any], scope: Scope) -> Odds:
    fight = set_up_fight(unit, defender, given, scope)
    attacker, situation = fight.attacker, fight.attacker.situation
    every = [*available_shots(attacker.combatant, situation, attacker.tables)]
    every += melee_attacks(attacker.combatant, attacker.tables) if situation.range == 0 else ()
    shots = [shot for shot in every if not shot.unknown_figures]
    rams, notes = _ramming(fight)
    notes += [note for shot in every for note in remarks.about_a_shot(shot, attacker)]
    found: list[OddsRow] = []
    for shot in (*shots, *rams):
        found += [row for row in _rows(shot, fight) if row not in found]
    if fight.missing or not found:
        nothing = _why_not(shots, fight)
        why = f"they need {listed(map(str, fight.missing))}" if fight.missing else nothing
        notes += [_sighting(fight)] if situation.light and not fight.missing else []
        message = f"There are no odds for {unit.name} against {defender.name}: {why}."
        raise DiagnosticError("no-odds", message, hint=" ".join(dict.fromkeys(notes)))
    actions, turns = _by_turn(shots, fight) if situation.turns else (None, [])
    if actions and actions != (situation.actions or 1):
        notes.append(f"The rows are for 1 action. By turn, it does best to take {actions}.")
    settings = situation._asdict() | _of_the_target(fight)
    settings |= {
        "attacker_quality": attacker.combatant.level,
        "target_quality": fight.defender.level,
    }
    return Odds(
        title=f"{unit.name} against {defender.name}",
        settings=settings,
        keys=("name", "firer", "range"),
        rows=found,
        notes=list(dict.fromkeys([*notes, *_notes(fight)])),
        unapplied=list(dict.fromkeys(remarks.unapplied(shots, fight.defender, attacker))),
        turns=turns,
        **columns(fight.target)._asdict(),
    )


def _why_not(shots: Sequence[Shot], fight: Fight) -> str:
    _, situation, _, tables = fight.attacker
    if not shots:
        return "it has no weapon to fire"
    reaches = (shot.range.artillery or shot.range.extreme or 0 for shot in shots if shot.range)
    longest = max(reaches, default=0) * tables.scaled("range_multiplier", situation.scale)
    if (situation.range or 0) > longest:
        return f"it reaches only {longest} MU"
    return "no weapon has the range, the ROF and the ammunition for that"


def _rows(shot: Shot, fight: Fight) -> Iterator[OddsRow]:
    attacker = fight.attacker
    rof, is_placed = attacker.most_rof(shot), attacker.situation.range is not None
    for band in attacker.bands(shot):
        roll = attacker.attack_roll(shot, band, rof)
        spends = is_placed and shot.weapon and not attacker.on_foot
        yield {
            "weapon": shot.id,
            "name": shot.name,
            "firer": shot.firer,
            "range": "point_blank" if is_placed and band.is_point_blank else band.name,
            "attack_modifier": roll.attack.roll.modifier,
            "defense_modifier": fight.target.roll.modifier,
            "rof": rof,
            **({"rounds": attacker.rounds(shot, rof)} if spends else {}),
            **chances(roll, fight.target, attacker.tables),
        }


def _ramming(fight: Fight) -> tuple[list[Shot], list[str]]:
    (combatant, situation, _, tables), defender, body = (
        fight.attacker,
        fight.defender.unit,
        fight.target.body,
    )
    if situation.range != 0 or not isinstance(combatant.unit, Vehicle) or combatant.is_emplaced:
        return [], []
    if not isinstance(defender, (Vehicle, Obstacle)):
        return [], []
    speed = impact_speed(
        combatant.unit, situation, body.condition.mp if isinstance(body, Hull) else 0
    )
    if speed <= 0:
        return [], ["It cannot ram, since it is not closing on the target."]
    if (shot := ram(combatant.unit, speed, tables)).unknown_figures:
        return [], ["A ram is left out: there is a `?` in its Size or its Maneuver."]
    back = impact(defender.size, speed, tables)
    halved = ", halved by a Ram Plate" if combatant.features("ram_plate") else ""
    return [shot], [f"A ram is at speed {speed}, and the rammer takes MoS × {back or '?'}{halved}."]


def _by_turn(shots: Sequence[Shot], fight: Fight) -> tuple[int, list[float]]:
    """The plan that has done most by the last turn, and by the earlier ones if that is a tie."""
    attacker, situation = fight.attacker, fight.attacker.situation
    assert situation.turns
    rates, attrition = (
        attacker.tables.scope.once(KillRates),
        Attrition(fight.target, attacker.tables),
    )
    must_acquire = situation.is_skirmish and isinstance(attacker.combatant.unit, (Vehicle, Gun))
    schedules = [
        (plan.actions, schedule(plan, fight.target, situation.turns, must_acquire, rates))
        for plan in plans(attacker, shots)
    ]
    schedules.sort(key=lambda it: -sum(rates.of_roll(s, fight.target) for t in it[1] for s in t))
    played = ((n, list(attrition.by_turn(fired))) for n, fired in schedules[:_PLANS_PLAYED])
    actions, out = max(played, key=lambda it: [round(chance, 4) for chance in reversed(it[1])])
    if isinstance(attacker.combatant.unit, Battery):
        delay = spotting.turns_to_land(situation, attacker.tables)
        calls = [1.0]
        if fight.observer:
            calls = [*map(float, spotting.calls(*fight.observer, situation, attacker.tables))]
        out = [
            sum(p * out[t - n - delay] for n, p in enumerate(calls) if t >= n + delay)
            for t in range(situation.turns)
        ]
    return actions, out


def _of_the_target(fight: Fight) -> dict[str, Any]:
    unit, body, situation = fight.defender.unit, fight.target.body, fight.attacker.situation
    if not isinstance(body, Hull):
        return {"mode": None, "target_moved": None}
    mode = (situation.mode or targets.usual_mode(unit)) if isinstance(unit, Vehicle) else None
    armor = body.armor + (0 if isinstance(fight.attacker.combatant.unit, Minefield) else body.added)
    return {"mode": mode, "target_moved": body.condition.mp, "armor": armor}


def _notes(fight: Fight) -> Iterator[str]:
    (combatant, situation, on_infantry, tables), defender, body = (
        fight.attacker,
        fight.defender.unit,
        fight.target.body,
    )
    if isinstance(body, Hull) and body.added and not isinstance(combatant.unit, Minefield):
        yield "Reinforced Armor is added to the base armor (assumed)."
    if isinstance(defender, Gun) and on_infantry:
        yield f"A gun is attacked as a crew of {tables.figure('gun_crew')} (assumed)."
    for level in (combatant.level, fight.defender.level):
        if quality.skill_is_assumed(level, tables.scope):
            yield f"{level.title()} Skill is assumed."
    if situation.light:
        yield _sighting(fight)
    if fight.observer:
        first = next(spotting.calls(*fight.observer, situation, tables))
        threshold = (
            spotting.call_threshold(situation.observer_still or 0, tables) - fight.observer[1]
        )
        yield f"To call it, the dice must beat {threshold}: {percent(first)} at the first try."
    if isinstance(combatant.unit, Battery) and situation.range is not None:
        turns = spotting.turns_to_land(situation, tables)
        yield f"Shells land {counted(turns, 'turn')} after the call."


def _sighting(fight: Fight) -> str:
    (_, situation, _, tables), unit, found = (
        fight.attacker,
        fight.defender.unit,
        _of_the_target(fight),
    )
    size = unit.size if isinstance(unit, (Vehicle, Gun, Squad, Obstacle)) else 1
    if size is None:
        return "The target's Size is not known, and so neither is whether it is seen."
    moved = found["target_moved"] or situation.target_moved or 0
    return str(spotting.sighting(size * (1 + (found["mode"] == "walk")), moved, situation, tables))
