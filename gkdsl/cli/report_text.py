"""Draws any report as text for a terminal."""

from collections.abc import Iterator
from itertools import zip_longest

from gkdsl.cli import console
from gkdsl.model.diagnostic import Problems
from gkdsl.reports.model import (
    Badge,
    Bullets,
    FactList,
    Multiline,
    Paragraph,
    Preformatted,
    Report,
    Reportable,
    ReportBlock,
    ReportSection,
    ReportTable,
    RichText,
    UnitLink,
    Wording,
)

_INDENT = "  "


def print_result(result: Reportable, problems: Problems, as_json: bool) -> None:
    if as_json:
        console.answer(result.data(), problems)
        return
    report = result.report()
    if report.summary:
        # The summary must be the last thing on the screen.
        console.show(problems)
    print_report(report)


def print_report(report: Report) -> None:
    parts = [list(_lines(section)) for section in report.sections]
    if summary := report.summary:
        title = [summary.title] if summary.title else []
        parts.append(title + [line for block in summary.blocks for line in _lines(block)])
    for number, lines in enumerate(filter(None, parts)):
        if number:
            console.say("")
        console.say(*lines)


def _lines(block: ReportBlock) -> Iterator[str]:
    match block:
        case Paragraph(text):
            yield _plain(text)
        case Bullets(items):
            yield from (_INDENT + _plain(item) for item in items)
        case Preformatted(lines):
            yield from lines
        case FactList(facts):
            yield from console.aligned(line for fact in facts for line in _row_lines(*fact))
        case ReportTable():
            yield from _table_lines(block)
        case ReportSection(title, blocks):
            if title:
                yield title
            indent = _INDENT if title else ""
            yield from (indent + line for inner in blocks for line in _lines(inner))


def _table_lines(table: ReportTable) -> Iterator[str]:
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
    yield from console.aligned(rows, right)
    if any(row.differs for row in table.rows):
        yield from ["", "* differs"]


def _row_lines(*cells: RichText) -> list[list[str]]:
    """One row, as a line of cells for each line of its tallest cell."""
    stacks = (cell.lines if isinstance(cell, Multiline) else [cell] for cell in cells)
    return [list(map(_plain, line)) for line in zip_longest(*stacks, fillvalue="")]


def _plain(text: RichText) -> str:
    match text:
        case str():
            return text
        case UnitLink():
            return text.label or text.unit.id
        case Badge():
            return text.text
        case Wording():
            return text.terminal
        case Multiline():
            return ", ".join(map(_plain, text.lines))
        case tuple():
            return "".join(map(_plain, text))
