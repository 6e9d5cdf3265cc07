"""`<game>-book.pdf`: a supplement, with the author's chapters, each nation's units and an index."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from gkdsl.emit.job import Job
from gkdsl.emit.print.book.chapters import ChapterPart, Chapters
from gkdsl.emit.print.book.nations import PARADE, KindSection, NationPart, nation_parts
from gkdsl.emit.print.book.plan import BookPlan, anchor
from gkdsl.emit.print.book.rules import Rules, RulesSection
from gkdsl.emit.print.book.tables import PartsTable, parts_tables
from gkdsl.model.language import _, joined, named, pgettext
from gkdsl.model.layout import PAPER_SIZES
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.model.wording import alphabetical
from gkdsl.typeset import card_sides
from gkdsl.typeset.card_sides import PdfPage
from gkdsl.typeset.fonts import families
from gkdsl.typeset.page_style import page_style
from gkdsl.typeset.typesetter import TemplateData, Typesetter, typesetter

# The contents name every unit if they then have no more lines than this.
_MAX_CONTENTS_LINES = 70
_COLOR = "#39434d"
_CARDS_ON_THE_COVER = 3


class TablesPart(NamedTuple):
    anchor: str
    title: str
    sections: list[RulesSection | PartsTable]


_Part = ChapterPart | NationPart | TablesPart


class _Line(NamedTuple):
    """A line of the contents or the index."""

    anchor: str
    title: str
    level: int = 1
    color: str | None = None
    note: str = ""
    letter: str = ""  # printed above it, if it is the first with that initial


def emit(job: Job) -> dict[str, bytes]:
    # A page is not cut, so its cards have no bleed.
    job = replace(job, layout=job.layout._replace(bleed=0))
    plan = BookPlan(job)
    book = plan.manuscript
    if not (plan.keys or book.chapters or book.appendices):
        return job.nothing_for("book")
    printed = [(getattr(book, key), at) for key, at in book.setting_spans.items()]
    job.check_glyphs([*printed, (job.project, "")])
    with typesetter(job.layout.fonts) as setter, setter.saving_memory():
        shown, tables = _on_the_cover(plan), parts_tables(plan)
        cards, rules = _card_pages(plan, shown[:_CARDS_ON_THE_COVER], setter), Rules(plan, tables)
        chapters = Chapters(plan, setter)
        parts: list[_Part] = [*chapters.front, *nation_parts(plan, cards, rules, setter)]
        sections: list[RulesSection | PartsTable] = [*rules.sections(), *tables]
        if sections:
            parts.append(TablesPart("tables", _("Rules and tables"), sections))
        parts += chapters.back
        data = {
            **_cover(plan, shown, cards, setter),
            "paper": PAPER_SIZES[job.layout.paper],
            "card": job.layout.card,
            **page_style(job.layout),
            "fonts": families(job.layout.fonts),
            "phrases": _phrases(),
            "parts": parts,
            "contents": _contents(parts),
            "index": list(_index(plan, parts)),
        }
        done = job.progress_of("Laying out the book", 1)
        done(0)
        pdf = setter.pdf("book", data)
        done(1)
    return {f"{job.game.id}-book.pdf": pdf}


def _phrases() -> dict[str, str]:
    """The templates' own words. They fill in a page's number themselves."""
    return {
        "contents": _("Contents"),
        "index": _("Index"),
        "year": _("Year"),
        "page": pgettext("heading", "Page"),
        "short_reference": _("p.\u00a0{number}"),
        "reference": _("(page\u00a0{number})"),
    }


def _on_the_cover(plan: BookPlan) -> list[Unit]:
    """The best unit of each nation, and then the next best."""
    ranked = [pair for group in plan.nations for pair in enumerate(plan.best_first(group.units))]
    return [unit for _rank, unit in sorted(ranked, key=lambda pair: pair[0])]


def _card_pages(plan: BookPlan, shown: list[Unit], setter: Typesetter) -> dict[Key, list[PdfPage]]:
    """The fronts of the cards that the book shows."""
    as_text = plan.as_text - {unit.record.key for unit in shown}
    wanted = {key: cards for key, cards in plan.cards.items() if key not in as_text}
    faces = card_sides.PdfFaces(plan.job.layout, setter)
    for cards in wanted.values():
        for card in cards:
            faces.add(card_sides.face(card, setter))
    fronts = iter(faces.pages(plan.job.progress_of("Laying out cards", len(faces))))
    return {key: [page for _card in own for page in next(fronts)] for key, own in wanted.items()}


def _cover(
    plan: BookPlan, shown: list[Unit], cards: Mapping[Key, list[PdfPage]], setter: Typesetter
) -> TemplateData:
    job, book, game = plan.job, plan.manuscript, plan.job.game
    nations = [group for group in plan.nations if group.nation and group.units]
    title = book.title or job.project or game.title
    default_subtitle = _("A supplement for {game}", game=game.title)
    if title == game.title:
        default_subtitle = _("A supplement")
    width, height = PAPER_SIZES[job.layout.paper]
    picture = job.pictures.for_print(book.cover, width * height) if book.cover else b""
    return {
        "title": title,
        "subtitle": book.subtitle or default_subtitle,
        "author": book.author,
        "game": game.title,
        "credit": _(game.credit),
        "revision": _("Revision {revision}", revision=job.revision),
        "color": nations[0].color if len(nations) == 1 else _COLOR,
        "stripes": [group.color for group in nations],
        "nations": joined(group.title for group in nations) if len(nations) < 13 else "",
        "cover": setter.add_picture(picture),
        "parade": [*dict.fromkeys(filter(None, map(plan.silhouette, shown)))][:PARADE],
        "fan": [cards[unit.record.key][0] for unit in reversed(shown[:_CARDS_ON_THE_COVER])],
    }


def _contents(parts: Sequence[_Part]) -> list[list[_Line]]:
    """Each part's lines."""
    groups = []
    for part in parts:
        lines = [_Line(part.anchor, part.title, 1, getattr(part, "color", None))]
        for section in part.sections:
            lines.append(_Line(section.anchor, section.title, 2))
            if isinstance(section, KindSection):
                lines += [_Line(entry.anchor, entry.title, 3) for entry in section.entries]
        groups.append(lines)
    deepest = 3 if sum(map(len, groups)) <= _MAX_CONTENTS_LINES else 2
    return [[line for line in lines if line.level <= deepest] for lines in groups]


def _index(plan: BookPlan, parts: Sequence[_Part]) -> Iterator[_Line]:
    names = Counter(unit.name for unit in plan.units)
    names_in_kind = Counter((unit.name, unit.kind) for unit in plan.units)
    lines = []
    for unit in plan.units:
        note = plan.plural(unit.kind) if names[unit.name] > 1 else ""
        if names_in_kind[unit.name, unit.kind] > 1 and unit.nations:
            note = plan.job.nation_names(unit)[0]
        lines.append(_Line(anchor(unit.record.key), named(unit.name), note=note))
    for part in parts:
        if not isinstance(part, TablesPart):
            lines.append(_Line(part.anchor, part.title))
        if isinstance(part, ChapterPart):
            lines += [_Line(section.anchor, section.title) for section in part.sections]
    previous = None
    for line in sorted(lines, key=lambda line: (alphabetical(line.title), line.note)):
        initial = "".join(alphabetical(line.title))[:1]
        letter = initial.upper() if initial.isalpha() else "0–9"
        yield line if letter == previous else line._replace(letter=letter)
        previous = letter
