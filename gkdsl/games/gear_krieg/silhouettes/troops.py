"""The silhouettes of men and of towed guns, which face right."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.games.gear_krieg.silhouettes import parts
from gkdsl.games.gear_krieg.silhouettes.parts import Barrel
from gkdsl.games.gear_krieg.silhouettes.pen import Pen, along, toward
from gkdsl.model.card import PAPER


class _Pose(NamedTuple):
    """A man's joints. He is 18 high, and each limb has its middle joint and its end."""

    hip: complex
    neck: complex
    legs: tuple[tuple[complex, complex], ...]
    arms: tuple[tuple[complex, complex], ...]
    weapon: tuple[complex, complex] | None  # its butt and its muzzle
    width: float  # that he takes in a line


_STRIDE = (2.3 + 5.3j, 2.7 + 0.9j), (-1 + 4.9j, -4 + 1.7j)
_KNEEL = (4 + 5j, 3.8 + 0.9j), (0.2 + 1j, -4 + 1.3j)
_POSES = {
    "advancing": _Pose(
        9j,
        1.2 + 14.4j,
        _STRIDE,
        ((-0.9 + 11.2j, 1.9 + 10.6j), (3 + 11.3j, 5 + 12.2j)),
        (-1.6 + 9.2j, 9.2 + 14.2j),
        14,
    ),
    "leading": _Pose(
        9j,
        0.7 + 14.6j,
        _STRIDE,
        ((3.6 + 14.3j, 6.4 + 15.8j), (-1.5 + 11.2j, -0.9 + 8.7j)),
        (-3.4 + 10.3j, 3.6 + 6.2j),
        13,
    ),
    "kneeling": _Pose(
        -0.6 + 4.8j,
        0.7 + 10.2j,
        _KNEEL,
        ((1.2 + 7.4j, 3.2 + 9.3j), (3.6 + 7.4j, 5.6 + 9.5j)),
        (0.6 + 9.6j, 11.6 + 10.2j),
        16,
    ),
    "shambling": _Pose(
        9j, 1.6 + 14.2j, _STRIDE, ((4.4 + 13.2j, 7.3 + 13.3j), (4 + 12j, 6.8 + 11.3j)), None, 12
    ),
    "serving": _Pose(
        -0.6 + 4.8j, 1.4 + 10j, _KNEEL, ((3.4 + 8j, 6 + 9.3j), (3 + 7j, 5.6 + 7j)), None, 10
    ),
}


def _man(pen: Pen, x: float, pose: _Pose, has_helmet: bool = True) -> None:
    hip, neck = x + pose.hip, x + pose.neck
    up = (neck - hip) / abs(neck - hip)
    for knee, ankle in ((x + knee, x + ankle) for knee, ankle in pose.legs):
        pen.line(hip, knee, width=2.15)
        pen.shape(*along(knee, ankle, 1.9, 1.15), round_=0.4)
        foot = 1.7 - 0.4j if ankle.imag < 1 else 0.7 - 1.2j + (1.7 - ankle.imag) * 1j
        pen.line(ankle - 0.3j * (ankle.imag < 1), ankle + foot, width=1.05)
    pen.shape(*along(hip - up * 1.1, neck + up * 0.1, 3.2, 3.1), round_=1)
    if has_helmet:
        back = up * 2j
        pen.shape(*along(hip + up * 2.2 + back, neck - up * 0.6 + back, 1.7, 1.6), round_=0.6)
        pen.shape(
            *along(hip - up * 0.9 + back * 0.9, hip + up * 1.2 + back * 0.9, 1.3, 1.2), round_=0.5
        )
    for elbow, hand in pose.arms:
        pen.line(neck - up * 0.9, x + elbow, width=1.35)
        pen.line(x + elbow, x + hand, width=1.05)
    head = neck + up * 1.35 + 0.25
    pen.line(neck, head, width=1.1)
    pen.disc(head, 1.05)
    if has_helmet:
        brim = head - 1.7 - 0.1j, head + 1.65 + 0.35j
        pen.shape(*brim, head + 0.95 + 1.6j, head - 1.15 + 1.6j, round_=0.9)
        pen.line(*brim, width=0.3)


