"""Turns a shot into an attack roll, with every modifier."""

from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import shots
from gkdsl.games.gear_krieg.combat.bursts import burst_rounds
from gkdsl.games.gear_krieg.combat.dice import AttackDice, Roll, Shell
from gkdsl.games.gear_krieg.combat.shots import ARTILLERY, RangeBand, Shot
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.forces.support import Aircraft, Battery, Minefield
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.weapons import has_trait, trait_rating
from gkdsl.model.diagnostic import DiagnosticError


class AttackRoll(NamedTuple):
    """One roll against a target. It holds only figures, so that equal weapons share their sums."""

    attack: AttackDice
    multiplier: int
    rof: int = 0
    hits_everyone: bool = False
    aim: str | None = None
    systems_rolls: int = 1
    lingers: bool = False  # it hits again each turn, with 1 less MoS
    is_from_below: bool = False  # past any added armor
    is_collision: bool = False


class Attacker(NamedTuple):
    """A combatant who attacks in a situation, against infantry or against anything else."""

    combatant: Combatant
    situation: Situation
    on_infantry: bool

    @property
    def tables(self) -> CombatTables:
        return self.combatant.tables

    @property
    def on_foot(self) -> bool:
        return isinstance(self.combatant.unit, (Squad, Hero))

    def bands(self, shot: Shot) -> Iterator[RangeBand]:
        unit, distance = self.combatant.unit, self.situation.range
        if isinstance(unit, (Aircraft, Minefield)):
            found: Iterator[RangeBand | None] = iter([RangeBand("short")])
        elif distance is None:
            found = shots.every_band(shot, isinstance(unit, Battery))
        else:
            found = iter([shots.band_at(shot, distance, self.situation, self.tables)])
        rof = self.most_rof(shot)
        if not self._can_pay(shot, rof):
            return
        for band in filter(None, found):
            has_rule = band.name != ARTILLERY or self.tables.has(ARTILLERY)
            can_saturate = rof and band.past_short < 2
            if has_rule and (can_saturate or not self.situation.saturation):
                yield band

    def most_rof(self, shot: Shot) -> int:
        most = shot.rof if self.situation.rof is None else min(shot.rof, self.situation.rof)
        return next((rof for rof in range(most, 0, -1) if self._can_pay(shot, rof)), 0)

    def _can_pay(self, shot: Shot, rof: int) -> bool:
        """Ammunition counts only at a given range. Running dry does not spoil saturation."""
        if shot.ammo is None or self.situation.range is None:
            return True
        if self.situation.saturation and rof:
            return shot.ammo >= self.tables.coefficient(f"least_{_ammunition_type(shot)}")
        return shot.ammo >= self.rounds(shot, rof)

    def rounds(self, shot: Shot, rof: int) -> int:
        """What one use of it spends. An aircraft counts attacks."""
        if not rof or shot.weapon is None:
            return 1
        if self.situation.saturation:
            return rof * self.tables.coefficient(f"saturation_{_ammunition_type(shot)}")
        per_point = self.tables.scaled("rounds_per_rof_point", self.situation.scale)
        return burst_rounds(rof, has_trait(shot.traits, "rockets"), per_point)

    def attack_roll(self, shot: Shot, band: RangeBand, rof: int) -> AttackRoll:
        unit, situation, traits = self.combatant.unit, self.situation, shot.traits
        multiplier = max(0, (shot.damage or 0) - band.past_short * trait_rating(traits, "ad"))
        is_battery = isinstance(unit, Battery)
        is_blast = has_trait(traits, "ae") and (is_battery or has_trait(traits, "ai"))
        roll = AttackRoll(
            AttackDice(self.combatant.roll(0)),
            multiplier,
            hits_everyone=self.on_infantry and is_blast,
            systems_rolls=1 + has_trait(traits, "hw"),
            lingers=has_trait(traits, "sb") or has_trait(traits, "persistent"),
            is_collision=shot.id == shots.RAM and shot.weapon is None,
        )
        if isinstance(unit, Minefield):
            field = "vs_infantry" if self.on_infantry else "vs_vehicles"
            if (total := getattr(unit, field)) is None:
                message = f"The odds need {field} of {unit.id}."
                raise DiagnosticError("no-odds", message, unit.record.span)
            attack = AttackDice(Roll(None, total))
            return roll._replace(attack=attack, aim="movement", is_from_below=True)
        if is_battery or band.name == ARTILLERY:
            return self._shell(roll, shot, band)
        dice = roll.attack.roll._replace(modifier=self._modifier(shot, band))
        if isinstance(unit, Aircraft):
            dice = dice._replace(skill=self.tables.coefficient("aircraft_skill"))
        if situation.saturation:
            dice, rof = dice._replace(modifier=dice.modifier + rof // 2), 0
        aim = None if self.on_infantry else "movement" if shot.is_charge else situation.aim
        return roll._replace(attack=AttackDice(dice), rof=rof, aim=aim)

    def _modifier(self, shot: Shot, band: RangeBand) -> int:
        unit, situation, tables = self.combatant.unit, self.situation, self.tables
        speed = "combat" if isinstance(unit, Aircraft) else situation.attacker_speed
        rules = [speed, band.name]
        if band.is_point_blank:
            rules.append("point_blank")
        if tables.has("perception") and shot.weapon:
            rules.append("perception")
        if self.on_infantry and not self.on_foot and not has_trait(shot.traits, "ai"):
            rules.append("infantry")
        is_sniping = isinstance(unit, Squad) and unit.sniper and speed == "stationary"
        if situation.aim and not (self.on_infantry or is_sniping or shot.is_charge):
            rules.append("aimed")
        rules += ["extra_action"] * ((situation.actions or 1) - 1)
        pins = 0 if self.combatant.can("unpinnable") else situation.pinned or 0
        own = (shot.modifier or 0) + (shot.far_bonus if band.past_short >= 2 else 0)
        return (
            sum(map(tables.attack, rules))
            + own
            + pins * tables.coefficient("pinned")
            - situation.obscurement
        )

    def _shell(self, roll: AttackRoll, shot: Shot, band: RangeBand) -> AttackRoll:
        situation, tables = self.situation, self.tables
        is_open = bool(situation.open_sheaf)
        step = tables.scaled("range_multiplier", situation.scale)
        radius, full = shots.blast(trait_rating(shot.traits, "ae") + is_open, situation, tables)
        shell = Shell(tables.coefficient("artillery_aim"), float(radius / step), float(full / step))
        # Its aim has no Fire Control, and no bonus for standing still.
        accuracy = shot.weapon.accuracy if shot.weapon else shot.modifier
        modifier = (accuracy or 0) + tables.attack(band.name) + (situation.ranging_shots or 0)
        modifier += tables.attack("extra_action") * ((situation.actions or 1) - 1)
        attack = AttackDice(roll.attack.roll._replace(modifier=modifier), shell)
        return roll._replace(attack=attack, multiplier=roll.multiplier // (1 + is_open))


def _ammunition_type(shot: Shot) -> str:
    return "rockets" if has_trait(shot.traits, "rockets") else "rounds"
