"""The requests about ids and structure: definitions, uses, renames, outlines, folds, colours."""

from collections.abc import Iterator
from typing import Any

from lsprotocol import types

from gkdsl.editing.rename import check_is_own
from gkdsl.ide import references, structure
from gkdsl.ide.document import Document
from gkdsl.ide.references import Reference
from gkdsl.ide.structure import Role, roles
from gkdsl.lsp.server import EditorServer
from gkdsl.model.span import Span

_MAX_SYMBOLS = 500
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


def _reference(
    server: EditorServer, document: Document, position: types.Position
) -> Reference | None:
    return references.reference_at(document, server.converter.offset(document.source, position))


def definition(
    server: EditorServer, document: Document, params: types.DefinitionParams
) -> types.Location | None:
    reference = _reference(server, document, params.position)
    return reference and server.converter.location(reference.declared.declaration.id.span)


def find_references(
    server: EditorServer, document: Document, params: types.ReferenceParams
) -> list[types.Location]:
    reference = _reference(server, document, params.position)
    found = (
        references.uses(document, reference, params.context.include_declaration)
        if reference
        else []
    )
    return [server.converter.location(at) for at in found]


def prepare_rename(
    server: EditorServer, document: Document, params: types.PrepareRenameParams
) -> types.PrepareRenamePlaceholder | None:
    if label := references.label_at(
        document, server.converter.offset(document.source, params.position)
    ):
        return types.PrepareRenamePlaceholder(server.converter.range(label.span), label.text)
    if not (reference := _reference(server, document, params.position)):
        return None
    check_is_own(document.catalog, reference.declared.key)
    return types.PrepareRenamePlaceholder(
        server.converter.range(reference.at), reference.declared.id
    )


def rename(
    server: EditorServer, document: Document, params: types.RenameParams
) -> types.WorkspaceEdit | None:
    if label := references.label_at(
        document, server.converter.offset(document.source, params.position)
    ):
        return server.converter.edits(references.rename_label(document, label, params.new_name))
    reference = _reference(server, document, params.position)
    return reference and server.converter.edits(
        references.rename_record(document, reference, params.new_name)
    )


def document_symbols(
    server: EditorServer, document: Document, _: object
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    def symbol(heading: structure.Symbol, kind: types.SymbolKind) -> types.DocumentSymbol:
        extent, name = (
            server.converter.range(heading.span),
            server.converter.range(heading.name_span),
        )
        children = [symbol(one, types.SymbolKind.Field) for one in heading.children]
        return types.DocumentSymbol(
            heading.name, kind, extent, name, heading.detail, children=children or None
        )

    headings, kind = structure.outline(document), types.SymbolKind.Class
    capability = "text_document.document_symbol.hierarchical_document_symbol_support"
    if server.capability(capability):
        return [symbol(heading, kind) for heading in headings]
    place = server.converter.location
    return [types.SymbolInformation(place(one.span), one.name, kind) for one in headings]


def workspace_symbols(
    server: EditorServer, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    found = references.find_records(server.projects.all(), params.query)
    return [
        types.SymbolInformation(
            location=server.converter.location(one.declaration.id.span),
            # An editor matches the words against this again.
            name=f"{one.id} {structure.display_name(one.declaration)}".strip(),
            kind=types.SymbolKind.Class,
            container_name=one.kind,
        )
        for one in found[:_MAX_SYMBOLS]
    ]


def folding_ranges(
    _server: EditorServer, document: Document, _: object
) -> list[types.FoldingRange]:
    return [
        types.FoldingRange(first - 1, last - 1, kind="comment" if is_a_comment else None)
        for first, last, is_a_comment in structure.folds(document)
    ]


def semantic_tokens(server: EditorServer, document: Document, _: object) -> types.SemanticTokens:
    data: list[int] = []
    line = reached = 0
    for token, role in roles(document):
        name, modifiers = _TOKENS[role]
        for span in _lines_of(token):
            now, indent = document.source.position(span.start)
            # From the last token, and not from the line's start: a line may be very long.
            start = reached if now - 1 == line else span.start - indent + 1
            step = server.converter.width(span.source.text[start : span.start])
            data += [now - 1 - line, step, server.converter.width(span.text)]
            data += [_TYPES.index(name), modifiers]
            line, reached = now - 1, span.start
    return types.SemanticTokens(data)


def _lines_of(span: Span) -> Iterator[Span]:
    start = span.start
    for line in span.text.split("\n"):
        if line.strip():
            yield Span(span.source, start, start + len(line.rstrip()))
        start += len(line) + 1


def project_path(server: EditorServer, params: Any) -> str | None:
    """The path of a file's project. This request is our own, for the extension."""
    workspace = server.projects.workspace_of(server.converter.path(params.uri))
    return str(workspace.project.paths[0]) if workspace else None
