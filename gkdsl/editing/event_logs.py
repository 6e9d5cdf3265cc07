"""Writes the rolls of scenarios and campaigns into their sources, and keeps campaign logs correct.

A log names units by their labels, and records the prices and rules of each battle, so an edit to a
force or a price may need an edit to the log too. The game says what to write. All the work is done
in unsaved buffers, and the new texts are returned.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from random import randrange
from typing import NamedTuple

from gkdsl.editing import field_changes
from gkdsl.editing.item_text import ItemText
from gkdsl.model import events
from gkdsl.model.diagnostic import AlreadyReported, Diagnostic, DiagnosticError, DiagnosticList
from gkdsl.model.events import Dice, ListChange, Log, LogEdit, NewEntry, RolledValue
from gkdsl.model.hints import source_advice
from gkdsl.model.record import Record
from gkdsl.model.shape import ItemShape, Key, ListShape, Shape
from gkdsl.model.unit import Unit
from gkdsl.resolve.declarations import path_of
from gkdsl.resolve.values import ValueReader
from gkdsl.schema.source_text import value_source, values_source
from gkdsl.syntax import edits
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.replacements import Replacement
from gkdsl.workspace.blockers import affected_by_errors
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.files import real_path
from gkdsl.workspace.workspace import Workspace

FIXED_BY_UPDATE = (events.NOT_RECORDED, events.UNIT_MOVED)  # the codes of those problems
Texts = dict[Path, str]  # the new text of each changed file
_Logs = dict[tuple[str, Key], Log]  # by their game and key


def update_log(workspace: Workspace, game: str, key: Key, even_if_not_begun: bool = False) -> Texts:
    """Updates one campaign's log: the labels of moved units, and all that is not yet recorded.

    `key` is the campaign or one of its battles. Nothing is recorded if an error could affect it.
    """

    def own_logs() -> _Logs:
        found = _logs(workspace).items()
        return {place: log for place, log in found if place[0] == game and log.includes(key)}

    moves = ((game, edit) for log in own_logs().values() for edit in log.relabelled(log, None))
    texts = apply(workspace, moves)
    return texts | apply(workspace, _unrecorded_edits(workspace, own_logs(), even_if_not_begun))


def log_needs_update(workspace: Workspace, catalog: Catalog, key: Key) -> bool:
    """Whether a campaign or a battle has a problem that updating its log would fix."""
    workspace.check_record(catalog, key, found := DiagnosticList())
    return any(one.code in FIXED_BY_UPDATE for one in found.all)


def update_logs_with_problem(workspace: Workspace, problem: Diagnostic) -> Texts:
    """Updates the log of each campaign that has this problem."""
    faulty = []
    for game, key in _logs(workspace):
        workspace.check_record(workspace.catalog(game), key, found := DiagnosticList())
        if any(one.message == problem.message for one in found.all):
            faulty.append((game, key))
    return {path: text for one in faulty for path, text in update_log(workspace, *one).items()}


def with_log_updates(
    workspace: Workspace,
    texts: Mapping[Path, str],
    change: ListChange | None = None,
    being_typed: Path | Record | None = None,
) -> Texts:
    """Adds to an edit's new texts any changes that campaign logs need because of it.

    Anything not yet recorded is recorded as it was before the edit. If that would change the text
    that is `being_typed`, the logs are left alone, as they are after an edit in a text editor.
    """
    if not (before := _logs(workspace)):
        return dict(texts)
    earlier = _unrecorded_edits(workspace, before)
    with workspace.temporary_edits():
        for path, text in texts.items():
            workspace.edit(path, text)
        typed, after = _current_text(being_typed, workspace), _logs(workspace)
        # An edit that changes a log's labels itself is trusted.
        remaining = ((key, log) for key, log in before.items() if key in after)
        kept = {key: log for key, log in remaining if log.labels() == after[key].labels()}
        found = apply(workspace, (pair for pair in earlier if _is_still_valid(workspace, *pair)))
        try:
            found |= _update_logs(workspace, kept, change)
        except DiagnosticError:
            if being_typed:
                return dict(texts)
            raise
        if _current_text(being_typed, workspace) != typed:
            return dict(texts)
    changed = set(map(real_path, found))
    return {path: text for path, text in texts.items() if real_path(path) not in changed} | found


def _current_text(place: Path | Record | None, workspace: Workspace) -> object:
    if isinstance(place, Record):
        file = workspace.source(path_of(place.span.source))
        found = (d for some in file.declared.values() for d in some) if file else ()
        return [one.declaration.span.text for one in found if one.key == place.key]
    return place and workspace.files.read(place)


def keeps_results(workspace: Workspace, contents: Mapping[Path, bytes | None]) -> bool:
    """Whether these file contents leave the results of every remaining campaign unchanged."""
    if not (before := _logs(workspace)):
        return True
    with workspace.temporary_edits(), suppress(DiagnosticError):
        for path, content in contents.items():
            if workspace.source(path):
                workspace.edit(path, decode(str(path), content or b"").saved)
        after = _logs(workspace)
        return all(before[key].results() == after[key].results() for key in before if key in after)
    return False


def with_new_id(
    workspace: Workspace, game: str, key: Key, new: str, rename: Callable[[], Iterable[Replacement]]
) -> Texts:
    """Applies a change of id, and the changes that campaign logs need because of it.

    Logs contain ids, so `rename` is called only after they have been brought up to date.
    """
    with workspace.temporary_edits():
        texts = apply(workspace, _unrecorded_edits(workspace, _logs(workspace)))
        before = _logs(workspace)
        texts |= workspace.apply(rename())
        logs = [log for place, log in _logs(workspace).items() if place[0] == game]
        texts |= apply(workspace, [(game, e) for log in logs for e in log.with_new_id(key, new)])
        return texts | _update_logs(workspace, before, None)


def _update_logs(workspace: Workspace, before: _Logs, change: ListChange | None) -> Texts:
    new_labels = [
        (game, edit)
        for (game, key), log in _logs(workspace).items()
        if (game, key) in before
        for edit in log.relabelled(before[game, key], change)
    ]
    texts = apply(workspace, new_labels)
    if change:
        now = _logs(workspace).items()
        texts |= apply(workspace, [(key[0], e) for key, log in now for e in log.outdated(change)])
    return texts | apply(workspace, _unrecorded_edits(workspace, _logs(workspace)))


def _logs(workspace: Workspace) -> _Logs:
    catalogs = map(workspace.catalog, workspace.own_games)
    return {(c.game.id, log.key): log for c in catalogs for log in c.game.logs(c)}


def _unrecorded_edits(
    workspace: Workspace, logs: _Logs, even_if_not_begun: bool = False
) -> list[tuple[str, LogEdit]]:
    return [
        (game, edit)
        for (game, key), log in logs.items()
        if (log.has_begun or even_if_not_begun) and log.unrecorded()
        if _is_free_of_errors(workspace, game, key)
        for edit in log.unrecorded()
    ]


def _is_free_of_errors(workspace: Workspace, game: str, key: Key) -> bool:
    try:
        with workspace.stop_if_using(*affected_by_errors(workspace, whole_project=False)):
            workspace.catalog(game).unit(key, Unit)
    except (AlreadyReported, DiagnosticError):
        return False
    return True


def _is_still_valid(workspace: Workspace, game: str, edit: LogEdit) -> bool:
    """Whether the field that a log edit would replace is as it was when that was planned."""
    catalog, old = workspace.catalog(game), edit.record
    if not catalog.is_own(old.key):
        return False
    return catalog.record(old.key).values.get(edit.field) == old.values.get(edit.field)


def apply(workspace: Workspace, found: Iterable[tuple[str, LogEdit]]) -> Texts:
    """Applies log edits. If two campaigns share a battle, its list is edited only once."""
    pending: dict[tuple[str, Key], dict[str, LogEdit]] = {}
    for game, edit in found:
        if edit.record.layer.is_project:
            pending.setdefault((game, edit.record.key), {}).setdefault(edit.field, edit)
    texts: Texts = {}
    # One field of each record at a time, since two new lines would want the same place.
    while pending:
        replacements: list[Replacement] = []
        for (game, _), fields in pending.items():
            replacements += _replacements(workspace.catalog(game), fields.pop(next(iter(fields))))
        texts |= workspace.apply(replacements)
        pending = {key: fields for key, fields in pending.items() if fields}
    return texts


def _replacements(catalog: Catalog, edit: LogEdit) -> list[Replacement]:
    now = catalog.record(edit.record.key)
    if not edits.is_readable(now.declaration):
        return []
    shape, old = now.kind.fields[edit.field], field_changes.field_source(catalog, now, edit.field)
    assert isinstance(shape, ListShape)
    values = [_entry_text(entry, old, shape.entry, catalog.reader(now)) for entry in edit.entries]
    return edits.set_field(now.declaration, edit.field, values)


def _entry_text(entry: NewEntry, old: Sequence[str], shape: Shape, reader: ValueReader) -> str:
    """An entry's source text. The parts that do not change keep their author's spelling."""
    if entry.origin is not None and entry.value is None:
        return old[entry.origin]
    if not isinstance(shape, ItemShape):
        return value_source(entry.value, shape)
    if entry.origin is None:
        text = value_source(entry.value[shape.head], shape.parts[shape.head])
    else:
        text = old[entry.origin]
    item = ItemText.of(text, shape, reader)
    for name, part in entry.value.items():
        if name != "kind":
            values = [] if part is None else values_source(part, shape.parts[name])
            item = item.with_part(name, values)
        elif item.data.get("kind") != part:
            item = item.with_part(name, [part])
    return str(item)


class Rolls(NamedTuple):
    made: list[RolledValue]
    texts: Texts  # of the files that they change, which are not yet saved


def new_seed() -> int:
    return randrange(1, 1_000_000)


def make_rolls(workspace: Workspace, game: str, key: Key, dice: Dice) -> Rolls:
    """Makes every roll that is due, and then updates the campaign's log.

    It rolls one at a time, since each result may change what is due next.
    """
    rolls = Rolls([], {})
    while True:
        catalog = workspace.catalog(game)
        if not (rolled := catalog.game.events.next_roll(catalog.unit(key, Unit), catalog, dice)):
            rolls.texts.update(update_log(workspace, game, key))
            return rolls
        if not (target := rolled.record).layer.is_project:
            message = f"{target.name} is not this project's own, so rolls cannot be saved in it."
            amendment = f"{target.kind.name} {target.id} extends {target.id}"
            hint = source_advice(f"Amend it with `{amendment}`.", on_a_form="Make a copy of it.")
            raise DiagnosticError("unwritable", message, hint=hint)
        values = _values_with_roll(catalog, rolled)
        changes = field_changes.change_field(catalog, target, rolled.field, values)
        assert changes, rolled
        rolls.texts.update(workspace.apply(changes))
        rolls.made.append(rolled)


def _values_with_roll(catalog: Catalog, rolled: RolledValue) -> list[str]:
    shape = rolled.record.kind.fields[rolled.field]
    if not isinstance(shape, ListShape):
        return [value_source(rolled.value, shape)]
    values = field_changes.field_source(catalog, rolled.record, rolled.field)
    if rolled.entry is None:
        return [*values, value_source(rolled.value, shape.entry)]
    change, reader = NewEntry(rolled.entry, rolled.value), catalog.reader(rolled.record)
    values[rolled.entry] = _entry_text(change, values, shape.entry, reader)
    return values