def _rifle(pen: Pen, butt: complex, muzzle: complex) -> None:
    way = muzzle - butt
    pen.bar(butt, butt + way * 0.3, 1.2, 0.6)
    pen.bar(butt, butt + way * 0.82, 0.62, 0.5)
    pen.bar(butt, muzzle, 0.3)


def _with_weapon(pen: Pen, x: float, arm: str) -> float:
    """Draws a man who is armed in this way, and gives the width that he takes."""
    pose = _POSES[
        {"tube": "kneeling", "machine_gun": "kneeling", "mortar": "serving"}.get(arm, arm)
    ]
    _man(pen, x, pose, has_helmet=arm != "shambling")
    if arm == "mortar":
        top = x + 9.5 + toward(62, 10)
        pen.bar(x + 9.5 + 0.4j, top, 1.15)
        pen.line(x + 7.6 + 0.3j, x + 11.2 + 0.3j, width=0.7)
        pen.line(x + 15, top - toward(62, 3), x + 16.6, width=0.45)
        return 22
    if arm == "tube":
        pen.bar(x - 5.5 + 10.3j, x + 9.5 + 10.9j, 1.15)
        pen.bar(x + 8.6 + 10.86j, x + 10.4 + 10.95j, 1.2, 1.9)
    elif arm == "machine_gun":
        pen.bar(x + 2 + 9.3j, x + 8 + 9.3j, 1.5)
        pen.bar(x + 8 + 9.4j, x + 13 + 9.4j, 0.95)
        pen.bar(x + 8 + 9.4j, x + 15 + 9.4j, 0.45)
        pen.box(x + 6 + 6.8j, 2.2 + 2j)
        pen.line(x + 5.6, x + 9 + 5j, x + 9 + 9j, x + 9 + 5j, x + 13, width=0.55)
        return 20
    elif pose.weapon:
        _rifle(pen, x + pose.weapon[0], x + pose.weapon[1])
    return pose.width


def men(pen: Pen, arms: Sequence[str]) -> None:
    """A line of men. Each is a pose, or a `tube`, a `machine_gun` or a `mortar`."""
    x = 0.0
    for arm in arms:
        x += _with_weapon(pen, x, arm)


def gun(pen: Pen, size: int, barrel: Barrel, is_emplaced: bool) -> None:
    radius = 2.6 + size * 0.26
    axle, breech = radius * 1j, (radius * 1.75 + 1) * 1j
    parts.barrel(pen, breech + 1, barrel._replace(elevation=barrel.elevation + 3))
    if is_emplaced:
        top = breech.imag + 5
        pen.shape(-27, 8, 4 + top * 1j, 1 + (top + 2) * 1j, -20 + (top + 2) * 1j, round_=1.2)
        pen.box(breech - 12 - 0.6j, 11 + 1.4j, color=PAPER)
        for y in (3, 6):
            pen.detail(-23 + y * 0.5 + y * 1j, 5.5 - y * 0.3 + y * 1j)
        return
    tail = -12 - size * 2
    _man(pen, tail - 7, _POSES["serving"])
    pen.bar(breech - 8 - size * 0.3 - 0.3j, breech + 1, barrel.bore + 1.3)
    pen.bar(breech - 6 - 1.9j, breech + 5 + size * 0.5 - 1.3j, 1.3)
    pen.bar(axle + 0.8j, tail + 1.2j, 2, 1.2)
    pen.shape(tail + 1.4 + 1.6j, tail - 1.4 + 3j, tail - 0.6, tail + 1)
    pen.shape(axle - 4 + 1j, axle + 2, breech + 1, breech - 3)
    height = 3.5 + size * 0.2
    pen.part(
        axle + 3.2 - 1.5j,
        axle + 4.2 - 1.5j,
        breech + 3.2,
        breech - 0.3 + height * 1j,
        breech - 3.6 + height * 1j,
        breech - 1.8 - 1j,
    )
    parts.tyre(pen, 0, radius)
