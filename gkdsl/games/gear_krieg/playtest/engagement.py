"""One game: the set-up, the turns, each unit's move, and who has won."""

from cmath import phase, rect
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from math import radians
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import dice
from gkdsl.games.gear_krieg.combat.dice import Roll
from gkdsl.games.gear_krieg.playtest import attacks
from gkdsl.games.gear_krieg.playtest.battlefield import Path
from gkdsl.games.gear_krieg.playtest.doctrine import Doctrine, Order, Ranking
from gkdsl.games.gear_krieg.playtest.support import CALLERS, Support, SupportType
from gkdsl.games.gear_krieg.playtest.units import Umpire, UnitInPlay, shown, thrown
from gkdsl.model.playtest import SIDES, ContingentTally, Marker, ReplayTurn
from gkdsl.model.wording import counted

_FREE_TURN = radians(60)
_DETOURS = [rect(1, radians(degrees)) for degrees in (30, -30, 60, -60, 90, -90)]
_INITIATIVE = Roll(2, 0)
# The depth of a side's set-up, and the share of the table behind a defender's objective.
_SET_UP, _DEFENDED_DEPTH = 3, 0.3


class GameRules(NamedTuple):
    turns: int
    objective_radius: int
    objective_value: float
    draw_margin: float
    recovery: int


class Player:
    """One side in a game."""

    def __init__(
        self,
        side: int,
        units: list[UnitInPlay],
        missions: list[tuple[SupportType, ContingentTally]],
        edge: int,
    ) -> None:
        self.side, self.units, self.edge = side, units, edge
        self.forward = -1j if edge else 1j
        self.support = Support(missions, side, edge)
        self.present = [unit for unit in units if not unit.carrier]  # and still in action
        self.callers: list[UnitInPlay] = []
        self.watching: list[UnitInPlay] = []  # those that have kept their actions
        self.is_on_objective = False

    @property
    def can_fight(self) -> bool:
        return any(unit.armament.shots and not unit.is_out for unit in self.units)

    @property
    def share_left(self) -> float:
        left = sum([unit.strength * max(1, unit.type.price) for unit in self.units])
        return left / sum([max(1, unit.type.price) for unit in self.units]) if self.units else 0


