"""`gkdsl lsp`"""

import argparse
import sys

from gkdsl import __version__
from gkdsl.cli.arguments import CommandParser
from gkdsl.cli.console import UsageError
from gkdsl.model.diagnostic import Problems


def configure(parser: CommandParser) -> None:
    help_text = "use standard input and output, as it always does (some editors add this flag)"
    parser.add_switch("--stdio", help_text)


def run(_arguments: argparse.Namespace, problems: Problems) -> None:
    if sys.stdin.isatty():
        manual = "docs/guides/editors.md in gkdsl's manual"
        raise UsageError(f"a text editor starts this command. See {manual}.")
    from gkdsl.lsp.main import serve

    if not serve(__version__):
        problems.error("system", "The editor closed without shutting the language server down.")
