"""One game's turns: initiative, each unit's activation, and the events that end them."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from gkdsl.games.gear_krieg.combat import dice
from gkdsl.games.gear_krieg.combat.dice import Roll
from gkdsl.games.gear_krieg.playtest import attacks, movement
from gkdsl.games.gear_krieg.playtest.doctrine import Doctrine, Orders, Ranking
from gkdsl.games.gear_krieg.playtest.player import Player
from gkdsl.games.gear_krieg.playtest.set_up import place_objective, set_up
from gkdsl.games.gear_krieg.playtest.umpire import Umpire, thrown
from gkdsl.games.gear_krieg.playtest.units import UnitInPlay
from gkdsl.model.playtest import SIDES, Marker, ReplayTurn
from gkdsl.model.wording import counted

_INITIATIVE = Roll(2, 0)


class Engagement:
    """`defender` is the side that is prepared, if either is."""

    def __init__(
        self,
        players: Sequence[Player],
        defender: int | None,
        recovery: int,
        doctrine: Doctrine,
        umpire: Umpire,
    ) -> None:
        self._players, self._defender = players, defender
        self._recovery, self._doctrine, self._umpire = recovery, doctrine, umpire
        self.objective = place_objective(None if defender is None else players[defender], umpire)
        self.turns: list[ReplayTurn] = []

    def play(self) -> None:
        umpire = self._umpire
        for player in self._players:
            set_up(player, self.objective, player.side == self._defender, self._doctrine, umpire)
        self._record("Set-up")
        while umpire.turn < umpire.turns and all(one.can_fight for one in self._players):
            umpire.turn += 1
            self._turn()
            self._record(f"Turn {umpire.turn}")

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
            if players[side].support.missions:
                players[side].support.arrive([*players[0].present, *players[1].present], umpire)
        self._clear_the_dead()

    def _clear_the_dead(self) -> None:
        for player in self._players:
            for unit in [one for one in player.present if one.is_out]:
                player.present.remove(unit)
                if unit.passengers:
                    player.unload(unit, self._umpire)

    def _declare(self, player: Player) -> None:
        player.watching, missions = [], player.support.missions
        player.callers = self._doctrine.callers(player.present) if missions else []
        is_defending = player.side == self._defender
        player.orders = Orders(
            self.objective,
            player.is_within(self._doctrine.objective_radius, self.objective),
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
                umpire.note(f"Initiative: {', '.join(each)}.")
            if totals[0] != totals[1]:
                break
        first = int(totals[1] > totals[0] if counts[0] == counts[1] else counts[1] < counts[0])
        if umpire.is_logging:
            why = "has the initiative" if counts[0] == counts[1] else "has fewer units"
            umpire.note(f"{SIDES[first]} {why}, and starts.")
        return first

    def _activate(self, unit: UnitInPlay, player: Player, enemy: Player) -> None:
        doctrine, umpire = self._doctrine, self._umpire
        unit.actions = unit.declared
        if unit.stunned or unit.declared > 1:
            unit.actions = max(0, min(unit.declared, unit.armament.actions - unit.stunned))
            if unit.stunned and umpire.is_logging:
                umpire.note(f"{unit} is stunned, and has {counted(unit.actions, 'action')}.")
            unit.stunned = 0
        ranking = doctrine.ranking(unit, enemy.present)
        goal, facing, aim = doctrine.order(unit, ranking, player.orders, umpire)
        if unit.passengers and doctrine.should_unload(unit, enemy.present, umpire):
            player.unload(unit, self._umpire)
            goal = None
        before = unit.facing
        may_speed = movement.move(unit, goal, facing, umpire)
        is_fast = may_speed and doctrine.wants_top_speed(unit, goal)
        if is_fast and not unit.is_at_top_speed:
            # It counts at once, since the whole move sets the modifiers.
            unit.is_at_top_speed, unit.speed = True, "top"
            umpire.note(f"{unit} declares Top speed.")
        if unit.actions > 1:
            unit.actions = min(unit.actions, unit.armament.actions_at(unit.speed))
        if unit.moved and enemy.watching:
            self._react(enemy, unit)
        if unit.is_out:
            return
        if aim and (goal is not None or unit.facing != before or unit.speed != "stationary"):
            aim = attacks.aim(unit, aim.enemy, unit.speed, umpire)
        self._act(unit, ranking, aim, player, enemy)
        if unit.is_at_top_speed and not is_fast:
            unit.is_at_top_speed = False
            umpire.note(f"{unit} returns to Combat speed.")

    def _react(self, player: Player, mover: UnitInPlay) -> None:
        """Those that have kept their actions take any good shot at the unit that has moved."""
        doctrine, umpire = self._doctrine, self._umpire
        for unit in player.watching:
            can_fire = unit.actions and not (unit.is_out or mover.is_out)
            if can_fire and (aim := doctrine.reaction(unit, mover, umpire)):
                if umpire.is_logging:
                    umpire.note(f"{unit} has been waiting for a target.")
                self._fire(unit, aim)

    def _act(
        self,
        unit: UnitInPlay,
        ranking: Ranking,
        aim: attacks.Aim | None,
        player: Player,
        enemy: Player,
    ) -> None:
        doctrine, umpire = self._doctrine, self._umpire
        if not (aim and aim.kills):
            aim = doctrine.target(unit, ranking, unit.speed, umpire)
        kills, unit.best_actions = (aim.kills, doctrine.best_actions(aim)) if aim else (0, 1)
        if unit.actions and player.support.missions and unit in player.callers:
            least = kills * aim.enemy.type.price / unit.actions if aim else 0
            unit.actions -= player.support.call(unit, player.present, enemy.present, least, umpire)
        if unit.actions and unit.pins and kills < doctrine.good_shot:
            roll, unit.actions = unit.type.combatant.roll(0), 0
            margin = umpire.test(unit, "tries to recover", roll, self._recovery)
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
