"""`png/<game>/<id>.png`: one picture a card."""

from collections.abc import Mapping
from typing import NamedTuple

from gkdsl.emit.job import Job
from gkdsl.emit.print.glyphs import check_text
from gkdsl.model.card import Card, Piece
from gkdsl.typeset import card_sides
from gkdsl.typeset.typesetter import typesetter

_PPI = 300


class CardSide(NamedTuple):
    of: Card | Piece
    is_back: bool = False


def emit(job: Job) -> dict[str, bytes]:
    has_backs = job.layout.duplex != "none"
    check_text(job, has_backs)
    sides = {card.id: CardSide(card) for _, card in job.cards}
    sides |= {f"{card.id}-back": CardSide(card, True) for _, card in job.cards if has_backs}
    sides |= {piece.id: CardSide(piece) for piece in job.pieces}
    made = drawn(job, sides).values()
    files = {f"png/{job.game.id}/{name}": page for side in made for name, page in side.items()}
    return files or job.nothing_for("png")


def drawn(job: Job, sides: Mapping[str, CardSide]) -> dict[str, dict[str, bytes]]:
    """The files of each side, by its name: `<name>.png`, and then `<name>-2.png` if it runs on."""
    with typesetter(job.layout.fonts) as setter:
        named = {name: card_sides.face(part, setter, back) for name, (part, back) in sides.items()}

        def done(count: int) -> None:
            job.progress("Drawing cards", count, len(named))

        made = card_sides.pictures(list(named.values()), job.layout, setter, _PPI, done)
        return {
            name: {f"{name}{f'-{n}' if n > 1 else ''}.png": page for n, page in enumerate(pages, 1)}
            for name, pages in zip(named, made, strict=True)
        }
