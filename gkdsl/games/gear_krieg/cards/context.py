"""The context of a card: the scale of play, its line in a force, and any earlier damage."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from gkdsl.games.gear_krieg.cards import figures
from gkdsl.games.gear_krieg.cards.figures import Distances
from gkdsl.games.gear_krieg.forces.fielding import CAMOUFLAGE, DRUGS, Fielded
from gkdsl.games.gear_krieg.forces.support import Purchase
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.kit import Carried
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.interface import Scope
from gkdsl.model.card import ASSUMED, BLANK, Scale, Stat, or_blank
from gkdsl.model.language import _, named
from gkdsl.model.unit import Unit

MOST_ON_A_SCREEN = 20  # of a penalty, which has no limit


@dataclass(slots=True)
class PriorDamage:
    """The damage that a unit brings from earlier battles. Drawing its card uses it up."""

    # By a track's name, or by `fired`, `ap`, `penalty` or `out` and a system's id.
    lost: Counter[Hashable] = field(default_factory=Counter)
    men: Sequence[int | None] = ()  # each one's wounds. None is dead.
    words: str = ""

    def take(self, name: Hashable, most: int | None = None) -> int:
        """Uses up to `most` of the marks, so that lines of one weapon share them in order."""
        taken = self.lost[name] if most is None else min(most, self.lost[name])
        self.lost[name] -= taken
        return taken

    def wounds(self, man: int, points: int) -> int:
        wounds = self.men[man] if man < len(self.men) else 0
        return points if wounds is None else wounds


def morale(unit: Fielded | Squad | Hero) -> list[Stat]:
    """The unit's Morale, unless it is what its Quality gives."""
    if unit.morale_quality:
        return [Stat(_("Morale"), _(unit.morale_quality.title()))]
    return [Stat(_("Morale"), figures.modifier(unit.morale))] if unit.morale != 0 else []


def hero_in_words(hero: Hero, scope: Scope) -> str:
    assumed = hero.quality and quality.skill_is_assumed(hero.quality, scope)
    able = (named(scope.record(("ability", id_)).name) for id_ in hero.abilities if id_)
    return f"{named(hero.name)} ({', '.join([_skill(hero.skill, bool(assumed)), *able])})"


def _skill(skill: int | None, is_assumed: bool) -> str:
    return _("Skill {n}", n=or_blank(skill) + ASSUMED * is_assumed)


class CardContext:
    """What a card is printed for: the scale of play, and the force's line if it is fielded."""

    def __init__(
        self,
        scope: Scope,
        scale: Scale,
        line: Fielded | Purchase | None,
        prior_damage: PriorDamage | None = None,
        is_on_a_screen: bool = False,
    ) -> None:
        self._is_on_a_screen = is_on_a_screen
        self.scope, self.line, self.prior_damage = scope, line, prior_damage or PriorDamage()
        self.fielded = line if isinstance(line, Fielded) else None
        self.bought = line if isinstance(line, Purchase) else None
        self.distances = Distances(scope, scale)
        self.level = self.fielded.quality if self.fielded else quality.USUAL
        self.has_ap = bool(self.fielded and self.fielded.ap)
        hero = self.fielded.hero if self.fielded else None
        self.hero = scope.unit(("hero", hero), Hero) if hero else None

    def room(self, on_paper: int, on_a_screen: int = MOST_ON_A_SCREEN) -> int:
        """How many boxes a track can have."""
        return on_a_screen if self._is_on_a_screen else on_paper

    def options(self) -> list[Unit]:
        """The records behind a line's switches."""
        line = self.fielded
        taken = {CAMOUFLAGE: line.camouflage, DRUGS: line.combat_drugs} if line else {}
        return [self.scope.unit(key, Unit) for key, is_taken in taken.items() if is_taken]

    @property
    def skill_is_assumed(self) -> bool:
        return bool(self.level and quality.skill_is_assumed(self.level, self.scope))

    def crew_facts(self) -> list[Stat]:
        words = BLANK
        if self.level:
            skill = _skill(quality.skill(self.level, self.scope), self.skill_is_assumed)
            words = f"{_(self.level.title())}, {skill}"
        facts = [Stat(_("Quality"), words, "quality")]
        facts += morale(self.fielded) if self.fielded else []
        return facts + self.option_facts()

    def option_facts(self, carried: Sequence[Carried] = ()) -> list[Stat]:
        shown_already = [thing.gear for thing in carried]
        options = ", ".join(named(o.name) for o in self.options() if o not in shown_already)
        hero = named(self.hero.name) if self.hero else ""
        if self.hero and self.fielded and self.fielded.kind == "vehicle":
            # In a vehicle he has no card, so this gives his Skill and abilities.
            hero = hero_in_words(self.hero, self.scope)
        return [fact for fact in (Stat(_("Hero"), hero), Stat(_("Options"), options)) if fact.value]
