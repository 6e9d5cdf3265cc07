"""Every unit that a force fields, one by one, each with a label that no other in it has."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from gkdsl.games.gear_krieg.forces.fielding import Fielded
from gkdsl.games.gear_krieg.forces.force import Force, ForceLines
from gkdsl.games.gear_krieg.forces.support import Purchase
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.language import (
    ENGLISH,
    Language,
    _,
    named,
    speaking,
)
from gkdsl.model.span import Span
from gkdsl.model.wording import ordinal_ending

# The number that counts up: an ordinal, else the last.
_ORDINAL = re.compile(r"([0-9]+)(st|nd|rd|th)\b")
_LAST = re.compile(r"([0-9]+)()(?=[^0-9]*$)")


class PathStep(NamedTuple):
    """One step from a force down to a member: a line of a list, and which of its `count`."""

    force: str | None  # None where the list is an outer force's edited copy
    field: str
    line: int
    copy: int


@dataclass(eq=False, slots=True)
class ForceMember:
    """One formation with what is in it, one unit with what is attached, or a line of support.

    A unit's `line` has the TV of its own card, and `full_line` includes its attachments.
    """

    line: Fielded | Purchase
    full_line: Fielded | Purchase
    name: str | None = None  # from the line's own
    label: str = ""
    is_formation: bool = False
    members: list["ForceMember"] = field(default_factory=list)
    path: tuple[PathStep, ...] = ()
    places: tuple[Span, ...] = ()  # of the lines on its path


def order_of_battle(force: Force, language: Language = ENGLISH) -> list[ForceMember]:
    """The members of the force itself. Raises if it is too large to print.

    Campaigns and exports know a unit by its English label.
    """
    if _size(force.roster, {}) > limits.FIELDED_CARDS:
        message = f"This force would print more than {limits.FIELDED_CARDS} cards."
        hint = "Print a smaller force inside it."
        raise DiagnosticError("limit", message, force.record.span, hint)
    members = _members(force.roster, force.id, None)
    with speaking(language):
        _Labeller(members).label(members, named(force.name))
    return members


def everyone(members: list[ForceMember]) -> Iterator[ForceMember]:
    for member in members:
        yield member
        yield from everyone(member.members)


def _size(roster: ForceLines, known: dict[int, int]) -> int:
    """How many members it has, formations too. A roster that many lines share is counted once."""
    if id(roster) not in known:
        size = len(roster.support)
        for number, line in enumerate(roster.units):
            inner = _size(roster.inner[number], known) if number in roster.inner else 0
            size += line.count * (1 + inner + sum(part.count for part in line.parts[1:]))
        known[id(roster)] = size
    return known[id(roster)]


def _member(
    line: Fielded | Purchase, outer: ForceMember | None, step: PathStep, at: Span
) -> ForceMember:
    own = line.parts[0] if isinstance(line, Fielded) and line.parts else line
    name = own.label if isinstance(own, Fielded) else None
    path, places = (outer.path, outer.places) if outer else ((), ())
    return ForceMember(own, line, name, path=(*path, step), places=(*places, at))


def _members(roster: ForceLines, force: str | None, outer: ForceMember | None) -> list[ForceMember]:
    found, places = [], [at for _line, at in roster.lines_at]
    for number, line in enumerate(roster.units):
        attached, at = line.parts[1:], places[number]
        for copy in range(line.count):
            member = _member(line, outer, PathStep(force, "units", number, copy), at)
            member.members = [
                _member(part, member, PathStep(force, str(part.kind), 0, n), at)
                for part in attached
                for n in range(part.count)
            ]
            if number in roster.inner:
                inner = line.id if line.units is None else None
                member.is_formation = True
                member.members = _members(roster.inner[number], inner, member)
            found.append(member)
    _count_up([*found, *(one for m in found if not m.is_formation for one in m.members)])
    # One card serves a line of support: it has a box for each mission.
    support = zip(roster.support, places[len(roster.units) :], strict=True)
    return found + [
        _member(bought, outer, PathStep(force, "support", number, 0), at)
        for number, (bought, at) in enumerate(support)
    ]


def _count_up(members: list[ForceMember]) -> None:
    """Numbers the members of one formation that share a name, counting up from that name."""
    uses = Counter(member.name for member in members if member.name)
    taken = {folded(name) for name, times in uses.items() if times == 1}
    series = {name: _series(name) for name, times in uses.items() if times > 1}
    for member in members:
        if member.name and member.name in series:
            member.name = next(name for name in series[member.name] if folded(name) not in taken)
            taken.add(folded(member.name))


def _series(name: str) -> Iterator[str]:
    found = _ORDINAL.search(name) or _LAST.search(name)
    if not found:
        yield from (f"{name} {number}" for number in count(1))
        return
    for number in count(int(found[1])):
        figure = str(number).zfill(len(found[1])) + (ordinal_ending(number) if found[2] else "")
        yield name[: found.start()] + figure + name[found.end() :]


def folded(label: str) -> str:
    return " ".join(label.casefold().split())


class _Labeller:
    def __init__(self, members: list[ForceMember]) -> None:
        self._names = Counter(folded(member.name) for member in everyone(members) if member.name)
        self._numbers: Counter[str | None] = Counter()
        # A name that an author gave once is never taken by a label that we make up.
        self._taken = Counter(name for name, times in self._names.items() if times == 1)

    def label(self, members: list[ForceMember], formation: str) -> None:
        units, support = count(1), count(1)
        for member in members:
            if member.is_formation:
                self._assign(member, formation, "" if member.name else self._numbered(member))
                self.label(member.members, member.label)
            elif isinstance(member.line, Purchase):
                label = _("{formation} support {number}", formation=formation, number=next(support))
                self._assign(member, formation, label)
            else:
                self._assign(member, formation, f"{formation} #{next(units)}")
                self._label_attached(member, formation)

    def _numbered(self, formation: ForceMember) -> str:
        """A formation's label. It depends only on earlier lines, so a new line renames nothing."""
        line = formation.line
        self._numbers[line.name] += 1
        number = self._numbers[line.name]
        name = named(str(line.name))
        return f"{name} {number}" if line.count > 1 or number > 1 else name

    def _label_attached(self, unit: ForceMember, formation: str) -> None:
        vehicles = count(1)
        for one in unit.members:
            what = _("hero") if one.line.kind == "hero" else _("transport")
            number = f" {next(vehicles)}" if one.line.count > 1 else ""
            self._assign(one, formation, f"{unit.label} {what}{number}")

    def _assign(self, member: ForceMember, formation: str, usual: str) -> None:
        if member.name and self._names[folded(member.name)] == 1:
            member.label = " ".join(member.name.split())
            return
        label = wanted = " ".join((f"{formation}, {member.name}" if member.name else usual).split())
        while self._taken[folded(label)]:
            self._taken[folded(wanted)] += 1
            label = f"{wanted} ({self._taken[folded(wanted)]})"
        self._taken[folded(label)] = 1
        member.label = label
