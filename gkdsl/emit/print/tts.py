"""`tts/<game>*`: Tabletop Simulator's deck sheets, a saved object of them, and what to do."""

import io
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple
from urllib.parse import quote

from PIL import Image

from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job
from gkdsl.emit.print.glyphs import check_text
from gkdsl.emit.print.tts_object import Cell, Label, card_labels, piece_label, saved_object
from gkdsl.model.card import Card, Piece
from gkdsl.typeset import faces, imposition
from gkdsl.typeset.typesetter import Typesetter, typesetter

_COLUMNS, _ROWS, _MOST_PIXELS = 5, 4, 4096
# The last cell is the face that other players see of a card in a hand.
_TO_A_SHEET = _COLUMNS * _ROWS - 1
_PLAIN = "#3a3a3a"
# An address must be absolute, and the output folder's would differ from one build to the next.
_USUAL_FOLDER = "C:/gkdsl"


class _Drawn(NamedTuple):
    label: Label
    front: bytes
    back: bytes | None


class _Sheet(NamedTuple):
    face: str
    back: str
    cards: int


def emit(job: Job) -> dict[str, bytes]:
    check_text(job, backs=True)
    game, files, sheets, cells = job.game.id, {}, list[_Sheet](), []
    for number, drawn in enumerate(_by_sheet(job), 1):
        sheet = _Sheet(f"{game}-{number}.png", f"{game}-{number}-backs.png", len(drawn))
        files[sheet.face] = _tiled([one.front for one in drawn], drawn[0].front)
        files[sheet.back] = _tiled([one.back for one in drawn], drawn[0].front)
        sheets.append(sheet)
        cells += [Cell(one.label, number, place) for place, one in enumerate(drawn)]
    if not sheets:
        return job.nothing_for("tts")
    address, saved = _address(job), f"{game}.json"
    entries = {number: _entry(sheet, address) for number, sheet in enumerate(sheets, 1)}
    files[saved] = saved_object(job.title, cells, entries)
    steps = template("tts.txt").render(
        address=address, saved=saved, sheets=sheets, columns=_COLUMNS, rows=_ROWS
    )
    files[f"{game}.txt"] = steps.encode()
    return {f"tts/{name}": content for name, content in files.items()}


def _address(job: Job) -> str:
    if job.layout.tts_url:
        return job.layout.tts_url
    job.scope.problems.note(
        "no-address",
        f"The sheets have no address, so Tabletop Simulator will look for them in {_USUAL_FOLDER}.",
        hint="Copy them there to play alone. For other players, put them on the web and give "
        "their folder's address. That is `--tts-url`, or `tts_url` under `print` in gkdsl.yaml.",
    )
    return f"file:///{_USUAL_FOLDER}/"


def _entry(sheet: _Sheet, address: str) -> dict[str, Any]:
    return {
        "FaceURL": address + quote(sheet.face),
        "BackURL": address + quote(sheet.back),
        "NumWidth": _COLUMNS,
        "NumHeight": _ROWS,
        "UniqueBack": True,
        "BackIsHidden": False,
    }


def _by_sheet(job: Job) -> Iterator[list[_Drawn]]:
    """A sheet's cells are of one size."""
    pieces = [(piece_label(piece, job), piece) for piece in job.pieces]
    runs: list[Sequence[tuple[Label, Card | Piece]]] = [
        list(zip(card_labels(job), (card for _, card in job.cards), strict=True)),
        *(list(alike) for _, alike in groupby(pieces, key=lambda pair: pair[1].size)),
    ]
    with typesetter(job.layout.fonts) as setter:
        for run in filter(None, runs):
            drawn = _drawn(job, run, setter)
            while sheet := list(islice(drawn, _TO_A_SHEET)):
                yield sheet


def _drawn(
    job: Job, parts: Sequence[tuple[Label, Card | Piece]], setter: Typesetter
) -> Iterator[_Drawn]:
    width, height = parts[0][0].pile.size
    ppi = min(300, 25.4 * (_MOST_PIXELS - 10) / max(width * _COLUMNS, height * _ROWS))
    turns = (False, True) if isinstance(parts[0][1], Card) else (False,)
    all_faces = [faces.face(part, setter, back) for _, part in parts for back in turns]

    def done(count: int) -> None:
        job.progress("Drawing decks", count, len(all_faces))

    drawn = faces.pictures(all_faces, job.layout._replace(bleed=0), setter, ppi, done)
    for (label, _), fronts in zip(parts, drawn, strict=True):
        sides = imposition.sides(fronts, next(drawn) if len(turns) > 1 else [])
        for number, (front, back) in enumerate(sides, 1):
            which = f" ({number} of {len(sides)})" if len(sides) > 1 else ""
            yield _Drawn(label._replace(name=label.name + which), front, back)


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
