"""What the steps after one battle share: its entries, its rolls and their outcomes."""

import dataclasses
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from gkdsl.games.gear_krieg.campaigns.command import Command, LabelMatch, Labels
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit
from gkdsl.games.gear_krieg.forces import checks
from gkdsl.games.gear_krieg.forces.fielding import Fielded, WrittenLine, carried_gear
from gkdsl.games.gear_krieg.forces.support import Purchase, priced_line
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.service import Buyer, Costed
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import INTERNAL
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.events import EntryPosition
from gkdsl.model.hints import Hint, source_advice
from gkdsl.model.numbers import decimal, signed
from gkdsl.model.record import Parts, Record
from gkdsl.model.shape import ListShape
from gkdsl.model.span import Span
from gkdsl.model.unit import Question
from gkdsl.model.wording import counted
from gkdsl.rules.rulebook import Rulebook

_CARGO = re.compile(r"(?i)\b(truck|lorry|cargo)\b").search
_FUMBLE = 1
# The lists of a battle that may name a formation, and those that may name only units that fought.
TAKE_FORMATIONS = ("absent", "lost")
_ON_THE_TABLE = ("hits", "ammunition", "casualties", "lost", "steadfast")
T = TypeVar("T")


@dataclass(frozen=True)
class AvailabilityFigures:
    """The supply and repair figures of units. A variant with none has its parent's (assumed)."""

    campaign: Record
    year: int | None
    scope: Scope
    rules: Rulebook  # of the battle that is being replayed

    def _lineage(self, unit: Costed | None) -> Iterator[tuple[Costed, Parts]]:
        entries = self.campaign.entries("figures")
        for record in (unit.record, *unit.record.ancestors()) if unit else ():
            given = (entry for entry in entries if (entry.get("kind"), entry["id"]) == record.key)
            yield self.scope.unit(record.key, Costed), next(given, {})

    def of(self, unit: Costed | None, name: Literal["supply", "repair"]) -> int | None:
        for one, given in self._lineage(unit):
            found: int | None = given.get(name)
            if found is not None or (found := self._printed(one, name)) is not None:
                return found
        return None

    def is_agreed(self, unit: Costed | None, name: Literal["supply", "repair"]) -> bool:
        """Whether the figure is from the campaign's own `figures`."""
        for one, given in self._lineage(unit):
            if name in given or self._printed(one, name) is not None:
                return name in given
        return False

    def _printed(self, unit: Costed, name: str) -> int | None:
        if isinstance(unit, (Vehicle, Gun)):
            which = self.rules.coefficients("campaign")["repair_figure"].value
            rows = (row for row in unit.availability if row.year == self.year)
            is_first = (which == 1) == (name == "repair")
            return next((row.first if is_first else row.second for row in rows), None)
        return self._of_gear(unit) if isinstance(unit, (Squad, Hero)) and name == "supply" else None

    def _of_gear(self, unit: Squad | Hero) -> int | None:
        """The figure of its scarcest gear. A pair is for its first year, then later (assumed)."""
        found: list[int | None] = []
        for gear in (gear for gear in carried_gear(unit) if "supply" in gear.record):
            pair, since = gear.record.figures("supply") or {}, gear.first_year
            is_later = "second" in pair and not (since and self.year and self.year <= since)
            found.append(pair.get("second" if is_later else "first"))
        return None if None in found else max(filter(None, found), default=None)

    def is_cargo(self, unit: Costed | None) -> bool:
        if not isinstance(unit, Vehicle):
            return False
        stated = (given["cargo"] for _, given in self._lineage(unit) if "cargo" in given)
        return bool(next(stated, _CARGO(unit.role or "")))


@dataclass(frozen=True, slots=True)
class DueRoll:
    """A roll that is due.

    `field` is where the battle takes it. `needs` is the least total that succeeds. With `lacks`, it
    cannot be rolled until that is given.
    """

    field: str
    command: str
    unit: str | None = None
    man: int | None = None
    dice: int = 2
    needs: int | None = None
    modifiers: Mapping[str, int] = dataclasses.field(default_factory=dict)
    gives: str = ""
    lacks: str = ""
    index: int | None = dataclasses.field(default=None, metadata=INTERNAL)  # of its entry, if any
    among: tuple[str, ...] = dataclasses.field(default=(), metadata=INTERNAL)  # if it picks a unit


