"""The ways to set a card's side, chosen by estimate. Typst then tries them in order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from math import ceil
from typing import Any, NamedTuple

from gkdsl.model.card import (
    Arcs,
    Block,
    Card,
    Facts,
    Grid,
    Panels,
    Prose,
    Run,
    Stat,
    Track,
    Tracks,
)
from gkdsl.model.layout import CARD_SIZES, Layout

# Font sizes in points, on an index card. Other cards have them in proportion.
_BODY_SIZE, _HEADING_SIZE = 7.5, 7.6
_MIN_USUAL_SIZE, _MIN_CROWDED_SIZE = 6.4, 6.0
_SHRINK_FACTOR = 0.93
# Each step of roominess makes a side's content about this much taller.
_ROOMINESS_STEP, _MAX_ROOMINESS = 0.13, 3
_MM_PER_POINT = 25.4 / 72
# A fit whose estimate is over this share of the room is tried last. The estimates for a side
# that is mostly tracks are the closest.
_LIKELY, _LIKELY_WITH_TRACKS = 1.15, 1.005
# In ems: a silhouette's least and greatest height in a band of its own, and its least width.
_BAND, _TALLEST, _NARROWEST = 4.6, 10, 7
_LOWEST = 2.8  # if it cannot go beside the table
_LETTER, _BOLD, _LABEL = 0.4, 0.46, 0.46  # the usual width of a letter
_VIEW_BOX = re.compile(r'viewBox="\S+ \S+ (\S+) (\S+)"')


class Silhouette(NamedTuple):
    """A silhouette in its place: beside the blocks from `start` to `end`."""

    svg: str
    start: int
    end: int
    width: float  # mm
    height: float
    has_arcs: bool  # under it


_Placed = tuple[Silhouette | None, float]  # with the height that it adds, in ems


class Fit(NamedTuple):
    """How tightly a side is set."""

    font_size: float
    roominess: int = 0  # more space between lines, and larger boxes
    compact: bool = False  # without the arcs' diagrams or the notes on tracks
    silhouette: Silhouette | None = None
    plain: bool = False  # with no figures in the tracks' boxes
    one_page: bool = False  # of no use if it needs more. Its tables are then quicker to set.


def _scale(layout: Layout) -> float:
    (width, height), (usual_width, usual_height) = layout.card, CARD_SIZES["index"]
    return min(2, width / usual_width, height / usual_height)


def heading_size(layout: Layout) -> float:
    return max(_HEADING_SIZE * _scale(layout), _MIN_USUAL_SIZE)


def fits_of(side: Card, has_image: bool, layout: Layout) -> Iterator[Fit]:
    """Those that may fit on one card, from the roomiest, and then those that can run on to more."""
    sizes = [round(max(_BODY_SIZE * _scale(layout), _MIN_USUAL_SIZE), 1)]
    while sizes[-1] > _MIN_CROWDED_SIZE:
        size = sizes[-1] * _SHRINK_FACTOR
        sizes.append(round(size, 1) if size > _MIN_CROWDED_SIZE + 0.2 else _MIN_CROWDED_SIZE)
    is_likely = False
    for size in sizes:
        roomiest = _MAX_ROOMINESS if size == sizes[0] and not has_image else 0
        for fit in _likely_fits(size, side, layout, roomiest):
            is_likely = True
            yield fit._replace(one_page=True)
    # The estimate may be a little out, but not by several sizes.
    last_chance = [] if is_likely else sizes[-2:]
    yield from map(Fit, last_chance)
    if has_image or any(isinstance(block, Arcs | Tracks) for block in side.blocks):
        yield Fit(sizes[-1], compact=True)
    if any(track.gauges for track in _tracks(side.blocks)):
        yield Fit(sizes[-1], compact=True, plain=True)
    yield from (Fit(size) for size in sizes if size not in last_chance)


def _likely_fits(size: float, side: Card, layout: Layout, roomiest: int) -> list[Fit]:
    em = size * _MM_PER_POINT
    width = (layout.card[0] - 6) / em
    room = (layout.card[1] - 9 - 2.5 * heading_size(layout) * _MM_PER_POINT) / em
    has_tracks = any(isinstance(block, Tracks) and block.lined for block in side.blocks)
    used, limit = _height(side.blocks, width, em), _LIKELY_WITH_TRACKS if has_tracks else _LIKELY
    if used > limit * room:
        return []
    picture, taller = None, 0.0
    if side.silhouette and layout.silhouettes:
        picture, taller = _place_silhouette(side, width, room - used, em)
    spare = room - used - taller - min(_ammunition(side.blocks), 4)
    most = max(0, min(roomiest, int(spare / max(used, 1) / _ROOMINESS_STEP)))
    fits = [Fit(size, step, silhouette=picture) for step in range(most, 0, -1)]
    if picture and used + taller <= limit * room:
        fits.append(Fit(size, silhouette=picture))
    return [*fits, Fit(size)]


def _tracks(blocks: Sequence[Block]) -> Iterator[Track]:
    return (track for block in blocks if isinstance(block, Tracks) for track in block.tracks)


def split_at_tracks(blocks: Sequence[Block]) -> tuple[Sequence[Block], Sequence[Block]]:
    """The main blocks, and those from the first tracks on, which stand at the foot of the card."""
    main = list(takewhile(lambda one: not isinstance(one, Tracks) or one.roll, blocks))
    return main, blocks[len(main) :]


def blocks_for(side: Card, fit: Fit) -> list[Block]:
    """A side's blocks, less what this fit leaves out."""

    def plain(track: Track) -> Track:
        return track._replace(gauges=(), runs=[run._replace(gauges=()) for run in track.runs])

    return [
        one._replace(tracks=[*map(plain, one.tracks)])
        if fit.plain and isinstance(one, Tracks)
        else one
        for one in side.blocks
        if not (fit.compact and isinstance(one, Arcs))
    ]


