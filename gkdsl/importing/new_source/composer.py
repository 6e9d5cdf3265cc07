"""Composes a source from drafts, checks it, and places the compiler's messages in their cells."""

import os
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from gkdsl import games
from gkdsl.emit.data.sheet_rows import derived_source
from gkdsl.importing.cells.reader import Fields
from gkdsl.importing.messages import diagnostics_of
from gkdsl.importing.new_source.drafts import Draft
from gkdsl.importing.new_source.reimport import IMPORT_HEADING
from gkdsl.importing.sheet_reader import ImportOptions
from gkdsl.model.diagnostic import Diagnostic, DiagnosticError, DiagnosticList, Reporter
from gkdsl.model.events import UNIT_MOVED
from gkdsl.model.hints import Action
from gkdsl.model.record import Record
from gkdsl.model.shape import FiguresShape, Kind, ListShape, Shape
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices
from gkdsl.schema.source_text import values_source
from gkdsl.schema.spreadsheet import AS_DERIVED, BASELINE, DERIVED, Baseline, cell_checksum
from gkdsl.syntax import writer
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.files import real_path
from gkdsl.workspace.workspace import Workspace


class _Problem(NamedTuple):
    """One of the compiler's messages about the new source."""

    diagnostic: Diagnostic
    span: Span  # its place in the new source
    other_spans: list[Span]


def _fill_required_fields(draft: Draft, kind: Kind, problems: Reporter) -> None:
    """Gives `?` to each required field that is empty. A variant inherits instead."""
    if draft.parent:
        return
    for options in [*((name,) for name in kind.required), *kind.alternatives]:
        can_be_none = _may_be_none(kind.fields[options[0]])
        empty = (None, None if can_be_none else ["none"])
        if all(draft.fields.get(name) in empty for name in kind.with_stand_ins(options)):
            draft.fields[options[0]] = ["?"]
            if draft.row and (there := [name for name in options if draft.row.columns_for(name)]):
                message = f"`{draft.id}` has no {choices(options)}, so that is left as `?`."
                problems.warn("empty-cell", message, draft.place(there[0]))
            elif draft.row:
                message = f"No column has {choices(options)}, so that is left as `?`."
                hint = "Is it under another header?", Action("map_column", f"HEADER={options[0]}")
                problems.warn("empty-cell", message, draft.row.sheet.place(), hint)


def _may_be_none(shape: Shape) -> bool:
    return isinstance(shape, FiguresShape) and shape.may_be_none


def _remove_redundant_fields(drafts: Sequence[Draft], kind: Callable[[str], Kind]) -> None:
    """Removes what a person would not write: defaults, and what a variant inherits."""
    parents = {(draft.kind, draft.parent) for draft in drafts}
    full = {(d.kind, d.id): dict(d.fields) for d in drafts if (d.kind, d.id) in parents}
    for draft in drafts:
        own, parent = dict(draft.fields), full.get((draft.kind, draft.parent or ""), {})
        is_exported = bool(draft.row and draft.row.columns_for(BASELINE))
        for name, shape in kind(draft.kind).fields.items():
            if draft.parent and shape.inherited:
                linked = (*kind(draft.kind).with_stand_ins([name]), *shape.replaces)
                same = draft.parent != draft.id and all(own.get(n) == parent.get(n) for n in linked)
            else:
                usual = [] if shape.default is None else [values_source(shape.default, shape)]
                # An export has `none` only where the source said it, which may mean something.
                is_meant = _may_be_none(shape) or (is_exported and shape.default is None)
                same = own.get(name) in usual or (own.get(name) == ["none"] and not is_meant)
            if same and draft.parent != draft.id:
                draft.fields.pop(name, None)


class _Origin(NamedTuple):
    draft: Draft
    field: str  # "id", for the record as a whole
    entry: int


