"""The ways to set a card's side, chosen by estimate. Typst then tries them in order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from math import ceil
from typing import NamedTuple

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
_LIKELY, _LIKELY_WITH_TRACKS = 1.15, 0.985
# In ems: a silhouette's least and greatest height in a band of its own, and its least width.
_BAND, _TALLEST, _NARROWEST = 4.6, 10, 7
_LOWEST = 2.8  # if it cannot go beside the table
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


def _scale(layout: Layout) -> float:
    (width, height), (usual_width, usual_height) = layout.card, CARD_SIZES["index"]
    return min(2, width / usual_width, height / usual_height)


def heading_size(layout: Layout) -> float:
    return max(_HEADING_SIZE * _scale(layout), _MIN_USUAL_SIZE)


def fits_of(side: Card, has_image: bool, layout: Layout) -> Iterator[Fit]:
    """From the roomiest to the tightest, and then those that are unlikely to fit on one card."""
    sizes = [round(max(_BODY_SIZE * _scale(layout), _MIN_USUAL_SIZE), 1)]
    while sizes[-1] > _MIN_CROWDED_SIZE:
        size = sizes[-1] * _SHRINK_FACTOR
        sizes.append(round(size, 1) if size > _MIN_CROWDED_SIZE + 0.2 else _MIN_CROWDED_SIZE)
    unlikely = []
    for size in sizes:
        roomiest = _MAX_ROOMINESS if size == sizes[0] and not has_image else 0
        likely = _likely_fits(size, side, layout, roomiest)
        unlikely += [] if likely else [Fit(size)]
        yield from likely
    yield from unlikely
    if has_image or any(isinstance(block, Arcs | Tracks) for block in side.blocks):
        yield Fit(sizes[-1], compact=True)
    if any(track.gauges for track in _tracks(side.blocks)):
        yield Fit(sizes[-1], compact=True, plain=True)


def _likely_fits(size: float, side: Card, layout: Layout, roomiest: int) -> list[Fit]:
    em = size * _MM_PER_POINT
    width = (layout.card[0] - 6) / em
    room = (layout.card[1] - 9 - 2.5 * heading_size(layout) * _MM_PER_POINT) / em
    has_tracks = any(isinstance(block, Tracks) and block.lined for block in side.blocks)
    used, limit = _height(side.blocks, width), _LIKELY_WITH_TRACKS if has_tracks else _LIKELY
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


def _ammunition(blocks: Sequence[Block]) -> float:
    """The height that more rows of single shots could use."""
    supplies = (one.supply for one in _tracks(blocks) if one.supply and one.supply.each == 1)
    return sum(1.2 * (((supply.rounds or 60) - 1) // 24) for supply in supplies)


def _place_silhouette(side: Card, width: float, spare: float, em: float) -> _Placed:
    """Its place, beside the last words or else the table."""
    box = _VIEW_BOX.search(side.silhouette)
    assert box
    aspect = float(box[1]) / float(box[2])
    main = list(takewhile(lambda one: not isinstance(one, Tracks) or one.roll, side.blocks))

    def placed(start: int, end: int, wide: float, tall: float, arcs: float = 0) -> _Placed:
        blocks, tall = main[start:end], min(tall, wide / aspect)
        wide = wide if arcs else tall * aspect
        words = [one for one in blocks if not (arcs and isinstance(one, Arcs))]
        after = max(_height(words, width - wide - 1), 0.5 + tall + arcs)
        size = round(wide * em, 1), round(tall * em, 1)
        found = Silhouette(side.silhouette, start, end, *size, bool(arcs))
        return found, after - _height(blocks, width)

    def words_in(blocks: Iterable[Block]) -> int:
        return len(list(takewhile(lambda one: isinstance(one, Prose | Arcs), blocks)))

    start = len(main) - words_in(reversed(main))
    band = spare + _height(main[start:], width) - 0.7 - min(_ammunition(side.blocks), 2.4)
    tables = [(n, one) for n, one in enumerate(main) if isinstance(one, Grid)]
    wide = min(width - _least_width(tables[0][1]) - 1, 0.3 * width) if tables else 0
    if band >= (_BAND if wide >= _NARROWEST else _LOWEST):
        return placed(start, len(main), width / 2, min(band, _TALLEST, max(_BAND, 0.85 * band)))
    if wide < _NARROWEST:
        return None, 0
    start = tables[0][0]
    end = start + 1 + words_in(main[start + 1 :])
    diagrams = sum(len(one.arcs) for one in main[start:end] if isinstance(one, Arcs))
    tall = _height(main[start:end], width) - 0.5
    # The arcs go on whichever side leaves the band shorter.
    sides = 0, 2.4 * ceil(diagrams * 4.35 / wide)
    ways = (placed(start, end, wide, max(4.2, tall - arcs), arcs) for arcs in sides)
    return min(ways, key=lambda way: round(way[1], 1))


def _least_width(table: Grid) -> float:
    """In ems, with no smaller type."""
    width = 0.0
    for heading, *cells in zip(table.headings, *table.rows, strict=True):
        figures = max(1.35, 0.5 * len(heading.label), *(0.57 * len(cell) for cell in cells))
        width += 6.5 if heading.wide else figures + 0.6
    return width


def _height(blocks: Sequence[Block], width: float) -> float:
    height, before = 0.0, None
    for block in blocks:
        own = estimate_height(block, width)
        if isinstance(block, Arcs) and isinstance(before, Prose):
            height += max(0, own - estimate_height(before, width))
        else:
            height += 0.5 + own
        before = block
    return height


def _boxes_width(part: Track | Run) -> float:
    return 0.34 * len(part.label) + 0.5 + 1.17 * part.boxes


def estimate_height(block: Block, card_width: float) -> float:
    """The height of a block. All lengths are in ems."""

    def lines(*widths: float) -> int:
        return ceil(sum(widths) / card_width)

    def width(stat: Stat) -> float:
        return 0.4 * len(stat.label + stat.value) + 0.5

    match block:
        case Panels():
            return 4 * lines(*(3.3 * len(panel.stats) for panel in block.panels))
        case Facts():
            return 1.25 * lines(*map(width, block.facts)) - 0.55
        case Prose():
            return 1.2 * sum(lines(width(one)) for one in block.paragraphs) - 0.5
        case Grid():
            is_stacked = card_width < 2.6 * len(block.headings)
            return 1.1 + (2.5 if is_stacked else 1.28) * len(block.rows)
        case Tracks(roll=True):
            return 1.6 * ceil(len(block.tracks) / max(1, min(3, card_width // 15)))
        case Tracks(lined=True):
            return 0.7 + 1.37 * len(block.tracks)
        case Tracks():
            return _run_on_height(block.tracks, card_width) + (0.9 if block.note else 0)
        case Arcs():
            return 2
    return 0.7


def _run_on_height(tracks: Sequence[Track], width: float) -> float:
    ladders = [3 + 1.15 * (one.lead + one.boxes) for one in tracks if len(one.gauges) > 1]
    below = 2.6 * sum(ceil(ladder / width) for ladder in ladders)
    is_beside = bool(ladders) and width - ladders[0] > 15.2
    room = width - ladders[0] - 0.8 if is_beside else width
    lines, filled = 1, 0.0
    for track in (one for one in tracks if len(one.gauges) <= 1):
        own = _boxes_width(track) + sum(map(_boxes_width, track.runs)) + 26 * bool(track.supply)
        if filled and filled + own > room:
            lines, filled = lines + 1, 0
        lines, filled = lines + int(own // room), filled + own % room + 0.4
    height = 1.37 * lines - 0.23
    return max(below, height) if is_beside else below + 0.3 * len(ladders) + height
