"""What each of a unit's choices costs in an army builder. Every figure is a force line's price."""

from collections.abc import Sequence

from gkdsl.games.gear_krieg.cards.options import Argument, together
from gkdsl.games.gear_krieg.forces.quotes import quote
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.interface import Scope
from gkdsl.model import surcharges
from gkdsl.model.army_list import Choice, Pick


class Tariff:
    """A choice is offered only if its price is known whatever else is taken."""

    def __init__(self, unit: Costed, plain: int, scope: Scope) -> None:
        self._unit, self._scope, self._plain = unit, scope, plain
        self._names: dict[Pick, str] = {}
        self._flat: dict[Pick, surcharges.Price] = {}
        self._lines: dict[surcharges.Combination, Sequence[Argument]] = {(): ()}
        self._totals: dict[surcharges.Combination, int] = {(): plain}

    def multiply_by(self, alternatives: Sequence[Argument], usual: Pick | None = None) -> None:
        """At most one of these is taken, and its price rests on the choices before it.

        `usual` is the one that the unit has already.
        """
        before = self._lines
        self._lines = {(*picks, None): line for picks, line in before.items()}
        self._totals = {(*picks, None): total for picks, total in self._totals.items()}
        for one in alternatives:
            if one.pick == usual:
                self.add([one])
                continue
            lines = {(*picks, one.pick): [*line, one] for picks, line in before.items()}
            quoted = ((picks, self._quote(line)) for picks, line in lines.items())
            known = {picks: total for picks, total in quoted if total is not None}
            if len(known) == len(lines):
                self._names[one.pick] = one.name
                self._lines |= lines
                self._totals |= known

    def add(self, arguments: Sequence[Argument]) -> None:
        """Each of these costs the same whatever else is taken."""
        for one in arguments:
            if (total := self._quote([one])) is not None:
                self._names[one.pick] = one.name
                self._flat[one.pick] = surcharges.Price(total - self._plain, [])

    def _quote(self, line: Sequence[Argument]) -> int | None:
        return quote(self._unit, self._scope, **together(line))

    def choices(self) -> dict[Pick, Choice]:
        prices = surcharges.prices(self._totals) | self._flat
        return {pick: Choice(pick[1], name, *prices[pick]) for pick, name in self._names.items()}
