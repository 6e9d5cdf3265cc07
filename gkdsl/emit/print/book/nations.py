"""Each nation's part of the book, with an entry for each unit, for `book_units.typ`.

What the force holds stands side by side under it, in bands. Each of those has its own tree hanging
below it, one box to a row.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice, zip_longest
from math import ceil
from typing import NamedTuple

from gkdsl.emit.print.book.plan import PICTURE_AREA, BookPlan, anchor, paragraphs
from gkdsl.emit.print.book.rules import BookNote, Rules
from gkdsl.model.armies import Branch
from gkdsl.model.card import Card
from gkdsl.model.language import _, named
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.resolve.records import references
from gkdsl.typeset.card_sides import PdfPage
from gkdsl.typeset.typesetter import Typesetter

# A formation of more boxes than this is a link to its own chart, or else is drawn only once.
_LARGE = 10
_MAX_COMPARED = 500
# A nation with fewer units than this needs no overview of them.
_FEW_UNITS = 4
_MAX_LINKS = 12
_INSIGNIA_AREA = 900  # mm²
PARADE = 6  # the silhouettes that stand for a book or a nation
# A nation with this many silhouettes starts a page, which its recognition chart is sized to fill.
_MANY_SILHOUETTES = 8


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
    title: str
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
    top = _box(plan, root, ())._replace(anchor="", is_open=True)
    return OrgChart(_("TO&E: {name}", name=top.title), top, across, depth, bands)


def _box(plan: BookPlan, branch: Branch, rails: tuple[bool, ...]) -> OrgBox:
    cost = f"{branch.cost} {_(plan.job.game.points or '')}".strip() if branch.cost else ""
    link = anchor(branch.key) if branch.key and branch.key in plan.keys else ""
    is_formation = bool(branch.branches)
    return OrgBox(named(branch.name), branch.times, cost, branch.remarks, link, is_formation, rails)


def _tree(
    plan: BookPlan, branch: Branch, rails: tuple[bool, ...], drawn: set[object]
) -> Iterator[OrgBox]:
    box, children, outline = _box(plan, branch, rails), branch.branches, _outline(branch)
    own_chart = plan.charts.get(branch.key) if branch.key else None
    if len(outline) > _LARGE and own_chart and _outline(own_chart) == outline:
        yield box
    elif len(outline) > _LARGE and outline in drawn:
        yield box._replace(remarks=", ".join(filter(None, [branch.remarks, _("as drawn before")])))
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


class BookEntry(NamedTuple):
    anchor: str
    title: str
    picture: str
    lore: list[str]
    cards: list[PdfPage]
    figures: list[Card]  # set as text, if it has no `cards`
    notes: list[BookNote]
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
    silhouette: str


class NationPart(NamedTuple):
    anchor: str
    title: str
    color: str
    insignia: str
    starts_page: bool
    summary: str
    lore: list[str]
    points: str
    recognition: list[OverviewRow]
    overview: list[OverviewRow]  # of the units that have no silhouette
    sections: list[KindSection]
    tailpiece: list[str]  # silhouettes, for what is left of its last page


def nation_parts(
    plan: BookPlan, cards: Mapping[Key, list[PdfPage]], rules: Rules, setter: Typesetter
) -> Iterator[NationPart]:
    related = _related(plan)

    def entry(unit: Unit) -> BookEntry:
        key = unit.record.key
        picture = plan.job.cropped_picture(unit, PICTURE_AREA) if key in plan.pictured else b""
        notes = [*rules.beside(key), *_links(_("See also"), related[key])]
        notes += _links(_("Fielded in"), plan.fielded_in[key])
        as_text = plan.cards[key] if key in plan.as_text else []
        return BookEntry(
            anchor=anchor(key),
            title=named(unit.name),
            picture=setter.add_picture(picture),
            lore=paragraphs(unit.lore),
            cards=[] if as_text else cards[key],
            figures=[card._replace(back=(), silhouette="") for card in as_text],
            notes=notes,
            chart=org_chart(plan, unit),
        )

    def section(kind: str, units: list[Unit]) -> KindSection:
        first = anchor(units[0].record.key)
        return KindSection(f"section-{first}", plan.plural(kind), list(map(entry, units)))

    for group in plan.nations:
        nation, kinds = group.nation, plan.by_kind(group.units)
        units = [*group.units, *group.guests]
        units = units if group.guests or len(units) >= _FEW_UNITS else []
        drawn = [unit for unit in units if plan.silhouette(unit)]
        is_pictured = any(unit.record.key in plan.pictured for unit in group.units)
        yield NationPart(
            anchor=anchor(nation.record.key) if nation else "any-nation",
            title=group.title,
            color=group.color,
            insignia=setter.add_picture(
                plan.job.picture(nation, _INSIGNIA_AREA) if nation else b""
            ),
            starts_page=len(drawn) >= _MANY_SILHOUETTES or is_pictured,
            summary=" · ".join(f"{plan.plural(kind)} ({len(own)})" for kind, own in kinds.items()),
            lore=paragraphs(nation.lore) + paragraphs(nation.notes) if nation else [],
            points=_(plan.job.game.points or ""),
            recognition=list(_overview(drawn, plan)),
            overview=list(_overview([unit for unit in units if not plan.silhouette(unit)], plan)),
            sections=[section(kind, own) for kind, own in kinds.items()],
            tailpiece=[*dict.fromkeys(map(plan.silhouette, plan.best_first(drawn)))][:PARADE],
        )


def _overview(units: list[Unit], plan: BookPlan) -> Iterator[OverviewRow]:
    for kind, alike in plan.by_kind(units).items():
        for number, unit in enumerate(alike):
            key, head = unit.record.key, "" if number else plan.plural(kind)
            cost = badge.value if unit.cost and (badge := plan.cards[key][0].badge) else ""
            year, drawing = str(unit.first_year or ""), plan.silhouette(unit)
            yield OverviewRow(head, anchor(key), named(unit.name), year, cost, drawing)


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


def _links(head: str, units: list[Unit]) -> Iterator[BookNote]:
    for number, unit in enumerate(units[:_MAX_LINKS]):
        yield BookNote("" if number else head, words=named(unit.name), link=anchor(unit.record.key))
    if more := units[_MAX_LINKS:]:
        yield BookNote(words=_("and {count} more", count=len(more)))
