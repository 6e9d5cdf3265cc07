"""`<game>-reference.pdf`: the game's tables as a quick reference sheet."""

import re
from itertools import pairwise

from gkdsl.emit.job import Job
from gkdsl.emit.print import pdf
from gkdsl.model.card import BLANK, Banner, Block, Grid, Heading, Sheet
from gkdsl.model.numbers import decimal
from gkdsl.model.wording import titled
from gkdsl.rules import procedures
from gkdsl.rules.table import Column, Row, Table

_COLOR = "#39434d"
# A column with longer text than this wraps.
_SHORT_TEXT = 14
_SHORT_WORD = 4
_ID = re.compile(r"[a-z_]+")


def emit(job: Job) -> dict[str, bytes]:
    rules = job.catalog.rules
    printed = [table for table in rules.tables() if table.on_sheet and not table.alternative]
    order = [*job.game.sections, *sorted({table.section for table in printed})]
    blocks: list[Block] = []
    sources: set[str] = set()
    for section in dict.fromkeys(order):
        in_force = (rules.table(table.id) for table in printed if table.section == section)
        scaled = (_at_scale(table, job.layout.scale) for table in in_force)
        tables = sorted((table for table in scaled if table.rows), key=lambda table: table.order)
        blocks += [Banner(section), *map(_grid, tables)] if tables else []
        sources.update(name for table in tables for name in table.source.split("; "))
    title = f"{job.game.title}: quick reference"
    sheet = Sheet(title, f"From: {'; '.join(sorted(sources))}", _COLOR, blocks, columns=2)
    job.check_glyphs([(sheet, "")])
    return {f"{job.game.id}-reference.pdf": pdf.document(job, pdf.PrintDeck([sheet]))}


def _at_scale(table: Table, wanted: str | None) -> Table:
    if not (scale := procedures.scale_of(table, wanted)):
        return table
    rows = tuple(row for row in table.rows if row["scale"] in (None, scale))
    return table._replace(title=f"{table.title}, at {scale} scale", rows=rows)


def _grid(table: Table) -> Grid:
    band = table.band
    # A band's two limits print as one column, and an id that programs use prints not at all.
    merged = band.low if band and band.low != band.high else None
    headings, columns = [], []
    for index, column in enumerate(c for c in table.columns if c.name != merged and c.printed):
        cells, is_text = [_cell(row, column, table) for row in table.rows], column.type == "text"
        if band and column.name in band.per:
            cells[1:] = ["" if cell == above else cell for above, cell in pairwise(cells)]
        strong = column.type == "modifier" or bool(band and column.name == band.high)
        strong |= table.is_procedure and not index
        headings.append(Heading(column.label, is_text and _wraps(cells), strong, left=is_text))
        are_ids = is_text and all(map(_ID.fullmatch, cells))
        columns.append([titled(cell) for cell in cells] if are_ids else cells)
    return Grid(headings, list(zip(*columns, strict=True)), table.title, table.notes)


def _wraps(cells: list[str]) -> bool:
    """Whether a column's text is long. One long word does not count, as wrapping would break it."""
    word = max((len(word) for cell in cells for word in cell.split()), default=0)
    return max(map(len, cells)) > max(_SHORT_TEXT, min(word, _SHORT_TEXT) + _SHORT_WORD)


def _cell(row: Row, column: Column, table: Table) -> str:
    value, band = row[column.name], table.band
    if column.name in row["unknown"]:
        return BLANK
    if band and column.name == band.high:
        low = row[band.low] if band.low else None
        if value is None:
            return "more" if low is None else f"{low}+"
        return decimal(value, 4) if low in (None, value) else f"{low}–{value}"
    if value is None:
        return "–"
    if column.type == "flag":
        return "yes" if value else "–"
    if column.type == "text":
        return str(value)
    return procedures.figure_text(value, column.type == "modifier")
