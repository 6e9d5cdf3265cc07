"""Whether a target is seen, and whether a battery answers its observer's call."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat import dice
from gkdsl.games.gear_krieg.combat.dice import Roll
from gkdsl.games.gear_krieg.combat.situation import Combatant, Situation
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.parts import effects

_METHODS = {"day": "Visual, day", "dusk": "Visual, dawn or dusk", "night": "Visual, night"}
_GIANT = 15  # each such Size past the first adds 1 to Detection


class Sighting(NamedTuple):
    detection: int
    concealment: int | None  # the table has lost its rows for fast targets

    def __str__(self) -> str:
        if self.concealment is None:
            return f"Detection is {self.detection}. Concealment at that speed is not known."
        verdict = "not seen" if self.concealment > self.detection else "seen"
        figures = f"Detection is {self.detection} and Concealment {self.concealment}"
        return f"{figures}, so the target is {verdict}."


def detection(size: int, distance: int, light: str | None, tables: CombatTables) -> int:
    """By eye, to the front. A walker's `size` is doubled already."""
    base = tables.table("detection_base").cell("value", method=_METHODS[light or "day"])
    by_range = tables.table("detection_range").cell("modifier", Fraction(distance, size))
    return int(base + by_range) + (size - 1) // _GIANT


def sharpened(
    ours: Combatant, side: str, speed: str, size: int, distance: int, is_infantry: bool
) -> int:
    """What its effects add to its Detection of an enemy on that side."""
    band = ours.tables.table("detection_range").cell("band", Fraction(distance, size))
    case = {"range": band.lower().replace(" ", "_"), "target": effects.sort_of(is_infantry)}
    return effects.bonus(
        effects.on_side(ours.effects, "detection", side, speed=speed, **case), "detection"
    )


def sighting(
    size: int, moved: int, bonus: int, situation: Situation, tables: CombatTables
) -> Sighting:
    row = tables.table("detection_movement_concealment").lookup(moved)
    moving = row["concealment_modifier"] if row else None
    concealment = None if moving is None else int(moving) + situation.obscurement
    by_eye = detection(size, situation.range or 0, situation.light, tables)
    return Sighting(by_eye + bonus, concealment)


def call_threshold(turns_still: int, tables: CombatTables) -> int:
    return max(tables.coefficient("call_after_waiting"), tables.coefficient("call") - turns_still)


def calls(skill: int, radio: int, situation: Situation, tables: CombatTables) -> Iterator[Fraction]:
    """The chance that the call first gets through in each turn. A retry is at +1."""
    waiting = Fraction(1)
    for turn in range(situation.turns or 1):
        still = situation.observer_still or 0
        threshold = call_threshold(still and still + turn * (not situation.is_skirmish), tables)
        chance = dice.chance_to_beat(Roll(skill, radio + (turn > 0)), threshold)
        yield waiting * chance
        waiting *= 1 - chance


def turns_to_land(situation: Situation, tables: CombatTables) -> int:
    """The turns after the call. Past the table's end, the time grows as its last rows do."""
    table = tables.table("artillery_response_time")
    distance = Fraction(situation.range or 0, tables.scaled("range_multiplier", situation.scale))
    if row := table.lookup(distance):
        return 1 + int(row[f"{situation.scale or 'tactical'}_turns"] or 0)
    step = table.rows[0]["max_distance_mu"] or 1
    skirmish = int(-(-distance // step)) - 1
    slower = 1 if situation.is_skirmish else tables.scaled("reload_time_multiplier", "skirmish")
    return 1 + skirmish // slower
