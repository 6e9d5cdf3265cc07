"""The silhouettes of vehicles, which face right."""

from collections.abc import Callable
from typing import NamedTuple

from gkdsl.games.gear_krieg.silhouettes import parts
from gkdsl.games.gear_krieg.silhouettes.parts import Barrel
from gkdsl.games.gear_krieg.silhouettes.pen import FINE, Pen, along, corners, toward
from gkdsl.model.card import PAPER


class Outline(NamedTuple):
    """What is drawn of a vehicle."""

    size: int
    build: str  # `upright` plates, `sloped` ones, or `cast` curves
    gear: str  # of its track
    turret: Barrel | None
    hull_gun: Barrel | None
    is_open: bool
    has_pintle: bool
    has_radio: bool
    has_arms: bool


def _turret(pen: Pen, middle: complex, length: float, it: Outline) -> float:
    """Gives the height of its roof."""
    assert it.turret
    height = length * (0.35 if it.size > 8 else 0.42) + (6 if it.turret.bore > 2 else 0)
    rear, front = {"upright": (0.02, 0.06), "sloped": (0.14, 0.2), "cast": (0.08, 0.16)}[it.build]

    def at(x: float, y: float) -> complex:
        return middle + length * (x - 0.5) + (0.35 + height * y) * 1j

    pen.box(at(0.14, 0) - 1j, length * 0.72 + 1.5j)
    parts.barrel(pen, at(0.98, 0.48), it.turret)
    body = at(rear + 0.04, 0), at(1, 0), at(1 - front, 0.86), at(0.62, 1), at(rear, 1), at(0, 0.3)
    pen.shape(*body, round_={"upright": 0.3, "sloped": 1, "cast": height * 0.55}[it.build])
    pen.part(*corners(at(0.93, 0.17), length * 0.14 + height * 0.62j), round_=height * 0.2)
    if it.build == "upright" and it.size > 8:
        pen.part(*corners(at(-0.17, 0.36), length * 0.18 + height * 0.55j), round_=0.4)
    cupola = at(0.2 + rear / 2, 0.95)
    if not it.is_open:
        tall = height * (0.36 if it.build == "upright" else 0.24)
        pen.box(cupola, length * 0.26 + tall * 1j, 0.6)
        pen.detail(at(0.36, 0.3), at(0.56, 0.3), at(0.56, 0.66), at(0.36, 0.66), at(0.36, 0.3))
    else:
        pen.detail(at(rear + 0.06, 0.78), at(0.9 - front, 0.74))
    if it.has_pintle:
        parts.machine_gun(pen, at(0.5, 1), 2.8)
    return cupola.imag


def _hull(pen: Pen, it: Outline, length: float, deck: float) -> float:
    """A hull on tracks. Gives the height of those."""
    height = length * 0.105 + 3.6
    parts.track(pen, 0, length, height, it.gear)
    low, top = (height + FINE) * 1j, (height + deck) * 1j
    if it.build == "upright":
        step = low + deck * 0.35j
        front = length * 0.985 + low, length * 0.97 + step, length * 0.84 + step + 0.5j
        pen.shape(low + 1, *front, length * 0.825 + top, 2.2 + top, 1.4 + top - 0.8j)
        pen.box(0.2 + low + 1j, 1.5 + deck * 1j, 0.5)
        pen.bar(length * 0.83 + low + deck * 0.72j, length * 0.9 + low + deck * 0.72j, 0.5)
    else:
        back, nose = (0.1, 0.76) if it.build == "sloped" else (0.03, 0.79)
        rear = length * back + top - deck * 0.25j, length * 0.36 + top
        body = low, length + low, length * nose + top, *rear[::-1]
        pen.shape(*body, round_=0.4 if it.build == "sloped" else 2.2)
        pen.bar(length * 0.84 + low + deck * 0.5j, length * 0.94 + low + deck * 0.5j, 0.5)
    pen.line(
        -0.6 + low - 1j,
        1.5 + low + 0.3j,
        length - 2 + low + 0.3j,
        length + 0.7 + low - 0.9j,
        width=0.6,
    )
    if deck > 3:
        level = low + deck * 0.5j
        pen.detail(length * 0.16 + level, length * 0.32 + level)
        pen.box(length * 0.3 + level - 0.5j, length * 0.05 + 1j, 0.4, PAPER)
        pen.detail(length * 0.46 + level, length * 0.7 + level)
    return height


