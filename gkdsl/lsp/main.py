"""Puts the server together, and runs it on standard input and output."""

import logging
import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from gkdsl.ide.document import Document
from gkdsl.lsp import code_assist, navigation
from gkdsl.lsp.server import EditorServer
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.reports.diagnostics import hint_text

_DOCUMENT_REQUESTS: dict[str, Callable[[EditorServer, Document, Any], Any]] = {
    types.TEXT_DOCUMENT_COMPLETION: code_assist.completion,
    types.TEXT_DOCUMENT_HOVER: code_assist.hover_text,
    types.TEXT_DOCUMENT_INLAY_HINT: code_assist.inlay_hint,
    types.TEXT_DOCUMENT_FORMATTING: code_assist.formatting,
    types.TEXT_DOCUMENT_DEFINITION: navigation.definition,
    types.TEXT_DOCUMENT_REFERENCES: navigation.find_references,
    types.TEXT_DOCUMENT_PREPARE_RENAME: navigation.prepare_rename,
    types.TEXT_DOCUMENT_RENAME: navigation.rename,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: navigation.document_symbols,
    types.TEXT_DOCUMENT_FOLDING_RANGE: navigation.folding_ranges,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: navigation.semantic_tokens,
}
_OTHER_REQUESTS: dict[str, Callable[[EditorServer, Any], Any]] = {
    types.COMPLETION_ITEM_RESOLVE: code_assist.resolve_completion,
    types.TEXT_DOCUMENT_CODE_ACTION: code_assist.code_action,
    types.WORKSPACE_SYMBOL: navigation.workspace_symbols,
    "gkdsl/project": navigation.project_path,
}
_OPTIONS = {
    # Not `,` or `[`: Enter comes next as often as not, and it would take the first suggestion.
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions([" ", "("], resolve_provider=True),
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions([types.CodeActionKind.QuickFix]),
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: navigation.LEGEND,
}


class _RequestFailed(JsonRpcException):
    CODE = types.LSPErrorCodes.RequestFailed.value


def serve(version: str) -> bool:
    """Runs until the editor ends it, and returns whether the editor shut it down properly."""
    # The working folder must not be one that its user may want to move or delete.
    os.chdir(Path.home().anchor)
    for name in ("pygls", "pygls.protocol.json_rpc"):
        logging.getLogger(name).setLevel(logging.ERROR)
        logging.getLogger(name).addFilter(_is_unexpected)
    with TemporaryDirectory(prefix="gkdsl-") as scratch:
        server = EditorServer(version, Path(scratch))
        for method in (*_DOCUMENT_REQUESTS, *_OTHER_REQUESTS):
            server.feature(method, _OPTIONS.get(method))(_handler(method))
        # A copy, since pygls closes it.
        server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    return server.was_shut_down


def _is_unexpected(entry: logging.LogRecord) -> bool:
    return not (entry.exc_info and isinstance(entry.exc_info[1], _RequestFailed))


def _handler(method: str) -> Callable[[EditorServer, Any], Any]:
    def handle(server: EditorServer, params: Any) -> Any:
        try:
            if method in _OTHER_REQUESTS:
                return _OTHER_REQUESTS[method](server, params)
            document = server.document(params.text_document.uri)
            return _DOCUMENT_REQUESTS[method](server, document, params) if document else None
        except DiagnosticError as error:
            raise _RequestFailed(f"{error} {hint_text(error.diagnostic.hint)}".strip()) from None

    return handle
