"""Units side by side, and against one enemy."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from functools import partial
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Action
from gkdsl.model.shape import FiguresShape, Shape
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, labelled
from gkdsl.reports.balance import TONES, UnitBalance, unit_balance
from gkdsl.reports.model import (
    Badge,
    Multiline,
    Paragraph,
    Report,
    ReportBlock,
    ReportColumn,
    ReportRow,
    ReportSection,
    ReportTable,
    RichText,
    UnitLink,
    Wording,
)
from gkdsl.reports.plain_words import in_words
from gkdsl.schema.source_text import values_source
from gkdsl.workspace.catalog import Catalog

# These fields say nothing of how the unit plays.
_ABOUT_THE_RECORD = ("source", "origin", "notes", "lore", "erratum")
# A fight that is closer than this is called even.
_EVEN_WITHIN = 1.1
_VERDICTS = {
    "unit": Badge("wins", "fair"),
    "enemy": Badge("loses", "error"),
    "neither": Badge("even"),
}
_VERDICT_WIDTH = 7


class ComparedField(NamedTuple):
    name: str
    cells: Sequence[Sequence[str]]  # each unit's value as source, a line for each entry of a list
    words: Sequence[Sequence[str]]  # the same, as a player would say it

    @property
    def differs(self) -> bool:
        return len({tuple(sorted(cell)) for cell in self.cells}) > 1

    def row(self) -> ReportRow:
        cells = [
            Multiline(
                [Wording(*pair) for pair in zip_longest(source, words, fillvalue="")] or ["–"]
            )
            for source, words in zip(self.cells, self.words, strict=True)
        ]
        label = Wording(self.name, labelled(self.name))
        return ReportRow([label, *cells], differs=self.differs if len(cells) > 1 else None)


class Duel(NamedTuple):
    """The turns that each needs, on average, to put the other out. None is never."""

    range: int
    turns_to_win: float | None
    turns_to_lose: float | None

    @property
    def favors(self) -> Literal["unit", "enemy", "neither"]:
        ours, theirs = (turns or float("inf") for turns in self[1:])
        if ours * _EVEN_WITHIN < theirs:
            return "unit"
        return "enemy" if theirs * _EVEN_WITHIN < ours else "neither"

    def cell(self) -> RichText:
        times = (
            "never" if t is None else "99+" if t > 99 else f"{max(t, 0.1):.1f}" for t in self[1:]
        )
        verdict = _VERDICTS[self.favors]
        return verdict, " " * (_VERDICT_WIDTH - len(verdict.text)), " / ".join(times)


class Comparison(NamedTuple):
    catalog: Catalog
    units: Sequence[Unit]
    fields: Sequence[ComparedField]
    judged: Sequence[UnitBalance | None]
    enemy: Unit | None
    duels: Sequence[Sequence[Duel]]  # each unit's

    def data(self) -> dict[str, Any]:
        units = []
        for unit, judged, duels in zip(self.units, self.judged, self.duels, strict=True):
            price = unit.cost.value if unit.cost else None
            plain = {"id": unit.id, "kind": unit.kind, "name": unit.name, "tv": price}
            valued = judged.data() if judged else {"worth": None, "fair_tv": None, "ratio": None}
            against = [duel._asdict() | {"favors": duel.favors} for duel in duels]
            units.append(plain | valued | {"against": against})
        fields = [
            {"field": field.name, "values": field.cells, "differs": field.differs}
            for field in self.fields
        ]
        return {"units": units, "fields": fields, "against": self.enemy and self.enemy.id}

    def report(self) -> Report:
        """The figures, and then the fights if there is an enemy."""
        headings: list[RichText] = [
            "",
            *(UnitLink(self.catalog, unit, unit.name) for unit in self.units),
        ]
        rows = [*self._price_rows(), *(field.row() for field in self.fields)]
        table = ReportTable([ReportColumn(one) for one in headings], rows, equal_widths=True)
        notes = [
            Paragraph(f"{it.unit.name} is not judged. {it.why_unknown}", "note")
            for it in self.judged
            if it and it.verdict == "unknown"
        ]
        fights = [self._fights(self.enemy)] if self.enemy else []
        return Report([ReportSection("", [table, *notes]), *fights])

    def _price_rows(self) -> Iterator[ReportRow]:
        points, judged = self.catalog.game.points or "", self.judged
        if any(unit.cost for unit in self.units):
            yield ReportRow([points, *(str(unit.cost or "–") for unit in self.units)], strong=True)
        if any(judged):
            yield ReportRow(
                ["worth", *(it.shown_worth if it else "–" for it in judged)], strong=True
            )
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
        headings = ["range", *(self.units[n].name for n in places)]
        blocks: list[ReportBlock] = [
            Paragraph("Turns to put it out of action / turns to be put out, on average.", "note"),
            ReportTable([ReportColumn(one) for one in headings], rows, equal_widths=True),
        ]
        return ReportSection(f"A straight fight against {enemy.name}", blocks)


def _verdict(judged: UnitBalance | None) -> Badge:
    if judged is None or judged.verdict == "unknown":
        return Badge("not judged")
    return Badge(judged.verdict, TONES[judged.verdict])


def compare(catalog: Catalog, units: Sequence[Unit], enemy: Unit | None) -> Comparison:
    shapes = [unit.record.kind.fields for unit in units]
    names = dict.fromkeys(
        name for shape in shapes for name in shape if name not in _ABOUT_THE_RECORD
    )
    as_words = partial(in_words, catalog=catalog)
    fields = [
        ComparedField(
            name,
            *([_cell(unit, name, write) for unit in units] for write in (values_source, as_words)),
        )
        for name in names
    ]
    return Comparison(
        catalog,
        units,
        [field for field in fields if any(field.cells)],
        [unit_balance(catalog, unit) for unit in units],
        enemy,
        [_duels(catalog, unit, enemy) if enemy else [] for unit in units],
    )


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
        raise DiagnosticError(
            "no-odds", f"A fight against {enemy.name} needs {found.missing_figures}."
        )
    assert catalog.valuer
    ours, theirs = catalog.valuer.kill_rates(unit, enemy), catalog.valuer.kill_rates(enemy, unit)
    if ours is None or theirs is None:
        return []
    return [Duel(distance, _turns(ours, distance), _turns(theirs, distance)) for distance in ours]


def _turns(rates: Mapping[int, float], distance: int) -> float | None:
    return max(round(1 / rates[distance], 2), 0.01) if rates[distance] else None
