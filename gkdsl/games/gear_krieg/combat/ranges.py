"""Which range band a shot is in, and how far its blast reaches."""

from collections.abc import Iterator
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.attacker import Shot
from gkdsl.games.gear_krieg.combat.book import Book
from gkdsl.games.gear_krieg.combat.situation import Situation
from gkdsl.games.gear_krieg.parts.weapons import BANDS
from gkdsl.model.numbers import Exact

ARTILLERY = "artillery"
_ALL = (*BANDS, ARTILLERY)


class Band(NamedTuple):
    name: str
    is_point_blank: bool = False

    @property
    def past_short(self) -> int:
        return _ALL.index(self.name)


def every_band(shot: Shot, is_battery: bool) -> Iterator[Band]:
    """Those that a target can be in: not empty, and not wholly inside the minimum range."""
    reached = -1
    for name in (_ALL if is_battery else BANDS) if shot.range else BANDS[:1]:
        reach = getattr(shot.range, name) if shot.range else 0
        if reach is not None and reach > reached and reach >= shot.least_range:
            yield Band(name, reach == 0)
        reached = reached if reach is None else reach


def band_at(shot: Shot, distance: int, at: Situation, book: Book) -> Band | None:
    """None if the shot cannot be taken, or if a `?` hides its band."""
    times = book.scaled("range_multiplier", at.scale)
    is_close = distance <= (book.figure("skirmish_point_blank") if at.is_skirmish else 0)
    if distance < shot.least_range * times:
        return None
    if shot.weapon is None and shot.range is None:
        return Band("short", True) if distance == 0 else None
    if is_close and (distance == 0 or not shot.is_charge):
        return Band("short", True)
    is_sure = True
    for name in _ALL if shot.range else ():
        reach = getattr(shot.range, name)
        if reach is not None and distance <= reach * times:
            return Band(name) if is_sure else None
        is_sure = reach is not None
    return None


def blast(area: int, at: Situation, book: Book) -> tuple[Exact, Exact]:
    """The radius of an Area Effect in MU, and that within which its damage is full."""
    if not at.is_skirmish:
        return area, area
    least = book.scope.rules.coefficients("skirmish")["ae0_radius"].value
    return area * book.scaled("area_effect_multiplier", at.scale) or least, 2 * area
