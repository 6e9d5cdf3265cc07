"""A force's organisation chart (TO&E), for `book_org_chart.typ`.

What the force holds stands side by side under it, in bands. Each of those has its own tree hanging
below it, one box to a row.
"""

from collections.abc import Iterator
from itertools import islice, zip_longest
from math import ceil
from typing import NamedTuple

from gkdsl.emit.print.book.plan import BookPlan, anchor
from gkdsl.model.armies import Branch
from gkdsl.model.unit import Unit

# A formation of more boxes than this is a link to its own chart, or else is drawn only once.
_LARGE = 10
_MAX_COMPARED = 500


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
