"""Army lists as flat rows, which the JSON, the Python tables and the sheet `rosters` share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gkdsl.model.armies import RosterLine, UnitRoster
from gkdsl.model.army_builder import EXTRA
from gkdsl.model.card import BLANK
from gkdsl.model.cost import Basis
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.unit import Unit
from gkdsl.workspace.catalog import Catalog

Rows = list[dict[str, Any]]  # each with the keys of a `RosterRow` or a `PricedRosterRow`
# Once the rosters have this many in all, no further one is begun.
MAX_ROWS = 100_000


@dataclass(frozen=True)
class RosterRow:
    """One unit of an army list, in the `formation` that has this label. No two share a `label`.

    `id` and `kind` name its record, and are null for a `?`.
    """

    formation: str
    label: str | None
    id: str | None
    name: str
    kind: str | None
    count: int


@dataclass(frozen=True)
class PricedRosterRow(RosterRow):
    """One unit of an army list, or one line of support, in the `formation` that has this label.

    `id` and `kind` name its record, and are null for a `?`. `attached_to` is the `label` of the
    unit that it carries or leads. `tv` is that of all `count`, and the rows add up to the list's.
    A row with a `count` of 0 holds what a formation's printed price has over its units' prices.
    """

    quality: str | None
    options: str | None
    attached_to: str | None
    tv: int | None
    tv_basis: Basis
    option_ids: tuple[str, ...]


def unit_roster(army: Unit, catalog: Catalog) -> UnitRoster | None:
    """An army list's units, one by one. None if there are too many."""
    try:
        return catalog.game.armies.unit_roster(army, catalog)
    except DiagnosticError as error:
        if error.diagnostic.code != "limit":
            raise
        return None


def rosters(armies: Iterable[Unit], catalog: Catalog) -> dict[Unit, Rows | None]:
    """Each list's rows, or None for one that is past the limits."""
    found: dict[Unit, Rows | None] = {}
    total, row = 0, _priced_row if catalog.game.points else _row
    for army in armies:
        found[army] = None
        if total <= MAX_ROWS and (roster := unit_roster(army, catalog)):
            found[army] = rows = [row(one) for line in roster.units for one in (line, *line.joined)]
            total += len(rows)
    return found


def _row(line: RosterLine) -> dict[str, Any]:
    kind, id_ = line.key or (None, None)
    return {
        "formation": _text(line.formation),
        "label": _text(line.label) or None,
        "id": id_,
        "name": _text(line.name),
        "kind": kind,
        "count": 0 if line.is_difference else line.times,
    }


def _priced_row(line: RosterLine) -> dict[str, Any]:
    return _row(line) | {
        "quality": line.quality or None,
        "options": _text(line.options) or None,
        "attached_to": line.attached_to or None,
        "tv": None if line.each is None else line.times * line.each,
        "tv_basis": line.basis,
        "option_ids": [id_ if group == EXTRA else f"{group}:{id_}" for group, id_ in line.picks],
    }


def _text(printed: str) -> str:
    """A card's blank to fill in is a `?` in data."""
    return printed.replace(BLANK, "?")
