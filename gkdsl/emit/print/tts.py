"""`tts/<game>-*.png`: deck sheets for Tabletop Simulator, and a note of how to import them."""

import io
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from PIL import Image

from gkdsl.emit.job import Job
from gkdsl.emit.print.glyphs import check_text
from gkdsl.model.card import Card, Piece
from gkdsl.typeset import faces, imposition
from gkdsl.typeset.typesetter import Typesetter, typesetter

_COLUMNS, _ROWS, _MOST_PIXELS = 5, 4, 4096
# The last cell is the face that other players see of a card in a hand.
_TO_A_SHEET = _COLUMNS * _ROWS - 1
_PLAIN = "#3a3a3a"

Sides = tuple[bytes, bytes | None]


def emit(job: Job) -> dict[str, bytes]:
    check_text(job, backs=True)
    decks: list[tuple[tuple[float, float], Sequence[Card | Piece]]] = [
        (job.layout.card, [card for _, card in job.cards]),
        *((size, list(alike)) for size, alike in groupby(job.pieces, key=lambda p: p.size)),
    ]
    files: dict[str, bytes] = {}
    notes = ["In Tabletop Simulator, choose Objects, Components, Custom, Deck. For each sheet:", ""]
    with typesetter(job.layout.fonts) as setter:
        for size, parts in decks:
            cards = _drawn(job, parts, size, setter)
            while sheet := list(islice(cards, _TO_A_SHEET)):
                name = f"{job.game.id}-{len(files) // 2 + 1}"
                files[f"tts/{name}.png"] = _tiled([front for front, _ in sheet], sheet[0][0])
                files[f"tts/{name}-backs.png"] = _tiled([back for _, back in sheet], sheet[0][0])
                notes.append(
                    f"Face: {name}.png, Back: {name}-backs.png, Unique Backs: on, "
                    f"Width: {_COLUMNS}, Height: {_ROWS}, Number: {len(sheet)}"
                )
    if not files:
        return job.nothing_for("tts")
    return files | {f"tts/{job.game.id}.txt": "\n".join([*notes, ""]).encode()}


def _drawn(
    job: Job, parts: Sequence[Card | Piece], size: tuple[float, float], setter: Typesetter
) -> Iterator[Sides]:
    ppi = min(300, 25.4 * (_MOST_PIXELS - 10) / max(size[0] * _COLUMNS, size[1] * _ROWS))
    turns = (False, True) if parts and isinstance(parts[0], Card) else (False,)
    all_faces = [faces.face(part, setter, back) for part in parts for back in turns]

    def done(count: int) -> None:
        job.progress("Drawing decks", count, len(all_faces))

    drawn = faces.pictures(all_faces, job.layout._replace(bleed=0), setter, ppi, done)
    for fronts in drawn:
        yield from imposition.sides(fronts, next(drawn) if len(turns) > 1 else [])


def _tiled(cells: Sequence[bytes | None], sample: bytes) -> bytes:
    first = Image.open(io.BytesIO(sample))
    width, height = first.size
    sheet = Image.new("RGB", (width * _COLUMNS, height * _ROWS), _PLAIN)
    for place, cell in enumerate(cells):
        if cell:
            row, column = divmod(place, _COLUMNS)
            sheet.paste(Image.open(io.BytesIO(cell)).convert("RGB"), (column * width, row * height))
    saved = io.BytesIO()
    sheet.save(saved, "PNG", compress_level=3, dpi=first.info["dpi"])
    return saved.getvalue()
