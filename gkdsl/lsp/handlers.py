"""Answers an editor's requests: it asks `ide`, and puts the answer in the protocol's form."""

from typing import Any

from lsprotocol import types

from gkdsl.editing.rename import check_is_own
from gkdsl.ide import references, structure
from gkdsl.ide.completion import Placeholder, Suggestion, suggestions
from gkdsl.ide.document import Cursor, Document
from gkdsl.ide.hover import HoverText, describe_record, hover
from gkdsl.ide.inlay_hints import inlay_hints
from gkdsl.ide.quick_fixes import code_actions
from gkdsl.lsp import protocol
from gkdsl.lsp.server import EditorServer
from gkdsl.model.span import Span

_MAX_SYMBOLS = 500
_COMPLETION_ITEM = "text_document.completion.completion_item"
_ICONS = {
    "kind": types.CompletionItemKind.Struct,
    "field": types.CompletionItemKind.Field,
    "argument": types.CompletionItemKind.Property,
    "record": types.CompletionItemKind.Class,
    "choice": types.CompletionItemKind.EnumMember,
    "keyword": types.CompletionItemKind.Keyword,
}


class DocumentHandlers:
    """The requests about one source."""

    def __init__(self, server: EditorServer, document: Document) -> None:
        self._server, self._converter, self._document = server, server.converter, document

    def _offset(self, position: types.Position) -> int:
        return self._converter.offset(self._document.source, position)

    def _reference(self, position: types.Position) -> references.Reference | None:
        return references.reference_at(self._document, self._offset(position))

    def completion(self, params: types.CompletionParams) -> types.CompletionList:
        cursor = Cursor.at(self._document, self._offset(params.position))
        found, has_more = suggestions(cursor)
        # A space that indents a line, or that comes before a `{`, asks for nothing.
        if params.context and params.context.trigger_character and not cursor.expects_a_value:
            found = []
        within, uri = self._converter.range(cursor.token.span), params.text_document.uri
        items = [_completion_item(self._server, one, within, uri) for one in found]
        for rank, item in enumerate(items):
            item.sort_text = f"{rank:04}"
            if cursor.token.span.text == "?":
                item.filter_text = f"?{item.label}"  # an editor hides what does not match the text
        return types.CompletionList(is_incomplete=has_more, items=items)

    def hover(self, params: types.HoverParams) -> types.Hover | None:
        if not (found := hover(self._document, self._offset(params.position))):
            return None
        formats = self._server.capability("text_document.hover.content_format")
        return types.Hover(protocol.markup(found[1], formats), self._converter.range(found[0]))

    def inlay_hints(self, params: types.InlayHintParams) -> list[types.InlayHint]:
        source, found = self._document.source, []
        within = Span(source, self._offset(params.range.start), self._offset(params.range.end))
        for offset, text, tooltip in inlay_hints(self._document, within):
            at = self._converter.position(source, offset)
            found.append(types.InlayHint(at, text, tooltip=tooltip or None, padding_left=True))
        return found

    def formatting(self, _: object) -> list[types.TextEdit]:
        return list(map(self._converter.edit, structure.formatting_edits(self._document)))

    def definition(self, params: types.DefinitionParams) -> types.Location | None:
        reference = self._reference(params.position)
        return reference and self._converter.location(reference.declared.declaration.id.span)

    def find_references(self, params: types.ReferenceParams) -> list[types.Location]:
        if not (reference := self._reference(params.position)):
            return []
        found = references.uses(self._document, reference, params.context.include_declaration)
        return [self._converter.location(at) for at in found]

    def prepare_rename(self, params: types.PrepareRenameParams) -> types.PrepareRenameResult | None:
        if label := references.label_at(self._document, self._offset(params.position)):
            return types.PrepareRenamePlaceholder(self._converter.range(label.span), label.text)
        if not (reference := self._reference(params.position)):
            return None
        at, declared = reference
        check_is_own(self._document.catalog, declared.key)
        return types.PrepareRenamePlaceholder(self._converter.range(at), declared.id)

    def rename(self, params: types.RenameParams) -> types.WorkspaceEdit | None:
        document, new = self._document, params.new_name
        if label := references.label_at(document, self._offset(params.position)):
            return self._converter.edits(references.rename_label(document, label, new))
        if reference := self._reference(params.position):
            return self._converter.edits(references.rename_record(document, reference, new))
        return None

    def document_symbols(self, _: object) -> types.DocumentSymbolResult:
        def symbol(one: structure.Symbol, kind: types.SymbolKind) -> types.DocumentSymbol:
            extent, name = map(self._converter.range, (one.span, one.name_span))
            children = [symbol(child, types.SymbolKind.Field) for child in one.children] or None
            return types.DocumentSymbol(one.name, kind, extent, name, one.detail, children=children)

        headings, kind = structure.outline(self._document), types.SymbolKind.Class
        capability = "text_document.document_symbol.hierarchical_document_symbol_support"
        if self._server.capability(capability):
            return [symbol(heading, kind) for heading in headings]
        place = self._converter.location
        return [types.SymbolInformation(place(one.span), one.name, kind) for one in headings]

    def folding_ranges(self, _: object) -> list[types.FoldingRange]:
        return [
            types.FoldingRange(first - 1, last - 1, kind="comment" if is_a_comment else None)
            for first, last, is_a_comment in structure.folds(self._document)
        ]

    def semantic_tokens(self, params: types.SemanticTokensParams) -> types.SemanticTokens:
        encoder = self._server.token_encoders[params.text_document.uri]
        return types.SemanticTokens(encoder.encode(self._document))


