"""The record that an id at the cursor stands for, where that is declared, and where it is used."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gkdsl.editing import events, renaming
from gkdsl.ide.document import Document
from gkdsl.ide.quick_fixes import replacements
from gkdsl.model.declaration import Item, Text, Value
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.span import Span
from gkdsl.resolve.declarations import Declared
from gkdsl.syntax import writer
from gkdsl.syntax.replacements import Replacement


class Reference(NamedTuple):
    at: Span  # the id, as it is written here
    declared: Declared


def named_at(document: Document, offset: int) -> Reference | None:
    if not (record := document.record_at(offset)):
        return None
    declaration, find = record.declaration, document.catalog.names.find
    if declaration.id.span.start <= offset <= declaration.id.span.end:
        return Reference(declaration.id.span, record)
    for key, at in document.mentions(record):
        if at.start <= offset <= at.end:
            is_amended = record.amends and declaration.parent and at == declaration.parent.span
            declared = find(key, below=record.layer if is_amended else None)
            return Reference(at, declared) if declared else None
    return None


def uses(document: Document, named: Reference, with_its_own: bool) -> list[Span]:
    found = [at for _, at in renaming.uses(document.catalog, named.declared.key)]
    found.sort(key=lambda at: (at.source.name, at.start))
    return list(dict.fromkeys([*[named.declared.declaration.id.span] * with_its_own, *found]))


def renamed(document: Document, named: Reference, new: str) -> list[Replacement]:
    if new == named.declared.id:
        return []
    texts = renaming.rename(document.workspace, document.catalog, named.declared.key, new)
    return replacements(document.workspace, texts)


def label_at(document: Document, offset: int) -> Text | None:
    """An army list's own name, or that of a unit in it: what a campaign's labels are made from."""
    record = document.record_at(offset)
    if not record or record.kind not in document.catalog.game.army_kinds:
        return None
    found = [record.declaration.name] if record.declaration.name else []
    for line in record.declaration.lines:
        values = (*line.entry.values, *filter(None, [line.entry.to]))
        found += (one._replace(span=line.place(one.span)) for one in _names_in(values))
    return next((one for one in found if one.span.start <= offset <= one.span.end), None)


def _names_in(values: Iterable[Value]) -> Iterator[Text]:
    for name, value in (one for item in values if isinstance(item, Item) for one in item.arguments):
        if name and name.text == "name" and isinstance(value, Text):
            yield value
        yield from _names_in([value])


def relabelled(document: Document, label: Text, new: str) -> list[Replacement]:
    """Any campaign's log follows."""
    if not new.strip():
        raise DiagnosticError("bad-value", "A name cannot be empty.", label.span)
    workspace = document.workspace
    texts = workspace.after([Replacement(label.span, writer.text(" ".join(new.split())))])
    return replacements(workspace, events.with_logs(workspace, texts))
