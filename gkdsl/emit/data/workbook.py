"""`<game>.xlsx`: a worksheet for each kind, and one of the army lists' units."""

import io
from datetime import datetime

import xlsxwriter

from gkdsl.emit.data.sheet_rows import sheets
from gkdsl.emit.job import Job
from gkdsl.model.diagnostic import DiagnosticError

_MAX_CELL_LENGTH = 32767
_MAX_COLUMN_WIDTH = 45


def emit(job: Job) -> dict[str, bytes]:
    if not job.included:
        return job.nothing_for("xlsx")
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"in_memory": True}) as book:
        # A fixed date, so that equal sources give equal bytes.
        book.set_properties({"title": job.game.title, "created": datetime(2000, 1, 1)})
        header = book.add_format({"bold": True, "bg_color": "#39434d", "font_color": "white"})
        # What is later typed into a text cell stays text too.
        text = book.add_format({"num_format": "@"})
        for name, rows in sheets(job):
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)
            for x, column in enumerate(zip(*rows, strict=True)):
                width = max(len(str(cell or "")) for cell in column) + 4
                sheet.set_column(x, x, min(width, _MAX_COLUMN_WIDTH))
                for y, cell in enumerate(column):
                    if isinstance(cell, str):
                        style = text if y else header
                        _write_text(sheet, y, x, cell, style, f"`{column[0]}` of `{rows[y][0]}`")
                    elif cell is not None:
                        sheet.write_number(y, x, cell)
    return {f"{job.game.id}.xlsx": saved.getvalue()}


def _write_text(
    sheet: xlsxwriter.worksheet.Worksheet, y: int, x: int, cell: str, style: object, what: str
) -> None:
    if len(cell) >= _MAX_CELL_LENGTH:
        message = f"The {what} is longer than the {_MAX_CELL_LENGTH} characters that a cell holds."
        raise DiagnosticError("limit", message, hint="The CSV files have no such limit.")
    if cell.startswith("<r>") and cell.endswith("</r>"):
        # XlsxWriter would pass this through as its own markup.
        sheet.write_rich_string(y, x, cell[0], cell[1], cell[2:], style)
    else:
        sheet.write_string(y, x, cell, style)
