"""Checks a rules table's shape, its cells and its bands."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from jsonschema import Draft202012Validator

from gkdsl.model.diagnostic import Diagnostic
from gkdsl.model.hints import did_you_mean, source_advice
from gkdsl.model.numbers import decimal
from gkdsl.model.shape import Schema
from gkdsl.model.wording import choices, quoted
from gkdsl.rules.table import Row, RowLimits, Table, read
from gkdsl.schema import bundle, validation
from gkdsl.schema.shapes import shape_of
from gkdsl.syntax.strict_yaml import YamlDocument

_Errors = Iterator[Diagnostic]


def check_table(
    name: str, document: YamlDocument, replaces: Table | None = None
) -> tuple[Table | None, list[Diagnostic]]:
    """The table, or else what is wrong with it. Each check relies on those before it."""
    schema = bundle.load("table")
    data = validation.coerce_to_schema(document.data, schema)
    if found := list(validation.document_errors(document, (), data, schema)):
        return None, found
    table = read(name, data, document.source.name)
    usual = replaces or table
    bands = _check_bands(table, table.band, document) if table.band else ()
    for errors in (
        _check_replacement(table, usual, document),
        _check_cells(table, usual, data["rows"], document),
        chain(_check_keys(table, usual, document), bands),
    ):
        if found := list(errors):
            return None, found
    return table, []


def _check_replacement(table: Table, usual: Table, document: YamlDocument) -> _Errors:
    """Checks that a replacement has the bundled table's columns and bands, which code uses."""
    types = {column.name: column.type for column in table.columns}
    missing = [f"{c.name}: {c.type}" for c in usual.columns if types.get(c.name) != c.type]
    if usual.band and (table.band or ())[:3] != usual.band[:3]:
        missing.append("band")
    if missing:
        message = f"To replace the table `{table.id}`, this needs its {choices(missing, 'and')}."
        hint = "Start from a copy of the bundled table, or give this file another name."
        yield Diagnostic("bad-table", message, document.at(["columns"], key=True), hint)


def _check_cells(table: Table, usual: Table, rows: list[Any], document: YamlDocument) -> _Errors:
    types = bundle.load("cells")["properties"]
    original = {column.name: column.allows for column in usual.columns}
    cells = {
        c.name: {**types[c.type], **c.allows, **original.get(c.name, {})} for c in table.columns
    }
    names: Schema = {"properties": dict.fromkeys(cells, True), "additionalProperties": False}
    validators = {name: Draft202012Validator(schema) for name, schema in cells.items()}
    for number, (given, row) in enumerate(zip(rows, table.rows, strict=True)):
        path = ("rows", number)
        if isinstance(given, dict):
            yield from validation.document_errors(document, path, given, names)
        elif len(given) != len(cells):
            message = f"This row has {len(given)} cells, and the table has {len(cells)} columns."
            hint = "Put text that has a comma in quotes, and write `~` for an empty cell."
            yield Diagnostic("bad-row", message, document.at(path), source_advice(hint))
            continue
        for place, (name, validator) in enumerate(validators.items()):
            for error in islice(validator.iter_errors(row[name]), 1):
                at = document.at((*path, name if isinstance(given, dict) else place))
                yield validation.explain_error(error, shape_of(cells[name]), name, at).diagnostic


def _check_keys(table: Table, usual: Table, document: YamlDocument) -> _Errors:
    if unknown := [name for name in usual.key if name not in table.rows[0]]:
        message = f"The table has no column {choices(unknown)}."
        yield Diagnostic("bad-table", message, document.at(["key"]))
        return
    seen = set()
    for number, row in enumerate(table.rows if usual.key else ()):
        if (key := tuple(row[name] for name in usual.key)) in seen:
            message = f"There is a row for {choices(key, 'and')} already."
            yield Diagnostic("bad-row", message, document.at(("rows", number)), "Keep one.")
        seen.add(key)
    wanted = (tuple(row[name] for name in usual.key) for row in usual.rows if usual.key)
    if missing := [" ".join(map(str, key)) for key in wanted if key not in seen]:
        keys = choices(missing, "and")
        message = f"To replace the table `{table.id}`, this needs a row for {keys}."
        yield Diagnostic("table-gap", message, document.at(["rows"], key=True))


def _check_bands(table: Table, band: RowLimits, document: YamlDocument) -> _Errors:
    types = {column.name: column.type for column in table.columns}
    limit_types = ("integer", "modifier") if band.low else ("integer", "modifier", "number")
    at = document.at(("band",))
    for name in (*filter(None, (band.low, band.high)), *band.per):
        if name not in types:
            message = f"The table has no column {quoted(name)}."
            yield Diagnostic("bad-band", message, at, did_you_mean(name, types))
            return
        if name not in band.per and types[name] not in limit_types:
            hint = source_advice(
                "`from` and `to` take whole numbers. A continuous table gives only `to`."
            )
            yield Diagnostic("bad-band", f"`{name}` cannot hold a band's limit.", at, hint)
            return
    groups: dict[tuple[object, ...], list[tuple[int, Row]]] = defaultdict(list)
    for number, row in enumerate(table.rows):
        groups[tuple(row[name] for name in band.per)].append((number, row))
    for rows in groups.values():
        for number, code, message in _band_errors(rows, band):
            yield Diagnostic(code, message, document.at(("rows", number)))


def _band_errors(rows: list[tuple[int, Row]], band: RowLimits) -> list[tuple[int, str, str]]:
    errors = []
    last = 0 if band.die else None
    for position, (number, row) in enumerate(rows):
        low, high = row[band.low] if band.low else None, row[band.high]
        if (band.low and low is None) or (high is None and position < len(rows) - 1):
            return [(number, "bad-band", "Only the last row's upper limit may be left open.")]
        if low is not None and high is not None and high < low:
            return [(number, "bad-band", f"This row goes backwards, from {low} to {high}.")]
        start = high if low is None else low
        if last is not None and start is not None and start <= last:
            message = f"This row overlaps the rows before it, which go up to {decimal(last)}."
            errors.append((number, "band-overlap", message))
        elif last is not None and low is not None and low > last + 1:
            errors.append((number, "band-gap", f"No row covers {_range(last + 1, low - 1)}."))
        last = high
    if band.die and last is not None and last < band.die:
        errors.append((rows[-1][0], "band-gap", f"No row covers {_range(last + 1, band.die)}."))
    elif band.die and last is not None and last > band.die:
        errors.append((rows[-1][0], "bad-band", f"A d{band.die} cannot roll {last}."))
    return errors


def _range(low: int, high: int) -> str:
    return str(low) if low == high else f"{low} to {high}"
