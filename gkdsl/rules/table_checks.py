"""Checks a rules table's shape, its cells and its bands."""

from collections import defaultdict
from typing import Any

from gkdsl.model.diagnostic import Problems, did_you_mean
from gkdsl.model.numbers import decimal
from gkdsl.model.record import Schema
from gkdsl.model.table import Band, Row, Table
from gkdsl.model.wording import choices, quoted
from gkdsl.rules.tables import read
from gkdsl.schema import documents, schemas
from gkdsl.schema.validation import Validator, refusal
from gkdsl.syntax.strict_yaml import Document


def checked(
    name: str, document: Document, problems: Problems, replaces: Table | None = None
) -> Table | None:
    """The table, or None if anything is wrong with it."""
    schema = schemas.load("table")
    data = documents.as_schema_means(document.data, schema)
    if not documents.check(document, (), data, schema, problems):
        return None
    before = problems.counts["error"]
    table = read(name, data, document.source.name)
    if replaces:
        _check_stands_in(table, replaces, document, problems)
    if problems.counts["error"] == before:
        _check_cells(table, replaces or table, data["rows"], document, problems)
    if problems.counts["error"] == before:
        _check_keys(table, replaces or table, document, problems)
        if table.band:
            _check_bands(table, table.band, document, problems)
    return table if problems.counts["error"] == before else None


def _check_stands_in(table: Table, usual: Table, document: Document, problems: Problems) -> None:
    """Calculations and other programs rely on a bundled table's columns and bands."""
    has = {column.name: column.type for column in table.columns}
    lacks = [f"{c.name}: {c.type}" for c in usual.columns if has.get(c.name) != c.type]
    if usual.band and (table.band or ())[:3] != usual.band[:3]:
        lacks.append("band")
    if lacks:
        message = f"To replace the table `{table.id}`, this needs its {choices(lacks, 'and')}."
        hint = "Start from a copy of the bundled table, or give this file another name."
        problems.error("bad-table", message, document.at(["columns"], key=True), hint)


def _check_cells(
    table: Table, usual: Table, rows: list[Any], document: Document, problems: Problems
) -> None:
    types = schemas.load("cells")["properties"]
    kept = {column.name: column.allows for column in usual.columns}
    cells = {c.name: {**types[c.type], **c.allows, **kept.get(c.name, {})} for c in table.columns}
    names: Schema = {"properties": dict.fromkeys(cells, True), "additionalProperties": False}
    validator = Validator()
    for number, (given, row) in enumerate(zip(rows, table.rows, strict=True)):
        path = ("rows", number)
        if isinstance(given, dict):
            documents.check(document, path, given, names, problems)
        elif len(given) != len(cells):
            message = f"This row has {len(given)} cells, and the table has {len(cells)} columns."
            hint = "Put text that has a comma in quotes, and write `~` for an empty cell."
            problems.error("bad-row", message, document.at(path), hint)
            continue
        for place, (name, schema) in enumerate(cells.items()):
            for error in validator.errors(row[name], schema)[:1]:
                at = document.at((*path, name if isinstance(given, dict) else place))
                problems.add(refusal(error, schema, name, at).diagnostic)


def _check_keys(table: Table, usual: Table, document: Document, problems: Problems) -> None:
    if unknown := [name for name in usual.key if name not in table.rows[0]]:
        message = f"The table has no column {choices(unknown)}."
        problems.error("bad-table", message, document.at(["key"]))
        return
    seen = set()
    for number, row in enumerate(table.rows if usual.key else ()):
        if (key := tuple(row[name] for name in usual.key)) in seen:
            message = f"There is a row for {choices(key, 'and')} already."
            problems.error("bad-row", message, document.at(("rows", number)), "Keep one.")
        seen.add(key)
    wanted = (tuple(row[name] for name in usual.key) for row in usual.rows if usual.key)
    if lacks := [" ".join(map(str, key)) for key in wanted if key not in seen]:
        message = (
            f"To replace the table `{table.id}`, this needs a row for {choices(lacks, 'and')}."
        )
        problems.error("table-gap", message, document.at(["rows"], key=True))


def _check_bands(table: Table, band: Band, document: Document, problems: Problems) -> None:
    types = {column.name: column.type for column in table.columns}
    for name in (*filter(None, (band.low, band.high)), *band.per):
        at = document.at(("band",))
        if name not in types:
            message = f"The table has no column {quoted(name)}."
            return problems.error("bad-band", message, at, did_you_mean(name, types))
        whole = ("integer", "modifier")
        if name not in band.per and types[name] not in (whole if band.low else (*whole, "number")):
            hint = "`from` and `to` take whole numbers. A continuous table gives only `to`."
            return problems.error("bad-band", f"`{name}` cannot hold a band's limit.", at, hint)
    groups: dict[tuple[object, ...], list[tuple[int, Row]]] = defaultdict(list)
    for number, row in enumerate(table.rows):
        groups[tuple(row[name] for name in band.per)].append((number, row))
    for rows in groups.values():
        for number, code, message in _band_faults(rows, band):
            problems.error(code, message, document.at(("rows", number)))
    return None


def _band_faults(rows: list[tuple[int, Row]], band: Band) -> list[tuple[int, str, str]]:
    faults = []
    last = 0 if band.die else None
    for position, (number, row) in enumerate(rows):
        low, high = row[band.low] if band.low else None, row[band.high]
        if (band.low and low is None) or (high is None and position < len(rows) - 1):
            return [(number, "bad-band", "Only the last row's upper limit may be left open.")]
        if low is not None and high is not None and high < low:
            return [(number, "bad-band", f"This row runs backwards, from {low} to {high}.")]
        start = high if low is None else low
        if last is not None and start is not None and start <= last:
            message = f"This row overlaps what comes before it, which runs to {decimal(last)}."
            faults.append((number, "band-overlap", message))
        elif last is not None and low is not None and low > last + 1:
            faults.append((number, "band-gap", f"No row covers {_run(last + 1, low - 1)}."))
        last = high
    if band.die and last is not None and last < band.die:
        faults.append((rows[-1][0], "band-gap", f"No row covers {_run(last + 1, band.die)}."))
    elif band.die and last is not None and last > band.die:
        faults.append((rows[-1][0], "bad-band", f"A d{band.die} cannot roll {last}."))
    return faults


def _run(low: int, high: int) -> str:
    return str(low) if low == high else f"{low} to {high}"
