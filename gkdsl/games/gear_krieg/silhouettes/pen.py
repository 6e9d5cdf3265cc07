"""Draws in one ink, as SVG. A point is `x + y * 1j`, with the ground at 0 and y upward."""

from cmath import rect
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from math import radians
from operator import itemgetter

from gkdsl.model.card import INK, PAPER

FINE = 0.35  # the width of a line that shows a hatch or an edge


def toward(degrees: float, length: float = 1) -> complex:
    return rect(length, radians(degrees))


class Pen:
    """Shapes are laid in order. One in `PAPER` shows a detail of the ink beneath it."""

    def __init__(self) -> None:
        self._marks: list[tuple[str, str]] = []  # each with its attributes
        self._reached: list[complex] = []

    def shape(self, *points: complex, round_: float = 0, color: str = INK) -> None:
        """A polygon, whose corners may be rounded."""
        self._reached += points
        path = _rounded(points, round_) if round_ else _joined(points)
        self._marks.append((f'fill="{color}"', f"{path}Z"))

    def part(self, *points: complex, round_: float = 0) -> None:
        """A polygon that stands out from what is behind it."""
        self.shape(*points, round_=round_)
        self._marks.insert(-1, (_stroke(PAPER, 2 * FINE), self._marks[-1][1]))

    def box(self, corner: complex, size: complex, round_: float = 0, color: str = INK) -> None:
        self.shape(*corners(corner, size), round_=round_, color=color)

    def line(self, *points: complex, width: float = FINE, color: str = INK) -> None:
        for point in points:
            self._reached += point + width * (0.5 + 0.5j), point - width * (0.5 + 0.5j)
        self._marks.append((_stroke(color, width), _joined(points)))

    def detail(self, *points: complex) -> None:
        self.line(*points, color=PAPER)

    def disc(self, middle: complex, radius: float, color: str = INK) -> None:
        self._reached += middle + radius * (1 + 1j), middle - radius * (1 + 1j)
        self._marks.append((_stroke(color, 2 * radius), f"M{_xy(middle)}h.01"))

    def rings(self, middles: Sequence[complex], radius: float) -> None:
        """Some that do not overlap. Drawn a layer at a time, they share their paths."""
        for size, color in ((radius + FINE / 2, PAPER), (radius - FINE / 2, INK)):
            for middle in middles:
                self.disc(middle, size, color)

    def bar(self, start: complex, end: complex, first: float, last: float | None = None) -> None:
        """A straight piece with square ends, whose width may taper."""
        self.shape(*along(start, end, first, first if last is None else last))

    def svg(self, least_width: float) -> str:
        """The drawing on a line of ground. A small subject keeps some of its smallness."""
        xs, top = [p.real for p in self._reached], max(p.imag for p in self._reached) + 0.5
        width = max(max(xs) - min(xs) + 2, least_width, 1.2 * top)
        left = (min(xs) + max(xs) - width) / 2
        ground = _stroke(INK, FINE), _joined([left + 0.5 - 0.2j, left + width - 0.5 - 0.2j])
        paths = []
        for style, run in groupby([ground, *self._marks], key=itemgetter(0)):
            # Lines can share a path. Shapes that overlap in one might cancel out.
            found = [path for _, path in run]
            found = found if style.startswith("fill") else ["".join(found)]
            paths += [f'<path {style} d="{path}"/>' for path in found]
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left:.1f} {-top:.1f} {width:.1f} '
            f'{top + 0.6:.1f}" fill="none" stroke-linecap="round" stroke-linejoin="round">'
            f"{''.join(paths)}</svg>"
        )


def corners(corner: complex, size: complex) -> list[complex]:
    return [corner, corner + size.real, corner + size, corner + size.imag * 1j]


def along(start: complex, end: complex, first: float, last: float) -> list[complex]:
    """The corners of a piece that is so wide at each end."""
    across = (end - start) / abs(end - start) * 0.5j
    return [
        start - across * first,
        end - across * last,
        end + across * last,
        start + across * first,
    ]


@lru_cache(maxsize=256)
def _stroke(color: str, width: float) -> str:
    return f'stroke="{color}" stroke-width="{width:.3g}"'


def _xy(point: complex) -> str:
    return f"{point.real:.2f} {-point.imag:.2f}"


def _joined(points: Sequence[complex]) -> str:
    return f"M{'L'.join(map(_xy, points))}"


def _rounded(points: Sequence[complex], radius: float) -> str:
    def near(corner: complex, other: complex) -> str:
        return _xy(corner + (other - corner) * min(0.5, radius / (abs(other - corner) or 1)))

    turns = zip([points[-1], *points], points, [*points[1:], points[0]], strict=False)
    return "M" + "L".join(f"{near(at, a)}Q{_xy(at)} {near(at, b)}" for a, at, b in turns)
