"""An import that is tried on a project, to see all that it would change."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gkdsl.emit.data.sheet_rows import row_of
from gkdsl.importing.importer import Importer
from gkdsl.model.diagnostic import Diagnostic, Findings, Problems, Refusal
from gkdsl.model.record import Record
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.syntax.edits import delete_record
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace


class Asked(NamedTuple):
    sheets: Sequence[tuple[Path, bytes]]
    out: Path
    game: str
    kind: str | None
    encoding: str | None
    replaces: bool  # whether a row takes the place of the project's record that has its id


class Trial(NamedTuple):
    texts: Mapping[Path, str]  # of each file that changes
    units: Sequence[Unit]
    problems: Problems  # the sheets', in their cells
    rivals: Sequence[Key]  # the records in the project's other files that have the rows' ids
    spared: Sequence[Key]  # the rows that are left out, as the library or a pack has just the same
    lost: Sequence[tuple[str, Key]]  # those of the overwritten file that no row has, by game
    left_to_mend: Sequence[Diagnostic]


def tried(now: Workspace, spare: Workspace, asked: Asked) -> Trial:
    """`spare` is the same project, opened again. It is left with the changes in it, unsaved."""
    out, game = asked.out, asked.game
    texts, problems = _imported(spare, asked)
    keys = [key for _, key in _declared(spare, out)] if texts else []
    others = [file for file in spare.own_sources if file is not spare.source(out)]
    wanted = set(keys)
    rivals = [d for file in others for d in file.declared.get(game, ()) if d.key in wanted]
    if rivals and asked.replaces:
        emptied = spare.apply(edit for one in rivals for edit in delete_record(one.declaration))
        texts, problems = _imported(spare, asked)
        texts |= emptied
        keys = [key for _, key in _declared(spare, out)]
    # An exported workbook has all that its units use, and that must not become the project's own.
    copies = _copies(now.catalog(game), spare.catalog(game), keys)
    if copies:
        texts |= spare.apply(edit for one in copies for edit in delete_record(one.declaration))
        keys = [key for _, key in _declared(spare, out)]
    now.check(before := Findings())
    spare.check(after := Findings())
    known = {(one.code, one.message) for one in before.all}
    fresh = [d for d in after.all if d.severity == "error" and (d.code, d.message) not in known]
    catalog, kept = spare.catalog(game), {(game, key) for key in keys}
    return Trial(
        texts,
        [catalog.unit(key, Unit) for key in dict.fromkeys(keys) if key in catalog.names],
        problems,
        [one.key for one in rivals],
        [one.key for one in copies],
        [found for found in _declared(now, out) if found not in kept],
        [] if problems.failed else fresh,
    )


def _imported(spare: Workspace, asked: Asked) -> tuple[dict[Path, str], Problems]:
    problems = Problems()
    spare.edit(asked.out, "")
    with problems.catching():
        importer = Importer(asked.game, spare, asked.out, problems)
        text, counts = importer.source(asked.sheets, asked.encoding, asked.kind)
        if not counts and not problems.failed:
            raise Refusal("bad-sheet", "There are no rows to import.")
        return {asked.out: text}, problems
    return {}, problems


def _copies(before: Catalog, after: Catalog, keys: Sequence[Key]) -> list[Record]:
    """The rows that only repeat a record of the library or of a pack."""

    def is_same(key: Key) -> bool:
        if key not in before.names or key not in after.names:
            return False
        old, new = before.unit(key, Unit), after.unit(key, Unit)
        # Left out, a variant would follow any change that the sheet makes to its parent.
        parent = new.record.parent
        return row_of(old) == row_of(new) and (not parent or is_same(parent.key))

    theirs = [key for key in dict.fromkeys(keys) if key in before.names and not before.is_own(key)]
    return [after.record(key) for key in theirs if is_same(key)]


def _declared(workspace: Workspace, path: Path) -> list[tuple[str, Key]]:
    file = workspace.source(path)
    declared = file.declared.items() if file else ()
    return [(game, one.key) for game, found in declared for one in found if one.kind]
