"""What a game gives the compiler, and what the compiler gives a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar, TypeVarTuple

from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record
from gkdsl.model.shape import Key, Kind, SignatureRule
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.resolve.memo import Memo
from gkdsl.rules.rulebook import Rulebook

if TYPE_CHECKING:
    from fractions import Fraction

    from gkdsl.model.armies import Allowance, Branch, UnitRoster
    from gkdsl.model.army_builder import BuilderData
    from gkdsl.model.card import Card, Grid, Piece, Scale, Sheet
    from gkdsl.model.combat import Odds, OddsOption, Valuer
    from gkdsl.model.design import AddPart, Completed, DesignChange, Fitting, SourceFields
    from gkdsl.model.events import Dice, Handout, Log, RolledValue, ScenarioGenerator
    from gkdsl.model.playtest import Match, PlaytestSettings
    from gkdsl.model.suggestions import Changes, Goal
    from gkdsl.model.tracker import Tracker

U = TypeVar("U", bound=Unit)
T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Scope(Protocol):
    """One game's records as a project sees them: its own, over its packs' and the library's."""

    @property
    def problems(self) -> Memo:
        """The diagnostics of the unit, or other answer, that is being worked out."""

    @property
    def rules(self) -> Rulebook: ...

    def variants(self, key: Key, /) -> list[Key]:
        """The project's own records that extend a record, in the order of their ids."""

    def signature_rule(self, kind: str, /) -> SignatureRule | None:
        """How a record of this kind says which arguments it takes, if it can."""

    def ids(self, kind: str) -> list[str]:
        """The ids of a kind in every layer, in alphabetical order."""

    def is_own(self, key: Key) -> bool: ...

    def overrides(self, key: Key) -> bool:
        """Whether the record amends or replaces one of the library's or a pack's."""

    def record(self, key: Key, /) -> Record: ...

    def unit(self, key: Key, of: type[U]) -> U: ...

    def once(self, make: Callable[["Scope", *Arguments], T], *arguments: *Arguments) -> T:
        """`make(scope, *arguments)`, kept until something that it asked of the scope changes."""


Builder = Callable[[Record, Scope], Unit]


class Combat(ABC):
    """A game's rules of combat: odds, and optionally worth."""

    def options(self) -> Sequence["OddsOption"]:
        return ()

    def option_values(self, scope: Scope) -> Mapping[str, str]:
        """The values that a repeatable option can take, each with its meaning."""
        return {}

    @abstractmethod
    def odds(
        self, attacker: Unit, target: Unit, options: Mapping[str, Any], scope: Scope
    ) -> "Odds":
        """The odds of an attack. `options` has the value of each option, by its key."""

    def totals(self, skill: int, modifier: int) -> "Mapping[int | None, Fraction] | None":
        """The chance of each total of the game's usual roll, if it has one. None is a fumble."""
        return None

    def valuer(self, scope: Scope, library: Scope) -> "Valuer | None":
        """What measures a unit's worth. `library` has only the bundled records."""
        return None

    def match(
        self, sides: Sequence[Unit], settings: "PlaytestSettings", scope: Scope
    ) -> "Match | None":
        """Two armies or units, or the two sides of one event, ready for a playtest."""
        return None

    def playtest_options(self, scope: Scope) -> Mapping[str, Mapping[str, str]]:
        """The words that each of a playtest's settings can be, with their titles."""
        return {}


