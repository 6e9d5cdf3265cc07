"""Keeps out other sites and other users of the computer, with a token made from a secret."""

import hmac
import os
import secrets
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SECRET_BYTES = 32
HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_FORBIDDEN = Path(__file__).with_name("templates") / "forbidden.html"


def server_token(identity: str) -> str:
    """A token for one server. It is the same after a restart, so an open page carries on."""
    return hmac.new(_secret(), os.fsencode(identity), "sha256").hexdigest()[:32]


def _sign(token: str, message: str) -> str:
    """Shows knowledge of the token without giving it away. `web/loopback.js` checks this."""
    return hmac.new(token.encode(), message.encode(), "sha256").hexdigest()


def _secret() -> bytes:
    new = secrets.token_bytes(_SECRET_BYTES)
    # With no home folder to keep it in, a secret lasts for one run.
    with suppress(OSError, RuntimeError):
        file = Path.home() / ".gkdsl" / "secret"
        if not _is_usable(file):
            file.parent.mkdir(mode=0o700, exist_ok=True)
            handle, name = tempfile.mkstemp(dir=file.parent)
            with os.fdopen(handle, "wb") as stream:
                stream.write(new)
            Path(name).replace(file)
        if _is_usable(file):
            return file.read_bytes()
    return new


def _is_usable(file: Path) -> bool:
    if not file.is_file() or (status := file.stat()).st_size != _SECRET_BYTES:
        return False
    # Windows has no such modes: there, the whole of a user's folder is private.
    return not hasattr(os, "getuid") or (
        status.st_uid == os.getuid() and not status.st_mode & 0o077
    )


class TokenGuard:
    """Middleware that lets a request in only with the token, in its address or in `X-Token`.

    A browser sends neither for a script or a style sheet, so a cookie opens those. It opens nothing
    else, since a browser gives a host's cookies to every port, and so to other users' servers.
    """

    def __init__(self, app: ASGIApp, token: str, port: int, static: Iterable[str]) -> None:
        self._app, self._token = app, token
        self._static = tuple(f"/{folder}/" for folder in static)
        self._cookie_name, self._cookie = f"gkdsl-{port}", _sign(token, "static files")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, headers, app = Request(scope), dict(_HEADERS), self._app
        if not (_is_same_origin(request) and self._is_authorized(request)):
            app = HTMLResponse(_FORBIDDEN.read_bytes(), 403)
            if challenge := request.headers.get("X-Challenge"):
                headers["X-Proof"] = _sign(self._token, f"challenge {challenge}")
        elif scope["path"] == "/":
            headers["Set-Cookie"] = f"{self._cookie_name}={self._cookie}; HttpOnly; SameSite=Lax"

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(headers)
            await send(message)

        await app(scope, receive, with_headers)

    def _is_authorized(self, request: Request) -> bool:
        token = request.headers.get("X-Token") or request.query_params.get("token", "")
        if hmac.compare_digest(token.encode(), self._token.encode()):
            return True
        cookie = request.cookies.get(self._cookie_name, "")
        is_static = request.scope["path"].startswith(self._static)
        return is_static and hmac.compare_digest(cookie.encode(), self._cookie.encode())


def _is_same_origin(request: Request) -> bool:
    # Another site could otherwise reach us through a name that it points at loopback.
    host = request.headers.get("host", "").lower()
    if host.rsplit(":", 1)[0] not in (HOST, "localhost"):
        return False
    return request.headers.get("origin", f"http://{host}") == f"http://{host}"
