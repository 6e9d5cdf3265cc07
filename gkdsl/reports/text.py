"""Draws any report, or a scenario's or a campaign's sheet, as text for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from gkdsl.model.card import BLANK, Facts, Grid, Prose, Sheet
from gkdsl.reports import model
from gkdsl.reports.diagnostics import printable

_INDENT = "  "
_WIDEST_COLUMN = 48


def aligned(rows: Iterable[Sequence[str]], right: Sequence[int] = ()) -> Iterator[str]:
    """Rows as lines in columns. `right` are the columns of figures. No cell is cut or wrapped."""
    from rich.cells import cell_len

    cells = [list(map(printable, row)) for row in rows]
    widths = [min(_WIDEST_COLUMN, max(map(cell_len, one))) for one in zip(*cells, strict=True)]
    for row in cells:
        spaces = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = (spaces[n] + c if n in right else c + spaces[n] for n, c in enumerate(row))
        yield "  ".join(padded).rstrip()


def report_lines(report: model.Report) -> Iterator[str]:
    parts = [list(_lines(section)) for section in report.sections]
    if summary := report.summary:
        title = [summary.title] if summary.title else []
        parts.append(title + [line for block in summary.blocks for line in _lines(block)])
    for number, lines in enumerate(filter(None, parts)):
        if number:
            yield ""
        yield from lines


def _lines(block: model.ReportBlock) -> Iterator[str]:
    match block:
        case model.Paragraph(text):
            yield _plain(text)
        case model.Bullets(items):
            yield from (_INDENT + _plain(item) for item in items)
        case model.Preformatted(lines):
            yield from lines
        case model.FactList(facts):
            yield from aligned(line for fact in facts for line in _row_lines(*fact))
        case model.ReportTable():
            yield from _table_lines(block)
        case model.ReportSection(title, blocks):
            if title:
                yield title
            indent = _INDENT if title else ""
            yield from (indent + line for inner in blocks for line in _lines(inner))


def _table_lines(table: model.ReportTable) -> Iterator[str]:
    is_a_comparison = any(row.differs is not None for row in table.rows)
    rows: list[list[str]] = []
    lead: list[str] = []  # the cells that come before a row's own
    above: tuple[str, ...] = ()
    for row in table.rows:
        lead = [
            "" if row.group[: n + 1] == above[: n + 1] else label
            for n, label in enumerate(row.group)
        ]
        if is_a_comparison:
            lead.append("*" if row.differs else "")
        rows += _row_lines(*lead, *row.cells, row.note)
        above = row.group
    headings = [_plain(column.heading) for column in table.columns]
    if any(headings):
        rows.insert(0, [*("" for _ in lead), *headings, _plain(table.note_heading)])
    right = [n for n, column in enumerate(table.columns, len(lead)) if column.numeric]
    yield from aligned(rows, right)
    if any(row.differs for row in table.rows):
        yield from ["", "* differs"]


def _row_lines(*cells: model.RichText) -> list[list[str]]:
    """One row, as a line of cells for each line of its tallest cell."""
    stacks = (cell.lines if isinstance(cell, model.Multiline) else [cell] for cell in cells)
    return [list(map(_plain, line)) for line in zip_longest(*stacks, fillvalue="")]


def _plain(text: model.RichText) -> str:
    match text:
        case str():
            return text
        case model.UnitLink():
            return text.label or text.unit.id
        case model.Badge():
            return text.text
        case model.Wording():
            return text.terminal
        case model.Multiline():
            return ", ".join(map(_plain, text.lines))
        case tuple():
            return "".join(map(_plain, text))


def _without_blanks(text: str) -> str:
    return text.replace(BLANK, "?")


def sheet_lines(sheet: Sheet) -> Iterator[str]:
    yield _without_blanks(f"{sheet.title}: {sheet.subtitle}")
    for block in sheet.blocks:
        if isinstance(block, (Grid, Prose)):
            yield from ["", *filter(None, [block.title])]
        yield from (_INDENT + line for line in _sheet_block_lines(block))


def _sheet_block_lines(block: object) -> Iterator[str]:
    if isinstance(block, Grid):
        rows = [[heading.label for heading in block.headings], *block.rows]
        figures = [number for number, heading in enumerate(block.headings) if not heading.wide]
        yield from aligned(([*map(_without_blanks, row)] for row in rows), figures)
        yield from (*block.notes, *block.source_notes)
    elif isinstance(block, Prose):
        yield from (_without_blanks(f"{one.label} {one.value}") for one in block.paragraphs)
    elif isinstance(block, Facts):
        yield from aligned([one.label, _without_blanks(one.value)] for one in block.facts)
