"""Writes a scenario's or a campaign's rolls and record into its sources, and keeps its log true.

The game says what to write. All is done in unsaved buffers, and the new texts are returned.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from random import randrange
from typing import NamedTuple

from gkdsl.editing import field_changes
from gkdsl.model.diagnostic import AlreadyReported, Diagnostic, DiagnosticError, DiagnosticList
from gkdsl.model.events import (
    NOT_RECORDED,
    UNIT_MOVED,
    Dice,
    ListChange,
    Log,
    LogEdit,
    NewEntry,
    Rolled,
)
from gkdsl.model.record import Record
from gkdsl.model.shape import ItemShape, Key, ListShape, Shape
from gkdsl.model.unit import Unit
from gkdsl.resolve.declarations import path_of
from gkdsl.resolve.item_text import Written
from gkdsl.resolve.values import ValueReader
from gkdsl.schema.source_text import value_of, values_of
from gkdsl.syntax import edits
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.replacements import Replacement
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.files import real
from gkdsl.workspace.workspace import Workspace

Texts = dict[Path, str]
_Logs = dict[tuple[str, Key], Log]  # by their game and key


def record(workspace: Workspace, game: str, key: Key, even_if_not_begun: bool = False) -> Texts:
    """Follows any units that have moved, and completes the record of one campaign.

    `key` may be one of its battles. Nothing is recorded while an error could make it wrong.
    """

    def own_logs() -> _Logs:
        found = _logs(workspace).items()
        return {place: log for place, log in found if place[0] == game and log.includes(key)}

    moves = ((game, edit) for log in own_logs().values() for edit in log.relabelled(log, None))
    texts = _apply(workspace, moves)
    return texts | _apply(workspace, _unrecorded(workspace, own_logs(), even_if_not_begun))


def can_record(workspace: Workspace, catalog: Catalog, key: Key) -> bool:
    """Whether a campaign or a battle has a problem that `record` is for."""
    workspace.check_record(catalog, key, found := DiagnosticList())
    return any(one.code in (NOT_RECORDED, UNIT_MOVED) for one in found.all)


def record_for(workspace: Workspace, problem: Diagnostic) -> Texts:
    """The same, for each campaign that has this problem."""
    faulty = []
    for game, key in _logs(workspace):
        workspace.check_record(workspace.catalog(game), key, found := DiagnosticList())
        if any(one.message == problem.message for one in found.all):
            faulty.append((game, key))
    return {path: text for one in faulty for path, text in record(workspace, *one).items()}


def with_logs(
    workspace: Workspace,
    texts: Mapping[Path, str],
    change: ListChange | None = None,
    being_typed: Path | Record | None = None,
) -> Texts:
    """The new texts of some sources, and of any that the campaigns' logs need changed with them.

    What was not yet recorded is recorded as it was before the edit. If that would change a text
    while it is `being_typed`, the logs are left alone, as they are for any edit by hand.
    """
    if not (before := _logs(workspace)):
        return dict(texts)
    earlier = _unrecorded(workspace, before)
    with workspace.trying_edits():
        for path, text in texts.items():
            workspace.edit(path, text)
        typed, after = _text_of(being_typed, workspace), _logs(workspace)
        # An edit that changes a log's labels itself is taken at its word.
        kept = {
            k: log for k, log in before.items() if k in after and log.labels() == after[k].labels()
        }
        found = _apply(workspace, (pair for pair in earlier if _is_untouched(workspace, *pair)))
        try:
            found |= _follow(workspace, kept, change)
        except DiagnosticError:
            if being_typed:
                return dict(texts)
            raise
        if _text_of(being_typed, workspace) != typed:
            return dict(texts)
    changed = set(map(real, found))
    return {path: text for path, text in texts.items() if real(path) not in changed} | found


def _text_of(place: Path | Record | None, workspace: Workspace) -> object:
    if isinstance(place, Record):
        file = workspace.source(path_of(place.span.source))
        found = (d for some in file.declared.values() for d in some) if file else ()
        return [one.declaration.span.text for one in found if one.key == place.key]
    return place and workspace.files.read(place)


def keeps_the_past(workspace: Workspace, contents: Mapping[Path, bytes | None]) -> bool:
    """Whether every campaign that is still there would stand as it does, with these files."""
    if not (before := _logs(workspace)):
        return True
    with workspace.trying_edits(), suppress(DiagnosticError):
        for path, content in contents.items():
            if workspace.source(path):
                workspace.edit(path, decode(str(path), content or b"").saved)
        after = _logs(workspace)
        return all(log.past() == after[key].past() for key, log in before.items() if key in after)
    return False


def with_new_id(
    workspace: Workspace, game: str, key: Key, new: str, rename: Callable[[], Iterable[Replacement]]
) -> Texts:
    """The same, for a change of id. `rename` is called once the record, which has ids, is whole."""
    with workspace.trying_edits():
        texts = _apply(workspace, _unrecorded(workspace, _logs(workspace)))
        before = _logs(workspace)
        texts |= workspace.apply(rename())
        logs = [log for place, log in _logs(workspace).items() if place[0] == game]
        texts |= _apply(workspace, [(game, e) for log in logs for e in log.with_new_id(key, new)])
        return texts | _follow(workspace, before, None)


def _follow(workspace: Workspace, before: _Logs, change: ListChange | None) -> Texts:
    both = [(key[0], log, before[key]) for key, log in _logs(workspace).items() if key in before]
    texts = _apply(workspace, [(g, e) for g, log, old in both for e in log.relabelled(old, change)])
    if change:
        now = _logs(workspace).items()
        texts |= _apply(workspace, [(key[0], e) for key, log in now for e in log.outdated(change)])
    return texts | _apply(workspace, _unrecorded(workspace, _logs(workspace)))


def _logs(workspace: Workspace) -> _Logs:
    catalogs = map(workspace.catalog, workspace.own_games)
    return {(c.game.id, log.key): log for c in catalogs for log in c.game.events.logs(c)}


def _unrecorded(
    workspace: Workspace, logs: _Logs, even_if_not_begun: bool = False
) -> list[tuple[str, LogEdit]]:
    return [
        (game, edit)
        for (game, key), log in logs.items()
        if (log.has_begun or even_if_not_begun) and log.unrecorded()
        if _is_sound(workspace, game, key)
        for edit in log.unrecorded()
    ]


def _is_sound(workspace: Workspace, game: str, key: Key) -> bool:
    from gkdsl.workspace.blocking import find_doubts

    try:
        with workspace.avoiding(*find_doubts(workspace, whole_project=False)):
            workspace.catalog(game).unit(key, Unit)
    except (AlreadyReported, DiagnosticError):
        return False
    return True


def _is_untouched(workspace: Workspace, game: str, edit: LogEdit) -> bool:
    catalog, old = workspace.catalog(game), edit.record
    if not catalog.is_own(old.key):
        return False
    return catalog.record(old.key).values.get(edit.field) == old.values.get(edit.field)


def _apply(workspace: Workspace, found: Iterable[tuple[str, LogEdit]]) -> Texts:
    """Two campaigns can share a battle, and its list is then edited only once."""
    waiting: dict[tuple[str, Key], dict[str, LogEdit]] = {}
    for game, edit in found:
        if edit.record.layer.is_project:
            waiting.setdefault((game, edit.record.key), {}).setdefault(edit.field, edit)
    texts: Texts = {}
    # One field of each record at a time, since two new lines would want the same place.
    while waiting:
        replacements: list[Replacement] = []
        for (game, _), fields in waiting.items():
            replacements += _replacements(workspace.catalog(game), fields.pop(next(iter(fields))))
        texts |= workspace.apply(replacements)
        waiting = {key: fields for key, fields in waiting.items() if fields}
    return texts


def _replacements(catalog: Catalog, edit: LogEdit) -> list[Replacement]:
    now = catalog.record(edit.record.key)
    if not edits.is_readable(now.declaration):
        return []
    shape, old = now.kind.fields[edit.field], field_changes.written(catalog, now, edit.field)
    assert isinstance(shape, ListShape)
    values = [entry_text(entry, old, shape.entry, catalog.reader(now)) for entry in edit.entries]
    return edits.set_field(now.declaration, edit.field, values)


def entry_text(entry: NewEntry, old: Sequence[str], shape: Shape, reader: ValueReader) -> str:
    """Its source, in its author's words wherever it does not change."""
    if entry.origin is not None and entry.value is None:
        return old[entry.origin]
    if not isinstance(shape, ItemShape):
        return value_of(entry.value, shape)
    head = shape.parts[shape.head]
    text = value_of(entry.value[shape.head], head) if entry.origin is None else old[entry.origin]
    item = Written.of(text, shape, reader)
    for name, part in entry.value.items():
        if name != "kind":
            item = item.having(name, [] if part is None else values_of(part, shape.parts[name]))
        elif item.data.get("kind") != part:
            item = item.having(name, [part])
    return str(item)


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
        if not (one := catalog.game.events.next_roll(catalog.unit(key, Unit), catalog, dice)):
            rolls.texts.update(record(workspace, game, key))
            return rolls
        if not one.record.layer.is_project:
            message = f"{one.record.name} is not this project's own, so no roll can go in it."
            hint = (
                f"Amend it with `{one.record.kind.name} {one.record.id} extends {one.record.id}`."
            )
            raise DiagnosticError("unwritable", message, hint=hint)
        changes = field_changes.change(catalog, one.record, one.field, _values(catalog, one))
        assert changes, one
        rolls.texts.update(workspace.apply(changes))
        rolls.made.append(one)


def _values(catalog: Catalog, one: Rolled) -> list[str]:
    shape = one.record.kind.fields[one.field]
    if not isinstance(shape, ListShape):
        return [value_of(one.value, shape)]
    values = field_changes.written(catalog, one.record, one.field)
    if one.entry is None:
        return [*values, value_of(one.value, shape.entry)]
    change, reader = NewEntry(one.entry, one.value), catalog.reader(one.record)
    values[one.entry] = entry_text(change, values, shape.entry, reader)
    return values