class Engagement:
    """`defender` is the side that is prepared, if either is."""

    def __init__(
        self,
        players: Sequence[Player],
        defender: int | None,
        rules: GameRules,
        doctrine: Doctrine,
        umpire: Umpire,
    ) -> None:
        self._players, self._defender = players, defender
        self._rules, self._doctrine, self._umpire = rules, doctrine, umpire
        field = umpire.field
        depth: float = field.depth / 2
        if defender is not None:
            player = players[defender]
            depth = player.edge + player.forward.imag * field.depth * _DEFENDED_DEPTH
        self.objective = complex((field.shore + field.width) / 2, depth)
        self.turns: list[ReplayTurn] = []
        self.outcome = ""

    def play(self) -> int | None:
        """Plays the game, and gives the winner."""
        umpire = self._umpire
        for player in self._players:
            self._set_up(player)
        self._record("Set-up")
        while umpire.turn < self._rules.turns and all(one.can_fight for one in self._players):
            umpire.turn += 1
            self._turn()
            self._record(f"Turn {umpire.turn}")
        return self._winner()

    def _note(self, line: str) -> None:
        self._umpire.log.append(line)

    def _set_up(self, player: Player) -> None:
        umpire, spot, objective = self._umpire, self._doctrine.spot, self.objective
        lanes, is_defending = [*player.present], self._defender == player.side
        umpire.dice.shuffle(lanes)
        land = umpire.field.width - umpire.field.shore
        frontage = min(land - 2, max(12, (1.2 if is_defending else 2) * len(lanes)))
        near = (self._rules.objective_radius - 1) * (0.7 + 0.7j)
        for lane, unit in enumerate(lanes):
            x = objective.real + frontage * ((lane + 0.5) / len(lanes) - 0.5)
            unit.facing, ahead = player.forward, player.forward * umpire.field.depth / 4
            unit.station = spot(objective, near, objective + ahead, umpire)
            if is_defending:
                middle = complex(x, objective.imag)
                unit.put(spot(middle, 2 + 3j, middle + ahead, umpire))
                unit.is_waiting = True
                if unit.passengers:
                    self._unload(unit, player).is_waiting = True
            else:
                middle = complex(x, player.edge) + player.forward * _SET_UP / 2
                unit.put(spot(middle, complex(1, _SET_UP / 2), objective, umpire))
                unit.is_at_top_speed = unit.top > unit.mp
                unit.moved = unit.top
            if not (unit.armament.shots or unit.passengers):
                unit.station = umpire.field.on_land(complex(x, player.edge))
        for unit in player.present:
            unit.came_from = unit.place
            if is_defending:
                unit.dig_in()
            if umpire.is_logging:
                riding = f", carrying {unit.passengers}" if unit.passengers else ""
                speed = " at Top speed" if unit.is_at_top_speed else ""
                self._note(f"{unit} sets up at {shown(unit.place)}{speed}{riding}.")

    def _turn(self) -> None:
        umpire, players = self._umpire, self._players
        for player in players:
            for unit in player.present:
                unit.start_turn()
        self._clear_the_dead()
        for player in players:
            self._declare(player)
        first = self._first_player()
        # The units that are nearest to the enemy's edge go first.
        ours, theirs = (
            sorted(one.present, key=lambda unit: -abs(unit.place.imag - one.edge))
            for one in (players[first], players[1 - first])
        )
        for pair in zip_longest(ours, theirs):
            for unit in pair:
                if unit and not unit.is_out:
                    self._activate(unit, players[unit.side], players[1 - unit.side])
        for side in (first, 1 - first):
            players[side].support.land([*players[0].present, *players[1].present], umpire)
        self._clear_the_dead()

    def _clear_the_dead(self) -> None:
        for player in self._players:
            player.present = [unit for unit in player.present if not unit.is_out]

    def _declare(self, player: Player) -> None:
        player.watching, player.is_on_objective = [], self._is_on_objective(player)
        is_hurt = any(
            unit.wear[0] and unit.type.mp and unit.type.has_facing for unit in player.units
        )
        is_hurt = is_hurt or player.share_left < 1
        for unit in player.present:
            unit.came_from = unit.place
            # A defender's vehicles lie in wait until their side has been hurt.
            unit.is_waiting &= not (is_hurt and unit.type.has_facing)
            unit.declared = 1
            if unit.armament.actions > 1:
                unit.declared = self._doctrine.actions(unit, self._umpire)
            if unit.declared > 1 and self._umpire.is_logging:
                self._note(f"{unit} declares {unit.declared} actions.")
        if player.support.missions:
            radios = [unit for unit in player.present if unit.type.radio is not None]
            radios.sort(key=lambda unit: (-(unit.type.radio or 0), unit.type.price))
            player.callers = radios[:CALLERS]

    def _first_player(self) -> int:
        """The side with fewer units chooses, or else the winner of the roll. It always starts."""
        umpire, counts = self._umpire, [len(player.present) for player in self._players]
        while True:
            rolls = [dice.throw(_INITIATIVE, umpire.random) for _ in SIDES]
            totals = [total or 0 for _, total in rolls]
            if umpire.is_logging:
                each = (
                    f"{s} {thrown(r[0], _INITIATIVE, r[1])}"
                    for s, r in zip(SIDES, rolls, strict=True)
                )
                self._note(f"Initiative: {', '.join(each)}.")
            if totals[0] != totals[1]:
                break
        first = int(totals[1] > totals[0] if counts[0] == counts[1] else counts[1] < counts[0])
        if umpire.is_logging:
            why = "has the initiative" if counts[0] == counts[1] else "has fewer units"
            self._note(f"{SIDES[first]} {why}, and starts.")
        return first

    def _activate(self, unit: UnitInPlay, player: Player, enemy: Player) -> None:
        doctrine, umpire = self._doctrine, self._umpire
        unit.actions = max(0, min(unit.declared, unit.armament.actions - unit.stunned))
        if unit.stunned and umpire.is_logging:
            self._note(f"{unit} is stunned, and has {counted(unit.actions, 'action')}.")
        unit.stunned = 0
        ranking = doctrine.ranking(unit, enemy.present)
        order = doctrine.order(unit, ranking, self.objective, player.is_on_objective, umpire)
        if (
            unit.passengers
            and doctrine.should_unload(unit, enemy.present)
            and not unit.is_at_top_speed
        ):
            self._unload(unit, player)
            order = order._replace(goal=None)
        self._move(unit, order)
        if unit.moved:
            self._react(enemy, unit)
        if not unit.is_out:
            unit.quarry = ranking[0][1] if ranking else None
            self._act(unit, ranking, player, enemy)
            self._choose_speed(unit, order, enemy)

    def _unload(self, unit: UnitInPlay, player: Player) -> UnitInPlay:
        """The passengers are next activated in the turn that follows."""
        riders = unit.passengers
        assert riders
        riders.put(unit.place)
        riders.came_from, riders.station, riders.facing = unit.place, unit.station, unit.facing
        unit.passengers = riders.carrier = None
        player.present.append(riders)
        if not unit.armament.shots:
            unit.station = self._umpire.field.on_land(complex(unit.place.real, player.edge))
        if self._umpire.is_logging and self._umpire.turn:
            self._note(f"{unit} unloads {riders}.")
        return riders

    def _move(self, unit: UnitInPlay, order: Order) -> None:
        """One straight move, with a turn before it and a free one after."""
        umpire, start = self._umpire, unit.place
        unit.is_at_top_speed &= unit.top > unit.mp
        move = order.goal - start if order.goal is not None else 0j
        mp = unit.top if unit.is_at_top_speed else order.mp or unit.mp
        if unit.is_at_top_speed and abs(move) <= unit.mp:
            # It must spend more than its Combat MP.
            move = (move / abs(move) if move else unit.facing) * (unit.mp + 1)
        spent = self._drive(unit, move, mp) if abs(move) > 0.25 else 0
        if unit.type.has_facing and (unit.mp or not unit.type.mp):
            angle = phase(order.facing / unit.facing)
            if abs(angle) > _FREE_TURN and spent < mp:
                unit.facing, spent = order.facing, spent + 1
            else:
                unit.facing *= rect(1, max(-_FREE_TURN, min(angle, _FREE_TURN)))
        unit.moved = max(1, round(abs(unit.place - start))) if unit.place != start else 0
        unit.speed = "stationary" if not spent else "half" if 2 * spent <= unit.mp else "combat"
        if unit.is_at_top_speed:
            unit.speed = "top"
        unit.spent = spent
        if spent:
            unit.leave_position()
        else:
            unit.turns_still += 1
        if umpire.is_logging and spent:
            facing = f", facing {_compass(unit.facing)}" if unit.type.has_facing else ""
            terrain = umpire.field.terrain(unit.square).name
            what = (
                f"moves {unit.moved} MU to {shown(unit.place)} ({terrain})"
                if unit.moved
                else "turns"
            )
            self._note(f"{unit} {what} for {spent} MP{facing}.")

    def _drive(self, unit: UnitInPlay, move: complex, mp: int) -> int:
        """Moves it, round bad going if that gets it nearer. Returns the MP that it spent."""
        umpire, start, type_ = self._umpire, unit.place, unit.type

        def routes() -> Iterator[tuple[float, int, complex, Path]]:
            for turn in (1, *_DETOURS):
                heading = move * turn
                turning = type_.has_facing and abs(phase(heading / unit.facing)) > _FREE_TURN + 0.01
                path = umpire.field.path(start, heading, mp - turning, type_.way, type_.can_swim)
                if path.mp:
                    yield abs(start + move - path.end) + len(path.dangers), turning, heading, path
                    if turn == 1 and not path.dangers and path.mp <= abs(path.end - start) + 1:
                        return

        if not (best := min(routes(), key=lambda route: route[0], default=None)):
            return 0
        _, turning, heading, (end, spent, dangers) = best
        for place, so_far, terrain in dangers:
            roll = type_.combatant.roll(0)
            if (
                umpire.test(unit, f"crosses {terrain.name}", roll, terrain.mp[type_.way]) or 0
            ) <= 0:
                end, spent = place, so_far
                break
        unit.put(end)
        unit.facing = heading / abs(heading)
        return spent + turning

    def _choose_speed(self, unit: UnitInPlay, order: Order, enemy: Player) -> None:
        """Top speed is for a long way to go, and can be declared after spending all its MP."""
        is_far = order.goal is not None and abs(order.goal - unit.place) >= unit.top + unit.mp
        is_fast = is_far and unit.top > unit.mp and unit.spent >= unit.mp
        if is_fast and unit.passengers:
            is_fast = not self._doctrine.should_unload(unit, enemy.present)
        if is_fast != unit.is_at_top_speed and self._umpire.is_logging:
            self._note(f"{unit} {'declares Top' if is_fast else 'returns to Combat'} speed.")
        unit.is_at_top_speed = is_fast

    def _react(self, player: Player, mover: UnitInPlay) -> None:
        """Those that have kept their actions take any good shot at the unit that has moved."""
        doctrine, umpire = self._doctrine, self._umpire
        for unit in player.watching:
            if unit.actions and not (unit.is_out or mover.is_out):
                aim = doctrine.target(unit, doctrine.ranking(unit, [mover]), umpire)
                if aim and aim.kills >= doctrine.good_shot:
                    if umpire.is_logging:
                        self._note(f"{unit} has been waiting for a target.")
                    self._fire(unit, aim)

    def _act(self, unit: UnitInPlay, ranking: Ranking, player: Player, enemy: Player) -> None:
        doctrine, umpire = self._doctrine, self._umpire
        aim = doctrine.target(unit, ranking, umpire) if unit.actions else None
        kills = aim.kills if aim else 0
        if unit.actions and player.support.missions and unit in player.callers:
            least = kills * aim.enemy.type.price / unit.actions if aim else 0
            unit.actions -= player.support.call(
                unit, player.present, enemy.present, self._rules.turns, least, umpire
            )
        if unit.actions and unit.pins and kills < doctrine.good_shot:
            roll, unit.actions = unit.type.combatant.roll(0), 0
            margin = umpire.test(unit, "tries to recover", roll, self._rules.recovery)
            unit.pins -= (margin or 0) > 0
        while aim and unit.actions and self._fire(unit, aim) and aim.enemy.is_out:
            aim = doctrine.target(unit, ranking, umpire) if unit.actions else None
        if unit.actions and not unit.moved and unit.armament.shots:
            player.watching.append(unit)

    def _fire(self, unit: UnitInPlay, aim: attacks.Aim) -> bool:
        is_worth_it = partial(self._doctrine.is_worth_firing, self._umpire.turn)
        has_fired, unit.quarry = attacks.fire(unit, aim, is_worth_it, self._umpire), aim.enemy
        if aim.enemy.is_out:
            self._players[aim.enemy.side].present.remove(aim.enemy)
        return has_fired

    def _is_on_objective(self, player: Player) -> bool:
        reach = self._rules.objective_radius + 0.5
        return any(
            u.armament.shots and abs(u.place - self.objective) < reach for u in player.present
        )

    def _winner(self) -> int | None:
        able = [player.can_fight for player in self._players]
        if not all(able):
            winner = able.index(True) if any(able) else None
            self.outcome = "A draw: neither can fight on."
            if winner is not None:
                self.outcome = f"{SIDES[winner]} wins: {SIDES[1 - winner]} cannot fight on."
            return winner
        shares = [player.share_left for player in self._players]
        holding = self._is_on_objective(self._players[0]) - self._is_on_objective(self._players[1])
        lead = shares[0] - shares[1] + holding * self._rules.objective_value
        winner = int(lead < 0) if lead and abs(lead) >= self._rules.draw_margin else None
        holder = SIDES[holding < 0] if holding else "neither"
        self.outcome = (
            f"{'A draw' if winner is None else SIDES[winner] + ' wins'}: A has {shares[0]:.0%} of "
            f"its TV left and B {shares[1]:.0%}, and {holder} holds the objective."
        )
        return winner

    def _record(self, title: str) -> None:
        if (umpire := self._umpire).is_logging:
            units = (unit for one in self._players for unit in one.units if not unit.carrier)
            self.turns.append(ReplayTurn(title, umpire.log, [*map(_marker, units)], umpire.fire))
            umpire.log, umpire.fire = [], []


def _marker(unit: UnitInPlay) -> Marker:
    card, facing = unit.type.unit, unit.facing if unit.type.has_facing else None
    marker = Marker(
        unit.side, unit.tag, card.name, card.kind, unit.place, unit.came_from, facing, unit.is_out
    )
    unit.came_from = unit.place
    return marker


def _compass(facing: complex) -> str:
    return ("E", "NE", "N", "NW", "W", "SW", "S", "SE")[round(phase(facing) / radians(45)) % 8]
