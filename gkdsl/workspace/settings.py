"""A project's `gkdsl.yaml`: its name, its house rules and its print settings."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from gkdsl.games import GAMES
from gkdsl.model import limits
from gkdsl.model.diagnostic import Problems, Refusal
from gkdsl.model.numbers import decimal, exact
from gkdsl.schema import schemas
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.strict_yaml import Document
from gkdsl.workspace import files

NAME = "gkdsl.yaml"
_FRACTION = re.compile(r"[0-9]{1,6}/[1-9][0-9]{0,5}")


class Settings(NamedTuple):
    folder: Path
    data: dict[str, Any]
    file: Path | None = None
    printing: Mapping[str, Any] = {}

    @property
    def name(self) -> str | None:
        return str(self.data["name"]) if "name" in self.data else None

    @property
    def revision(self) -> int:
        return int(self.data.get("revision", 1))


def find(start: Path, config: Path | None, problems: Problems) -> Settings:
    """The settings at `config`, else the nearest ones at or above `start`."""
    own = start if files.is_folder(start) else start.parent
    if config is None:
        here = files.real(own)
        nearest = next((f for f in (here, *here.parents) if files.is_file(f / NAME)), None)
        for stray in (f / name for f in (own, own.parent) for name in ("gkdsl.yml", f"{NAME}.txt")):
            if nearest is None and files.is_file(stray):
                problems.warn(
                    "skipped-file", "This file is not read.", str(stray), f"Rename it `{NAME}`."
                )
        if nearest is None:
            return Settings(own, {})
        inside = nearest.is_relative_to(Path.cwd())
        config = (nearest.relative_to(Path.cwd()) if inside else nearest) / NAME
    try:
        document = Document(decode(str(config), files.read(config, limits.SETTINGS_BYTES)))
    except Refusal as refusal:
        problems.add(refusal.diagnostic)
        return Settings(config.parent, {})
    data = _checked(document, problems)
    printing = dict(_printing(data.get("print", {}), config.parent, document, problems))
    return Settings(config.parent, data, config, printing)


def _printing(
    given: Mapping[str, Any], folder: Path, document: Document, problems: Problems
) -> Iterator[tuple[str, Any]]:
    from gkdsl.workspace.print_settings import READERS

    for name, value in given.items():
        text = value if isinstance(value, str) else decimal(value, 6)
        try:
            read = READERS.get(name)
            yield name, read(str(folder / text) if name == "fonts" else text) if read else value
        except ValueError as error:
            at = document.at(("print", name))
            problems.error("bad-value", f"This will not do for `{name}`: {error}.", at)


def _checked(document: Document, problems: Problems) -> dict[str, Any]:
    from gkdsl.schema import documents

    schema = schemas.load("settings")
    data = document.data
    games = {game: schemas.load(f"{game}/house_rules") for game in GAMES}
    schema = {**schema, "properties": {**schema["properties"], **games}}
    data = documents.as_schema_means(data, schema)
    if isinstance(data, dict):
        data |= {game: _with_fractions(data[game]) for game in GAMES if game in data}
    return data if documents.check(document, (), data, schema, problems) else {}


def _with_fractions(data: Any) -> Any:
    """A coefficient may be written as `1/3`, which no decimal gives exactly."""
    if isinstance(data, dict):
        return {key: _with_fractions(inner) for key, inner in data.items()}
    return exact(data) if isinstance(data, str) and _FRACTION.fullmatch(data) else data
