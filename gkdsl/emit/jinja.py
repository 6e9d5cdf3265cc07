"""The Jinja2 templates. Markup is escaped; the Python template is given only `repr`s."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

TEMPLATES = Path(__file__).with_name("templates")


@cache
def environment(*folders: Path) -> Environment:
    """Its templates can use the outputs' too."""
    return Environment(
        loader=FileSystemLoader([*folders, TEMPLATES]),
        autoescape=lambda name: not str(name).endswith(".py.jinja"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )


def template(name: str) -> Template:
    return environment().get_template(f"{name}.jinja")


def xml(name: str, /, **values: object) -> bytes:
    """Army builders show a quotation mark's numeric reference, which Jinja writes, as it is."""
    return template(name).render(values).replace("&#34;", "&quot;").encode()
