"""Each nation's part of the book: its list of units, and an entry for each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from gkdsl.emit.job import Job
from gkdsl.emit.print.book.charts import chart
from gkdsl.emit.print.book.plan import NationPart, Plan, anchor, paragraphs
from gkdsl.emit.print.book.plates import Plates
from gkdsl.model.card import NO_RULES, Block, Prose
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted, titled
from gkdsl.resolve.references import references
from gkdsl.typeset.typesetter import as_json

Data = dict[str, Any]
SetCards = dict[Key, list[tuple[str, int]]]  # the file and the page of each side

# A nation with fewer units than this needs no list of them.
_FEW = 4
_MOST_LINKS = 12
COMMON_RULES = "common-rules"


def nations(job: Job, plan: Plan, set_cards: SetCards, plates: Plates) -> Iterator[Data]:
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


def _glance(part: NationPart, plan: Plan) -> list[Data]:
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


def _kin(plan: Plan) -> defaultdict[Key, list[Unit]]:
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


def _backs(key: Key, plan: Plan) -> Iterator[Data]:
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
        for number, (label, words) in enumerate(block.paragraphs):
            head = "" if number else block.title
            yield {"type": "text", "head": head, "label": label, "words": words}


def _brief(all_notes: list[Data], plan: Plan) -> list[Data] | None:
    """For a crowded entry: the same, with a link in place of the rules that many cards have."""
    common = [one for one in all_notes if (one.get("label"), one.get("words")) in plan.common_rules]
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
