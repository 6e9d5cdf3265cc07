"""One game: the set-up, the turns, each unit's move, and who has won."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import dice
from gkdsl.games.gear_krieg.combat.dice import Roll
from gkdsl.games.gear_krieg.playtest import attacks, movement
from gkdsl.games.gear_krieg.playtest.doctrine import Doctrine, Orders, Ranking
from gkdsl.games.gear_krieg.playtest.support import Missions, Support
from gkdsl.games.gear_krieg.playtest.units import Umpire, UnitInPlay, shown, thrown
from gkdsl.model.playtest import SIDES, Marker, ReplayTurn
from gkdsl.model.wording import counted

# A close game is still won by a side that has this many times the other's TV left.
_FAR_MORE = 1.5
_INITIATIVE = Roll(2, 0)
# The depth of a side's set-up, and the share of the table behind a defender's objective.
_SET_UP, _DEFENDED_DEPTH = 3, 0.3


class GameRules(NamedTuple):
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
        missions: Missions,
        edge: int,
    ) -> None:
        self.side, self.units, self.edge = side, units, edge
        self.forward = -1j if edge else 1j
        self.support = Support(missions, side, edge)
        self.present = [unit for unit in units if not unit.carrier]  # and still in action
        self.callers: list[UnitInPlay] = []
        self.watching: list[UnitInPlay] = []  # those that have kept their actions
        self.orders = Orders(0j)

    @property
    def can_fight(self) -> bool:
        return any(unit.armament.shots and not unit.is_out for unit in self.units)

    @property
    def tv_left(self) -> float:
        return sum([unit.strength * (unit.type.price or 1) for unit in self.units])

    @property
    def share_left(self) -> float:
        return self.tv_left / sum([unit.type.price or 1 for unit in self.units])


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
        while umpire.turn < umpire.turns and all(one.can_fight for one in self._players):
            umpire.turn += 1
            self._turn()
            self._record(f"Turn {umpire.turn}")
        return self._winner()

    def _set_up(self, player: Player) -> None:
        umpire, spot, objective = self._umpire, self._doctrine.spot, self.objective
        lanes, is_defending = [*player.present], self._defender == player.side
        umpire.dice.shuffle(lanes)
        land = umpire.field.width - umpire.field.shore
        frontage = min(land - 2, max(12, (1.2 if is_defending else 2) * len(lanes)))
        near = complex(max(2, len(lanes) / 4), 2)
        for lane, unit in enumerate(lanes):
            x = objective.real + frontage * ((lane + 0.5) / len(lanes) - 0.5)
            unit.facing, ahead = player.forward, player.forward * umpire.field.depth / 4
            unit.station = spot(objective, near, objective + ahead, umpire)
            if is_defending:
                middle = complex(x, objective.imag)
                unit.put(spot(middle, 2 + 3j, middle + ahead, umpire))
                if unit.passengers:
                    self._unload(unit, player)
            else:
                middle = complex(x, player.edge) + player.forward * _SET_UP / 2
                unit.put(spot(middle, complex(1, _SET_UP / 2), objective, umpire))
            if not (unit.armament.shots or unit.passengers):
                unit.station = umpire.field.on_land(complex(x, player.edge))
        for unit in player.present:
            unit.came_from = unit.place
            if is_defending:
                unit.dig_in()
            else:
                # Until it moves, it counts as having gone as far as its Combat speed allows.
                unit.moved = unit.mp
            if umpire.is_logging:
                riding = f", carrying {unit.passengers}" if unit.passengers else ""
                self._umpire.note(f"{unit} sets up at {shown(unit.place)}{riding}.")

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
            players[side].support.arrive([*players[0].present, *players[1].present], umpire)
        self._clear_the_dead()

    def _clear_the_dead(self) -> None:
        for player in self._players:
            for unit in [one for one in player.present if one.is_out]:
                player.present.remove(unit)
                if unit.passengers:
                    self._unload(unit, player)

    def _declare(self, player: Player) -> None:
        player.watching, missions = [], player.support.missions
        player.callers = self._doctrine.callers(player.present) if missions else []
        is_defending = player.side == self._defender
        player.orders = Orders(
            self.objective,
            self._is_on_objective(player),
            is_defending,
            is_defending and all(unit.is_unhurt for unit in player.units),
            self._doctrine.observer(player.callers, missions),
            self._doctrine.main_body(player.present, self.objective),
        )
        for unit in player.present:
            unit.declared = min(unit.best_actions, unit.armament.actions)
            if unit.declared > 1 and self._umpire.is_logging:
                self._umpire.note(f"{unit} declares {unit.declared} actions.")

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
                self._umpire.note(f"Initiative: {', '.join(each)}.")
            if totals[0] != totals[1]:
                break
        first = int(totals[1] > totals[0] if counts[0] == counts[1] else counts[1] < counts[0])
        if umpire.is_logging:
            why = "has the initiative" if counts[0] == counts[1] else "has fewer units"
            self._umpire.note(f"{SIDES[first]} {why}, and starts.")
        return first

    def _activate(self, unit: UnitInPlay, player: Player, enemy: Player) -> None:
        doctrine, umpire = self._doctrine, self._umpire
        unit.actions = unit.declared
        if unit.stunned or unit.declared > 1:
            unit.actions = max(0, min(unit.declared, unit.armament.actions - unit.stunned))
            if unit.stunned and umpire.is_logging:
                self._umpire.note(f"{unit} is stunned, and has {counted(unit.actions, 'action')}.")
            unit.stunned = 0
        ranking = doctrine.ranking(unit, enemy.present)
        goal, facing, chosen = doctrine.order(unit, ranking, player.orders, umpire)
        if unit.passengers and doctrine.should_unload(unit, enemy.present):
            self._unload(unit, player)
            goal = None
        spent = movement.move(unit, goal, facing, umpire)
        if unit.moved and enemy.watching:
            self._react(enemy, unit)
        if unit.is_out:
            return
        self._act(unit, ranking, chosen, player, enemy)
        # Top speed can be declared after spending all its Combat MP, and ends after a move.
        may_speed = spent >= unit.mp and unit.top > unit.mp
        is_fast = may_speed and doctrine.wants_top_speed(unit, goal)
        if is_fast != unit.is_at_top_speed and umpire.is_logging:
            self._umpire.note(f"{unit} {'declares Top' if is_fast else 'returns to Combat'} speed.")
        unit.is_at_top_speed = is_fast

    def _unload(self, unit: UnitInPlay, player: Player) -> None:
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
            self._umpire.note(
                f"    {riders} gets out." if unit.is_out else f"{unit} unloads {riders}."
            )

    def _react(self, player: Player, mover: UnitInPlay) -> None:
        """Those that have kept their actions take any good shot at the unit that has moved."""
        doctrine, umpire = self._doctrine, self._umpire
        for unit in player.watching:
            if unit.actions and not (unit.is_out or mover.is_out):
                aim = doctrine.target(unit, doctrine.ranking(unit, [mover]), unit.speed, umpire)
                if aim and aim.kills >= doctrine.good_shot:
                    if umpire.is_logging:
                        self._umpire.note(f"{unit} has been waiting for a target.")
                    self._fire(unit, aim)

    def _act(
        self,
        unit: UnitInPlay,
        ranking: Ranking,
        chosen: UnitInPlay | None,
        player: Player,
        enemy: Player,
    ) -> None:
        doctrine, umpire = self._doctrine, self._umpire
        aim = chosen and attacks.aim(unit, chosen, unit.speed, umpire)
        if not (aim and aim.kills):
            aim = doctrine.target(unit, ranking, unit.speed, umpire)
        kills, unit.best_actions = (aim.kills, doctrine.best_actions(aim)) if aim else (0, 1)
        if unit.actions and player.support.missions and unit in player.callers:
            least = kills * aim.enemy.type.price / unit.actions if aim else 0
            unit.actions -= player.support.call(unit, player.present, enemy.present, least, umpire)
        if unit.actions and unit.pins and kills < doctrine.good_shot:
            roll, unit.actions = unit.type.combatant.roll(0), 0
            margin = umpire.test(unit, "tries to recover", roll, self._rules.recovery)
            unit.pins -= (margin or 0) > 0
        while aim and unit.actions and self._fire(unit, aim) and aim.enemy.is_out:
            aim = doctrine.target(unit, ranking, unit.speed, umpire) if unit.actions else None
        if unit.actions and not unit.moved and unit.armament.shots:
            player.watching.append(unit)

    def _fire(self, unit: UnitInPlay, aim: attacks.Aim) -> bool:
        is_worth_it = partial(self._doctrine.is_worth_firing, self._umpire.turn)
        has_fired = attacks.fire(unit, aim, is_worth_it, self._umpire)
        if aim.enemy.is_out:
            self._clear_the_dead()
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
        left, why = [player.tv_left for player in self._players], ""
        if winner is None and max(left) >= _FAR_MORE * min(left):
            winner, why = left.index(max(left)), ", with far more left on the table"
        verdict = "A draw" if winner is None else f"{SIDES[winner]} wins{why}"
        holder = SIDES[holding < 0] if holding else "neither"
        self.outcome = (
            f"{verdict}: A has {shares[0]:.0%} of its TV left and B {shares[1]:.0%}, "
            f"and {holder} holds the objective."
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
