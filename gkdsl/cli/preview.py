"""`gkdsl preview`"""

import argparse
import errno
import sys
import threading
import webbrowser
from contextlib import suppress

from gkdsl.cli import console, printing
from gkdsl.cli.arguments import add_sources, opened, with_reason
from gkdsl.model.diagnostic import Problems, Refusal
from gkdsl.studio.preview import Preview
from gkdsl.studio.server import HOST, Server
from gkdsl.studio.watching import saves
from gkdsl.workspace import files

_USUAL_PORT = 8539


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) < 2**16):
        raise ValueError("expected a number from 0 to 65535")
    return int(text)


def configure(parser: argparse.ArgumentParser) -> None:
    add_sources(parser)
    about = f"(default: {_USUAL_PORT}, or a free one; 0 is any free one)"
    parser.add_argument("--port", type=with_reason(_port), help=about)
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    paper_only = (
        "paper",
        "crop_marks",
        "ruler",
        "bleed",
        "gap",
        "margin",
        "copies",
        "duplex",
        "offset",
    )
    printing.add_flags(parser, leave_out=paper_only)


def run(arguments: argparse.Namespace, _problems: Problems) -> None:
    for path in arguments.paths:
        if not files.is_folder(path):
            files.read(path)
    workspace = opened(arguments)
    preview = Preview(workspace, printing.given(arguments))
    with _listen(arguments.port, preview) as server, suppress(KeyboardInterrupt):
        for number, _ in enumerate(saves(workspace)):
            console.show(preview.recompile())
            if number == 0:
                threading.Thread(target=server.serve_forever, daemon=True).start()
                address = f"http://{HOST}:{server.server_port}/"
                print(f"Previewing at {address} (Ctrl-C stops it)", flush=True)
                if sys.stdout.isatty() and not arguments.no_browser:
                    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _listen(port: int | None, preview: Preview) -> Server:
    try:
        return Server(_USUAL_PORT if port is None else port, preview)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return Server(0, preview)
        message = f"The preview cannot use port {port}: {files.reason(error)}."
        raise Refusal("system", message, hint="Choose another with `--port`.") from None
