"""Off-table support: calling a battery or an air strike, and what happens when it comes."""

from cmath import rect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf, tau

from gkdsl.games.gear_krieg.combat import dice, shots, spotting
from gkdsl.games.gear_krieg.combat.attack_roll import Attacker, AttackRoll
from gkdsl.games.gear_krieg.combat.kill_rates import KillRates
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation
from gkdsl.games.gear_krieg.combat.target import Target
from gkdsl.games.gear_krieg.playtest import attacks
from gkdsl.games.gear_krieg.playtest.umpire import Umpire, shown, thrown
from gkdsl.games.gear_krieg.playtest.unit_types import UnitType
from gkdsl.games.gear_krieg.playtest.units import UnitInPlay
from gkdsl.model.cost import MissingFigure
from gkdsl.model.playtest import ContingentTally, LineOfFire

# Shells are not fired this near to a friend, beyond their radius.
_DANGER_CLOSE = 2
_MOST_RANGING_SHOTS = 8
_RUN_WIDTH = 1
# A fumbled call moves the aim by this many MU for each pip of a die.
_FUMBLED_CALL = 2


class SupportType:
    """An aircraft, or a battery that is at Medium range (assumed)."""

    def __init__(self, combatant: Combatant, price: int, rates: KillRates) -> None:
        [self.shot] = shots.available_shots(combatant, Situation())
        self.combatant, self.price, self._rates = combatant, price, rates
        self.missing = [MissingFigure(figure) for figure in self.shot.unknown_figures]
        self.is_battery, self.radius = (
            combatant.unit.kind == "battery",
            self.shot.ratings.get("ae", 0),
        )
        reach = self.shot.range
        self._range = max(reach.medium or 0, self.shot.least_range) if reach else None
        self.roll, self.kills = cache(self._find_roll), cache(self._find_kills)
        self.delay = spotting.turns_to_land(Situation(range=self._range), combatant.tables)
        self.reload = self.attacker(False).reload
        # Enough for it to be as likely as not to land near enough.
        self.ranging_shots = next(filter(self._is_ranged, range(_MOST_RANGING_SHOTS)), 0)

    def attacker(self, on_infantry: bool, ranging_shots: int = 0, cover: int = 0) -> Attacker:
        situation = Situation(range=self._range, ranging_shots=ranging_shots, obscurement=cover)
        return Attacker.of(self.combatant, situation, on_infantry)

    def _find_roll(self, on_infantry: bool, ranging_shots: int, cover: int) -> AttackRoll | None:
        attacker = self.attacker(on_infantry, ranging_shots, cover)
        band = next(attacker.bands(self.shot), None)
        return band and attacker.attack_roll(self.shot, band, self.shot.rof)

    def _find_kills(self, target: Target) -> float:
        roll = self.roll(target.is_infantry, self.ranging_shots, 0)
        return self._rates.of_roll(roll, target) if roll else 0

    def _is_ranged(self, ranging_shots: int) -> bool:
        roll = self.roll(False, ranging_shots, 0)
        if not (roll and (shell := roll.attack.shell)):
            return True
        return _chance_to_beat(roll.attack.roll, shell.threshold - self.radius - 1) >= 0.5


Missions = list[tuple[SupportType, ContingentTally]]


@cache
def _chance_to_beat(roll: dice.Roll, threshold: int) -> float:
    return float(dice.chance_to_beat(roll, threshold))


def best_chance_to_call(caller: UnitType) -> float:
    """After it has stood still, and tried once."""
    threshold = caller.tables.coefficient("call_after_waiting")
    return _chance_to_beat(caller.combatant.roll((caller.radio or 0) + 1), threshold)


@dataclass
class _Strike:
    turn: int  # at whose end it comes
    type: SupportType
    tally: ContingentTally
    target: UnitInPlay
    place: complex  # where the target was
    error: complex = 0j  # from a fumbled call


