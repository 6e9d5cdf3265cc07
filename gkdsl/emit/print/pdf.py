"""`<game>.pdf`: cards at true size on the paper, each army's after its roster."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from importlib import import_module
from itertools import chain, groupby, islice
from typing import NamedTuple

from gkdsl.emit.job import Job, check_job_glyphs
from gkdsl.model.card import Card, Piece, Sheet
from gkdsl.model.hints import Action
from gkdsl.model.language import _
from gkdsl.model.layout import PAPER_SIZES, Layout
from gkdsl.typeset import card_sides, imposition
from gkdsl.typeset.card_sides import PdfPage
from gkdsl.typeset.page_style import page_style
from gkdsl.typeset.typesetter import Typesetter, typesetter

_FEW_PAGES = 8  # are laid out too soon to need a progress bar


class PrintDeck(NamedTuple):
    """What is printed together, starting on a new sheet of paper."""

    sheets: Sequence[Sheet] = ()
    cards: Iterable[Card] = ()  # which may be made as they are asked for
    pieces: Sequence[Piece] = ()


class _ImposedDeck(NamedTuple):
    sheets: Sequence[Sheet]
    pages: list[imposition.CardPage]


def emit(job: Job) -> dict[str, bytes]:
    decks = [PrintDeck(d.sheets, [card for _, card in d.cards], d.pieces) for d in job.named_decks]
    loose = (card for _unit, card in job.loose_cards())
    if first := next(loose, None):
        decks.append(PrintDeck((), chain([first], loose), job.loose_pieces))
    if not decks:
        return job.no_cards_for("pdf")
    if any(job.layout.offset) and not job.layout.is_two_sided:
        hint = "It moves the backs of cards that are printed on both sides."
        job.catalog.problems.note("left-out", "The offset has no effect here.", hint=hint)
    check = partial(check_job_glyphs, job, backs=job.layout.has_backs)
    return {f"{job.game.id}.pdf": document(job, *decks, meanwhile=check)}


def document(job: Job, *decks: PrintDeck, meanwhile: Callable[[], None] = lambda: None) -> bytes:
    """`meanwhile` is other work, which is done while Typst sets the cards."""
    layout = job.layout
    with typesetter(layout.fonts) as setter:
        faces = card_sides.PdfFaces(layout, setter)
        counts = [_add_faces(deck, faces, layout, setter) for deck in decks]
        faces.flush()
        meanwhile()
        # pypdf is slow to import, and Typst's last batch leaves a core free.
        setter.workers.start(partial(import_module, "pypdf"))
        face_pages = iter(faces.pages(job.progress_of("Laying out cards", len(faces))))
        imposed = [
            copy
            for deck, count in zip(decks, counts, strict=True)
            for copy in _impose(deck, count, face_pages, layout)
        ]
        data = {
            "title": job.game.title,
            "credit": _(job.game.credit),
            "paper": PAPER_SIZES[layout.paper],
            "margin": layout.margin,
            **page_style(layout),
            "bleed": layout.bleed,
            "crop_marks": layout.crop_marks,
            "duplex": layout.is_two_sided,
            "decks": imposed,
        }
        done = job.progress_of("Laying out pages", 1)
        if sum(len(deck.sheets) + len(deck.pages) for deck in imposed) > _FEW_PAGES:
            done(0)
        pdf = setter.pdf("document", data)
    pages = [page for deck in imposed for page in deck.pages]
    if layout.ruler and any(page.cuts and not page.ruler for page in pages):
        message, hint = "The margin has no room for the ruler.", Action("remove_ruler")
        job.catalog.problems.note("left-out", message, hint=hint)
    from gkdsl.typeset.printer_settings import with_printer_settings

    pdf = with_printer_settings(pdf, layout, has_cards=bool(pages))
    done(1)
    return pdf


def _add_faces(
    deck: PrintDeck, faces: card_sides.PdfFaces, layout: Layout, setter: Typesetter
) -> int:
    """Adds the sides of the deck's cards and pieces, and gives the number of cards."""
    count = 0
    for count, card in enumerate(deck.cards, 1):
        if count == 1:
            # A card that fits on no page is an error before the slow part.
            imposition.grid_for(layout.card, layout, layout.duplex == "fold")
        faces.add(card_sides.face(card, setter))
        if layout.has_backs:
            faces.add(card_sides.face(card, setter, back=True))
    for piece in deck.pieces:
        faces.add(card_sides.face(piece, setter))
    return count


def _impose(
    deck: PrintDeck, card_count: int, face_pages: Iterator[list[PdfPage]], layout: Layout
) -> list[_ImposedDeck]:
    """The deck's copies. An army's each start a new sheet, and others run on to save paper."""
    separate_copies, repeats = (layout.copies, 1) if deck.sheets else (1, layout.copies)
    pages: list[imposition.CardPage] = []
    if card_count:
        cards = []
        for _each in range(card_count):
            fronts = next(face_pages)
            cards += imposition.pair_sides(fronts, next(face_pages) if layout.has_backs else [])
        pages += imposition.pages(cards * repeats, layout.card, layout, layout.duplex == "fold")
    for (size, _owner), alike in groupby((piece.size, piece.owner) for piece in deck.pieces):
        one_sided = [(page, None) for [page] in islice(face_pages, len(list(alike)))]
        pages += imposition.pages(one_sided * repeats, size, layout)
    return [_ImposedDeck(deck.sheets, pages)] * separate_copies
