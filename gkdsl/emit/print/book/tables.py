"""The part of the book with what has no card: a table of each kind, such as weapons."""

from collections.abc import Iterator, Sequence
from typing import Any

from gkdsl.emit.job import Job
from gkdsl.emit.print.book.entries import COMMON_RULES, notes
from gkdsl.emit.print.book.plan import Plan, anchor, paragraphs
from gkdsl.model.card import Block, Grid, Heading, Prose
from gkdsl.model.unit import Unit
from gkdsl.model.wording import alphabetical
from gkdsl.typeset.typesetter import as_json

_HOUSE = "†"


def part(job: Job, plan: Plan) -> Iterator[dict[str, Any]]:
    sections = [_table(job, plan, units) for units in plan.by_kind(plan.tabled).values()]
    if plan.common_rules:
        rules = sorted(plan.common_rules, key=lambda rule: (alphabetical(rule.label), rule))
        common = list(notes([Prose(rules)]))
        sections.append({"anchor": COMMON_RULES, "title": "Common rules", "common": common})
    if plan.common_backs:
        common = list(notes(_fullest([block for back in plan.common_backs for block in back])))
        sections.append({"anchor": "backs", "title": "On the cards' backs", "common": common})
    if sections:
        yield {"type": "tables", "anchor": "tables", "title": "Tables", "sections": sections}


def _fullest(blocks: Sequence[Block]) -> list[Block]:
    """Some backs have only a part of a chart that others have whole."""
    unlike = list({repr(block): block for block in blocks}.values())
    charts = [set(map(tuple, one.rows)) for one in unlike if isinstance(one, Grid)]
    return [
        one
        for one in unlike
        if not (isinstance(one, Grid) and any(set(map(tuple, one.rows)) < rows for rows in charts))
    ]


def _table(job: Job, plan: Plan, units: Sequence[Unit]) -> dict[str, Any]:
    grid = job.game.parts_table(units, job.scope, job.layout.distances) or Grid(
        [Heading("Name", wide=True, strong=True)], [[unit.name] for unit in units]
    )
    printed = [(row, unit.record.span) for unit, row in zip(units, grid.rows, strict=True)]
    plan.check_glyphs(printed)
    # A column that no row has a use for only takes room.
    used = [n for n in range(len(grid.headings)) if any(row[n] for row in grid.rows)]
    house = [unit.house_design for unit in units]
    remarks = [*grid.notes]
    if all(house):
        remarks.append("House designs." if len(house) > 1 else "A house design.")
    elif any(house):
        remarks.append(f"{_HOUSE} A house design.")
    if sources := sorted({unit.source for unit in units if unit.source}):
        remarks.append(f"From: {'; '.join(sources)}")
    return {
        "anchor": f"table-{units[0].kind}",
        "title": plan.plural(units[0].kind),
        "headings": as_json([grid.headings[n] for n in used]),
        "rows": [
            {
                "anchor": anchor(unit.record.key),
                "mark": _HOUSE if unit.house_design and not all(house) else "",
                "cells": [row[n] for n in used],
                "notes": paragraphs(unit.notes),
                "lore": paragraphs(unit.lore),
            }
            for unit, row in zip(units, grid.rows, strict=True)
        ],
        "remarks": remarks,
    }
