"""Reads a rules table from YAML's data."""

from typing import Any

from gkdsl.model.wording import titled
from gkdsl.rules.table import Band, Column, Row, Table

_FLAGS = {"yes": True, "no": False}


def read(name: str, data: Any, place: str = "") -> Table:
    """The table of a document whose shape is known to be sound."""
    columns = tuple(
        Column(
            key,
            about.get("label", titled(key)),
            about["type"],
            _flag(about, "on_sheet"),
            _allows(about),
        )
        for key, about in data["columns"].items()
    )
    band = data.get("band")
    other = data.get("alternative")
    return Table(
        name,
        data["title"],
        data.get("section", "House tables"),
        data["source"],
        columns,
        tuple(_row(row, columns) for row in data["rows"]),
        band and Band(band.get("from"), band["to"], tuple(band.get("per", ())), band.get("die")),
        tuple(data.get("notes", ())),
        other and (other["name"], other["replaces"]),
        _flag(data, "on_sheet"),
        data.get("order", 1000),
        tuple(data.get("key", ())),
        place,
        data.get("procedure") in (True, "yes"),
    )


def _allows(about: Any) -> dict[str, Any]:
    words = {"min": "minimum", "max": "maximum", "choices": "enum"}
    return {word: about[key] for key, word in words.items() if key in about}


def _flag(data: Any, key: str) -> bool:
    return data.get(key, True) in (True, "yes")


def _row(given: Any, columns: tuple[Column, ...]) -> Row:
    if isinstance(given, list):
        given = dict(zip((column.name for column in columns), given, strict=False))
    row = {}
    for column in columns:
        cell = given.get(column.name)
        if column.type == "flag" and isinstance(cell, str):
            cell = _FLAGS.get(cell.lower(), cell)
        row[column.name] = None if cell == "?" else cell
    unknown = tuple(column.name for column in columns if given.get(column.name) == "?")
    return {**row, "unknown": unknown}
