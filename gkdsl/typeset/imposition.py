"""Where cards go on the paper. Lengths are in mm, from the top left of the page."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.layout import PAPERS, Layout
from gkdsl.typeset.finishing import Trim

_ROOM_FOR_A_RULER = 4.0

T = TypeVar("T")


class PageGrid(NamedTuple):
    page: tuple[float, float]
    cut: tuple[float, float]  # a card as it is cut out: both sides, if it is to be folded
    space: float  # from one cut to the next
    columns: int
    rows: int

    @property
    def holds(self) -> int:
        return self.columns * self.rows

    def corner(self, place: int) -> tuple[float, float]:
        """The grid is centred, so that it is in the same place on both sides of the paper."""
        steps = [side + self.space for side in self.cut]
        left = (self.page[0] - self.columns * steps[0] + self.space) / 2
        top = (self.page[1] - self.rows * steps[1] + self.space) / 2
        row, column = divmod(place, self.columns)
        return left + column * steps[0], top + row * steps[1]


def grid_for(size: tuple[float, float], layout: Layout, folded: bool = False) -> PageGrid:
    """The paper is turned whichever way holds more."""
    cut = (size[0], size[1] * (2 if folded else 1))
    upright, space = PAPERS[layout.paper], 2 * layout.bleed + layout.gap
    grids = []
    for page in (upright, upright[::-1]):
        columns, rows = (
            max(0, int((room - 2 * layout.margin + layout.gap) / (side + space) + 1e-9))
            for room, side in zip(page, cut, strict=True)
        )
        grids.append(PageGrid((page[0], page[1]), cut, space, columns, rows))
    best = max(grids, key=lambda grid: grid.holds)
    if not best.holds:
        what = f"{'A folded card' if folded else 'A card'} of {cut[0]:g} × {cut[1]:g} mm"
        hint = (
            "Cards are never scaled. Choose a smaller card, larger paper, or less bleed or margin."
        )
        raise DiagnosticError(
            "bad-layout", f"{what} does not fit on {layout.paper.title()}.", hint=hint
        )
    return best


def sides(fronts: Sequence[T], backs: Sequence[T]) -> list[tuple[T, T | None]]:
    """One unit's pages as pieces of card. Backs that outnumber the fronts take both sides."""
    spare = backs[len(fronts) :]
    pairs = [*zip(fronts, [*backs, *[None] * len(fronts)], strict=False)]
    return [*pairs, *zip(spare[::2], [*spare[1::2], None], strict=False)]


def pages(
    cards: Sequence[tuple[Any, Any]], grid: PageGrid, layout: Layout, folded: bool = False
) -> Iterator[dict[str, Any]]:
    """What `sheets.typ` takes for each page. A card is its front and its back, or None."""
    for start in range(0, len(cards), grid.holds):
        here = [(grid.corner(n), *card) for n, card in enumerate(cards[start : start + grid.holds])]
        page = {"size": grid.page, "corner": grid.corner(0), "cut": grid.cut, "folded": folded}
        page |= {"cuts": [], "ruler": False}
        placed = [{"at": at, "face": front, "turned": False} for at, front, _ in here]
        if folded:
            placed += [
                {"at": (x, y + grid.cut[1] / 2), "face": back, "turned": True}
                for (x, y), _, back in here
                if back
            ]
        cuts = [at for at, _, _ in here]
        has_ruler = layout.ruler and cuts[0][1] - layout.bleed >= _ROOM_FOR_A_RULER
        yield {**page, "placed": placed, "cuts": cuts, "ruler": has_ruler}
        if layout.duplex.endswith("edge"):
            backs = [_behind(at, back, grid, layout) for at, _, back in here if back]
            yield {**page, "placed": backs}


def trim(page: dict[str, Any], layout: Layout) -> Trim:
    """Around all the places for cards on one of `pages`, so a front's and its back's agree."""
    (width, height), (left, top) = page["size"], page["corner"]
    return Trim((left, top, width - left, height - top), layout.bleed)


def _behind(at: tuple[float, float], back: Any, grid: PageGrid, layout: Layout) -> dict[str, Any]:
    """A back is upright when its card is turned over from left to right."""
    (x, y), (width, height) = at, grid.page
    like_a_book = (layout.duplex == "long-edge") == (height > width)
    x, y = (width - x - grid.cut[0], y) if like_a_book else (x, height - y - grid.cut[1])
    place = (x + layout.offset[0], y + layout.offset[1])
    return {"at": place, "face": back, "turned": not like_a_book}
