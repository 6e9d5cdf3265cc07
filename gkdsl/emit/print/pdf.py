"""`<game>.pdf`: cards at true size on the paper, after any rosters."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any

from gkdsl.emit.job import Job
from gkdsl.emit.print.glyphs import check_text
from gkdsl.model.card import Card, Piece, Sheet
from gkdsl.model.layout import PAPERS, Layout
from gkdsl.typeset import faces, imposition
from gkdsl.typeset.typesetter import Typesetter, as_json, typesetter


def emit(job: Job) -> dict[str, bytes]:
    if not (job.cards or job.sheets or job.pieces):
        return job.nothing_for("pdf")
    if any(job.layout.offset) and not job.layout.duplex.endswith("edge"):
        hint = "It moves the backs of `--duplex long-edge` or `short-edge`."
        job.scope.problems.note("left-out", "The offset has no effect here.", hint=hint)
    check_text(job, backs=job.layout.duplex != "none")
    cards = [card for _, card in job.cards]
    return {f"{job.game.id}.pdf": document(job, job.sheets, cards, job.pieces)}


def document(
    job: Job, sheets: Sequence[Sheet], cards: Sequence[Card] = (), pieces: Sequence[Piece] = ()
) -> bytes:
    layout, folded = job.layout, job.layout.duplex == "fold"
    pages: list[dict[str, Any]] = []
    with typesetter(layout.fonts) as setter:
        if cards:
            grid = imposition.grid_for(layout.card, layout, folded)
            pages += imposition.pages(_cut_cards(job, cards, setter), grid, layout, folded)
        for number, (size, alike) in enumerate(groupby(pieces, key=lambda piece: piece.size)):
            set_pieces = _set(job, [faces.face(p, setter) for p in alike], f"p{number}", setter)
            one_sided = [(page, None) for [page] in set_pieces]
            pages += imposition.pages(one_sided, imposition.grid_for(size, layout), layout)
        return setter.pdf("sheets", _sheet_data(job, sheets, pages, layout))


def _cut_cards(job: Job, cards: Sequence[Card], setter: Typesetter) -> list[tuple[Any, Any]]:
    turns = (False,) if job.layout.duplex == "none" else (False, True)
    all_faces = [faces.face(card, setter, back) for card in cards for back in turns]
    laid_out = iter(_set(job, all_faces, "c", setter))
    return [
        pair
        for fronts in laid_out
        for pair in imposition.sides(fronts, next(laid_out) if len(turns) > 1 else [])
    ]


def _set(
    job: Job, all_faces: list[faces.Face], stem: str, setter: Typesetter
) -> list[list[tuple[str, int]]]:
    """Sets faces into PDFs of their own, and gives the file and the page of each face's pages."""
    found = []

    def done(count: int) -> None:
        job.progress("Laying out cards", count, len(all_faces))

    batches = faces.batches(all_faces, job.layout, setter, partial(setter.pdf, "faces"), done)
    for number, (pdf, counts) in enumerate(batches):
        name = setter.add(f"{stem}-{number}.pdf", pdf)
        numbers = iter(range(1, sum(counts) + 1))
        found += [[(name, next(numbers)) for _ in range(count)] for count in counts]
    return found


def _sheet_data(
    job: Job, sheets: Sequence[Sheet], pages: list[dict[str, Any]], layout: Layout
) -> dict[str, Any]:
    return {
        "title": job.game.title,
        "credit": job.game.credit,
        "paper": PAPERS[layout.paper],
        "ink": layout.theme == "ink",
        "bleed": layout.bleed,
        "crop_marks": layout.crop_marks,
        "ruler": layout.ruler,
        "duplex": layout.duplex.endswith("edge"),
        "sheets": as_json(sheets),
        "pages": pages,
    }