@dataclass(frozen=True, slots=True)
class Outcome:
    battle: str
    command: str
    field: str
    unit: str | None
    result: str


class BattleEntry(NamedTuple):
    given: Parts
    at: Span
    field: str
    number: int

    @property
    def is_complete(self) -> bool:
        return all(value is not None for name, value in self.given.items() if name != "roll")

    def impossible(self, message: str, hint: Hint = "") -> DiagnosticError:
        """The error to raise if the entry cannot have happened."""
        return DiagnosticError("impossible", message, self.at, hint)


def entries_of(battle: Record, name: str) -> Iterator[BattleEntry]:
    lines: Iterator[tuple[Any, Span]] = battle.lines(name)
    for number, (given, at) in enumerate(lines):
        yield BattleEntry(given if isinstance(given, dict) else {"unit": given}, at, name, number)


def all_entries(battle: Record) -> Iterator[BattleEntry]:
    for name, shape in battle.kind.fields.items():
        if isinstance(shape, ListShape):
            yield from entries_of(battle, name)


class RollResult(NamedTuple):
    total: int  # 0 for a fumble
    margin: int  # over what it needs
    is_fumble: bool
    words: str
    report: Callable[[str], None]  # adds an outcome: the roll, and then these words

    @property
    def succeeds(self) -> bool:
        return self.margin >= 0 and not self.is_fumble


