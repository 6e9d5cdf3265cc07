"""Parts that the sheets of scenarios and campaigns share."""

from collections.abc import Iterable, Sequence

from gkdsl.model.card import ASSUMED, Grid, Heading, Prose, Stat

KEY = Stat(ASSUMED, "marks our own reading, where the book gives no single answer.")


def table(headings: str, rows: Sequence[Sequence[str]], title: str = "") -> Grid:
    """The headings are parted by `|`. A `<` marks a column of words."""
    labels = headings.split("|")
    found = (Heading(h.lstrip("<"), wide=h[:1] == "<", strong=not n) for n, h in enumerate(labels))
    return Grid(list(found), rows, title)


def paragraphs(said: Iterable[Stat], title: str = "") -> list[Prose]:
    """Without those that are empty, and nothing if all are."""
    kept = [one for one in said if one.value]
    return [Prose(kept, title)] if kept else []
