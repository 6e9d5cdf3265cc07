"""Sets each unit's price against its worth."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import log
from statistics import StatisticsError, correlation, geometric_mean
from typing import Any, Literal, NamedTuple

from gkdsl.model.diagnostic import Refusal
from gkdsl.model.lacking import in_one_line
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted
from gkdsl.model.worth import Point, Valuer, Worth
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace

# How far worth may be from price, either way, before the price is called unfair.
MARGIN = 1.5

Verdict = Literal["bargain", "overpriced", "fair", "unknown"]
SECTIONS: dict[Verdict, str] = {
    "bargain": "Bargains",
    "overpriced": "Overpriced",
    "fair": f"Fair, to within {MARGIN}×",
}


class Judged(NamedTuple):
    unit: Unit
    worth: Worth
    usual_price: float  # the panel's middle

    @property
    def price(self) -> int | None:
        return self.unit.cost.value if self.unit.cost else None

    @property
    def ratio(self) -> float | None:
        """Above 1, it is worth more than it costs."""
        return (
            self.worth.value / self.price if self.worth.value is not None and self.price else None
        )

    @property
    def shown_worth(self) -> str:
        value = self.worth.value
        return "?" if value is None else f"{value:.0f}" if value >= 9.95 else f"{value:.1f}"

    @property
    def lacks(self) -> str:
        own = (path.removesuffix(f" of {self.unit.id}") for path in self.worth.missing)
        return in_one_line(own, self.unit.record)

    @property
    def why_unknown(self) -> str:
        if self.worth.value is None:
            return f"Its worth needs {self.lacks}."
        return f"It is worth {self.shown_worth}, and its TV is {self.unit.cost}."

    @property
    def verdict(self) -> Verdict:
        if self.ratio is None:
            return "bargain" if self.price == 0 and self.worth.value else "unknown"
        if self.ratio > MARGIN:
            return "bargain"
        return "overpriced" if self.ratio * MARGIN < 1 else "fair"

    @property
    def reason(self) -> str:
        worth = self.worth
        if worth.value is None:
            return ""
        times = f"{_times(worth.damage)} the damage and {_times(worth.endurance)} the endurance"
        price = f", at {_times(self.price / self.usual_price)} the price" if self.price else ""
        return " ".join([f"{times}{price}."] * bool(worth.damage) + [*worth.remarks])

    def data(self) -> dict[str, Any]:
        worth = self.worth
        return {
            "id": self.unit.id,
            "kind": self.unit.kind,
            "name": self.unit.name,
            "tv": self.price,
            "worth": None if worth.value is None else round(worth.value, 2),
            "ratio": None if self.ratio is None else round(self.ratio, 3),
            "verdict": self.verdict,
            "reason": self.reason,
            "missing": list(worth.missing),
        }


def _times(multiple: float) -> str:
    return f"{multiple:.0f}×" if multiple >= 10 else f"{max(multiple, 0.01):.2g}×"


class Balance(NamedTuple):
    units: Sequence[Judged]
    valuer: Valuer

    def having(self, verdict: Verdict) -> list[Judged]:
        """The furthest out first."""
        found = [unit for unit in self.units if unit.verdict == verdict]
        return sorted(found, key=lambda unit: unit.ratio or 0, reverse=verdict != "overpriced")

    @property
    def tally(self) -> str:
        bargains, dear, fair = (len(self.having(verdict)) for verdict in SECTIONS)
        return f"{counted(bargains, 'bargain')}, {dear} overpriced and {fair} fair."

    @property
    def correlation(self) -> float | None:
        """Between the logarithms of price and worth."""
        pairs = [(u.price, u.worth.value) for u in self.units if u.price and u.worth.value]
        try:
            return correlation([log(a) for a, _ in pairs], [log(b) for _, b in pairs])
        except StatisticsError:
            return None

    def points(self) -> list[Point]:
        found = ((it.unit, it.price, it.worth.value) for it in self.units)
        names = Counter(it.unit.name for it in self.units)
        return [
            Point(unit.name if names[unit.name] == 1 else unit.id, unit.kind, price, worth, unit.id)
            for unit, price, worth in found
            if price is not None and worth is not None
        ]

    def data(self) -> dict[str, Any]:
        agreement = self.correlation
        return {
            "units": [unit.data() for unit in self.units if unit.worth.value is not None],
            "unknown": [unit.data() for unit in self.units if unit.worth.value is None],
            "correlation": None if agreement is None else round(agreement, 3),
            "panel": [unit.id for unit in self.valuer.panel],
            "leaves_out": list(self.valuer.leaves_out),
        }


def judge(catalog: Catalog, unit: Unit) -> Judged | None:
    if not (valuer := catalog.valuer) or not (worth := valuer.worth(unit)):
        return None
    return Judged(unit, worth, geometric_mean(valuer.panel.values()))


def balance(
    workspace: Workspace, whole_library: bool, progress: Callable[[str, int, int], None]
) -> Balance:
    for catalog in workspace.catalogs_or_default:
        if valuer := catalog.valuer:
            units, found = catalog.under_review(whole_library), []
            for done, unit in enumerate(units, 1):
                found.append(judge(catalog, unit))
                progress("Fighting it out", done, len(units))
            return Balance([unit for unit in found if unit], valuer)
    raise Refusal("no-cost", "The project's games have no points, so there is nothing to balance.")


def worths(catalog: Catalog, units: Iterable[Unit]) -> dict[Unit, float]:
    """Those that are known."""
    found = ((unit, judge(catalog, unit)) for unit in units)
    return {unit: it.worth.value for unit, it in found if it and it.worth.value is not None}
