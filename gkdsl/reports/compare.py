"""Units side by side, and against one enemy."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import Action
from gkdsl.model.shape import FiguresShape, Shape
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a
from gkdsl.reports.balance import Judged, judge
from gkdsl.reports.plain_words import in_words
from gkdsl.schema.source_text import values_of
from gkdsl.workspace.catalog import Catalog

# These tell of the record, and not of the unit.
_ASIDES = ("source", "origin", "notes", "lore", "erratum")
# A fight that is closer than this is called even.
_EDGE = 1.1


class Figure(NamedTuple):
    field: str
    cells: Sequence[Sequence[str]]  # each unit's value as source, a line for each entry of a list
    words: Sequence[Sequence[str]]  # the same, as a player would say it

    @property
    def differs(self) -> bool:
        return len({tuple(sorted(cell)) for cell in self.cells}) > 1


class Duel(NamedTuple):
    """The turns that each needs, on average, to put the other out. None is never."""

    range: int
    turns_to_win: float | None
    turns_to_lose: float | None

    @property
    def favors(self) -> str:
        ours, theirs = (turns or float("inf") for turns in self[1:])
        return "unit" if ours * _EDGE < theirs else "enemy" if theirs * _EDGE < ours else "neither"

    @property
    def verdict(self) -> str:
        return {"unit": "wins", "enemy": "loses", "neither": "even"}[self.favors]

    @property
    def times(self) -> str:
        shown = (
            "never" if t is None else "99+" if t > 99 else f"{max(t, 0.1):.1f}" for t in self[1:]
        )
        return " / ".join(shown)


class Comparison(NamedTuple):
    units: Sequence[Unit]
    figures: Sequence[Figure]
    judged: Sequence[Judged | None]
    enemy: Unit | None
    duels: Sequence[Sequence[Duel]]  # each unit's

    def by_range(self) -> list[tuple[int, Sequence[Duel | None]]]:
        """None for a unit that lacks the figures for a fight."""
        return [(next(filter(None, duels)).range, duels) for duels in zip_longest(*self.duels)]

    def data(self) -> dict[str, Any]:
        units = []
        for unit, judged, duels in zip(self.units, self.judged, self.duels, strict=True):
            price = unit.cost.value if unit.cost else None
            plain = {"id": unit.id, "kind": unit.kind, "name": unit.name, "tv": price}
            valued = judged.data() if judged else {"worth": None, "fair_tv": None, "ratio": None}
            against = [duel._asdict() | {"favors": duel.favors} for duel in duels]
            units.append(plain | valued | {"against": against})
        fields = [
            {"field": figure.field, "values": figure.cells, "differs": figure.differs}
            for figure in self.figures
        ]
        return {"units": units, "fields": fields, "against": self.enemy and self.enemy.id}


def compare(catalog: Catalog, units: Sequence[Unit], enemy: Unit | None) -> Comparison:
    shapes = [unit.record.kind.fields for unit in units]
    names = dict.fromkeys(name for fields in shapes for name in fields if name not in _ASIDES)
    said = partial(in_words, catalog=catalog)
    figures = [
        Figure(name, *([_cell(unit, name, say) for unit in units] for say in (values_of, said)))
        for name in names
    ]
    return Comparison(
        units,
        [figure for figure in figures if any(figure.cells)],
        [judge(catalog, unit) for unit in units],
        enemy,
        [_duels(catalog, unit, enemy) if enemy else [] for unit in units],
    )


def _cell(unit: Unit, name: str, say: Callable[[Any, Shape], list[str]]) -> list[str]:
    """Where a figure is derived, such as a Size from a mass, it is the unit that has it."""
    shape = unit.record.kind.fields.get(name)
    derived = getattr(unit, name, None) if shape else None
    if isinstance(shape, FiguresShape) and is_dataclass(derived):
        parts = {part: getattr(derived, part) for part in shape.parts if hasattr(derived, part)}
        if len(parts) > 1:
            return say(parts, shape)
    if shape and name in unit.record:
        return say(unit.record.values[name], shape)
    return [str(derived)] if type(derived) is int else []


def _duels(catalog: Catalog, unit: Unit, enemy: Unit) -> list[Duel]:
    for side in (unit, enemy):
        if judge(catalog, side) is None:
            message = f"`{side.id}` is {a(side.kind)}, which has no fight to compare."
            raise DiagnosticError("no-odds", message, hint=Action("show_odds"))
    if (found := judge(catalog, enemy)) and found.worth.value is None:
        raise DiagnosticError("no-odds", f"A fight against {enemy.name} needs {found.lacks}.")
    assert catalog.valuer
    ours, theirs = catalog.valuer.kill_rates(unit, enemy), catalog.valuer.kill_rates(enemy, unit)
    if ours is None or theirs is None:
        return []
    return [Duel(distance, _turns(ours, distance), _turns(theirs, distance)) for distance in ours]


def _turns(rates: Mapping[int, float], distance: int) -> float | None:
    return max(round(1 / rates[distance], 2), 0.01) if rates[distance] else None
