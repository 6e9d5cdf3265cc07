"""A unit's fire at one target: what it can see, what it spends its actions on, and the rolls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import floor

from gkdsl.games.gear_krieg.combat import dice
from gkdsl.games.gear_krieg.combat.attack_roll import Attacker, AttackRoll
from gkdsl.games.gear_krieg.combat.dice import AttackResult
from gkdsl.games.gear_krieg.combat.shots import Shot
from gkdsl.games.gear_krieg.playtest.umpire import Umpire, thrown
from gkdsl.games.gear_krieg.playtest.unit_types import Choice, Exposure, Salvo
from gkdsl.games.gear_krieg.playtest.units import UnitInPlay
from gkdsl.model.numbers import signed
from gkdsl.model.playtest import LineOfFire
from gkdsl.model.wording import labelled


@dataclass(slots=True)
class Aim:
    """An enemy that a unit can see, and the kills a turn that its fire would give."""

    kills: float
    enemy: UnitInPlay
    salvo: Salvo
    salvos: Sequence[Salvo]  # for each number of actions that it might have declared
    exposure: Exposure
    side: str  # that is hit
    distance: int
    obscurement: int


def is_seen(unit: UnitInPlay, enemy: UnitInPlay, umpire: Umpire) -> bool:
    return aim(unit, enemy, unit.speed, umpire) is not None


def aim(unit: UnitInPlay, enemy: UnitInPlay, speed: str, umpire: Umpire) -> Aim | None:
    """None if the enemy is not seen. The Obscurement of his own square counts (assumed)."""
    ours, theirs, look = unit.type, enemy.type, enemy.place - unit.place
    distance, arcs, side = floor(abs(look) + 0.5), ours.arcs, "front"
    obscurement = umpire.field.between(unit.square, enemy.square) + enemy.cover
    detection, lies = theirs.detection[distance], "front"
    # In contact there is no line between them, so facing does not count.
    if distance and ours.has_facing:
        arcs, lies, modifier = ours.sector(look / unit.facing)
        detection += modifier
    if ours.has_sharp_eyes:
        detection += ours.sharpened(lies, speed, theirs.seen_size, distance, theirs.is_infantry)
    if obscurement > detection:
        return None
    if distance and theirs.has_facing:
        side = theirs.sector(-look / enemy.facing)[1]
    modifier, exposure = -obscurement, enemy.exposure(side)
    if unit.pins:
        modifier = max(dice.HOPELESS, modifier + unit.pins * ours.tables.coefficient("pinned"))
    alike = ours.alike_range[distance]
    salvos = unit.armament.salvos(speed, alike, theirs.is_infantry, arcs, modifier)
    salvo = salvos[unit.declared - 1] if unit.declared <= len(salvos) else salvos[-1]
    return Aim(exposure[salvo], enemy, salvo, salvos, exposure, side, distance, obscurement)


def fire(
    unit: UnitInPlay, at: Aim, is_worth_it: Callable[[Choice, float], bool], umpire: Umpire
) -> bool:
    """Spends the unit's actions on the enemy, until that is out. Returns whether it spent any.

    `is_worth_it` is asked about each volley, with its kills.
    """
    weapons = unit.readiness
    least = actions = unit.actions
    for rated in at.exposure.best_first(at.salvo):
        left = actions
        while left and not at.enemy.is_out:
            for kills, choice in rated:
                if weapons.can_fire(choice.volley, umpire.turn) and is_worth_it(choice, kills):
                    break
            else:
                break
            left = _work_on(unit, choice, left, at, umpire)
            for use in choice.volley.uses:
                if use.ammo and not weapons.has_ammunition(use):
                    alike = (u for _, one in rated for u in one.volley.uses if u[0] == use.weapon)
                    if not any(map(weapons.has_ammunition, alike)):
                        unit.run_out_of(use.weapon)
        least = min(least, left)
    unit.actions = least
    return least < actions


def _work_on(unit: UnitInPlay, choice: Choice, actions: int, at: Aim, umpire: Umpire) -> int:
    """Fires a volley, or spends actions towards one that takes more. Returns those left."""
    volley = choice.volley
    name = volley.shots[-1].name
    needed = unit.readiness.actions(volley) - unit.preparing.pop(name, 0)
    if needed > actions:
        unit.preparing[name] = unit.readiness.actions(volley) - needed + actions
        if umpire.is_logging:
            umpire.log.append(f"{unit} gets its {name} ready.")
        return 0
    unit.readiness.fire(volley, umpire.turn)
    has_hit = False
    for shot, attack in zip(volley.shots, choice.attacks, strict=True):
        if at.enemy.is_out:
            break
        roll = attack.roll
        coax = roll.attack.coax[1] if roll.attack.coax and has_hit else 0
        if umpire.is_logging:
            umpire.log.append(_declaration(unit, shot, roll, coax, at))
        result = opposed_roll(roll.modified(coax) if coax else roll, at.enemy, at.side, umpire)
        did_harm, has_hit = at.enemy.suffer(roll, result, at.side, unit.tally), result.is_hit
        if umpire.is_logging:
            umpire.fire.append(LineOfFire(unit.side, unit.place, at.enemy.place, did_harm))
    return actions - max(1, needed)


def opposed_roll(roll: AttackRoll, enemy: UnitInPlay, side: str, umpire: Umpire) -> AttackResult:
    """Rolls an attack and its defense. A lucky attacker tries again first, and then a defender."""
    attack, random = roll.attack.roll, umpire.random
    defense = enemy.exposure(side).target.against(roll.source).roll
    ours, theirs = dice.throw(attack, random), dice.throw(defense, random)
    attacker_may, defender_may = attack.is_lucky, defense.is_lucky
    while True:
        result = dice.result_of(ours[1], theirs[1], None)
        if umpire.is_logging:
            outcome = f"a hit, MoS {result.margin}" if result.is_hit else "a miss"
            umpire.note(
                f"    Attack {thrown(ours[0], attack, ours[1])}, "
                f"defense {defended(enemy, side, defense, *theirs)}: {outcome}."
            )
        if attacker_may and not result.is_hit:
            ours, attacker_may = dice.throw(attack, random), False
        elif defender_may and result.is_hit:
            theirs, attacker_may, defender_may = dice.throw(defense, random), False, False
        else:
            return result
        umpire.note("    Luck of the Irish: the failed roll is repeated.")


def defended(
    unit: UnitInPlay, side: str, roll: dice.Roll, faces: list[int], total: int | None
) -> str:
    """A defense roll, with what makes up its modifier."""
    tables, terms = unit.type.tables, {}
    if not unit.type.is_infantry:
        terms[f"Moved {unit.moved} MU"] = tables.moving(unit.moved)
        terms |= {side.title(): tables.defense(side), "Damage": -unit.wear[1]}
    elif unit.is_dug_in and tables.has_foxholes:
        terms["Foxhole"] = tables.defense("foxhole")
    own = "Encumbrance" if unit.type.is_infantry else "Maneuver"
    if any(effect.id == "defense" for effect in unit.type.combatant.effects):
        own += " and special rules"
    terms = {own: roll.modifier - sum(terms.values()), **terms}
    parts = ", ".join(f"{name} {signed(number)}" for name, number in terms.items() if number)
    return thrown(faces, roll, total) + (f" ({parts})" if parts and faces else "")


def _declaration(unit: UnitInPlay, shot: Shot, roll: AttackRoll, coax: int, at: Aim) -> str:
    situation = at.salvo.attacker.situation._replace(obscurement=at.obscurement, pinned=unit.pins)
    attacker = at.salvo.attacker._replace(situation=situation)
    weapon = f"{shot.name}, {shot.firer}" if shot.firer not in ("", "AP") else shot.name
    verb = "fires" if shot.weapon and shot.range else "uses"
    where = f"{at.distance} MU" if at.enemy.type.is_infantry else f"{at.distance} MU, its {at.side}"
    return (
        f"{unit} {verb} {weapon} ({figures(roll)}) at {at.enemy} ({where}): "
        f"{modifiers(attacker, shot, coax)}."
    )


def figures(roll: AttackRoll) -> str:
    return f"×{roll.multiplier}, ROF {roll.rof}" if roll.rof else f"×{roll.multiplier}"


def modifiers(attacker: Attacker, shot: Shot, coax: int = 0) -> str:
    band = next(attacker.bands(shot))
    terms = [*attacker.modifiers(shot, band), ("coax", coax)]
    speeds = {"half": "Half speed", "combat": "Combat speed", "top": "Top speed"}
    return ", ".join(
        f"{speeds.get(rule) or labelled(rule)} {signed(number)}"
        for rule, number in terms
        if number or rule in (band.name, attacker.situation.attacker_speed)
    )
