"""The book's tables of weapons and other parts, for `book_tables.typ`."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.emit.print.book.plan import BookPlan, anchor, paragraphs
from gkdsl.model.card import Grid, Heading
from gkdsl.model.language import _, named
from gkdsl.model.unit import Unit

_HOUSE_DESIGN = "†"


class PartsRow(NamedTuple):
    anchor: str
    dagger: str
    cells: list[str]
    notes: list[str]
    lore: list[str]


class PartsTable(NamedTuple):
    anchor: str
    title: str
    headings: list[Heading]
    rows: list[PartsRow]
    remarks: list[str]


def parts_tables(plan: BookPlan) -> list[PartsTable]:
    return [_table(plan, units) for units in plan.by_kind(plan.in_tables).values()]


def _table(plan: BookPlan, units: Sequence[Unit]) -> PartsTable:
    job, kind = plan.job, units[0].kind
    grid = job.game.parts_table(units, job.catalog, job.layout.distances) or Grid(
        [Heading(_("Name"), wide=True, strong=True)], [[named(unit.name)] for unit in units]
    )
    # A column that no row has a use for only takes room.
    used = [n for n in range(len(grid.headings)) if any(row[n] for row in grid.rows)]
    all_house_designs = all(unit.house_design for unit in units)
    rows = []
    for unit, row in zip(units, grid.rows, strict=True):
        job.check_glyphs([(row, unit.record.span)])
        dagger = _HOUSE_DESIGN if unit.house_design and not all_house_designs else ""
        texts = paragraphs(unit.notes), paragraphs(unit.lore)
        rows.append(PartsRow(anchor(unit.record.key), dagger, [row[n] for n in used], *texts))
    remarks = [*grid.notes]
    if all_house_designs:
        remarks.append(_("House designs.") if len(units) > 1 else _("A house design."))
    elif any(row.dagger for row in rows):
        remarks.append(f"{_HOUSE_DESIGN} " + _("A house design."))
    if sources := sorted({unit.source for unit in units if unit.source}):
        remarks.append(_("From: {sources}", sources="; ".join(sources)))
    headings = [grid.headings[n] for n in used]
    return PartsTable(f"table-{kind}", plan.plural(kind), headings, rows, remarks)
