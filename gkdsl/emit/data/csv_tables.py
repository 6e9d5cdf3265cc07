"""`csv/<game>/<kind>.csv`"""

import csv
import io

from gkdsl.emit.data.sheet_rows import tables
from gkdsl.emit.job import Job
from gkdsl.schema.spreadsheet import guarded


def emit(job: Job) -> dict[str, bytes]:
    files = {}
    for name, rows in tables(job):
        text = io.StringIO()
        safe = ([guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
        csv.writer(text).writerows(safe)
        # Without the mark, Excel reads accents wrongly.
        files[f"csv/{job.game.id}/{name}.csv"] = text.getvalue().encode("utf-8-sig")
    return files or job.nothing_for("csv")
