"""`gkdsl preview`"""

import argparse
from contextlib import closing

from gkdsl.cli import console, web_server
from gkdsl.cli.arguments import CommandParser, print_flags
from gkdsl.model.diagnostic import Problems
from gkdsl.pipeline import open_workspace
from gkdsl.studio.preview import Preview
from gkdsl.workspace import files

_PAPER_SETTINGS = (
    *("paper", "crop_marks", "ruler", "bleed", "gap"),
    *("margin", "copies", "duplex", "offset", "tts_url"),
)


def configure(parser: CommandParser) -> None:
    parser.add_sources()
    web_server.add_flags(parser, default_port=8539)
    parser.add_print_flags(leave_out=_PAPER_SETTINGS)


def run(arguments: argparse.Namespace, _problems: Problems) -> None:
    for path in arguments.paths:
        if not files.is_folder(path):
            files.read(path)  # stops here if it cannot be read
    settings = print_flags(arguments)
    workspace = open_workspace(arguments.paths, arguments.config)
    with closing(Preview(workspace, settings, console.print_problems)) as preview:
        web_server.serve(preview, arguments, "Previewing", [settings.get("fonts")])
