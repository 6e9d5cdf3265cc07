"""The records that match a search, in every game."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gkdsl.games import GAMES
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Action, did_you_mean
from gkdsl.model.numbers import Exact, plain
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices, quoted
from gkdsl.workspace.catalog import Catalog, holders
from gkdsl.workspace.workspace import Workspace


class Search(NamedTuple):
    """A record must meet all of it."""

    words: str = ""
    carries: Sequence[str] = ()
    moves: Sequence[str] = ()
    tv: tuple[Exact | None, Exact | None] | None = None
    year: int | None = None


class Listed(NamedTuple):
    catalog: Catalog
    unit: Unit

    @property
    def tv(self) -> Exact | None:
        return self.unit.in_points

    @property
    def moves(self) -> Sequence[str]:
        return self.catalog.game.design.moves(self.unit)

    def row(self) -> list[str]:
        unit = self.unit
        nations, year = ", ".join(unit.nations), str(unit.first_year or "")
        return [
            unit.id,
            unit.kind,
            nations,
            year,
            unit.shown_price,
            unit.name,
            str(unit.pack or ""),
        ]

    def data(self) -> dict[str, Any]:
        unit, tv = self.unit, self.tv
        return {
            "id": unit.id,
            "kind": unit.kind,
            "game": self.catalog.game.id,
            "name": unit.name,
            "nation": list(unit.nations),
            "year": unit.first_year,
            "tv": None if tv is None else plain(tv),
            "basis": unit.cost.basis if unit.cost else None if tv is None else "rules",
            "moves": list(self.moves),
            "bundled": unit.bundled,
            "pack": unit.pack and {"name": unit.pack.name, "revision": unit.pack.revision},
        }


def everything(workspace: Workspace) -> list[Listed]:
    catalogs = map(workspace.catalog, GAMES)
    return [Listed(catalog, unit) for catalog in catalogs for unit in catalog.everything()]


def matching(records: Sequence[Listed], search: Search) -> list[Listed]:
    found = list(records)
    for word in search.words.casefold().split():
        found = [r for r in found if word in " ".join([*r.row(), r.catalog.game.id]).casefold()]
    for part in search.carries:
        having = _carrying(part, records)
        found = [r for r in found if r.unit in having]
    for way in search.moves:
        moving = _moving(way, records)
        found = [r for r in found if r.unit in moving]
    if search.tv:
        found = [r for r in found if _within(r.tv, *search.tv)]
    if search.year is not None:
        found = [r for r in found if r.catalog.game.design.in_service(r.unit, search.year)]
    return found


def _within(tv: Exact | None, least: Exact | None, most: Exact | None) -> bool:
    return tv is not None and (least is None or tv >= least) and (most is None or tv <= most)


def _carrying(part: str, records: Sequence[Listed]) -> set[Unit]:
    """A whole id means just that record. Anything else is part of an id or a name."""
    word = part.casefold()
    meant = [r for r in records if word in (r.unit.id, f"{r.unit.kind}:{r.unit.id}")]
    meant = meant or [r for r in records if word in f"{r.unit.id}\n{r.unit.name}".casefold()]
    if not meant:
        hint = did_you_mean(word, (r.unit.id for r in records), Action("list_ids"))
        raise DiagnosticError("unknown-id", f"There is no {quoted(part)} to carry.", hint=hint)
    found: set[Unit] = set()
    for catalog in {r.catalog for r in meant}:
        wanted = {r.unit.record.key for r in meant if r.catalog is catalog}
        among = [r.unit.record for r in records if r.catalog is catalog]
        found.update(catalog.units(holders(wanted, among, catalog)))
    return found


def _moving(way: str, records: Sequence[Listed]) -> set[Unit]:
    word = way.casefold().replace(" ", "_")
    found = {r.unit for r in records if r.catalog.game.design.move_words.get(word, word) in r.moves}
    games = dict.fromkeys(r.catalog.game for r in records)
    known = dict.fromkeys(mode for game in games for mode in game.design.move_words.values())
    if (
        not found
        and word not in known
        and not any(word in game.design.move_words for game in games)
    ):
        known |= dict.fromkeys(mode for r in records for mode in r.moves)
        hint = did_you_mean(word, known, f"The ways are {choices(known, 'and')}.")
        raise DiagnosticError("bad-value", f"Nothing moves by {quoted(way)}.", hint=hint)
    return found
