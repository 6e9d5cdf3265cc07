"""A project's `gkdsl.yaml`: its name, its house rules and its print settings."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from gkdsl import files
from gkdsl.analysis import documents, schemas
from gkdsl.games import GAMES
from gkdsl.model import limits
from gkdsl.model.diagnostic import Problems, Refusal
from gkdsl.model.numbers import exact
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.strict_yaml import Document

NAME = "gkdsl.yaml"
_FRACTION = re.compile(r"[0-9]{1,6}/[1-9][0-9]{0,5}")


class Settings(NamedTuple):
    folder: Path
    data: dict[str, Any]
    document: Document | None = None

    @property
    def name(self) -> str:
        return str(self.data.get("name", "gkdsl"))

    @property
    def revision(self) -> int:
        return int(self.data.get("revision", 1))


def find(start: Path, config: Path | None, problems: Problems) -> Settings:
    """The settings at `config`, else the nearest ones at or above `start`."""
    own = start if start.is_dir() else start.parent
    if config is None:
        here = files.real(own)
        nearest = next((f for f in (here, *here.parents) if (f / NAME).is_file()), None)
        for stray in ("gkdsl.yml", f"{NAME}.txt"):
            if nearest != here and (own / stray).is_file():
                hint = f"Rename it `{NAME}`."
                problems.warn("skipped-file", "This file is not read.", str(own / stray), hint)
        if nearest is None:
            return Settings(own, {})
        inside = nearest.is_relative_to(Path.cwd())
        config = (nearest.relative_to(Path.cwd()) if inside else nearest) / NAME
    try:
        document = Document(decode(str(config), files.read(config, limits.SETTINGS_BYTES)))
    except Refusal as refusal:
        problems.add(refusal.diagnostic)
        return Settings(config.parent, {})
    return Settings(config.parent, _checked(document, problems), document)


def _checked(document: Document, problems: Problems) -> dict[str, Any]:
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
