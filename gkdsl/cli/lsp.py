"""`gkdsl lsp`"""

import argparse
import sys

from gkdsl import __version__
from gkdsl.cli.console import UsageError
from gkdsl.model.diagnostic import Problems


def configure(parser: argparse.ArgumentParser) -> None:
    about = "speak on standard input and output, as it always does (some editors add this)"
    parser.add_argument("--stdio", action="store_true", help=about)


def run(_arguments: argparse.Namespace, problems: Problems) -> None:
    if sys.stdin.isatty():
        raise UsageError("this is for an editor to start. See docs/editors.md in gkdsl's manual.")
    from gkdsl.lsp.main import serve

    if not serve(__version__):
        problems.error("system", "The editor left without shutting the language server down.")
