"""Puts a sheet's changed cells into the records that they came from, by the smallest edits."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import groupby, zip_longest
from pathlib import Path
from typing import NamedTuple

from gkdsl.editing import event_logs, field_changes
from gkdsl.emit.data.sheet_rows import derived_source
from gkdsl.importing.cells.reader import Fields
from gkdsl.importing.messages import diagnostics_of, except_for, with_two_step_hint
from gkdsl.importing.new_source.drafts import Draft
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, DiagnosticList, Reporter
from gkdsl.model.shape import Key, ListShape
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.schema.source_text import value_source
from gkdsl.syntax import edits, writer
from gkdsl.syntax.replacements import Replacement
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace


class FieldUpdate(NamedTuple):
    """A change that an update has made, for showing to the user."""

    file: Path
    key: Key
    what: str  # a field, or the game's word for a cost
    old: str
    new: str


class SourceUpdater:
    """Edits the project's sources, so that records have the values of their changed cells."""

    def __init__(self, workspace: Workspace, catalog: Catalog, problems: Reporter) -> None:
        self._workspace, self._catalog, self._problems = workspace, catalog, problems
        self.logs: list[Path] = []  # the files in which campaigns' logs were updated
        self.rebased: set[tuple[Key, str]] = set()  # lists that took a parent's change as well

    def update(
        self, wanted: Mapping[Draft, Fields], keep_going: bool, original: Mapping[Path, str]
    ) -> tuple[dict[Path, str], list[FieldUpdate]]:
        """Makes the changes, and returns them with the new text of each file.

        Every record must be the project's own by now. With `keep_going`, an invalid cell leaves its
        field as it was. `original` has each source's text from before the import added any record.
        """
        plan = {draft: self._changeable(draft, fields) for draft, fields in wanted.items()}
        start = own_texts(self._workspace)
        before, known = dict(self._current_values(plan)), diagnostics_of(self._workspace)
        while True:
            texts = self._apply(plan)
            logs = update_logs(self._workspace, original)
            texts, self.logs = texts | logs, list(logs)
            new = except_for(known, diagnostics_of(self._workspace))
            found = [(diagnostic, self._cell(diagnostic, plan)) for diagnostic in new]
            errors = [(one, cell) for one, cell in found if cell and one.severity == "error"]
            rejected = errors if keep_going else []
            for diagnostic, cell in rejected or found:
                at = cell[0].place(cell[1]) if cell else diagnostic.at
                self._problems.add(with_two_step_hint(diagnostic)._replace(at=at))
            if not rejected:
                break
            for draft, name in (cell for _, cell in rejected if cell):
                _mark_failed(draft, plan[draft] if name == "id" else [name])
                plan[draft] = {n: v for n, v in plan[draft].items() if name not in (n, "id")}
            for path in texts:
                self._workspace.edit(path, start[path])
        after, find = dict(self._current_values(plan)), self._catalog.names.find
        changed = (pair for pair in before if pair in after and before[pair] != after[pair])
        return texts, [
            FieldUpdate(declared.path, key, what, before[key, what], after[key, what])
            for key, what in sorted(changed, key=lambda pair: pair[0])
            if (declared := find(key))
        ]

    def _changeable(self, draft: Draft, fields: Fields) -> Fields:
        """The fields that can be changed, in the order to change them."""
        if "extends" in fields:
            message = "An update cannot change which record this one is a variant of."
            hint = f"Change that in the project's `{draft.id}`, or give this row a new id."
            self._problems.error("bad-cell", message, draft.place("extends"), hint)
            _mark_failed(draft, ["extends"])
        unread = {"extends", *(draft.row.failed if draft.row else ())}
        unread |= {name for (name, _), row in draft.own_rows.items() if row.failed}
        # Derived figures go last, since the other cells may give them.
        names = sorted(fields, key=draft.derived.__contains__)
        return {name: fields[name] for name in names if name not in unread}

    def _apply(self, plan: dict[Draft, Fields]) -> dict[Path, str]:
        """Edits the sources, parents first. Each round makes one change to each record."""

        def depth(draft: Draft) -> int:
            return self._catalog.record(draft.key).depth

        bases = {
            (draft, name): self._entries(draft, name)
            for draft, fields in plan.items()
            for name in fields
            if self._inherits_entries(draft, name)
        }

        def rounds(draft: Draft) -> Iterator[list[Replacement]]:
            for name, values in plan[draft].items():
                if (draft, name) in bases and values not in ([], ["none"]):
                    yield from self._list_edits(draft, name, values, bases[draft, name])
                else:
                    yield self._edits(draft, name, values)

        texts: dict[Path, str] = {}
        for drafts in [list(alike) for _, alike in groupby(sorted(plan, key=depth), depth)]:
            for found in zip_longest(*map(rounds, drafts)):
                texts |= self._workspace.apply([edit for some in found for edit in some or ()])
        return texts

    def _inherits_entries(self, draft: Draft, name: str) -> bool:
        record = self._catalog.record(draft.key)
        shape = record.kind.fields.get(name)
        if not (record.base and isinstance(shape, ListShape) and shape.inherited):
            return False
        return all(line.entry.verb for line in edits.field_lines(record.declaration, name))

    def _entries(self, draft: Draft, name: str, values: list[str] | None = None) -> list[str]:
        """The entries of a record's list, or of `values`, spelt one way for comparing."""
        record = self._catalog.record(draft.key)
        shape, reader = record.kind.fields[name], self._catalog.reader(record)
        assert isinstance(shape, ListShape)
        if values is None:
            return [value_source(entry, shape.entry) for entry in record.entries(name)]
        with suppress(DiagnosticError):
            read = reader.entries([edits.parse_value(value) for value in values], shape, name)
            if not reader.mistakes and len(read) == len(values):
                return [value_source(entry, shape.entry) for entry in read]
        return values

    def _list_edits(
        self, draft: Draft, name: str, values: list[str], base: list[str]
    ) -> Iterator[list[Replacement]]:
        """Edits a variant's list one entry at a time, so that the rest still follows its parent.

        `base` is the list from before the update, in which the parent's may have changed.
        """
        ours, now = self._entries(draft, name, values), self._entries(draft, name)
        wanted = _merged_lists(base, ours, now)
        if wanted != ours:
            self.rebased.add((draft.key, name))
        spellings = dict(zip(ours, values, strict=True))
        with suppress(DiagnosticError):  # the last edit reports it, unless it was only in passing
            for start, stop, entries in _list_steps(now, wanted):
                record = self._catalog.record(draft.key)
                step = field_changes.field_source(self._catalog, record, name)
                step[start:stop] = [spellings.get(entry, entry) for entry in entries]
                yield field_changes.change_field(self._catalog, record, name, step)
        if self._entries(draft, name) != wanted:
            yield self._edits(draft, name, [spellings.get(entry, entry) for entry in wanted])

    def _edits(self, draft: Draft, name: str, values: list[str]) -> list[Replacement]:
        unit, found = self._catalog.unit(draft.key, Unit), DiagnosticList()
        record = unit.record
        with found.catching():
            if name == "name":
                return edits.set_name(record.declaration, draft.name or "")
            if name in draft.derived and values == [derived_source(unit, name)]:
                return []
            if not values and record.parent and name in record.parent and name in record.given:
                return edits.remove_field(record.declaration, name)
            return field_changes.change_field(self._catalog, record, name, values)
        self._problems.extend(one._replace(at=draft.place(name)) for one in found.all)
        _mark_failed(draft, [name])
        return []

    def _cell(self, found: Diagnostic, plan: dict[Draft, Fields]) -> tuple[Draft, str] | None:
        """The changed cell that a message is about, or else its row, as "id"."""
        if not isinstance(at := found.at, Span):
            return None
        for draft in filter(plan.get, plan):
            declaration = self._catalog.record(draft.key).declaration
            if declaration.span.contains(at):
                for name in plan[draft]:
                    if any(line.span.contains(at) for line in edits.field_lines(declaration, name)):
                        return draft, name
                return draft, "id"
        return None

    def _current_values(self, plan: dict[Draft, Fields]) -> Iterator[tuple[tuple[Key, str], str]]:
        """The text of each field in the plan, and of every cost, since variants' change too."""
        for draft, fields in plan.items():
            record = self._catalog.record(draft.key)
            for name in fields:
                values = [writer.text(record.name)]
                if name != "name":
                    values = field_changes.field_source(self._catalog, record, name)
                yield (draft.key, name), " ".join(", ".join(values).split()) or "none"
        for unit in self._catalog.own_units if (points := self._catalog.game.points) else ():
            yield (unit.record.key, str(points)), str(unit.cost)


