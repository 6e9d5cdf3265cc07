"""`<game>-book.pdf`: a supplement, with the author's chapters, each nation's units and an index."""

from dataclasses import replace
from typing import Any

from gkdsl.emit.job import Job
from gkdsl.emit.print import pdf
from gkdsl.emit.print.book import contents, entries, tables
from gkdsl.emit.print.book.chapters import Chapters
from gkdsl.emit.print.book.plan import Plan
from gkdsl.emit.print.book.plates import Plates
from gkdsl.model.layout import PAPERS
from gkdsl.model.unit import Unit
from gkdsl.model.wording import listed
from gkdsl.typeset import faces
from gkdsl.typeset.fonts import families
from gkdsl.typeset.typesetter import Typesetter, typesetter

_COLOR = "#39434d"
_CARDS_ON_THE_COVER = 3


def emit(job: Job) -> dict[str, bytes]:
    # A page is not cut, so its cards have no bleed.
    job = replace(job, layout=job.layout._replace(bleed=0))
    plan, book = Plan(job), job.manuscript
    if not (plan.keys or book.chapters or book.appendices):
        return job.nothing_for("book")
    printed = [(getattr(book, key), at) for key, at in book.places.items()]
    plan.check_glyphs([*printed, (job.project, "")])
    with typesetter(job.layout.fonts) as setter:
        plates = Plates(job, setter)
        set_cards = _set_cards(job, plan, setter)
        chapters = Chapters(job, plan, plates)
        parts = [
            *chapters.front,
            *entries.nations(job, plan, set_cards, plates),
            *tables.part(job, plan),
            *chapters.back,
        ]
        data = {
            **_cover(job, plan, set_cards, plates),
            "paper": PAPERS[job.layout.paper],
            "card": job.layout.card,
            "ink": job.layout.theme == "ink",
            "fonts": families(job.layout.fonts),
            "parts": parts,
            "contents": contents.contents(parts),
            "index": contents.index(job, plan, parts),
        }
        return {f"{job.game.id}-book.pdf": setter.pdf("book", data)}


def _set_cards(job: Job, plan: Plan, setter: Typesetter) -> entries.SetCards:
    owned = [(key, card) for key, cards in plan.cards.items() for card in cards]
    fronts = pdf.set_faces(job, [faces.face(card, setter) for _, card in owned], setter)
    found: entries.SetCards = {key: [] for key in plan.cards}
    for (key, _), pages in zip(owned, fronts, strict=True):
        found[key] += pages
    return found


def _cover(job: Job, plan: Plan, set_cards: entries.SetCards, plates: Plates) -> dict[str, Any]:
    book, game = job.manuscript, job.game
    nations = [part for part in plan.nations if part.nation and part.units]
    title = book.title or job.project or game.title
    usual = "A supplement" if title == game.title else f"A supplement for {game.title}"
    kinds = list(job.kinds)

    def showiness(unit: Unit) -> tuple[int, bool, int]:
        return -kinds.index(unit.kind), not unit.unknown, unit.first_year or 0

    # The best card of each nation, and then the next best.
    ranked = [
        (place, unit.record.key)
        for part in plan.nations
        for place, unit in enumerate(sorted(part.units, key=showiness, reverse=True))
    ]
    shown = sorted(ranked, key=lambda pair: pair[0])[:_CARDS_ON_THE_COVER]
    return {
        "title": title,
        "subtitle": book.subtitle or usual,
        "author": book.author,
        "game": game.title,
        "credit": game.credit,
        "revision": job.revision,
        "color": nations[0].color if len(nations) == 1 else _COLOR,
        "stripes": [part.color for part in nations],
        "nations": listed(part.title for part in nations) if len(nations) < 13 else "",
        "cover": plates.cover(),
        "fan": [set_cards[key][0] for _, key in reversed(shown)],
    }