def _ammunition(blocks: Sequence[Block]) -> float:
    """The height that more rows of single shots could use."""
    supplies = (one.supply for one in _tracks(blocks) if one.supply and one.supply.each == 1)
    return sum(1.2 * (((supply.rounds or 60) - 1) // 24) for supply in supplies)


def _place_silhouette(side: Card, width: float, spare: float, em: float) -> _Placed:
    """Its place, beside the last words or else the table."""
    box = _VIEW_BOX.search(side.silhouette)
    assert box
    aspect = float(box[1]) / float(box[2])
    main, _foot = split_at_tracks(side.blocks)

    def placed(
        start: int, end: int, before: float, wide: float, tall: float, arcs: float
    ) -> _Placed:
        """`before` is the height of those blocks without it."""
        blocks, tall = main[start:end], min(tall, wide / aspect)
        wide = wide if arcs else tall * aspect
        words = [one for one in blocks if not (arcs and isinstance(one, Arcs))]
        after = max(_height(words, width - wide - 2.5 / em, em), 0.5 + tall + arcs)
        size = round(wide * em, 1), round(tall * em, 1)
        found = Silhouette(side.silhouette, start, end, *size, bool(arcs))
        return found, after - before

    def words_in(blocks: Iterable[Block]) -> int:
        return len(list(takewhile(lambda one: isinstance(one, Prose | Arcs), blocks)))

    start = len(main) - words_in(reversed(main))
    before = _height(main[start:], width, em)
    band = spare + before - 0.7 - min(_ammunition(side.blocks), 2.4)
    tables = [(n, one) for n, one in enumerate(main) if isinstance(one, Grid)]
    wide = min(width - _columns(tables[0][1]).least_width - 1, 0.3 * width) if tables else 0
    if band >= (_BAND if wide >= _NARROWEST else _LOWEST):
        tall = min(band, _TALLEST, max(_BAND, 0.85 * band))
        return placed(start, len(main), before, width / 2, tall, 0)
    if wide < _NARROWEST:
        return None, 0
    start = tables[0][0]
    end = start + 1 + words_in(main[start + 1 :])
    diagrams = sum(len(one.arcs) for one in main[start:end] if isinstance(one, Arcs))
    before = _height(main[start:end], width, em)
    # The arcs go under it, and so make it smaller, only if that saves a line or the card needs it.
    sides = 0, 2.4 * ceil(diagrams * 4.35 / wide)
    beside, under = (
        placed(start, end, before, wide, max(4.2, before - 0.5 - arcs), arcs) for arcs in sides
    )
    return under if beside[1] - under[1] > (1.3 if beside[1] + 1.2 <= spare else 0.05) else beside


class _Columns(NamedTuple):
    figures: float  # the width of all that are not words, in ems
    shares: list[float]  # of the room that is left, for each column of words
    words: list[list[float]]  # the width of each of those columns' cells

    @property
    def least_width(self) -> float:
        """With no smaller type."""
        return self.figures + 6.5 * len(self.shares)

    def wrapped_lines(self, width: float) -> int:
        """How many lines the rows gain where their words wrap."""
        room = max(width, self.least_width) - self.figures
        lines = (
            [cell // (room * share - 0.6) for cell in cells]
            for cells, share in zip(self.words, self.shares, strict=True)
        )
        return int(sum(map(max, zip(*lines, strict=True))))


def _columns(table: Grid) -> _Columns:
    return _measured_columns(*zip(table.headings, *table.rows, strict=True))


@lru_cache(maxsize=32)  # a table is tried in many widths
def _measured_columns(*columns: tuple[Any, ...]) -> _Columns:
    figures, shares, words = 0.0, [], []
    for heading, *cells in columns:
        longest = max(map(len, cells), default=0)
        if heading.wide:
            shares.append(6 + min(45, max(15 if heading.strong else 10, longest)))
            words.append([(_BOLD if heading.strong else _LETTER) * len(cell) for cell in cells])
        else:
            figures += 0.6 + max(1.35, 0.5 * len(heading.label), 0.57 * longest)
    return _Columns(figures, [share / sum(shares) for share in shares], words)


def _height(blocks: Sequence[Block], width: float, em: float) -> float:
    small = max(0.8, _MIN_CROWDED_SIZE * _MM_PER_POINT / em)
    height, own, before = 0.0, 0.0, None
    for block in blocks:
        above, own = own, estimate_height(block, width, small)
        diagrams = len(block.arcs) * (2 + 2.9 * small) if isinstance(block, Arcs) else width
        if diagrams < width / 2 and isinstance(before, Prose):
            height += max(own, estimate_height(before, width - diagrams - 0.8)) - above
        else:
            height += 0.5 + own
        before = block
    return height


def _boxes_width(part: Track | Run, small: float) -> float:
    figures = [len(value) for gauge in part.gauges for value in gauge.values[: part.boxes]]
    box = max(1.14, small * (0.35 + 0.49 * max(figures))) if figures else 1.19
    return small * (_LABEL * len(part.label) + 0.4) + box * part.boxes


def _stat_width(stat: Stat) -> float:
    return 0.4 * (len(stat.label) + len(stat.value)) + 0.5


def estimate_height(block: Block, card_width: float, small: float = 0.8) -> float:
    """The height of a block. All lengths are in ems, and `small` is the size of small print."""
    match block:
        case Prose():
            return (
                1.2 * sum([ceil(_stat_width(one) / card_width) for one in block.paragraphs]) - 0.5
            )
        case Panels():
            return 3.75 * ceil(sum([3.3 * len(one.stats) for one in block.panels]) / card_width)
        case Facts():
            return 1.25 * ceil(sum(map(_stat_width, block.facts)) / card_width) - 0.55
        case Grid():
            if card_width < 2.6 * len(block.headings):  # each row's words go above its figures
                return 1.1 + 2.5 * len(block.rows)
            return (
                0.45
                + 0.8 * small
                + 1.28 * len(block.rows)
                + 1.17 * _columns(block).wrapped_lines(card_width)
            )
        case Tracks(roll=True):
            return 1.6 * ceil(len(block.tracks) / max(1, min(3, card_width // 15)))
        case Tracks(lined=True):
            return small - 0.1 + 1.39 * len(block.tracks)
        case Tracks():
            return _run_on_height(block.tracks, card_width, small) + (0.9 if block.note else 0)
        case Arcs():
            return 2
    return 0.7


def _run_on_height(tracks: Sequence[Track], width: float, small: float) -> float:
    step = max(1.14, 1.33 * small)
    ladders = [3.9 * small + step * (one.lead + one.boxes) for one in tracks if len(one.gauges) > 1]
    below = 3.2 * small * sum(ceil(ladder / width) for ladder in ladders)
    is_beside = bool(ladders) and width - ladders[0] > 19 * small
    room = width - ladders[0] - 0.8 if is_beside else width
    lines, filled = 1, 0.0
    for track in (one for one in tracks if len(one.gauges) <= 1):
        own = _boxes_width(track, small) + sum(_boxes_width(run, small) for run in track.runs)
        own += 26 * bool(track.supply)
        if filled and filled + own > room:
            lines, filled = lines + 1, 0
        lines, filled = lines + int(own // room), filled + own % room + 0.8 * small
    height = 1.37 * lines - 0.23
    return max(below, height) if is_beside else below + 0.3 * len(ladders) + height
