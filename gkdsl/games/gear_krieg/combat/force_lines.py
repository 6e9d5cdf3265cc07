"""A force as a flat list of what it buys, with the units that it fields alike counted together."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.games.gear_krieg.forces.fielding import Fielded
from gkdsl.games.gear_krieg.forces.force import Force, Roster
from gkdsl.games.gear_krieg.parts.quality import USUAL, Quality
from gkdsl.games.interface import Scope
from gkdsl.model.cost import Basis
from gkdsl.model.numbers import known_sum, signed
from gkdsl.model.unit import Unit


class Bought(NamedTuple):
    unit: Unit
    price: int | None
    basis: Basis
    options: tuple[str, ...] = ()
    quality: Quality | None = None
    hero: str | None = None
    has_ap: bool = False


def flattened(force: Force, scope: Scope) -> Counter[Bought]:
    """A transport has a line of its own. A hero is counted with the unit that he joins."""
    # A roster that is nested many times over is counted only once.
    counted: dict[int, Counter[Bought]] = {}
    # Infantry is built afresh for each line, so equal lines do not hold the same unit.
    alike: dict[tuple[object, ...], Bought] = {}

    def count(roster: Roster) -> Counter[Bought]:
        if id(roster) in counted:
            return counted[id(roster)]
        found = counted[id(roster)] = Counter[Bought]()
        for number, line in enumerate(roster.units):
            inner = roster.inner.get(number)
            for one, times in count(inner).items() if inner else _parts(line):
                found[alike.setdefault((one.unit.record.key, *one[1:]), one)] += times * line.count
        for item in roster.support:
            if item.kind and item.id:
                unit = scope.unit((item.kind, item.id), Unit)
                found[Bought(unit, item.each, item.basis)] += item.count
        return found

    return count(force.roster)


def _parts(line: Fielded) -> Iterator[tuple[Bought, int]]:
    parts = list(line.parts or [line])
    carrier = parts.pop() if line.transport else None
    if unit := parts[0].unit:
        yield _bought(parts[0], unit, known_sum([part.each for part in parts])), 1
    if carrier and carrier.unit:
        yield _bought(carrier, carrier.unit, carrier.each), carrier.count


def _bought(line: Fielded, unit: Unit, price: int | None) -> Bought:
    options = (
        line.quality if line.quality != USUAL else None,
        f"morale {signed(line.morale)}" if line.morale else None,
        f"with {line.hero}" if line.hero else None,
        "AP" if line.ap else None,
        "camouflage" if line.camouflage else None,
        "combat drugs" if line.combat_drugs else None,
    )
    words = tuple(filter(None, options))
    return Bought(unit, price, line.basis, words, line.quality, line.hero, line.ap)
