"""The two lists that lead into the book: its contents and its index."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from gkdsl.emit.job import Job
from gkdsl.emit.print.book.plan import Plan, anchor
from gkdsl.model.wording import alphabetical, titled

Data = dict[str, Any]

# The contents name every unit if they then have no more lines than this.
_MOST_LINES = 70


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


def index(job: Job, plan: Plan, parts: Sequence[Data]) -> list[Data]:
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
