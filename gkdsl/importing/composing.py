"""Drafts to one tidy source file, and its places back to their cells."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gkdsl.importing.drafts import Draft
from gkdsl.model.diagnostic import Diagnostic, Later, Reporter
from gkdsl.model.shape import FiguresShape, Kind, Shape
from gkdsl.model.span import Span
from gkdsl.model.wording import choices
from gkdsl.schema.as_source import values_of
from gkdsl.schema.spreadsheet import BASELINE
from gkdsl.syntax import writer


def complete(draft: Draft, kind: Kind, problems: Reporter) -> None:
    """An empty cell of a required field becomes `?`. A variant inherits instead."""
    for options in (
        () if draft.parent else [*((name,) for name in kind.required), *kind.alternatives]
    ):
        can_be_none = _may_be_none(kind.fields[options[0]])
        if all(draft.fields.get(n) in (None, None if can_be_none else ["none"]) for n in options):
            draft.fields[options[0]] = ["?"]
            if draft.row and (there := [name for name in options if draft.row.columns_for(name)]):
                message = f"`{draft.id}` has no {choices(options)}, so that is `?` for now."
                problems.warn("empty-cell", message, draft.place(there[0]))
            elif draft.row:
                message = f"No column has {choices(options)}, so that is `?` for now."
                hint = f'If one does, say which: `--map "HEADER={options[0]}"`.'
                problems.warn("empty-cell", message, draft.row.sheet.place(), hint)


def _may_be_none(shape: Shape) -> bool:
    return isinstance(shape, FiguresShape) and shape.may_be_none


def without_repeats(drafts: Sequence[Draft], kind: Callable[[str], Kind]) -> None:
    """Leaves out what a person would: defaults, and what a variant inherits."""
    parents = {(draft.kind, draft.parent) for draft in drafts}
    full = {(d.kind, d.id): dict(d.fields) for d in drafts if (d.kind, d.id) in parents}
    for draft in drafts:
        own, parent = dict(draft.fields), full.get((draft.kind, draft.parent or ""), {})
        is_exported = bool(draft.row and draft.row.columns_for(BASELINE))
        for name, shape in kind(draft.kind).fields.items():
            if draft.parent and shape.inherited:
                linked = (name, *shape.replaces)
                same = draft.parent != draft.id and all(own.get(n) == parent.get(n) for n in linked)
            else:
                usual = [] if shape.default is None else [values_of(shape.default, shape)]
                # An export has `none` only where the source said it, which may mean something.
                is_meant = _may_be_none(shape) or (is_exported and shape.default is None)
                same = own.get(name) in (*usual, *([] if is_meant else [["none"]]))
            if same and draft.parent != draft.id:
                draft.fields.pop(name, None)


class Origin(NamedTuple):
    draft: Draft
    field: str  # "id", for the record as a whole
    entry: int


class Composition:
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
        ends = [*self._starts[1:], len(self.text)]
        return {
            d: self.text[a:b] for d, a, b in zip(self._drafts, self._starts, ends, strict=False)
        }

    def in_the_sheet(self, diagnostic: Diagnostic, at: Span, others: list[Span]) -> Diagnostic:
        """One of the compiler's messages, placed in the cell that it is about."""
        places = (
            self._cell(other) if other.source is at.source else other.place for other in others
        )
        also = [f"See also {place}." for place in places]
        hint = Later(lambda: " ".join([str(diagnostic.hint), *also]).strip())
        return diagnostic._replace(at=self._cell(at), hint=hint, also=())

    def _cell(self, at: Span) -> str:
        draft, field, entry = self.origin(at)
        return draft.place(field, entry)

    def origin(self, at: Span) -> Origin:
        number = max(0, bisect_right(self._starts, at.start) - 1)
        draft, start = self._drafts[number], self._starts[number]
        line = self.text.find("\n", at.start)
        while (line := self.text.rfind("\n  ", start, line)) >= 0:
            if (field := self.text[line + 3 : self.text.find(":", line)]) in draft.fields:
                reached, ends = self.text.find(":", line), []
                for value in draft.fields[field]:
                    ends.append(reached := self.text.find(value, reached) + len(value))
                return Origin(draft, field, min(bisect_right(ends, at.start), len(ends) - 1))
        return Origin(draft, "id", 0)


def as_comments(lines: Sequence[str]) -> str:
    return "".join(f"# {line}\n" for line in dict.fromkeys(lines))
