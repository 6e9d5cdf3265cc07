"""Two armies that are ready to play. It deals each game its table, its mission and its units."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil, floor, hypot, sqrt
from random import Random

from gkdsl.games.gear_krieg.combat.kill_rates import KillRates
from gkdsl.games.gear_krieg.playtest.armies import TOO_BIG, Army, make_armies
from gkdsl.games.gear_krieg.playtest.battlefield import (
    LOOKS,
    Battlefield,
    battlefields,
    mean_mp,
    terrain_shares,
)
from gkdsl.games.gear_krieg.playtest.doctrine import Doctrine
from gkdsl.games.gear_krieg.playtest.engagement import Engagement
from gkdsl.games.gear_krieg.playtest.player import Player
from gkdsl.games.gear_krieg.playtest.support import Missions, SupportType
from gkdsl.games.gear_krieg.playtest.umpire import Umpire
from gkdsl.games.gear_krieg.playtest.unit_types import Conditions, UnitType
from gkdsl.games.gear_krieg.playtest.units import UnitInPlay
from gkdsl.games.gear_krieg.playtest.victory import Victory
from gkdsl.games.gear_krieg.scenarios.scenario import Scenario
from gkdsl.games.gear_krieg.scenarios.tables import word_for
from gkdsl.games.interface import Scope
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.playtest import SIDES, ContingentTally, GameResult, PlaytestSettings, Replay
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, choices, listed

# Each with its title, and the side that defends.
_MISSIONS = {
    "meeting": ("Meeting engagement", None),
    "attack": ("A attacks", 1),
    "defend": ("B attacks", 0),
}
_IN_TURN = ("meeting", "meeting", "attack", "defend")
_SCALED_UNITS = 3 * limits.PLAYTEST_UNITS
_LIGHT = {"day": "Day", "dusk": "Dawn or dusk", "night": "Night"}
_LIGHT_OF_CONDITIONS = {"daylight": "day", "dawn_dusk": "dusk", "night": "night"}


def options(scope: Scope) -> dict[str, dict[str, str]]:
    """The words that each setting can be, with their titles."""
    missions = {word: title for word, (title, _) in _MISSIONS.items()}
    return {"terrain": battlefields(scope.rules), "mission": missions, "light": _LIGHT}


class GearKriegMatch:
    leaves_out = (
        "Morale, whose rules we lack, so a unit fights to the end",
        "Command Points, defensive maneuvers, aimed shots, saturation and ramming",
        "hills, roads, weather, smoke, mines, obstacles and camouflage",
        "sensors, and the concealment of a unit that stands still",
        "blast on the neighbours of a target of direct fire, and fire at Artillery range",
        "a scenario's missions and subplots",
        "the perks, flaws and gear that the odds name as left out",
    )

    def __init__(self, sides: Sequence[Unit], given: PlaytestSettings, scope: Scope) -> None:
        """`sides` are two forces or units, or one scenario."""
        self.notes: list[str] = []
        figures = {name: it.value for name, it in scope.rules.coefficients("playtest").items()}
        if len(sides) == 1:
            sides, given = self._of_scenario(sides[0], given, scope)
        words = options(scope)
        self.settings = settings = PlaytestSettings(
            _chosen(given.terrain, "terrain", words) or next(iter(words["terrain"]), ""),
            given.turns or int(figures["turns"]),
            _chosen(given.mission, "mission", words),
            _chosen(given.light, "light", words) or "day",
        )
        assert settings.terrain is not None and settings.turns and settings.light
        self._order = (settings.mission,) * 2 if settings.mission else _IN_TURN
        self.missions = {word: _MISSIONS[word][0] for word in self._order}
        self.round, self._terrain = len(self._order), terrain_shares(scope.rules, settings.terrain)
        self.setting = f"{words['terrain'][settings.terrain]}, {_LIGHT[settings.light].lower()}"
        self._size = int(figures["width"]), int(figures["depth"])
        self._table = lru_cache(maxsize=1)(self._lay_table)
        longest = ceil(hypot(*self._size))
        conditions = Conditions(
            scope.once(KillRates), settings.turns, settings.light, mean_mp(self._terrain), longest
        )
        self._armies = make_armies(sides, conditions, scope)
        self.armies = [army.summary for army in self._armies]
        for side, army in enumerate(self._armies):
            self.notes += [*army.notes, *self._held_back(side, army)]
        self.notes = [*dict.fromkeys(self.notes)]
        self._doctrine = Doctrine(scope.rules, conditions)
        self._recovery = int(figures["recovery"])
        self._victory = Victory(
            int(figures["objective_radius"]),
            float(figures["objective_value"]),
            float(figures["draw_margin"]),
        )

    def _held_back(self, side: int, army: Army) -> Iterator[str]:
        """What keeps its units from the fight, which would otherwise pass for a wrong price."""
        must_advance = any(_MISSIONS[mission][1] != side for mission in self._order)
        on_their_own = {line.contingent for line in army.lines if line.carrier is None}
        for number, type_ in enumerate(army.types):
            if not (isinstance(type_, UnitType) and type_.has_facing):
                continue
            name = type_.unit.name
            barred = [
                it.name for it, share in self._terrain if share and it.mp[type_.way] > type_.mp
            ]
            if type_.mp and barred:
                yield f"{name} has too few MP to enter {listed(barred)} at Combat speed."
            elif not type_.mp and must_advance and number in on_their_own:
                yield f"{name} cannot move, so it stays at the table's edge unless it defends."

    def _of_scenario(
        self, scenario: Unit, given: PlaytestSettings, scope: Scope
    ) -> tuple[list[Unit], PlaytestSettings]:
        if not isinstance(scenario, Scenario):
            message = f"`{scenario.id}` is {a(scenario.kind)}, and has no enemy to play against."
            raise DiagnosticError("no-playtest", message, hint="Name two sides, or one scenario.")
        forces: list[Unit] = [side.army for side in scenario.sides if side.army]
        if len(forces) < len(SIDES):
            message = f"{scenario.name} needs a force for each side before it can be played."
            raise DiagnosticError("no-playtest", message, scenario.record.span)
        terrain, light = (
            given.terrain,
            _LIGHT_OF_CONDITIONS.get(word_for(scenario.conditions or "")),
        )
        if scenario.terrain and not terrain:
            if word_for(scenario.terrain) in battlefields(scope.rules):
                terrain = scenario.terrain
            else:
                self.notes.append(
                    f"A playtest has no terrain for {scenario.terrain}, so it uses its usual one."
                )
        if scenario.conditions and not light:
            self.notes.append(f"A playtest leaves out the weather: {scenario.conditions}.")
        return forces, given._replace(terrain=terrain, light=given.light or light)

    def play(self, seed: int, number: int, ratio: float = 1) -> GameResult:
        return self._play(seed, number, ratio, keeps_a_log=False)[0]

    def replay(self, seed: int, number: int) -> Replay:
        result, outcome, game, umpire = self._play(seed, number, 1, keeps_a_log=True)
        title = (
            f"{self.missions[result.mission]}, with A from the {'south' if number % 2 else 'north'}"
        )
        terrain, radius = umpire.field.names(), self._victory.objective_radius
        return Replay(number, title, outcome, terrain, game.objective, radius, game.turns, LOOKS)

    def _lay_table(self, seed: int, number: int) -> Battlefield:
        return Battlefield(*self._size, self._terrain, Random(f"table {seed} {number}"))

    def _play(
        self, seed: int, number: int, ratio: float, keeps_a_log: bool
    ) -> tuple[GameResult, str, Engagement, Umpire]:
        """Games count from 1. Each table is used twice, and the sides swap edges."""
        field = self._table(seed, (number + 1) // 2)
        umpire = Umpire(
            field, Random(f"dice {seed} {number}"), self.settings.turns or 0, keeps_a_log
        )
        mission, players, tallies = self._order[(number - 1) % self.round], [], []
        for side, army in enumerate(self._armies):
            tallies.append([ContingentTally() for _ in army.types])
            edge = field.depth if (number + side) % 2 == 0 else 0
            scale = sqrt(ratio) if side == 0 else 1 / sqrt(ratio)
            players.append(_player(army, scale, side, edge, tallies[-1], umpire))
        game = Engagement(players, _MISSIONS[mission][1], self._recovery, self._doctrine, umpire)
        game.play()
        winner, outcome = self._victory.decide(players, game.objective)
        for unit in (unit for player in players for unit in player.units):
            unit.tally.survived += not unit.is_out
        return GameResult(mission, winner, umpire.turn, tallies), outcome, game, umpire


def _chosen(given: str | None, setting: str, options: dict[str, dict[str, str]]) -> str | None:
    if given is None or word_for(given) in options[setting]:
        return given and word_for(given)
    message = f"A playtest has no {setting} called `{given}`."
    raise DiagnosticError("bad-option", message, hint=f"Choose {choices(options[setting])}.")


def _player(
    army: Army, scale: float, side: int, edge: int, tallies: list[ContingentTally], umpire: Umpire
) -> Player:
    """A scaled army has a part of a unit in that share of its games."""
    units: list[UnitInPlay] = []
    missions: Missions = []

    def field(contingent: int) -> UnitInPlay | None:
        type_, tally = army.types[contingent], tallies[contingent]
        tally.fielded += 1
        if isinstance(type_, SupportType):
            missions.append((type_, tally))
            return None
        units.append(unit := UnitInPlay(type_, side, tally, umpire))
        unit.tag = f"{SIDES[side]}{len(units)}"
        return unit

    if scale * sum(one.number for one in army.summary.contingents) > _SCALED_UNITS:
        message = f"{army.summary.name} would need more than {_SCALED_UNITS} units to break even."
        raise DiagnosticError("limit", message, hint=TOO_BIG)
    for line in army.lines:
        for _ in range(floor(line.number * scale + umpire.random())):
            unit = field(line.contingent)
            carriers = [field(line.carrier or 0) for _ in range(line.carriers)]
            if unit and carriers and (carrier := carriers[0]):
                unit.carrier, carrier.passengers = carrier, unit
    return Player(side, units, missions, edge)
