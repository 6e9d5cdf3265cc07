"""Separates a table's records from what only stands among them: titles, headings and footnotes."""

import re

from gkdsl.importing.cells.contents import cleaned, is_nothing
from gkdsl.importing.cells.remarks import UNIT, is_a_footnote
from gkdsl.importing.files.worksheet import Raw, filled, one_line
from gkdsl.importing.layout.columns import SheetColumn
from gkdsl.importing.layout.headers import plain
from gkdsl.importing.layout.sheet_kinds import Table
from gkdsl.importing.rows import Row
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.shape import ItemShape, Kind, ListShape
from gkdsl.model.wording import choices, quoted
from gkdsl.syntax.spelling import is_id

_IN_A_UNIT = re.compile(rf"(?:\bin |\bare |[(\[=:] ?)({UNIT})(?![\w/-])")
_DITTO = ('"', "”", "〃")
_TOTAL = re.compile(r"((grand |sub-?)?totals?|averages?|sum):?", re.IGNORECASE)


def rows(table: Table, asides: list[str], problems: Reporter) -> list[Row]:
    """Those that are records or lines. A heading goes with the next, and the rest to `asides`."""
    _, sheet, header, columns = table
    beyond = [column for column in columns if column.number >= len(sheet.rows[header])]
    waiting: list[str] = []
    found: list[Row] = []
    for number, cells in enumerate(sheet.rows):
        row = Row(sheet, number, columns, problems)
        is_above = number < header and bool(filled(cells))
        if not is_above and all(plain(str(v)[:100]) == plain(c.header) for c, v in row.cells()):
            continue
        if (
            found
            and not waiting
            and not is_above
            and (more := _continuation(row, found[-1], table))
        ):
            _join(found[-1], more)
        elif is_above or _is_an_aside(row, table):
            (asides if is_above else waiting).append(
                text := ", ".join(text for _, text in filled(cells))
            )
            message = f"{quoted(text)} is taken for a heading or a footnote, and kept as a comment."
            hint = "The rows around it take nothing from it. If it is a record, give it a figure."
            if units := [*dict.fromkeys(_IN_A_UNIT.findall(text.lower()))]:
                hint = f"No figure is read in {choices(units)} for that. Put each unit in a header."
            is_harmless = is_above and not units
            say = problems.note if is_harmless else problems.warn
            say("skipped-row", message, row.place(), "" if is_harmless else hint)
        elif sheet.is_text and any(row.cells(beyond)):
            asides.append(", ".join(map(one_line, cells)))
            message = "This row has more cells than the header."
            hint = "A cell that has a comma in it needs quotes around it."
            problems.error("bad-sheet", message, row.place(), hint)
        else:
            row.above, waiting = tuple(waiting), []
            found.append(row)
    asides += waiting
    return found


def _continuation(row: Row, above: Row, table: Table) -> list[tuple[SheetColumn, Raw]]:
    """Its own cells, if the row only adds to the lists of the record above, as a second weapon."""
    if not isinstance(table.of, Kind):
        return []
    lists, own = 0, []
    merged = () if row.sheet.origin else row.sheet.merged
    for column, cell in row.cells():
        name = column.meaning.fields[0] if column.meaning else ""
        shape = table.of.fields.get(name)
        if (row.number, column.number) in merged:
            continue
        if name in ("name", "id"):
            if cell not in _DITTO and [*above.cells([column])] != [(column, cell)]:
                return []
            continue
        if isinstance(shape, ListShape) and _may_run_on(shape) and not is_a_footnote(str(cell)):
            lists += 1
        elif name or not column.header:
            return []
        own.append((column, cell))
    return own if lists else []


def _may_run_on(shape: ListShape) -> bool:
    """A bare word from any other list, such as a nation, may be a heading for the rows below."""
    return isinstance(shape.entry, ItemShape) and (not shape.unique or bool(shape.entry.takes))


def _join(row: Row, more: list[tuple[SheetColumn, Raw]]) -> None:
    raw = [*row.raw, *[""] * (row.columns[-1].number + 1 - len(row.raw))]
    for column, cell in more:
        old = cleaned(raw[column.number], row.sheet.is_text)
        raw[column.number] = cell if old == "" or is_nothing(old) else f"{old}\n{cell}"
    row.raw = raw


def _is_an_aside(row: Row, table: Table) -> bool:
    (_, first), *others = row.cells()
    if any(is_id(str(id_)) for _, id_ in row.cells(row.columns_for("id"))):
        return False
    if _TOTAL.fullmatch(str(first)):
        return True
    # A footnote's own commas may have spread it over a few cells.
    if is_a_footnote(str(first)) and not any(str(cell)[0] in "0123456789-" for _, cell in others):
        return True
    # A name alone is enough for a line, and for a record that needs no figures.
    needs_more = isinstance(table.of, Kind) and bool(table.of.required)
    return needs_more and not others and len(row.columns) > 2
