"""A variant's edits of an inherited list, and of the lists of the groups inside it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from gkdsl.model import limits
from gkdsl.model.declaration import Entry, Item, SourceLine, Text, Unknown, Value, Word
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, Reporter
from gkdsl.model.hints import source_advice
from gkdsl.model.record import Parts, PlacedList, Record, places_inside
from gkdsl.model.shape import ItemShape, Key, ListShape
from gkdsl.model.span import Span
from gkdsl.model.wording import choices, quoted
from gkdsl.resolve.arguments import WITHIN
from gkdsl.resolve.values import ValueReader, is_none
from gkdsl.schema import validation
from gkdsl.schema.source_text import values_source

VERBS = ("add", "remove", "change")
# The lines that lead down to a group.
Path = tuple[int, ...]
_Entries = Sequence[Parts]


def _drop_warnings(
    old: Parts, named: Parts, new: Parts, shape: ItemShape, at: Span
) -> Iterator[Diagnostic]:
    """Warns if a `change` replaces an inner list, and so drops entries that it did not name.

    `named` is the pattern before `to`, and `new` has the new arguments.
    """
    if not (name := shape.rest) or not new.get(name) or shape.nests:
        return
    if lost := _lost_unnamed(old.get(name, ()), named.get(name, ()), new[name]):
        things = choices(values_source(lost, shape.parts[name]), "and")
        full = ", ".join(values_source([*new[name], *lost], shape.parts[name]))
        it = "it" if len(lost) == 1 else "them"
        message = f"This change also drops {things}."
        how = f"To keep {it}, list `{full}`. To drop {it}, name {it} before `to`."
        hint = "The new list replaces all of the old one.", source_advice(how)
        yield Diagnostic("change-drops", message, at, hint, "warning")


def _lost_unnamed(old: _Entries, named: _Entries, new: _Entries) -> list[Parts]:
    lost, gained = _without(old, new), _without(new, old)
    unnamed = _without(lost, named)

    def is_swapped(kind: str | None) -> bool:
        """Whether as many of this kind were gained as lost, as when an SMG replaces a rifle."""
        out, out_unnamed, back = (
            sum(entry.get("kind") == kind for entry in some) for some in (lost, unnamed, gained)
        )
        return kind is not None and out == out_unnamed <= back

    return [entry for entry in unnamed if not is_swapped(entry.get("kind"))]


def _without(entries: _Entries, others: _Entries) -> list[Parts]:
    keys = {(other.get("kind"), other["id"]) for other in others}
    return [entry for entry in entries if (entry.get("kind"), entry["id"]) not in keys]


class EditableList(NamedTuple):
    """A copy of a list, which edits change in place."""

    name: str  # for messages
    shape: ListShape
    lines: list[Any]
    spans: list[Span]


class Edit(NamedTuple):
    """One value of an edit's line. Errors are raised or go to the reader."""

    entry: Entry
    pattern: Any
    key_parts: tuple[str, ...]  # the parts of the pattern that identify an entry
    at: Span
    reader: ValueReader
    warnings: Reporter

    @property
    def verb(self) -> str:
        assert self.entry.verb
        return self.entry.verb.text

    @property
    def search_pattern(self) -> Any:
        """What to look for. In a `change` with no `to`, the arguments are the new ones."""
        if self.verb != "change" or self.entry.to or not isinstance(self.pattern, dict):
            return self.pattern
        return {key: given for key, given in self.pattern.items() if key in self.key_parts}

    def apply(self, draft: EditableList) -> None:
        if self.verb == "add":
            draft.lines.append(self.pattern)
            draft.spans.append(self.at)
        elif self.verb == "remove":
            _remove(draft, self.pattern, self.at)
        else:
            _change(draft, self)


def matches(line: Any, pattern: Any) -> bool:
    """Whether an entry has everything that the pattern gives, apart from its count."""
    if isinstance(pattern, dict):
        return isinstance(line, dict) and all(
            matches(line.get(key, False if wanted is False else ()), wanted)
            for key, wanted in pattern.items()
            if key != "count"
        )
    if isinstance(pattern, list):
        return all(any(matches(entry, wanted) for entry in line) for wanted in pattern)
    if isinstance(pattern, str) and isinstance(line, str):
        return line.casefold() == pattern.casefold()
    return bool(line == pattern)


def _for_a_library_variant(edit: Edit, draft: EditableList) -> Edit:
    """The library may field a variant in a record's place, so that record's id still finds it."""
    kinds = draft.shape.reference.kinds if draft.shape.reference else ()
    if len(kinds) == 1 and isinstance(edit.pattern, dict) and (id_ := edit.pattern.get("id")):
        ids = [line["id"] for line in draft.lines if line["id"]]
        for record in (edit.reader.record((kinds[0], one)) for one in ids if id_ not in ids):
            if record.layer.is_library and record.parent and record.parent.id == id_:
                return edit._replace(pattern=edit.pattern | {"id": record.id})
    return edit


