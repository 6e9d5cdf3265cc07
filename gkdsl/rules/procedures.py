"""A procedure's text quotes figures by name, so that it agrees with the calculations."""

import re
from collections.abc import Callable

from gkdsl.model.numbers import Exact, decimal, signed
from gkdsl.rules.table import Row, Table

_NAME = re.compile(r"\{(\w+(?:\.\w+){1,2})\}")


def quoted_names(row: Row) -> list[str]:
    """The names of the figures that a row's text quotes."""
    return [name for value in row.values() if type(value) is str for name in _NAME.findall(value)]


def with_figures(table: Table, figure: Callable[[str], str | None]) -> Table:
    """The table with each `{name}` replaced by its figure, less any step that lacks one."""

    def quoted(found: re.Match[str]) -> str:
        return str(figure(found[1]))

    rows = (
        {key: _NAME.sub(quoted, v) if type(v) is str else v for key, v in row.items()}
        for row in table.rows
        if None not in map(figure, quoted_names(row))
    )
    return table._replace(rows=tuple(rows))


def figure_text(value: Exact, is_modifier: bool = False) -> str:
    return (signed(int(value)) if is_modifier else decimal(value, 4)).replace("-", "−")


def cell(table: Table, key: str, name: str) -> str | None:
    """The cell of the row whose key, or else first column, is `key`, if there is one."""
    types = {column.name: column.type for column in table.columns}
    by = table.key[0] if table.key and table.key[0] in types else table.columns[0].name
    row = next((row for row in table.rows if str(row[by]) == key), None)
    if row is None or name not in types:
        return None
    if row[name] is None or types[name] in ("text", "flag"):
        return "?" if row[name] is None else str(row[name])
    return figure_text(row[name], types[name] == "modifier")


def scale_of(table: Table, asked: str | None) -> str | None:
    """The scale to print: the one asked for, else its first. None if no step has a scale."""
    named = [row["scale"] for row in table.rows if table.is_procedure and row.get("scale")]
    return (asked or named[0]) if named else None
