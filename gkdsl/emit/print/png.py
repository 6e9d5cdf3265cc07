"""`png/<game>/<id>.png`: one picture a card."""

from collections.abc import Mapping
from typing import NamedTuple

from gkdsl.emit.job import Job, check_job_glyphs
from gkdsl.model.card import Card, Piece
from gkdsl.typeset import card_sides
from gkdsl.typeset.typesetter import typesetter

_PPI = 300


class CardSide(NamedTuple):
    part: Card | Piece
    is_back: bool = False


def emit(job: Job) -> dict[str, bytes]:
    check_job_glyphs(job, job.layout.has_backs)
    sides = {}
    for _, card in job.cards:
        sides[card.id] = CardSide(card)
        if job.layout.has_backs:
            sides[f"{card.id}-back"] = CardSide(card, True)
    sides |= {piece.id: CardSide(piece) for piece in job.pieces}
    drawn = draw_sides(job, sides).values()
    files = {f"png/{job.game.id}/{name}": page for side in drawn for name, page in side.items()}
    return files or job.no_cards_for("png")


def draw_sides(job: Job, sides: Mapping[str, CardSide]) -> dict[str, dict[str, bytes]]:
    """The files of each side, by its name: `<name>.png`, and then `<name>-2.png` if it runs on."""
    with typesetter(job.layout.fonts) as setter:
        faces = [card_sides.face(part, setter, back) for part, back in sides.values()]
        done = job.progress_of("Drawing cards", len(faces))
        drawn = card_sides.as_pngs(faces, job.layout, setter, _PPI, done)
        return {
            name: {f"{name}{f'-{n}' if n > 1 else ''}.png": page for n, page in enumerate(pages, 1)}
            for name, pages in zip(sides, drawn, strict=True)
        }
