"""The balance: each unit's price against its worth, and against what is usual for its kind."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from math import log
from statistics import StatisticsError, correlation
from typing import Annotated, Literal, NamedTuple, NotRequired, TypedDict, cast

from gkdsl.model.combat import ChartPoint, Norm, ValuedLine, Valuer, Worth
from gkdsl.model.cost import shown
from gkdsl.model.diagnostic import DiagnosticError, Progress
from gkdsl.model.missing import in_one_line
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, counted, listed
from gkdsl.reports import model
from gkdsl.reports.model import Paragraph, Report, ReportRow, ReportSection, ReportTable
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import Workspace

# How far a price may be from the fair one, either way, before it is called unfair.
MARGIN = 1.5

Judgement = Literal["bargain", "overpriced", "fair"]
Verdict = Judgement | Literal["unknown"]
_TITLES: dict[Judgement, str] = {
    "bargain": "Bargains",
    "overpriced": "Overpriced",
    "fair": f"Fair, to within {MARGIN}×",
}
_LONG_LIST = 12
_COMPARED = "compared with the usual one of its kind"
_ABOUT_REASONS = model.Wording(_COMPARED, f"Each is {_COMPARED}.")
_Ratio = Annotated[float | None, "Fair price ÷ price. Above 1, it gives more than is usual."]
_Verdict = Annotated[Verdict, f"`fair` if price and fair price are within {MARGIN}× of each other."]


class WorthData(model.Identity):
    tv: model.Price
    worth: Annotated[float | None, "The price at which it breaks even against the panel."]
    fair_tv: Annotated[float | None, "What that worth usually costs in its kind. Null if unarmed."]
    ratio: _Ratio


class UnitBalanceData(WorthData):
    verdict: _Verdict
    reason: Annotated[str, "How it compares with the usual unit of its kind, in words."]
    missing: model.Missing


class BalanceLineData(UnitBalanceData):
    """One unit's price against its worth. In a force, the figures are those of one of a line."""

    count: NotRequired[Annotated[int, "How many the force has with these options."]]
    options: NotRequired[Annotated[list[str], "What the force gives it, in words."]]


class UnvaluedLineData(TypedDict):
    """A force's line of a kind that has no worth."""

    id: Annotated[str, "The record's id."]
    kind: Annotated[str, "The kind of record."]
    count: Annotated[int, "How many the force has."]
    tv: Annotated[int | None, "The price of one. Null if it is unknown."]


class ForceBalanceData(TypedDict):
    """A force's judged lines, added up. It is there only if a force is named."""

    id: Annotated[str, "The force's id."]
    name: Annotated[str, "The force's name."]
    tv: model.Price
    judged_tv: Annotated[float, "The share of that price which the judged lines have."]
    worth: Annotated[float, "The sum of their worth."]
    fair_tv: Annotated[float | None, "The sum of their fair prices. Null if none is judged."]
    ratio: _Ratio
    verdict: _Verdict
    left_out: Annotated[list[UnvaluedLineData], "The lines that worth does not cover."]


class BalanceData(TypedDict):
    """Each unit's price against its worth in a fight."""

    force: NotRequired[ForceBalanceData]
    units: Annotated[list[BalanceLineData], "Those whose worth is known."]
    unknown: Annotated[list[BalanceLineData], "Those whose worth needs an unknown figure."]
    correlation: Annotated[float | None, "That of the logarithms of price and fair price."]
    kinds: Annotated[dict[str, float], "The usual worth ÷ price, by kind."]
    panel: Annotated[list[str], "The ids of the units that every other is set against."]
    leaves_out: Annotated[list[str], "The rules that worth does not count, in words."]


def _shown_figure(value: float | None) -> str:
    return "?" if value is None else f"{value:.0f}" if value >= 9.95 else f"{value:.1f}"


def _rounded(value: float | None, places: int) -> float | None:
    return None if value is None else round(value, places)


def _verdict(fair_price: float | None, price: float | None) -> Verdict:
    if fair_price is None or price is None:
        return "unknown"
    if fair_price > price * MARGIN:
        return "bargain"
    return "overpriced" if fair_price * MARGIN < price else "fair"


