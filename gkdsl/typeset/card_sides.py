"""Sets each side of a card as a page: tightened until it fits, or else continued on more pages."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, islice, pairwise
from typing import Any, NamedTuple, TypeVar

from gkdsl.model.card import Card, Piece
from gkdsl.model.layout import Layout
from gkdsl.typeset.fitting import Fit, blocks_for, fits_of, heading_size, split_at_tracks
from gkdsl.typeset.page_style import page_style
from gkdsl.typeset.typesetter import TemplateData, Typesetter, as_json

# Typst keeps its last ten documents in memory, so a large deck is set a few cards at a time.
# More would be no quicker, and 2,000 cards would need more memory.
_BATCH = 32
# Typst hashes all that each function is given, so it gets nothing that it does not print.
_UNPRINTED = {"key", "row_keys", "source_notes", "type", "bursts", "line", "written"}

T = TypeVar("T")
OnProgress = Callable[[int], None]  # is given the number of faces that are done
Tile = dict[str, Any]  # one page of a face, as `tiles.typ` takes it


class Face(NamedTuple):
    """One side of a card or a piece."""

    part: Card | Piece  # a card's `blocks` are this side's
    image: str = ""  # a file that the typesetter has
    is_back: bool = False


class _PreparedFace(NamedTuple):
    """A face as `faces.typ` takes it."""

    content: Tile
    fits: Iterator[tuple[Fit, Tile]]  # to try in order, each with its content; a piece has none


class PdfPage(NamedTuple):
    file: str  # one that the typesetter has
    number: int


class TileSheet(NamedTuple):
    """A picture that has faces of one size in rows and columns."""

    size: tuple[float, float]  # of a face, in mm
    columns: int
    rows: int
    ppi: float
    fill: str  # the colour of an empty cell


def face(part: Card | Piece, setter: Typesetter, back: bool = False) -> Face:
    if isinstance(part, Piece):
        return Face(part)
    side = part._replace(blocks=part.back if back else part.blocks, back=(), image=b"")
    if back or part.image:
        side = side._replace(silhouette="")
    return Face(side, "" if back else setter.add_picture(part.image), back)


def as_pngs(
    faces: Sequence[Face], layout: Layout, setter: Typesetter, ppi: float, done: OnProgress
) -> Iterator[list[bytes]]:
    """Each face's pages, as PNGs."""
    draw = partial(setter.pages, "faces", kind="png", ppi=ppi)
    return _by_face(_batches(faces, layout, setter, draw, done))


def as_svgs(
    faces: Sequence[Face], layout: Layout, setter: Typesetter, done: OnProgress = lambda _: None
) -> Iterator[list[bytes]]:
    """Each face's pages, as SVGs."""
    draw = partial(setter.pages, "faces", kind="svg")
    return _by_face(_batches(faces, layout, setter, draw, done))


