"""The table: its terrain, in squares of 1 MU, and what that does to sight and movement.

A place is the complex number x + yj, in MU from the south-west corner.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import floor, inf, sqrt
from random import Random

from gkdsl.games.gear_krieg.scenarios.tables import word_for
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.rules.rulebook import Rulebook

_WAYS = ("infantry", "walker", "ground")
_MOST_PATCHES = 2000
# The least and the most that a patch reaches from its middle, in MU.
_PATCH_WIDTH, _PATCH_DEPTH = (1.5, 4), (1.5, 3)
LOOKS = {
    "Woods": ("#b5cf9a", "trees"),
    "Woodland": ("#b5cf9a", "trees"),
    "Jungle": ("#8fbc8b", "trees"),
    "Swamp": ("#b9cdb4", "waves"),
    "Urban": ("#d3cfca", "blocks"),
    "Dense Urban": ("#b3aeaa", "blocks"),
    "Rough/Rubble": ("#d6c3a5", "stones"),
    "Rough": ("#d6c3a5", "stones"),
    "Sand/Dust": ("#f1e0a6", "dots"),
    "Water (Low)": ("#b4d5e8", "waves"),
}


@dataclass(frozen=True, slots=True)
class Terrain:
    name: str
    obscurement: int
    mp: dict[str, int]  # for each MU, by the way that a unit moves
    dangerous_for: str
    is_water: bool


# Where a move ends, its MP, and where it enters each dangerous terrain, with the MP so far.
_Path = tuple[complex, int, list[tuple[complex, int, Terrain]]]


def terrain_shares(rules: Rulebook, battlefield: str) -> list[tuple[Terrain, float]]:
    """The terrain of a sort of battlefield, each with its share of the table. Clear is first."""
    table = rules.table("terrain")

    def terrain(name: str) -> Terrain:
        mp = {way: max(1, table.cell(f"{way}_mp", terrain=name)) for way in _WAYS}
        obscurement = table.cell("obscurement", terrain=name)
        danger = table.where(terrain=name)[0]["dangerous_for"] or ""
        return Terrain(name, obscurement, mp, danger, name.startswith("Water"))

    table_of_shares, name = rules.table("playtest_terrain"), battlefields(rules)[battlefield]
    shares = [
        (terrain(it), float(table_of_shares.cell("share", battlefield=name, terrain=it)))
        for it in (row["terrain"] for row in table_of_shares.where(battlefield=name))
    ]
    if round(sum(share for _, share in shares), 6) > 1:
        message = f"In `playtest_terrain`, the shares of {name} add up to more than 1."
        raise DiagnosticError("table-gap", message)
    return [(terrain("Clear"), 0), *shares]


def mean_mp(shares: Sequence[tuple[Terrain, float]]) -> dict[str, float]:
    """What a MU of such a table costs, for each way of moving."""
    clear = shares[0][0]
    return {
        way: clear.mp[way] + sum(share * (it.mp[way] - clear.mp[way]) for it, share in shares)
        for way in _WAYS
    }


def battlefields(rules: Rulebook) -> dict[str, str]:
    """The name of each sort of battlefield, by its word. The first is the usual one."""
    rows = rules.table("playtest_terrain").rows
    if not all(row["battlefield"] and row["terrain"] for row in rows):
        message = "In `playtest_terrain`, every row needs a battlefield and a terrain."
        raise DiagnosticError("table-gap", message)
    names = (row["battlefield"] for row in rows)
    return {word_for(name): name for name in names}


class Battlefield:
    def __init__(
        self, width: int, depth: int, shares: Sequence[tuple[Terrain, float]], dice: Random
    ) -> None:
        self.width, self.depth = width, depth
        self.shore = 0  # the land is east of this
        self._terrains = [terrain for terrain, _ in shares]
        self._squares = squares = bytearray(width * depth)
        for number, (terrain, share) in enumerate(shares):
            if terrain.is_water:
                self.shore = min(round(width * share), width // 2)
                for start in range(0, len(squares), width):
                    squares[start : start + self.shore] = bytes([number]) * self.shore
        for number, (terrain, share) in enumerate(shares):
            for _ in range(0 if terrain.is_water else _MOST_PATCHES):
                if squares.count(number) >= share * len(squares) or not squares.count(0):
                    break
                self._add_patch(number, dice)
        # A bit for each square that obscures, so that a line of sight is one `&`.
        self._cover = []
        for obscurement in {terrain.obscurement for terrain in self._terrains} - {0}:
            digits = bytes(b"01"[it.obscurement == obscurement] for it in self._terrains)
            bits = squares.translate(digits.ljust(256, b"0"))[::-1]
            self._cover.append((int(bits, 2) << width, obscurement))

    def _add_patch(self, number: int, dice: Random) -> None:
        """An oval of terrain, over whatever is still Clear."""
        x, y = dice.uniform(self.shore, self.width), dice.uniform(0, self.depth)
        wide, deep = dice.uniform(*_PATCH_WIDTH), dice.uniform(*_PATCH_DEPTH)
        for row in range(max(0, round(y - deep)), min(self.depth, round(y + deep))):
            half = wide * sqrt(max(0, 1 - ((row + 0.5 - y) / deep) ** 2))
            west, east = max(0, round(x - half)), min(self.width, round(x + half))
            run = slice(row * self.width + west, row * self.width + east)
            self._squares[run] = self._squares[run].replace(b"\0", bytes([number]))

    def names(self) -> list[list[str]]:
        names = [self._terrains[number].name if number else "" for number in self._squares]
        return [names[start : start + self.width] for start in range(0, len(names), self.width)]

    def on_land(self, place: complex) -> complex:
        """The nearest place that is on the table, and not in the water."""
        x = min(max(place.real, self.shore + 0.5), self.width - 0.5)
        return complex(x, min(max(place.imag, 0.5), self.depth - 0.5))

    def square(self, place: complex) -> int:
        return floor(place.imag) * self.width + floor(place.real)

    def terrain(self, square: int) -> Terrain:
        return self._terrains[self._squares[square]]

    def between(self, first: int, second: int) -> int:
        """The Obscurement of the squares between two."""
        if first > second:
            first, second = second, first
        width, total = self.width, 0
        line = _line(second - first, second % width - first % width, width)
        for squares, obscurement in self._cover:
            total += (squares >> first & line).bit_count() * obscurement
        return total

    def path(self, start: complex, move: complex, mp: int, way: str, can_swim: bool) -> _Path:
        """As much of a straight move as the MP pay for. Infantry can always go 1 MU."""
        length, spent, dangers = abs(move) - 1e-9, 0, []
        width, depth, terrains, squares = self.width, self.depth, self._terrains, self._squares
        # A vehicle rolls for the terrain that it starts in before it moves at all.
        end, last = start, None if way == "infantry" else self.terrain(self.square(start))
        for step in range(1, mp + 1):
            place = start + (move if step >= length else move * (step / length))
            x, y = place.real, place.imag
            if not (0 <= x < width and 0 <= y < depth):
                break
            terrain = terrains[squares[floor(y) * width + floor(x)]]
            cost = inf if terrain.is_water and not can_swim else terrain.mp[way]
            if spent + cost > mp and (spent or way != "infantry" or cost == inf):
                break
            end, spent = place, spent + terrain.mp[way]
            if terrain is not last and way in terrain.dangerous_for:
                dangers.append((end, spent, terrain))
            if step >= length:
                break
            last = terrain
        return end, spent, dangers


@cache
def _line(onward: int, east: int, width: int) -> int:
    """A bit for each square on the way to one so far off, counted from a row before the start."""
    north = (onward - east) // width
    steps = max(abs(east), north)
    squares = (round(north * n / steps) * width + round(east * n / steps) for n in range(1, steps))
    return sum(1 << square + width for square in squares)
