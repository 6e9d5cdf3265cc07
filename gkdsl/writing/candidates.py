"""The records whose ids could stand at the cursor, and each one's figures in a line."""

from collections.abc import Sequence

from gkdsl.games.interface import Scope
from gkdsl.model.shape import Key
from gkdsl.reports.offers import figures
from gkdsl.resolve.declared import Declared
from gkdsl.workspace.catalog import Catalog
from gkdsl.writing.cursor import Cursor
from gkdsl.writing.document import unit_of

_MOST = 150


def likeliest(cursor: Cursor, kinds: Sequence[str]) -> tuple[list[Key], bool]:
    """The project's come first, and those of the wrong nation or year last.

    Of a long list it gives only some, and says so: each costs time on every keystroke.
    """
    catalog, user = cursor.document.catalog, cursor.record
    found = [one for one in catalog.names.all(kinds) if not _is_itself(one, user, catalog)]
    typed, has_more = cursor.token.span.text.lower().strip("?"), len(found) > _MOST
    if has_more:
        found = [one for one in found if typed in one.id or typed in _name(one)]
    found.sort(key=lambda one: (not one.id.startswith(typed), -one.layer.rank, one.id))
    keys = [one.key for one in found[:_MOST]]
    if cursor.standing.part == "value" and user and (unit := cursor.document.unit(user)):

        def is_out_of_place(key: Key) -> bool:
            part = unit_of(catalog, key)
            return not (part and catalog.game.suits(part, unit, catalog))

        keys.sort(key=is_out_of_place)
    return keys, has_more


def _is_itself(one: Declared, user: Declared | None, catalog: Catalog) -> bool:
    """A record can name its own id only to amend the one below."""
    return one is user and not catalog.names.find(one.key, below=one.layer)


def _name(one: Declared) -> str:
    return name.text.lower() if (name := one.declaration.name) else ""


def in_brief(catalog: Catalog, key: Key) -> str:
    return catalog.once(_in_brief, catalog, key)


def _in_brief(_scope: Scope, catalog: Catalog, key: Key) -> str:
    if not (unit := unit_of(catalog, key)):
        return ""
    if not unit.cost:
        return " · ".join(filter(None, [unit.name, figures(catalog, unit)]))
    # Its card would say more, but takes far longer to make.
    service = " ".join([", ".join(unit.nations), str(unit.first_year or "")]).strip()
    return " · ".join(filter(None, [unit.name, f"{catalog.game.points} {unit.cost}", service]))
