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
from gkdsl.lsp import editing, navigation
from gkdsl.lsp.server import EditorServer
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.reports.diagnostics import hint_text

_ABOUT_A_SOURCE: dict[str, Callable[[EditorServer, Document, Any], Any]] = {
    types.TEXT_DOCUMENT_COMPLETION: editing.complete,
    types.TEXT_DOCUMENT_HOVER: editing.describe,
    types.TEXT_DOCUMENT_INLAY_HINT: editing.inlay,
    types.TEXT_DOCUMENT_FORMATTING: editing.tidy,
    types.TEXT_DOCUMENT_DEFINITION: navigation.define,
    types.TEXT_DOCUMENT_REFERENCES: navigation.refer,
    types.TEXT_DOCUMENT_PREPARE_RENAME: navigation.prepare_to_rename,
    types.TEXT_DOCUMENT_RENAME: navigation.rename,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: navigation.outline,
    types.TEXT_DOCUMENT_FOLDING_RANGE: navigation.fold,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: navigation.colour,
}
_OTHERS: dict[str, Callable[[EditorServer, Any], Any]] = {
    types.COMPLETION_ITEM_RESOLVE: editing.complete_further,
    types.TEXT_DOCUMENT_CODE_ACTION: editing.fix,
    types.WORKSPACE_SYMBOL: navigation.search,
    "gkdsl/project": navigation.project,
}
_OPTIONS = {
    # Not `,` or `[`: Enter comes next as often as not, and it would take the first suggestion.
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions([" ", "("], resolve_provider=True),
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions([types.CodeActionKind.QuickFix]),
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: navigation.LEGEND,
}


class _Refused(JsonRpcException):
    CODE = types.LSPErrorCodes.RequestFailed.value


def serve(version: str) -> bool:
    """Until the editor ends it. Returns whether that was done in good order."""
    # So that it holds no folder that its user may want to move or delete.
    os.chdir(Path.home().anchor)
    for name in ("pygls", "pygls.protocol.json_rpc"):
        logging.getLogger(name).setLevel(logging.ERROR)
        logging.getLogger(name).addFilter(_is_a_fault)
    with TemporaryDirectory(prefix="gkdsl-") as scratch:
        server = EditorServer(version, Path(scratch))
        for method in (*_ABOUT_A_SOURCE, *_OTHERS):
            server.feature(method, _OPTIONS.get(method))(_handler(method))
        # A copy, since pygls closes it.
        server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    return server.was_shut_down


def _is_a_fault(entry: logging.LogRecord) -> bool:
    return not (entry.exc_info and isinstance(entry.exc_info[1], _Refused))


def _handler(method: str) -> Callable[[EditorServer, Any], Any]:
    def answer(server: EditorServer, asked: Any) -> Any:
        try:
            if method in _OTHERS:
                return _OTHERS[method](server, asked)
            document = server.document(asked.text_document.uri)
            return _ABOUT_A_SOURCE[method](server, document, asked) if document else None
        except DiagnosticError as refusal:
            raise _Refused(f"{refusal} {hint_text(refusal.diagnostic.hint)}".strip()) from None

    return answer
