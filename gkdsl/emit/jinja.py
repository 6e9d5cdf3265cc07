"""Loads the Jinja templates, which are in the `templates` folder of each group of outputs."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

_FOLDERS = sorted(Path(__file__).parent.glob("*/templates"))


@cache
def environment(*folders: Path) -> Environment:
    """Finds a template in these folders, or else among the outputs' templates."""
    return Environment(
        loader=FileSystemLoader([*folders, *_FOLDERS]),
        # The Python template writes users' text with `repr`.
        autoescape=lambda name: not str(name).endswith(".py.jinja"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )


def template(name: str) -> Template:
    return environment().get_template(f"{name}.jinja")
