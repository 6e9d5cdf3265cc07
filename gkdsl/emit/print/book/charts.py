"""A TO&E as rows of boxes, so that a page can end after any row.

What a force holds stands side by side under it, in bands. Each of those has its own tree hanging
below it, a box to a row.
"""

from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any

from gkdsl.emit.job import Job
from gkdsl.emit.print.book.plan import Plan, anchor
from gkdsl.model.organisation import Branch
from gkdsl.model.unit import Unit

Box = dict[str, Any]

# A formation of more boxes than this is a link to its own chart, or else is drawn only once.
_LARGE = 10
_MOST_COMPARED = 500


def chart(job: Job, plan: Plan, unit: Unit) -> dict[str, Any] | None:
    root = plan.charts.get(unit.record.key)
    # A chart of one box says no more than the card.
    if not root or not (len(root.branches) > 1 or any(one.branches for one in root.branches)):
        return None
    drawing = _Drawing(plan, job.game.points)
    trees = [list(drawing.tree(branch, ())) for branch in root.branches]
    words = [(box["title"], box["remarks"]) for tree in trees for box in tree]
    plan.check_glyphs([(words, unit.record.span)])
    depth = max(len(box["rails"]) for tree in trees for box in tree)
    most = 4 if depth <= 3 else 2  # deep trees need wide boxes
    # Five make bands of three and two, and not of four and one.
    across = -(-len(trees) // -(-len(trees) // most))
    bands = [trees[start : start + across] for start in range(0, len(trees), across)]
    return {
        "root": {**drawing.box(root, ()), "anchor": "", "open": True},
        "across": across,
        "depth": depth,
        "bands": [[list(row) for row in zip_longest(*band)] for band in bands],
    }


class _Drawing:
    def __init__(self, plan: Plan, points: str | None) -> None:
        self._plan, self._points = plan, points
        self._drawn: set[object] = set()

    def box(self, branch: Branch, rails: tuple[bool, ...]) -> Box:
        """`rails` says, for each level above it, whether that level's line runs on below."""
        return {
            "title": branch.name,
            "times": branch.times,
            "cost": f"{branch.cost} {self._points or ''}".strip() if branch.cost else "",
            "remarks": branch.remarks,
            "anchor": anchor(branch.key) if branch.key and branch.key in self._plan.keys else "",
            "formation": bool(branch.branches),
            "open": False,
            "rails": rails,
        }

    def tree(self, branch: Branch, rails: tuple[bool, ...]) -> Iterator[Box]:
        box, inner, outline = self.box(branch, rails), branch.branches, _outline(branch)
        own = self._plan.charts.get(branch.key) if branch.key else None
        if len(outline) > _LARGE and own and _outline(own) == outline:
            yield box
        elif len(outline) > _LARGE and outline in self._drawn:
            yield {**box, "remarks": ", ".join(filter(None, [branch.remarks, "as drawn before"]))}
        else:
            self._drawn.add(outline)
            yield {**box, "open": bool(inner)}
            for number, each in enumerate(inner, 1):
                yield from self.tree(each, (*rails, number < len(inner)))


def _outline(formation: Branch) -> tuple[object, ...]:
    """Its key does not say what a formation holds, since a variant can edit inside it."""

    def lines(branch: Branch, depth: int) -> Iterator[object]:
        for one in branch.branches:
            yield depth, one.key, one.times
            yield from lines(one, depth + 1)

    return formation.key, *islice(lines(formation, 0), _MOST_COMPARED)
