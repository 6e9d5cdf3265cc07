"""The arguments that several commands share."""

import argparse
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from gkdsl.api.project import Project, project_of
from gkdsl.api.results import plot_type
from gkdsl.api.state import ProjectState
from gkdsl.cli import console
from gkdsl.model.diagnostic import Problems

_ID = re.compile(r"(\w+:){0,2}\w+")
_METAVARS = {
    "card": "SIZE",
    "language": "CODE",
    "copies": "N",
    "offset": "X,Y",
    "fonts": "FOLDER",
    "tts_url": "URL",
}


def flag_for(name: str) -> str:
    """The flag that sets a field or a setting."""
    return f"--{name.replace('_', '-')}"


class CommandParser(argparse.ArgumentParser):
    """One command's parser, with a method that adds each shared argument."""

    def add_sources(self) -> None:
        default = "the project that you are in, or else the bundled library"
        self.add_paths(f"files or folders (default: {default})")
        self.add_config_flag()

    def add_paths(self, help_text: str) -> None:
        self.add_argument("paths", nargs="*", default=[], type=Path, metavar="PATH", help=help_text)

    def add_switch(self, flag: str, help_text: str) -> None:
        self.add_argument(flag, action="store_true", help=help_text)

    def add_config_flag(self) -> None:
        help_text = "the settings to use instead of the nearest gkdsl.yaml"
        self.add_argument("--config", type=Path, metavar="FILE", help=help_text)

    def add_library_flag(self) -> None:
        units = "every unit of the library and the packs"
        self.add_switch("--library", f"include {units}, even if the project does not use it")

    def add_seed_flag(self) -> None:
        help_text = "the same seed gives the same rolls (default: a new one)"
        self.add_argument("--seed", type=int, metavar="N", help=help_text)

    def add_json_flag(self) -> None:
        self.add_switch("--json", "print the result as JSON")

    def add_plot_flag(self) -> None:
        help_text = "also draw a chart, as a PNG, an SVG or a PDF"
        self.add_argument("--plot", type=argument_type(_plot_file), metavar="FILE", help=help_text)

    def add_print_flags(self, leave_out: tuple[str, ...] = ()) -> None:
        from gkdsl.workspace.print_settings import PARSERS, setting_schemas

        group = self.add_argument_group("print settings")
        for name, schema in setting_schemas().items():
            if name in leave_out:
                continue
            help_text = schema["description"]
            if "examples" in schema:
                help_text += f" For example {schema['examples'][0]}"
            options: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
            if name in PARSERS:
                metavar = _METAVARS.get(name, "LENGTH")
                options = {"type": argument_type(PARSERS[name]), "metavar": metavar}
            elif "enum" in schema:
                options = {"type": str.lower, "choices": schema["enum"]}
            group.add_argument(flag_for(name), help=help_text, **options)


def argument_type(read: Callable[[str], Any]) -> Callable[[str], Any]:
    """An argparse `type` that shows a ValueError's message, which argparse would hide."""

    def convert(text: str) -> Any:
        try:
            return read(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return convert


def split_commas(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


def take_id(arguments: argparse.Namespace) -> str | None:
    """Removes the first path, if it reads as an id and no file or folder has that name."""
    paths = arguments.paths
    is_an_id = paths and _ID.fullmatch(str(paths[0])) and not os.path.lexists(paths[0])
    return str(paths.pop(0)) if is_an_id else None


def project_state(paths: Sequence[Path], config: Path | None, problems: Problems) -> ProjectState:
    """A command's project, whose questions all report to the command."""
    state = ProjectState(paths, config, console.progress)
    state.problems, state.argument_name = problems, flag_for
    state.uses_every_core = True
    return state


def open_project(arguments: argparse.Namespace, problems: Problems) -> Project:
    return project_of(project_state(arguments.paths, arguments.config, problems))


def print_flags(arguments: argparse.Namespace) -> dict[str, Any]:
    from gkdsl.workspace.print_settings import setting_schemas

    flags = {name: getattr(arguments, name, None) for name in setting_schemas()}
    return {name: value for name, value in flags.items() if value is not None}


def _plot_file(text: str) -> Path:
    plot_type(Path(text))
    return Path(text)
