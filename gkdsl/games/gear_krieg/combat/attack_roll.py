"""Turns a shot into an attack roll, with every modifier, and a hit into damage."""

from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import shots
from gkdsl.games.gear_krieg.combat.bursts import burst_rounds
from gkdsl.games.gear_krieg.combat.dice import Attack, AttackResult, Roll, Shell
from gkdsl.games.gear_krieg.combat.shots import ARTILLERY, RangeBand, Shot
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.combat.target import Hull, Target
from gkdsl.games.gear_krieg.forces.support import Aircraft, Battery, Minefield
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.weapons import has, rating
from gkdsl.model.diagnostic import DiagnosticError


class AttackRoll(NamedTuple):
    """Only figures, so that equal weapons share their sums."""

    attack: Attack
    multiplier: int
    rof: int = 0
    hits_everyone: bool = False
    aim: str | None = None
    systems_rolls: int = 1
    lingers: bool = False  # it hits again each turn, with 1 less MoS
    is_from_below: bool = False  # past any added armor
    is_collision: bool = False


def damage(strike: AttackRoll, result: AttackResult, target: Target) -> int:
    margin = result.margin or 0
    if target.is_infantry:
        return (margin + strike.rof) * strike.multiplier // (1 + result.is_halved)
    is_plated = strike.is_collision and isinstance(target.body, Hull) and target.body.has_ram_plate
    return margin * (strike.multiplier + strike.rof) // (1 + (result.is_halved or is_plated))


def afterwards(strike: AttackRoll, result: AttackResult) -> list[AttackResult]:
    """The hits of the turns that follow."""
    margins = range((result.margin or 0) - 1, 0, -1) if strike.lingers else ()
    return [result._replace(margin=margin) for margin in margins]


def armor_against(strike: AttackRoll, hull: Hull, lost: int = 0) -> int:
    weakness = sum(rating for system, rating in hull.weak_points if system == strike.aim)
    return max(1, max(1, hull.armor - lost) + hull.added * (not strike.is_from_below) - weakness)


