"""`gkdsl preview`"""

import argparse
from contextlib import closing

from gkdsl.cli import console, web_server
from gkdsl.cli.arguments import CommandParser, open_project, print_flags
from gkdsl.model.diagnostic import Problems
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
    with closing(Preview(open_project(arguments), settings, console.print_problems)) as preview:
        web_server.serve(preview, arguments, "Previewing", [settings.get("fonts")])
