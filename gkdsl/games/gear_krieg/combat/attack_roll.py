"""Turns a shot into an attack roll, with every modifier."""

from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import shots
from gkdsl.games.gear_krieg.combat.bursts import burst_rounds
from gkdsl.games.gear_krieg.combat.dice import AttackDice, Roll, Shell
from gkdsl.games.gear_krieg.combat.shots import ARTILLERY, RangeBand, Shot
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.forces.support import Battery, Minefield
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts import effects
from gkdsl.games.gear_krieg.parts.effects import Effects
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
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
    source: tuple[str, str] | None = None  # its range band and who makes it, for a target's effects

    def modified(self, modifier: int) -> "AttackRoll":
        """With this added to its roll, and to that of any burst that leads it."""
        roll, shell, coax = self.attack
        if coax:
            coax = coax[0]._replace(modifier=coax[0].modifier + modifier), coax[1]
        roll = roll._replace(modifier=roll.modifier + modifier)
        return self._replace(attack=AttackDice(roll, shell, coax))

    def outclasses(self, other: "AttackRoll") -> bool:
        """Whether it is the same sort of attack, with no lower figure."""
        ours, theirs = self.attack.roll, other.attack.roll
        return (
            ours.modifier >= theirs.modifier
            and self.multiplier >= other.multiplier
            and self.rof >= other.rof
            and (ours.skill, ours.is_lucky) == (theirs.skill, theirs.is_lucky)
            and self.attack[1:] == other.attack[1:]
            and self[3:] == other[3:]
        )


