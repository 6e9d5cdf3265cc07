"""A formation as an army: its tree, and the formations that it fields."""

from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.games.interface import Scope
from gkdsl.games.krieg_ist_mist.formations import Formation, Line
from gkdsl.games.nesting import may_contain
from gkdsl.model.card import or_blank
from gkdsl.model.organisation import Branch
from gkdsl.model.wording import counted


class Fielded(NamedTuple):
    formation: Formation
    number: tuple[int, ...]  # its place in each formation above it. The army's is empty.
    above: str  # the name of the one that it is in

    @property
    def numeral(self) -> str:
        return ".".join(map(str, self.number))


def each_fielded(outer: Fielded, scope: Scope) -> Iterator[Fielded]:
    """A formation, and then every one in it. `2 x squadron` gives two."""
    yield outer
    formation = outer.formation
    lines = (line for line in formation.formations for _ in range(line.count))
    for number, line in enumerate(lines, 1):
        if inner := _inner(formation, line, scope):
            yield from each_fielded(Fielded(inner, (*outer.number, number), formation.name), scope)


def _inner(outer: Formation, line: Line, scope: Scope) -> Formation | None:
    if line.id and may_contain(outer.record.key, "formations", line.id, scope):
        return scope.unit(("formation", line.id), Formation)
    return None


def organisation(scope: Scope, id_: str) -> Branch:
    """Ask through `scope.once`, so that a formation that many others have is walked once."""
    formation = scope.unit(("formation", id_), Formation)
    branches = [
        Branch(("stand", line.id) if line.id else None, or_blank(line.name), line.count, "")
        for line in formation.stands
    ]
    for line in formation.formations:
        inner = _inner(formation, line, scope)
        one = scope.once(organisation, inner.id) if inner else None
        one = one or Branch(None, or_blank(line.name), 1, "")
        each = f"each {one.remarks}" if line.count > 1 and one.remarks else one.remarks
        branches.append(one._replace(times=line.count, remarks=each))
    return Branch(formation.record.key, formation.name, 1, "", _remarks(formation), (*branches,))


def _remarks(formation: Formation) -> str:
    totals, morale = formation.totals, formation.morale
    figures = ((totals.stands, "stand"), (totals.cards, "order card"))
    words = [counted(count, noun) for count, noun in figures if count]
    if morale:
        words.append(f"morale {or_blank(morale.first)}/{or_blank(morale.second)}")
    return ", ".join(words)
