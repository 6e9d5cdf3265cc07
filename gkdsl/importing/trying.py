"""An import that is tried on a project, to see all that it would change."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl.importing.importer import Asked, Imported, imported
from gkdsl.model.diagnostic import Diagnostic, Findings, Problems
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.workspace.workspace import Workspace


class Trial(NamedTuple):
    result: Imported
    units: Sequence[Unit]  # the new ones
    problems: Problems  # the sheets', in their cells
    lost: Sequence[tuple[str, Key]]  # those of the overwritten file that no row has, by game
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
    catalog, kept = spare.catalog(asked.game), set(_declared(spare, asked.out))
    return Trial(
        result,
        [catalog.unit(key, Unit) for key in dict.fromkeys(result.added) if key in catalog.names],
        problems,
        [found for found in _declared(now, asked.out) if found not in kept],
        [] if problems.failed else fresh,
    )


def _declared(workspace: Workspace, path: Path) -> list[tuple[str, Key]]:
    file = workspace.source(path)
    declared = file.declared.items() if file else ()
    return [(game, one.key) for game, found in declared for one in found if one.kind]