def _mark_failed(draft: Draft, names: Iterable[str]) -> None:
    if draft.row:
        draft.row.failed += tuple(names)


def update_logs(workspace: Workspace, before: Mapping[Path, str]) -> dict[Path, str]:
    """Makes the edits that the logs need, and returns the new text of each file that has any.

    The workspace has the import's changes in it. `before` has each source's text without them.
    """
    if not any(catalog.game.logs(catalog) for catalog in workspace.catalogs):
        return {}
    now = own_texts(workspace)
    if not (changed := {path: text for path, text in now.items() if text != before[path]}):
        return {}
    for path in changed:
        workspace.edit(path, before[path])
    texts = event_logs.with_log_updates(workspace, changed)
    for path, text in texts.items():
        workspace.edit(path, text)
    return {path: text for path, text in texts.items() if text != now[path]}


def own_texts(workspace: Workspace) -> dict[Path, str]:
    return {file.path: file.tree.source.saved for file in workspace.own_sources if file.tree}


def _merged_lists(base: Sequence[str], ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
    """Both sides' edits of `base`. Where both have edited one entry, ours wins."""
    our_entries, our_added = _list_diff(base, ours)
    their_entries, their_added = _list_diff(base, theirs)
    found: list[str | None] = []
    for index, added in enumerate(our_added):
        found += [*their_added[index], *(one for one in added if one not in their_added[index])]
        if index < len(base):
            is_edited = our_entries[index] != base[index]
            found.append(our_entries[index] if is_edited else their_entries[index])
    return [one for one in found if one is not None]


def _list_steps(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, list[str]]]:
    """The edits from one list to the other: each a slice of the list so far, and its entries."""
    became, added = _list_diff(old, new)
    place = 0
    for index, entries in enumerate(added):
        for entry in entries:
            yield place, place, [entry]
            place += 1
        if index == len(old):
            return
        if (edited := became[index]) is None:
            yield place, place + 1, []
            continue
        if edited != old[index]:
            yield place, place + 1, [edited]
        place += 1


def _list_diff(old: Sequence[str], new: Sequence[str]) -> tuple[list[str | None], list[list[str]]]:
    """What each old entry has become, and the entries added before each, and at the end."""
    became: list[str | None] = [*old]
    added: list[list[str]] = [[] for _ in range(len(old) + 1)]
    for _, first, last, start, stop in SequenceMatcher(None, old, new, False).get_opcodes():
        place = start
        for index in range(first, last):
            # Among more entries or fewer, an edited one is the one that still looks most like it.
            surplus = (stop - place) - (last - index)
            if surplus > 0:
                ratios = [_likeness(old[index], one) for one in new[place : place + surplus + 1]]
                skipped = ratios.index(max(ratios))
                added[index] += new[place : place + skipped]
                place += skipped
            elif surplus < 0:
                candidates = old[index : index - surplus + 1] if place < stop else ()
                ratios = [_likeness(one, new[place]) for one in candidates]
                if not ratios or ratios[0] < max(ratios):
                    became[index] = None
                    continue
            became[index] = new[place]
            place += 1
        added[last] += new[place:stop]
    return became, added


def _likeness(first: str, second: str) -> float:
    return SequenceMatcher(None, first, second).ratio()
