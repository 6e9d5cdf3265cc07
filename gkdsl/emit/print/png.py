"""`png/<game>/<id>.png`: one picture a card."""

from gkdsl.emit.job import Job
from gkdsl.emit.print.glyphs import check_text
from gkdsl.typeset import faces
from gkdsl.typeset.typesetter import typesetter

_PPI = 300


def emit(job: Job) -> dict[str, bytes]:
    backs = job.layout.duplex != "none"
    check_text(job, backs)
    files = {}
    with typesetter(job.layout.fonts) as setter:
        named = {card.id: faces.face(card, setter) for _, card in job.cards}
        if backs:
            named |= {f"{card.id}-back": faces.face(card, setter, True) for _, card in job.cards}
        named |= {piece.id: faces.face(piece, setter) for piece in job.pieces}

        def done(count: int) -> None:
            job.progress("Drawing cards", count, len(named))

        drawn = faces.pictures(list(named.values()), job.layout, setter, _PPI, done)
        for name, pages in zip(named, drawn, strict=True):
            for number, page in enumerate(pages, 1):
                files[f"png/{job.game.id}/{name}{f'-{number}' if number > 1 else ''}.png"] = page
    return files or job.nothing_for("png")
