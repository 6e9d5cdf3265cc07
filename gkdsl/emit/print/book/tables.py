"""The book's tables of weapons and other parts, and its common rules, for `book_tables.typ`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gkdsl.emit.print.book.nations import COMMON_RULES, BookNote, as_notes
from gkdsl.emit.print.book.plan import BookPlan, anchor, paragraphs
from gkdsl.model.card import Block, Grid, Heading, Prose
from gkdsl.model.unit import Unit
from gkdsl.model.wording import alphabetical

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


class RulesSection(NamedTuple):
    anchor: str
    title: str
    notes: list[BookNote]


class TablesPart(NamedTuple):
    sections: list[PartsTable | RulesSection]
    anchor: str = "tables"
    title: str = "Tables"


def sections(plan: BookPlan) -> Iterator[PartsTable | RulesSection]:
    yield from (_table(plan, units) for units in plan.by_kind(plan.in_tables).values())
    if plan.common_rules:
        rules = sorted(plan.common_rules, key=lambda rule: (alphabetical(rule.label), rule))
        yield RulesSection(COMMON_RULES, "Common rules", list(as_notes([Prose(rules)])))
    if plan.common_backs:
        blocks = _without_repeats([block for back in plan.common_backs for block in back])
        yield RulesSection("backs", "On the cards' backs", list(as_notes(blocks)))


def _without_repeats(blocks: Sequence[Block]) -> list[Block]:
    """Each block once, and no chart whose rows are all in a larger one."""
    distinct = list({repr(block): block for block in blocks}.values())
    charts = [set(map(tuple, one.rows)) for one in distinct if isinstance(one, Grid)]
    return [
        one
        for one in distinct
        if not (isinstance(one, Grid) and any(set(map(tuple, one.rows)) < rows for rows in charts))
    ]


def _table(plan: BookPlan, units: Sequence[Unit]) -> PartsTable:
    job, kind = plan.job, units[0].kind
    grid = job.game.parts_table(units, job.catalog, job.layout.distances) or Grid(
        [Heading("Name", wide=True, strong=True)], [[unit.name] for unit in units]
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
        remarks.append("House designs." if len(units) > 1 else "A house design.")
    elif any(row.dagger for row in rows):
        remarks.append(f"{_HOUSE_DESIGN} A house design.")
    if sources := sorted({unit.source for unit in units if unit.source}):
        remarks.append(f"From: {'; '.join(sources)}")
    headings = [grid.headings[n] for n in used]
    return PartsTable(f"table-{kind}", plan.plural(kind), headings, rows, remarks)