class UnitBalance(NamedTuple):
    """One unit's price against its worth: as on its card, or as in a `line` of a force."""

    unit: Unit
    worth: Worth
    norm: Norm
    line: ValuedLine | None = None

    @property
    def label(self) -> str:
        return _label(self.line) if self.line else self.unit.id

    @property
    def price(self) -> int | None:
        if self.line:
            return self.line.price
        return self.unit.cost.value if self.unit.cost else None

    @property
    def shown_price(self) -> str:
        return shown(self.line.price, self.line.basis) if self.line else str(self.unit.cost)

    @property
    def fair_price(self) -> float | None:
        """What its worth usually costs in a unit of its kind."""
        if self.worth.value is None or not self.worth.is_armed:
            return None
        return self.worth.value / self.norm.ratio

    @property
    def ratio(self) -> float | None:
        """Fair price ÷ price. Above 1, it gives more for its price than is usual."""
        fair = self.fair_price
        return fair / self.price if fair is not None and self.price else None

    @property
    def shown_worth(self) -> str:
        return _shown_figure(self.worth.value)

    @property
    def shown_fair_price(self) -> str:
        return _shown_figure(self.fair_price) if self.worth.is_armed else "–"

    @property
    def missing_figures(self) -> str:
        own = (
            it._replace(owner="") if (it.owner, it.owner_kind) == (self.unit.id, "") else it
            for it in self.worth.missing
        )
        return in_one_line(own, self.unit.record)

    @property
    def why_unknown(self) -> str:
        if self.worth.value is None:
            return f"Its worth needs {self.missing_figures}."
        if not self.worth.is_armed:
            return "It is unarmed, and worth counts only fighting."
        return f"It is worth {self.shown_worth}, and its price is {self.shown_price}."

    @property
    def verdict(self) -> Verdict:
        return _verdict(self.fair_price, self.price)

    @property
    def reason(self) -> str:
        """Why it has its verdict: how it compares with the usual unit of its kind."""
        worth, norm = self.worth, self.norm
        if worth.value is None:
            return ""
        if not worth.is_armed:
            return self.why_unknown
        if not worth.damage:
            return " ".join(worth.remarks)
        damage, endurance = worth.damage / norm.damage, worth.endurance / norm.endurance
        times = f"{_times(damage)} the damage and {_times(endurance)} the endurance"
        usual_price = norm.worth / norm.ratio
        price = f", at {_times(self.price / usual_price)} the price" if self.price else ""
        return " ".join([f"{times}{price}.", *worth.remarks])

    def data(self) -> UnitBalanceData:
        return {
            **model.identity(self.unit),
            "tv": self.price,
            "worth": _rounded(self.worth.value, 2),
            "fair_tv": _rounded(self.fair_price, 2),
            "ratio": _rounded(self.ratio, 3),
            "verdict": self.verdict,
            "reason": self.reason,
            "missing": list(map(str, self.worth.missing)),
        }

    def line_data(self) -> BalanceLineData:
        if not (line := self.line):
            return cast(BalanceLineData, self.data())
        about, options = model.identity(self.unit), list(line.options)
        return {**about, "count": line.quantity, "options": options, **self.data()}


def _label(line: ValuedLine) -> str:
    count = f"{line.quantity} × " if line.quantity != 1 else ""
    options = f" ({', '.join(line.options)})" if line.options else ""
    return f"{count}{line.unit.id}{options}"


def _times(multiple: float) -> str:
    return f"{multiple:.0f}×" if multiple >= 10 else f"{max(multiple, 0.01):.2g}×"


