"""Keeps other sites' pages out."""

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        is_let_in = self._lets_in(scope["method"], Headers(scope=scope))
        answer = self._app if is_let_in else PlainTextResponse("Forbidden", 403)
        await answer(scope, receive, with_headers)

    def _lets_in(self, method: str, headers: Headers) -> bool:
        # Another site could otherwise reach us through a name that it points at loopback.
        host = headers.get("host", "").lower()
        if host.rsplit(":", 1)[0] not in (HOST, "localhost"):
            return False
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return False
        token = headers.get("X-Token", "").encode()
        return method in ("GET", "HEAD") or compare_digest(token, self._token.encode())
