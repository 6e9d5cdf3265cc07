"""The answer of `gkdsl odds`: a row for each shot in each range band, and the turns that follow."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gkdsl.games.gear_krieg.combat import attacker, melee, remarks, rows, setting_up, spotting
from gkdsl.games.gear_krieg.combat import target as targets
from gkdsl.games.gear_krieg.combat.attacker import Shot
from gkdsl.games.gear_krieg.combat.attrition import Attrition
from gkdsl.games.gear_krieg.combat.rates import Rates
from gkdsl.games.gear_krieg.combat.schedule import schedule
from gkdsl.games.gear_krieg.combat.setting_up import Fight
from gkdsl.games.gear_krieg.combat.target import Hull
from gkdsl.games.gear_krieg.combat.volleys import plans
from gkdsl.games.gear_krieg.forces.support import Battery, Minefield, Obstacle
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.numbers import percent
from gkdsl.model.odds import Odds, Row
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted, listed

# Only the plans with the best kill rates are played out.
_PLANS_PLAYED = 4


def odds(unit: Unit, victim: Unit, given: Mapping[str, Any], scope: Scope) -> Odds:
    fight = setting_up.fight(unit, victim, given, scope)
    firing, at = fight.firing, fight.firing.at
    every = [*attacker.shots(firing.side, at, firing.book)]
    every += melee.blows(firing.side, firing.book) if at.range == 0 else ()
    shots = [shot for shot in every if not shot.lost]
    rams, notes = _ramming(fight)
    notes += [note for shot in every for note in remarks.about_a_shot(shot, firing)]
    found: list[Row] = []
    for shot in (*shots, *rams):
        found += [row for row in _rows(shot, fight) if row not in found]
    if fight.missing or not found:
        nothing = _why_not(shots, fight)
        why = f"they need {listed(fight.missing)}" if fight.missing else nothing
        notes += [_sighting(fight)] if at.light and not fight.missing else []
        message = f"There are no odds for {unit.name} against {victim.name}: {why}."
        raise Refusal("no-odds", message, hint=" ".join(dict.fromkeys(notes)))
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
        **rows.columns(fight.target)._asdict(),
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
            **rows.chances(strike, fight.target, firing.book),
        }


def _ramming(fight: Fight) -> tuple[list[Shot], list[str]]:
    (side, at, _, book), victim, body = fight.firing, fight.defender.unit, fight.target.body
    if at.range != 0 or not isinstance(side.unit, Vehicle) or side.is_emplaced:
        return [], []
    if not isinstance(victim, (Vehicle, Obstacle)):
        return [], []
    speed = melee.impact_speed(side.unit, at, body.condition.mp if isinstance(body, Hull) else 0)
    if speed <= 0:
        return [], ["It cannot ram, since it is not closing on the target."]
    if (shot := melee.ram(side.unit, speed, book)).lost:
        return [], ["A ram is left out: there is a `?` in its Size or its Maneuver."]
    back = melee.impact(victim.size, speed, book)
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
