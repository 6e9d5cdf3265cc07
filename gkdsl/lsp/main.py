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

from gkdsl.lsp import handlers
from gkdsl.lsp.handlers import DocumentHandlers
from gkdsl.lsp.semantic_tokens import LEGEND
from gkdsl.lsp.server import EditorServer
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.reports.diagnostics import hint_text

_DOCUMENT_REQUESTS: dict[str, Callable[[DocumentHandlers, Any], Any]] = {
    types.TEXT_DOCUMENT_COMPLETION: DocumentHandlers.completion,
    types.TEXT_DOCUMENT_HOVER: DocumentHandlers.hover,
    types.TEXT_DOCUMENT_INLAY_HINT: DocumentHandlers.inlay_hints,
    types.TEXT_DOCUMENT_FORMATTING: DocumentHandlers.formatting,
    types.TEXT_DOCUMENT_DEFINITION: DocumentHandlers.definition,
    types.TEXT_DOCUMENT_REFERENCES: DocumentHandlers.find_references,
    types.TEXT_DOCUMENT_PREPARE_RENAME: DocumentHandlers.prepare_rename,
    types.TEXT_DOCUMENT_RENAME: DocumentHandlers.rename,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: DocumentHandlers.document_symbols,
    types.TEXT_DOCUMENT_FOLDING_RANGE: DocumentHandlers.folding_ranges,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: DocumentHandlers.semantic_tokens,
}
_OTHER_REQUESTS: dict[str, Callable[[EditorServer, Any], Any]] = {
    types.COMPLETION_ITEM_RESOLVE: handlers.resolve_completion,
    types.TEXT_DOCUMENT_CODE_ACTION: handlers.code_action,
    types.WORKSPACE_SYMBOL: handlers.workspace_symbols,
    "gkdsl/project": handlers.project_path,
}
_OPTIONS = {
    # Not `,` or `[`: Enter comes next as often as not, and it would take the first suggestion.
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions([" ", "("], resolve_provider=True),
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions([types.CodeActionKind.QuickFix]),
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: LEGEND,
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
            answer = _DOCUMENT_REQUESTS[method]
            return answer(DocumentHandlers(server, document), params) if document else None
        except DiagnosticError as error:
            raise _RequestFailed(f"{error} {hint_text(error.diagnostic.hint)}".strip()) from None

    return handle
