"""Each army's sheet of order cards."""

from collections.abc import Iterator, Sequence

from gkdsl.games.interface import Scope
from gkdsl.games.krieg_ist_mist.formations import Formation
from gkdsl.games.units import color_of
from gkdsl.model.card import Piece
from gkdsl.model.unit import Nation, Unit

# Forty of them fill one sheet of either paper.
_SIZE = (38.0, 33.0)
_COLOR = "#39434d"


def order_cards(units: Sequence[Unit], scope: Scope) -> list[Piece]:
    """An army is a formation that is in none of the others. With no army, a sheet is nobody's."""
    formations = [unit for unit in units if isinstance(unit, Formation)]
    inside = {line.id for formation in formations for line in formation.formations}
    armies = [formation for formation in formations if formation.id not in inside]
    return [card for army in armies for card in _sheet(army, scope)] or [*_sheet(None, scope)]


def _sheet(army: Formation | None, scope: Scope) -> Iterator[Piece]:
    """The arrow is ours: it points to the top of the card, and the player turns the card."""
    nations = [scope.unit(("nation", id_), Nation) for id_ in army.nations] if army else []
    for number, row in enumerate(scope.rules.table("order_cards").rows, 1):
        for copy in range(row["count"] or 0):
            yield Piece(
                f"order-{number}-{copy + 1}",
                row["type"] or "",
                row["effect"] or "",
                color_of(nations) if nations else _COLOR,
                _SIZE,
                "arrow" if row["arrow"] else "",
                owner=army.name if army else "",
            )