class Armies:
    """A game's army lists. Each method answers with nothing, unless the game overrides it."""

    # The codes of the warnings that make an army list illegal.
    illegal_codes: Sequence[str] = ()
    has_trackers = False

    def __init__(self, kinds: Sequence[str]) -> None:
        self._kinds = kinds

    def roster_and_cards(
        self, unit: Unit, scope: Scope, scale: "Scale"
    ) -> tuple["Sheet", list[tuple[Unit, "Card"]]] | None:
        """An army's roster, and a card for each unit in it."""
        return None

    def trackers(self, unit: Unit, scope: Scope, scale: "Scale") -> list["Tracker"]:
        """An army's record sheet for a screen."""
        return []

    def organisation(self, unit: Unit, scope: Scope) -> "Branch | None":
        """An army's TO&E, as a tree."""
        return None

    def unit_roster(self, unit: Unit, scope: Scope) -> "UnitRoster | None":
        """An army's units one by one. Raises if there are too many."""
        from gkdsl.model.armies import unit_roster_of

        root = self.organisation(unit, scope)
        return unit_roster_of(root, self._kinds) if root else None

    def allowances(self, unit: Unit, scope: Scope) -> "Sequence[Allowance]":
        """Each limit on an army, and how much of it is used."""
        return ()

    def spending(self, unit: Unit) -> tuple[int | None, int]:
        """An army's budget, and the least that it can cost."""
        return None, 0

    def price_fields(self, kind: str) -> Sequence[str]:
        """The fields with which an author can state a price."""
        return ()

    def without_stated_prices(self, record: Record, official: Record | None) -> Record:
        """An entrant's record as a referee prices it. It extends `official`, if any."""
        return record

    def morale_discounts(self, unit: Unit, scope: Scope) -> Iterable[tuple[Unit, str]]:
        """Each unit that poor morale makes cheaper, and by how much."""
        return ()

    def costs_by_quality(self, unit: Unit, scope: Scope) -> Mapping[str, int | None] | None:
        """Its whole cost at each Quality, from the worst, as a line of an army list prices it.

        A level has None if the unit cannot have it, or its price is unknown. It is for exports.
        """
        return None

    def builder_data(self, units: Sequence[Unit], scope: Scope) -> "BuilderData | None":
        """The units that have a known cost, with their options, for an army builder."""
        return None


class Events:
    """A game's scenarios and campaigns. Each method answers with nothing, unless overridden."""

    # The kinds that keep a log of play: the campaign's own, and then those of its parts.
    campaign_kinds: Sequence[str] = ()

    def scenario_generator(self) -> "ScenarioGenerator | None":
        return None

    def blank_sheets(self) -> list["Sheet"]:
        """Whole pages to fill in by hand."""
        return []

    def report(self, unit: Unit, scope: Scope) -> list["Sheet"]:
        """An event's sheets, for a screen."""
        return []

    def handouts(self, unit: Unit, scope: Scope, scale: "Scale") -> list["Handout"]:
        """What an event's players need on paper."""
        return []

    def trackers(self, unit: Unit, scope: Scope, scale: "Scale") -> list["Tracker"]:
        """A record sheet for a screen, for each army in the game that is to be played."""
        return []

    def next_roll(self, unit: Unit, scope: Scope, dice: "Dice") -> "RolledValue | None":
        """Makes the first roll that an event is waiting for."""
        return None

    def logs(self, scope: Scope) -> "Sequence[Log]":
        """The logs of the project's own campaigns. Call `Game.logs`, which is quicker."""
        return ()

    def choices(self, name: str, record: Record, scope: Scope) -> Mapping[str, str]:
        """The choices that a text field's shape names, each with its label."""
        return {}


class DesignHelp:
    """Help with finding, designing and calibrating units. Each method has a neutral answer."""

    # Other words for the ways that `moves` gives.
    move_words: ClassVar[Mapping[str, str]] = {}

    def derived_figures(self, unit: Unit) -> Iterable[tuple[str | Span, str]]:
        """A unit's derived figures in a few words, each with the field or entry that gives it."""
        return ()

    def changes(self, unit: Unit, scope: Scope) -> "list[DesignChange] | None":
        """The changes that a designer would try. Some may be outside their field's range."""
        return None

    def fitting(self, units: Sequence[Unit], scope: Scope, to: str | None) -> "Fitting | None":
        """The estimates among these units, and what a calibration may move in them.

        They are by the formula for fitting `to` printed costs or worth, or else by that in force.
        """
        return None

    def from_real_measure(self, value: Exact, unit: str, scope: Scope) -> int | None:
        """A real measure as a figure of the game's own, if it has a scale for that."""
        return None

    def from_real_figures(
        self, kind: Kind, given: "SourceFields", add_part: "AddPart", scope: Scope
    ) -> "Completed":
        """The fields to add to a new record. `given` has its own, and its `real_figures`."""
        raise NotImplementedError

    def is_available_to(self, part: Unit, user: Unit, scope: Scope) -> bool:
        """Whether the user's nation and year allow it to have the part."""
        return not (part.nations and user.nations) or bool({*part.nations} & {*user.nations})

    def moves(self, unit: Unit) -> Sequence[str]:
        """The ways in which a unit moves, as search terms."""
        return ()

    def in_service(self, unit: Unit, year: int, nation: str | None = None) -> bool:
        """Whether a unit is in service that year, for one of its nations or else for any."""
        return False


