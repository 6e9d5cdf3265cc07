"""The records that a unit has: its weapons, gear and perks, or a group's members."""

from dataclasses import replace

from gkdsl.model.record import Record
from gkdsl.model.shape import Key
from gkdsl.resolve.references import references
from gkdsl.workspace.catalog import Catalog


def parts_of(record: Record, catalog: Catalog) -> list[Key]:
    """Those that it names itself, in the order of its fields."""
    values = {n: v for n, v in record.values.items() if n not in catalog.game.only_mentions}
    named = references(replace(record, parent=None, values=values))
    return [key for key in dict.fromkeys(named) if key[0] != "nation"]


def holders(wanted: set[Key], records: list[Record], catalog: Catalog) -> set[Key]:
    """Those of the records that have any of the parts, however far down."""
    held_by: dict[Key, list[Key]] = {}
    for record in records:
        for key in parts_of(record, catalog):
            held_by.setdefault(key, []).append(record.key)
    found: set[Key] = set()
    waiting = list(wanted)
    while waiting:
        fresh = set(held_by.get(waiting.pop(), ())) - found
        found |= fresh
        waiting += fresh
    return found
