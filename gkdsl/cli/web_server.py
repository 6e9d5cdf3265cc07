"""What the commands that serve a page share."""

import argparse
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from gkdsl.cli.arguments import CommandParser, argument_type
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.studio.server import App, WebServer
from gkdsl.workspace import files


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 2**16):
        raise ValueError("expected a number from 0 to 65535")
    return int(text)


def add_flags(parser: CommandParser, default_port: int) -> None:
    help_text = f"(default: {default_port}, or a free one; 0 is any free one)"
    parser.add_argument("--port", type=argument_type(_port), help=help_text)
    parser.add_switch("--no-browser", "do not open the page")
    parser.set_defaults(default_port=default_port)


def _open_in_browser(address: str, private_folder: Path) -> None:
    """Opens the address through a file, since other users can read a browser's command line."""
    page = private_folder / "open.html"
    page.touch(mode=0o600)
    page.write_text(
        f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">'
        f'<title>gkdsl</title><a href="{address}">Open gkdsl</a>',
        encoding="utf-8",
    )
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()


def serve(
    app: App,
    arguments: argparse.Namespace,
    announcement: str,
    also_watched: Iterable[Path | None] = (),
) -> None:
    def announce() -> None:
        print(f"{announcement} at {server.address} (Ctrl-C stops it)", flush=True)
        if sys.stdout.isatty() and not arguments.no_browser:
            with suppress(OSError):  # the printed address still works
                folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="gkdsl-"))
                _open_in_browser(server.address, Path(folder))

    port = arguments.port
    try:
        server = WebServer(app, arguments.default_port if port is None else port, also_watched)
    except OSError as error:
        if port is not None:
            message = f"gkdsl cannot use port {port}: {files.os_error_reason(error)}."
            raise DiagnosticError("system", message, hint="Choose another with `--port`.") from None
        # It is in use, or Windows has reserved it.
        server = WebServer(app, 0, also_watched)
    with suppress(KeyboardInterrupt), ExitStack() as cleanup:
        server.run(announce)
