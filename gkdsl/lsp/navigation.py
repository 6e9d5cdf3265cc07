"""The requests about ids and structure: definitions, uses, renames, outlines, folds, colours."""

from collections.abc import Iterator
from typing import Any

from lsprotocol import types

from gkdsl.editing import renaming
from gkdsl.ide import references, structure
from gkdsl.ide.document import Document
from gkdsl.ide.references import Reference
from gkdsl.ide.structure import Role, roles
from gkdsl.lsp.server import EditorServer
from gkdsl.model.span import Span

_MOST_SYMBOLS = 500
_TOKENS: dict[Role, tuple[str, int]] = {
    "comment": ("comment", 0),
    "text": ("string", 0),
    "number": ("number", 0),
    "keyword": ("keyword", 0),
    "field": ("property", 0),
    "argument": ("parameter", 0),
    "choice": ("enumMember", 0),
    "record": ("class", 0),
    "declared": ("class", 1),
    "library": ("class", 2),
}
_TYPES = list(dict.fromkeys(name for name, _ in _TOKENS.values()))
LEGEND = types.SemanticTokensLegend(_TYPES, ["declaration", "defaultLibrary"])


def _named(server: EditorServer, document: Document, position: types.Position) -> Reference | None:
    return references.named_at(document, server.places.offset(document.source, position))


def define(
    server: EditorServer, document: Document, asked: types.DefinitionParams
) -> types.Location | None:
    named = _named(server, document, asked.position)
    return named and server.places.location(named.declared.declaration.id.span)


def refer(
    server: EditorServer, document: Document, asked: types.ReferenceParams
) -> list[types.Location]:
    named = _named(server, document, asked.position)
    found = references.uses(document, named, asked.context.include_declaration) if named else []
    return [server.places.location(at) for at in found]


def prepare_to_rename(
    server: EditorServer, document: Document, asked: types.PrepareRenameParams
) -> types.PrepareRenamePlaceholder | None:
    if label := references.label_at(
        document, server.places.offset(document.source, asked.position)
    ):
        return types.PrepareRenamePlaceholder(server.places.range(label.span), label.text)
    if not (named := _named(server, document, asked.position)):
        return None
    renaming.check_is_own(document.catalog, named.declared.key)
    return types.PrepareRenamePlaceholder(server.places.range(named.at), named.declared.id)


def rename(
    server: EditorServer, document: Document, asked: types.RenameParams
) -> types.WorkspaceEdit | None:
    if label := references.label_at(
        document, server.places.offset(document.source, asked.position)
    ):
        return server.places.edits(references.relabelled(document, label, asked.new_name))
    named = _named(server, document, asked.position)
    return named and server.places.edits(references.renamed(document, named, asked.new_name))


def outline(
    server: EditorServer, document: Document, _: object
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    def symbol(heading: structure.Symbol, kind: types.SymbolKind) -> types.DocumentSymbol:
        whole, name = server.places.range(heading.whole), server.places.range(heading.at)
        inside = [symbol(one, types.SymbolKind.Field) for one in heading.inside]
        return types.DocumentSymbol(
            heading.name, kind, whole, name, heading.detail, children=inside or None
        )

    headings, kind = structure.outline(document), types.SymbolKind.Class
    nests = "text_document.document_symbol.hierarchical_document_symbol_support"
    if server.editor_has(nests):
        return [symbol(heading, kind) for heading in headings]
    place = server.places.location
    return [types.SymbolInformation(place(one.whole), one.name, kind) for one in headings]


def search(
    server: EditorServer, asked: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    found = references.find_records(server.projects.all(), asked.query)
    return [
        types.SymbolInformation(
            location=server.places.location(one.declaration.id.span),
            # An editor matches the words against this again.
            name=f"{one.id} {structure.display_name(one.declaration)}".strip(),
            kind=types.SymbolKind.Class,
            container_name=one.kind,
        )
        for one in found[:_MOST_SYMBOLS]
    ]


def fold(_server: EditorServer, document: Document, _: object) -> list[types.FoldingRange]:
    return [
        types.FoldingRange(first - 1, last - 1, kind="comment" if is_a_comment else None)
        for first, last, is_a_comment in structure.folds(document)
    ]


def colour(server: EditorServer, document: Document, _: object) -> types.SemanticTokens:
    data: list[int] = []
    line = reached = 0
    for whole, role in roles(document):
        name, modifiers = _TOKENS[role]
        for span in _lines_of(whole):
            now, indent = document.source.position(span.start)
            # From the last token, and not from the line's start: a line may be very long.
            start = reached if now - 1 == line else span.start - indent + 1
            step = server.places.width(span.source.text[start : span.start])
            data += [now - 1 - line, step, server.places.width(span.text)]
            data += [_TYPES.index(name), modifiers]
            line, reached = now - 1, span.start
    return types.SemanticTokens(data)


def _lines_of(span: Span) -> Iterator[Span]:
    start = span.start
    for line in span.text.split("\n"):
        yield from [Span(span.source, start, start + len(line.rstrip()))] * bool(line.strip())
        start += len(line) + 1


def project(server: EditorServer, asked: Any) -> str | None:
    """Ours, and not the protocol's: the path that a command takes for a file's project."""
    workspace = server.projects.workspace_of(server.places.path(asked.uri))
    return str(workspace.project.paths[0]) if workspace else None