class Game:
    """A game's kinds and cards, and its optional parts.

    A game imports each part when it is first asked for, so that `check` stays quick.
    """

    id: str
    title: str
    credit: str
    # Each kind's builder, as `.module.function` in the game's package. A run imports only those
    # that it needs. A builder's return type is the shape of the kind's export.
    kinds: ClassVar[Mapping[str, str]]
    points: str | None = None
    printed_field: str | None = None  # the one that has a publisher's points
    # The order of the reference sheet's sections.
    sections: Sequence[str] = ()
    # Fields that name records which the unit does not thereby have.
    only_mentions: Sequence[str] = ()
    # The kinds that `ways_to` can bring to a price.
    suggested_kinds: Sequence[str] = ()
    # The kinds that are lists of other units.
    army_kinds: Sequence[str] = ()
    # The kinds that are games to play, or records of those that have been played.
    event_kinds: Sequence[str] = ()
    # For a kind, the list that names records which belong to it alone, so a copy needs its own.
    owned_records: ClassVar[Mapping[str, str]] = {}

    @cached_property
    def combat(self) -> Combat | None:
        return None

    @cached_property
    def armies(self) -> Armies:
        return Armies(self.army_kinds)

    @cached_property
    def events(self) -> Events:
        return Events()

    @cached_property
    def design(self) -> DesignHelp:
        return DesignHelp()

    def logs(self, scope: Scope) -> "Sequence[Log]":
        """The project's campaign logs. Every edit asks, so `events` is loaded only if needed."""
        keys = ((kind, id_) for kind in self.event_kinds for id_ in scope.ids(kind))
        return self.events.logs(scope) if any(map(scope.is_own, keys)) else ()

    @property
    def odds_options(self) -> Sequence["OddsOption"]:
        return self.combat.options() if self.combat else ()

    def implied_house_rules(self, rules: Rulebook) -> Mapping[str, str]:
        """The house rules that other rules choose, as coefficients may choose their formula."""
        return {}

    def builder(self, kind: str) -> Builder:
        module, _, name = self.kinds[kind].rpartition(".")
        found: Builder = getattr(import_module(module, self.__module__), name)
        return found

    def check(self, record: Record, scope: Scope) -> None:
        """Reports a record's problems. A game may find them without building its whole unit."""
        scope.unit(record.key, Unit)

    def ways_to(self, goal: "Goal", unit: Unit, scope: Scope) -> "Sequence[Changes]":
        """A few different ways to meet a goal, from the best, or else the nearest way."""
        return ()

    def cards(self, unit: Unit, scope: Scope, scale: "Scale") -> list["Card"]:
        """A unit's cards. Parts such as weapons have none."""
        return []

    def blank_cards(self, scope: Scope, scale: "Scale") -> list["Card"]:
        """One of each type, to fill in by hand."""
        return []

    def parts_table(self, units: Sequence[Unit], scope: Scope, scale: "Scale") -> "Grid | None":
        """For units of one kind that have no cards: a row for each, led by its name."""
        return None

    def pieces(self, units: Sequence[Unit], scope: Scope, scale: "Scale") -> list["Piece"]:
        """The counters and playing cards that these units need."""
        return []

    def line_label(self, line: Mapping[str, Any], number: int) -> str:
        """The label of an entry of an exported list, for a diff."""
        return str(line.get("id") or number)
