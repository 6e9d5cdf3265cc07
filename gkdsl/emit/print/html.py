"""`<game>.html`: the catalogue as one file. Its cards are the printed ones, in outline."""

import base64
import gzip
import json
import re
from pathlib import Path
from typing import Any

from gkdsl.emit import catalogue
from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job
from gkdsl.emit.print.glyphs import check_text
from gkdsl.emit.print.svg_pieces import Pieces
from gkdsl.typeset import faces
from gkdsl.typeset.typesetter import typesetter

_WEB = Path(__file__).parents[1] / "web"
_IMPORT = re.compile(r'^import [^;]+ from "\./(\w+\.js)";\n', re.MULTILINE)
_STYLES = ("theme.css", "ledger.css", "cards.css", "catalogue.css", "page.css")


def emit(job: Job) -> dict[str, bytes]:
    if not job.cards:
        return job.nothing_for("html")
    check_text(job, backs=True)
    packed = gzip.compress(json.dumps(_contents(job), separators=(",", ":")).encode(), 6, mtime=0)
    page = template("page.html").render(
        title=job.title,
        style="".join((_WEB / name).read_text("utf-8") for name in _STYLES),
        script=_script("packed.js", set()),
        packed=base64.b64encode(packed).decode(),
    )
    return {f"{job.game.id}.html": page.encode()}


def _contents(job: Job) -> dict[str, Any]:
    """`Packed` in `web/packed.js` describes it."""
    entries, pieces = list(catalogue.entries_of(job)), Pieces()
    parts: dict[str, Any] = {e.key: {"front": [], "back": [], "ledger": e.ledger} for e in entries}
    sides = [(e, card, back) for back in (False, True) for e in entries for card in e.sides(back)]

    def done(count: int) -> None:
        job.progress("Drawing cards", count, len(sides))

    with typesetter(job.layout.fonts) as setter:
        all_faces = [faces.face(card, setter, back) for _, card, back in sides]
        drawn = faces.outlines(all_faces, job.layout._replace(bleed=0), setter, done)
        for (entry, _, back), pages in zip(sides, drawn, strict=True):
            parts[entry.key]["back" if back else "front"] += map(pieces.add, pages)
    index = catalogue.index(entries, job.layout)
    return {"index": index, "parts": parts, "pieces": pieces.table()}


def _script(name: str, included: set[str]) -> str:
    """A module with its imports written out, since a page on disk can load no other."""
    if name in included:
        return ""
    included.add(name)
    return _IMPORT.sub(lambda found: _script(found[1], included), (_WEB / name).read_text("utf-8"))
