"""Serves an app on loopback. Its work is all done on the thread that calls `run`."""

import asyncio
import mimetypes
import os
import socket
from collections.abc import Callable, Iterable, Set
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple, Protocol

import uvicorn
from starlette import requests, responses
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from gkdsl.model import limits
from gkdsl.studio.access import HOST, TokenGuard, server_token
from gkdsl.studio.http import Request, Response
from gkdsl.studio.session import new_version
from gkdsl.workspace import files, watcher
from gkdsl.workspace.workspace import Workspace

_POLL_SECONDS = 20
_PACKAGE = Path(__file__).parents[1]
_STATIC = ("studio/web", "emit/web")

# Starlette asks `mimetypes`, which believes Windows' registry, where these are often wrong.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


class _Update(NamedTuple):
    """What an open page hears without asking. It is `Update` in `web/transport.js`."""

    version: str = ""
    progress: tuple[str, int, int] | None = None


class _Updates:
    """Passes updates from the working thread to the pages' long polls."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop, self._changed = loop, asyncio.Event()
        self._latest = _Update(), new_version()

    def publish(self, update: _Update) -> None:
        if update != self._latest[0]:
            self._latest = update, new_version()
            self._loop.call_soon_threadsafe(self._wake)

    def _wake(self) -> None:
        self._changed.set()
        self._changed.clear()

    async def poll(self, request: requests.Request) -> responses.Response:
        """Answers with the latest update, after a wait if the page has that one already."""
        if request.query_params.get("after") == self._latest[1]:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _POLL_SECONDS)
        update, stamp = self._latest
        return responses.JSONResponse({**update._asdict(), "stamp": stamp})


class App(Protocol):
    """The studio or the preview."""

    @property
    def workspace(self) -> Workspace: ...

    @property
    def version(self) -> str:
        """A tag that changes whenever a page might."""

    def respond(self, request: Request) -> Response: ...

    def files_changed(self, changed: Set[Path]) -> None:
        """These paths have changed on disk. If there are none, any may have."""


class WebServer:
    def __init__(self, app: App, port: int, also_watched: Iterable[Path | None] = ()) -> None:
        """Raises OSError if the port is not available."""
        self._socket = socket.create_server((HOST, port))
        self.port: int = self._socket.getsockname()[1]
        self._app, self._also_watched = app, [*also_watched]
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._loop = asyncio.new_event_loop()
        paths = [files.real_path(path) for path in app.workspace.project.paths]
        # What was typed for one project must never be saved into another.
        self._token = server_token(repr((type(app).__name__, self.port, paths)))
        self.address = f"http://{HOST}:{self.port}/?token={self._token}"
        self._updates = _Updates(self._loop)
        self._version, self._home = "", Path.cwd()
        self._publish()

    def run(self, when_ready: Callable[[], None]) -> None:
        """Serves until it is interrupted."""
        config = uvicorn.Config(self._routes(), log_level="error", lifespan="off", ws="none")
        server = uvicorn.Server(config).serve([self._socket])
        Thread(target=self._loop.run_until_complete, args=[server], daemon=True).start()
        Thread(target=self._watch, args=[when_ready], daemon=True).start()
        while True:
            try:
                # On Windows, Ctrl-C does not end a wait that has no limit.
                job = self._jobs.get(timeout=0.5)
            except Empty:
                continue
            job()
            self._publish()

    def _publish(self) -> None:
        if self._version != self._app.version:
            self._version = self._app.version
            self._watched = watcher.watched_paths([self._app.workspace], self._also_watched)
        self._updates.publish(_Update(self._version))

    def _watch(self, when_ready: Callable[[], None]) -> None:
        try:
            for number, changed in enumerate(watcher.watch(lambda: self._watched, self._home)):
                self._jobs.put(partial(self._files_changed, changed))
                if number == 0:
                    self._jobs.put(when_ready)
        except Exception as error:  # pages that no longer follow the files would mislead
            failed: Future[None] = Future()
            failed.set_exception(error)
            self._jobs.put(failed.result)

    def _files_changed(self, changed: Set[Path]) -> None:
        # A process stays with its folder when that is moved away and another takes its name.
        with suppress(OSError):
            os.chdir(self._home)
        # No path means anything until there is such a folder again.
        with suppress(FileNotFoundError):
            self._app.files_changed(changed)

    def _routes(self) -> Starlette:
        return Starlette(
            routes=[
                Route("/updates", self._updates.poll),
                *(Mount(f"/{name}", StaticFiles(directory=_PACKAGE / name)) for name in _STATIC),
                Route("/{path:path}", self._handle, methods=["GET", "POST"]),
            ],
            middleware=[Middleware(TokenGuard, token=self._token, port=self.port, static=_STATIC)],
        )

    async def _handle(self, incoming: requests.Request) -> responses.Response:
        # Base64 makes a file a third longer.
        if int(incoming.headers.get("content-length", 0)) > 2 * limits.FILE_BYTES:
            return responses.PlainTextResponse("That file is too large.", 413)
        address = f"{incoming.url.path}?{incoming.url.query}"
        try:
            request = Request.parse(incoming.method, address, await incoming.body())
        except (ValueError, requests.ClientDisconnect):
            return responses.PlainTextResponse("That form is not valid.", 400)
        response: Future[Response] = Future()
        self._jobs.put(partial(self._work, request._replace(progress=self._progress), response))
        body, content_type, status, headers = await asyncio.wrap_future(response)
        return responses.Response(body, status, headers, content_type)

    def _work(self, request: Request, response: Future[Response]) -> None:
        try:
            response.set_result(self._app.respond(request))
        except Exception as error:  # a bug spoils one page, and uvicorn prints it
            response.set_exception(error)

    def _progress(self, task: str, done: int, total: int) -> None:
        self._updates.publish(_Update(self._version, (task, done, total)))
