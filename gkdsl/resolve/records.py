"""Declarations to records: follows `extends`, parents first, and only as records are asked for."""

from collections.abc import Callable
from typing import NamedTuple

from gkdsl.model import limits
from gkdsl.model.declaration import Declaration
from gkdsl.model.record import Key, Kind, Record
from gkdsl.model.wording import titled
from gkdsl.resolve.fields import fill
from gkdsl.resolve.names import Names
from gkdsl.resolve.values import ValueReader
from gkdsl.schema.validation import Validator


class _Place(NamedTuple):
    """A project's record and the library's that it amends share a key."""

    key: Key
    in_library: bool


class Records:
    def __init__(self, names: Names, kind: Callable[[str], Kind]) -> None:
        self.names, self.kind, self.problems = names, kind, names.problems
        self._done: dict[_Place, Record] = {}
        self._depth: dict[_Place, int] = {}
        validator = Validator()
        self._readers = [ValueReader(names, validator, self.get, flag) for flag in (False, True)]

    def get(self, key: Key) -> Record:
        place = self._place(key)
        if place not in self._done:
            for ancestor, declaration, parent in reversed(self._unresolved_line(place)):
                self._done[ancestor] = self._resolve(ancestor, declaration, parent)
        return self._done[place]

    def _place(self, key: Key) -> _Place:
        return _Place(key, key not in self.names.project)

    def _unresolved_line(self, start: _Place) -> list[tuple[_Place, Declaration, _Place | None]]:
        """The record and its ancestors, as far as they are not resolved yet."""
        line: dict[_Place, tuple[_Place, Declaration, _Place | None]] = {}
        place: _Place | None = start
        while place and place not in self._done:
            names = self.names
            declaration = (names.from_library if place.in_library else names.project.__getitem__)(
                place.key
            )
            parent = self._parent(place, declaration)
            if parent and (parent == place or parent in line):
                self._report_cycle([*line, place], parent, declaration)
                parent = None
            line[place] = place, declaration, parent
            place = parent
        return list(line.values())

    def _parent(self, place: _Place, declaration: Declaration) -> _Place | None:
        if declaration.parent is None:
            return None
        key = (place.key[0], declaration.parent.text)
        if key == place.key and key in self.names.library:
            return _Place(key, True)
        if key in self.names:
            return self._place(key)
        if key[1] not in self.names.faulty:
            self.problems.add(self.names.unknown(declaration.parent, key[:1]).diagnostic)
        return None

    def _report_cycle(self, line: list[_Place], parent: _Place, last: Declaration) -> None:
        assert last.parent
        ids = [place.key[1] for place in line[line.index(parent) :]]
        ring = " → ".join([*ids, ids[0]] if len(ids) < 9 else [*ids[:4], "…", ids[-1], ids[0]])
        hint = "One of them must stand on its own, without `extends`."
        self.problems.error("cycle", f"`{ids[0]}` extends itself: {ring}.", last.parent.span, hint)

    def _resolve(self, place: _Place, declaration: Declaration, above: _Place | None) -> Record:
        kind, id_ = place.key
        record = Record(self.kind(kind), id_, titled(id_), declaration.id.span)
        record.bundled = place.in_library
        self._depth[place] = depth = self._depth[above] + 1 if above else 0
        if depth == limits.VARIANT_DEPTH + 1:
            message = f"Variants can be at most {limits.VARIANT_DEPTH} deep, and `{id_}` is deeper."
            self.problems.error("limit", message, record.span)
        if depth > limits.VARIANT_DEPTH:
            above = None
        if above:
            _inherit(record, self._done[above], amends=above.key == place.key)
        if name := declaration.name:
            record.name = name.text
            if not name.text.strip() or len(name.text) > limits.NAME_LENGTH:
                message = f"A name has from 1 to {limits.NAME_LENGTH} characters."
                self.problems.error("limit", message, name.span, "Longer text goes in `notes`.")
        complete = not declaration.broken and bool(above) == bool(declaration.parent)
        fill(record, declaration, self._readers[place.in_library], complete)
        return record


def _inherit(record: Record, parent: Record, amends: bool) -> None:
    fields = record.kind.fields
    record.values = {
        name: value
        for name, value in parent.values.items()
        if amends or fields[name].get("x-inherited", True)
    }
    record.spans = {name: span for name, span in parent.spans.items() if name in record.values}
    record.item_spans = dict(parent.item_spans)
    if parent.bundled and not record.bundled:
        # The author cannot edit the library, so messages point at his own record.
        record.spans = dict.fromkeys(record.spans, record.span)
        record.item_spans = {name: [record.span] * len(s) for name, s in parent.item_spans.items()}
    record.faulty = set(parent.faulty)
    if amends:
        record.name, record.parent, record.amended = parent.name, parent.parent, True
    else:
        record.parent = parent
