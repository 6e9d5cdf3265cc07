"""A chart of odds: one bar a row, split by outcome."""

from gkdsl.model.odds import Odds
from gkdsl.typeset.typesetter import typesetter

# From a miss to the worst outcome, each darker than the last.
_COLORS = ("#e4e1d8", "#b7c3cb", "#eab54e", "#c4552b", "#5e1a16")


def plot(odds: Odds, kind: str) -> bytes:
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
    }
    with typesetter() as setter:
        if kind == "pdf":
            return setter.pdf("plot", data)
        return setter.pages("plot", data, "png" if kind == "png" else "svg")[0]