class ComposedSource:
    """The text of some drafts, in which any span can be traced to its cell."""

    def __init__(self, heading: str, drafts: Sequence[Draft], kind: Callable[[str], Kind]) -> None:
        self._drafts, self._starts, parts = drafts, [], [heading]
        length = len(heading) + 1
        for draft in drafts:
            fields = {n: draft.fields[n] for n in kind(draft.kind).fields if n in draft.fields}
            text = as_comments(draft.comments)
            text += writer.declaration(draft.kind, draft.id, draft.name, draft.parent, fields)
            self._starts.append(length)
            parts.append(text)
            length += len(text) + 1
        self.text = "\n".join(parts)

    def records(self) -> dict[Draft, str]:
        """Each draft's own text."""
        spans = zip(self._drafts, pairwise([*self._starts, len(self.text)]), strict=True)
        return {draft: self.text[start:end] for draft, (start, end) in spans}

    def in_the_sheet(self, diagnostic: Diagnostic, at: Span, others: list[Span]) -> Diagnostic:
        """One of the compiler's messages, placed in the cell that it is about."""
        places = (self._cell(one) if one.source is at.source else one.place for one in others)
        hint = diagnostic.hint, *(f"See also {place}." for place in places)
        return diagnostic._replace(at=self._cell(at), hint=hint, also=())

    def _cell(self, at: Span) -> str:
        draft, field, entry = self.origin(at)
        return draft.place(field, entry)

    def origin(self, at: Span) -> _Origin:
        """The draft, the field and the entry that a span of the text came from."""
        number = max(0, bisect_right(self._starts, at.start) - 1)
        draft, start = self._drafts[number], self._starts[number]
        line = self.text.find("\n", at.start)
        while (line := self.text.rfind("\n  ", start, line)) >= 0:
            if (field := self.text[line + 3 : self.text.find(":", line)]) in draft.fields:
                reached, ends = self.text.find(":", line), []
                for value in draft.fields[field]:
                    ends.append(reached := self.text.find(value, reached) + len(value))
                return _Origin(draft, field, min(bisect_right(ends, at.start), len(ends) - 1))
        return _Origin(draft, "id", 0)


def as_comments(lines: Sequence[str]) -> str:
    return "".join(f"# {line}\n" for line in dict.fromkeys(lines))


class NewSource:
    """Writes drafts into an unsaved buffer, and has the compiler check them there."""

    def __init__(
        self, workspace: Workspace, options: ImportOptions, undeclared_ids: Container[str]
    ) -> None:
        """Except in an update, pictures and the records in `undeclared_ids` may be missing."""
        self._workspace, self._options, self._undeclared_ids = workspace, options, undeclared_ids
        self._catalog = workspace.catalog(options.game)
        self._kind, self.pictures = self._catalog.kind, PicturePaths(workspace, self._catalog)
        self._game_line = "" if options.game == games.GAMES[0] else f"game {options.game}\n"
        self._kept, self._length = "", 0

    def keep(self, text: str) -> None:
        """Sets the text that follows the import's records in the file: the user's own."""
        self._kept = text
        self._set_text(self._game_line)

    def accepts(self, kind: str, name: str, figures: str) -> bool:
        """Whether these figures are valid in a record that has nothing else."""
        draft = Draft(kind, "trial_of_figures", None, fields={name: [figures]})
        _fill_required_fields(draft, self._kind(kind), DiagnosticList())
        declaration = writer.declaration(kind, draft.id, None, None, draft.fields)
        self._set_text(self._game_line + declaration)
        found = [diagnostic for diagnostic, *_ in self._diagnostics()]
        self._set_text(self._game_line)
        return not any(diagnostic.severity == "error" for diagnostic in found)

    def complete(self, new: Sequence[Draft], drafts: Sequence[Draft], problems: Reporter) -> None:
        """Makes the `new` drafts ready to write. `drafts` include their parents."""
        for draft in new:
            _fill_required_fields(draft, self._kind(draft.kind), problems)
        _remove_redundant_fields(drafts, self._kind)
        for draft in new:
            self.pictures.adjust(draft, draft.fields, self._options.out)

    def write(self, drafts: list[Draft], comments: list[str], problems: Reporter) -> ComposedSource:
        """Composes and checks the source. With `keep_going`, what has errors is left out."""
        known = {draft for draft in drafts if draft.derived and draft.key in self._catalog.names}
        tries: Counter[tuple[Draft, str]] = Counter()
        while True:
            heading = IMPORT_HEADING + as_comments(comments) + self._game_line
            composed = ComposedSource(heading, drafts, self._kind)
            self._set_text(composed.text)
            if sum(self._add_edited_derived(draft, draft in known, problems) for draft in drafts):
                continue
            found = list(self._diagnostics())
            errors = [one for one in found if one.diagnostic.severity == "error"]
            rejected = errors if self._options.keep_going else []
            problems.extend(composed.in_the_sheet(*one) for one in rejected or found)
            if not rejected:
                return composed
            origins = dict.fromkeys(composed.origin(at) for _, at, _ in rejected)
            tries.update({(origin.draft, origin.field) for origin in origins})
            failed = (o for o in origins if not self._remove_value(o, tries[o.draft, o.field]))
            dropped = dict.fromkeys(origin.draft for origin in failed)
            comments += map(Draft.as_comment, dropped)
            drafts[:] = (draft for draft in drafts if draft not in dropped)

    def _remove_value(self, origin: _Origin, tries: int) -> bool:
        """Makes an invalid value `?`, or else removes it. False if its record cannot stay."""
        draft, name, entry = origin
        if name not in draft.fields:
            return False
        kind, values = self._kind(draft.kind), list(draft.fields[name])
        draft.comments += draft.cells_of(name, entry)
        shape = kind.fields[name]
        if values[entry] != "?" and (shape.may_be_unknown or isinstance(shape, ListShape)):
            draft.fields[name] = [*values[:entry], "?", *values[entry + 1 :]]
        elif tries > 2 * len(values) + 2:
            return False
        elif values[1:]:
            draft.fields[name] = ["?"]
        else:
            del draft.fields[name]
            _fill_required_fields(draft, kind, DiagnosticList())
        return True

    def _add_edited_derived(self, draft: Draft, was_known: bool, problems: Reporter) -> bool:
        """Adds each calculated figure that has been typed over. True if there was one."""
        if not draft.derived or not draft.row or draft.key not in self._catalog.names:
            return False
        unit, before = self._catalog.unit(draft.key, Unit), len(draft.fields)
        for name, cell in draft.derived.items():
            if name in draft.fields:
                continue
            if name in unit.record and not cell:
                draft.fields[name] = ["none"]  # or it would take its parent's
            elif not cell or cell == [now := derived_source(unit, name)]:
                continue
            elif was_known or draft.row.text(AS_DERIVED):
                draft.fields[name] = cell
            else:
                draft.derived[name] = None
                message = f"`{name}` is calculated, so it is {now} and not {cell[0]}."
                hint = f"To keep {cell[0]}, delete `{name}` from this row's `{DERIVED}` cell."
                problems.warn("assumed-reading", message, draft.place(name), hint)
        return len(draft.fields) > before

    def _set_text(self, text: str) -> None:
        # The old text goes first, so that two large ones are never held at once.
        self._workspace.edit(self._options.out, self._game_line)
        self._workspace.edit(self._options.out, text + self._kept)
        self._length = len(text)

    def _diagnostics(self) -> Iterator[_Problem]:
        file = self._workspace.source(self._options.out)
        assert file and file.tree
        for diagnostic in diagnostics_of(self._workspace):
            places = [diagnostic.at, *(at for at, _ in diagnostic.also)]
            spans = [at for at in places if isinstance(at, Span)]
            in_file = (at for at in spans if at.source is file.tree.source)
            ours = next((at for at in in_file if at.start < self._length), None)
            # The campaigns' logs are brought up to date later.
            if not ours or diagnostic.code == UNIT_MOVED:
                continue
            if not self._options.is_update:
                if diagnostic.code == "unknown-id" and ours.text in self._undeclared_ids:
                    continue
                if diagnostic.code == "bad-image":
                    diagnostic = diagnostic._replace(severity="warning")
            yield _Problem(diagnostic, ours, [at for at in spans if at is not ours])


