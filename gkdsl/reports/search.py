"""The answer to `gkdsl list`: the records of every game that pass some filters."""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated, NamedTuple, TypedDict

from gkdsl.games import GAMES
from gkdsl.model.cost import Basis
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Action, did_you_mean
from gkdsl.model.numbers import Exact, json_number
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices, quoted
from gkdsl.reports import model
from gkdsl.reports.model import Report, ReportColumn, ReportRow, ReportSection, ReportTable
from gkdsl.workspace.catalog import Catalog, holders
from gkdsl.workspace.search import SearchTerms, search, search_terms
from gkdsl.workspace.workspace import Workspace


class SearchFilters(NamedTuple):
    """What a user asks for. A record must pass all of them."""

    query: str = ""
    carries: Sequence[str] = ()
    moves: Sequence[str] = ()
    tv: tuple[Exact | None, Exact | None] | None = None
    year: int | None = None


class ListedRecordData(model.Identity):
    """A record that passes the filters."""

    game: model.GameId
    nation: Annotated[list[str], "The ids of the nations that it belongs to."]
    year: Annotated[int | None, "The first year in which it is in service."]
    tv: Annotated[float | None, "A unit's price, or what a part adds. Null if unknown or none."]
    basis: Annotated[Basis | None, "Where the price comes from. Null if it has none."]
    moves: Annotated[list[str], "The ways in which it moves, as `--moves` takes them."]
    bundled: Annotated[bool, "Whether it is the library's."]
    pack: Annotated[model.PackData | None, "The pack that it comes from."]


class SearchData(TypedDict):
    """The records that are found. An error in a source does not stop the search."""

    units: Annotated[list[ListedRecordData], "Records of every kind and game."]


class ListedRecord(NamedTuple):
    catalog: Catalog
    unit: Unit

    @property
    def moves(self) -> Sequence[str]:
        return self.catalog.game.design.moves(self.unit)

    def cells(self) -> dict[str, str]:
        """Its row of a table, by the headings."""
        unit = self.unit
        return {
            "id": unit.id,
            "kind": unit.kind,
            "nation": ", ".join(unit.nations),
            "year": str(unit.first_year or ""),
            self.catalog.game.points or "": unit.shown_price,
            "name": unit.name,
            "pack": str(unit.pack or ""),
        }

    def data(self) -> ListedRecordData:
        unit, tv = self.unit, self.unit.in_points
        return {
            "id": unit.id,
            "kind": unit.kind,
            "game": self.catalog.game.id,
            "name": unit.name,
            "nation": list(unit.nations),
            "year": unit.first_year,
            "tv": None if tv is None else json_number(tv),
            "basis": unit.cost.basis if unit.cost else None if tv is None else "rules",
            "moves": list(self.moves),
            "bundled": unit.bundled,
            "pack": model.pack_data(unit.pack),
        }


class SearchResult(NamedTuple):
    records: Sequence[ListedRecord]

    def data(self) -> SearchData:
        return {"units": [record.data() for record in self.records]}

    def report(self) -> Report:
        """A table for each game."""
        sections = []
        for game, group in groupby(self.records, lambda record: record.catalog.game):
            cells = [record.cells() for record in group]
            shown = [name for name in cells[0] if name != "pack" or any(c[name] for c in cells)]
            columns = [ReportColumn(name, numeric=name == game.points) for name in shown]
            rows = [ReportRow([row[name] for name in shown]) for row in cells]
            sections.append(ReportSection(game.title, [ReportTable(columns, rows)]))
        return Report(sections)


def all_records(workspace: Workspace) -> list[ListedRecord]:
    catalogs = map(workspace.catalog, GAMES)
    return [ListedRecord(catalog, unit) for catalog in catalogs for unit in catalog.all_units()]


def filter_records(records: Sequence[ListedRecord], filters: SearchFilters) -> list[ListedRecord]:
    found = list(records)
    if filters.query:
        found = list(search(filters.query, {r: search_terms(r.catalog, r.unit) for r in records}))
    allowed = [_carriers(part, records) for part in filters.carries]
    allowed += (_movers(way, records) for way in filters.moves)
    found = [r for r in found if all(r.unit in units for units in allowed)]
    if filters.tv:
        found = [r for r in found if _is_within(r.unit.in_points, *filters.tv)]
    if filters.year is not None:
        found = [r for r in found if r.catalog.game.design.in_service(r.unit, filters.year)]
    return found


def names_a_record(query: str, records: Sequence[ListedRecord]) -> bool:
    """Whether a query matches some record's id, name or pack, and not only what it carries."""
    packs = {unit: unit.pack.name if unit.pack else "" for _, unit in records}
    names = {unit: SearchTerms([unit.id, unit.name, pack], []) for unit, pack in packs.items()}
    return any(query == unit.kind for unit in names) or bool(search(query, names))


def _is_within(tv: Exact | None, least: Exact | None, most: Exact | None) -> bool:
    return tv is not None and (least is None or tv >= least) and (most is None or tv <= most)


def _carriers(part: str, records: Sequence[ListedRecord]) -> set[Unit]:
    """The units that carry a part, which is a complete id, or else part of an id or a name."""
    word = part.casefold()
    parts = [r for r in records if word in (r.unit.id, f"{r.unit.kind}:{r.unit.id}")]
    parts = parts or [r for r in records if word in f"{r.unit.id}\n{r.unit.name}".casefold()]
    if not parts:
        hint = did_you_mean(word, (r.unit.id for r in records), Action("list_ids"))
        raise DiagnosticError("unknown-id", f"There is no {quoted(part)} to carry.", hint=hint)
    found: set[Unit] = set()
    for catalog in {r.catalog for r in parts}:
        keys = {r.unit.record.key for r in parts if r.catalog is catalog}
        among = [r.unit.record for r in records if r.catalog is catalog]
        found.update(catalog.units(holders(keys, among, catalog)))
    return found


def _movers(way: str, records: Sequence[ListedRecord]) -> set[Unit]:
    """The units that move in this way."""
    word = way.casefold().replace(" ", "_")
    found = {r.unit for r in records if r.catalog.game.design.move_words.get(word, word) in r.moves}
    games = dict.fromkeys(r.catalog.game for r in records)
    synonyms = {other: mode for game in games for other, mode in game.design.move_words.items()}
    if found or word in synonyms or word in synonyms.values():
        return found
    known = dict.fromkeys([*synonyms.values(), *(mode for r in records for mode in r.moves)])
    hint = did_you_mean(word, known, f"The ways to move are {choices(known, 'and')}.")
    raise DiagnosticError("bad-value", f"{quoted(way)} is not a way to move.", hint=hint)
