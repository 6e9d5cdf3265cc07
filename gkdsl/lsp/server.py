"""The conversation with an editor: it follows the text and the disk, and tells of problems."""

import asyncio
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from gkdsl.ide.document import Document
from gkdsl.lsp import protocol
from gkdsl.lsp.projects import OpenProjects
from gkdsl.lsp.protocol import Places
from gkdsl.model.diagnostic import Diagnostic

# In seconds. Keys that have queued up behind a check all come within the first.
_SETTLING, _BETWEEN_LOOKS = 0.005, 0.5


class _Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            # pygls would leave the editor waiting.
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            raise


class EditorServer(LanguageServer):
    def __init__(self, version: str, scratch: Path) -> None:
        # Whole texts, because pygls would count a form feed or a U+2028 as the end of a line.
        super().__init__("gkdsl", version, types.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self.projects, self.places = OpenProjects(), Places(scratch)
        self.was_shut_down = False
        self._versions: dict[str, int] = {}  # of the open files
        self._published: dict[str, list[Diagnostic]] = {}
        self._touched: set[str] = set()  # the files that the editor has changed since then
        self._due: asyncio.TimerHandle | None = None
        for method, handler in _NOTIFICATIONS.items():
            self.feature(method)(handler)

    def editor_has(self, capability: str) -> Any:
        """By its dotted path, any step of which the editor may have left out."""
        found = self.client_capabilities
        return reduce(
            lambda outer, name: outer and getattr(outer, name), capability.split("."), found
        )

    def document(self, address: str) -> Document | None:
        return self.projects.document(self.places.path(address))

    def problems_in(self, address: str) -> list[Diagnostic]:
        if self._due:
            self._publish()
        return self._published.get(self.places.address(self.places.path(address)), [])

    def set_text(self, address: str, text: str | None, version: int = 0) -> None:
        self.projects.set_text(self.places.opened(address), text)
        self._versions[address] = version
        if text is None:
            del self._versions[address]
        self._touched.add(address)
        self.publish_soon()

    def follow_the_disk(self) -> None:
        if self.projects.follow_the_disk():
            self._touched.add("")
            self.publish_soon()

    def keep_looking(self) -> None:
        """Editors differ in what they watch, and few watch a pack outside their own folder."""
        asyncio.get_running_loop().call_later(_BETWEEN_LOOKS, self.keep_looking)
        self.follow_the_disk()

    def publish_soon(self) -> None:
        if self._due:
            self._due.cancel()
        self._due = asyncio.get_running_loop().call_later(_SETTLING, self._publish)

    def _publish(self) -> None:
        if self._due:
            self._due.cancel()
        touched, self._touched, self._due = self._touched, set(), None
        if self.was_shut_down:
            return
        old = self._published
        self._published = new = protocol.by_address(self.projects.all(), self.places)
        # Clearing comes first: an opened file moves to the editor's spelling of its address, and
        # the editor takes both spellings for the one file.
        cleared = [address for address in old if address not in new]
        for address in dict.fromkeys([*cleared, *filter(None, touched), *new]):
            # The same message may have a new hint, which matters only where someone is looking.
            is_watched = address in self._versions and address in new
            if address in touched or is_watched or new.get(address) != old.get(address):
                shown = [protocol.shown(one, self.places) for one in new.get(address, ())]
                self.text_document_publish_diagnostics(
                    types.PublishDiagnosticsParams(address, shown, self._versions.get(address))
                )
        if any(touched - {address} for address in self._versions):
            self._ask_to_refresh()

    def _ask_to_refresh(self) -> None:
        """A unit's cost may rest on another file."""
        if self.editor_has("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)
        if self.editor_has("workspace.semantic_tokens.refresh_support"):
            self.workspace_semantic_tokens_refresh(None)


def _started(server: EditorServer, _: object) -> None:
    server.places.codec = server.workspace.position_codec
    _folders_changed(server, None)
    server.keep_looking()


def _folders_changed(server: EditorServer, event: object) -> None:
    root = [] if event else filter(None, [server.workspace.root_uri])
    # Not its keys, which pygls has unquoted already.
    addresses = [folder.uri for folder in server.workspace.folders.values()] or root
    server.projects.set_folders([server.places.path(address) for address in addresses])
    server.publish_soon()


def _opened(server: EditorServer, params: types.DidOpenTextDocumentParams) -> None:
    file = params.text_document
    server.set_text(file.uri, file.text, file.version)


def _changed(server: EditorServer, params: types.DidChangeTextDocumentParams) -> None:
    file = params.text_document
    server.set_text(file.uri, server.workspace.get_text_document(file.uri).source, file.version)


def _closed(server: EditorServer, params: types.DidCloseTextDocumentParams) -> None:
    server.set_text(params.text_document.uri, None)


def _saved(server: EditorServer, _: object) -> None:
    server.follow_the_disk()


def _shut_down(server: EditorServer, _: object) -> None:
    server.was_shut_down = True


_NOTIFICATIONS: dict[str, Callable[[EditorServer, Any], None]] = {
    types.INITIALIZED: _started,
    types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: _folders_changed,
    types.TEXT_DOCUMENT_DID_OPEN: _opened,
    types.TEXT_DOCUMENT_DID_CHANGE: _changed,
    types.TEXT_DOCUMENT_DID_CLOSE: _closed,
    types.TEXT_DOCUMENT_DID_SAVE: _saved,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: _saved,
    types.SHUTDOWN: _shut_down,
}
