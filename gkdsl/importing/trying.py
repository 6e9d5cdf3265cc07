"""An import that is tried on a project, to see all that it would change."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.importing.importer import Imported, imported
from gkdsl.importing.reading import Asked
from gkdsl.model.diagnostic import Diagnostic, Findings, Problems
from gkdsl.model.unit import Unit
from gkdsl.workspace.workspace import Workspace


class Trial(NamedTuple):
    result: Imported
    units: Sequence[Unit]  # the new ones
    problems: Problems  # the sheets', in their cells
    left_to_mend: Sequence[Diagnostic]


def tried(now: Workspace, spare: Workspace, asked: Asked) -> Trial:
    """`spare` is the same project, opened again. It is left with the changes in it, unsaved."""
    problems, result = Problems(), Imported({}, asked.out, [], [], 0, [])
    spare.edit(asked.out, "")
    with problems.catching():
        result = imported(spare, asked, problems)
    now.check(before := Findings())
    spare.check(after := Findings())
    known = {(one.code, one.message) for one in before.all}
    fresh = [d for d in after.all if d.severity == "error" and (d.code, d.message) not in known]
    catalog = spare.catalog(asked.game)
    return Trial(
        result,
        [catalog.unit(key, Unit) for key in dict.fromkeys(result.added) if key in catalog.names],
        problems,
        [] if problems.failed else fresh,
    )