@dataclass
class PostBattle:
    """One battle, while the rulebook's steps after it are applied to the Commands."""

    record: Record
    commands: Sequence[Command]  # those that fought
    labels: Labels
    figures: AvailabilityFigures
    tv: int | None  # that each Command may have
    scope: Scope
    rules: Rulebook  # those that it was played under
    fought: set[CampaignUnit] = dataclasses.field(default_factory=set)
    due: list[DueRoll] = dataclasses.field(default_factory=list)
    outcomes: list[Outcome] = dataclasses.field(default_factory=list)
    choices: list[tuple[Command, str]] = dataclasses.field(default_factory=list)  # still open
    questions: list[Question] = dataclasses.field(default_factory=list)
    # What its entries leave to today's prices, designs and forces, by their field and number:
    # the parts that an entry lacks, or the labels of the units that a formation stands for.
    unrecorded_parts: dict[EntryPosition, dict[str, Any]] = dataclasses.field(default_factory=dict)
    unrecorded_units: dict[EntryPosition, list[str]] = dataclasses.field(default_factory=dict)

    @property
    def has_short_gap(self) -> bool:
        return self.record.switch("short_gap")

    def rule(self, name: str) -> int:
        return int(self.rules.coefficients("campaign")[name].value)

    def recorded(self, entry: BattleEntry, part: str, today: Callable[[], T]) -> T:
        """A part of an entry. If it is not recorded yet, `today` gives it."""
        if part not in entry.given:
            self.to_record(entry, {part: (found := today())})
            return found
        kept: T = entry.given[part]
        return kept

    def to_record(self, entry: BattleEntry, parts: Mapping[str, Any]) -> None:
        for part, value in parts.items():
            if part not in entry.given and value is not None:
                self.unrecorded_parts.setdefault((entry.field, entry.number), {})[part] = value

    def ask_for(self, unit: Costed | None, name: Literal["supply", "repair"]) -> str:
        """Notes that a roll is waiting for a figure, and names that figure."""
        year, campaign = self.figures.year, self.figures.campaign
        if unit:
            why = f" in {year}" if year else ", since the campaign has no year"
            text = f"There is no {name} figure for {unit.name}{why}. Agree on one."
            question = Question(text, campaign.key, "figures", unit.record.key, name)
            self.questions += [] if question in self.questions else [question]
        when = f" in {year}" if year else ", or the campaign's `year`"
        return f"a {name} figure for `{unit.id if unit else '?'}`{when}"

    def add_outcome(
        self, command: Command, name: str, unit: CampaignUnit | None, result: str
    ) -> None:
        label = unit.label if unit else None
        self.outcomes.append(Outcome(self.record.id, command.id, name, label, result))

    def add_choice(self, command: Command, words: str) -> None:
        self.choices.append((command, words))

    def error(self, message: str, at: Span, hint: Hint = "") -> None:
        """Reports an entry that cannot have happened, and goes on."""
        self.scope.problems.error("impossible", message, at, hint)

    def entries(self, name: str) -> Iterator[BattleEntry]:
        """A list's entries, but not those with a `?` or a mistake, which the battle reports."""
        return (entry for entry in entries_of(self.record, name) if entry.is_complete)

    def command(self, id_: str, at: Span) -> Command:
        if found := next((one for one in self.commands if one.id == id_), None):
            return found
        name = self.scope.record(("force", id_)).name
        hint = "It must be an active Command of the campaign, and in `fought_by` if that is set."
        raise DiagnosticError("impossible", f"{name} has no part in {self.record.name}.", at, hint)

    def by_command(self, name: str) -> Iterator[tuple[Command, BattleEntry | None]]:
        """Each Command that fought, with its entry in a list."""
        found = {}
        for entry in self.entries(name):
            with self.scope.problems.catching():
                found[self.command(entry.given["id"], entry.at)] = entry
        return ((command, found.get(command)) for command in self.commands)

    def for_commands(self, name: str, apply: Callable[[Command, BattleEntry], None]) -> None:
        """Applies each entry of a list to the Command that it names. An error skips that entry."""
        for entry in self.entries(name):
            with self.scope.problems.catching():
                apply(self.command(entry.given["command"], entry.at), entry)

    def for_units(
        self, name: str, apply: Callable[[Command, CampaignUnit, BattleEntry], None]
    ) -> None:
        """Applies each entry of a list to the units that it names. An error skips that entry."""
        for entry in self.entries(name):
            with self.scope.problems.catching():
                named = self.labels.find(entry.given["unit"], entry.at)
                command = self.command(named.command.id, entry.at)
                if named.is_formation and name not in TAKE_FORMATIONS:
                    message = f"{named.label} is a formation, and `{name}` is for one of its units."
                    raise entry.impossible(message)
                units = named.units
                if named.is_formation:
                    units = [unit for unit in units if unit in self.fought and not unit.lost_in]
                    labels = [self.labels.shortest(command, unit.label) for unit in units]
                    self.unrecorded_units[name, entry.number] = labels
                for unit in units:
                    self._check_is_present(command, unit, entry)
                    apply(command, unit, entry)

    def _check_is_present(self, command: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
        if unit in command.awaited:
            raise entry.impossible(f"{unit.label} has been requested, and has not arrived yet.")
        if unit.lost_in:
            battle = self.scope.record(("battle", unit.lost_in))
            what = "used up" if unit.is_support else "lost"
            hint = "If it was not, correct that battle. The later battles are then recalculated."
            hint = "Leave it out here." if battle is self.record else hint
            raise entry.impossible(f"{unit.label} was {what} in {battle.name}.", hint)
        if entry.field in _ON_THE_TABLE and unit not in self.fought:
            why = "is out of action" if unit.is_out_of_action else "was absent"
            raise entry.impossible(f"{unit.label} {why}, so it took no part in {self.record.name}.")

    def by_unit(self, name: str) -> dict[tuple[CampaignUnit, int | None], BattleEntry]:
        """A list's entries by unit and man, for a roll that each makes once."""
        found: dict[tuple[CampaignUnit, int | None], BattleEntry] = {}

        def add(_: Command, unit: CampaignUnit, entry: BattleEntry) -> None:
            if found.setdefault((unit, entry.given.get("man")), entry) is not entry:
                message = f"{unit.label} has this roll twice."
                raise DiagnosticError("duplicate-entry", message, entry.at, "Keep one.")

        self.for_units(name, add)
        return found

    def connections(self, command: Command) -> dict[str, int]:
        has_them = any(unit.has("supply_connections", self.scope) for unit in command.present)
        return {"Supply Connections": self.rule("connections") if has_them else 0}

    def roll(
        self,
        name: str,
        command: Command,
        unit: CampaignUnit | None,
        entry: BattleEntry | None,
        *,
        dice: int = 2,
        needs: int | None = None,
        modifiers: Mapping[str, int] | None = None,
        gives: str = "",
        lacks: str = "",
        man: int | None = None,
        label: str | None = None,
    ) -> RollResult | None:
        """The result of the roll in `entry`. If there is none yet, the roll is added to `due`.

        `label` is for a unit that the Command does not have yet.
        """
        label = self.labels.shortest(command, unit.label) if unit else label
        modifiers = {why: by for why, by in (modifiers or {}).items() if by}
        if not entry or not (rolled := entry.given.get("roll")):
            terms = dice, needs, modifiers, gives, lacks, entry.number if entry else None
            self.due.append(DueRoll(name, command.id, label, man, *terms))
            return None
        if rolled > (most := 5 + dice):
            message = f"{counted(dice, 'die', 'dice')} cannot roll {rolled}: the most is {most}."
            hint = "Give the highest die, plus 1 for each extra 6. Do not add any modifier."
            self.error(message, entry.at, hint)
            return None
        if lacks:
            message = f"This roll cannot be resolved without {lacks}."
            example = f"my_tank({'repair' if name == 'repairs' else 'supply'}: 4)"
            hint = "Agree on it, and give it in the campaign's `figures`."
            how = source_advice(f"For example: `{example}`")
            self.scope.problems.error("no-figure", message, entry.at, (hint, how))
            return None
        is_fumble, by = rolled == _FUMBLE, sum(modifiers.values())
        total = 0 if is_fumble else max(0, rolled + by)
        words = "a fumble" if is_fumble else f"{rolled}{signed(by) if by else ''}"
        words += f", needing {needs}" if needs is not None else ""

        def report(outcome: str) -> None:
            self.add_outcome(command, name, unit, f"{words}: {outcome}")

        return RollResult(total, total - (needs or 0), is_fumble, words, report)

    def overspent(self, message: str, at: Span) -> None:
        """Warns, and is no error, since the players may have agreed to it."""
        self.scope.problems.warn("overspent", message, at)

    def price(self, entry: BattleEntry, line: Fielded | Purchase) -> int:
        """What was paid for a purchase."""
        return self.recorded(entry, "paid", lambda: known_tv(line.each, line.name, entry.at))

    def in_vp(self, tv: int) -> int:
        return -(-tv // self.rule("tv_per_vp"))

    def check_can_pay(self, command: Command, vp: int, what: str, at: Span) -> None:
        if vp > command.vp_left:
            left = decimal(command.vp_left)
            self.overspent(f"{what} costs {vp} VP, and {command.name} has {left} left.", at)

    def purchased_line(
        self, command: Command, entry: BattleEntry, **given: Any
    ) -> Fielded | Purchase:
        """A purchase, priced and checked as a line of its force, in the campaign's present year."""
        given = {"id": entry.given["id"], "kind": entry.given.get("kind", "squad")} | given
        written, scope, year = WrittenLine(given, None, entry.at), self.scope, self.figures.year
        line = priced_line(written, scope)
        buyer = Buyer(tuple((id_, year) for id_ in command.force.nations), year)
        checks.check_in_service(line, buyer, entry.at, scope)
        return line

    def new_unit(
        self, command: Command, entry: BattleEntry, line: Fielded | Purchase
    ) -> CampaignUnit:
        """A unit that has been bought. It has its label from now on, even before it arrives."""
        label = self.labels.unused(command, entry.given.get("name"), line.name or "unit", entry.at)
        unit = CampaignUnit.of(label, line, entry.given, self.scope)
        self.labels.add(LabelMatch(command, label, [unit]))
        self.to_record(entry, {"name": label} | unit.to_record())
        return unit


def known_tv(tv: int | None, what: str | None, at: Span) -> int:
    if tv is None:
        message = f"The TV of {what} is not known, so it cannot be paid for."
        hint = "Give its missing figures, or a `printed_tv`."
        raise DiagnosticError("no-figure", message, at, hint)
    return tv
