"""Each nation's part of the book, with an entry for each unit, for `book_units.typ`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gkdsl.emit.print.book.org_chart import OrgChart, org_chart
from gkdsl.emit.print.book.plan import PICTURE_AREA, BookPlan, NationGroup, anchor, paragraphs
from gkdsl.model.card import NO_RULES, Block, Prose
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted, titled
from gkdsl.resolve.records import references
from gkdsl.typeset.card_sides import PdfPage
from gkdsl.typeset.typesetter import Typesetter

COMMON_RULES = "common-rules"  # an anchor
# A nation with fewer units than this needs no overview of them.
_FEW_UNITS = 4
_MAX_LINKS = 12


class BookNote(NamedTuple):
    """A paragraph, a link or a card's block. A column can end after any."""

    head: str = ""
    label: str = ""
    words: str = ""
    anchor: str = ""
    block: Block | None = None


class BookEntry(NamedTuple):
    anchor: str
    title: str
    picture: str
    lore: list[str]
    cards: list[PdfPage]
    notes: list[BookNote]
    short_notes: list[BookNote] | None  # for a crowded page
    chart: OrgChart | None


class KindSection(NamedTuple):
    anchor: str
    title: str
    entries: list[BookEntry]


class OverviewRow(NamedTuple):
    head: str
    anchor: str
    title: str
    year: str
    cost: str


class NationPart(NamedTuple):
    anchor: str
    title: str
    color: str
    starts_page: bool
    summary: str
    lore: list[str]
    points: str
    overview: list[OverviewRow]
    sections: list[KindSection]


def nation_parts(
    plan: BookPlan, cards: Mapping[Key, list[PdfPage]], setter: Typesetter
) -> Iterator[NationPart]:
    related = _related(plan)

    def entry(unit: Unit) -> BookEntry:
        key = unit.record.key
        picture = plan.job.picture(unit, PICTURE_AREA) if key in plan.pictured else b""
        notes = [*_backs(key, plan), *_links("See also", related[key])]
        notes += _links("Fielded in", plan.fielded_in[key])
        lore, short, chart = paragraphs(unit.lore), _shortened(notes, plan), org_chart(plan, unit)
        file = setter.add_picture(picture)
        return BookEntry(anchor(key), unit.name, file, lore, cards[key], notes, short, chart)

    def section(kind: str, units: list[Unit]) -> KindSection:
        first = anchor(units[0].record.key)
        return KindSection(f"section-{first}", plan.plural(kind), list(map(entry, units)))

    for group in plan.nations:
        nation, kinds = group.nation, plan.by_kind(group.units)
        is_large = len(group.units) >= _FEW_UNITS
        yield NationPart(
            anchor=anchor(nation.record.key) if nation else "any-nation",
            title=group.title,
            color=group.color,
            starts_page=is_large or any(unit.record.key in plan.pictured for unit in group.units),
            summary=" · ".join(
                counted(len(units), titled(kind).lower(), plan.plural(kind).lower())
                for kind, units in kinds.items()
            ),
            lore=paragraphs(nation.lore) + paragraphs(nation.notes) if nation else [],
            points=plan.job.game.points or "",
            overview=list(_overview(group, plan)) if group.guests or is_large else [],
            sections=[section(kind, units) for kind, units in kinds.items()],
        )


def _overview(group: NationGroup, plan: BookPlan) -> Iterator[OverviewRow]:
    for kind, units in plan.by_kind([*group.units, *group.guests]).items():
        for number, unit in enumerate(units):
            key, head = unit.record.key, "" if number else plan.plural(kind)
            cost = badge.value if unit.cost and (badge := plan.cards[key][0].badge) else ""
            yield OverviewRow(head, anchor(key), unit.name, str(unit.first_year or ""), cost)


def _related(plan: BookPlan) -> defaultdict[Key, list[Unit]]:
    """Records of one kind of which one names the other, as a variant names its parent."""
    units = {unit.record.key: unit for unit in plan.units}
    related: defaultdict[Key, list[Unit]] = defaultdict(list)
    for key, unit in units.items():
        for other in dict.fromkeys(references(unit.record)):
            # An army list's chart links to what it fields.
            is_fielded = any(force is unit for force in plan.fielded_in[other])
            if other != key and other[0] == key[0] and other in units and not is_fielded:
                related[key].append(units[other])
                related[other].append(unit)
    return related


def _backs(key: Key, plan: BookPlan) -> Iterator[BookNote]:
    backs = {repr(card.back): list(card.back) for card in plan.cards[key]}
    for back in backs.values():
        if back not in plan.common_backs:
            yield from as_notes([block for block in back if block != Prose([NO_RULES])])


def as_notes(blocks: Sequence[Block]) -> Iterator[BookNote]:
    for block in blocks:
        if isinstance(block, Prose):
            for number, rule in enumerate(block.paragraphs):
                yield BookNote("" if number else block.title, rule.label, rule.value)
        else:
            yield BookNote(block=block)


def _shortened(notes: list[BookNote], plan: BookPlan) -> list[BookNote] | None:
    """The same notes, with a link in place of the rules that many cards have."""
    rules = {(rule.label, rule.value) for rule in plan.common_rules}
    common = [note for note in notes if (note.label, note.words) in rules]
    if not common:
        return None
    names = ", ".join(note.label.removesuffix(".") for note in common)
    return [BookNote(words=names, anchor=COMMON_RULES), *(n for n in notes if n not in common)]


def _links(head: str, units: list[Unit]) -> Iterator[BookNote]:
    for number, unit in enumerate(units[:_MAX_LINKS]):
        yield BookNote("" if number else head, words=unit.name, anchor=anchor(unit.record.key))
    if more := units[_MAX_LINKS:]:
        yield BookNote(words=f"and {len(more)} more")
