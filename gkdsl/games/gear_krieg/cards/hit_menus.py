"""The damage tables as a tracker's menus: what each result marks on one vehicle or emplacement."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from gkdsl.games.gear_krieg.cards.figures import LEVELS
from gkdsl.games.gear_krieg.combat.systems import Condition
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.model.language import _
from gkdsl.model.tracker import Blow, Dial, Entry, Mark, Menu, Option
from gkdsl.syntax.writer import word_or_text


class System(NamedTuple):
    """A weapon or an auxiliary system. Its dials are `penalty.<key>` and `out.<key>`."""

    key: str
    label: str
    word: str | None  # in a battle's `hits`
    is_auxiliary: bool


class Gait(NamedTuple):
    """A way of moving. Its dial counts the Top MP that are lost, as the card's boxes do."""

    dial: str
    combat: Sequence[int]  # at each count
    most_logged: int  # 0 for all but the fastest, since a battle has one figure for MP


def _broken(word: str | None, penalty: int = 0) -> str:
    """The parts of a hit that name a system."""
    if not word:
        return ""
    return f"system: {word_or_text(word)}" + (f", penalty: {penalty}" if penalty else "")


class HitMenus:
    def __init__(
        self,
        tables: CombatTables,
        dials: Mapping[str, Dial],
        systems: Sequence[System],
        gaits: Sequence[Gait],
    ) -> None:
        self._tables, self._dials, self._systems, self._gaits = tables, dials, systems, gaits
        self.menus: dict[str, Menu] = {}

    def blows(self) -> Iterator[Blow]:
        for level in self._tables.worst_first[::-1]:
            option = self._result(level.effect, level.name)
            armor = self._mark("armor", level.armor_loss)
            option = option._replace(label=_(LEVELS[level.name]), marks=[*armor, *option.marks])
            is_survived = level.name != "overkill"
            yield Blow(option, Entry("hits", level.name) if is_survived else None, "also")

    def _mark(self, dial: str, by: int, parts: str = "", slot: str = "system") -> list[Mark]:
        return [Mark(dial, [(by, parts)], slot)] if by and dial in self._dials else []

    def _result(self, words: str, level: str, tables: Sequence[str] | None = None) -> Option:
        effects, further = self._tables.systems.meaning(words)
        menus = [self._table(one, level) for one in (further if tables is None else tables)]
        marks: list[Mark] = []
        for does, figure in effects:
            amount = int(figure)
            if does in ("out", "counters"):
                marks += self._mark(does, amount or 1)
            elif does in ("lose_mp", "keep_mp"):
                marks += (self._slowed(gait, words) for gait in self._gaits)
            elif does == "lose_maneuver":
                marks += self._mark("maneuver", amount, f"maneuver: {amount}", "maneuver")
            elif does == "lose_crew" and (crew := self._dials.get("crew")):
                men = range(crew.most, 0, -1)
                marks.append(Mark("crew", [(n - self._after(words, crew=n).crew, "") for n in men]))
            elif does == "lose_weapons":
                menus += self._pick(is_auxiliary=False) * amount
            elif does == "lose_auxiliaries":
                menus += self._pick(is_auxiliary=True)
        does, amount = self._tables.fire_effects.get(words, ("", 0))
        if does == "stun":
            marks += self._mark("stunned", amount)
        elif does == "fire_control":
            marks += self._mark("out.fire_control", 1, _broken("fire_control"))
        elif does == "all_weapons" and amount < 0:
            marks += self._mark("penalty.weapons", -amount, _broken("weapons", -amount))
        elif does in ("one_weapon", "auxiliaries") and amount < 0:
            menus += self._pick(does == "auxiliaries", -amount)
        return Option(words, marks, menus)

    def _after(self, words: str, mp: int = 0, crew: int = 1) -> Condition:
        """What the odds and the playtest leave of these figures, after one result."""
        left = self._tables.systems.apply(Condition(mp, crew, 0, 0, 0), words, lambda: 0)
        return left or Condition(mp, 0, 0, 0, 0)

    def _slowed(self, gait: Gait, words: str) -> Mark:
        steps, top = [], len(gait.combat) - 1
        for lost, mp in enumerate(gait.combat):
            left = self._after(words, mp=mp).mp
            by = max(left < mp, top - lost - 2 * left)
            logged = min(by, gait.most_logged)
            steps.append((int(by), f"mp: {int(logged)}" if logged else ""))
        return Mark(gait.dial, steps, "mp")

    def _table(self, table: str, level: str) -> str:
        if (key := f"{table}.{level}") not in self.menus:
            options: list[Option] = []
            titles = {"systems": _("Systems damage"), "ammunition": _("Ammunition and fuel hit")}
            title = titles.get(table) or _("Subtable {name}", name=table)
            self.menus[key] = Menu(title, options)  # first, since a result may lead back to it
            faces = enumerate(self._tables.systems.cells(table, level), 1)
            for (words, (_effects, tables)), alike in groupby(faces, lambda face: face[1]):
                first, *rest = (str(face) for face, _cell in alike)
                option = self._result(words, level, tables)._replace(label=_(words))
                if table == "systems":
                    system = self._tables.table("systems_damage").cell("system", int(first))
                    option = option._replace(label=f"{_(system)} · {option.label}")
                options.append(option._replace(die="–".join([first, *rest[-1:]])))
        return key

    def _pick(self, is_auxiliary: bool, penalty: int = 0) -> list[str]:
        """A menu of the systems that a result can fall on. With no penalty it destroys them."""
        key, kind = f"pick.{is_auxiliary}.{penalty}", "penalty" if penalty else "out"
        options = [
            Option(one.label, self._mark(f"{kind}.{one.key}", penalty or 1, parts))
            for one in self._systems
            if one.is_auxiliary == is_auxiliary
            for parts in [_broken(one.word, penalty)]
        ]
        if not options:
            return []
        title = _("Which systems?") if is_auxiliary else _("Which weapon?")
        self.menus[key] = Menu(title, options, is_auxiliary)
        return [key]
