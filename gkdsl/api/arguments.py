"""Reads what a program passes to a `Project`: units, kinds, and the options of a fight."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from gkdsl import games
from gkdsl.api.state import Drafts, ProjectState
from gkdsl.api.units import Unit, own_unit
from gkdsl.model import unit as model
from gkdsl.model.hints import did_you_mean, format_hint
from gkdsl.model.shape import Kind
from gkdsl.model.wording import choices
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace, find_unit

if TYPE_CHECKING:
    from gkdsl.games.interface import Game

UnitOrId = Unit | str


def id_of(unit: UnitOrId) -> str:
    """What `find_unit` knows it by."""
    if not isinstance(unit, (Unit, str)):
        raise TypeError(f"expected a Unit or an id, not {type(unit).__name__}")
    return unit if isinstance(unit, str) else unit._full_id


def find_units(
    workspace: Workspace, units: Sequence[UnitOrId], priced: bool = True
) -> tuple[Catalog, list[model.Unit]]:
    """Some units, which must all be of the first one's game."""
    catalog, first = find_unit(workspace, id_of(units[0]), priced=priced)
    game = catalog.game.id
    for unit in units:
        if isinstance(unit, Unit) and unit.game != game:
            raise ValueError(f"`{unit.id}` is not of the same game as `{first.id}`")
    return catalog, [first, *(find_unit(workspace, id_of(unit), game)[1] for unit in units[1:])]


def drafts_of(state: ProjectState, *values: object) -> Drafts:
    """The drafts of those values that are units in memory."""
    units = (own_unit(state, value) for value in values if isinstance(value, Unit))
    return Drafts(state.workspace, [draft for unit in units for draft in unit._drafts])


def as_list(values: "UnitOrId | Iterable[Any]") -> list[Any]:
    return [values] if isinstance(values, (Unit, str)) else list(values)


def unknown_word(noun: str, word: str, known: Iterable[str]) -> ValueError:
    known = list(dict.fromkeys(known))
    hint = did_you_mean(word, known, f"Use {choices(known)}." if known else "")
    return ValueError(f"there is no {noun} `{word}`. {format_hint(hint, {})}".rstrip())


def find_kind(workspace: Workspace, wanted: str, parent: object = None) -> tuple[Catalog, Kind]:
    """A kind by its name or its plural, after any `game:`.

    The game of a `parent` unit comes first, and then the project's own.
    """
    game, _, word = wanted.lower().rpartition(":")
    known, first = [], [parent.game] if isinstance(parent, Unit) else []
    for id_ in dict.fromkeys([*first, *workspace.own_games, *games.GAMES]):
        if game in ("", id_):
            catalog = workspace.catalog(id_)
            if word in catalog.game.kinds:
                return catalog, catalog.kind(word)
            for kind in map(catalog.kind, catalog.game.kinds):
                if kind.plural == word:
                    return catalog, kind
                known.append(kind.plural)
    raise unknown_word("kind", wanted, known)


def odds_options(game: "Game", given: Mapping[str, object]) -> dict[str, Any]:
    """The options of a fight, checked as the command's flags are. None is the default."""
    options, found = {option.key: option for option in game.odds_options}, {}
    for key, value in given.items():
        if not (option := options.get(key)):
            raise unknown_word("option", key, options)
        if option.is_switch and value not in (None, True, False):
            raise ValueError(f"{key}: expected True or False")
        entries = value if option.repeats and isinstance(value, (list, tuple)) else [value]
        if value is None or not entries or (option.is_switch and not value):
            continue
        try:
            texts = [id_of(one) if isinstance(one, Unit) else str(one) for one in entries]
            found[key] = option.parse(texts)
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None
    return found