class Support:
    """One side's fire missions and air strikes. A battery or an aircraft has one at a time."""

    def __init__(self, missions: Missions, side: int, edge: float) -> None:
        self.missions, self._side, self._edge = missions, side, edge
        self._called: dict[SupportType, _Strike] = {}
        self._ready = Counter[SupportType]()  # the turn in which each can next be called
        self._ranged = Counter[tuple[SupportType, complex]]()
        self._failed: dict[UnitInPlay, int] = {}  # the turn of each caller's last failure

    def call(
        self,
        caller: UnitInPlay,
        friends: Sequence[UnitInPlay],
        enemies: Sequence[UnitInPlay],
        least: float,
        umpire: Umpire,
    ) -> bool:
        """Tries for a mission that would destroy more than `least` TV. Returns whether it did."""
        turn = umpire.turn
        is_a_retry = self._failed.get(caller) == turn - 1
        roll = caller.type.combatant.roll((caller.type.radio or 0) + is_a_retry)
        threshold = spotting.call_threshold(caller.turns_still, caller.type.tables)
        # With no chance now, it may still try, since a retry is easier.
        if not (chance := _chance_to_beat(roll, threshold)) and (least or not caller.turns_still):
            return False
        free = {
            type_: tally
            for type_, tally in self.missions
            if type_ not in self._called
            and self._ready[type_] <= turn <= umpire.turns - type_.delay
        }
        for type_, tally in free.items():
            targets = _targets(type_, enemies, friends, least / (chance or 1))
            if enemy := next((it for it in targets if attacks.is_seen(caller, it, umpire)), None):
                what = f"calls {type_.shot.name} on {enemy}" if umpire.is_logging else ""
                margin = umpire.test(caller, what, roll, threshold)
                if margin is None and type_.is_battery:
                    face = umpire.dice.randint(1, 6)
                    umpire.note(f"    It fires all the same, {_FUMBLED_CALL} × [{face}] MU wide.")
                    error = _scatter(_FUMBLED_CALL * face, umpire)
                elif (margin or 0) > 0:
                    error = 0j
                else:
                    self._failed[caller] = turn
                    return True
                self._called[type_] = _Strike(
                    turn + type_.delay, type_, tally, enemy, enemy.place, error
                )
                return True
        return False

    def arrive(self, everyone: Sequence[UnitInPlay], umpire: Umpire) -> None:
        """A mission whose target has gone is called off, and can be called again."""
        for type_, strike in list(self._called.items()):
            present = [unit for unit in everyone if not unit.is_out]
            friends = [unit for unit in present if unit.side == self._side]
            has_moved = strike.target.place != strike.place or not _is_safe(
                type_, strike.place, friends
            )
            if strike.target.is_out or (type_.is_battery and has_moved):
                umpire.note(f"{type_.shot.name}: the mission is called off.")
            elif strike.turn > umpire.turn:
                continue
            elif (
                self._ranged[type_, strike.place] < type_.ranging_shots
                and umpire.turn < umpire.turns
            ):
                self._ranged[type_, strike.place] += 1
                umpire.note(f"{type_.shot.name}: a ranging shot at {shown(strike.place)}.")
                continue
            else:
                (self._shell if type_.is_battery else self._strafe)(strike, present, umpire)
                self.missions.remove((type_, strike.tally))
                self._ready[type_] = umpire.turn + type_.reload
            del self._called[type_]

    def _shell(self, strike: _Strike, everyone: Sequence[UnitInPlay], umpire: Umpire) -> None:
        type_, place = strike.type, strike.place + strike.error
        aim = type_.roll(False, ranged := self._ranged[type_, strike.place], 0)
        assert aim and aim.attack.shell
        shell, (faces, total) = aim.attack.shell, dice.throw(aim.attack.roll, umpire.random)
        umpire.note(
            f"{type_.shot.name} ({attacks.figures(aim)}, AE{type_.radius}) fires at "
            f"{shown(place)}: {thrown(faces, aim.attack.roll, total)}, needing {shell.threshold}."
        )
        off = dice.deviation(total, shell.threshold)
        ways = [unit.place - place for unit in everyone if unit.side == self._side]
        if total is None and (way := min(ways, key=abs, default=0)):
            place += way / abs(way) * off
            umpire.note(f"    It is {off} MU off, toward the nearest friend.")
        elif off:
            place += _scatter(off, umpire)
        source, did_harm = complex(place.real, self._edge), False
        for unit in (one for one in everyone if abs(one.place - place) < type_.radius + 0.5):
            side = unit.side_toward(source)
            roll = type_.roll(unit.type.is_infantry, ranged, 0) or aim
            target = unit.exposure(side).target.against(roll.source)
            faces, defense = ([], 0) if off else dice.throw(target.roll, umpire.random)
            # Where it has come down is known, so it is not for the result to say.
            result = dice.result_of(total, defense, shell._replace(radius=inf, full_radius=inf))
            rolled = (
                ""
                if off
                else f", defends with {attacks.defended(unit, side, target.roll, faces, defense)},"
            )
            umpire.note(f"  {unit} is under it{rolled} and takes MoS {result.margin}.")
            credit = ContingentTally() if unit.side == self._side else strike.tally
            did_harm |= unit.suffer(roll, result, side, credit)
        umpire.fire.append(LineOfFire(self._side, source, place, did_harm))

    def _strafe(self, strike: _Strike, everyone: Sequence[UnitInPlay], umpire: Umpire) -> None:
        """A run from the west, over its target. It attacks each enemy on the way once."""
        type_, over = strike.type, strike.target.place
        enemies = [unit for unit in everyone if unit.side != self._side]
        under = [unit for unit in enemies if abs(unit.place.imag - over.imag) <= _RUN_WIDTH]
        for unit in sorted(under, key=lambda unit: abs(unit.place - over))[: type_.shot.ammo]:
            if roll := type_.roll(unit.type.is_infantry, 0, unit.cover):
                side = unit.side_toward(unit.place - 1)
                terms = attacks.modifiers(
                    type_.attacker(unit.type.is_infantry, 0, unit.cover), type_.shot
                )
                umpire.note(f"{type_.shot.name} ({attacks.figures(roll)}) attacks {unit}: {terms}.")
                result = attacks.opposed_roll(roll, unit, side, umpire)
                did_harm = unit.suffer(roll, result, side, strike.tally)
                umpire.fire.append(LineOfFire(self._side, over.imag * 1j, unit.place, did_harm))


def _targets(
    type_: SupportType, enemies: Sequence[UnitInPlay], friends: Sequence[UnitInPlay], least: float
) -> Iterator[UnitInPlay]:
    """Those worth more than `least`, from the best. Shells are for an enemy who has stood still."""
    values = {
        enemy: type_.kills(enemy.exposure("front").target) * (enemy.type.price or 1)
        for enemy in enemies
        if enemy.turns_still or not type_.is_battery
    }
    for enemy in sorted(values, key=values.__getitem__, reverse=True):
        if values[enemy] > least and (
            not type_.is_battery or _is_safe(type_, enemy.place, friends)
        ):
            yield enemy


def _is_safe(type_: SupportType, place: complex, friends: Sequence[UnitInPlay]) -> bool:
    return all(abs(one.place - place) >= type_.radius + _DANGER_CLOSE for one in friends)


def _scatter(distance: int, umpire: Umpire) -> complex:
    face = umpire.dice.randint(1, 6)
    umpire.note(f"    It is {distance} MU off, in direction [{face}].")
    return rect(distance, face * tau / 6)
