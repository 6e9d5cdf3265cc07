"""Units side by side, and against one enemy."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from functools import partial
from itertools import zip_longest
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, TypedDict, cast

from gkdsl.model.card import BLANK, Grid, Heading, Scale
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Action
from gkdsl.model.shape import FiguresShape, Shape
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, labelled
from gkdsl.reports import model
from gkdsl.reports.balance import UnitBalance, Verdict, WorthData, unit_balance
from gkdsl.reports.model import Paragraph, Report, ReportRow, ReportSection, ReportTable
from gkdsl.reports.plain_words import in_words
from gkdsl.schema.source_text import values_source
from gkdsl.workspace.catalog import Catalog

# These fields say nothing of how the unit plays.
_ABOUT_THE_RECORD = ("source", "origin", "notes", "lore", "erratum")
# A fight that is closer than this is called even.
_EVEN_WITHIN = 1.1
_VERDICTS = {
    "unit": model.Badge("wins", "fair"),
    "enemy": model.Badge("loses", "error"),
    "neither": model.Badge("even"),
}
_VERDICT_WIDTH = 7
Favored = Literal["unit", "enemy", "neither"]


class DuelData(TypedDict):
    """A straight fight at one range."""

    range: Annotated[int, "In the game's own measure."]
    turns_to_win: Annotated[float | None, "To put the enemy out, on average. Null for never."]
    turns_to_lose: Annotated[float | None, "To be put out, on average. Null for never."]
    favors: Annotated[Favored, f"`neither` if the turns are within {_EVEN_WITHIN}× of each other."]


class ComparedUnitData(WorthData):
    """One of the units. Only a kind that has a worth has `verdict`, `reason` and `missing`."""

    verdict: NotRequired[Annotated[Verdict, "Its price against its worth, as `balance` has it."]]
    reason: NotRequired[Annotated[str, "How it compares with the usual unit of its kind."]]
    missing: NotRequired[model.Missing]
    against: Annotated[list[DuelData], "Empty with no enemy, or if it needs an unknown figure."]


class ComparedFieldData(TypedDict):
    """A field that any of the units has."""

    field: Annotated[str, "Its name in a source."]
    values: Annotated[
        list[list[str]], "Each unit's, as source text. A list has one for each entry."
    ]
    differs: Annotated[bool, "Whether the units differ in it."]


class ComparisonData(TypedDict):
    """Units side by side, and against one enemy."""

    units: Annotated[list[ComparedUnitData], "In the order that they are named."]
    fields: Annotated[list[ComparedFieldData], "Those that bear on play."]
    against: Annotated[str | None, "The enemy's id."]


class ComparedField(NamedTuple):
    name: str
    cells: Sequence[Sequence[str]]  # each unit's value as source, a line for each entry of a list
    words: Sequence[Sequence[str]]  # the same, as a player would say it

    @property
    def differs(self) -> bool:
        return len({tuple(sorted(cell)) for cell in self.cells}) > 1

    def row(self) -> ReportRow:
        cells = []
        for source, words in zip(self.cells, self.words, strict=True):
            lines = [model.Wording(*pair) for pair in zip_longest(source, words, fillvalue="")]
            cells.append(model.Multiline(lines or ["–"]))
        label = model.Wording(self.name, labelled(self.name))
        return ReportRow([label, *cells], differs=self.differs if len(cells) > 1 else None)


class Duel(NamedTuple):
    """The turns that each needs, on average, to put the other out. None is never."""

    range: int
    turns_to_win: float | None
    turns_to_lose: float | None

    @property
    def favors(self) -> Favored:
        ours, theirs = (turns or float("inf") for turns in self[1:])
        if ours * _EVEN_WITHIN < theirs:
            return "unit"
        return "enemy" if theirs * _EVEN_WITHIN < ours else "neither"

    def data(self) -> DuelData:
        return {
            "range": self.range,
            "turns_to_win": self.turns_to_win,
            "turns_to_lose": self.turns_to_lose,
            "favors": self.favors,
        }

    def cell(self) -> model.RichText:
        verdict, times = _VERDICTS[self.favors], map(_shown_turns, self[1:])
        return verdict, " " * (_VERDICT_WIDTH - len(verdict.text)), " / ".join(times)


def _shown_turns(turns: float | None) -> str:
    if turns is None:
        return "never"
    return "99+" if turns > 99 else f"{max(turns, 0.1):.1f}"


class Comparison(NamedTuple):
    catalog: Catalog
    units: Sequence[Unit]
    fields: Sequence[ComparedField]
    judged: Sequence[UnitBalance | None]
    enemy: Unit | None
    duels: Sequence[Sequence[Duel]]  # each unit's

    def data(self) -> ComparisonData:
        return {
            "units": list(map(_unit_data, self.units, self.judged, self.duels)),
            "fields": [
                {"field": it.name, "values": [*map(list, it.cells)], "differs": it.differs}
                for it in self.fields
            ],
            "against": self.enemy.id if self.enemy else None,
        }

    def report(self) -> Report:
        """The figures, those of the parts, and then the fights if there is an enemy."""
        links = [model.UnitLink(self.catalog, unit, unit.name) for unit in self.units]
        rows = [*self._price_rows(), *(field.row() for field in self.fields)]
        table = _side_by_side(["", *links], rows)
        notes = [
            Paragraph(f"{it.unit.name} is not judged. {it.why_unknown}", "note")
            for it in self.judged
            if it and it.verdict == "unknown"
        ]
        fights = [self._fights(self.enemy)] if self.enemy else []
        tables = list(self._card_tables())
        on_cards = [ReportSection("As on their cards", tables, "on-cards")] if tables else []
        return Report([ReportSection("", [table, *notes]), *on_cards, *fights])

    def _card_tables(self) -> Iterator[ReportTable]:
        """The parts, such as weapons, with their figures as on each unit's card."""
        rows: dict[tuple[Heading, ...], list[ReportRow]] = {}
        for unit in self.units:
            cards = self.catalog.cards(unit, Scale())
            blocks = (block for card in cards for block in card.blocks)
            for grid in (one for one in blocks if isinstance(one, Grid) and one.row_keys):
                for row in grid.rows:
                    cells = [cell.replace(BLANK, "?") for cell in row]
                    alike = rows.setdefault(tuple(grid.headings), [])
                    alike.append(ReportRow(cells, group=(unit.name,)))
        for headings, alike in rows.items():
            yield ReportTable([model.ReportColumn(h.label, not h.wide) for h in headings], alike)

    def _price_rows(self) -> Iterator[ReportRow]:
        points, judged = self.catalog.game.points or "", self.judged
        if any(unit.cost for unit in self.units):
            yield ReportRow([points, *(str(unit.cost or "–") for unit in self.units)], strong=True)
        if any(judged):
            worths = (it.shown_worth if it else "–" for it in judged)
            yield ReportRow(["worth", *worths], strong=True)
            fair_prices = (it.shown_fair_price if it else "–" for it in judged)
            yield ReportRow([f"fair {points}", *fair_prices])
            yield ReportRow(["verdict", *map(_verdict, judged)])

    def _fights(self, enemy: Unit) -> ReportSection:
        assert self.catalog.valuer
        # The enemy fights itself only if it is the only unit.
        places = [n for n, unit in enumerate(self.units) if unit is not enemy] or [0]
        rows = []
        for duels in zip_longest(*(self.duels[n] for n in places)):
            distance = f"{next(filter(None, duels)).range} {self.catalog.valuer.range_unit}"
            rows.append(ReportRow([distance, *(duel.cell() if duel else "?" for duel in duels)]))
        table = _side_by_side(["range", *(self.units[n].name for n in places)], rows)
        note = Paragraph("Turns to put it out of action / turns to be put out, on average.", "note")
        return ReportSection(f"A straight fight against {enemy.name}", [note, table], "duels")


