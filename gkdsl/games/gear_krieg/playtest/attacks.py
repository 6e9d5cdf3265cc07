"""A unit's fire at one target: what it can see, what it spends its actions on, and the rolls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gkdsl.games.gear_krieg.combat import dice
from gkdsl.games.gear_krieg.combat.attack_roll import Attacker, AttackRoll
from gkdsl.games.gear_krieg.combat.dice import AttackResult, Roll
from gkdsl.games.gear_krieg.combat.shots import Shot
from gkdsl.games.gear_krieg.playtest.unit_types import Choice, Exposure, Salvo
from gkdsl.games.gear_krieg.playtest.units import Umpire, UnitInPlay, thrown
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
    distance, arcs, side = int(abs(enemy.place - unit.place) + 0.5), unit.type.arcs, "front"
    obscurement = umpire.field.between(unit.square, enemy.square) + enemy.cover
    detection = enemy.type.detection[distance]
    if obscurement > detection:
        return None
    # In contact there is no line between them, so facing does not count.
    if distance and unit.type.has_facing:
        arcs, _, modifier = unit.sector(enemy.place)
        if obscurement > detection + modifier:
            return None
    if distance and enemy.type.has_facing:
        side = enemy.sector(unit.place)[1]
    modifier, armament, exposure = -obscurement, unit.armament, enemy.exposure(side)
    if unit.pins:
        modifier = max(dice.HOPELESS, modifier + unit.pins * unit.type.tables.coefficient("pinned"))
    alike = armament.alike_range[distance]
    salvos = armament.salvos(speed, alike, enemy.type.is_infantry, arcs, modifier)
    salvo = salvos[min(unit.declared, len(salvos)) - 1]
    return Aim(exposure[salvo], enemy, salvo, salvos, exposure, side, distance, obscurement)


def fire(
    unit: UnitInPlay, at: Aim, is_worth_it: Callable[[Choice, float], bool], umpire: Umpire
) -> bool:
    """Spends the unit's actions on the enemy, until that is out. Returns whether it spent any.

    `is_worth_it` is asked about each volley, with its kills.
    """
    plans, rates, weapons = at.salvo.plans, at.exposure.rates, unit.readiness
    least = actions = unit.actions
    for team in max(plans, key=at.exposure.kills) if len(plans) > 1 else plans[0]:
        rated = [(sum([rates[one] for one in choice.attacks]), choice) for choice in team]
        if len(rated) > 1:
            rated.sort(key=lambda pair: -pair[0] / pair[1].volley.actions)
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
    volley, name = choice.volley, choice.volley.shots[-1].name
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
    attack, defense = roll.attack.roll, enemy.exposure(side).target.roll
    ours, theirs = dice.throw(attack, umpire.random), dice.throw(defense, umpire.random)
    result = _compare(roll, ours, defense, theirs, umpire)
    if attack.is_lucky and not result.is_hit:
        result = _compare(roll, ours := dice.throw(attack, umpire.random), defense, theirs, umpire)
    if defense.is_lucky and result.is_hit:
        result = _compare(roll, ours, defense, dice.throw(defense, umpire.random), umpire)
    return result


def _compare(
    roll: AttackRoll,
    ours: tuple[list[int], int | None],
    defense: Roll,
    theirs: tuple[list[int], int | None],
    umpire: Umpire,
) -> AttackResult:
    result = dice.result_of(ours[1], theirs[1], None)
    if umpire.is_logging:
        attack = thrown(ours[0], roll.attack.roll, ours[1])
        outcome = f"a hit, MoS {result.margin}" if result.is_hit else "a miss"
        umpire.log.append(
            f"    Attack {attack}, defense {thrown(theirs[0], defense, theirs[1])}: {outcome}."
        )
    return result


def _declaration(unit: UnitInPlay, shot: Shot, roll: AttackRoll, coax: int, at: Aim) -> str:
    situation = at.salvo.attacker.situation._replace(obscurement=at.obscurement, pinned=unit.pins)
    attacker, enemy = at.salvo.attacker._replace(situation=situation), at.enemy
    weapon = f"{shot.name}, {shot.firer}" if shot.firer not in ("", "AP") else shot.name
    state = f"its {at.side}, moved {enemy.moved}"
    if enemy.type.is_infantry:
        state = "dug in" if enemy.is_dug_in else "not dug in"
    return (
        f"{unit} fires {weapon} ({figures(roll)}) at {enemy} ({at.distance} MU, {state}): "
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