class Attacker(NamedTuple):
    """A combatant who attacks in a situation, against infantry or against anything else.

    It holds only figures, and not the unit, so that units which are armed alike share their sums.
    """

    situation: Situation
    on_infantry: bool
    tables: CombatTables
    kind: str
    roll: Roll
    abilities: frozenset[str | None]
    usual_actions: int
    on_foot: bool
    action_effects: Effects = ()
    # Rolls that differ only in their source can share no sums, so worth seldom asks for it.
    gives_source: bool = True
    is_sniper: bool = False
    is_engineer: bool = False
    braced: tuple[object, ...] = ()  # the weapons that are on a Stabilizer Mount
    reload: int = 0  # a battery's turns between shots
    mine_total: int | None = None

    @classmethod
    def of(cls, combatant: Combatant, situation: Situation, on_infantry: bool) -> "Attacker":
        unit, hero = combatant.unit, combatant.hero
        more, limited = effects.split(effects.narrowed(combatant.effects, "actions"))
        actions = ((unit.actions or 1) if isinstance(unit, Vehicle) else 1) + (more or 0)
        mounts = combatant.features("stabilizer_mount")
        attacker = cls(
            situation,
            on_infantry,
            combatant.tables,
            unit.kind,
            combatant.roll(0),
            frozenset(hero.ability_rules if hero else ()),
            actions,
            isinstance(unit, (Squad, Hero)),
            limited,
            braced=tuple([line.arguments.get("weapon") for line in mounts]),
        )
        if isinstance(unit, Squad):
            return attacker._replace(is_sniper=bool(unit.sniper), is_engineer=bool(unit.engineers))
        if isinstance(unit, Battery):
            return attacker._replace(reload=(unit.reload or 0) + 1)
        if isinstance(unit, Minefield):
            field = "vs_infantry" if on_infantry else "vs_vehicles"
            if (total := getattr(unit, field)) is None:
                message = f"The odds need {field} of {unit.id}."
                raise DiagnosticError("no-odds", message, unit.record.span)
            return attacker._replace(mine_total=total)
        return attacker

    @property
    def actions(self) -> int:
        return self.actions_at(self.situation.attacker_speed)

    def actions_at(self, speed: str) -> int:
        actions = effects.actions(self.action_effects, self.usual_actions, speed)
        return min(actions, 2) if self.situation.is_skirmish else actions

    def bands(self, shot: Shot) -> Iterator[RangeBand]:
        distance = self.situation.range
        if self.kind in ("aircraft", "minefield"):
            found: Iterator[RangeBand | None] = iter([RangeBand("short")])
        elif distance is None:
            found = shots.every_band(shot, self.kind == "battery")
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
        return burst_rounds(rof, "rockets" in shot.ratings, per_point)

    def attack_roll(self, shot: Shot, band: RangeBand, rof: int) -> AttackRoll:
        situation = self.situation
        multiplier = max(0, (shot.damage or 0) - band.past_short * shot.ratings.get("ad", 0))
        is_battery = self.kind == "battery"
        is_blast = "ae" in shot.ratings and (is_battery or "ai" in shot.ratings)
        roll = AttackRoll(
            AttackDice(self.roll),
            multiplier,
            hits_everyone=self.on_infantry and is_blast,
            systems_rolls=2 if "hw" in shot.ratings else 1,
            lingers="sb" in shot.ratings or "persistent" in shot.ratings,
            is_collision=shot.id == shots.RAM and shot.weapon is None,
            source=(band.word, effects.sort_of(self.on_foot)) if self.gives_source else None,
        )
        if self.mine_total is not None:
            attack = AttackDice(Roll(None, self.mine_total))
            return roll._replace(attack=attack, aim="movement", is_from_below=True)
        if is_battery or band.name == ARTILLERY:
            return self._shell(roll, shot, band)
        skill, modifier = self.roll.skill, sum([n for _, n in self.modifiers(shot, band)])
        if self.kind == "aircraft":
            skill = self.tables.coefficient("aircraft_skill")
        if situation.saturation:
            modifier, rof = modifier + rof // 2, 0
        dice = Roll(skill, modifier, self.roll.is_lucky)
        aim = None if self.on_infantry else "movement" if shot.is_charge else situation.aim
        return roll._replace(attack=AttackDice(dice), rof=rof, aim=aim)

    def modifiers(self, shot: Shot, band: RangeBand) -> list[tuple[str, int]]:
        """What is added to the dice, by its rule. `weapon` is all that its card adds."""
        situation, tables = self.situation, self.tables
        speed = "combat" if self.kind == "aircraft" else situation.attacker_speed
        rules = [speed, band.name]
        if band.is_point_blank:
            rules.append("point_blank")
        if tables.has("perception") and shot.weapon:
            rules.append("perception")
        if self.on_infantry and not self.on_foot and "ai" not in shot.ratings:
            rules.append("infantry")
        is_sniping = self.is_sniper and speed == "stationary"
        if situation.aim and not (self.on_infantry or is_sniping or shot.is_charge):
            rules.append("aimed")
        rules += ["extra_action"] * ((situation.actions or 1) - 1)
        pins = 0 if "unpinnable" in self.abilities else situation.pinned or 0
        own, enemy = shot.modifier or 0, effects.sort_of(self.on_infantry)
        own += effects.bonus(shot.effects, "attack", range=band.word, target=enemy, speed=speed)
        return [
            ("weapon", own),
            *[(rule, tables.attack(rule)) for rule in rules],
            ("pinned", pins * tables.coefficient("pinned")),
            ("obscurement", -situation.obscurement),
        ]

    def _shell(self, roll: AttackRoll, shot: Shot, band: RangeBand) -> AttackRoll:
        situation, tables = self.situation, self.tables
        is_open = bool(situation.open_sheaf)
        step = tables.scaled("range_multiplier", situation.scale)
        radius, full = shots.blast(shot.ratings.get("ae", 0) + is_open, situation, tables)
        shell = Shell(tables.coefficient("artillery_aim"), float(radius / step), float(full / step))
        # Its aim has no Fire Control, and no bonus for standing still.
        accuracy = shot.weapon.accuracy if shot.weapon else shot.modifier
        modifier = (accuracy or 0) + tables.attack(band.name) + (situation.ranging_shots or 0)
        modifier += tables.attack("extra_action") * ((situation.actions or 1) - 1)
        attack = AttackDice(roll.attack.roll._replace(modifier=modifier), shell)
        return roll._replace(attack=attack, multiplier=roll.multiplier // (1 + is_open))


def _ammunition_type(shot: Shot) -> str:
    return "rockets" if "rockets" in shot.ratings else "rounds"
