"""Which unit a battle means by a label."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from gkdsl.games.gear_krieg.campaigns.command import Command
from gkdsl.games.gear_krieg.campaigns.serving import Serving
from gkdsl.games.gear_krieg.forces.labels import folded
from gkdsl.model.diagnostic import Later, Mend, Refusal, advice, closest
from gkdsl.model.span import Span
from gkdsl.model.wording import listed
from gkdsl.syntax.writer import text


class Named(NamedTuple):
    command: Command
    label: str
    units: list[Serving]
    is_formation: bool = False


class Labels:
    """Where Commands share a label, a Command's name or id leads it: `Kampfgruppe, Tank 1`."""

    def __init__(self, named: Iterable[Named]) -> None:
        self.all: list[Named] = []
        self._by_label: dict[str, list[Named]] = {}
        for one in named:
            self.add(one)

    @classmethod
    def of(cls, commands: Sequence[Command]) -> "Labels":
        labels = cls(())
        for command in commands:
            for label, units in command.roster.formations():
                labels.add(Named(command, label, units, is_formation=True))
            for unit in command.units:
                labels.add(Named(command, unit.label, [unit]))
        return labels

    def add(self, one: Named) -> None:
        self.all.append(one)
        for lead in ("", f"{one.command.name}, ", f"{one.command.id}, "):
            if one not in (found := self._by_label.setdefault(folded(lead + one.label), [])):
                found.append(one)

    def written(self, command: Command, label: str) -> str:
        """The shortest way to say it that means no other."""
        ways = (label, f"{command.name}, {label}")
        is_alone = (way for way in ways if len(self._by_label[folded(way)]) == 1)
        return next(is_alone, f"{command.id}, {label}")

    def every(self) -> Iterator[str]:
        return (self.written(one.command, one.label) for one in self.all)

    def get(self, label: str) -> Named | None:
        found = self._by_label.get(folded(label), [])
        return found[0] if len(found) == 1 else None

    def find(self, label: str, at: Span) -> Named:
        match self._by_label.get(folded(label), []):
            case [one]:
                return one
            case []:
                message = f"No Command has a unit with the label {text(label)}."
                raise Refusal("unknown-unit", message, at, Later(lambda: self._advice(label)))
            case several:
                ways = [text(self.written(one.command, one.label)) for one in several]
                hint = advice(f"Write {listed(ways, 'or')}.", *(Mend(w, text(label)) for w in ways))
                raise Refusal("ambiguous-id", f"Several Commands have a {text(label)}.", at, hint)

    def _advice(self, label: str) -> str:
        alike = (n for n in self.all if not n.is_formation and n.units[0].id == label)
        if ways := [text(self.written(one.command, one.label)) for one in alike]:
            mends = (Mend(way, text(label)) for way in ways)
            return advice(f"Did you mean {listed(ways, 'or')}?", *mends)
        if near := closest(label, self.every()):
            return advice(f"Did you mean {text(near)}?", Mend(text(near), text(label)))
        return (
            "A label is on the unit's card and roster. A `name` on its line in the force sets it."
        )

    def free(self, command: Command, wanted: str | None, usual: str, at: Span) -> str:
        """For a new unit. One that another Command has would make the earlier battles unclear."""
        if wanted is None:
            names = (f"{command.name} {usual} {number}" for number in count(1))
            return next(name for name in names if folded(name) not in self._by_label)
        if folded(wanted) in self._by_label:
            message = f"This campaign has had a {text(wanted)} already."
            raise Refusal("duplicate-entry", message, at, "Give the new unit a `name` of its own.")
        return " ".join(wanted.split())
