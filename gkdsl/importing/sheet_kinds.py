"""Tells what a sheet's rows are: records of some kind, or the lines of other records' lists."""

from gkdsl.importing import headers
from gkdsl.importing.drafts import Row, rows
from gkdsl.importing.headers import Meanings, plain
from gkdsl.importing.mounted import OWNER, Mounting, mountings
from gkdsl.importing.worksheet import Worksheet
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.shape import Kind
from gkdsl.model.wording import listed, titled
from gkdsl.workspace.catalog import Catalog


def kind_named(word: str, catalog: Catalog) -> str | None:
    """A kind by its name or its plural."""
    kinds = (catalog.kind(name) for name in catalog.game.kinds)
    return next((k.name for k in kinds if plain(word) in (plain(k.name), plain(k.plural))), None)


def kind_and_rows(
    sheet: Worksheet, asked_for: str | None, alone: bool, catalog: Catalog, problems: Reporter
) -> tuple[Kind | Mounting, list[Row]]:
    """Among several sheets, one's own name counts for more than the kind that was asked for."""
    named = kind_named(sheet.name, catalog)
    name = (asked_for or named) if alone else (named or asked_for)
    kind = catalog.kind(name or catalog.names.kinds[0])
    sort: Kind | Mounting = kind
    known = headers.of_kind(kind, catalog.kind)
    for mounting in () if alone else mountings(catalog.kind, catalog.names.kinds):
        if _is_a_better_fit(sheet, mounting.meanings(), known):
            sort, known = mounting, mounting.meanings()
    header = headers.header_row(sheet, known)
    if header is None:
        say = problems.error if alone else problems.warn
        message = "No header row is found, so this sheet is not read."
        examples = listed(map(titled, ["name", *(kind.required or kind.fields)][:3]))
        hint = f"It needs a row of headers, such as {examples}. See also `--kind`."
        say("bad-sheet", message, sheet.place(), hint)
        return sort, []
    columns = headers.columns(sheet, header, known, problems)
    return sort, list(rows(sheet, header, columns, problems))


def _is_a_better_fit(sheet: Worksheet, of_lines: Meanings, of_records: Meanings) -> bool:
    row = headers.header_row(sheet, of_lines)
    cells = () if row is None else sheet.rows[row]
    meanings = (headers.meaning_of(cell, of_lines) for cell in cells)
    has_owner = any(meaning and meaning.fields == (OWNER,) for meaning in meanings)
    return has_owner and headers.recognised(cells, of_lines) > headers.recognised(cells, of_records)
