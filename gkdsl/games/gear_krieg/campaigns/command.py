"""One player's Command, how it stands against the others, and which unit a label means."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count
from typing import Literal, NamedTuple

from gkdsl.games.gear_krieg.campaigns.roster import StartingRoster
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.forces.labels import folded
from gkdsl.model.cost import INTERNAL
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Hint, LazyHint, QuickFix, advice, closest
from gkdsl.model.numbers import Exact, known_sum
from gkdsl.model.record import Parts
from gkdsl.model.span import Span
from gkdsl.model.wording import listed
from gkdsl.syntax.writer import text


@dataclass(eq=False, slots=True)
class Command:
    """A player's Command.

    `id` is its force's. `tv` is at its units' present Quality, and `remaining_tv` as they came.
    `score` and `place` are as they would be if the campaign ended now.
    """

    id: str
    name: str
    player: str | None
    starting_tv: int | None
    extra_supplies: int
    supply_modifier: int
    recruitment_modifier: int
    units: list[CampaignUnit]
    force: Force = field(metadata=INTERNAL)
    roster: StartingRoster = field(metadata=INTERNAL)  # as it was at the start
    status: Literal["active", "left", "gone"] = "active"
    place: int = 1
    score: Exact | None = None
    tv: int | None = None
    remaining_tv: int | None = None
    vp_earned: Exact = 0
    vp_spent: int = 0
    scenarios_won: int = 0
    failed_supply_rolls: int = 0
    spare_rolls_used: int = 0
    # Lost, and not yet replaced or struck off.
    men_lost: int = field(default=0, metadata=INTERNAL)
    # Requested units, which join after the next battle.
    awaited: list[CampaignUnit] = field(default_factory=list)

    @classmethod
    def of(cls, given: Parts, force: Force, roster: StartingRoster) -> "Command":
        figures = (given.get(name) or 0 for name in ("extra_supplies", "supply", "recruitment"))
        extra, supply, recruitment = figures
        tv = given.get("paid", roster.tv if roster.is_recorded else force.tv.value)
        units = [one.unit for one in roster.units]
        heading = force.id, force.name, given.get("player"), tv
        return cls(*heading, extra, supply, recruitment, units, force, roster)

    @property
    def present(self) -> list[CampaignUnit]:
        return [unit for unit in self.units if not unit.lost_in]

    @property
    def vp_left(self) -> Exact:
        return self.vp_earned - self.vp_spent

    @property
    def paid(self) -> int | None:
        return known_sum([unit.value_at(unit.paid) for unit in self.units])


def is_over(commands: Sequence[Command]) -> bool:
    """Whether too few Commands are left to go on."""
    return sum(one.status == "active" for one in commands) < min(2, len(commands))


def ranked(commands: Sequence[Command], percent_per_vp: int) -> list[Command]:
    """Scores the Commands, and returns them with the leader first and any that are gone last."""
    for one in commands:
        for unit in (*one.units, *one.awaited):
            unit.tv = unit.value_at(unit.line.each)
        one.tv, one.remaining_tv = known_sum([unit.tv for unit in one.units]), one.paid
        one.score = None
        if one.starting_tv is not None and one.remaining_tv is not None:
            kept = 100 * min(one.remaining_tv, one.starting_tv) // (one.starting_tv or 1)
            one.score = one.vp_left + kept // percent_per_vp

    def rank(one: Command) -> tuple[bool, Exact, int, int]:
        # If any score is unknown, only the victory points can be compared.
        score = one.vp_left if any(c.score is None for c in commands) else one.score or 0
        return one.status == "gone", -score, one.vp_spent, -one.scenarios_won

    for one in commands:
        one.place = 1 + sum(rank(other) < rank(one) for other in commands)
    return sorted(commands, key=rank)


class LabelMatch(NamedTuple):
    """The unit, or the formation of units, that a label names."""

    command: Command
    label: str
    units: list[CampaignUnit]
    is_formation: bool = False


class Labels:
    """An index of a campaign's labels.

    Where Commands share a label, a Command's name or id comes first: `Kampfgruppe, Tank 1`.
    """

    def __init__(self, named: Iterable[LabelMatch]) -> None:
        self.all: list[LabelMatch] = []
        self._by_label: dict[str, list[LabelMatch]] = {}
        for one in named:
            self.add(one)

    @classmethod
    def of(cls, commands: Sequence[Command]) -> "Labels":
        labels = cls(())
        for command in commands:
            for label, units in command.roster.formations():
                labels.add(LabelMatch(command, label, units, is_formation=True))
            for unit in command.units:
                labels.add(LabelMatch(command, unit.label, [unit]))
        return labels

    def add(self, one: LabelMatch) -> None:
        self.all.append(one)
        for prefix in ("", f"{one.command.name}, ", f"{one.command.id}, "):
            if one not in (found := self._by_label.setdefault(folded(prefix + one.label), [])):
                found.append(one)

    def shortest(self, command: Command, label: str) -> str:
        """The shortest form of a label that is not ambiguous."""
        ways = (label, f"{command.name}, {label}")
        is_alone = (way for way in ways if len(self._by_label[folded(way)]) == 1)
        return next(is_alone, f"{command.id}, {label}")

    def with_types(self) -> dict[str, str]:
        """Every label, and how a menu shows it: with the type of its unit."""
        found = {}
        for one in self.all:
            label = self.shortest(one.command, one.label)
            what = "whole formation" if one.is_formation else one.units[0].name or "?"
            found[label] = label if what in label else f"{label} ({what})"
        return found

    def get(self, label: str) -> LabelMatch | None:
        found = self._by_label.get(folded(label), [])
        return found[0] if len(found) == 1 else None

    def find(self, label: str, at: Span) -> LabelMatch:
        match self._by_label.get(folded(label), []):
            case [one]:
                return one
            case []:
                message = f"No Command has a unit with the label {text(label)}."
                hint: Hint = LazyHint(lambda: self._suggestions(label))
                raise DiagnosticError("unknown-unit", message, at, hint)
            case several:
                message = f"Several Commands have a unit with the label {text(label)}."
                hint = self._advice("Use {}.", several, label)
                raise DiagnosticError("ambiguous-id", message, at, hint)

    def _advice(self, sentence: str, meant: list[LabelMatch], label: str) -> Hint:
        ways = [text(self.shortest(one.command, one.label)) for one in meant]
        fixes = (QuickFix(way, text(label)) for way in ways)
        return advice(sentence.format(listed(ways, "or")), *fixes)

    def _suggestions(self, label: str) -> Hint:
        if alike := [one for one in self.all if not one.is_formation and one.units[0].id == label]:
            return self._advice("Did you mean {}?", alike, label)
        if near := closest(label, self.with_types()):
            return advice(f"Did you mean {text(near)}?", QuickFix(text(near), text(label)))
        return (
            "A label is on the unit's card and roster. A `name` on its line in the force sets it."
        )

    def unused(self, command: Command, wanted: str | None, usual: str, at: Span) -> str:
        """A label for a new unit. No Command may have it, or earlier battles become ambiguous."""
        if wanted is None:
            names = (f"{command.name} {usual} {number}" for number in count(1))
            return next(name for name in names if folded(name) not in self._by_label)
        if folded(wanted) in self._by_label:
            message = f"This campaign has already used the label {text(wanted)}."
            hint = "Give the new unit a `name` of its own."
            raise DiagnosticError("duplicate-entry", message, at, hint)
        return " ".join(wanted.split())


def copies(commands: Sequence[Command], labels: Labels) -> tuple[list[Command], Labels]:
    """Copies of the Commands for a battle to change, and the labels of those."""
    twin = cache(CampaignUnit.copy)  # a unit that is in several lists gets one copy
    found = {}
    for one in commands:
        starting = [replace(first, unit=twin(first.unit)) for first in one.roster.units]
        units, awaited = list(map(twin, one.units)), list(map(twin, one.awaited))
        roster = replace(one.roster, units=starting)
        found[one] = replace(one, units=units, awaited=awaited, roster=roster)
    return list(found.values()), Labels(
        LabelMatch(found[command], label, list(map(twin, units)), is_formation)
        for command, label, units, is_formation in labels.all
    )
