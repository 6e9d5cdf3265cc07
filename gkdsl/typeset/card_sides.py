"""Lays cards out, one page a side: tightened until they fit, and past that continued."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from math import ceil, inf
from typing import Any, NamedTuple, TypeVar

from gkdsl.model.card import Card, Piece, picture_format
from gkdsl.model.layout import Layout
from gkdsl.typeset.typesetter import Typesetter, as_json

# In points, on the usual card. Other cards have them in proportion.
_BODY, _HEADING = 7.5, 7.6
# No card's own size is below the first, and nothing on a crowded card is below the second.
_LEAST_USUAL, _LEAST = 6.4, 6.0
_STEP = 0.93
# Each step of air makes a side about so much deeper.
_AIR_ADDS, _MOST_AIR = 0.16, 3
_MM_A_POINT = 25.4 / 72
_USUAL_CARD = (127.0, 76.2)
# Typst keeps its last ten documents in memory, so a large deck is set a few cards at a time.
_BATCH = 24

Face = dict[str, Any]
T = TypeVar("T")


class Batch(NamedTuple):
    """What the template `faces.typ` takes, and how many pages each face comes to."""

    data: dict[str, Any]
    pages: list[int]


def face(part: Card | Piece, setter: Typesetter, back: bool = False) -> Face:
    if isinstance(part, Piece):
        return dict(as_json(part))
    image = ""
    if part.image and not back:
        name = f"{hashlib.sha256(part.image).hexdigest()[:20]}.{picture_format(part.image)}"
        image = setter.add(name, part.image)
    shown = part._replace(blocks=part.back if back else part.blocks, back=(), image=b"")
    return {**as_json(shown), "image": image, "is_back": back}


def batches(
    faces: Sequence[Face],
    layout: Layout,
    setter: Typesetter,
    draw: Callable[[dict[str, Any]], T],
    done: Callable[[int], None],
) -> Iterator[tuple[T, list[int]]]:
    """What `draw` makes of each batch's data, and how many pages each of its faces comes to."""

    def drawn(start: int) -> tuple[T, list[int]]:
        # Drawn straight after fitting, while Typst still remembers the layout.
        batch = _fitted(faces[start : start + _BATCH], layout, setter)
        return draw(batch.data), batch.pages

    starts = range(0, len(faces), _BATCH)
    for start, made in zip(starts, setter.workers.map(drawn, starts), strict=True):
        yield made
        done(min(start + _BATCH, len(faces)))


def _scale(layout: Layout) -> float:
    return min(2, *(side / usual for side, usual in zip(layout.card, _USUAL_CARD, strict=True)))


def body_size(layout: Layout) -> float:
    """The size of type, in points, of every card that is not crowded."""
    return round(max(_BODY * _scale(layout), _LEAST_USUAL), 1)


def _depth(block: Face, across: float) -> float:
    """Roughly how deep a block is, if the card is `across` wide. Both are in ems."""

    def lines(*widths: float) -> int:
        return ceil(sum(widths) / across)

    def width(stat: Face) -> float:
        return 0.42 * len(stat["label"] + stat["value"]) + 1

    match block["type"]:
        case "Panels":
            return 3.8 * lines(*(3.3 * len(panel["stats"]) for panel in block["panels"]))
        case "Facts":
            return 1.2 * lines(*map(width, block["facts"])) - 0.5
        case "Prose":
            return 1.2 * sum(lines(width(one)) for one in block["paragraphs"]) - 0.5
        case "Grid":
            is_stacked = across < 2.8 * len(block["headings"])
            return 1.2 + (2.5 if is_stacked else 1.3) * len(block["rows"])
        case "Tracks" if block["roll"]:
            return 1.3 * lines(*(17 for _ in block["tracks"]))
        case "Tracks":
            widths = [
                4 + 0.8 * track["boxes"] + sum(2 + 0.8 * run["boxes"] for run in track["runs"])
                for track in block["tracks"]
            ]
            return 1 + (sum(map(lines, widths)) if block["lined"] else lines(*widths) - 0.5)
    return 0.7


def _air(one: Face, layout: Layout) -> int:
    """A guess at the most air that a side has room for. Too high a guess costs only time."""
    em = body_size(layout) * _MM_A_POINT
    across, down = (layout.card[0] - 6) / em, (layout.card[1] - 8) / em - 3.2
    used = 1 + sum(0.5 + _depth(block, across) for block in one["blocks"])
    return 0 if one["image"] else max(0, min(_MOST_AIR, int((down / used - 1) / _AIR_ADDS)))


def _settings(one: Face, layout: Layout) -> list[dict[str, Any]]:
    """The ways to set a side, in the order to try them.

    A side with room to spare has more air between its lines, and larger boxes, but the same type.
    """
    size = body_size(layout)
    found = [{"body": size, "air": air, "bare": False} for air in range(_air(one, layout), -1, -1)]
    while size > _LEAST:
        size = round(size * _STEP, 1) if size * _STEP > _LEAST + 0.2 else _LEAST
        found.append({"body": size, "air": 0, "bare": False})
    if one["image"] or any(block["type"] in ("Arcs", "Tracks") for block in one["blocks"]):
        found.append({"body": size, "air": 0, "bare": True})
    return found


def _fitted(faces: Sequence[Face], layout: Layout, setter: Typesetter) -> Batch:
    page = {
        "card": layout.card,
        "bleed": layout.bleed,
        "ink": layout.theme == "ink",
        "heading": max(_HEADING * _scale(layout), _LEAST_USUAL),
    }
    fitted = [{**one, "first": 0, "pages": inf if one["type"] == "Card" else 1} for one in faces]
    crowded = [(one, _settings(one, layout)) for one in fitted if one["type"] == "Card"]
    while crowded:
        tried = [{**one, **ways.pop(0), "pages": 1} for one, ways in crowded]
        ends = pairwise([0, *setter.marks("faces", {**page, "faces": tried})])
        for (one, _), way, (before, end) in zip(crowded, tried, ends, strict=True):
            # Smaller type is kept only if it saves a card.
            if end - before < one["pages"]:
                one |= {**way, "pages": end - before}
        crowded = [(one, ways) for one, ways in crowded if one["pages"] > 1 and ways]
    first = 1
    for one in fitted:
        one["first"] = first if one["pages"] > 1 else 0
        first += one["pages"]
    return Batch({**page, "faces": fitted}, [one["pages"] for one in fitted])


def pictures(
    faces: Sequence[Face],
    layout: Layout,
    setter: Typesetter,
    ppi: float,
    done: Callable[[int], None] = lambda _: None,
) -> Iterator[list[bytes]]:
    """Each face's pages, as PNGs."""
    draw = partial(setter.pages, "faces", kind="png", ppi=ppi)
    return _by_face(batches(faces, layout, setter, draw, done))


def outlines(
    faces: Sequence[Face],
    layout: Layout,
    setter: Typesetter,
    done: Callable[[int], None] = lambda _: None,
) -> Iterator[list[bytes]]:
    """Each face's pages, as SVGs."""
    draw = partial(setter.pages, "faces", kind="svg")
    return _by_face(batches(faces, layout, setter, draw, done))


def _by_face(made: Iterator[tuple[list[bytes], list[int]]]) -> Iterator[list[bytes]]:
    for drawn, counts in made:
        assert len(drawn) == sum(counts)
        pages = iter(drawn)
        for count in counts:
            yield [next(pages) for _ in range(count)]
