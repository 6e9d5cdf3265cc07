"""Where cards go on the paper. Lengths are in mm, from the top left of the page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.layout import PAPER_SIZES, Layout
from gkdsl.typeset.card_sides import PdfPage

_ROOM_FOR_A_RULER = 4.0

T = TypeVar("T")
_Pair = tuple[float, float]


class Placement(NamedTuple):
    position: _Pair
    face: PdfPage
    upside_down: bool = False


class CardPage(NamedTuple):
    """A page of cards, for `document.typ`."""

    size: _Pair
    corner: _Pair  # of the grid
    cut: _Pair
    folded: bool
    placed: Sequence[Placement] = ()
    cuts: Sequence[_Pair] = ()  # the corner of each card that gets crop marks
    ruler: bool = False


class PageGrid(NamedTuple):
    page: _Pair
    cut: _Pair  # a card as it is cut out: both sides, if it is to be folded
    space: float  # from one cut to the next
    columns: int
    rows: int

    @property
    def capacity(self) -> int:
        return self.columns * self.rows

    def corner(self, place: int) -> _Pair:
        """A card's top left. The grid is centred, so it matches on both sides of the paper."""
        steps = [side + self.space for side in self.cut]
        left = (self.page[0] - self.columns * steps[0] + self.space) / 2
        top = (self.page[1] - self.rows * steps[1] + self.space) / 2
        row, column = divmod(place, self.columns)
        return left + column * steps[0], top + row * steps[1]


def grid_for(size: _Pair, layout: Layout, folded: bool = False) -> PageGrid:
    """The grid for cards of a size, with the paper turned whichever way holds more."""
    cut = (size[0], size[1] * (2 if folded else 1))
    upright, space = PAPER_SIZES[layout.paper], 2 * layout.bleed + layout.gap
    grids = []
    for page in (upright, upright[::-1]):
        columns, rows = (
            max(0, int((room - 2 * layout.margin + layout.gap) / (side + space) + 1e-9))
            for room, side in zip(page, cut, strict=True)
        )
        grids.append(PageGrid((page[0], page[1]), cut, space, columns, rows))
    best = max(grids, key=lambda grid: grid.capacity)
    if not best.capacity:
        what = f"{'A folded card' if folded else 'A card'} of {cut[0]:g} × {cut[1]:g} mm"
        hint = "Choose a smaller card, larger paper, or less bleed or margin."
        message = f"{what} does not fit on {layout.paper.title()}."
        raise DiagnosticError("bad-layout", message, hint=("Cards are never scaled.", hint))
    return best


def pair_sides(fronts: Sequence[T], backs: Sequence[T]) -> list[tuple[T, T | None]]:
    """One unit's pages as two-sided cards. Backs that outnumber the fronts take both sides."""
    spare = backs[len(fronts) :]
    pairs = [*zip(fronts, [*backs, *[None] * len(fronts)], strict=False)]
    return [*pairs, *zip(spare[::2], [*spare[1::2], None], strict=False)]


def pages(
    cards: Sequence[tuple[PdfPage, PdfPage | None]], size: _Pair, layout: Layout, fold: bool = False
) -> Iterator[CardPage]:
    """The pages for these fronts and backs, which are all of one size."""
    grid = grid_for(size, layout, fold)
    empty = CardPage(grid.page, grid.corner(0), grid.cut, fold)
    has_ruler = layout.ruler and empty.corner[1] - layout.bleed >= _ROOM_FOR_A_RULER
    for start in range(0, len(cards), grid.capacity):
        on_this_page = cards[start : start + grid.capacity]
        here = [(grid.corner(place), *card) for place, card in enumerate(on_this_page)]
        placed = [Placement(at, front) for at, front, _ in here]
        backs = [(at, back) for at, _, back in here if back]
        if fold:
            placed += [Placement((x, y + grid.cut[1] / 2), back, True) for (x, y), back in backs]
        yield empty._replace(placed=placed, cuts=[at for at, _, _ in here], ruler=has_ruler)
        if layout.is_two_sided:
            yield empty._replace(placed=[_behind(at, back, grid, layout) for at, back in backs])


def _behind(at: _Pair, back: PdfPage, grid: PageGrid, layout: Layout) -> Placement:
    """Places a back so that it is upright when its card is turned over from left to right."""
    (x, y), (width, height) = at, grid.page
    like_a_book = (layout.duplex == "long-edge") == (height > width)
    x, y = (width - x - grid.cut[0], y) if like_a_book else (x, height - y - grid.cut[1])
    return Placement((x + layout.offset[0], y + layout.offset[1]), back, not like_a_book)
