"""An entrant's records as an organiser sees them: over his own, and under his rules."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl import games
from gkdsl.model.diagnostic import Refusal, Reporter
from gkdsl.model.record import Record
from gkdsl.model.shape import Key
from gkdsl.resolve.declared import Declared, in_the_library
from gkdsl.resolve.memo import Memo
from gkdsl.resolve.names import Names
from gkdsl.resolve.records import Records
from gkdsl.rules.rulebook import Rulebook
from gkdsl.schema import shapes
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.files import real
from gkdsl.workspace.sources import SourceFile
from gkdsl.workspace.workspace import Workspace


class Entry(NamedTuple):
    catalog: Catalog  # the organiser's records, with the entrant's lists and own designs
    amended: dict[Key, list[Declared]]  # the entrant's versions of the organiser's records
    own: dict[Key, list[Declared]]  # his records that the organiser does not have


def organisers_files(
    entrant: Workspace, organiser: Workspace | None, problems: Reporter
) -> list[SourceFile]:
    """An entrant's file must never count as the organiser's."""
    if organiser is None:
        return []
    entered = {real(file.path) for file in entrant.own_sources if not file.layer.is_bundled}
    shared = [file for file in organiser.own_sources if real(file.path) in entered]
    if shared and {*map(real, entrant.project.paths)} != {*map(real, organiser.project.paths)}:
        message = "This file is in both the entrant's project and the organiser's."
        hint = "Keep entries outside the organiser's folder, and name just the entry as the PATH."
        raise Refusal("nested-project", message, str(shared[0].path), hint)
    if shared:
        message = (
            "The entrant's project is also the organiser's. Its house rules, tables and packs "
            "apply, and its records count as the entrant's."
        )
        problems.warn("nested-project", message, str(organiser.project.paths[0]))
    return [file for file in organiser.sources if file not in shared]


def enter(
    game_id: str, entrant: Workspace, organiser: Workspace | None, files: Sequence[SourceFile]
) -> Entry:
    """`files` are the organiser's. With no organiser, the library and the default rules apply."""
    game, memo = games.load(game_id), Memo()
    names = Names(game_id, list(game.kinds), memo, is_whole=True)
    added = [one for file in files for one in file.declared.get(game_id, ())]
    official: dict[Key, list[Declared]] = {}
    for one in (*in_the_library(game_id), *added):
        official.setdefault(one.key, []).append(one)
    top_rank = max((file.layer.rank for file in files), default=0)
    amended: dict[Key, list[Declared]] = {}
    own: dict[Key, list[Declared]] = {}
    for file in entrant.sources:
        layer = file.layer._replace(rank=top_rank + file.layer.rank)
        for one in file.declared.get(game_id, ()):
            rivals = official.get(one.key, [])
            if not one.kind or _words(one) in map(_words, rivals):
                continue  # a copy of the organiser's, as when the entrant uses his pack
            moved = Declared(one.kind, one.id, layer, one.path, one.declaration)
            (amended if rivals else own).setdefault(one.key, []).append(moved)
            # A list says what he brings, so all of that is priced, whatever its id.
            if not rivals or one.kind in game.armies:
                added.append(moved)
    names.replace((), added)

    def adjust(record: Record) -> Record:
        if record.layer.rank <= top_rank:
            return record
        base = record.base
        while base and base.layer.rank > top_rank:
            base = base.base
        if organiser and record.key in amended:
            base = organiser.catalog(game_id).record(record.key)  # even if he does not extend it
        return game.without_stated_prices(record, base)

    rules = organiser.catalog(game_id).rules if organiser else Rulebook(game_id, {}, {}, None)
    records = Records(names, lambda kind: shapes.kind(game_id, kind), memo, adjust)
    return Entry(Catalog(game, names, rules, memo, records), amended, own)


def _words(declared: Declared) -> list[list[str]]:
    """Line by line, since a line's end also ends a comment."""
    return [line.split() for line in declared.declaration.span.text.splitlines()]