def tank(pen: Pen, it: Outline) -> None:
    length = 13 + 3.9 * it.size
    deck = length * (0.125 if it.build == "cast" else 0.095)
    roof = _hull(pen, it, length, deck) + deck
    if it.hull_gun:
        parts.barrel(pen, length * 0.8 + (roof - deck * 0.45) * 1j, it.hull_gun)
    if it.turret:
        middle = length * (0.57 if it.build == "sloped" else 0.5) + roof * 1j
        top = _turret(pen, middle, length * (0.2 + it.size * 0.012), it)
        if it.has_radio:
            parts.aerial(pen, length * 0.2 + (roof - 1.5) * 1j, top - roof + 6)
        return
    # A carrier has a low box, with its passengers' heads above it.
    for number in range(it.size // 2 if it.is_open else 0):
        _head(pen, length * 0.24 + 5.2 * number + (roof + 4.6) * 1j)
    box = length * 0.14, length * 0.76
    pen.part(
        box[0] + roof * 1j,
        box[1] + roof * 1j,
        box[1] - 2 + (roof + 3) * 1j,
        box[0] + 0.6 + (roof + 3) * 1j,
    )
    if it.has_pintle:
        parts.machine_gun(pen, box[1] - 3 + (roof + 3) * 1j)


def _head(pen: Pen, middle: complex) -> None:
    pen.disc(middle - 0.4j, 1)
    pen.shape(middle - 1.6, middle + 1.7, middle + 1 + 1.5j, middle - 1 + 1.5j, round_=0.9)
    pen.box(middle - 1.6 - 3.4j, 3 + 2.3j, 1)


def assault_gun(pen: Pen, it: Outline) -> None:
    length = 16 + 3.9 * it.size
    deck = length * 0.05
    floor = (_hull(pen, it, length, deck) + FINE) * 1j
    # An open one carries its gun high at the back, and a closed one low in the middle.
    start, end, height = (0.06, 0.56, 0.21) if it.is_open else (0.28, 0.8, 0.15)

    def at(x: float, y: float) -> complex:
        return length * (start + (end - start) * x) + floor + length * height * y * 1j

    if gun := it.hull_gun or it.turret:
        parts.barrel(pen, at(0.96, 0.62), gun)
    top = (
        (at(0.8, 1), at(0.3, 1), at(0.02, 0.75))
        if it.is_open
        else (at(0.84, 0.86), at(0.6, 1), at(0.04, 1))
    )
    pen.part(at(0, 0.08), at(1.04, 0.08), *top, round_=0.3)
    pen.part(at(0.88, 0.38), at(1.1, 0.44), at(1.1, 0.8), at(0.83, 0.9), round_=0.9)
    pen.detail(at(0.14, 0.3), at(0.68, 0.3), at(0.62, 0.68), at(0.14, 0.68), at(0.14, 0.3))
    if it.is_open:
        _head(pen, at(0.24, 1) + 1.5j)
    else:
        pen.box(at(0.14, 0.97), 5.5 + 1.3j, 0.5)
        pen.box(at(0.52, 0.97), 1 + 1.8j)
    if it.has_pintle:
        parts.machine_gun(pen, at(0.5, 1))
    if it.has_radio:
        parts.aerial(pen, at(0.03, 0.6), 10)


def half_track(pen: Pen, it: Outline) -> None:
    length = 20 + 5.2 * it.size

    def at(x: float, y: float) -> complex:
        return length * x + y * 1j

    for x in (0.14, 0.27, 0.4) if it.is_open else ():
        _head(pen, at(x, 19.4))
    if gun := it.hull_gun or it.turret:
        pen.shape(at(0.57, 17), at(0.65, 17), at(0.61, 22), at(0.59, 22))
        parts.barrel(pen, at(0.56, 19.6), gun)
    elif it.has_pintle:
        parts.machine_gun(pen, at(0.58, 17.5))
    lean = 0 if it.build == "cast" else 0.05
    nose = at(0.96, 6.5), at(1, 9), at(0.985 - lean / 2, 13), at(0.72, 14.3), at(0.67, 17.8)
    pen.shape(
        at(0.02 + lean, 8.9),
        at(0.64, 8.9),
        at(0.68, 5.5),
        *nose,
        at(0.02 + lean, 17.8),
        at(0.02 - lean / 2, 13.3),
    )
    pen.detail(at(0.04, 13.3), at(0.7, 13.3), at(0.95, 11.6))
    pen.box(at(0.6, 15.3), length * 0.05 + 0.7j, color=PAPER)
    pen.detail(at(0.5, 9.8), at(0.5, 13.3))
    parts.track(pen, 0, length * 0.66, 8.5, it.gear)
    _wheel_with_wing(pen, length * 0.85, 4.3)


def _wheel_with_wing(pen: Pen, x: float, radius: float) -> None:
    middle = x + radius * 1j
    wing = [middle + toward(angle, radius + 1.2) for angle in range(15, 166, 10)]
    wing.append(wing[-1] - 2.2 - 0.9j)
    pen.line(*wing, width=0.9 + 2 * FINE, color=PAPER)
    pen.line(*wing, width=0.9)
    parts.tyre(pen, x, radius)


def armored_car(pen: Pen, it: Outline) -> None:
    length = 10 + 5.4 * it.size
    radius, roof = 2.2 + it.size * 0.42, 6.5 + it.size * 1.45

    def at(x: float, y: float) -> complex:
        return length * x + roof * y * 1j

    waist = at(0, 0.66), at(1, 0.6)
    top = at(0.97, 0.74), at(0.76, 0.82), at(0.68, 1), at(0.28, 1), at(0.06, 0.86)
    if it.is_open and not it.turret:
        _head(pen, at(0.34, 1) + 1.7j)
        _head(pen, at(0.56, 1) + 1.7j)
    pen.shape(waist[0], at(0.07, 0.28), at(0.92, 0.28), waist[1], *top, round_=0.3)
    pen.detail(at(0.03, 0.68), at(0.96, 0.64))
    pen.detail(at(0.44, 0.36), at(0.56, 0.36), at(0.58, 0.58), at(0.44, 0.58), at(0.44, 0.36))
    pen.box(at(0.61, 0.85), length * 0.06 + 0.7j, color=PAPER)
    for x in (0.11, 0.15, 0.19, 0.23):
        pen.detail(at(x, 0.74), at(x + 0.01, 0.83))
    for x in (0.2, 0.8):
        _wheel_with_wing(pen, length * x, radius)
    if it.turret:
        _turret(pen, at(0.49, 1), length * 0.3, it)
    elif gun := it.hull_gun:
        parts.barrel(pen, at(0.72, 0.9), gun)
    elif it.has_pintle:
        parts.machine_gun(pen, at(0.66, 1))
    if it.has_radio:
        parts.aerial(pen, at(0.14, 0.88), 11)


def truck(pen: Pen, it: Outline) -> None:
    length = 22 + 5.8 * it.size

    def at(x: float, y: float) -> complex:
        return length * x + y * 1j

    pen.shape(at(0.02, 6), at(0.99, 6), at(0.99, 7.6), at(0.02, 8.6))
    pen.box(at(0, 9), length * 0.57 + 6j)
    for y in (11, 13):
        pen.detail(at(0.012, y), at(0.558, y))
    if gun := it.turret or it.hull_gun:
        pen.bar(at(0.28, 14), at(0.28, 20), 3, 1.6)
        pen.shape(at(0.33, 16), at(0.36, 16), at(0.33, 25), at(0.31, 25))
        parts.barrel(pen, at(0.2, 20), gun._replace(elevation=14))
    else:
        pen.shape(at(0, 15.4), at(0.57, 15.4), at(0.57, 25), at(0.005, 25), round_=1.2)
        for x in (0.14, 0.285, 0.43):
            pen.detail(at(x, 16.6), at(x, 23.8))
    cab = at(0.585, 7), at(0.79, 7), at(0.79, 15.5), at(0.755, 21.8), at(0.585, 22)
    pen.shape(*cab, round_=1.3)
    pen.shape(at(0.77, 7), at(0.97, 7), at(0.965, 15), at(0.77, 15.8), round_=1.3)
    pen.shape(
        at(0.625, 15.8), at(0.755, 15.8), at(0.732, 20.2), at(0.625, 20.2), round_=0.6, color=PAPER
    )
    pen.detail(at(0.62, 14.8), at(0.62, 8.2), at(0.745, 8.2), at(0.755, 14.8))
    for x in (0.83, 0.855, 0.88, 0.905):
        pen.detail(at(x, 12.3), at(x, 13.9))
    pen.box(at(0.985, 5.6), 1.2 + 2.4j, 0.4)
    pen.disc(at(0.975, 12.3), 1)
    if it.has_pintle:
        parts.machine_gun(pen, at(0.67, 22))
    for x in (0.14, 0.32) if it.build == "cast" and it.size > 5 else (0.23,):
        parts.tyre(pen, length * x, 4.5)
    _wheel_with_wing(pen, length * 0.87, 4.5)


def walker(pen: Pen, it: Outline) -> None:
    unit = 0.62 + it.size * 0.065
    hip, is_birdlike = 19j * unit, it.build != "cast"

    def at(x: float, y: float) -> complex:
        return hip + unit * complex(x, y)

    def limb(start: complex, end: complex, first: float, last: float) -> None:
        pen.part(*along(start, end, first * unit, last * unit), round_=0.6)

    def joint(middle: complex, radius: float) -> None:
        pen.disc(middle, radius * unit + FINE, PAPER)
        pen.disc(middle, radius * unit)
        pen.rings([middle], radius * unit * 0.45)

    def leg(stride: float) -> None:
        ankle, bend = at(stride, -16), -5.5 if is_birdlike else 4.5
        knee = at(stride * 0.55 + bend, -7.5)
        pen.line((hip + knee) / 2 - bend * 0.1, (knee + ankle) / 2 - bend * 0.1, width=0.7 * unit)
        limb(knee, ankle, 4.2, 2.8)
        limb(hip, knee, 5.6, 3.8)
        toes = [
            ankle + unit * way
            for way in (-4.5 - 3j, 6.5 - 3j, 5.8 - 1.5j, 1.6 + 0.6j, -2 + 0.6j, -4 - 1.4j)
        ]
        pen.part(*toes, round_=0.4)
        joint(knee, 2.3)
        joint(ankle, 1.5)

    leg(-8)
    pen.part(*corners(at(-4.5, -2), unit * (9 + 6j)), round_=1)
    for x in (-12.6, -10.6):
        pen.bar(at(x, 10), at(x, 17.5 + (x + 12.6) / 2), 1.2 * unit)
    pen.part(at(-14, 5.5), at(-7, 4), at(-7, 13.5), at(-13, 13), at(-14, 11.5), round_=0.6)
    for y in (7.2, 9, 10.8):
        pen.detail(at(-12.6, y), at(-9.6, y))
    if it.is_open:
        _head(pen, at(-1.5, 16.6) + 0.6j)
    else:
        pen.box(at(-5, 15), unit * (6 + 2.4j), 0.8)
    if it.turret:
        parts.barrel(pen, at(6, 12), it.turret)
    slope = {"upright": 0, "sloped": 2.5, "cast": 1}[it.build]
    cabin = (
        at(-7, 3),
        at(5, 2.5),
        at(10, 6.5),
        at(9.5 - slope, 11),
        at(5 - slope, 15.5),
        at(-8 + slope / 2, 15.5),
        at(-8.6, 7),
    )
    pen.part(*cabin, round_=3.2 if it.build == "cast" else 0.4)
    pen.shape(
        at(2 - slope, 12), at(6.7 - slope, 12), at(5.7 - slope, 13), at(2 - slope, 13), color=PAPER
    )
    if it.has_radio:
        parts.aerial(pen, at(-7, 14.5), 8)
    if it.has_pintle:
        parts.machine_gun(pen, at(2.5, 15.3), 2.4)
    leg(7)
    joint(hip, 3)
    shoulder, elbow = at(-2, 10.5), at(0.5, 4.6)
    if it.has_arms:
        limb(shoulder, elbow, 3.8, 3)
    if gun := it.hull_gun:
        parts.barrel(pen, at(11, 5), gun)
        pen.part(*corners(at(0, 3), unit * (12.5 + 4j)), round_=0.6)
        pen.detail(at(4, 5), at(10.5, 5))
    elif it.has_arms:
        limb(elbow, at(12, 4), 3, 2.4)
        for side in (1, -1):
            pen.line(at(12, 4), at(14.5, 4 + 2 * side), at(17, 4 + 0.8 * side), width=unit)
    if it.has_arms:
        joint(elbow, 1.9)
        joint(shoulder, 2.9)


DRAWINGS: dict[str, Callable[[Pen, Outline], None]] = {
    draw.__name__: draw for draw in (tank, assault_gun, half_track, armored_car, truck, walker)
}
