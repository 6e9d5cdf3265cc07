"""A playtest's armies, results and replays, in a form that belongs to no game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from gkdsl.model.unit import Unit

SIDES = ("A", "B")


class PlaytestSettings(NamedTuple):
    """How the games are played. None leaves it to the scenario, or else to the rules."""

    terrain: str | None = None
    turns: int | None = None
    mission: str | None = None
    light: str | None = None


class Contingent(NamedTuple):
    """An army's units of one sort. `price` is that of one."""

    unit: Unit
    label: str
    number: int
    price: int
    is_on_the_table: bool = True


class PlaytestArmy(NamedTuple):
    unit: Unit  # the army list, or the one unit that it is made of
    name: str
    price: int
    contingents: Sequence[Contingent]


@dataclass(slots=True)
class ContingentTally:
    """What a contingent did, in one game or added up over several."""

    fielded: int = 0
    survived: int = 0
    kills: int = 0
    points_destroyed: float = 0
    points_lost: float = 0


class GameResult(NamedTuple):
    mission: str
    winner: int | None  # 0 for A and 1 for B, or None for a draw
    turns: int
    tallies: Sequence[Sequence[ContingentTally]]  # each side's, in the order of its contingents


class Marker(NamedTuple):
    """A unit on a map. Places are x + yj from the south-west corner, and `facing` has length 1."""

    side: int
    tag: str
    name: str
    kind: str
    place: complex
    came_from: complex
    facing: complex | None
    is_out: bool


class LineOfFire(NamedTuple):
    side: int
    start: complex
    end: complex
    did_harm: bool


class ReplayTurn(NamedTuple):
    """A turn's log, and the table as it ends. The first is the set-up."""

    title: str
    log: Sequence[str]
    markers: Sequence[Marker]
    fire: Sequence[LineOfFire]


class Replay(NamedTuple):
    number: int
    title: str
    outcome: str
    terrain: Sequence[Sequence[str]]  # of each square, in rows from the south. Open ground is "".
    objective: complex
    objective_radius: int
    turns: Sequence[ReplayTurn]
    # Each terrain's colour on a map, and its pattern: trees, blocks, stones, dots or waves.
    looks: Mapping[str, tuple[str, str]]


class Match(Protocol):
    """Two armies that are ready to play. A game depends only on the seed and its number."""

    @property
    def armies(self) -> Sequence[PlaytestArmy]: ...

    @property
    def settings(self) -> PlaytestSettings:
        """Those in force. The mission is None if the games take turns at all of them."""

    @property
    def setting(self) -> str:
        """The terrain and the light, in words."""

    @property
    def missions(self) -> Mapping[str, str]:
        """Those that are played, each with its title."""

    @property
    def round(self) -> int:
        """The number of games in which both sides have had the same chances."""

    @property
    def notes(self) -> Sequence[str]: ...

    @property
    def leaves_out(self) -> Sequence[str]: ...

    def play(self, seed: int, number: int, ratio: float = 1) -> GameResult:
        """A game. With a `ratio`, A grows and B shrinks until A is that many times as strong."""

    def replay(self, seed: int, number: int) -> Replay: ...
