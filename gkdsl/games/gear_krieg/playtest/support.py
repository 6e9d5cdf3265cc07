"""Off-table support: calling a battery or an air strike, and what happens when it lands."""

from cmath import rect
from collections.abc import Sequence
from functools import cache
from math import inf, tau
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import dice, shots, spotting
from gkdsl.games.gear_krieg.combat.attack_roll import Attacker, AttackRoll
from gkdsl.games.gear_krieg.combat.kill_rates import KillRates
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation
from gkdsl.games.gear_krieg.combat.target import Target
from gkdsl.games.gear_krieg.playtest import attacks
from gkdsl.games.gear_krieg.playtest.unit_types import UnitType
from gkdsl.games.gear_krieg.playtest.units import Umpire, UnitInPlay, shown, thrown
from gkdsl.model.cost import MissingFigure
from gkdsl.model.playtest import ContingentTally, LineOfFire

# Shells are not called this near to a friend, beyond their radius.
_DANGER_CLOSE = 3
_RUN_WIDTH = 1


@cache
def _chance_to_beat(roll: dice.Roll, threshold: int) -> float:
    return float(dice.chance_to_beat(roll, threshold))


class SupportType:
    """A battery or an aircraft. A battery stands its least range behind its side's edge."""

    def __init__(self, combatant: Combatant, price: int, rates: KillRates) -> None:
        [self.shot] = shots.available_shots(combatant, Situation())
        self.combatant, self.is_battery = combatant, combatant.unit.kind == "battery"
        self.price = price
        self.radius = self.shot.ratings.get("ae", 0)
        self.missing = [MissingFigure(figure) for figure in self.shot.unknown_figures]
        self._rates, self.kills = rates, cache(self._find_kills)

    def _find_kills(self, depth: int, target: Target) -> float:
        roll = self.roll(self.attacker(depth, target.is_infantry))
        return self._rates.of_roll(roll, target) if roll else 0

    def attacker(self, depth: float, on_infantry: bool, obscurement: int = 0) -> Attacker:
        """`depth` is how far the target is from the side's own edge."""
        distance = self.shot.least_range + round(depth) if self.is_battery else None
        situation = Situation(range=distance, obscurement=obscurement)
        return Attacker.of(self.combatant, situation, on_infantry)

    def roll(self, attacker: Attacker) -> AttackRoll | None:
        band = next(attacker.bands(self.shot), None)
        return band and attacker.attack_roll(self.shot, band, self.shot.rof)


Missions = list[tuple[SupportType, ContingentTally]]


def best_chance_to_call(caller: UnitType) -> float:
    """After it has stood still, and tried once."""
    threshold = caller.tables.coefficient("call_after_waiting")
    return _chance_to_beat(caller.combatant.roll((caller.radio or 0) + 1), threshold)


class _Strike(NamedTuple):
    turn: int  # at whose end it lands
    type: SupportType
    tally: ContingentTally
    target: UnitInPlay  # whom an aircraft looks for
    place: complex  # where a battery aims


