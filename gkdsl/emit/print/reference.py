"""`<game>-reference.pdf`: the game's tables as a quick reference, with the turn first."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from operator import itemgetter

from gkdsl.emit.job import Job
from gkdsl.emit.print import pdf
from gkdsl.model.card import BLANK, Banner, Block, Grid, Heading, Prose, Sheet, Stat
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import did_you_mean
from gkdsl.model.numbers import decimal
from gkdsl.model.wording import quoted, titled
from gkdsl.rules import procedures
from gkdsl.rules.rulebook import Rulebook, bundled_names
from gkdsl.rules.table import Column, Row, Table

_COLOR = "#39434d"
_FIRST_SHEET = "first_sheet"
_LETTERS_ACROSS = 70  # one of a page's two columns
_STEP_AND_RULE = 2
# A column with longer text than this wraps.
_SHORT_TEXT = 14
_SHORT_WORD = 4
_ID = re.compile(r"[a-z_]+")


def emit(job: Job) -> dict[str, bytes]:
    rules, asked = job.catalog.rules, job.layout.scale
    listed = [table for table in rules.tables() if table.on_sheet and not table.alternative]
    scaled = {table.id: _at_scale(rules.table(table.id), asked) for table in listed}
    printed = {name: table for name, table in scaled.items() if table.rows}
    sources = {name for table in printed.values() for name in table.source.split("; ")}
    title, subtitle = f"{job.game.title}: quick reference", f"From: {'; '.join(sorted(sources))}"
    plan = [row for row in _plan(rules) if row["table"] in printed]
    scales = (procedures.scale_of(printed[row["table"]], asked) for row in plan)
    if scale := next(filter(None, scales), None):
        subtitle = f"A turn at {scale} scale. {subtitle}"
    plan = [row for row in plan if row["scale"] in (None, scale or asked)]
    pages = [_page(rows, printed) for _, rows in groupby(plan, itemgetter("page"))]
    rest = printed.keys() - {row["table"] for row in plan}
    blocks: list[Block] = []
    for section in dict.fromkeys([*job.game.sections, *sorted(t.section for t in listed)]):
        tables = [printed[t.id] for t in listed if t.section == section and t.id in rest]
        blocks += [Banner(section)] if tables else []
        for table in sorted(tables, key=lambda table: table.order):
            grid, scale = _grid(table), procedures.scale_of(table, asked)
            blocks.append(grid._replace(title=f"{grid.title}, at {scale} scale") if scale else grid)
    first, *others = *pages, blocks
    sheets = [Sheet(title, subtitle, _COLOR, first, columns=2)]
    sheets += [Sheet("", "", _COLOR, page, columns=2) for page in others if page]
    job.check_glyphs((sheet, "") for sheet in sheets)
    return {f"{job.game.id}-reference.pdf": pdf.document(job, pdf.PrintDeck(sheets))}


def _at_scale(table: Table, wanted: str | None) -> Table:
    if not (scale := procedures.scale_of(table, wanted)):
        return table
    return table._replace(rows=tuple(row for row in table.rows if row["scale"] in (None, scale)))


def _plan(rules: Rulebook) -> Sequence[Row]:
    """The tables that open the sheet, each with its page and heading, if the game lists any."""
    if _FIRST_SHEET not in bundled_names(rules.game):
        return ()
    plan, names = rules.table(_FIRST_SHEET), [t.id for t in rules.tables() if not t.alternative]
    for name in (row["table"] or "" for row in plan.rows):
        if name not in names:
            message = f"The first sheet cannot print a table called {quoted(name)}."
            raise DiagnosticError("bad-row", message, plan.place, did_you_mean(name, names))
    return plan.rows


def _page(plan: Iterable[Row], printed: Mapping[str, Table]) -> list[Block]:
    """A page to play from, which is set as tightly as its tables allow."""
    blocks: list[Block] = []
    for heading, rows in groupby(plan, itemgetter("heading")):
        blocks += [Banner(heading)] if heading else []
        for table in (printed[row["table"]] for row in rows):
            grid = _grid(table._replace(title="") if table.title == heading else table, lost="?")
            if table.is_procedure and len(grid.headings) == _STEP_AND_RULE:
                steps = [Stat(f"{step}:", rule) for step, rule in grid.rows]
                blocks.append(Prose([*steps, *(Stat("", n) for n in grid.notes)], grid.title))
            else:
                blocks.append(_on_its_side(grid))
    return blocks


def _on_its_side(grid: Grid) -> Grid:
    """The grid with its rows as columns, if it is then shorter and still fits."""
    lines = [[heading.label for heading in grid.headings], *grid.rows]
    width = sum(max(map(len, line), default=0) + 1 for line in lines)
    if width > _LETTERS_ACROSS or not 1 < len(grid.headings) < len(lines):
        return grid
    (corner, *labels), *rows = zip(*lines, strict=True)
    headings = [Heading(corner, left=True), *map(Heading, labels)]
    return grid._replace(headings=headings, rows=rows)


def _grid(table: Table, lost: str = BLANK) -> Grid:
    band = table.band
    # A band's two limits print as one column, and an id that programs use prints not at all.
    merged = band.low if band and band.low != band.high else None
    headings, columns = [], []
    for index, column in enumerate(c for c in table.columns if c.name != merged and c.printed):
        cells = [
            lost if column.name in r["unknown"] else _cell(r, column, table) for r in table.rows
        ]
        is_text = column.type == "text"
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
