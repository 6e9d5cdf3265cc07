"""Lays cards out, one page a side: tightened until they fit, and past that continued."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from gkdsl.model.card import Card, Piece, picture_format
from gkdsl.model.layout import Layout
from gkdsl.typeset.typesetter import Typesetter, as_json

# Body sizes in points, tried in turn. Nothing on a card is set smaller than the last.
_SIZES = (16.0, 13.5, 11.5, 10.2, 9.2, 8.2, 7.4, 6.7, 6.0)
# The first size for the usual card, by a rough count of its lines.
_FIRST_SIZES = ((13, 11.5), (17, 9.2), (22, 8.2), (float("inf"), 7.4))
_HEADING = 8.3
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


def _sizes(one: Face, layout: Layout) -> list[float]:
    """The sizes worth trying. A card with little on it starts with larger type."""
    lines = 0.0
    for block in one["blocks"]:
        letters = sum(len(part["value"]) for part in block.get("paragraphs", ()))
        lines += 1.3 * len(block.get("rows", ())) + len(block.get("tracks", ())) / 3
        lines += letters / 75 + (3.5 if block["type"] == "Panels" else 1.3)
    # Running text reads badly in the largest type.
    lines = max(lines, _FIRST_SIZES[1][0] * one["is_back"])
    largest = _scale(layout) * next(size for most, size in _FIRST_SIZES if lines <= most)
    return [size for size in _SIZES if size <= max(largest + 0.3, _SIZES[-2])]


def _fitted(faces: Sequence[Face], layout: Layout, setter: Typesetter) -> Batch:
    page = {
        "card": layout.card,
        "bleed": layout.bleed,
        "ink": layout.theme == "ink",
        "heading": max(_HEADING * _scale(layout), _SIZES[-2]),
    }
    fitted = [{**one, "body": 0, "first": 0, "pages": 1} for one in faces]
    crowded = [(one, _sizes(one, layout)) for one in fitted if one["type"] == "Card"]
    while crowded:
        for one, sizes in crowded:
            one |= {"body": sizes.pop(0), "pages": 1}
        ends = setter.marks("faces", {**page, "faces": [one for one, _ in crowded]})
        for (one, _), (before, end) in zip(crowded, pairwise([0, *ends]), strict=True):
            one["pages"] = end - before
        crowded = [(one, sizes) for one, sizes in crowded if one["pages"] > 1 and sizes]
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
    for drawn, counts in batches(faces, layout, setter, draw, done):
        assert len(drawn) == sum(counts)
        pages = iter(drawn)
        for count in counts:
            yield [next(pages) for _ in range(count)]
