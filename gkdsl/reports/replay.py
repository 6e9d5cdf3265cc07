"""One game of a playtest, as a log of every roll and a map for each turn."""

from cmath import phase
from collections.abc import Mapping
from math import degrees
from typing import Annotated, TypedDict

from gkdsl.model.playtest import SIDES, Marker, Match, Replay, ReplayTurn
from gkdsl.reports.model import Paragraph, Preformatted, Report, ReportSection

_SYMBOLS = "%#:~^=+&"


class MarkerData(TypedDict):
    """A unit on the table."""

    tag: Annotated[str, "What the log calls it. It starts with its side's letter."]
    name: Annotated[str, "Its card's name."]
    x: Annotated[float, "From the west edge."]
    y: Annotated[float, "From the south edge."]
    facing: Annotated[int | None, "In degrees clockwise from north, if it has a facing."]
    out: Annotated[bool, "Whether it is out of action."]


class ReplayTurnData(TypedDict):
    """The set-up, or a turn."""

    title: Annotated[str, "Which it is."]
    log: Annotated[list[str], "Every move and roll, in words."]
    units: Annotated[list[MarkerData], "As it ends, apart from those that are being carried."]


class ReplayData(TypedDict):
    """One game."""

    number: Annotated[int, "Which game of the playtest it is, from 1."]
    title: Annotated[str, "Its mission, and the sides' edges."]
    outcome: Annotated[str, "Who won, and why."]
    terrain: Annotated[
        list[list[str]], "Of each square, in rows from the south. Open ground is empty."
    ]
    objective: Annotated[list[float], "Its x and y."]
    turns: Annotated[list[ReplayTurnData], "The set-up, and then each turn."]


def replay_data(replay: Replay) -> ReplayData:
    return {
        "number": replay.number,
        "title": replay.title,
        "outcome": replay.outcome,
        "terrain": [list(row) for row in replay.terrain],
        "objective": [round(replay.objective.real, 2), round(replay.objective.imag, 2)],
        "turns": [
            {"title": turn.title, "log": list(turn.log), "units": list(map(_data, turn.markers))}
            for turn in replay.turns
        ],
    }


def _data(marker: Marker) -> MarkerData:
    return {
        "tag": marker.tag,
        "name": marker.name,
        "x": round(marker.place.real, 2),
        "y": round(marker.place.imag, 2),
        "facing": round(90 - degrees(phase(marker.facing))) % 360 if marker.facing else None,
        "out": marker.is_out,
    }


def replay_report(replay: Replay, match: Match) -> Report:
    names = sorted({name for row in replay.terrain for name in row} - {""})
    symbols = {name: _SYMBOLS[number % len(_SYMBOLS)] for number, name in enumerate(names)}
    key = [*(f"{symbol} {name}" for name, symbol in symbols.items()), "* the objective", "x a loss"]
    sides = (f"{side} is {army.name}." for side, army in zip(SIDES, match.armies, strict=True))
    about = [
        Paragraph(f"{' '.join(sides)} {match.setting}."),
        Paragraph(f"Places are (east, north). The maps show {', '.join(key)}.", "note"),
    ]
    turns = [
        ReportSection(turn.title, [Preformatted([*turn.log, "", *_map(replay, turn, symbols)])])
        for turn in replay.turns
    ]
    heading = ReportSection(f"Game {replay.number}: {replay.title}", about)
    return Report([heading, *turns], ReportSection(replay.outcome, []))


def _map(replay: Replay, turn: ReplayTurn, symbols: Mapping[str, str]) -> list[str]:
    """A square is two letters wide, since a letter is about twice as high as it is wide."""
    rows = [[c for name in row for c in symbols.get(name, ".") + " "] for row in replay.terrain]
    rows[int(replay.objective.imag)][2 * int(replay.objective.real)] = "*"
    taken: set[tuple[int, int]] = set()
    for marker in sorted(turn.markers, key=lambda marker: marker.is_out):
        text = "x" if marker.is_out else marker.tag
        x, y = 2 * int(marker.place.real), int(marker.place.imag)
        # Units in one square are written side by side, as near as there is room.
        starts = sorted(range(len(rows[y]) - len(text) + 1), key=lambda start: abs(start - x))
        for start in starts:
            if taken.isdisjoint(cells := {(y, start + n) for n in range(len(text))}):
                rows[y][start : start + len(text)] = text
                taken |= cells
                break
    ruler = "".join(f"{x:<10}" for x in range(0, len(replay.terrain[0]), 5))
    lines = [f"{y if y % 5 == 0 else '':>3} {''.join(row)}" for y, row in enumerate(rows)]
    return [line.rstrip() for line in (*reversed(lines), f"    {ruler}")]
