"""A variant's edits of an inherited list, and of the lists of the groups inside it."""

from collections.abc import Callable, Iterator
from typing import Any

from gkdsl.model import limits
from gkdsl.model.declaration import Item, SourceLine, Text, Value
from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.hints import source_advice
from gkdsl.model.record import Parts, PlacedList, Record, places_inside
from gkdsl.model.shape import ItemShape, Key, ListShape
from gkdsl.model.span import Span
from gkdsl.model.wording import choices, quoted
from gkdsl.resolve.arguments import WITHIN
from gkdsl.resolve.inherited_lists import Edit, EditableList, matches
from gkdsl.resolve.scalars import is_none
from gkdsl.resolve.values import ValueReader
from gkdsl.schema import validation

VERBS = ("add", "remove", "change")
# The lines that lead down to a group.
Path = tuple[int, ...]


class ListEditor:
    def __init__(self, record: Callable[[Key], Record], warnings: Reporter) -> None:
        self._record, self._warnings = record, warnings
        self._opening: list[Key] = []

    def edit(
        self, record: Record, name: str, shape: ListShape, line: SourceLine, reader: ValueReader
    ) -> None:
        """Applies one line's edit to a record's list. Errors go to the reader."""
        entry, item = line.entry, shape.entry
        assert entry.verb
        if name not in record.edited:
            record.edited[name] = record.places(name)
        if len(record.values.get(name, ())) > shape.most:
            return  # reported already, and copying it for each further edit would be slow
        # The list is the parent's, or is shared with equal lines, until it is copied.
        record.values[name] = list(record.values.get(name, ()))
        draft = EditableList(name, shape, record.values[name], record.edited[name])
        adds = entry.verb.text == "add"
        if adds and len(entry.values) == 1 and is_none(entry.values[0]):
            return
        key_parts = (item.head, "kind") if isinstance(item, ItemShape) else ()
        for written in entry.values:
            before, at = len(reader.mistakes), line.place(written.span)
            value, within = _split_within(written, shape, reader)
            pattern = reader.value(value, item, name, partial=not adds)
            is_valid = len(reader.mistakes) == before and not entry.broken
            if not (is_valid and name not in record.faulty) and (within or not adds):
                continue
            edit = Edit(entry, pattern, key_parts, at, reader, self._warnings)
            try:
                if isinstance(item, ItemShape) and item.nests:
                    _NestedEdit(draft, item, record, edit, self._open).apply(within)
                else:
                    edit.apply(draft)
            except DiagnosticError as error:
                reader.report(error)

    def _open(self, key: Key, at: Span) -> Record:
        """Resolves a group's record, whose own edits may reach inside other groups."""
        if key in self._opening or len(self._opening) > limits.NESTING:
            message = f"`{key[1]}` contains itself, or is nested too deep to be edited."
            raise DiagnosticError("cycle", message, at)
        self._opening.append(key)
        try:
            return self._record(key)
        finally:
            self._opening.pop()


def _split_within(value: Value, shape: ListShape, reader: ValueReader) -> tuple[Value, list[Parts]]:
    """A value without its `in`, and the groups that this names, from the outermost."""
    item = shape.entry
    if not (isinstance(item, ItemShape) and item.nests and isinstance(value, Item)):
        return value, []
    given = next((a for a in value.arguments if a.name and a.name.text == WITHIN), None)
    if given is None:
        return value, []
    rest = value._replace(arguments=tuple(a for a in value.arguments if a is not given))
    if isinstance(given.value, Text):
        return rest, [{"name": given.value.text}]
    group, outer = _split_within(given.value, shape, reader)
    pattern = reader.value(group, item, WITHIN, partial=True)
    if "count" in pattern:
        hint = source_advice(
            'Name those first, with `to (name: "1st Platoon")`, and write `in: "1st Platoon"`.'
        )
        reader.report(DiagnosticError("bad-edit", f"`{WITHIN}` takes no count.", group.span, hint))
    return rest, [*outer, pattern]


