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

from gkdsl.lsp import navigation, typing_help
from gkdsl.lsp.server import Server
from gkdsl.model.diagnostic import Refusal
from gkdsl.writing.document import Document

_ABOUT_A_SOURCE: dict[str, Callable[[Server, Document, Any], Any]] = {
    types.TEXT_DOCUMENT_COMPLETION: typing_help.complete,
    types.TEXT_DOCUMENT_HOVER: typing_help.describe,
    types.TEXT_DOCUMENT_INLAY_HINT: typing_help.inlay,
    types.TEXT_DOCUMENT_FORMATTING: typing_help.tidy,
    types.TEXT_DOCUMENT_DEFINITION: navigation.define,
    types.TEXT_DOCUMENT_REFERENCES: navigation.refer,
    types.TEXT_DOCUMENT_PREPARE_RENAME: navigation.prepare_to_rename,
    types.TEXT_DOCUMENT_RENAME: navigation.rename,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: navigation.outline,
    types.TEXT_DOCUMENT_FOLDING_RANGE: navigation.fold,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: navigation.colour,
}
_OTHERS: dict[str, Callable[[Server, Any], Any]] = {
    types.COMPLETION_ITEM_RESOLVE: typing_help.complete_further,
    types.TEXT_DOCUMENT_CODE_ACTION: typing_help.fix,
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
        server = Server(version, Path(scratch))
        for method in (*_ABOUT_A_SOURCE, *_OTHERS):
            server.feature(method, _OPTIONS.get(method))(_handler(method))
        # A copy, since pygls closes it.
        server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    return server.was_shut_down


def _is_a_fault(entry: logging.LogRecord) -> bool:
    return not (entry.exc_info and isinstance(entry.exc_info[1], _Refused))


def _handler(method: str) -> Callable[[Server, Any], Any]:
    def answer(server: Server, asked: Any) -> Any:
        try:
            if method in _OTHERS:
                return _OTHERS[method](server, asked)
            document = server.document(asked.text_document.uri)
            return _ABOUT_A_SOURCE[method](server, document, asked) if document else None
        except Refusal as refusal:
            raise _Refused(f"{refusal} {refusal.diagnostic.hint}".strip()) from None

    return answer