class PdfFaces:
    """Faces as pages for another template to place. Typst sets them while more are being added."""

    def __init__(self, layout: Layout, setter: Typesetter) -> None:
        self._layout, self._setter = layout, setter
        self._numbers: list[int] = []  # of each face, among those that differ
        self._distinct: dict[Hashable, int] = {}
        self._waiting: list[_PreparedFace] = []
        self._started: list[Callable[[], tuple[bytes, list[int]]]] = []

    def __len__(self) -> int:
        return len(self._numbers)

    def add(self, one: Face) -> None:
        if not self._numbers:
            # Typst reads its templates while the rest of the first batch is being made.
            self._setter.workers.start(partial(self._setter.pdf, "faces", _data([], self._layout)))
        # An army has many equal counters, which share a page.
        key = one.part._replace(id="") if isinstance(one.part, Piece) else len(self)
        if key not in self._distinct:
            self._distinct[key] = len(self._distinct)
            self._waiting.append(_prepared(one, self._layout))
        self._numbers.append(self._distinct[key])
        if len(self._waiting) == _BATCH:
            self.flush()

    def flush(self) -> None:
        """Starts on the faces that are waiting."""
        if not self._waiting:
            return
        draw = partial(self._setter.pdf, "faces")
        work = partial(_fit_and_draw, self._waiting, self._layout, self._setter, draw)
        self._started.append(self._setter.workers.start(work))
        self._waiting = []

    def pages(self, done: OnProgress) -> list[list[PdfPage]]:
        """Each face's pages, once all have been added."""
        self.flush()
        found: list[list[PdfPage]] = []
        for number, result in enumerate(self._started):
            pdf, counts = result()
            file = self._setter.add(f"faces-{number}.pdf", pdf)
            found += _by_face([([PdfPage(file, n + 1) for n in range(sum(counts))], counts)])
            done(len(found) * len(self) // len(self._distinct))
        return [found[number] for number in self._numbers]


def as_tiles(
    faces: Sequence[Face], layout: Layout, setter: Typesetter, sheet: TileSheet, done: OnProgress
) -> Iterator[list[Tile]]:
    """Each face's pages, for `tiled` to place."""

    def tiles(one: Tile) -> list[Tile]:
        if one.get("pages", 1) == 1:
            return [one]
        # Only pages can break a face, so these are drawn first and placed as pictures.
        pages = setter.pages("faces", _data([one | {"first": 1}], layout), "png", sheet.ppi)
        return [{"drawn": setter.add_picture(page)} for page in pages]

    def draw(data: TemplateData) -> list[Tile]:
        return [tile for one in data["faces"] for tile in tiles(one)]

    return _by_face(_batches(faces, layout, setter, draw, done))


def tiled(
    tiles: Sequence[Tile | None], layout: Layout, setter: Typesetter, sheet: TileSheet
) -> bytes:
    """A PNG of these tiles, along the rows. Each cell is a whole number of pixels."""
    cell = [round(side / 25.4 * sheet.ppi) * 72 / sheet.ppi for side in sheet.size]
    data = _data(tiles, layout) | {"sheet": sheet._asdict() | {"cell": cell}}
    [png] = setter.pages("faces", data, "png", sheet.ppi)
    return png


def _data(faces: Sequence[object], layout: Layout) -> dict[str, object]:
    """The data for `faces.typ`."""
    return {
        "card": layout.card,
        "bleed": layout.bleed,
        **page_style(layout),
        "heading_size": heading_size(layout),
        "faces": faces,
        "sheet": None,
    }


def _by_face(batches: Iterable[tuple[list[T], list[int]]]) -> Iterator[list[T]]:
    for pages, counts in batches:
        assert len(pages) == sum(counts)
        remaining = iter(pages)
        yield from (list(islice(remaining, count)) for count in counts)


def _batches(
    faces: Sequence[Face],
    layout: Layout,
    setter: Typesetter,
    draw: Callable[[TemplateData], T],
    done: OnProgress,
) -> Iterator[tuple[T, list[int]]]:
    """What `draw` makes of each batch, and how many pages each of its faces has."""
    starts = range(0, len(faces), _BATCH)
    work = partial(_fit_and_draw, layout=layout, setter=setter, draw=draw)
    batches = ([_prepared(one, layout) for one in faces[n : n + _BATCH]] for n in starts)
    drawn = setter.workers.map(work, batches)
    for start, batch in zip(starts, drawn, strict=True):
        yield batch
        done(min(start + _BATCH, len(faces)))


def _fit_and_draw(
    faces: Sequence[_PreparedFace],
    layout: Layout,
    setter: Typesetter,
    draw: Callable[[TemplateData], T],
) -> tuple[T, list[int]]:
    # Drawn straight after fitting, while Typst still remembers the layout.
    data, counts = _fit_batch(faces, layout, setter)
    return draw(data), counts


def _rank(fit: Fit, pages: int) -> tuple[float, ...]:
    """Smaller type, or leaving things out, is kept only if it saves a card."""
    return fit.one_page and pages > 1, pages, -fit.font_size, fit.compact, fit.plain


def _fitted(one: Face, fit: Fit) -> Tile:
    """A card's side for `faces.typ`, as if it had one page."""
    assert isinstance(one.part, Card)
    blocks, tracks = (
        [as_json(block, _UNPRINTED) | {"type": type(block).__name__} for block in some]
        for some in split_at_tracks(blocks_for(one.part, fit))
    )
    return {
        **as_json(one.part._replace(blocks=()), _UNPRINTED),
        **as_json(fit),
        **{"type": "Card", "image": one.image, "is_back": one.is_back, "first": 0, "pages": 1},
        **{"blocks": blocks, "tracks": tracks},
    }


def _prepared(one: Face, layout: Layout) -> _PreparedFace:
    """The first fit is worked out now, so that Typst's threads need not stop for it."""
    if isinstance(one.part, Piece):
        return _PreparedFace(as_json(one.part), iter(()))
    fits = ((fit, _fitted(one, fit)) for fit in fits_of(one.part, bool(one.image), layout))
    fit, content = next(fits)
    return _PreparedFace(content, chain([(fit, content)], fits))


def _fit_batch(
    faces: Sequence[_PreparedFace], layout: Layout, setter: Typesetter
) -> tuple[TemplateData, list[int]]:
    """The data for `faces.typ`, with each face's best fit, and how many pages each then has."""
    contents, counts = [one.content for one in faces], [1] * len(faces)
    untried = {n: one.fits for n, one in enumerate(faces)}
    best: dict[int, Fit] = {}
    while trial := {n: found for n, fits in untried.items() if (found := next(fits, None))}:
        tried = _data([content for _fit, content in trial.values()], layout)
        ends = pairwise([0, *setter.pages_with_label("face-end", "faces", tried)])
        for (n, (fit, content)), (before, end) in zip(trial.items(), ends, strict=True):
            if n not in best or _rank(fit, end - before) < _rank(best[n], counts[n]):
                best[n], contents[n], counts[n] = fit, content, end - before
        untried = {n: fits for n, fits in untried.items() if counts[n] > 1}
    for n, first in enumerate(accumulate(counts[:-1], initial=1)):
        # A face of one page stays exactly as it was tried, so that Typst reuses its layout.
        if counts[n] > 1:
            contents[n] = contents[n] | {"first": first, "pages": counts[n]}
    return _data(contents, layout), counts
