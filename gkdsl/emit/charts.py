"""A chart is a template with its data. Here are those of `odds` and `balance`."""

from collections.abc import Mapping, Sequence
from math import log10
from typing import TYPE_CHECKING, Any, NamedTuple

from gkdsl.model.combat import ChartPoint, Odds
from gkdsl.model.diagnostic import Problems

if TYPE_CHECKING:
    from gkdsl.typeset.typesetter import Typesetter

# From a miss to the worst outcome, each darker than the last.
_COLORS = ("#e4e1d8", "#b7c3cb", "#eab54e", "#c4552b", "#5e1a16")
_TICKS = [step * 10**power for power in range(13) for step in (1, 2, 5)]


class Chart(NamedTuple):
    template: str
    data: Mapping[str, Any]

    def render(self, kind: str, problems: Problems) -> bytes:
        from gkdsl.typeset.fonts import check_glyphs
        from gkdsl.typeset.typesetter import typesetter

        check_glyphs([(self.data, "")], None, problems)
        with typesetter() as setter:
            return self.draw(kind, setter)

    def draw(self, kind: str, setter: "Typesetter") -> bytes:
        data = {**self.data, "has_pages": kind == "pdf"}
        if kind == "pdf":
            return setter.pdf(self.template, data)
        return setter.pages(self.template, data, "png" if kind == "png" else "svg")[0]


def odds_chart(odds: Odds) -> Chart:
    worst = _COLORS[len(_COLORS) - len(odds.outcomes) + 1 :]
    data = {
        "title": odds.title,
        "notes": odds.footnotes(),
        "outcomes": [odds.heading(name) for name in odds.outcomes],
        "colors": [_COLORS[0], *worst],
        "rows": [
            {"labels": labels, "chances": [float(row[name]) for name in odds.outcomes]}
            for labels, row in zip(odds.labels(), odds.rows, strict=True)
        ],
        "turns": list(odds.turns),
    }
    return Chart("odds_chart", data)


def balance_chart(points: Sequence[ChartPoint], margin: float) -> Chart:
    """Price against fair price, on equal logarithmic axes. Anything under 1 sits on the edge."""
    figures = [max(1, figure) for p in points for figure in (p.price, p.fair_price)] or [10]
    low = max(tick for tick in _TICKS if tick <= max(1, min(figures) / margin))
    high = min(tick for tick in _TICKS if tick >= max(figures) * 1.2)

    def position(figure: float) -> float:
        return log10(max(figure, low) / low) / log10(high / low)

    def plotted(point: ChartPoint) -> dict[str, Any]:
        x, y = position(point.price), position(point.fair_price)
        return {"name": point.name, "kind": point.kind, "id": point.id, "x": x, "y": y}

    data = {
        "ticks": [(str(tick), position(tick)) for tick in _TICKS if low <= tick <= high],
        "margin": margin,
        "band": position(low * margin),
        "kinds": list(dict.fromkeys(point.kind for point in points)),
        # The furthest out come first, and so get the room for their names.
        "points": sorted(map(plotted, points), key=lambda point: -abs(point["y"] - point["x"])),
    }
    return Chart("balance_chart", data)
