"""Help for a designer: a unit's derived figures, and how it moves."""

from collections.abc import Iterator, Sequence

from gkdsl.games.interface import DesignHelp
from gkdsl.games.krieg_ist_mist.formations import Formation
from gkdsl.games.krieg_ist_mist.stands import Stand
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted


class KriegIstMistDesign(DesignHelp):
    def derived_figures(self, unit: Unit) -> Iterator[tuple[str, str]]:
        if isinstance(unit, Stand) and (moves := unit.moves):
            yield "troop_type", f"road {moves.road}, open {moves.open}, bad {moves.bad_going} mm"
        if isinstance(unit, Formation) and unit.totals.stands:
            field = "formations" if unit.formations else "stands"
            yield field, f"{counted(unit.totals.stands, 'stand')} in all"

    def moves(self, unit: Unit) -> Sequence[str]:
        return [unit.troop_type] if isinstance(unit, Stand) and unit.troop_type else []
