"""The requests that help with writing: completion, hover, inlay hints, fixes and formatting."""

from lsprotocol import types

from gkdsl.ide import structure
from gkdsl.ide.completion import Placeholder, Suggestion, suggestions
from gkdsl.ide.document import Cursor, Document
from gkdsl.ide.hover import HoverText, describe_record, hover
from gkdsl.ide.inlay_hints import inlay_hints
from gkdsl.ide.quick_fixes import code_actions
from gkdsl.lsp import protocol
from gkdsl.lsp.server import EditorServer
from gkdsl.model.span import Span

_ICONS = {
    "kind": types.CompletionItemKind.Struct,
    "field": types.CompletionItemKind.Field,
    "argument": types.CompletionItemKind.Property,
    "record": types.CompletionItemKind.Class,
    "choice": types.CompletionItemKind.EnumMember,
    "keyword": types.CompletionItemKind.Keyword,
}
_COMPLETION_ITEM = "text_document.completion.completion_item"


def completion(
    server: EditorServer, document: Document, params: types.CompletionParams
) -> types.CompletionList:
    offset = server.converter.offset(document.source, params.position)
    cursor = Cursor.at(document, offset)
    found, has_more = suggestions(cursor)
    # A space that indents a line, or that comes before a `{`, asks for nothing.
    if params.context and params.context.trigger_character and not cursor.expects_a_value:
        found = []
    within, uri = server.converter.range(cursor.token.span), params.text_document.uri
    items = [_completion_item(server, one, rank, within, uri) for rank, one in enumerate(found)]
    if cursor.token.span.text == "?":
        for item in items:
            item.filter_text = f"?{item.label}"  # an editor hides what does not match the text
    return types.CompletionList(is_incomplete=has_more, items=items)


def _completion_item(
    server: EditorServer, one: Suggestion, rank: int, within: types.Range, uri: str
) -> types.CompletionItem:
    has_placeholders = any(isinstance(part, Placeholder) for part in one.text)
    is_a_snippet = has_placeholders and server.capability(f"{_COMPLETION_ITEM}.snippet_support")
    text = protocol.snippet(one.text) if is_a_snippet else "".join(one.text) or one.label
    formats = server.capability(f"{_COMPLETION_ITEM}.documentation_format")
    shows_details = server.capability(f"{_COMPLETION_ITEM}.label_details_support")
    return types.CompletionItem(
        label=one.label,
        label_details=types.CompletionItemLabelDetails(f"  {one.detail}")
        if shows_details
        else None,
        kind=_ICONS[one.category],
        detail=one.detail or None,
        documentation=protocol.markup([HoverText("markdown", one.about)], formats)
        if one.about
        else None,
        sort_text=f"{rank:04}",
        filter_text=f"{one.label} {one.name}" if one.name else None,
        insert_text_format=types.InsertTextFormat.Snippet if is_a_snippet else None,
        text_edit=types.TextEdit(within, text),
        data=[uri, *one.key] if one.key else None,
    )


def resolve_completion(server: EditorServer, item: types.CompletionItem) -> types.CompletionItem:
    """Adds a record's description, which is slow to make, to the item that is selected."""
    match item.data:
        case [str(uri), str(kind), str(id_)] if document := server.document(uri):
            if (kind, id_) in document.catalog.names:
                formats = server.capability(f"{_COMPLETION_ITEM}.documentation_format")
                passages = describe_record(document.catalog, (kind, id_))
                item.documentation = protocol.markup(passages, formats)
    return item


def hover_text(
    server: EditorServer, document: Document, params: types.HoverParams
) -> types.Hover | None:
    if not (found := hover(document, server.converter.offset(document.source, params.position))):
        return None
    formats = server.capability("text_document.hover.content_format")
    return types.Hover(protocol.markup(found[1], formats), server.converter.range(found[0]))


def inlay_hint(
    server: EditorServer, document: Document, params: types.InlayHintParams
) -> list[types.InlayHint]:
    return [
        types.InlayHint(
            server.converter.position(document.source, one.offset),
            one.text,
            tooltip=one.tooltip or None,
            padding_left=True,
        )
        for one in inlay_hints(document, server.converter.span(document.source, params.range))
    ]


def code_action(server: EditorServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    """The quick fixes for the problems on some lines, in a source, the settings or a table."""
    problems = server.problems_in(params.text_document.uri)
    # Any other editor expects commands, and we have none.
    if not server.capability("text_document.code_action.code_action_literal_support"):
        return []
    if not any(
        types.CodeActionKind.QuickFix.startswith(kind) for kind in params.context.only or [""]
    ):
        return []
    actions, first, last = [], params.range.start.line, params.range.end.line
    workspace = server.projects.workspace_of(server.converter.path(params.text_document.uri))
    for problem in problems:
        lines = server.converter.range(problem.at) if isinstance(problem.at, Span) else None
        if lines and lines.start.line <= last and first <= lines.end.line:
            found = list(code_actions(problem, workspace))
            actions += [
                types.CodeAction(
                    title=title,
                    kind=types.CodeActionKind.QuickFix,
                    diagnostics=[protocol.diagnostic(problem, server.converter)],
                    is_preferred=len(found) == 1,
                    edit=server.converter.edits(changes),
                )
                for title, changes in found
            ]
    return actions


def formatting(server: EditorServer, document: Document, _: object) -> list[types.TextEdit]:
    return [server.converter.edit(change) for change in structure.formatting_edits(document)]
