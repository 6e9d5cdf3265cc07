"""The server's state: it follows an editor's text and the disk, and publishes diagnostics."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path
from threading import Thread
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from gkdsl.ide.document import Document
from gkdsl.lsp import protocol
from gkdsl.lsp.projects import OpenProjects
from gkdsl.lsp.protocol import Converter
from gkdsl.lsp.semantic_tokens import TokenEncoder
from gkdsl.model.diagnostic import Diagnostic
from gkdsl.workspace import watcher
from gkdsl.workspace.workspace import Workspace

# In seconds. Keys that have queued up behind a check all arrive within it.
_PUBLISH_DELAY = 0.005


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
        self.projects, self.converter = OpenProjects(), Converter(scratch)
        self.token_encoders = defaultdict[str, TokenEncoder](lambda: TokenEncoder(self.converter))
        self.was_shut_down = False
        self._versions: dict[str, int] = {}  # of the open files
        self._published: dict[str, list[Diagnostic]] = {}
        self._touched: set[str] = set()  # the files that the editor has changed since then
        self._timer: asyncio.TimerHandle | None = None
        self._watched = watcher.WatchedPaths()
        self._inputs: object = None  # what `_watched` was made from
        notifications: dict[str, Callable[[Any], None]] = {
            types.INITIALIZED: self._started,
            types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: self._folders_changed,
            types.TEXT_DOCUMENT_DID_OPEN: self._opened,
            types.TEXT_DOCUMENT_DID_CHANGE: self._changed,
            types.TEXT_DOCUMENT_DID_CLOSE: self._closed,
            types.TEXT_DOCUMENT_DID_SAVE: self._reload_if_changed,
            types.WORKSPACE_DID_CHANGE_WATCHED_FILES: self._reload_if_changed,
            types.SHUTDOWN: self._shut_down,
        }
        for method, handler in notifications.items():
            self.feature(method)(partial(handler))  # pygls sets attributes, which a method refuses

    def capability(self, path: str) -> Any:
        """A capability of the editor's, by its dotted path. Any step of that may be missing."""
        found = self.client_capabilities
        return reduce(lambda outer, name: outer and getattr(outer, name), path.split("."), found)

    def document(self, uri: str) -> Document | None:
        return self.projects.document(self.converter.path(uri))

    def problems_in(self, uri: str) -> list[Diagnostic]:
        if self._timer:
            self._publish()
        return self._published.get(self.converter.uri(self.converter.path(uri)), [])

    def _started(self, _: object) -> None:
        self.converter.codec = self.workspace.position_codec
        self._folders_changed(None)
        # It watches the disk itself, since few editors watch a pack outside their own folder.
        Thread(target=self._watch, args=[asyncio.get_running_loop()], daemon=True).start()

    def _watch(self, loop: asyncio.AbstractEventLoop) -> None:
        for changed in watcher.watch(lambda: self._watched, Path.cwd()):
            loop.call_soon_threadsafe(self._reload_if_changed, changed)

    def _folders_changed(self, event: object) -> None:
        root = [] if event else filter(None, [self.workspace.root_uri])
        # Not its keys, which pygls has unquoted already.
        uris = [folder.uri for folder in self.workspace.folders.values()] or root
        self.projects.set_folders([self.converter.path(uri) for uri in uris])
        self._publish_soon()

    def _opened(self, params: types.DidOpenTextDocumentParams) -> None:
        file = params.text_document
        self._set_text(file.uri, file.text, file.version)

    def _changed(self, params: types.DidChangeTextDocumentParams) -> None:
        file = params.text_document
        self._set_text(file.uri, self.workspace.get_text_document(file.uri).source, file.version)

    def _closed(self, params: types.DidCloseTextDocumentParams) -> None:
        self.token_encoders.pop(params.text_document.uri, None)
        self._set_text(params.text_document.uri, None)

    def _shut_down(self, _: object) -> None:
        self.was_shut_down = True

    def _set_text(self, uri: str, text: str | None, version: int = 0) -> None:
        self.projects.set_text(self.converter.register(uri), text)
        self._versions[uri] = version
        if text is None:
            del self._versions[uri]
        self._touched.add(uri)
        self._publish_soon()

    def _reload_if_changed(self, _: object) -> None:
        if self.projects.reload_if_changed():
            self._touched.add("")  # stands for a file that the editor does not have open
            self._publish_soon()

    def _update_watched_paths(self, workspaces: list[Workspace]) -> None:
        # Resolving the paths is too slow to do after every key.
        inputs = [(workspace.inputs, workspace.files.missing) for workspace in workspaces]
        if inputs != self._inputs:
            self._inputs, self._watched = inputs, watcher.watched_paths(workspaces)

    def _publish_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PUBLISH_DELAY, self._publish)

    def _publish(self) -> None:
        if self._timer:
            self._timer.cancel()
        touched, self._touched, self._timer = self._touched, set(), None
        if self.was_shut_down:
            return
        old, workspaces = self._published, self.projects.all()
        self._published = new = protocol.diagnostics_by_uri(workspaces, self.converter)
        self._update_watched_paths(workspaces)
        # Clearing comes first: an opened file moves to the editor's spelling of its URI, and
        # the editor takes both spellings for the one file.
        cleared = [uri for uri in old if uri not in new]
        for uri in dict.fromkeys([*cleared, *filter(None, touched), *new]):
            # The same message may have a new hint, which matters only where someone is looking.
            is_open = uri in self._versions and uri in new
            if uri in touched or is_open or new.get(uri) != old.get(uri):
                shown = [protocol.diagnostic(one, self.converter) for one in new.get(uri, ())]
                params = types.PublishDiagnosticsParams(uri, shown, self._versions.get(uri))
                self.text_document_publish_diagnostics(params)
        if any(touched - {uri} for uri in self._versions):
            self._ask_to_refresh()

    def _ask_to_refresh(self) -> None:
        """Has the editor ask for hints and colours again, since they may depend on another file."""
        if self.capability("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)
        if self.capability("workspace.semantic_tokens.refresh_support"):
            self.workspace_semantic_tokens_refresh(None)
