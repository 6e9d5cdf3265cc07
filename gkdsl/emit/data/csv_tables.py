"""`csv/<game>/<kind>.csv`, and `rosters.csv` beside them."""

import csv
import io

from gkdsl.emit.data.sheet_rows import sheets
from gkdsl.emit.job import Job
from gkdsl.schema.spreadsheet import escape_cell


def emit(job: Job) -> dict[str, bytes]:
    files = {}
    for name, rows in sheets(job):
        writer = csv.writer(text := io.StringIO())
        for row in rows:
            writer.writerow(escape_cell(cell) if isinstance(cell, str) else cell for cell in row)
        # Without a byte order mark, Excel reads accents wrongly.
        files[f"csv/{job.game.id}/{name}.csv"] = text.getvalue().encode("utf-8-sig")
    return files or job.nothing_for("csv")
