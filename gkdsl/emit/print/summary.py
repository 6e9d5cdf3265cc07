"""`<game>-summary.pdf`: each army's figures and tracks on a page or two, in place of its cards."""

import re
from collections.abc import Sequence
from typing import TypeVar

from gkdsl.emit.job import Job
from gkdsl.emit.print import pdf
from gkdsl.model.card import (
    Card,
    Copy,
    Digest,
    Facts,
    Grid,
    Panels,
    Prose,
    Sheet,
    Stat,
    Tracks,
    texts,
)
from gkdsl.model.language import ENGLISH, N_, _, current
from gkdsl.model.layout import PAPER_SIZES, Layout
from gkdsl.typeset.fitting import estimate_height

_MM_PER_EM = 2.47  # in a digest's type
# Within both limits, a digest is surely under the 80 mm that `army_blocks.typ` keeps on one page.
_SHORT_MM, _SHORT_LETTERS = 70, 1000

_SUITS = {
    "hearts": N_("{rank} of hearts"),
    "diamonds": N_("{rank} of diamonds"),
    "clubs": N_("{rank} of clubs"),
    "spades": N_("{rank} of spades"),
}

T = TypeVar("T")


def emit(job: Job) -> dict[str, bytes]:
    sheets = [
        (
            _summary(one.sheets[-1], [card for _unit, card in one.cards], job.layout),
            unit.record.span,
        )
        for unit in (job.units if job.units_are_named else job.armies)
        for one in job.handouts(unit)
        if one.cards or unit.kind in job.game.army_kinds
    ]
    if not sheets:
        return job.nothing_for("summary", "It is for army lists.")
    job.check_glyphs(sheets)
    deck = pdf.PrintDeck([sheet for sheet, _span in sheets])
    return {f"{job.game.id}-summary.pdf": pdf.document(job, deck)}


def _summary(roster: Sheet, cards: Sequence[Card], layout: Layout) -> Sheet:
    alike: dict[str, list[Card]] = {}
    for card in cards:
        alike.setdefault(repr(_grouping_key(card)), []).append(card)
    subtitle = [roster.summary_subtitle or roster.subtitle]
    for row in _of_type(Panels, roster.blocks)[:1]:
        totals = ", ".join(_total(stat) for stat in row.panels[0].stats)
        subtitle.append(f"{row.panels[0].title}: {totals}")
    digests = [*map(_digest, alike.values()), *_legend(cards)]
    blocks = [one._replace(is_short=_is_short(one, layout)) for one in digests]
    return Sheet(roster.title, " · ".join(subtitle), roster.color, blocks)


def _total(stat: Stat) -> str:
    # Other languages may need their capitals.
    return f"{stat.label.lower() if current() is ENGLISH else stat.label} {stat.value}"


def _is_short(digest: Digest, layout: Layout) -> bool:
    """Errs towards False. To measure a digest costs twice as much as to set it."""
    width = (PAPER_SIZES[layout.paper][0] - 2 * max(13, layout.margin)) / _MM_PER_EM
    height = 5.0
    for block in digest.blocks:
        height += estimate_height(block, width * (0.6 if isinstance(block, Grid) else 0.33))
    for copy in digest.copies:
        run_on = (tracks._replace(lined=False) for tracks in copy.tracks)
        height += 2 + sum(estimate_height(tracks, width * 0.75) for tracks in run_on)
    # The estimate knows nothing of long names, or of line breaks.
    words = "".join(texts(digest))
    return height * _MM_PER_EM < _SHORT_MM and len(words) < _SHORT_LETTERS and "\n" not in words


def _legend(cards: Sequence[Card]) -> list[Digest]:
    """The cards' footers and their notes on how to use the tracks, each once."""
    notes = (tracks.note for card in cards for tracks in _of_type(Tracks, card.blocks))
    sentences = dict.fromkeys(one for note in notes for one in re.split(r"(?<=\.) ", note) if one)
    footer = dict.fromkeys(words for card in cards for words in card.footer.split(" · ") if words)
    paragraphs = [Stat("", words) for words in (" ".join(sentences), " · ".join(footer)) if words]
    return [Digest(_("Key"), "", (), [Prose(paragraphs)], ())] if paragraphs else []


def _of_type(block_type: type[T], blocks: Sequence[object]) -> list[T]:
    return [block for block in blocks if isinstance(block, block_type)]


def _grouping_key(card: Card) -> tuple[object, ...]:
    """What cards must share to be printed together. Their crews and costs may differ."""
    rolls = [tracks for tracks in _of_type(Tracks, card.blocks) if tracks.roll]
    tables = (_of_type(block_type, card.blocks) for block_type in (Panels, Grid, Prose))
    return card.title, card.subtitle, rolls, *tables


def _facts(card: Card) -> list[Stat]:
    return [fact for block in _of_type(Facts, card.blocks) for fact in block.facts]


def _digest(cards: Sequence[Card]) -> Digest:
    first, facts = cards[0], [_facts(card) for card in cards]
    common = [fact for fact in facts[0] if all(fact in own for own in facts)]
    copies = [
        Copy(
            card.label,
            [*_badge(card), *(fact for fact in own if fact not in common)],
            [tracks._replace(note="") for tracks in _of_type(Tracks, card.blocks)],
        )
        for card, own in zip(cards, facts, strict=True)
    ]
    prose = [prose for prose in _of_type(Prose, first.blocks) if prose.paragraphs]
    blocks: list[Facts | Grid | Prose] = [Facts(common)] if common else []
    blocks += [*_of_type(Grid, first.blocks), *prose]
    panels = [panel for row in _of_type(Panels, first.blocks) for panel in row.panels]
    return Digest(first.title, first.subtitle, panels, blocks, copies)


def _badge(card: Card) -> list[Stat]:
    if card.badge and card.emblem in _SUITS:
        value = _(_SUITS[card.emblem], rank=card.badge.value)
        return [card.badge._replace(value=value.replace(" ", "\u00a0"))]
    return [card.badge] if card.badge else []
