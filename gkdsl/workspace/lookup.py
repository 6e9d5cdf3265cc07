"""Finds the record that a command names, as `id`, `kind:id` or `game:kind:id`."""

from gkdsl.games import GAMES
from gkdsl.model.diagnostic import Refusal, did_you_mean
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices, quoted
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.project import Project


def lookup(
    project: Project, wanted: str, game: str | None = None, priced: bool = False
) -> tuple[Catalog, Unit]:
    """With `priced`, a game that has points is meant before one that has none."""
    *prefix, id_ = wanted.lower().split(":")
    catalogs = [project.catalog(name) for name in GAMES if game in (None, name)]
    found = [
        (catalog, kind)
        for catalog in catalogs
        for kind in catalog.names.kinds
        if (kind, id_) in catalog.names and set(prefix) <= {kind, catalog.game.id}
    ]
    if not found:
        known = [other for c in catalogs for other in c.names.ids(c.names.kinds)]
        hint = did_you_mean(id_, known, "`gkdsl list` shows the ids.")
        raise Refusal("unknown-id", f"There is no record {quoted(wanted)}.", hint=hint)
    # The project's own record comes first, and then the library's of a game that it plays.
    found = [(c, kind) for c, kind in found if c.is_own((kind, id_))] or found
    found = [(c, kind) for c, kind in found if c.names.project] or found
    found = [(c, kind) for c, kind in found if priced and c.game.points] or found
    if len(found) > 1:
        one_game = len({catalog for catalog, _ in found}) == 1
        full = [f"{'' if one_game else c.game.id + ':'}{kind}:{id_}" for c, kind in found]
        hint = f"Write {choices(full)}."
        raise Refusal("ambiguous-id", f"Several records are called `{id_}`.", hint=hint)
    [(catalog, kind)] = found
    return catalog, catalog.unit((kind, id_), Unit)
