"""Scenarios and campaigns, in a form that belongs to no game: handouts, dice and logs."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, Protocol

from gkdsl.model.card import Card, Piece, Sheet
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.record import Record
from gkdsl.model.shape import Key, Kind
from gkdsl.model.unit import Unit

EntryPosition = tuple[str, int]  # a field, and which of its entries
# The codes of the messages that a `Log` can fix.
UNIT_MOVED, NOT_RECORDED = "unit-moved", "not-recorded"


class Handout(NamedTuple):
    """What one player, or all of them, get on paper. It starts a new sheet, as it may be secret."""

    sheets: Sequence[Sheet] = ()  # if it has an army's cards, the last is their roster
    cards: Sequence[tuple[Unit, Card]] = ()
    pieces: Sequence[Piece] = ()


class ScenarioGenerator(NamedTuple):
    """What a game needs to roll a new scenario. The fields are those in its kind's sections."""

    kind: str
    required: Sequence[str]  # the fields that the user must give
    switched_by: Mapping[str, str]  # a field that is not rolled when this switch is turned off
    instructions: str  # how to choose a result in place of rolling it
    comment: str  # stands above the new source, with `{seed}` for the seed


class Dice(NamedTuple):
    """Repeatable dice. Each depends only on the seed and its purpose, so fixing one is safe."""

    seed: int
    fixed: Mapping[EntryPosition, Sequence[int]] = {}

    def die(self, spot: EntryPosition, sides: int, number: int = 0, within: str = "") -> int:
        if number >= len(given := self.fixed.get(spot, ())):
            # Of its methods, only `random` is sure to stay the same in later Pythons.
            chance = Random(f"{self.seed} {within} {spot[0]} {spot[1]} {number}").random()
            return 1 + int(chance * sides)
        if not 1 <= (face := given[number]) <= sides:
            message = f"The die for `{spot[0]}` runs from 1 to {sides}, so it cannot be {face}."
            raise DiagnosticError("out-of-range", message)
        return face


class RolledValue(NamedTuple):
    """The result of a roll: a field's value or, in a list, a new entry or an old one's roll."""

    record: Record
    field: str
    value: Any
    entry: int | None = None  # the old one's number


class NewEntry(NamedTuple):
    """An entry of a list. With an `origin` it is that old entry, with any change in `value`.

    The change of an item is a mapping of its parts, where None takes a part away.
    """

    origin: int | None
    value: Any = None


class LogEdit(NamedTuple):
    """The new entries of one list."""

    record: Record
    field: str
    entries: Sequence[NewEntry]


class ListChange(NamedTuple):
    """How an edit moved the entries of one list. The text cannot tell, where two are alike."""

    record: Record  # as it was before
    field: str
    origins: Sequence[int | None]  # each new entry's old index, or None if it was added


class GameResult(NamedTuple):
    """What a tracker says happened to one army: the values of some of a battle's lists."""

    army: str
    entries: Mapping[str, Sequence[Any]]
    names_its_battle: bool
    place: str  # for a message
    designs: Sequence[str]  # the id of each unit that it names, in the order of first mention


class Log(Protocol):
    """A snapshot of one campaign's log, which keeps its entries right when sources are edited."""

    @property
    def key(self) -> Key: ...

    @property
    def has_begun(self) -> bool: ...

    def includes(self, key: Key) -> bool:
        """Whether that is the campaign, or one of its battles."""

    def labels(self) -> list[str]:
        """Every label that it names, in order."""

    def meanings(self) -> list[str]:
        """Each label that it could name, with what that stands for. A purchase adds to the end."""

    def fields_with_labels(self, kind: Kind) -> list[str]:
        """The fields of a campaign or a battle that name units by their labels."""

    def results(self) -> object:
        """The standings, and what has happened to each unit, whatever its label or its id."""

    def unrecorded(self) -> list[LogEdit]:
        """The edits that record all that depends on today's prices, designs and house rules."""

    def relabelled(self, before: "Log", change: ListChange | None) -> list[LogEdit]:
        """The edits that keep each entry with its unit after a change. `before` may be itself."""

    def battle_for(self, named: str | None, asked: Key, place: str) -> Record:
        """The battle for a result that has `named` it, and is given to the record `asked`."""

    def with_result(
        self, battle: Record, result: GameResult, replace: bool
    ) -> tuple[list[LogEdit], str]:
        """The edits that put a result into a battle, and what they do in words."""

    def with_new_id(self, key: Key, new: str) -> list[LogEdit]:
        """What else must change when a record's id does, besides its references."""

    def outdated(self, change: ListChange) -> list[LogEdit]:
        """The edits that drop the recorded parts of an entry that now names something else."""