class Support:
    """One side's fire missions and air strikes."""

    def __init__(self, missions: Missions, side: int, edge: float) -> None:
        self.missions, self._side, self._edge = missions, side, edge
        self._called: list[_Strike] = []
        self._ready: dict[SupportType, int] = {}
        self._failed: dict[UnitInPlay, int] = {}  # the turn of each caller's last failure

    def call(
        self,
        caller: UnitInPlay,
        friends: Sequence[UnitInPlay],
        enemies: Sequence[UnitInPlay],
        last_turn: int,
        least: float,
        umpire: Umpire,
    ) -> bool:
        """Tries to call the first mission that would destroy more than `least` TV.

        Returns whether it spent an action.
        """
        tables, turn = caller.type.tables, umpire.turn
        is_a_retry = self._failed.get(caller) == turn - 1
        roll = caller.type.combatant.roll((caller.type.radio or 0) + is_a_retry)
        threshold = spotting.call_threshold(caller.turns_still, tables)
        # It tries if the call can get through now or, as a retry, in the next turn.
        if not (chance := _chance_to_beat(roll, threshold)) and not caller.turns_still:
            return False
        least = least / chance if chance else least and inf
        seen = [enemy for enemy in enemies if attacks.is_seen(caller, enemy, umpire)]
        for type_, tally in dict(self.missions).items():
            if self._ready.get(type_, 0) > turn or not (
                enemy := self._target(type_, seen, friends, least)
            ):
                continue
            attacker = type_.attacker(abs(enemy.place.imag - self._edge), False)
            lands = turn + spotting.turns_to_land(attacker.situation, tables)
            if lands > last_turn:
                continue
            what = f"calls {type_.shot.name} on {enemy}" if umpire.is_logging else ""
            margin = umpire.test(caller, what, roll, threshold)
            if margin is not None and margin <= 0:
                self._failed[caller] = turn
                return True
            place = enemy.place
            if margin is None:
                place += self._scatter(2 * umpire.dice.randint(1, 6), umpire)
            self.missions.remove((type_, tally))
            self._ready[type_] = turn + attacker.reload
            if margin is not None or type_.is_battery:
                self._called.append(_Strike(lands, type_, tally, enemy, place))
            return True
        return False

    def _target(
        self,
        type_: SupportType,
        seen: Sequence[UnitInPlay],
        friends: Sequence[UnitInPlay],
        least: float,
    ) -> UnitInPlay | None:
        """The enemy that it would do most to. Shells are only for those that are standing still."""
        best, most = None, least
        for enemy in seen:
            if type_.is_battery and enemy.moved:
                continue
            exposure, depth = enemy.exposure("front"), abs(enemy.place.imag - self._edge)
            value = type_.kills(round(depth), exposure.target) * max(1, enemy.type.price)
            near = type_.radius + _DANGER_CLOSE if type_.is_battery else 0
            if value > most and all(abs(one.place - enemy.place) >= near for one in friends):
                best, most = enemy, value
        return best

    @staticmethod
    def _scatter(distance: int, umpire: Umpire) -> complex:
        face = umpire.dice.randint(1, 6)
        if umpire.is_logging:
            umpire.log.append(f"    It is {distance} MU off, in direction [{face}].")
        return rect(distance, face * tau / 6)

    def land(self, everyone: Sequence[UnitInPlay], umpire: Umpire) -> None:
        for strike in self._called:
            if strike.turn == umpire.turn:
                present = [unit for unit in everyone if not unit.is_out]
                (self._shell if strike.type.is_battery else self._strafe)(strike, present, umpire)

    def _shell(self, strike: _Strike, everyone: Sequence[UnitInPlay], umpire: Umpire) -> None:
        type_, place, depth = strike.type, strike.place, abs(strike.place.imag - self._edge)
        if not (aim := type_.roll(type_.attacker(depth, False))) or not (shell := aim.attack.shell):
            return
        faces, total = dice.throw(aim.attack.roll, umpire.random)
        if umpire.is_logging:
            umpire.log.append(
                f"{type_.shot.name} ({attacks.figures(aim)}, AE{type_.radius}) fires at "
                f"{shown(place)}: {thrown(faces, aim.attack.roll, total)}, "
                f"needing {shell.threshold}."
            )
        off, friends = (
            dice.deviation(total, shell.threshold),
            [u for u in everyone if u.side == self._side],
        )
        if total is None and friends:
            way = min((unit.place - place for unit in friends), key=abs) or 1
            place += way / abs(way) * off
            if umpire.is_logging:
                umpire.log.append(f"    It is {off} MU off, toward the nearest friend.")
        elif off:
            place += self._scatter(off, umpire)
        source, did_harm = complex(place.real, self._edge), False
        for unit in everyone:
            if int(abs(unit.place - place) + 0.5) > type_.radius or unit.is_out:
                continue
            side = unit.sector(source)[1]
            target = unit.exposure(side).target
            faces, defense = ([], 0) if off else dice.throw(target.roll, umpire.random)
            result = dice.result_of(total, defense, shell._replace(radius=inf, full_radius=inf))
            if umpire.is_logging:
                rolled = "" if off else f", defends with {thrown(faces, target.roll, defense)},"
                umpire.log.append(f"  {unit} is under it{rolled} and takes MoS {result.margin}.")
            roll = type_.roll(type_.attacker(depth, target.is_infantry)) or aim
            credit = ContingentTally() if unit.side == self._side else strike.tally
            did_harm |= unit.suffer(roll, result, side, credit)
        if umpire.is_logging:
            umpire.fire.append(LineOfFire(self._side, source, place, did_harm))

    def _strafe(self, strike: _Strike, everyone: Sequence[UnitInPlay], umpire: Umpire) -> None:
        """A run along the table's width, over its target. It attacks each enemy on the way once."""
        type_, over = strike.type, strike.target.place
        enemies = [unit for unit in everyone if unit.side != self._side]
        under = [unit for unit in enemies if abs(unit.place.imag - over.imag) <= _RUN_WIDTH]
        under.sort(key=lambda unit: abs(unit.place - over))
        for unit in under[: type_.shot.ammo]:
            cover = unit.cover
            attacker = type_.attacker(0, unit.type.is_infantry, cover)
            if roll := type_.roll(attacker):
                side = unit.sector(unit.place - 1)[1]
                if umpire.is_logging:
                    umpire.log.append(
                        f"{type_.shot.name} ({attacks.figures(roll)}) attacks {unit}: "
                        f"{attacks.modifiers(attacker, type_.shot)}."
                    )
                result = attacks.opposed_roll(roll, unit, side, umpire)
                did_harm = unit.suffer(roll, result, side, strike.tally)
                umpire.fire.append(
                    LineOfFire(self._side, unit.place.imag * 1j, unit.place, did_harm)
                )
