"""Each nation's part of the book, with an entry for each unit, and the tables of parts.

What a force holds stands side by side under it, in bands. Each of those has its own tree hanging
below it, a box to a row.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any

from gkdsl.emit.job import Job
from gkdsl.emit.print.book.chapters import Plates
from gkdsl.emit.print.book.plan import BookPlan, NationPart, anchor, paragraphs
from gkdsl.model.armies import Branch
from gkdsl.model.card import NO_RULES, Block, Grid, Heading, Prose
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.model.wording import alphabetical, counted, titled
from gkdsl.resolve.records import references
from gkdsl.typeset.typesetter import as_json

Box = dict[str, Any]

# A formation of more boxes than this is a link to its own chart, or else is drawn only once.
_LARGE = 10
_MOST_COMPARED = 500
Data = dict[str, Any]
SetCards = dict[Key, list[tuple[str, int]]]  # the file and the page of each side

# A nation with fewer units than this needs no list of them.
_FEW = 4
_MOST_LINKS = 12
COMMON_RULES = "common-rules"
_HOUSE = "†"


def chart(job: Job, plan: BookPlan, unit: Unit) -> dict[str, Any] | None:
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
    def __init__(self, plan: BookPlan, points: str | None) -> None:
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


def nations(job: Job, plan: BookPlan, set_cards: SetCards, plates: Plates) -> Iterator[Data]:
    kin = _kin(plan)

    def entry(unit: Unit) -> Data:
        key = unit.record.key
        links = {"See also": kin[key], "Fielded in": plan.fielded_in[key]}
        all_notes = [*_backs(key, plan), *_links(links)]
        return {
            "anchor": anchor(key),
            "title": unit.name,
            "picture": plates.of(unit) if key in plan.pictured else "",
            "lore": paragraphs(unit.lore),
            "cards": set_cards[key],
            "notes": all_notes,
            "brief": _brief(all_notes, plan),
            "chart": chart(job, plan, unit),
        }

    for part in plan.nations:
        nation, kinds = part.nation, plan.by_kind(part.units)
        is_large = len(part.units) >= _FEW
        yield {
            "type": "nation",
            "starts_page": is_large or any(u.record.key in plan.pictured for u in part.units),
            "anchor": anchor(nation.record.key) if nation else "any-nation",
            "title": part.title,
            "color": part.color,
            "summary": " · ".join(
                counted(len(units), titled(kind).lower(), plan.plural(kind).lower())
                for kind, units in kinds.items()
            ),
            "lore": paragraphs(nation.lore) + paragraphs(nation.notes) if nation else [],
            "points": job.game.points or "",
            "glance": _glance(part, plan) if part.guests or is_large else [],
            "sections": [
                {
                    "anchor": f"section-{anchor(units[0].record.key)}",
                    "title": plan.plural(kind),
                    "entries": [entry(unit) for unit in units],
                }
                for kind, units in kinds.items()
            ],
        }


def _glance(part: NationPart, plan: BookPlan) -> list[Data]:
    return [
        {
            "head": "" if number else plan.plural(kind),
            "anchor": anchor(unit.record.key),
            "title": unit.name,
            "year": str(unit.first_year or ""),
            "cost": badge.value if unit.cost and badge else "",
        }
        for kind, units in plan.by_kind([*part.units, *part.guests]).items()
        for number, unit in enumerate(units)
        for badge in [plan.cards[unit.record.key][0].badge]
    ]


def _kin(plan: BookPlan) -> defaultdict[Key, list[Unit]]:
    """Records of one kind of which one names the other, as a variant names its parent."""
    units = {unit.record.key: unit for unit in plan.units}
    found: defaultdict[Key, list[Unit]] = defaultdict(list)
    for key, unit in units.items():
        for other in dict.fromkeys(references(unit.record)):
            # An army list's chart links to what it fields.
            is_fielded = any(force is unit for force in plan.fielded_in[other])
            if other != key and other[0] == key[0] and other in units and not is_fielded:
                found[key].append(units[other])
                found[other].append(unit)
    return found


def _backs(key: Key, plan: BookPlan) -> Iterator[Data]:
    backs = {repr(card.back): list(card.back) for card in plan.cards[key]}
    for back in backs.values():
        if back not in plan.common_backs:
            yield from notes([block for block in back if block != Prose([NO_RULES])])


def notes(blocks: Sequence[Block]) -> Iterator[Data]:
    """Each paragraph is a note of its own, so that a column can end after any."""
    for block in blocks:
        if not isinstance(block, Prose):
            yield {"type": "block", "head": "", "block": as_json(block)}
            continue
        for number, rule in enumerate(block.paragraphs):
            head = "" if number else block.title
            yield {"type": "text", "head": head, "label": rule.label, "words": rule.value}


def _brief(all_notes: list[Data], plan: BookPlan) -> list[Data] | None:
    """For a crowded entry: the same, with a link in place of the rules that many cards have."""
    rules = {(rule.label, rule.value) for rule in plan.common_rules}
    common = [one for one in all_notes if (one.get("label"), one.get("words")) in rules]
    if not common:
        return None
    names = ", ".join(one["label"].removesuffix(".") for one in common)
    link = {"type": "link", "head": "", "anchor": COMMON_RULES, "words": names}
    return [link, *(one for one in all_notes if one not in common)]


def _links(lists: dict[str, list[Unit]]) -> Iterator[Data]:
    for head, units in lists.items():
        for number, unit in enumerate(units[:_MOST_LINKS]):
            to = anchor(unit.record.key)
            yield {"type": "link", "head": "" if number else head, "anchor": to, "words": unit.name}
        if more := units[_MOST_LINKS:]:
            yield {"type": "text", "head": "", "label": "", "words": f"and {len(more)} more"}


def part(job: Job, plan: BookPlan) -> Iterator[dict[str, Any]]:
    sections = [_table(job, plan, units) for units in plan.by_kind(plan.tabled).values()]
    if plan.common_rules:
        rules = sorted(plan.common_rules, key=lambda rule: (alphabetical(rule.label), rule))
        common = list(notes([Prose(rules)]))
        sections.append({"anchor": COMMON_RULES, "title": "Common rules", "common": common})
    if plan.common_backs:
        common = list(notes(_fullest([block for back in plan.common_backs for block in back])))
        sections.append({"anchor": "backs", "title": "On the cards' backs", "common": common})
    if sections:
        yield {"type": "tables", "anchor": "tables", "title": "Tables", "sections": sections}


def _fullest(blocks: Sequence[Block]) -> list[Block]:
    """Some backs have only a part of a chart that others have whole."""
    unlike = list({repr(block): block for block in blocks}.values())
    charts = [set(map(tuple, one.rows)) for one in unlike if isinstance(one, Grid)]
    return [
        one
        for one in unlike
        if not (isinstance(one, Grid) and any(set(map(tuple, one.rows)) < rows for rows in charts))
    ]


def _table(job: Job, plan: BookPlan, units: Sequence[Unit]) -> dict[str, Any]:
    grid = job.game.parts_table(units, job.scope, job.layout.distances) or Grid(
        [Heading("Name", wide=True, strong=True)], [[unit.name] for unit in units]
    )
    printed = [(row, unit.record.span) for unit, row in zip(units, grid.rows, strict=True)]
    plan.check_glyphs(printed)
    # A column that no row has a use for only takes room.
    used = [n for n in range(len(grid.headings)) if any(row[n] for row in grid.rows)]
    house = [unit.house_design for unit in units]
    remarks = [*grid.notes]
    if all(house):
        remarks.append("House designs." if len(house) > 1 else "A house design.")
    elif any(house):
        remarks.append(f"{_HOUSE} A house design.")
    if sources := sorted({unit.source for unit in units if unit.source}):
        remarks.append(f"From: {'; '.join(sources)}")
    return {
        "anchor": f"table-{units[0].kind}",
        "title": plan.plural(units[0].kind),
        "headings": as_json([grid.headings[n] for n in used]),
        "rows": [
            {
                "anchor": anchor(unit.record.key),
                "mark": _HOUSE if unit.house_design and not all(house) else "",
                "cells": [row[n] for n in used],
                "notes": paragraphs(unit.notes),
                "lore": paragraphs(unit.lore),
            }
            for unit, row in zip(units, grid.rows, strict=True)
        ],
        "remarks": remarks,
    }