class PicturePaths:
    """Keeps a copied row's picture, when the new record goes into another folder."""

    def __init__(self, workspace: Workspace, catalog: Catalog) -> None:
        self._workspace, self._catalog = workspace, catalog
        self._users = cache(self._find_users)

    def adjust(self, draft: Draft, fields: Fields, file: Path) -> None:
        """Rewrites the paths in `fields`, which are to go into `file`."""
        for name in self._catalog.kind(draft.kind).pictures:
            if not (draft.row and fields.get(name)):
                continue
            users = self._users(draft.kind, name).get(fields[name][0], [])
            baseline = Baseline.parse(draft.row.text(BASELINE)) or Baseline()
            originals = [one for one in users if cell_checksum(one.id) == baseline["id"]]
            meant = {self._picture_of(one) for one in originals or users} - {None}
            if len(meant) != 1 or not (picture := meant.pop()):
                continue
            source = self._workspace.source(file)
            assert source
            here = self._workspace.pictures.find(draft.row.text(name), file, source.layer)
            if here != picture and (originals or not here):
                with suppress(ValueError):  # on Windows, it is on another drive
                    relative = Path(os.path.relpath(picture, real_path(file).parent))
                    fields[name] = [writer.text(relative.as_posix())]

    def _find_users(self, kind: str, field: str) -> dict[str, list[Record]]:
        """The records that have a picture, by its path as source text."""
        found = defaultdict(list)
        for declared in self._catalog.names.all([kind]):
            if not declared.layer.is_library:
                record = self._catalog.record(declared.key)
                if path := record.text(field):
                    found[writer.text(path)].append(record)
        return found

    def _picture_of(self, record: Record) -> Path | None:
        with self._workspace.collecting(DiagnosticList()), suppress(DiagnosticError):
            return self._workspace.pictures.path_of(record)
        return None