class _NestedEdit:
    """One edit of a list whose lines may be groups. A group's line keeps its edited list."""

    def __init__(
        self,
        top: EditableList,
        item: ItemShape,
        record: Record,
        edit: Edit,
        open_: Callable[[Key, Span], Record],
    ) -> None:
        self._top, self._item, self._edit, self._open = top, item, edit, open_
        self._owner, self._field, self._seen = record, top.name, 0

    def apply(self, within: list[Parts]) -> None:
        edit = self._edit
        if not within and (edit.verb == "add" or self._has_match(self._top)):
            edit.apply(self._top)
            return
        paths = self._named_groups(within) if within else self._groups_with_match()
        if not paths:
            edit.apply(self._top)  # for its error
        for path in paths:
            self._rewrite(self._top, path)

    def _has_match(self, draft: EditableList) -> bool:
        return any(matches(line, self._edit.search_pattern) for line in draft.lines)

    def _inside(self, draft: EditableList, number: int) -> EditableList:
        line, at = draft.lines[number], draft.spans[number]
        name = line.get("name") or line["id"]
        if (own := line.get(self._field)) is not None:
            return EditableList(name, draft.shape, list(own), places_inside(own, at))
        group = self._open((line["kind"], line["id"]), self._edit.at)
        lines = list(group.entries(self._field))
        # The author cannot edit a lower layer, so no place is in one.
        is_own = group.layer.rank == self._owner.layer.rank
        return EditableList(
            name, draft.shape, lines, group.places(self._field) if is_own else [at] * len(lines)
        )

    def _walk(
        self, draft: EditableList, path: Path = ()
    ) -> Iterator[tuple[Path, Parts, EditableList]]:
        """Every group below a list, with its line and its own list."""
        for number, line in enumerate(draft.lines):
            if line["id"] and line["kind"] == self._item.nests:
                self._seen += 1
                if self._seen > limits.EDITED_GROUPS or len(path) == limits.NESTING:
                    message = f"An edit can look inside at most {limits.EDITED_GROUPS} groups"
                    raise DiagnosticError(
                        "limit", f"{message}, {limits.NESTING} deep.", self._edit.at
                    )
                inner = self._inside(draft, number)
                # The deepest first, since an edit of a list moves the lines in it.
                yield from self._walk(inner, (*path, number))
                yield (*path, number), line, inner

    def _named_groups(self, within: list[Parts]) -> list[Path]:
        groups = list(self._walk(self._top))
        found: set[Path] = {()}
        for pattern in within:
            found = {
                path
                for path, line, _ in groups
                if matches(line, pattern) and any(path[:n] in found for n in range(len(path)))
            }
        if not found:
            names = list(dict.fromkeys(_as_written(line) for _, line, _ in groups))
            hint = f"It has {choices(names[:8], 'and')}." if names else ""
            message = f"`{self._owner.id}` has no such {self._item.nests} inside it."
            raise DiagnosticError("no-match", message, self._edit.at, hint)
        named = [(path, inner) for path, _, inner in groups if path in found]
        # An earlier edit may have removed the entry from some of them. Skip those.
        matching = [
            path for path, inner in named if self._edit.verb == "add" or self._has_match(inner)
        ]
        return matching or [named[0][0]]

    def _groups_with_match(self) -> list[Path]:
        """The groups that an edit with no `in` applies to. It raises if that is ambiguous."""
        edit = self._edit
        found = [
            (path, line) for path, line, inner in self._walk(self._top) if self._has_match(inner)
        ]
        names = list(dict.fromkeys(_as_written(line) for _, line in found))
        is_counted = "count" in edit.pattern
        if found and (is_counted or (edit.verb == "change" and len(names) > 1)):
            message = f"{quoted(edit.at.text)} is only inside {choices(names[:8], 'and')}."
            hint = f"Say where, with `{WITHIN}: {names[0]}` in its brackets."
            if is_counted:
                hint += " The count is then for each one of those."
            raise DiagnosticError("no-match", message, edit.at, source_advice(hint))
        return [path for path, _ in found]

    def _rewrite(self, draft: EditableList, path: Path) -> None:
        if not path:
            self._edit.apply(draft)
            validation.check(draft.lines, draft.shape, self._field, self._edit.at)
            return
        inner = self._inside(draft, path[0])
        self._rewrite(inner, path[1:])
        edited: dict[str, Any] = {self._field: PlacedList(inner.lines, inner.spans)}
        draft.lines[path[0]] = draft.lines[path[0]] | edited


def _as_written(line: Parts) -> str:
    return f'"{line["name"]}"' if line.get("name") else str(line["id"])