class Firing(NamedTuple):
    """An attacker in a situation, against infantry or against anything else."""

    side: Combatant
    at: Situation
    on_infantry: bool
    book: CombatTables

    @property
    def on_foot(self) -> bool:
        return isinstance(self.side.unit, (Squad, Hero))

    def bands(self, shot: Shot) -> Iterator[RangeBand]:
        unit, distance = self.side.unit, self.at.range
        if isinstance(unit, (Aircraft, Minefield)):
            found: Iterator[RangeBand | None] = iter([RangeBand("short")])
        elif distance is None:
            found = shots.every_band(shot, isinstance(unit, Battery))
        else:
            found = iter([shots.band_at(shot, distance, self.at, self.book)])
        rof = self.most_rof(shot)
        if not self._can_pay(shot, rof):
            return
        for band in filter(None, found):
            has_rule = band.name != ARTILLERY or self.book.has(ARTILLERY)
            can_saturate = rof and band.past_short < 2
            if has_rule and (can_saturate or not self.at.saturation):
                yield band

    def most_rof(self, shot: Shot) -> int:
        most = shot.rof if self.at.rof is None else min(shot.rof, self.at.rof)
        return next((rof for rof in range(most, 0, -1) if self._can_pay(shot, rof)), 0)

    def _can_pay(self, shot: Shot, rof: int) -> bool:
        """Ammunition counts only at a given range. Running dry does not spoil saturation."""
        if shot.ammo is None or self.at.range is None:
            return True
        least = self.book.figure(f"least_{_load(shot)}") if self.at.saturation and rof else None
        return shot.ammo >= (least or self.rounds(shot, rof))

    def rounds(self, shot: Shot, rof: int) -> int:
        """What one use of it spends. An aircraft counts attacks."""
        if not rof or shot.weapon is None:
            return 1
        if self.at.saturation:
            return rof * self.book.figure(f"saturation_{_load(shot)}")
        per_point = self.book.scaled("rounds_per_rof_point", self.at.scale)
        return burst_rounds(rof, has(shot.traits, "rockets"), per_point)

    def strike(self, shot: Shot, band: RangeBand, rof: int) -> AttackRoll:
        unit, at, traits = self.side.unit, self.at, shot.traits
        multiplier = max(0, (shot.damage or 0) - band.past_short * rating(traits, "ad"))
        is_battery = isinstance(unit, Battery)
        strike = AttackRoll(
            Attack(Roll(self.side.skill, 0, self.side.can("luck_of_the_irish"))),
            multiplier,
            hits_everyone=self.on_infantry
            and has(traits, "ae")
            and (is_battery or has(traits, "ai")),
            systems_rolls=1 + has(traits, "hw"),
            lingers=has(traits, "sb") or has(traits, "persistent"),
            is_collision=shot.id == shots.RAM and shot.weapon is None,
        )
        if isinstance(unit, Minefield):
            field = "vs_infantry" if self.on_infantry else "vs_vehicles"
            if (total := getattr(unit, field)) is None:
                raise DiagnosticError(
                    "no-odds", f"The odds need {field} of {unit.id}.", unit.record.span
                )
            return strike._replace(
                attack=Attack(Roll(None, total)), aim="movement", is_from_below=True
            )
        if is_battery or band.name == ARTILLERY:
            return self._shell(strike, shot, band)
        roll = strike.attack.roll._replace(modifier=self._modifier(shot, band))
        if isinstance(unit, Aircraft):
            roll = roll._replace(skill=self.book.figure("aircraft_skill"))
        if at.saturation:
            roll, rof = roll._replace(modifier=roll.modifier + rof // 2), 0
        aim = None if self.on_infantry else "movement" if shot.is_charge else at.aim
        return strike._replace(attack=Attack(roll), rof=rof, aim=aim)

    def _modifier(self, shot: Shot, band: RangeBand) -> int:
        unit, at, book = self.side.unit, self.at, self.book
        speed = "combat" if isinstance(unit, Aircraft) else at.attacker_speed
        rules = [speed, band.name, *["point_blank"] * band.is_point_blank]
        if book.has("perception") and shot.weapon:
            rules.append("perception")
        if self.on_infantry and not self.on_foot and not has(shot.traits, "ai"):
            rules.append("infantry")
        is_sniping = isinstance(unit, Squad) and unit.sniper and speed == "stationary"
        if at.aim and not (self.on_infantry or is_sniping or shot.is_charge):
            rules.append("aimed")
        rules += ["extra_action"] * ((at.actions or 1) - 1)
        pins = 0 if self.side.can("unpinnable") else (at.pinned or 0) * book.figure("pinned")
        own = (shot.modifier or 0) + shot.far_bonus * (band.past_short >= 2)
        return sum(map(book.attack, rules)) + own + pins - at.obscurement

    def _shell(self, strike: AttackRoll, shot: Shot, band: RangeBand) -> AttackRoll:
        at, book = self.at, self.book
        is_open = bool(at.open_sheaf)
        step = book.scaled("range_multiplier", at.scale)
        radius, full = shots.blast(rating(shot.traits, "ae") + is_open, at, book)
        shell = Shell(book.figure("artillery_aim"), float(radius / step), float(full / step))
        # Its aim has no Fire Control, and no bonus for standing still.
        accuracy = shot.weapon.accuracy if shot.weapon else shot.modifier
        modifier = (accuracy or 0) + book.attack(band.name) + (at.ranging_shots or 0)
        modifier += book.attack("extra_action") * ((at.actions or 1) - 1)
        attack = Attack(strike.attack.roll._replace(modifier=modifier), shell)
        return strike._replace(attack=attack, multiplier=strike.multiplier // (1 + is_open))


def _load(shot: Shot) -> str:
    return "rockets" if has(shot.traits, "rockets") else "rounds"
