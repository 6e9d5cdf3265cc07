"""The arguments that several commands share."""

import argparse
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from gkdsl.model.diagnostic import Problems
from gkdsl.pipeline import checked, open_workspace
from gkdsl.workspace.workspace import Workspace


def add_sources(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        default=[],
        type=Path,
        metavar="PATH",
        help="files or folders (default: the project that you are in, or else the bundled library)",
    )
    add_config(parser)


def add_config(parser: argparse.ArgumentParser) -> None:
    about = "the settings to use, in place of the nearest gkdsl.yaml"
    parser.add_argument("--config", type=Path, metavar="FILE", help=about)


def add_library(parser: argparse.ArgumentParser) -> None:
    about = "cover the library's and the packs' units too, even those that the project does not use"
    parser.add_argument("--library", action="store_true", help=about)


def add_seed(parser: argparse.ArgumentParser) -> None:
    about = "the same seed gives the same rolls (default: a new one)"
    parser.add_argument("--seed", type=int, metavar="N", help=about)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="answer in JSON")


def with_reason(read: Callable[[str], Any]) -> Callable[[str], Any]:
    """argparse would hide a ValueError's own words."""

    def checked(text: str) -> Any:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return checked


def opened(arguments: argparse.Namespace) -> Workspace:
    return open_workspace(arguments.paths, arguments.config)


def compiled(
    arguments: argparse.Namespace, problems: Problems, whole_project: bool = True
) -> AbstractContextManager[Workspace]:
    """Stops the command if an error could change its result."""
    return checked(opened(arguments), problems, whole_project)
