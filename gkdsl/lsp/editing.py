"""The requests that help with writing: completion, hover, inlay hints, fixes and formatting."""

from lsprotocol import types

from gkdsl.ide import structure
from gkdsl.ide.completion import Blank, Suggestion, suggestions
from gkdsl.ide.document import Cursor, Document
from gkdsl.ide.hover import HoverText, about_a_record, hover
from gkdsl.ide.inlay_hints import inlays
from gkdsl.ide.quick_fixes import fixes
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
_OF_ITEMS = "text_document.completion.completion_item"


def complete(
    server: EditorServer, document: Document, asked: types.CompletionParams
) -> types.CompletionList:
    offset = server.places.offset(document.source, asked.position)
    cursor = Cursor.at(document, offset)
    found, has_more = suggestions(cursor)
    # A space that indents a line, or that comes before a `{`, asks for nothing.
    if asked.context and asked.context.trigger_character and not cursor.wants_a_value:
        found = []
    within, address = server.places.range(cursor.token.span), asked.text_document.uri
    items = [_item(server, one, rank, within, address) for rank, one in enumerate(found)]
    for item in items if cursor.token.span.text == "?" else ():
        item.filter_text = f"?{item.label}"  # an editor hides whatever does not match the text
    return types.CompletionList(is_incomplete=has_more, items=items)


def _item(
    server: EditorServer, one: Suggestion, rank: int, within: types.Range, address: str
) -> types.CompletionItem:
    has_blanks = any(isinstance(part, Blank) for part in one.text)
    is_a_snippet = has_blanks and server.editor_has(f"{_OF_ITEMS}.snippet_support")
    text = protocol.snippet(one.text) if is_a_snippet else "".join(one.text) or one.label
    formats = server.editor_has(f"{_OF_ITEMS}.documentation_format")
    has_room = server.editor_has(f"{_OF_ITEMS}.label_details_support")
    return types.CompletionItem(
        label=one.label,
        label_details=types.CompletionItemLabelDetails(f"  {one.detail}") if has_room else None,
        kind=_ICONS[one.sort],
        detail=one.detail or None,
        documentation=protocol.content([HoverText("markdown", one.about)], formats)
        if one.about
        else None,
        sort_text=f"{rank:04}",
        filter_text=f"{one.label} {one.name}" if one.name else None,
        insert_text_format=types.InsertTextFormat.Snippet if is_a_snippet else None,
        text_edit=types.TextEdit(within, text),
        data=[address, *one.key] if one.key else None,
    )


def complete_further(server: EditorServer, item: types.CompletionItem) -> types.CompletionItem:
    """A record's whole description is made only for the one in hand."""
    match item.data:
        case [str(address), str(kind), str(id_)] if document := server.document(address):
            if (kind, id_) in document.catalog.names:
                formats = server.editor_has(f"{_OF_ITEMS}.documentation_format")
                passages = about_a_record(document.catalog, (kind, id_))
                item.documentation = protocol.content(passages, formats)
    return item


def describe(
    server: EditorServer, document: Document, asked: types.HoverParams
) -> types.Hover | None:
    if not (found := hover(document, server.places.offset(document.source, asked.position))):
        return None
    formats = server.editor_has("text_document.hover.content_format")
    return types.Hover(protocol.content(found[1], formats), server.places.range(found[0]))


def inlay(
    server: EditorServer, document: Document, asked: types.InlayHintParams
) -> list[types.InlayHint]:
    return [
        types.InlayHint(
            server.places.position(document.source, one.offset),
            one.text,
            tooltip=one.about or None,
            padding_left=True,
        )
        for one in inlays(document, server.places.span(document.source, asked.range))
    ]


def fix(server: EditorServer, asked: types.CodeActionParams) -> list[types.CodeAction]:
    """For the problems on the lines that are asked about. Settings and tables have them too."""
    problems = server.problems_in(asked.text_document.uri)
    # Any other editor expects commands, and we have none.
    if not server.editor_has("text_document.code_action.code_action_literal_support"):
        return []
    if not any(
        types.CodeActionKind.QuickFix.startswith(kind) for kind in asked.context.only or [""]
    ):
        return []
    actions, first, last = [], asked.range.start.line, asked.range.end.line
    workspace = server.projects.workspace_of(server.places.path(asked.text_document.uri))
    for problem in problems:
        lines = server.places.range(problem.at) if isinstance(problem.at, Span) else None
        if lines and lines.start.line <= last and first <= lines.end.line:
            found = list(fixes(problem, workspace))
            actions += [
                types.CodeAction(
                    title=title,
                    kind=types.CodeActionKind.QuickFix,
                    diagnostics=[protocol.shown(problem, server.places)],
                    is_preferred=len(found) == 1,
                    edit=server.places.edits(changes),
                )
                for title, changes in found
            ]
    return actions


def tidy(server: EditorServer, document: Document, _: object) -> list[types.TextEdit]:
    return [server.places.edit(change) for change in structure.tidied(document)]
