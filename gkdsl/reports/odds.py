"""One unit's chances against another."""

from collections.abc import Mapping
from typing import Any

from gkdsl.model.combat import Odds
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.unit import Unit
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.lookup import lookup
from gkdsl.workspace.workspace import Workspace


def odds_of(
    workspace: Workspace, catalog: Catalog, attacker: Unit, target: Unit, given: Mapping[str, Any]
) -> Odds:
    """`given` has every option of the game's. One that names a record holds its id."""
    game, options = catalog.game, dict(given)
    if not game.combat:
        raise DiagnosticError("no-odds", f"{game.title} has no rules of combat here.")
    for flag in game.combat.options():
        if flag.names and (id_ := options[flag.key]) is not None:
            kind = f"{flag.names}:" if flag.names in game.kinds else ""
            options[flag.key] = lookup(workspace, kind + id_, game.id)[1]
    return game.combat.odds(attacker, target, options, catalog)
