"""Each nation's part of the book, with an entry for each unit, for `book_units.typ`.

What the force holds stands side by side under it, in bands. Each of those has its own tree hanging
below it, one box to a row.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from math import ceil
from typing import NamedTuple

from gkdsl.emit.print.book.plan import PICTURE_AREA, BookPlan, NationGroup, anchor, paragraphs
from gkdsl.model.armies import Branch
from gkdsl.model.card import NO_RULES, Block, Prose
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted, titled
from gkdsl.resolve.records import references
from gkdsl.typeset.card_sides import PdfPage
from gkdsl.typeset.typesetter import Typesetter

# A formation of more boxes than this is a link to its own chart, or else is drawn only once.
_LARGE = 10
_MAX_COMPARED = 500
COMMON_RULES = "common-rules"  # an anchor
# A nation with fewer units than this needs no overview of them.
_FEW_UNITS = 4
_MAX_LINKS = 12


class OrgBox(NamedTuple):
    title: str
    times: int
    cost: str
    remarks: str
    anchor: str  # of its own page, if it has one
    is_formation: bool
    rails: tuple[bool, ...]  # for each level above it, whether that level's line runs on below
    is_open: bool = False  # whether what it holds is drawn under it


class OrgChart(NamedTuple):
    root: OrgBox
    across: int
    depth: int
    bands: list[list[tuple[OrgBox | None, ...]]]  # each band's rows


def org_chart(plan: BookPlan, unit: Unit) -> OrgChart | None:
    root = plan.charts.get(unit.record.key)
    # A chart of one box says no more than the card.
    if not root or not (len(root.branches) > 1 or any(one.branches for one in root.branches)):
        return None
    drawn: set[object] = set()
    trees = [list(_tree(plan, branch, (), drawn)) for branch in root.branches]
    boxes = [box for tree in trees for box in tree]
    plan.job.check_glyphs([([(box.title, box.remarks) for box in boxes], unit.record.span)])
    depth = max(len(box.rails) for box in boxes)
    max_across = 4 if depth <= 3 else 2  # deep trees need wide boxes
    # Five make bands of three and two, and not of four and one.
    across = ceil(len(trees) / ceil(len(trees) / max_across))
    bands = [list(zip_longest(*trees[n : n + across])) for n in range(0, len(trees), across)]
    return OrgChart(_box(plan, root, ())._replace(anchor="", is_open=True), across, depth, bands)


def _box(plan: BookPlan, branch: Branch, rails: tuple[bool, ...]) -> OrgBox:
    cost = f"{branch.cost} {plan.job.game.points or ''}".strip() if branch.cost else ""
    link = anchor(branch.key) if branch.key and branch.key in plan.keys else ""
    is_formation = bool(branch.branches)
    return OrgBox(branch.name, branch.times, cost, branch.remarks, link, is_formation, rails)


def _tree(
    plan: BookPlan, branch: Branch, rails: tuple[bool, ...], drawn: set[object]
) -> Iterator[OrgBox]:
    box, children, outline = _box(plan, branch, rails), branch.branches, _outline(branch)
    own_chart = plan.charts.get(branch.key) if branch.key else None
    if len(outline) > _LARGE and own_chart and _outline(own_chart) == outline:
        yield box
    elif len(outline) > _LARGE and outline in drawn:
        yield box._replace(remarks=", ".join(filter(None, [branch.remarks, "as drawn before"])))
    else:
        drawn.add(outline)
        yield box._replace(is_open=bool(children))
        for number, child in enumerate(children, 1):
            yield from _tree(plan, child, (*rails, number < len(children)), drawn)


def _outline(formation: Branch) -> tuple[object, ...]:
    """What a formation holds. Its key does not say that, since a variant can edit inside it."""

    def lines(branch: Branch, depth: int) -> Iterator[object]:
        for child in branch.branches:
            yield depth, child.key, child.times
            yield from lines(child, depth + 1)

    return formation.key, *islice(lines(formation, 0), _MAX_COMPARED)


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