class ForceBalance(NamedTuple):
    """A force's judged lines, added up."""

    force: Unit
    points: str | None  # what the game calls them
    price: float  # their share of the force's price
    worth: float
    fair_price: float | None  # None if no line is judged
    others: Sequence[ValuedLine]  # of kinds that have no worth

    @property
    def ratio(self) -> float | None:
        return self.fair_price / self.price if self.fair_price is not None and self.price else None

    @property
    def verdict(self) -> Verdict:
        return _verdict(self.fair_price, self.price)

    @property
    def summary(self) -> str:
        costs = f"{self.force.name} costs {self.force.cost} {self.points}"
        if self.fair_price is None:
            return f"{costs}, and none of it is judged."
        ratio = "" if self.ratio is None else f", a ratio of {self.ratio:.2f}"
        verdict = "a bargain" if self.verdict == "bargain" else self.verdict
        return (
            f"{costs}. The lines judged cost {self.price:.0f} and are worth {self.worth:.0f}. "
            f"Their fair {self.points} is {self.fair_price:.0f}{ratio}: {verdict}."
        )

    def data(self) -> ForceBalanceData:
        return {
            "id": self.force.id,
            "name": self.force.name,
            "tv": self.force.cost.value if self.force.cost else None,
            "judged_tv": round(self.price, 2),
            "worth": round(self.worth, 2),
            "fair_tv": _rounded(self.fair_price, 2),
            "ratio": _rounded(self.ratio, 3),
            "verdict": self.verdict,
            "left_out": [
                {"id": it.unit.id, "kind": it.unit.kind, "count": it.quantity, "tv": it.price}
                for it in self.others
            ],
        }


class Balance(NamedTuple):
    catalog: Catalog
    units: Sequence[UnitBalance]
    valuer: Valuer
    total: ForceBalance | None = None  # if they are the lines of a force

    @property
    def kinds(self) -> dict[str, float]:
        """What a point usually buys in each kind that is here, and in the panel's first kind."""
        kinds = [next(iter(self.valuer.panel)).kind, *(it.unit.kind for it in self.units)]
        return {kind: self.valuer.norm(kind).ratio for kind in kinds}

    def with_verdict(self, verdict: Verdict) -> list[UnitBalance]:
        """The units that have it, with the most unfair price first."""
        found = [unit for unit in self.units if unit.verdict == verdict]
        return sorted(found, key=lambda unit: unit.ratio or 0, reverse=verdict != "overpriced")

    @property
    def correlation(self) -> float | None:
        """The correlation between the logarithms of price and fair price."""
        pairs = [(u.price, u.fair_price) for u in self.units if u.price and u.fair_price]
        try:
            return correlation([log(x) for x, _ in pairs], [log(y) for _, y in pairs])
        except StatisticsError:
            return None

    def points(self) -> list[ChartPoint]:
        names, points = Counter(it.unit.name for it in self.units), []
        for it in self.units:
            if it.price is not None and it.fair_price is not None:
                name = it.unit.name if names[it.unit.name] == 1 else it.label
                points.append(ChartPoint(name, it.unit.kind, it.price, it.fair_price, it.unit.id))
        return points

    def data(self) -> BalanceData:
        data: BalanceData = {
            "units": [unit.line_data() for unit in self.units if unit.worth.value is not None],
            "unknown": [unit.line_data() for unit in self.units if unit.worth.value is None],
            "correlation": _rounded(self.correlation, 3),
            "kinds": {kind: round(ratio, 3) for kind, ratio in self.kinds.items()},
            "panel": [unit.id for unit in self.valuer.panel],
            "leaves_out": list(self.valuer.leaves_out),
        }
        return {"force": self.total.data(), **data} if self.total else data

    def report(self) -> Report:
        sections = [self._section(verdict) for verdict in _TITLES if self.with_verdict(verdict)]
        return Report([*sections, *self._not_judged()], self._summary())

    def _section(self, verdict: Judgement) -> ReportSection:
        units, points = self.with_verdict(verdict), self.catalog.game.points or ""
        is_fair = verdict == "fair"
        rows = []
        for it in units:
            ratio = "" if it.ratio is None else f"{it.ratio:.2f}"
            figures = [it.shown_price, it.shown_worth, it.shown_fair_price, ratio]
            link = model.UnitLink(self.catalog, it.unit, it.label)
            rows.append(ReportRow([link, *figures], "" if is_fair else it.reason))
        headings = model.columns(model.UNIT_HEADING, points, "worth", f"fair {points}", "ratio")
        table = ReportTable(headings, rows, note_heading="" if is_fair else _ABOUT_REASONS)
        count = model.Badge(str(len(units)), verdict)
        collapsed = is_fair and len(units) >= _LONG_LIST
        return ReportSection(_TITLES[verdict], [table], verdict, count, collapsed)

    def _not_judged(self) -> list[ReportSection]:
        link = partial(model.UnitLink, self.catalog)
        facts = [(link(it.unit, it.label), it.why_unknown) for it in self.with_verdict("unknown")]
        for line in self.total.others if self.total else ():
            why = f"Worth does not cover {a(line.unit.kind)}."
            facts.append((link(line.unit, _label(line)), why))
        blocks, count = [model.FactList(facts)], model.Badge(str(len(facts)))
        section = ReportSection("Not judged", blocks, "unknown", count, collapsed=True)
        return [section] if facts else []

    def _summary(self) -> ReportSection:
        blocks: list[model.ReportBlock] = [Paragraph(self.total.summary)] if self.total else []
        if not self.units:
            return ReportSection("" if self.total else "No unit here has a worth.", blocks)
        points = self.catalog.game.points
        method = f"its fair {points} is what that worth usually costs there"
        blocks.append(Paragraph(f"Each unit is judged against its own kind: {method}.", "note"))
        (base, usual), *others = self.kinds.items()
        if times := listed(f"{ratio / usual:.1f}× as much in {a(kind)}" for kind, ratio in others):
            buys = f"In this model, a {points} usually buys {times} as in {a(base)}."
            blocks.append(Paragraph(f"{buys} No verdict counts that.", "note"))
        bargains, overpriced, fair = (len(self.with_verdict(verdict)) for verdict in _TITLES)
        tally = f"{counted(bargains, 'bargain')}, {overpriced} overpriced and {fair} fair."
        return ReportSection(tally, [*blocks, self._about_worth()])

    def _about_worth(self) -> ReportSection:
        first, *others = (model.UnitLink(self.catalog, unit) for unit in self.valuer.panel)
        panel: model.RichText = first, *((", ", link) for link in others)
        meaning = f"It is the {self.catalog.game.points} at which a unit breaks even against these:"
        paragraphs = Paragraph((meaning, " ", panel, ".")), Paragraph("It leaves out:")
        blocks = *paragraphs, model.Bullets(self.valuer.leaves_out)
        return ReportSection("Worth is a model of duels", blocks, "model", collapsed=True)