def _shown(draft: EditableList, numbers: Sequence[int]) -> str:
    item, lines = draft.shape.entry, [draft.lines[n] for n in numbers[:8]]
    if isinstance(item, ItemShape) and item.nests:
        lines = [{key: given for key, given in line.items() if key != item.rest} for line in lines]
    return choices(values_source(lines, draft.shape), "and")


def _find(draft: EditableList, pattern: Any, at: Span) -> list[int]:
    found = [n for n, line in enumerate(draft.lines) if matches(line, pattern)]
    if not found:
        some = range(len(draft.lines))
        empty = f"`{draft.name}` is empty so far."
        hint = source_advice(f"It has {_shown(draft, some)}.") if some else empty
        message = f"Nothing in `{draft.name}` matches {quoted(at.text)}."
        raise DiagnosticError("no-match", message, at, hint)
    return found


def _remove(draft: EditableList, pattern: Any, at: Span) -> None:
    lines, spans = draft.lines, draft.spans
    found = _find(draft, pattern, at)
    if isinstance(pattern, dict) and "count" in pattern:
        # Plain riflemen go before the one who also has a scope.
        found.sort(key=lambda n: not matches(pattern, lines[n]))
        left, present = pattern["count"], sum(lines[n].get("count", 1) for n in found)
        if left > present:
            message = f"It has only {present} of these, not {left}."
            raise DiagnosticError("no-match", message, at)
        for n in found:
            count = lines[n].get("count", 1)
            lines[n] = {**lines[n], "count": max(0, count - left)}
            left = max(0, left - count)
        found = [n for n in found if lines[n]["count"] == 0]
    for n in sorted(found, reverse=True):
        del lines[n], spans[n]


def _change(draft: EditableList, edit: Edit) -> None:
    name, shape, lines, spans = draft.name, draft.shape.entry, draft.lines, draft.spans
    entry, pattern, _, at, reader, warnings = edit
    if not isinstance(shape, ItemShape):
        message = f"The entries of `{name}` have no arguments to change."
        raise DiagnosticError("bad-edit", message, at, source_advice("Use `remove` and `add`."))
    found = _find(draft, edit.search_pattern, at)
    if len(found) > 1:
        message = f"This change matches {len(found)} entries, and it must match only one."
        options = _shown(draft, found)
        hint = source_advice(f"Write the one of {options} that you mean, and then `to (…)`.")
        raise DiagnosticError("many-matches", message, at, hint)
    [place] = found
    if not (entry.to.arguments if entry.to else pattern != edit.search_pattern):
        hint = source_advice("Give the new arguments in brackets.")
        raise DiagnosticError("bad-edit", "This edit changes nothing.", at, hint)
    if not entry.to:
        warnings.extend(_drop_warnings(lines[place], {}, pattern, shape, at))
        lines[place], spans[place] = lines[place] | pattern, at
        return
    before = len(reader.mistakes)
    changed, settings = _changed(lines[place], entry.to, shape, reader)
    present = lines[place].get("count", 1)
    if (picked := pattern.get("count", present)) > present:
        raise DiagnosticError("no-match", f"It has only {present} of these, not {picked}.", at)
    if len(reader.mistakes) == before:
        warnings.extend(_drop_warnings(lines[place], pattern, settings, shape, at))
    if picked == present:
        lines[place], spans[place] = changed | settings, at
        return
    # The count picks some of the line. What belongs to the line as a whole stays with the rest.
    line_only = [key for key, part in shape.parts.items() if part.is_per_line]
    part = {key: given for key, given in changed.items() if key not in line_only}
    lines[place] = lines[place] | {"count": present - picked}
    lines.insert(place + 1, part | {"count": picked} | settings)
    spans.insert(place + 1, at)


def _changed(
    line: Parts, to: Item, shape: ItemShape, reader: ValueReader
) -> tuple[dict[str, Any], dict[str, Any]]:
    """What stays of a line, and the new parts that `to (…)` gives it."""
    named = {a.name.text: a for a in reversed(to.arguments) if a.name}
    head = named.get(shape.head)
    count = named.get("count") if "count" in shape.parts else None
    # `none` clears an argument. For the inner list it means an empty one, which is read below.
    cleared = {
        name: argument
        for name, argument in named.items()
        if is_none(argument.value) and name in shape.named and name not in ("kind", shape.rest)
    }
    special = [head, count, *cleared.values()]
    rest = to._replace(arguments=tuple(a for a in to.arguments if a not in special))
    if head is None:
        settings = reader.arguments(rest, shape, line[shape.head], partial=True)
    elif isinstance(head.value, (Word, Text, Unknown)):
        settings = reader.value(rest._replace(head=head.value), shape, shape.head, partial=True)
    else:
        raise validation.wrong_type(shape.parts[shape.head], shape.head, head.value.span)
    if count:
        settings["count"] = reader.value(count.value, shape.parts["count"], "count") or 1
    kept = {name: given for name, given in line.items() if name not in cleared}
    if shape.head in settings:
        kept = carried_over(kept, settings, shape, reader)
    signature = reader.signature(shape, settings.get(shape.head, line[shape.head]))
    for name in signature.required if signature else ():
        kept.setdefault(name, None)
    return kept, settings


