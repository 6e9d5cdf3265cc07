"""`<game>.pdf`: cards at true size on the paper, each army's after its roster."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby, islice
from typing import Any

from gkdsl.emit.job import Job
from gkdsl.emit.print.glyphs import check_text
from gkdsl.model.card import Card, Piece, Sheet
from gkdsl.model.hints import Action
from gkdsl.model.layout import PAPERS
from gkdsl.typeset import card_sides, imposition
from gkdsl.typeset.finishing import finished_pdf
from gkdsl.typeset.typesetter import Typesetter, as_json, typesetter

Contents = tuple[Sequence[Sheet], Sequence[Card], Sequence[Piece]]
SetPage = tuple[str, int]  # a PDF that the typesetter has, and a page of it


def emit(job: Job) -> dict[str, bytes]:
    if not job.decks:
        events = [unit.id for unit in job.units if unit.kind in job.game.event_kinds]
        return job.nothing_for("pdf", Action("print_only", events[0]) if events else "")
    if any(job.layout.offset) and not job.layout.duplex.endswith("edge"):
        hint = "It moves the backs of cards that are printed on both sides."
        job.scope.problems.note("left-out", "The offset has no effect here.", hint=hint)
    check_text(job, backs=job.layout.duplex != "none")
    decks = [(sheets, [card for _, card in cards], pieces) for sheets, cards, pieces in job.decks]
    return {f"{job.game.id}.pdf": of_decks(job, decks)}


def document(
    job: Job, sheets: Sequence[Sheet], cards: Sequence[Card] = (), pieces: Sequence[Piece] = ()
) -> bytes:
    return of_decks(job, [(sheets, cards, pieces)])


def of_decks(job: Job, decks: Sequence[Contents]) -> bytes:
    layout, turns = job.layout, (False,) if job.layout.duplex == "none" else (False, True)
    with typesetter(layout.fonts) as setter:
        all_faces = []
        for _, cards, pieces in decks:
            if cards:
                imposition.grid_for(layout.card, layout, layout.duplex == "fold")  # or refuse now
            all_faces += [card_sides.face(card, setter, back) for card in cards for back in turns]
            all_faces += [card_sides.face(piece, setter) for piece in pieces]
        laid_out = iter(set_faces(job, all_faces, setter))
        placed = [copy for deck in decks for copy in _placed(job, deck, laid_out)]
        for number, deck in enumerate(placed, 1):
            deck["is_followed"] = bool(deck["pages"]) or number < len(placed)
        pages = [page for deck in placed for page in deck["pages"]]
        data = _sheet_data(job, placed)
        # Only the typesetter knows how many pages a roster comes to.
        has_both = pages and any(sheets for sheets, _, _ in decks)
        numbers = setter.marks("sheets", data) if has_both else range(1, len(pages) + 1)
        pdf = setter.pdf("sheets", data)
    if layout.ruler and any(page["cuts"] and not page["ruler"] for page in pages):
        message, hint = "The margin has no room for the ruler.", Action("remove_ruler")
        job.scope.problems.note("left-out", message, hint=hint)
    trims = {n: imposition.trim(page, layout) for n, page in zip(numbers, pages, strict=True)}
    return finished_pdf(pdf, layout.duplex if pages else None, trims)


def _placed(job: Job, deck: Contents, laid_out: Iterator[list[SetPage]]) -> list[dict[str, Any]]:
    """Each copy of an army starts a new sheet. Copies of other cards run on, to save paper."""
    (sheets, cards, pieces), layout = deck, job.layout
    apart, together = (layout.copies, 1) if sheets else (1, layout.copies)
    pages: list[dict[str, Any]] = []
    if cards:
        folded, has_backs = layout.duplex == "fold", layout.duplex != "none"
        cut = [
            pair
            for _ in cards
            for pair in imposition.sides(next(laid_out), next(laid_out) if has_backs else [])
        ]
        grid = imposition.grid_for(layout.card, layout, folded)
        pages += imposition.pages(cut * together, grid, layout, folded)
    for (size, _), alike in groupby((piece.size, piece.owner) for piece in pieces):
        one_sided = [(page, None) for [page] in islice(laid_out, len(list(alike)))]
        pages += imposition.pages(one_sided * together, imposition.grid_for(size, layout), layout)
    return [{"sheets": as_json(sheets), "pages": pages} for _ in range(apart)]


def set_faces(
    job: Job, all_faces: list[card_sides.Face], setter: Typesetter
) -> list[list[SetPage]]:
    """Sets faces into PDFs of their own, and gives each face's pages."""
    found = []

    def done(count: int) -> None:
        job.progress("Laying out cards", count, len(all_faces))

    batches = card_sides.batches(all_faces, job.layout, setter, partial(setter.pdf, "faces"), done)
    for number, (pdf, counts) in enumerate(batches):
        name = setter.add(f"faces-{number}.pdf", pdf)
        numbers = iter(range(1, sum(counts) + 1))
        found += [[(name, next(numbers)) for _ in range(count)] for count in counts]
    return found


def _sheet_data(job: Job, decks: list[dict[str, Any]]) -> dict[str, Any]:
    layout = job.layout
    return {
        "title": job.game.title,
        "credit": job.game.credit,
        "paper": PAPERS[layout.paper],
        "margin": layout.margin,
        "ink": layout.theme == "ink",
        "bleed": layout.bleed,
        "crop_marks": layout.crop_marks,
        "duplex": layout.duplex.endswith("edge"),
        "decks": decks,
    }
