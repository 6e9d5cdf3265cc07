"""`<game>.pdf`: cards at true size on the paper, each army's after its roster."""

import io
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import groupby, islice
from typing import NamedTuple

from gkdsl.emit.job import Job, check_job_glyphs
from gkdsl.model.card import Card, Piece, Sheet
from gkdsl.model.hints import Action
from gkdsl.model.language import _
from gkdsl.model.layout import PAPER_SIZES, Layout
from gkdsl.typeset import card_sides, imposition
from gkdsl.typeset.card_sides import PdfPage
from gkdsl.typeset.page_style import page_style
from gkdsl.typeset.typesetter import typesetter

_POINTS_PER_MM = 72 / 25.4
_FEW_PAGES = 8  # are laid out too soon to need a progress bar
_DUPLEX = {"long-edge": "/DuplexFlipLongEdge", "short-edge": "/DuplexFlipShortEdge"}


class PrintDeck(NamedTuple):
    """What is printed together, starting on a new sheet of paper."""

    sheets: Sequence[Sheet] = ()
    cards: Sequence[Card] = ()
    pieces: Sequence[Piece] = ()


class _ImposedDeck(NamedTuple):
    sheets: Sequence[Sheet]
    pages: list[imposition.CardPage]


def emit(job: Job) -> dict[str, bytes]:
    if not job.decks:
        return job.no_cards_for("pdf")
    if any(job.layout.offset) and not job.layout.is_two_sided:
        hint = "It moves the backs of cards that are printed on both sides."
        job.catalog.problems.note("left-out", "The offset has no effect here.", hint=hint)
    check_job_glyphs(job, backs=job.layout.has_backs)
    decks = [PrintDeck(d.sheets, [card for _unit, card in d.cards], d.pieces) for d in job.decks]
    return {f"{job.game.id}.pdf": document(job, *decks)}


def document(job: Job, *decks: PrintDeck) -> bytes:
    layout, backs = job.layout, (False, True) if job.layout.has_backs else (False,)
    if any(deck.cards for deck in decks):
        # A card that fits on no page is an error before the slow part.
        imposition.grid_for(layout.card, layout, layout.duplex == "fold")
    with typesetter(layout.fonts) as setter:
        faces = []
        for deck in decks:
            faces += [card_sides.face(card, setter, back) for card in deck.cards for back in backs]
            faces += [card_sides.face(piece, setter) for piece in deck.pieces]
        done = job.progress_of("Laying out cards", len(faces))
        face_pages = iter(card_sides.as_pdf_pages(faces, layout, setter, done))
        imposed = [copy for deck in decks for copy in _impose(deck, face_pages, layout)]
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
        # It is slow to import, and Typst leaves a core free here.
        setter.workers.start(lambda: import_module("pypdf"))
        pdf = setter.pdf("document", data)
    pages = [page for deck in imposed for page in deck.pages]
    if layout.ruler and any(page.cuts and not page.ruler for page in pages):
        message, hint = "The margin has no room for the ruler.", Action("remove_ruler")
        job.catalog.problems.note("left-out", message, hint=hint)
    pdf = _with_printer_settings(pdf, layout, has_cards=bool(pages))
    done(1)
    return pdf


def _impose(
    deck: PrintDeck, face_pages: Iterator[list[PdfPage]], layout: Layout
) -> list[_ImposedDeck]:
    """The deck's copies. An army's each start a new sheet, and others run on to save paper."""
    separate_copies, repeats = (layout.copies, 1) if deck.sheets else (1, layout.copies)
    pages: list[imposition.CardPage] = []
    if deck.cards:
        cards = []
        for _each in deck.cards:
            fronts = next(face_pages)
            cards += imposition.pair_sides(fronts, next(face_pages) if layout.has_backs else [])
        pages += imposition.pages(cards * repeats, layout.card, layout, layout.duplex == "fold")
    for (size, _owner), alike in groupby((piece.size, piece.owner) for piece in deck.pieces):
        one_sided = [(page, None) for [page] in islice(face_pages, len(list(alike)))]
        pages += imposition.pages(one_sided * repeats, size, layout)
    return [_ImposedDeck(deck.sheets, pages)] * separate_copies


def _with_printer_settings(pdf: bytes, layout: Layout, has_cards: bool) -> bytes:
    """Adds what Typst cannot write: not to scale, which edge to flip on, and the bleed boxes."""
    from pypdf import PdfWriter
    from pypdf.generic import NameObject, RectangleObject

    writer = PdfWriter(clone_from=io.BytesIO(pdf))
    writer.pdf_header = pdf[: len("%PDF-1.7")].decode()
    preferences = writer.create_viewer_preferences()
    preferences[NameObject("/PrintScaling")] = NameObject("/None")
    if has_cards:
        preferences[NameObject("/Duplex")] = NameObject(_DUPLEX.get(layout.duplex, "/Simplex"))
    bleed = layout.bleed * _POINTS_PER_MM
    for page in writer.pages:
        if "/TrimBox" in page:
            left, bottom, right, top = page.trimbox
            corner = max(0, left - bleed), max(0, bottom - bleed)
            page.bleedbox = RectangleObject((*corner, right + bleed, top + bleed))
    writer.write(saved := io.BytesIO())
    return saved.getvalue()
