"""`<game>.html`: the catalogue as one file. Its cards are the printed ones, in outline."""

import re
from collections import defaultdict
from itertools import count

from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job, check_job_glyphs
from gkdsl.emit.web import catalogue, one_file
from gkdsl.typeset import card_sides
from gkdsl.typeset.typesetter import typesetter

# A pattern that starts with a plain character is found far sooner, so `table` puts this one back.
_PIECE = re.compile(rb"<(?=svg |g[ >]|path fill|symbol|image)")
_LONG_ID = re.compile(r'(?:(?<=#)|(?<=id="))[a-z][0-9A-F]{20,32}\b')
# To a thousandth of a point. A picture's scale, in a `matrix`, needs all of its figures.
_LONG_NUMBER = re.compile(r"(matrix\((?!1 0 0 -1 )[^)]*|\.\d{3})\d*")


class _SvgPieces:
    """The cards' SVG cut into pieces, so that one which many cards share is stored once."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = defaultdict(count().__next__)

    def add(self, svg: bytes) -> list[int]:
        """Stores a picture, and returns the numbers of its pieces."""
        return [self._numbers[piece] for piece in _PIECE.split(svg)[1:]]

    def table(self) -> list[str]:
        ids: dict[str, int] = defaultdict(count().__next__)
        # XML cannot hold this character.
        text = b"\0".join(b"<" + piece for piece in self._numbers).decode()
        text = _LONG_ID.sub(lambda found: f"i{ids[found[0]]:x}", text)
        return _LONG_NUMBER.sub(lambda found: found[1], text).split("\0")


def emit(job: Job) -> dict[str, bytes]:
    if not job.cards:
        return job.no_cards_for("html")
    check_job_glyphs(job, backs=True)
    page = template("page.html").render(
        title=job.title,
        style=one_file.style(*catalogue.STYLES, "page.css"),
        script=one_file.script("packed.js"),
        packed=one_file.packed(_contents(job)),
    )
    return {f"{job.game.id}.html": page.encode()}


def _contents(job: Job) -> dict[str, object]:
    """The page's data, as the JSON that `Packed` in `packed.js` describes."""
    entries, pieces = list(catalogue.entries_of(job)), _SvgPieces()
    pictures: dict[tuple[str, bool], list[list[int]]] = defaultdict(list)
    sides = [(e, card, back) for back in (False, True) for e in entries for card in e.sides(back)]
    ledgers = {}
    with typesetter(job.layout.fonts) as setter:
        faces = [card_sides.face(card, setter, back) for _, card, back in sides]
        done = job.progress_of("Drawing cards", len(faces))
        drawn = card_sides.as_svgs(faces, job.layout._replace(bleed=0), setter, done)
        for (entry, _, back), pages in zip(sides, drawn, strict=True):
            pictures[entry.key, back] += map(pieces.add, pages)
            # Here, so that it is worked out while Typst draws the next cards.
            if entry.key not in ledgers:
                ledgers[entry.key] = entry.ledger
    parts = {
        key: {"front": pictures[key, False], "back": pictures[key, True], "ledger": ledger}
        for key, ledger in ledgers.items()
    }
    index = catalogue.index(entries, job.layout)
    return {"index": index, "parts": parts, "pieces": pieces.table()}
