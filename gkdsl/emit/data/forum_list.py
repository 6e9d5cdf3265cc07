"""`<game>.txt`: each army list as plain text, to paste into a forum."""

from collections.abc import Iterator
from itertools import islice

from gkdsl.emit.job import Job
from gkdsl.model import limits
from gkdsl.model.armies import Branch
from gkdsl.model.card import BLANK
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Action
from gkdsl.model.unit import Unit


def emit(job: Job) -> dict[str, bytes]:
    lists = [_army(job, unit, root) for unit in job.units if (root := job.organisation(unit))]
    if not lists:
        return job.nothing_for("text", "It is for army lists.")
    return {f"{job.game.id}.txt": "\n\n".join(lists).replace(BLANK, "?").encode()}


def _army(job: Job, unit: Unit, root: Branch) -> str:
    lines = list(islice(_tree(root, job.game.points, 0), limits.FIELDED_CARDS + 1))
    if len(lines) > limits.FIELDED_CARDS:
        message = f"This list would have more than {limits.FIELDED_CARDS} lines."
        raise DiagnosticError("limit", message, unit.record.span, Action("choose_fewer_units"))
    facts = filter(None, [job.game.title, *job.nation_names(unit), unit.first_year])
    subtitle = _one_line(", ".join(map(str, facts)))
    legend = ["", "≈ marks an estimate."] if any("≈" in line for line in lines) else []
    return "\n".join([_line(root, job.game.points), subtitle, "", *lines, *legend, ""])


def _tree(parent: Branch, points: str | None, depth: int) -> Iterator[str]:
    for branch in parent.branches:
        yield f"{'  ' * depth}- {_line(branch, points)}"
        yield from _tree(branch, points, depth + 1)


def _line(branch: Branch, points: str | None) -> str:
    times = f"{branch.times} × " if branch.times > 1 else ""
    remarks = f" ({branch.remarks})" if branch.remarks else ""
    cost = f": {branch.cost} {points}" if branch.cost else ""
    return _one_line(f"{times}{branch.name}{remarks}{cost}")


def _one_line(text: str) -> str:
    return " ".join(text.split())
