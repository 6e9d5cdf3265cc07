"""Systems damage: what a Light or a Heavy hit does to a vehicle, besides taking armor."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import accumulate
from math import comb
from typing import NamedTuple

from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.rules.rulebook import Rulebook

SYSTEMS = ("fire_control", "structure", "crew", "movement", "auxiliary")
# "Roll twice" can recur for ever. A line of rolls that is less likely than this stops there.
_NEGLIGIBLE = 1e-5
# A project's own tables could roll again on every face.
_MOST_ROLLS = 100
_DIE_FACES = range(1, 7)
_OF_MOVEMENT = ("lose_mp", "keep_mp", "lose_maneuver")
# In the demo rules, a Light hit is one counter and a Heavy two.
HEAVY_COUNTERS, FATAL_COUNTERS = 2, 4


class Condition(NamedTuple):
    """What is left of a vehicle."""

    mp: int
    crew: int
    weapons: int
    pintles: int
    auxiliaries: int  # other than its pintle mounts
    has_tough_hero: bool = False
    maneuver_lost: int = 0
    counters: int = 0


class Effect(NamedTuple):
    does: str
    amount: float


Conditions = Mapping[Condition | None, float]  # None is out of action
_Effects = tuple[Effect, ...]
_Step = tuple[_Effects, tuple[str, ...]]  # and the tables that are still to be rolled on
_OUT: _Step = (Effect("out", 0),), ()


class SystemsDamage:
    def __init__(self, rules: Rulebook, follows_movement: bool = True) -> None:
        self._passed_over = ("nothing", *(() if follows_movement else _OF_MOVEMENT))
        self._table = rules.table
        self.after = lru_cache(maxsize=20_000)(self._after)
        self._rolled, self._faces = cache(self._roll_out), cache(self._read_faces)
        self.cells, self.meaning = cache(self._read_cells), cache(self._read_meaning)

    def _after(
        self, before: Condition, words: str, level: str, aim: str | None, rolls: int
    ) -> Conditions:
        """`words` are the effect of that level of damage. Haywire has two `rolls`."""

        @cache
        def applied(effects: _Effects) -> Conditions:
            if not effects:
                return {before: 1}
            states: dict[Condition | None, float] = defaultdict(float)
            for old, chance in applied(effects[:-1]).items():
                for new, share in _outcomes(old, effects[-1]):
                    states[new] += chance * share
            return states

        found: dict[Condition | None, float] = defaultdict(float)
        for effects, chance in self._rolled(words, level, aim, rolls).items():
            for state, share in applied(effects).items():
                found[state] += chance * share
        return found

    def _roll_out(
        self, words: str, level: str, aim: str | None, rolls: int
    ) -> Mapping[_Effects, float]:
        effects, tables = self.meaning(words)
        waiting = {(effects, tuple(aim or table for table in tables) * rolls): 1.0}
        found: dict[_Effects, float] = defaultdict(float)
        for _ in range(_MOST_ROLLS):
            following: dict[_Step, float] = defaultdict(float)
            for (effects, tables), chance in waiting.items():
                if not tables or chance < _NEGLIGIBLE:
                    found[effects] += chance
                    continue
                for (more, further), share in self._faces(tables[0], level).items():
                    step = tuple(sorted(effects + more)), tuple(sorted(tables[1:] + further))
                    following[_OUT if _OUT[0][0] in more else step] += chance * share
            waiting = following
        return found

    def results(
        self, words: str, level: str, aim: str | None, rolls: int, random: Callable[[], float]
    ) -> Iterator[tuple[int | None, str]]:
        """Rolls the dice for a level of damage, and gives the words of each result with its die."""
        yield None, words
        waiting = [aim or table for table in self.meaning(words)[1]] * rolls
        for _ in range(_MOST_ROLLS):
            if not waiting:
                return
            faces = self.cells(waiting.pop(0), level)
            words, (_, tables) = faces[face := int(random() * len(faces))]
            yield face + 1 if len(faces) > 1 else None, words
            waiting[:0] = tables

    def apply(self, old: Condition, words: str, random: Callable[[], float]) -> Condition | None:
        """The condition after one result, or None if the vehicle is out of action."""
        new: Condition | None = old
        for effect in self.meaning(words)[0]:
            outcomes = _outcomes(new, effect)
            bounds = list(accumulate(chance for _, chance in outcomes))
            new = outcomes[bisect(bounds, random() * bounds[-1]) if bounds[1:] else 0][0]
        return new

    def _read_cells(self, table: str, level: str) -> list[tuple[str, _Step]]:
        """The words on each face, and what they mean. `table` may be a system that was aimed at."""
        if table in SYSTEMS:
            cells = [self._table("systems_damage").cell(level, SYSTEMS.index(table) + 1)]
        elif table == "systems":
            cells = [self._table("systems_damage").cell(level, face) for face in _DIE_FACES]
        elif table == "ammunition":
            effects_table = self._table("systems_damage_to_ammunition")
            cells = [effects_table.cell("effect", face) for face in _DIE_FACES]
        else:
            rolled = (face + (level == "heavy") for face in _DIE_FACES)
            subtables = self._table("systems_damage_subtables")
            cells = [subtables.cell("effect", face, subtable=table) for face in rolled]
        return [
            (words, (effects, tuple(table if one == "same" else one for one in tables)))
            for words in cells
            for effects, tables in [self.meaning(words)]
        ]

    def _read_faces(self, table: str, level: str) -> Mapping[_Step, float]:
        steps = Counter(step for _, step in self.cells(table, level))
        return {step: faces / steps.total() for step, faces in steps.items()}

    def _read_meaning(self, words: str) -> _Step:
        table = self._table("systems_damage_in_figures")
        table.cell("does", effect=words)
        rows = [row for row in table.where(effect=words) if row["does"] not in self._passed_over]
        tables = [
            r["roll"] for r in rows if r["does"] == "roll" for _ in range(int(r["amount"] or 1))
        ]
        effects = (Effect(r["does"], float(r["amount"] or 0)) for r in rows if r["does"] != "roll")
        return tuple(effects), tuple(tables)


@lru_cache(maxsize=50_000)
def _outcomes(old: Condition | None, effect: Effect) -> list[tuple[Condition | None, float]]:
    found: dict[Condition | None, float] = defaultdict(float)
    for new, chance in _apply(old, effect) if old else [(None, 1.0)]:
        found[new] += chance
    return list(found.items())


def _apply(old: Condition, effect: Effect) -> Iterator[tuple[Condition | None, float]]:
    amount = int(effect.amount)
    match effect.does:
        case "out":
            yield None, 1
        case "lose_mp":
            yield old._replace(mp=max(0, old.mp - amount)), 1
        case "keep_mp":
            yield old._replace(mp=int(old.mp * effect.amount)), 1
        case "lose_maneuver":
            yield old._replace(maneuver_lost=old.maneuver_lost + amount), 1
        case "lose_crew":
            left = old.crew - max(1, int(old.crew * effect.amount))
            hero = old._replace(crew=1, has_tough_hero=False) if old.has_tough_hero else None
            yield old._replace(crew=left) if left > 0 else hero, 1
        case "lose_weapons":
            yield _disarmed(old, old._replace(weapons=max(0, old.weapons - amount))), 1
        case "lose_auxiliaries":
            yield from _auxiliaries_destroyed(old, amount)
        case "counters":
            counters = old.counters + amount
            mp = (old.mp + 1) // 2 if counters >= HEAVY_COUNTERS > old.counters else old.mp
            yield old._replace(counters=counters, mp=mp) if counters < FATAL_COUNTERS else None, 1
        case _:
            message = f"In `systems_damage_in_figures`, `{effect.does}` means nothing."
            raise DiagnosticError("table-gap", message)


def _auxiliaries_destroyed(old: Condition, die: int) -> Iterator[tuple[Condition | None, float]]:
    every = old.pintles + old.auxiliaries
    if not old.pintles:
        yield old._replace(auxiliaries=0), 1  # they matter only as cover for the pintle mounts
        return
    for face in range(1, max(1, die) + 1):
        lost = min(face, every)
        for pintles in range(max(0, lost - old.auxiliaries), min(lost, old.pintles) + 1):
            ways = comb(old.pintles, pintles) * comb(old.auxiliaries, lost - pintles)
            left = old.pintles - pintles, old.auxiliaries - lost + pintles
            new = old._replace(pintles=left[0], auxiliaries=left[1])
            yield _disarmed(old, new), ways / comb(every, lost) / max(1, die)


def _disarmed(old: Condition, new: Condition) -> Condition | None:
    """A vehicle that never had a weapon is not put out by lacking one."""
    return None if old.weapons + old.pintles and not new.weapons + new.pintles else new
