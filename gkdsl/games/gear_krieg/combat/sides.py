"""A unit as it stands in a fight: at some Quality, and perhaps with a hero."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.kit import Carried
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.mounts import FeatureLine
from gkdsl.games.gear_krieg.parts.quality import Quality
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import MissingFigures
from gkdsl.model.unit import Unit


class Side(NamedTuple):
    unit: Unit
    level: Quality
    skill: int
    hero: Hero | None  # the unit itself, or one who is with it

    def can(self, ability: str) -> bool:
        return self.hero is not None and ability in self.hero.ability_rules

    def features(self, id_: str) -> list[FeatureLine]:
        unit = self.unit
        lines = (*unit.perks, *unit.flaws) if isinstance(unit, Vehicle) else ()
        return [line for line in lines if line.rule == id_]

    @property
    def is_emplaced(self) -> bool:
        if isinstance(self.unit, Gun):
            return "armor" in self.unit.record
        return bool(self.features("emplacement"))


def issued(unit: Squad | Hero) -> Sequence[Carried]:
    """What every man has."""
    if isinstance(unit, Hero):
        return unit.gear
    return [thing for thing in unit.equipment if thing.per_trooper]


def side(
    unit: Unit, given: Quality | None, hero: Hero | None, need: MissingFigures, scope: Scope
) -> Side:
    level: Quality | None = given or getattr(unit, "quality", quality.USUAL)
    need.lacks(*([] if level else [f"quality of {unit.id}"]))
    level = level or quality.USUAL
    return Side(unit, level, quality.skill(level, scope), unit if isinstance(unit, Hero) else hero)
