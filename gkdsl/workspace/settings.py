"""A project's `gkdsl.yaml`: its name, its packs, its house rules, its printing and its book."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from gkdsl.games import GAMES
from gkdsl.model import limits
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.numbers import exact
from gkdsl.model.span import Span
from gkdsl.schema import bundle
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.strict_yaml import YamlDocument
from gkdsl.workspace.files import Files, real

NAME = "gkdsl.yaml"
_USES = re.compile(r"(?m)^\s*uses\b")
_FRACTION = re.compile(r"[0-9]{1,6}/[1-9][0-9]{0,5}")


class Settings(NamedTuple):
    folder: Path
    data: dict[str, Any]
    file: Path | None = None
    document: YamlDocument | None = None
    may_hide_packs: bool = False  # it has a mistake, so its `uses` has not been followed

    @property
    def name(self) -> str | None:
        return str(self.data["name"]) if "name" in self.data else None

    @property
    def revision(self) -> int:
        return int(self.data.get("revision", 1))

    def at(self, *path: str | int) -> Span:
        assert self.document
        return self.document.at(path)

    def uses(self) -> Iterator[tuple[str, Span]]:
        """Each pack as it is written, with its place."""
        for number, pack in enumerate(self.data.get("uses", ())):
            yield str(pack), self.at("uses", number)


def nearest(folder: Path, files: Files) -> Path | None:
    """The settings in a folder or above it."""
    here = real(folder)
    found = next((f for f in (here, *here.parents) if files.is_file(f / NAME)), None)
    if found is None:
        return None
    return (found.relative_to(Path.cwd()) if found.is_relative_to(Path.cwd()) else found) / NAME


def find(folder: Path, config: Path | None, files: Files, problems: Reporter) -> Settings:
    """The settings at `config`, else the nearest ones."""
    if file := config or nearest(folder, files):
        return read(file, files, problems)
    for stray in (
        f / name for f in (folder, folder.parent) for name in ("gkdsl.yml", f"{NAME}.txt")
    ):
        if files.is_file(stray):
            problems.warn(
                "skipped-file", "This file is not read.", str(stray), f"Rename it `{NAME}`."
            )
    return Settings(folder, {})


def read(file: Path, files: Files, problems: Reporter) -> Settings:
    found, text = Settings(file.parent, {}, file if files.is_file(file) else None), ""
    with problems.catching():
        source = decode(str(file), files.read(file, limits.SETTINGS_BYTES))
        text = source.text
        document = YamlDocument(source)
        found = Settings(file.parent, _checked(document, problems), file, document)
    return found._replace(may_hide_packs=not found.data and bool(_USES.search(text)))


def _checked(document: YamlDocument, problems: Reporter) -> dict[str, Any]:
    from gkdsl.schema import validation

    schema = bundle.load("settings")
    games = {game: bundle.load(f"{game}/house_rules") for game in GAMES}
    schema = {**schema, "properties": {**schema["properties"], **games}}
    data = validation.as_schema_means(document.data, schema)
    if isinstance(data, dict):
        _as_lists(data, "uses")
        if isinstance(book := data.get("book"), dict):
            if isinstance(book.get("order"), str):
                book["order"] = book["order"].replace(",", " ").split()
            _as_lists(book, "order", "chapters", "appendices")
        data |= {game: with_fractions(data[game]) for game in GAMES if game in data}
    faults = list(validation.faults(document, (), data, schema))
    problems.extend(faults)
    return {} if faults else data


def _as_lists(data: dict[str, Any], *keys: str) -> None:
    """A list of one needs no brackets."""
    for key in keys:
        if key in data and not isinstance(data[key], list):
            data[key] = [] if data[key] is None else [data[key]]


def with_fractions(data: Any) -> Any:
    """A coefficient may be written as `1/3`, which no decimal gives exactly."""
    if isinstance(data, dict):
        return {key: with_fractions(inner) for key, inner in data.items()}
    return exact(data) if isinstance(data, str) and _FRACTION.fullmatch(data) else data
