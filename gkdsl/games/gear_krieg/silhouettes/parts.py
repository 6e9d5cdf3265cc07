"""The wheels, tracks and guns that several silhouettes have. Lengths are about decimetres."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.games.gear_krieg.silhouettes.pen import FINE, Pen, toward
from gkdsl.model.card import PAPER


class Barrel(NamedTuple):
    length: float
    bore: float  # its width at the muzzle
    elevation: float = 0  # in degrees
    has_brake: bool = False


def barrel(pen: Pen, breech: complex, gun: Barrel) -> None:
    way, bore = toward(gun.elevation), gun.bore
    muzzle = breech + way * gun.length
    pen.bar(breech, muzzle, bore * 1.3, bore * 0.9)
    pen.bar(breech, breech + way * min(gun.length * 0.33, 9), bore * 1.3 + 0.7)
    if gun.has_brake:
        pen.bar(muzzle - way * 2.7, muzzle - way * 1.5, bore, bore * 1.7)
        pen.bar(muzzle - way * 1.1, muzzle, bore * 1.7)


def machine_gun(pen: Pen, base: complex, height: float = 3) -> None:
    """One on a pintle."""
    top, way = base + height * 1j, toward(12)
    pen.line(base, top, width=0.55)
    pen.bar(top - way * 2, top + way * 1.5, 1.1)
    pen.bar(top, top + way * 4, 0.7)
    pen.bar(top, top + way * 7, 0.4)
    pen.box(top - 0.2 - 1.3j, 1.6 + 1.2j)


def aerial(pen: Pen, base: complex, height: float = 8) -> None:
    pen.line(base, base + 1.2j, width=0.6)
    pen.line(base, base + toward(97, height), width=0.22)


def tyre(pen: Pen, x: float, radius: float) -> None:
    middle = x + radius * 1j
    pen.disc(middle, radius + 0.5, PAPER)
    pen.disc(middle, radius)
    pen.rings([middle], radius * 0.58)
    pen.disc(middle, radius * 0.2, PAPER)
    pen.disc(middle, radius * 0.08)


def road_wheels(pen: Pen, middles: Sequence[complex], radius: float) -> None:
    """Some that do not overlap."""
    pen.rings(middles, radius)
    if radius > 2.6:
        pen.rings(middles, radius * 0.72)
    for middle in middles:
        pen.disc(middle, min(0.65, radius * 0.25), PAPER)


def track(pen: Pen, left: float, right: float, height: float, gear: str) -> None:
    """`gear` is `large` wheels, `interleaved` ones, or small ones on `bogies`."""
    end = height * (0.3 if gear == "bogies" else 0.33)
    rise = height - end - 0.7
    ends = left + end + 0.7 + rise * 1j, right - end - 0.7 + rise * 1j
    radius = height * {"large": 0.41, "interleaved": 0.42, "bogies": 0.21}[gear]
    first, last = left + end * 2 + radius * 0.9, right - end * 2 - radius * 0.9
    low = [x + (radius + 0.8) * 1j for x in (first, last)]
    outline = [
        ends[0] + toward(215, end + 0.7),
        low[0] + toward(235, radius + 0.8),
        low[1] + toward(-55, radius + 0.8),
        ends[1] + toward(-35, end + 0.7),
    ]
    pen.shape(*outline, ends[1] + (end + 0.7) * 1j, ends[0] + (end + 0.7) * 1j)
    pen.line(*low, width=2 * radius + 1.6)
    pen.line(*ends, width=2 * end + 1.4)
    road_wheels(pen, ends, end - 0.25)
    step = radius * (1.35 if gear == "interleaved" else 2.2)
    count = max(2, int((last - first) / step) + 1)
    count -= count % 2 if gear == "bogies" else (gear == "interleaved") * (1 - count % 2)
    count = max(2, count)
    wheels = [low[0] + (last - first) * n / (count - 1) for n in range(count)]
    overlap = (last - first) / (count - 1) < 2 * radius
    for row in (wheels[1::2], wheels[::2]) if overlap else (wheels,):
        road_wheels(pen, row, radius - FINE / 2)
    bogies = [*zip(wheels[::2], wheels[1::2], strict=True)] if gear == "bogies" else []
    for one, other in bogies:
        pen.detail(one, (one + other) / 2 + radius * 1.15j, other)
    pen.rings([(one + other).real / 2 + (height - 1.9) * 1j for one, other in bogies], 0.8)
