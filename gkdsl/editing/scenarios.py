"""Rolls a new scenario with a game's generator, and writes it as source."""

import re
from collections.abc import Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from gkdsl import games
from gkdsl.editing import creation, event_logs
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.events import Dice, EntryPosition
from gkdsl.model.shape import Key, ListShape, ReferenceShape, Shape, TextShape
from gkdsl.schema import shapes
from gkdsl.syntax import edits, writer
from gkdsl.workspace.workspace import Workspace

_DICE = re.compile(r"[0-9]{1,3}(/[0-9]{1,3})?")


class UnreadableChoiceError(ValueError):
    """What was chosen for a field cannot be written as a value."""

    def __init__(self, field: str) -> None:
        super().__init__(f"this is not a value for `{field}`")
        self.field = field


class NewScenario(NamedTuple):
    key: Key
    text: str


class ScenarioRoller:
    """The scenario generator of the first game that has one.

    Its user may choose any field. The choice for a field that is rolled is a result, its dice, or
    `roll`. The entries of a list are separated by commas.
    """

    def __init__(self) -> None:
        found = ((game, games.load(game).events.scenario_generator()) for game in games.GAMES)
        self.game, self.generator = next((game, one) for game, one in found if one)
        kind = shapes.kind(self.game, self.generator.kind)
        self.fields = {name: kind.fields[name] for name in chain(*kind.sections.values())}

    def refers_to_records(self, chosen: Mapping[str, str | bool]) -> bool:
        return any(isinstance(self.fields[name], ReferenceShape) for name in chosen)

    def roll(
        self,
        workspace: Workspace,
        path: Path,
        chosen: Mapping[str, str | bool],
        seed: int,
        name: str | None = None,
    ) -> NewScenario:
        """Leaves the new source in the workspace, as the unsaved text of `path`."""
        values, fixed_dice = self._values(chosen)
        kind, name = self.generator.kind, name or f"Scenario {seed}"
        key = kind, creation.unused_id(workspace.catalog(self.game), kind, name)
        text = self.generator.comment.format(seed=seed)
        text += writer.declaration(*key, name, None, values)
        workspace.edit(path, text)
        rolls = event_logs.make_rolls(workspace, self.game, key, Dice(seed, fixed_dice))
        return NewScenario(key, next(iter(rolls.texts.values()), text))

    def _values(
        self, chosen: Mapping[str, str | bool]
    ) -> tuple[dict[str, list[str]], dict[EntryPosition, list[int]]]:
        """Each field as source, with a `?` for each roll, and the dice that have been chosen."""
        values: dict[str, list[str]] = {}
        fixed_dice: dict[EntryPosition, list[int]] = {}
        for name, shape in self.fields.items():
            choice, is_list = chosen.get(name), isinstance(shape, ListShape)
            is_turned_off = chosen.get(self.generator.switched_by.get(name, "")) is False
            if choice is None and _is_rolled(shape) and not is_turned_off:
                choice = "roll"
            if isinstance(choice, bool):
                values[name] = ["yes" if choice else "no"]
            elif choice is not None:
                entries = [entry.strip() for entry in (choice.split(",") if is_list else [choice])]
                for index, entry in enumerate(entries):
                    are_dice = _DICE.fullmatch(entry) and (is_list or "/" not in entry)
                    if are_dice and _is_rolled(shape):
                        fixed_dice[name, index] = [int(die) for die in entry.split("/")]
                        entries[index] = "roll"
                values[name] = [_as_source(name, entry, shape) for entry in entries]
        return values, fixed_dice


def _is_rolled(shape: Shape) -> bool:
    entry = shape.entry if isinstance(shape, ListShape) else shape
    return isinstance(entry, TextShape) and bool(entry.suggestions)


def _as_source(field: str, choice: str, shape: Shape) -> str:
    if _is_rolled(shape):
        choice = _result_as_source(choice, shape)
    elif isinstance(shape, TextShape):
        return edits.wrapped_text(choice)
    try:
        return edits.checked_value(choice)
    except DiagnosticError:
        raise UnreadableChoiceError(field) from None


def _result_as_source(choice: str, shape: Shape) -> str:
    word = re.sub(r"[^\w?]+", "_", choice.lower())
    if word == "roll":
        return "?"
    # A bare `none` is an empty list. As in a source, a result with a capital may be a user's own.
    is_text = not isinstance(shape, ListShape) if word == "none" else choice != choice.lower()
    return writer.text(choice.strip('"')) if is_text else word