def carried_over(old: Parts, new: Parts, shape: ItemShape, reader: ValueReader) -> dict[str, Any]:
    """The parts of an entry that still apply when `new` makes it name another record."""
    id_, kind = new[shape.head], new.get("kind")
    if not shape.reference or (old[shape.head], old.get("kind")) == (id_, kind):
        return dict(old)
    taken = shape.named_for(kind) if kind else shape.named
    if shape.signature_rule and (signature := reader.signature(shape, id_)):
        taken = signature.named
    # A `?` had no name of its own to lose.
    own = [name for name, part in shape.parts.items() if part.sheet.names_it and old[shape.head]]
    lost = ["kind", *own, shape.rest if shape.nests else None]
    kept = [shape.head, "count", *(name for name in taken if name not in lost)]
    return {name: given for name, given in old.items() if name in kept}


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
        if len(record.values.get(name, ())) > shape.max_entries:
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
                    _NestedEdit(draft, item.nests, record, edit, self._open).apply(within)
                else:
                    (edit if adds else _for_a_library_variant(edit, draft)).apply(draft)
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


@dataclass
class _NestedEdit:
    """One edit of a list whose lines may be groups. A group's line keeps its edited list."""

    top: EditableList
    group_kind: str
    owner: Record
    edit: Edit
    open_group: Callable[[Key, Span], Record]
    groups_seen: int = 0

    def apply(self, within: list[Parts]) -> None:
        edit = self.edit
        if not within and (edit.verb == "add" or self._has_match(self.top)):
            edit.apply(self.top)
            return
        paths = self._named_groups(within) if within else self._groups_with_match()
        if not paths:
            edit.apply(self.top)  # for its error
        for path in paths:
            self._rewrite(self.top, path)

    def _has_match(self, draft: EditableList) -> bool:
        return any(matches(line, self.edit.search_pattern) for line in draft.lines)

    def _inside(self, draft: EditableList, number: int) -> EditableList:
        line, at = draft.lines[number], draft.spans[number]
        name = line.get("name") or line["id"]
        if (own := line.get(self.top.name)) is not None:
            return EditableList(name, draft.shape, list(own), places_inside(own, at))
        group = self.open_group((line["kind"], line["id"]), self.edit.at)
        lines = list(group.entries(self.top.name))
        # The author cannot edit a lower layer, so no place is in one.
        is_own = group.layer.rank == self.owner.layer.rank
        places = group.places(self.top.name) if is_own else [at] * len(lines)
        return EditableList(name, draft.shape, lines, places)

    def _walk(
        self, draft: EditableList, path: Path = ()
    ) -> Iterator[tuple[Path, Parts, EditableList]]:
        """Every group below a list, with its line and its own list."""
        for number, line in enumerate(draft.lines):
            if line["id"] and line["kind"] == self.group_kind:
                self.groups_seen += 1
                if self.groups_seen > limits.EDITED_GROUPS or len(path) == limits.NESTING:
                    message = f"An edit can look inside at most {limits.EDITED_GROUPS} groups"
                    raise DiagnosticError(
                        "limit", f"{message}, {limits.NESTING} deep.", self.edit.at
                    )
                inner = self._inside(draft, number)
                # The deepest first, since an edit of a list moves the lines in it.
                yield from self._walk(inner, (*path, number))
                yield (*path, number), line, inner

    def _named_groups(self, within: list[Parts]) -> list[Path]:
        groups = list(self._walk(self.top))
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
            message = f"`{self.owner.id}` has no such {self.group_kind} inside it."
            raise DiagnosticError("no-match", message, self.edit.at, hint)
        named = [(path, inner) for path, _, inner in groups if path in found]
        # An earlier edit may have removed the entry from some of them. Skip those.
        matching = [
            path for path, inner in named if self.edit.verb == "add" or self._has_match(inner)
        ]
        return matching or [named[0][0]]

    def _groups_with_match(self) -> list[Path]:
        """The groups that an edit with no `in` applies to. It raises if that is ambiguous."""
        edit, groups = self.edit, self._walk(self.top)
        found = [(path, line) for path, line, inner in groups if self._has_match(inner)]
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
            self.edit.apply(draft)
            validation.check(draft.lines, draft.shape, self.top.name, self.edit.at)
            return
        inner = self._inside(draft, path[0])
        self._rewrite(inner, path[1:])
        edited: dict[str, Any] = {self.top.name: PlacedList(inner.lines, inner.spans)}
        draft.lines[path[0]] = draft.lines[path[0]] | edited


def _as_written(line: Parts) -> str:
    return f'"{line["name"]}"' if line.get("name") else str(line["id"])
