"""`<game>-book.pdf`: a supplement, with the author's chapters, each nation's units and an index."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gkdsl.emit.job import Job
from gkdsl.emit.print import pdf
from gkdsl.emit.print.book import entries
from gkdsl.emit.print.book.chapters import Chapters, Plates
from gkdsl.emit.print.book.plan import BookPlan, anchor
from gkdsl.model.layout import PAPERS
from gkdsl.model.unit import Unit
from gkdsl.model.wording import alphabetical, listed, titled
from gkdsl.typeset import card_sides
from gkdsl.typeset.fonts import families
from gkdsl.typeset.typesetter import Typesetter, typesetter

Data = dict[str, Any]

# The contents name every unit if they then have no more lines than this.
_MOST_LINES = 70
_COLOR = "#39434d"
_CARDS_ON_THE_COVER = 3


def contents(parts: Sequence[Data]) -> list[list[Data]]:
    """Each part's lines."""
    found: list[list[Data]] = []
    for part in parts:
        lines = [_line(part, 1) | {"color": part.get("color")}]
        for section in part["sections"]:
            lines += [_line(section, 2), *(_line(one, 3) for one in section.get("entries", ()))]
        found.append(lines)
    deepest = 3 if sum(map(len, found)) <= _MOST_LINES else 2
    return [[line for line in lines if line["level"] <= deepest] for lines in found]


def _line(of: Data, level: int) -> Data:
    return {"anchor": of["anchor"], "title": of["title"], "level": level}


def index(job: Job, plan: BookPlan, parts: Sequence[Data]) -> list[Data]:
    names = Counter(unit.name for unit in plan.units)
    namesakes = Counter((unit.name, unit.kind) for unit in plan.units)
    lines = []
    for unit in plan.units:
        note = titled(unit.kind).lower() if names[unit.name] > 1 else ""
        if namesakes[unit.name, unit.kind] > 1 and unit.nations:
            note = job.scope.record(("nation", unit.nations[0])).name
        lines.append({"anchor": anchor(unit.record.key), "title": unit.name, "note": note})
    for part in parts:
        topics = {"chapter": [part, *part["sections"]], "nation": [part]}.get(part["type"], [])
        lines += [{"anchor": one["anchor"], "title": one["title"], "note": ""} for one in topics]
    lines.sort(key=lambda line: (alphabetical(line["title"]), line["note"]))
    found, before = [], None
    for line in lines:
        first = "".join(alphabetical(line["title"]))[:1]
        letter = first.upper() if first.isalpha() else "0–9"
        found.append({**line, "head": "" if letter == before else letter})
        before = letter
    return found


def emit(job: Job) -> dict[str, bytes]:
    # A page is not cut, so its cards have no bleed.
    job = replace(job, layout=job.layout._replace(bleed=0))
    plan, book = BookPlan(job), job.manuscript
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
            *entries.part(job, plan),
            *chapters.back,
        ]
        data = {
            **_cover(job, plan, set_cards, plates),
            "paper": PAPERS[job.layout.paper],
            "card": job.layout.card,
            "ink": job.layout.theme == "ink",
            "fonts": families(job.layout.fonts),
            "parts": parts,
            "contents": contents(parts),
            "index": index(job, plan, parts),
        }
        return {f"{job.game.id}-book.pdf": setter.pdf("book", data)}


def _set_cards(job: Job, plan: BookPlan, setter: Typesetter) -> entries.SetCards:
    owned = [(key, card) for key, cards in plan.cards.items() for card in cards]
    fronts = pdf.set_faces(job, [card_sides.face(card, setter) for _, card in owned], setter)
    found: entries.SetCards = {key: [] for key in plan.cards}
    for (key, _), pages in zip(owned, fronts, strict=True):
        found[key] += pages
    return found


def _cover(job: Job, plan: BookPlan, set_cards: entries.SetCards, plates: Plates) -> dict[str, Any]:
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
