"""Lays out the maps of a replay, in millimetres from the top left, for `replay_maps.typ`."""

from cmath import phase, rect, tau
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import cycle, groupby
from typing import Any

from gkdsl.emit.charts import Chart
from gkdsl.model.playtest import SIDES, Marker, Match, Replay, ReplayTurn

_MAP, _COUNTER = 172, 6.6  # the longer side of the table, and the room that a counter needs
# For a terrain that has no look of its own.
_LOOKS = (("#cdd5ae", "stones"), ("#e3cfae", "dots"), ("#cfcbd6", "blocks"), ("#bfd6d2", "waves"))
# Where a counter is tried, from the nearest to its unit.
_NUDGES = [rect(ring * 2.4, tau * n / (4 * ring)) for ring in range(2, 30) for n in range(4 * ring)]


def replay_maps(replay: Replay, match: Match, kinds: Sequence[str], only: int | None) -> Chart:
    """A map for each turn, or `only` for one. A counter's shape follows the order of `kinds`."""
    width, depth = len(replay.terrain[0]), len(replay.terrain)
    table = _Table(width, depth)
    runs: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
    for y, row in enumerate(reversed(replay.terrain)):
        for name, squares in groupby(range(width), row.__getitem__):
            run = list(squares)
            runs[name].append((run[0], y, len(run)))
    used = {marker.kind for turn in replay.turns for marker in turn.markers}
    data = {
        "title": f"Game {replay.number}: {replay.title}",
        "setting": match.setting,
        "armies": [f"{side}: {army.name}" for side, army in zip(SIDES, match.armies, strict=True)],
        "squares": (width, depth),
        "square": table.square,
        "ground": [
            {"name": name, "look": replay.looks.get(name, look), "runs": runs[name]}
            for name, look in zip(sorted(runs.keys() - {""}), cycle(_LOOKS))
        ],
        "objective": _pair(table.at(replay.objective)),
        "radius": replay.objective_radius * table.square,
        "kinds": {kind: number for number, kind in enumerate(kinds) if kind in used},
        "maps": [table.map(replay, n) for n in range(len(replay.turns)) if only in (None, n)],
    }
    return Chart("replay_maps", data)


def _pair(place: complex) -> tuple[float, float]:
    return round(place.real, 2), round(place.imag, 2)


class _Table:
    def __init__(self, width: int, depth: int) -> None:
        self.square = _MAP / max(width, depth)
        self._width, self._depth = width * self.square, depth * self.square

    def at(self, place: complex) -> complex:
        return place.conjugate() * self.square + self._depth * 1j

    def map(self, replay: Replay, number: int) -> dict[str, Any]:
        turn, before = replay.turns[number], replay.turns[number - 1].markers if number else ()
        old_losses, spots = {one.tag for one in before if one.is_out}, self._spots(turn.markers)
        # Of several shots along one line, any that did harm is the one that shows.
        fire = {one[:3]: one for one in sorted(turn.fire, key=lambda one: one.did_harm)}.values()
        return {
            "title": turn.title,
            "outcome": replay.outcome if turn is replay.turns[-1] else "",
            "counters": [
                {
                    "side": one.side,
                    "tag": one.tag,
                    "kind": one.kind,
                    "place": _pair(self.at(one.place)),
                    "spot": _pair(spots[one.tag]),
                    "from": _pair(self.at(one.came_from if number else one.place)),
                    "facing": -phase(one.facing) if one.facing else None,
                    "is_out": one.is_out,
                    "is_new_loss": one.is_out and one.tag not in old_losses,
                }
                for one in turn.markers
            ],
            "fire": [
                (one.side, _pair(self.at(one.start)), _pair(self.at(one.end)), one.did_harm)
                for one in fire
            ],
            "rosters": [list(_roster(turn, side)) for side in range(len(SIDES))],
        }

    def _spots(self, markers: Sequence[Marker]) -> dict[str, complex]:
        """Where each tag goes: on its unit if there is room, and otherwise as near as it can."""
        spots: dict[str, complex] = {}

        def is_free(spot: complex) -> bool:
            return all(abs(spot - other) >= _COUNTER for other in spots.values())

        for marker in markers:
            if not marker.is_out and is_free(place := self.at(marker.place)):
                spots[marker.tag] = place
        for marker in sorted(markers, key=lambda marker: marker.is_out):
            if marker.tag not in spots:
                place = self.at(marker.place)
                near = (place + nudge for nudge in _NUDGES)
                inside = (s for s in near if 0 < s.real < self._width and 0 < s.imag < self._depth)
                spots[marker.tag] = next(filter(is_free, inside), place)
        return spots


def _roster(turn: ReplayTurn, side: int) -> Iterator[tuple[str, list[tuple[str, bool]]]]:
    """Each name on one side, with its tags and whether each is out of action."""
    own = [marker for marker in turn.markers if marker.side == side]
    for name in dict.fromkeys(marker.name for marker in own):
        yield name, [(marker.tag, marker.is_out) for marker in own if marker.name == name]