def _unit_data(unit: Unit, judged: UnitBalance | None, duels: Sequence[Duel]) -> ComparedUnitData:
    against = [duel.data() for duel in duels]
    if judged:
        return {**judged.data(), "against": against}
    tv = unit.cost.value if unit.cost else None
    unjudged = {"tv": tv, "worth": None, "fair_tv": None, "ratio": None, "against": against}
    return cast(ComparedUnitData, {**model.identity(unit), **unjudged})


def _side_by_side(headings: Sequence[model.RichText], rows: Sequence[ReportRow]) -> ReportTable:
    return ReportTable([model.ReportColumn(one) for one in headings], rows, equal_widths=True)


def _verdict(judged: UnitBalance | None) -> model.Badge:
    if judged is None or judged.verdict == "unknown":
        return model.Badge("not judged")
    return model.Badge(judged.verdict, judged.verdict)


def compare(catalog: Catalog, units: Sequence[Unit], enemy: Unit | None) -> Comparison:
    as_words, fields = partial(in_words, catalog=catalog), []
    for name in dict.fromkeys(name for unit in units for name in unit.record.kind.fields):
        cells = [_cell(unit, name, values_source) for unit in units]
        if any(cells) and name not in _ABOUT_THE_RECORD:
            words = [_cell(unit, name, as_words) for unit in units]
            fields.append(ComparedField(name, cells, words))
    judged = [unit_balance(catalog, unit) for unit in units]
    duels = [_duels(catalog, unit, enemy) if enemy else [] for unit in units]
    return Comparison(catalog, units, fields, judged, enemy, duels)


def _cell(unit: Unit, name: str, write: Callable[[Any, Shape], list[str]]) -> list[str]:
    """A unit's value for a field. A figure that is derived is on the unit, not on its record."""
    shape = unit.record.kind.fields.get(name)
    derived = getattr(unit, name, None) if shape else None
    if isinstance(shape, FiguresShape) and is_dataclass(derived):
        parts = {part: getattr(derived, part) for part in shape.parts if hasattr(derived, part)}
        if len(parts) > 1:
            return write(parts, shape)
    if shape and name in unit.record:
        return write(unit.record.values[name], shape)
    return [str(derived)] if type(derived) is int else []


def _duels(catalog: Catalog, unit: Unit, enemy: Unit) -> list[Duel]:
    for side in (unit, enemy):
        if unit_balance(catalog, side) is None:
            message = f"`{side.id}` is {a(side.kind)}, which has no fight to compare."
            raise DiagnosticError("no-odds", message, hint=Action("show_odds"))
    if (found := unit_balance(catalog, enemy)) and found.worth.value is None:
        message = f"A fight against {enemy.name} needs {found.missing_figures}."
        raise DiagnosticError("no-odds", message)
    assert catalog.valuer
    ours, theirs = catalog.valuer.kill_rates(unit, enemy), catalog.valuer.kill_rates(enemy, unit)
    if ours is None or theirs is None:
        return []
    return [Duel(distance, _turns(ours, distance), _turns(theirs, distance)) for distance in ours]


def _turns(rates: Mapping[int, float], distance: int) -> float | None:
    return max(round(1 / rates[distance], 2), 0.01) if rates[distance] else None
