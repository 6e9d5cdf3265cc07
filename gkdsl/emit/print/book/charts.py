"""A TO&E as rows of boxes, so that a page can end after any row.

What a force holds stands side by side under it, in bands. Each of those has its own tree hanging
below it, a box to a row.
"""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from gkdsl.emit.job import Job
from gkdsl.emit.print.book.plan import Plan, anchor
from gkdsl.model.organisation import Branch
from gkdsl.model.unit import Unit

Box = dict[str, Any]

# Past either of these, a formation that has a chart of its own is a link to that.
_DEEPEST, _WIDEST = 3, 24
# A formation with more boxes than this is drawn once in a chart.
_MOST_REPEATED = 8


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
    most = 4 if depth <= _DEEPEST else 2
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
        self._large: set[object] = set()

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
        box, inner = self.box(branch, rails), branch.branches
        if inner and box["anchor"] and (len(rails) >= _DEEPEST or len(inner) > _WIDEST):
            yield box
        elif branch.key in self._large:
            yield {**box, "remarks": ", ".join(filter(None, [branch.remarks, "as drawn before"]))}
        else:
            below = [
                one
                for number, each in enumerate(inner, 1)
                for one in self.tree(each, (*rails, number < len(inner)))
            ]
            if len(below) > _MOST_REPEATED:
                self._large.add(branch.key)
            yield {**box, "open": bool(below)}
            yield from below
