"""The arguments that several commands share."""

import argparse
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gkdsl.model.diagnostic import Problems
from gkdsl.pipeline import checked, open_workspace
from gkdsl.workspace import safe_writes
from gkdsl.workspace.print_settings import PARSERS, setting_schemas
from gkdsl.workspace.workspace import Workspace

if TYPE_CHECKING:
    from gkdsl.emit.charts import Chart

_METAVARS = {"card": "SIZE", "copies": "N", "offset": "X,Y", "fonts": "FOLDER", "tts_url": "URL"}


def flag_for(name: str) -> str:
    """The flag that sets a field or a setting."""
    return f"--{name.replace('_', '-')}"


def add_sources(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        default=[],
        type=Path,
        metavar="PATH",
        help="files or folders (default: the project that you are in, or else the bundled library)",
    )
    add_config_flag(parser)


def add_config_flag(parser: argparse.ArgumentParser) -> None:
    help_text = "the settings to use instead of the nearest gkdsl.yaml"
    parser.add_argument("--config", type=Path, metavar="FILE", help=help_text)


def add_library_flag(parser: argparse.ArgumentParser) -> None:
    help_text = (
        "include every unit of the library and the packs, even if the project does not use it"
    )
    parser.add_argument("--library", action="store_true", help=help_text)


def add_seed_flag(parser: argparse.ArgumentParser) -> None:
    help_text = "the same seed gives the same rolls (default: a new one)"
    parser.add_argument("--seed", type=int, metavar="N", help=help_text)


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def argument_type(read: Callable[[str], Any]) -> Callable[[str], Any]:
    """An argparse `type` that shows a ValueError's message, which argparse would hide."""

    def convert(text: str) -> Any:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def open_project(arguments: argparse.Namespace) -> Workspace:
    return open_workspace(arguments.paths, arguments.config)


def checked_project(
    arguments: argparse.Namespace, problems: Problems, whole_project: bool = True
) -> AbstractContextManager[Workspace]:
    """The checked workspace. It stops the command if an error could change its result."""
    return checked(open_project(arguments), problems, whole_project)


def add_print_flags(parser: argparse.ArgumentParser, leave_out: tuple[str, ...] = ()) -> None:
    group = parser.add_argument_group("print settings")
    for name, schema in setting_schemas().items():
        if name in leave_out:
            continue
        help_text = schema["description"]
        if "examples" in schema:
            help_text += f" For example {schema['examples'][0]}"
        options: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
        if name in PARSERS:
            options = {
                "type": argument_type(PARSERS[name]),
                "metavar": _METAVARS.get(name, "LENGTH"),
            }
        elif "enum" in schema:
            options = {"type": str.lower, "choices": schema["enum"]}
        group.add_argument(flag_for(name), help=help_text, **options)


def print_flags(arguments: argparse.Namespace) -> dict[str, Any]:
    flags = {name: getattr(arguments, name, None) for name in setting_schemas()}
    return {name: value for name, value in flags.items() if value is not None}


def _plot_file(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ValueError("its name must end in .png, .svg or .pdf")
    return Path(text)


def add_plot_flag(parser: argparse.ArgumentParser) -> None:
    help_text = "also draw a chart, as a PNG, an SVG or a PDF"
    parser.add_argument("--plot", type=argument_type(_plot_file), metavar="FILE", help=help_text)


def write_plot(chart: "Chart", file: Path, workspace: Workspace, problems: Problems) -> None:
    drawn = chart.render(file.suffix.lower()[1:], problems)
    safe_writes.write({file.name: drawn}, file.parent, keep=workspace.inputs)
