"""Finds each sheet's tables, and decides whether their rows are records or entries of lists."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from gkdsl.emit.data import sheet_rows
from gkdsl.importing.files.worksheet import HEADER_ROWS, Grid, Worksheet, filled_cells
from gkdsl.importing.tables import headers, layouts
from gkdsl.importing.tables.headers import KnownHeaders, ListSheet, SheetColumn, match_key
from gkdsl.importing.tables.notation import footnotes_in
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.hints import Action, did_you_mean
from gkdsl.model.shape import Kind
from gkdsl.model.wording import listed, quoted, titled
from gkdsl.schema.spreadsheet import KIND, Baseline, cell_checksum
from gkdsl.workspace.catalog import Catalog


class SheetTable(NamedTuple):
    """A table with a header row, whose rows are records of a kind or entries of their lists."""

    of: Kind | ListSheet
    sheet: Worksheet
    header: int  # the number of its row
    columns: list[SheetColumn]

    @property
    def fields(self) -> list[str]:
        of = self.of
        return [*of.fields] if isinstance(of, Kind) else [*of.line_fields, *of.part.fields]


def kind_named(word: str, catalog: Catalog) -> str | None:
    """The kind that has this name or this plural."""
    kinds = (catalog.kind(name) for name in catalog.game.kinds)
    key = match_key(word)
    return next((k.name for k in kinds if key in (match_key(k.name), match_key(k.plural))), None)


def exported_as(sheet: Worksheet, part: str, names: Iterable[str]) -> str | None:
    """Which of these games or kinds a sheet was exported for. `part` is `GAME` or `KIND`."""
    cells = (cell for row in sheet.rows[:HEADER_ROWS] for cell in row[:200])
    words = (cell.strip() for cell in cells if isinstance(cell, str) and len(cell) > 30)
    baseline = next(filter(None, map(Baseline.parse, words)), Baseline())
    return next((name for name in names if cell_checksum(name) == baseline[part]), None)


class TableFinder:
    """Finds the tables in sheets, and decides what the rows of each are."""

    def __init__(
        self, catalog: Catalog, mapped: Mapping[str, str], updates: bool, problems: Reporter
    ) -> None:
        """`mapped` has fields by the user's own headers."""
        self._updates = updates
        self._catalog, self._mapped, self._problems = catalog, mapped, problems
        self._list_sheets = headers.list_sheets(catalog.kind, catalog.names.kinds)
        self._meanings = cache(self._meanings_for)
        self._all_known: KnownHeaders = {}
        for of in (*map(catalog.kind, catalog.game.kinds), *self._list_sheets):
            self._all_known |= self._meanings(of)

    def _meanings_for(self, of: Kind | ListSheet) -> KnownHeaders:
        kinds = self._catalog.kind
        own = of.meanings() if isinstance(of, ListSheet) else headers.kind_meanings(of, kinds)
        return headers.with_mapped_headers(own, self._mapped)

    def count_headers(self, rows: Grid) -> int:
        """How many known headers these rows have, across or down."""
        return len(layouts.known_labels(rows, self._all_known))

    def tables(self, sheets: Sequence[Worksheet], chosen_kind: str | None) -> list[SheetTable]:
        sheets = [sheet for sheet in sheets if any(map(filled_cells, sheet.rows))]
        # A footnote counts for its whole file, since a second sheet may repeat the marked names.
        footnotes: dict[str, set[str]] = {sheet.file: set() for sheet in sheets}
        for sheet in sheets:
            footnotes[sheet.file] |= footnotes_in(cell for row in sheet.rows for cell in row)
        sheets = [sheet._replace(footnotes=footnotes[sheet.file]) for sheet in sheets]
        kinds = self._catalog.game.kinds
        exports = {sheet.file for sheet in sheets if exported_as(sheet, KIND, kinds)}
        found: list[SheetTable] = []
        for sheet in sheets:
            found += self._tables_in(sheet, chosen_kind, len(sheets) == 1, sheet.file in exports)
        self._check_mapped(found)
        return found

    def _tables_in(
        self, sheet: Worksheet, chosen_kind: str | None, is_alone: bool, is_in_an_export: bool
    ) -> Iterator[SheetTable]:
        """One sheet's tables. Among several sheets, its name overrides the chosen kind."""
        catalog = self._catalog
        if set(sheet_rows.ROSTER_HEADER[:3]) <= set(sheet.rows[0]):
            message = "This sheet is calculated from the army lists, so it is not imported."
            return self._problems.note("left-out", message, sheet.place())
        if not chosen_kind and (exported := exported_as(sheet, KIND, catalog.game.kinds)):
            return (yield from self._tables_of(catalog.kind(exported), sheet, is_alone))
        named = kind_named(sheet.name, catalog)
        name = (chosen_kind or named) if is_alone else (named or chosen_kind)
        kind = catalog.kind(name or catalog.names.kinds[0])
        known = self._meanings(kind)
        # Alone, a list sheet can still declare new records, but must not overwrite old ones.
        for list_sheet in () if is_alone and not self._updates else self._list_sheets:
            if _is_a_list_sheet(sheet, self._meanings(list_sheet), known):
                return (yield from self._tables_of(list_sheet, sheet, is_alone))
        if is_in_an_export and not name:
            message = "This new sheet is not named after a kind of record, so it is not imported."
            hint = f"To import its rows, give it a name such as `{titled(kind.plural)}`."
            return self._problems.note("left-out", message, sheet.place(), hint)
        if not chosen_kind and (better := self._better_kind(sheet, kind)):
            message = f"The headers show that these rows are {better.plural.replace('_', ' ')}."
            self._problems.note("assumed-reading", message, sheet.place(), Action("choose_kind"))
            kind, known = better, self._meanings(better)
        own = next((one for one in self._list_sheets if one.owner is kind), None)
        lines = layouts.CardTable(self._meanings(own), kind.name) if own else None
        for of, table in zip((kind, own), layouts.as_tables(sheet, known, lines), strict=False):
            assert of
            yield from self._tables_of(of, table, is_alone)
        return None

    def _better_kind(self, sheet: Worksheet, usual: Kind) -> Kind | None:
        """Another kind that fits well, if the sheet has no field that the usual one requires."""

        def fit(kind: Kind) -> tuple[int, int]:
            """How many of the kind's labels it has, and how many of those are needed."""
            found = layouts.known_labels(sheet.rows, self._meanings(kind))
            needed = {*kind.required, *(name for names in kind.alternatives for name in names)}
            has = {*kind.with_stand_ins([*needed])} & {
                name for meaning in found for name in meaning.fields
            }
            return len(found), len(has)

        count, has_needed = fit(usual)
        if has_needed:
            return None
        fits = {kind: fit(kind) for kind in map(self._catalog.kind, self._catalog.game.kinds)}
        candidates = [kind for kind, (labels, has) in fits.items() if has and labels > count]
        return max(candidates, key=fits.__getitem__, default=None)

    def _tables_of(
        self, of: Kind | ListSheet, sheet: Worksheet, is_alone: bool
    ) -> Iterator[SheetTable]:
        known, is_from_cards = self._meanings(of), isinstance(of, ListSheet) and sheet.origin
        header = 0 if is_from_cards else headers.header_row(sheet, known)
        if header is not None:
            for one, row in layouts.stacked_tables(sheet, header, known):
                if not one.origin:
                    one, row = layouts.with_one_header(one, row, known)
                own = (
                    headers.with_real_figures(of, known, one, row)
                    if isinstance(of, Kind)
                    else known
                )
                columns = headers.read_columns(one, row, own, self._all_known, self._problems)
                yield SheetTable(of, one, row, columns)
        elif isinstance(of, Kind):
            report = self._problems.error if is_alone else self._problems.warn
            examples = listed(map(titled, ["name", *(of.required or of.fields)][:3]))
            message = "No header row was found, so this sheet is not imported."
            advice = f"It needs a row of headers, such as {examples}."
            hint = advice, Action("choose_kind"), Action("map_columns")
            report("bad-sheet", message, sheet.place(), hint)

    def _check_mapped(self, found: Sequence[SheetTable]) -> None:
        """Reports each of the user's mappings that has no column or no field."""
        columns = [column for table in found for column in table.columns]
        seen = {match_key(column.header): column for column in columns}
        mapped = (c for c in columns if c.meaning and c.meaning.rank == headers.MAPPED)
        read = {match_key(column.header) for column in mapped}
        for header, field in self._mapped.items():
            if field and not headers.meaning_of(field, self._all_known):
                fields = {name for meaning in self._all_known.values() for name in meaning.fields}
                message = f"There is no field {quoted(field)} to read {quoted(header)} as."
                self._problems.error("unknown-field", message, hint=did_you_mean(field, fields))
            elif found and match_key(header) not in seen:
                hint = did_you_mean(header, (column.header for column in seen.values()))
                message = f"No sheet has a column called {quoted(header)}."
                self._problems.error("bad-sheet", message, hint=hint)
            elif found and field and match_key(header) not in read:
                message = f"The column {quoted(header)} cannot give {quoted(field)} to these rows."
                self._problems.error("bad-sheet", message, hint=Action("choose_kind"))


def _is_a_list_sheet(sheet: Worksheet, of_entries: KnownHeaders, of_records: KnownHeaders) -> bool:
    """Whether the headers are those of a list sheet, more than those of records."""
    row = headers.header_row(sheet, of_entries)
    cells = () if row is None else sheet.rows[row]
    meanings = (headers.meaning_of(cell, of_entries) for cell in cells)
    has_owner = any(meaning and meaning.fields == (headers.OWNER,) for meaning in meanings)
    count = headers.header_count(cells, of_entries)
    return has_owner and count > headers.header_count(cells, of_records)
