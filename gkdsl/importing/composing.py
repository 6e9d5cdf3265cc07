"""Drafts to one tidy source file, checked by the compiler itself."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

from gkdsl.importing.drafts import Draft
from gkdsl.model.declaration import Declaration
from gkdsl.model.diagnostic import Diagnostic, Problems
from gkdsl.model.record import Kind
from gkdsl.model.span import Source, Span
from gkdsl.model.wording import choices
from gkdsl.schema.as_source import values_of
from gkdsl.syntax import writer
from gkdsl.syntax.parser import parse
from gkdsl.workspace.catalog import Catalog

# Makes a catalog with these declarations in it, beside the rest of the user's project.
Compile = Callable[[list[Declaration], Problems], Catalog]


def complete(draft: Draft, kind: Kind, problems: Problems) -> None:
    """An empty cell of a required field becomes `?`. A variant inherits instead."""
    rules = [[o["required"][0] for o in rule["anyOf"]] for rule in kind.schema.get("allOf", ())]
    for options in () if draft.parent else [*([name] for name in kind.required), *rules]:
        can_be_none = kind.fields[options[0]].get("x-none")
        if all(draft.fields.get(n) in (None, None if can_be_none else ["none"]) for n in options):
            draft.fields[options[0]] = ["?"]
            place = next((draft.places[n] for n in options if n in draft.places), draft.place)
            message = f"`{draft.id}` has no {choices(options)}, so that is `?` for now."
            problems.warn("empty-cell", message, place)


def without_repeats(drafts: Sequence[Draft], kind: Callable[[str], Kind]) -> None:
    """Leaves out what a person would: defaults, and what a variant inherits."""
    full = {(draft.kind, draft.id): dict(draft.fields) for draft in drafts}
    for draft in drafts:
        own, parent = full[draft.kind, draft.id], full.get((draft.kind, draft.parent or ""), {})
        for name, schema in kind(draft.kind).fields.items():
            if draft.parent and schema.get("x-inherited", True):
                linked = (name, *schema.get("x-replaces", ()))
                same = draft.parent != draft.id and all(own.get(n) == parent.get(n) for n in linked)
            else:
                usual = [values_of(schema["default"], schema)] if "default" in schema else []
                same = own.get(name) in (*usual, *([] if schema.get("x-none") else [["none"]]))
            if same and draft.parent != draft.id:
                draft.fields.pop(name, None)


class Composition:
    def __init__(self, heading: str, drafts: Sequence[Draft], kind: Callable[[str], Kind]) -> None:
        self._drafts, self._starts, parts = drafts, [], [heading]
        length = len(heading) + 1
        for draft in drafts:
            fields = {n: draft.fields[n] for n in kind(draft.kind).fields if n in draft.fields}
            text = "".join(f"# {comment}\n" for comment in draft.comments)
            text += writer.declaration(draft.kind, draft.id, draft.name, draft.parent, fields)
            self._starts.append(length)
            parts.append(text)
            length += len(text) + 1
        self.source = Source("the import", "\n".join(parts))

    def check(self, compile_: Compile) -> tuple[Catalog, list[Diagnostic]]:
        """The compiler's messages, each placed in the cell that it is about."""
        found = Problems()
        declarations = [d for d in parse(self.source, found) if d.kind.text != "game"]
        catalog = compile_(declarations, found)
        ours = (
            d for d in found.in_order() if isinstance(d.at, Span) and d.at.source is self.source
        )
        return catalog, [self._in_the_sheet(diagnostic) for diagnostic in ours]

    def _in_the_sheet(self, diagnostic: Diagnostic) -> Diagnostic:
        assert isinstance(diagnostic.at, Span)
        place = self._cell(diagnostic.at)
        others = [f"See also {self._cell(at)}." for at, _ in diagnostic.also]
        return diagnostic._replace(
            at=place, hint=" ".join([diagnostic.hint, *others]).strip(), also=()
        )

    def _cell(self, at: Span) -> str:
        number = max(0, bisect_right(self._starts, at.start) - 1)
        draft, text = self._drafts[number], self.source.text
        lines = text[self._starts[number] : text.find("\n", at.start)].split("\n")
        for below, line in enumerate(reversed(lines)):
            if line.startswith("  ") and not line.startswith("   "):
                name = line.strip().partition(":")[0]
                whole = draft.places.get(name, draft.place)
                return draft.places.get(f"{name}[{below - 1}]", whole)
        return draft.places.get("id", draft.place)
