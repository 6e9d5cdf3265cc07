"""Finding records: by the id at the cursor or by a search, and then their uses and renames."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from gkdsl.editing import event_logs, rename
from gkdsl.games import GAMES
from gkdsl.ide.document import Document, mentions_in
from gkdsl.ide.quick_fixes import replacements
from gkdsl.ide.structure import display_name
from gkdsl.model.declaration import Item, Text, Value
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.resolve.declarations import Declared
from gkdsl.syntax import writer
from gkdsl.syntax.replacements import Replacement
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.search import SearchTerms, search, search_terms
from gkdsl.workspace.workspace import Workspace


class Reference(NamedTuple):
    """An id in a source, and the record that it stands for."""

    at: Span  # the id, as it is written here
    declared: Declared


def reference_at(document: Document, offset: int) -> Reference | None:
    if not (record := document.record_at(offset)):
        return None
    declaration, find = record.declaration, document.catalog.names.find
    if declaration.id.span.start <= offset <= declaration.id.span.end:
        return Reference(declaration.id.span, record)
    for key, at in mentions_in(document.catalog, record):
        if at.start <= offset <= at.end:
            is_amended = record.amends and declaration.parent and at == declaration.parent.span
            declared = find(key, below=record.layer if is_amended else None)
            return Reference(at, declared) if declared else None
    return None


def find_records(workspaces: Iterable[Workspace], query: str) -> list[Declared]:
    """The records that match a query, the best first. With no query, the projects' own."""
    catalogs = (w.catalog(game) for w in workspaces for game in w.own_games or GAMES[:1])
    # Several projects may share a file, as they all share the library's.
    records = {
        (one.path, one.key): (catalog, one)
        for catalog in catalogs
        for one in catalog.names.all(catalog.names.kinds)
    }
    if query.strip():
        scores = search(query, {place: _terms(*found) for place, found in records.items()})
    else:
        scores = {place: 0 for place, (_, one) in records.items() if one.layer.is_project}
    found = [records[place][1] for place in scores]
    return sorted(found, key=lambda one: (one.id != query, -scores[one.path, one.key], one.order))


def _terms(catalog: Catalog, record: Declared) -> SearchTerms:
    with suppress(DiagnosticError):
        return search_terms(catalog, catalog.unit(record.key, Unit))
    return SearchTerms([record.id, display_name(record.declaration)], [record.kind])


def uses(document: Document, reference: Reference, include_declaration: bool) -> list[Span]:
    found = [at for _, at in rename.find_uses(document.catalog, reference.declared.key)]
    found.sort(key=lambda at: (at.source.name, at.start))
    if include_declaration:
        found.insert(0, reference.declared.declaration.id.span)
    return list(dict.fromkeys(found))


def rename_record(document: Document, reference: Reference, new: str) -> list[Replacement]:
    if new == reference.declared.id:
        return []
    texts = rename.rename_record(document.workspace, document.catalog, reference.declared.key, new)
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


def rename_label(document: Document, label: Text, new: str) -> list[Replacement]:
    """The edits that change a label, here and in any campaign's log."""
    if not new.strip():
        raise DiagnosticError("bad-value", "A name cannot be empty.", label.span)
    workspace = document.workspace
    texts = workspace.texts_after([Replacement(label.span, writer.text(" ".join(new.split())))])
    return replacements(workspace, event_logs.with_log_updates(workspace, texts))
