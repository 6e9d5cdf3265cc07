"""Tells what a sheet's rows are: records of some kind, or the lines of other records' lists."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from gkdsl.emit.data import sheet_rows
from gkdsl.importing.cells.text import footnotes_in
from gkdsl.importing.files.csv_files import HEADER_ROWS
from gkdsl.importing.files.worksheet import Raw, Worksheet, filled
from gkdsl.importing.layout import headers, tables
from gkdsl.importing.layout.columns import SheetColumn, columns
from gkdsl.importing.layout.headers import OWNER, Meanings, Mounting, mountings, plain
from gkdsl.importing.layout.tables import Lines
from gkdsl.model.diagnostic import Reporter
from gkdsl.model.hints import Action, did_you_mean
from gkdsl.model.shape import Kind
from gkdsl.model.wording import listed, quoted, titled
from gkdsl.schema.spreadsheet import KIND, Baseline, cell_checksum
from gkdsl.workspace.catalog import Catalog


class SheetTable(NamedTuple):
    of: Kind | Mounting
    sheet: Worksheet
    header: int
    columns: list[SheetColumn]

    @property
    def fields(self) -> list[str]:
        of = self.of
        return [*of.fields] if isinstance(of, Kind) else [*of.line_fields, *of.part.fields]


def kind_named(word: str, catalog: Catalog) -> str | None:
    """A kind by its name or its plural."""
    kinds = (catalog.kind(name) for name in catalog.game.kinds)
    return next((k.name for k in kinds if plain(word) in (plain(k.name), plain(k.plural))), None)


def exported_as(sheet: Worksheet, part: str, among: Iterable[str]) -> str | None:
    """The `GAME` or the `KIND` that a sheet's first baseline is for."""
    cells = (cell for row in sheet.rows[:HEADER_ROWS] for cell in row[:200])
    words = (cell.strip() for cell in cells if isinstance(cell, str) and len(cell) > 30)
    baseline = next(filter(None, map(Baseline.parse, words)), Baseline())
    return next((name for name in among if cell_checksum(name) == baseline[part]), None)


