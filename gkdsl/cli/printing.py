"""The flags that set how cards look. Each is also a key under `print` in `gkdsl.yaml`."""

import argparse
from typing import Any

from gkdsl.cli.arguments import with_reason
from gkdsl.workspace.print_settings import READERS, schemas

_SHOWN = {"card": "SIZE", "copies": "N", "offset": "X,Y", "fonts": "FOLDER", "tts_url": "URL"}


def add_flags(parser: argparse.ArgumentParser, leave_out: tuple[str, ...] = ()) -> None:
    group = parser.add_argument_group("print settings")
    for name, schema in schemas().items():
        if name in leave_out:
            continue
        about = schema["description"]
        about += f" For example {schema['examples'][0]}" if "examples" in schema else ""
        how: dict[str, Any] = {"action": argparse.BooleanOptionalAction}
        if name in READERS:
            how = {"type": with_reason(READERS[name]), "metavar": _SHOWN.get(name, "LENGTH")}
        elif "enum" in schema:
            how = {"type": str.lower, "choices": schema["enum"]}
        group.add_argument(f"--{name.replace('_', '-')}", help=about, **how)


def given(arguments: argparse.Namespace) -> dict[str, Any]:
    flags = {name: getattr(arguments, name, None) for name in schemas()}
    return {name: value for name, value in flags.items() if value is not None}
