"""What every game does alike in making a book's tables of parts."""

from collections.abc import Sequence

from gkdsl.model.card import Grid, Heading
from gkdsl.model.unit import Unit

NAME = Heading("Name", wide=True, strong=True)
Row = dict[Heading, str]


def grid(rows: Sequence[Row], notes: Sequence[str] = ()) -> Grid:
    """The fullest row gives the columns their order."""
    fullest_first = sorted(rows, key=len, reverse=True)
    headings = list(dict.fromkeys(heading for row in fullest_first for heading in row))
    return Grid(
        headings, [[row.get(heading, "") for heading in headings] for row in rows], "", notes
    )


def written(unit: Unit, field: str, words: str) -> str:
    """A field that is left out is an empty cell, where a `?` is a line to write on."""
    return words if field in unit.record else ""
