"""`--plot FILE`, for the commands that have it."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from gkdsl.cli.arguments import with_reason
from gkdsl.model.diagnostic import Problems
from gkdsl.workspace import output
from gkdsl.workspace.workspace import Workspace

if TYPE_CHECKING:
    from gkdsl.emit.print.plot import Chart


def _file(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError("its name must end in .png, .svg or .pdf")
    return Path(text)


def add_flag(parser: argparse.ArgumentParser) -> None:
    about = "draw a chart too: a PNG, an SVG or a PDF"
    parser.add_argument("--plot", type=with_reason(_file), metavar="FILE", help=about)


def write(chart: "Chart", file: Path, workspace: Workspace, problems: Problems) -> None:
    drawn = chart.drawn(file.suffix.lower()[1:], problems)
    output.write({file.name: drawn}, file.parent, keep=workspace.inputs)