def unit_balance(catalog: Catalog, unit: Unit) -> UnitBalance | None:
    if not (valuer := catalog.valuer) or not (worth := valuer.worth(unit)):
        return None
    return UnitBalance(unit, worth, valuer.norm(unit.kind))


def force_balance(catalog: Catalog, force: Unit) -> Balance:
    """The balance of each line with its options, those of nested forces included."""
    valuer = catalog.valuer
    if not valuer or (lines := valuer.lines(force)) is None:
        message = f"`{force.id}` is {a(force.kind)}, and a force is needed here."
        hint = "Name a force. With none, every unit is judged."
        raise DiagnosticError("no-cost", message, hint=hint)
    valued = ((line, line.worth) for line in lines if line.worth)
    units = [UnitBalance(it.unit, worth, valuer.norm(it.unit.kind), it) for it, worth in valued]
    judged = [(it, it.line.quantity) for it in units if it.line and it.verdict != "unknown"]
    price: float = sum((it.price or 0) * times for it, times in judged)
    # A force or formation with a price of its own may cost less than its lines do.
    force_price = force.cost.value if force.cost else None
    if price and force_price is not None and all(line.price is not None for line in lines):
        price *= force_price / sum((line.price or 0) * line.quantity for line in lines)
    worth = sum((it.worth.value or 0) * times for it, times in judged)
    fair_price = sum((it.fair_price or 0) * times for it, times in judged) if judged else None
    others = [line for line in lines if not line.worth]
    total = ForceBalance(force, catalog.game.points, price, worth, fair_price, others)
    return Balance(catalog, units, valuer, total)


def balance(workspace: Workspace, whole_library: bool, progress: Progress) -> Balance:
    for catalog in workspace.catalogs_or_default:
        if valuer := catalog.valuer:
            units, found = catalog.units_to_review(whole_library), []
            for done, unit in enumerate(units, 1):
                found.append(unit_balance(catalog, unit))
                progress("Working out worth", done, len(units))
            return Balance(catalog, [unit for unit in found if unit], valuer)
    message = "The project's games have no points, so there is nothing to balance."
    raise DiagnosticError("no-cost", message)
