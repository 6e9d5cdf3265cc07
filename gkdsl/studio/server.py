"""Serves the preview, on loopback only. No request names a file."""

import re
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any

from gkdsl.emit.print import html
from gkdsl.studio.preview import Preview

HOST = "127.0.0.1"
_STATE = re.compile(r"/state\?after=([0-9a-f]*)")
_PICTURE = re.compile(r"/cards/([0-9a-f]+)/(front|back)\.png")


class Server(ThreadingHTTPServer):
    def __init__(self, port: int, preview: Preview) -> None:
        self.preview = preview
        super().__init__((HOST, port), _Handler)

    def server_bind(self) -> None:
        # The base class would look the host's name up, which can hang without a network.
        TCPServer.server_bind(self)
        self.server_name, self.server_port = HOST, self.socket.getsockname()[1]

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A browser that goes away in mid-answer is no fault.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        preview = self.server.preview
        # Another site's page could otherwise reach us through a name that it points at loopback.
        if self.headers.get("Host", "").rsplit(":", 1)[0].lower() not in (HOST, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif self.path == "/":
            page = html.page("gkdsl preview", "Save a source file to redraw its cards.", [], True)
            self._send(page.encode(), "text/html; charset=utf-8")
        elif found := _STATE.fullmatch(self.path):
            self._send(preview.state_after(found[1]), "application/json")
        elif (found := _PICTURE.fullmatch(self.path)) and (
            png := preview.picture(found[1], found[2] == "back")
        ):
            self._send(png, "image/png")
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send(self, content: bytes, content_type: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *arguments: Any) -> None:
        """The terminal is kept for the author's own problems."""