def _completion_item(
    server: EditorServer, one: Suggestion, within: types.Range, uri: str
) -> types.CompletionItem:
    item = types.CompletionItem(one.label, kind=_ICONS[one.category], detail=one.detail or None)
    item.filter_text = f"{one.label} {one.name}" if one.name else None
    item.data = [uri, *one.key] if one.key else None
    item.text_edit = types.TextEdit(within, "".join(one.text) or one.label)
    has_placeholders = any(isinstance(part, Placeholder) for part in one.text)
    if has_placeholders and server.capability(f"{_COMPLETION_ITEM}.snippet_support"):
        item.text_edit.new_text = protocol.snippet(one.text)
        item.insert_text_format = types.InsertTextFormat.Snippet
    if server.capability(f"{_COMPLETION_ITEM}.label_details_support"):
        item.label_details = types.CompletionItemLabelDetails(f"  {one.detail}")
    if one.about:
        formats = server.capability(f"{_COMPLETION_ITEM}.documentation_format")
        item.documentation = protocol.markup([HoverText("markdown", one.about)], formats)
    return item


def resolve_completion(server: EditorServer, item: types.CompletionItem) -> types.CompletionItem:
    """Adds a record's description, which is slow to make, to the item that is selected."""
    match item.data:
        case [str(uri), str(kind), str(id_)] if document := server.document(uri):
            if (kind, id_) in document.catalog.names:
                formats = server.capability(f"{_COMPLETION_ITEM}.documentation_format")
                passages = describe_record(document.catalog, (kind, id_))
                item.documentation = protocol.markup(passages, formats)
    return item


def code_action(server: EditorServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    """The quick fixes for the problems on some lines, in a source, the settings or a table."""
    problems, kind = server.problems_in(params.text_document.uri), types.CodeActionKind.QuickFix
    # Any other editor expects commands, and we have none.
    if not server.capability("text_document.code_action.code_action_literal_support"):
        return []
    if not any(map(kind.startswith, params.context.only or [""])):
        return []
    actions, first, last = [], params.range.start.line, params.range.end.line
    workspace = server.projects.workspace_of(server.converter.path(params.text_document.uri))
    for problem in problems:
        lines = server.converter.range(problem.at) if isinstance(problem.at, Span) else None
        if lines and lines.start.line <= last and first <= lines.end.line:
            found = list(code_actions(problem, workspace))
            for title, changes in found:
                action = types.CodeAction(title, kind, is_preferred=len(found) == 1)
                action.diagnostics = [protocol.diagnostic(problem, server.converter)]
                action.edit = server.converter.edits(changes)
                actions.append(action)
    return actions


def workspace_symbols(
    server: EditorServer, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    return [
        types.SymbolInformation(
            location=server.converter.location(one.declaration.id.span),
            # An editor matches the words against this again.
            name=f"{one.id} {structure.display_name(one.declaration)}".strip(),
            kind=types.SymbolKind.Class,
            container_name=one.kind,
        )
        for one in references.find_records(server.projects.all(), params.query)[:_MAX_SYMBOLS]
    ]


def project_path(server: EditorServer, params: Any) -> str | None:
    """The path of a file's project. This request is our own, for the extension."""
    workspace = server.projects.workspace_of(server.converter.path(params.uri))
    return str(workspace.project.paths[0]) if workspace else None
