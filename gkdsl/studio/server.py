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
from typing import Any, Protocol

import uvicorn
from starlette import requests, responses
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from gkdsl.model import limits
from gkdsl.studio import access, watcher
from gkdsl.studio.access import HOST, Guard
from gkdsl.studio.http import Request, Response
from gkdsl.workspace import files
from gkdsl.workspace.workspace import Workspace

_PATIENCE = 20  # seconds that a request may wait for a change
_PACKAGE = Path(__file__).parents[1]
_STATIC = ("studio/web", "emit/web")


class Notifications:
    def __init__(self, loop: asyncio.AbstractEventLoop, **first: Any) -> None:
        self._loop, self._changed, self._latest = loop, asyncio.Event(), first

    def tell(self, **changed: Any) -> None:
        """From the thread that does the work."""
        if not changed.items() <= self._latest.items():
            self._latest = self._latest | changed | {"stamp": os.urandom(6).hex()}
            self._loop.call_soon_threadsafe(self._wake)

    def _wake(self) -> None:
        self._changed.set()
        self._changed.clear()

    async def after(self, stamp: str | None) -> dict[str, Any]:
        if stamp == self._latest["stamp"]:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _PATIENCE)
        return self._latest


# Starlette asks `mimetypes`, which believes Windows' registry, where these are often wrong.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/css", ".css")


class App(Protocol):
    @property
    def workspace(self) -> Workspace: ...

    @property
    def version(self) -> str:
        """It changes whenever a page might."""

    def respond(self, request: Request) -> Response: ...

    def notice(self, changed: Set[Path]) -> None:
        """These paths have changed on disk. If there are none, any may have."""


class WebServer:
    def __init__(self, app: App, port: int, also_watched: Iterable[Path | None] = ()) -> None:
        """Raises OSError if the port cannot be had."""
        self._socket = socket.create_server((HOST, port))
        self._app, self._also_watched = app, [*also_watched]
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._loop = asyncio.new_event_loop()
        paths = [files.real(path) for path in app.workspace.project.paths]
        # What was typed for one project must never be saved into another.
        self._token = access.for_server(repr((type(app).__name__, self.port, paths)))
        self._news = Notifications(self._loop, progress=None)
        self._version, self._home = "", Path.cwd()
        self._publish()

    @property
    def port(self) -> int:
        return int(self._socket.getsockname()[1])

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.port}/?token={self._token}"

    def run(self, when_ready: Callable[[], None]) -> None:
        """Until it is interrupted."""
        config = uvicorn.Config(self._routes(), log_level="error", lifespan="off", ws="none")
        serving = uvicorn.Server(config).serve([self._socket])
        Thread(target=self._loop.run_until_complete, args=[serving], daemon=True).start()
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
            self._watched = watcher.watched(self._app.workspace, self._also_watched)
        self._news.tell(version=self._version, progress=None)

    def _watch(self, when_ready: Callable[[], None]) -> None:
        try:
            for number, changed in enumerate(watcher.saves(lambda: self._watched, self._home)):
                self._jobs.put(partial(self._notice, changed))
                if number == 0:
                    self._jobs.put(when_ready)
        except Exception as error:  # pages that no longer follow the files would mislead
            failed: Future[None] = Future()
            failed.set_exception(error)
            self._jobs.put(failed.result)

    def _notice(self, changed: Set[Path]) -> None:
        # A process stays with its folder when that is moved away and another takes its name.
        with suppress(OSError):
            os.chdir(self._home)
        # No path means anything until there is such a folder again.
        with suppress(FileNotFoundError):
            self._app.notice(changed)

    def _routes(self) -> Starlette:
        return Starlette(
            routes=[
                Route("/news", self._tell),
                *(Mount(f"/{name}", StaticFiles(directory=_PACKAGE / name)) for name in _STATIC),
                Route("/{path:path}", self._answer, methods=["GET", "POST"]),
            ],
            middleware=[Middleware(Guard, token=self._token, port=self.port, static=_STATIC)],
        )

    async def _tell(self, request: requests.Request) -> responses.Response:
        return responses.JSONResponse(await self._news.after(request.query_params.get("after")))

    async def _answer(self, sent: requests.Request) -> responses.Response:
        # Base64 makes a file a third longer.
        if int(sent.headers.get("content-length", 0)) > 2 * limits.FILE_BYTES:
            return responses.PlainTextResponse("That is too large a file.", 413)
        try:
            request = Request.of(
                sent.method, f"{sent.url.path}?{sent.url.query}", await sent.body()
            )
        except (ValueError, requests.ClientDisconnect):
            return responses.PlainTextResponse("That is not a form of this page's.", 400)
        answer: Future[Response] = Future()
        self._jobs.put(partial(self._work, request._replace(progress=self._progress), answer))
        body, content_type, status, headers = await asyncio.wrap_future(answer)
        return responses.Response(body, status, headers, content_type)

    def _work(self, request: Request, answer: Future[Response]) -> None:
        try:
            answer.set_result(self._app.respond(request))
        except Exception as error:  # a bug spoils one page, and uvicorn prints it
            answer.set_exception(error)

    def _progress(self, task: str, done: int, total: int) -> None:
        self._news.tell(progress=(task, done, total))
