"""Finds the record that a command names, as `id`, `kind:id` or `game:kind:id`."""

from gkdsl.games import GAMES
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Action, did_you_mean
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices, quoted
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace


def lookup(
    workspace: Workspace, wanted: str, game: str | None = None, priced: bool = False
) -> tuple[Catalog, Unit]:
    """Finds the unit that a user names as `id`, `kind:id` or `game:kind:id`.

    With `priced`, a game that has points is preferred to one that has none.
    """
    *prefix, id_ = wanted.lower().split(":")
    catalogs = [workspace.catalog(name) for name in GAMES if game in (None, name)]
    places = [(c, kind) for c in catalogs for kind in c.names.kinds]
    places = [(c, kind) for c, kind in places if set(prefix) <= {kind, c.game.id}]
    ranks = {
        (catalog, kind): declared.layer.rank
        for catalog, kind in places
        if (declared := catalog.names.find((kind, id_)))
    }
    if not ranks:
        known = [other for catalog, kind in places for other in catalog.names.ids([kind])]
        hint = did_you_mean(id_, known, Action("list_ids"))
        raise DiagnosticError("unknown-id", f"There is no record {quoted(wanted)}.", hint=hint)
    # The highest layer's record comes first, and then that of a game that the project plays.
    found = [place for place, rank in ranks.items() if rank == max(ranks.values())]
    found = [(c, kind) for c, kind in found if c.game.id in workspace.own_games] or found
    found = [(c, kind) for c, kind in found if priced and c.game.points] or found
    if len(found) > 1:
        one_game = len({catalog for catalog, _ in found}) == 1
        full = [f"{'' if one_game else c.game.id + ':'}{kind}:{id_}" for c, kind in found]
        hint = f"Write {choices(full)}."
        raise DiagnosticError("ambiguous-id", f"Several records are called `{id_}`.", hint=hint)
    [(catalog, kind)] = found
    unit = catalog.unit((kind, id_), Unit)
    workspace.stop_if_blocked()
    return catalog, unit