class TableFinder:
    def __init__(
        self, catalog: Catalog, mapped: Mapping[str, str], updates: bool, problems: Reporter
    ) -> None:
        """`mapped` has fields by the user's own headers."""
        self._updates = updates
        self._catalog, self._mapped, self._problems = catalog, mapped, problems
        self._mountings = mountings(catalog.kind, catalog.names.kinds)
        self._meanings = cache(self._work_out_meanings)
        self._any: Meanings = {}
        sorts: list[Kind | Mounting] = [*map(catalog.kind, catalog.game.kinds), *self._mountings]
        for of in sorts:
            self._any |= self._meanings(of)

    def _work_out_meanings(self, of: Kind | Mounting) -> Meanings:
        own = of.meanings() if isinstance(of, Mounting) else headers.of_kind(of, self._catalog.kind)
        return headers.mapped(own, self._mapped)

    def labels_in(self, rows: Sequence[Sequence[Raw]]) -> int:
        """Across or down. The right delimiter gives the most."""
        return len(tables.labels(rows, self._any))

    def tables(self, sheets: Sequence[Worksheet], asked_for: str | None) -> list[SheetTable]:
        sheets = [sheet for sheet in sheets if any(map(filled, sheet.rows))]
        # A footnote counts for its whole file, since a second sheet may repeat the marked names.
        notes: dict[str, set[str]] = {sheet.file: set() for sheet in sheets}
        for sheet in sheets:
            notes[sheet.file] |= footnotes_in(cell for row in sheet.rows for cell in row)
        sheets = [sheet._replace(footnotes=notes[sheet.file]) for sheet in sheets]
        kinds = self._catalog.game.kinds
        exports = {sheet.file for sheet in sheets if exported_as(sheet, KIND, kinds)}
        found = [
            table
            for sheet in sheets
            for table in self._in(sheet, asked_for, len(sheets) == 1, sheet.file in exports)
        ]
        self._check_mapped(found)
        return found

    def _in(
        self, sheet: Worksheet, asked_for: str | None, alone: bool, is_in_an_export: bool
    ) -> Iterator[SheetTable]:
        """Among several sheets, one's own name counts for more than the kind that was asked for."""
        catalog = self._catalog
        if set(sheet_rows.HEADER[:3]) <= set(sheet.rows[0]):
            message = "This sheet is worked out from the army lists, so it is not read."
            return self._problems.note("left-out", message, sheet.place())
        if not asked_for and (exported := exported_as(sheet, KIND, catalog.game.kinds)):
            return (yield from self._table(catalog.kind(exported), sheet, alone))
        named = kind_named(sheet.name, catalog)
        name = (asked_for or named) if alone else (named or asked_for)
        kind = catalog.kind(name or catalog.names.kinds[0])
        known = self._meanings(kind)
        # Alone, a sheet of lines can still declare new records, but must not overwrite old ones.
        for mounting in () if alone and not self._updates else self._mountings:
            if _is_a_better_fit(sheet, self._meanings(mounting), known):
                return (yield from self._table(mounting, sheet, alone))
        if is_in_an_export and not name:
            message = (
                "This sheet was not exported, and its name is no kind of record, so it is not read."
            )
            hint = (
                f"To import its rows, name it for what they are, such as `{titled(kind.plural)}`."
            )
            return self._problems.note("left-out", message, sheet.place(), hint)
        if not asked_for and (better := self._better_kind(sheet, kind)):
            message = f"By its headers, this sheet's rows are {better.plural.replace('_', ' ')}."
            self._problems.note("assumed-reading", message, sheet.place(), Action("choose_kind"))
            kind, known = better, self._meanings(better)
        own = next((one for one in self._mountings if one.owner is kind), None)
        lines = Lines(self._meanings(own), kind.name) if own else None
        for of, table in zip((kind, own), tables.as_tables(sheet, known, lines), strict=False):
            assert of
            yield from self._table(of, table, alone)
        return None

    def _better_kind(self, sheet: Worksheet, usual: Kind) -> Kind | None:
        """If the sheet has nothing that the usual kind needs, and much of another."""

        def fit(kind: Kind) -> tuple[int, int]:
            """How many of the kind's labels it has, and how many of those are needed."""
            found = tables.labels(sheet.rows, self._meanings(kind))
            needed = {*kind.required, *(name for names in kind.alternatives for name in names)}
            has = needed & {name for meaning in found for name in meaning.fields}
            return len(found), len(has)

        count, has_needed = fit(usual)
        if has_needed:
            return None
        fits = {kind: fit(kind) for kind in map(self._catalog.kind, self._catalog.game.kinds)}
        able = [kind for kind, (labels, has) in fits.items() if has and labels > count]
        return max(able, key=fits.__getitem__, default=None)

    def _table(self, of: Kind | Mounting, sheet: Worksheet, alone: bool) -> Iterator[SheetTable]:
        known = self._meanings(of)
        header = (
            0 if isinstance(of, Mounting) and sheet.origin else headers.header_row(sheet, known)
        )
        if header is not None:
            for one, row in tables.one_by_one(sheet, header, known):
                if not one.origin:
                    one, row = tables.with_one_header(one, row, known)
                yield SheetTable(of, one, row, columns(one, row, known, self._any, self._problems))
        elif isinstance(of, Kind):
            say = self._problems.error if alone else self._problems.warn
            examples = listed(map(titled, ["name", *(of.required or of.fields)][:3]))
            hint = (
                f"It needs a row of headers, such as {examples}.",
                Action("choose_kind"),
                Action("map_columns"),
            )
            say(
                "bad-sheet",
                "No header row is found, so this sheet is not read.",
                sheet.place(),
                hint,
            )

    def _check_mapped(self, found: Sequence[SheetTable]) -> None:
        seen = {plain(c.header): c for table in found for c in table.columns}
        meant = (c for table in found for c in table.columns if c.meaning)
        read = {plain(c.header) for c in meant if c.meaning and c.meaning.rank == headers.MAPPED}
        for header, field in self._mapped.items():
            if field and not headers.meaning_of(field, self._any):
                fields = {name for meaning in self._any.values() for name in meaning.fields}
                message = f"There is no field {quoted(field)} to read {quoted(header)} as."
                self._problems.error("unknown-field", message, hint=did_you_mean(field, fields))
            elif found and plain(header) not in seen:
                hint = did_you_mean(header, (column.header for column in seen.values()))
                message = f"No sheet has a column {quoted(header)} to map."
                self._problems.error("bad-sheet", message, hint=hint)
            elif found and field and plain(header) not in read:
                message = f"The rows under {quoted(header)} do not take {quoted(field)} from it."
                self._problems.error("bad-sheet", message, hint=Action("choose_kind"))


def _is_a_better_fit(sheet: Worksheet, of_lines: Meanings, of_records: Meanings) -> bool:
    row = headers.header_row(sheet, of_lines)
    cells = () if row is None else sheet.rows[row]
    meanings = (headers.meaning_of(cell, of_lines) for cell in cells)
    has_owner = any(meaning and meaning.fields == (OWNER,) for meaning in meanings)
    return has_owner and headers.recognised(cells, of_lines) > headers.recognised(cells, of_records)
