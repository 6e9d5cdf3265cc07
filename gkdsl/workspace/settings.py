"""A project's `gkdsl.yaml`: its name, its packs, its house rules, its printing and its book."""

import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from gkdsl.games import GAMES
from gkdsl.model import limits
from gkdsl.model.diagnostic import DiagnosticError, Reporter
from gkdsl.model.numbers import decimal, exact
from gkdsl.model.span import Span
from gkdsl.schema import bundle
from gkdsl.syntax.decoding import decode
from gkdsl.syntax.strict_yaml import YamlDocument
from gkdsl.workspace.files import Files, real_path

NAME = "gkdsl.yaml"
_USES = re.compile(r"(?m)^\s*uses\b")
_FRACTION = re.compile(r"[0-9]{1,6}/[1-9][0-9]{0,5}")


class Settings(NamedTuple):
    """The valid contents of a `gkdsl.yaml`. `data` is empty if it is missing or has an error."""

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
        """Where a key's value is written."""
        assert self.document
        return self.document.at(path)

    def file_to_edit(self) -> Path:
        """Raises if the file has a mistake, since it has then not been read at all."""
        path = self.file or self.folder / NAME
        if path.exists() and not (self.document and (self.data or not self.document.data)):
            raise DiagnosticError("unwritable", f"{NAME} has a mistake.", hint="Fix that first.")
        return path

    def uses(self) -> Iterator[tuple[str, Span]]:
        """Each pack as it is written, with its place."""
        for number, pack in enumerate(self.data.get("uses", ())):
            yield str(pack), self.at("uses", number)


def nearest_file(folder: Path, files: Files) -> Path | None:
    """The `gkdsl.yaml` in a folder, or in the nearest folder above it."""
    here = real_path(folder)
    for above in (here, *here.parents):
        if files.is_file(file := above / NAME):
            return file.relative_to(Path.cwd()) if above.is_relative_to(Path.cwd()) else file
    return None


def find_settings(folder: Path, config: Path | None, files: Files, problems: Reporter) -> Settings:
    """Reads the settings at `config`, or else the nearest ones."""
    if file := config or nearest_file(folder, files):
        return read(file, files, problems)
    for parent, name in product((folder, folder.parent), ("gkdsl.yml", f"{NAME}.txt")):
        if files.is_file(misnamed := parent / name):
            hint = f"Rename it `{NAME}`."
            problems.warn("skipped-file", "This file is not read.", str(misnamed), hint)
    return Settings(folder, {})


def read(file: Path, files: Files, problems: Reporter) -> Settings:
    found, text = Settings(file.parent, {}, file if files.is_file(file) else None), ""
    with problems.catching():
        source = decode(str(file), files.read(file, limits.SETTINGS_BYTES))
        text = source.text
        document = YamlDocument(source)
        found = Settings(file.parent, validated(document, problems), file, document)
    return found._replace(may_hide_packs=not found.data and bool(_USES.search(text)))


def read_yaml(path: Path, files: Files) -> YamlDocument:
    return YamlDocument(decode(str(path), files.read(path, limits.SETTINGS_BYTES)))


def validated(document: YamlDocument, problems: Reporter) -> dict[str, Any]:
    from gkdsl.schema import validation

    schema = bundle.load("settings")
    games = {game: bundle.load(f"{game}/house_rules") for game in GAMES}
    schema = {**schema, "properties": {**schema["properties"], **games}}
    data = validation.coerce_to_schema(document.data, schema)
    if isinstance(data, dict):
        _as_lists(data, "uses")
        if isinstance(book := data.get("book"), dict):
            if isinstance(book.get("order"), str):
                book["order"] = book["order"].replace(",", " ").split()
            _as_lists(book, "order", "chapters", "appendices")
        data |= {game: with_fractions(data[game]) for game in GAMES if game in data}
    errors = list(validation.document_errors(document, (), data, schema))
    problems.extend(errors)
    return {} if errors else data


def _as_lists(data: dict[str, Any], *keys: str) -> None:
    """Wraps single values in lists, since a list of one needs no brackets."""
    for key in keys:
        if key in data and not isinstance(data[key], list):
            data[key] = [] if data[key] is None else [data[key]]


def value_text(value: Any, places: int = 6) -> str:
    """A setting's value, as its user would write it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or isinstance(value, str):
        return value or ""
    return decimal(value, places)


def with_fractions(data: Any) -> Any:
    """Turns text such as `1/3`, which no decimal gives exactly, into a number."""
    if isinstance(data, dict):
        return {key: with_fractions(inner) for key, inner in data.items()}
    return exact(data) if isinstance(data, str) and _FRACTION.fullmatch(data) else data
