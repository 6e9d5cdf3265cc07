"""Rolls the dice that a record is waiting for, and writes each result into its source."""

from pathlib import Path
from random import randrange
from typing import NamedTuple

from gkdsl.model.diagnostic import Refusal
from gkdsl.model.log_edit import NewEntry
from gkdsl.model.rolling import Dice, Rolled
from gkdsl.model.shape import Key, ListShape
from gkdsl.model.unit import Unit
from gkdsl.schema.as_source import value_of
from gkdsl.workspace import changing, recording
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace


class Rolls(NamedTuple):
    made: list[Rolled]
    texts: dict[Path, str]  # of the files that they change, which are not yet saved


def new_seed() -> int:
    return randrange(1, 1_000_000)


def roll(workspace: Workspace, game: str, key: Key, dice: Dice) -> Rolls:
    """One at a time, since each result may change what is due next.

    A campaign's record is written too.
    """
    rolls = Rolls([], {})
    while True:
        catalog = workspace.catalog(game)
        if not (one := catalog.game.next_roll(catalog.unit(key, Unit), catalog, dice)):
            rolls.texts.update(recording.record(workspace, game, key))
            return rolls
        if not one.record.layer.is_project:
            message = f"{one.record.name} is not this project's own, so no roll can go in it."
            hint = (
                f"Amend it with `{one.record.kind.name} {one.record.id} extends {one.record.id}`."
            )
            raise Refusal("unwritable", message, hint=hint)
        changes = changing.change(catalog, one.record, one.field, _values(catalog, one))
        assert changes, one
        rolls.texts.update(workspace.apply(changes))
        rolls.made.append(one)


def _values(catalog: Catalog, one: Rolled) -> list[str]:
    shape = one.record.kind.fields[one.field]
    if not isinstance(shape, ListShape):
        return [value_of(one.value, shape)]
    values = changing.written(catalog, one.record, one.field)
    if one.entry is None:
        return [*values, value_of(one.value, shape.entry)]
    change, reader = NewEntry(one.entry, one.value), catalog.reader(one.record)
    values[one.entry] = recording.entry_text(change, values, shape.entry, reader)
    return values
