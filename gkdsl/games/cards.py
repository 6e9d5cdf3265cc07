"""The frame of a card and a book's table of parts, for games that need no more than that."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gkdsl.games.interface import Scope
from gkdsl.games.units import color_of, origin_words, provenance, unit_fields
from gkdsl.model.card import Block, Card, Grid, Heading, Prose, Stat, with_unique_tracks
from gkdsl.model.language import _, named
from gkdsl.model.record import Record
from gkdsl.model.unit import Nation, Unit

Row = dict[Heading, str]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class National(Unit):
    nation: tuple[str | None, ...]
    image: str | None

    @property
    def nations(self) -> tuple[str, ...]:
        return tuple(filter(None, self.nation))


def national_fields(record: Record) -> dict[str, Any]:
    nation = (record.text("nation"),) if "nation" in record else ()
    return {**unit_fields(record), "nation": nation, "image": record.text("image")}


def national_card(
    unit: National, role: str, blocks: Sequence[Block], legend: Sequence[str], scope: Scope
) -> Card:
    nations = [scope.unit(("nation", id_), Nation) for id_ in unit.nations]
    notes = [Prose([Stat(_("Notes"), _(unit.notes))])] if unit.notes else []
    return Card(
        id=unit.id,
        title=named(unit.name),
        subtitle=" · ".join(
            [*(named(nation.name) for nation in nations), role, *origin_words(unit)]
        ),
        color=color_of(nations),
        badge=None,
        blocks=[*with_unique_tracks(blocks), *notes],
        footer=" · ".join(filter(None, [*legend, provenance(unit)])),
        short_footer=legend[0] if legend else "",
    )


def name_cell(unit: Unit) -> Row:
    return {Heading(_("Name"), wide=True, strong=True): named(unit.name)}


def grid(rows: Sequence[Row], notes: Sequence[str] = ()) -> Grid:
    """A table of rows. The fullest row gives the columns their order."""
    fullest_first = sorted(rows, key=len, reverse=True)
    headings = list(dict.fromkeys(heading for row in fullest_first for heading in row))
    cells = [[row.get(heading, "") for heading in headings] for row in rows]
    return Grid(headings, cells, notes=notes)


def written(unit: Unit, field: str, words: str) -> str:
    """A field's cell: empty if the field is left out, while a `?` is a line to write on."""
    return words if field in unit.record else ""
