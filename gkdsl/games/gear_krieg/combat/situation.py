"""What a player can say about a fight, and each unit as it stands in it."""

from collections.abc import Sequence
from typing import NamedTuple

from gkdsl.games.gear_krieg.combat.dice import Roll
from gkdsl.games.gear_krieg.combat.systems import SYSTEMS
from gkdsl.games.gear_krieg.combat.tables import CombatTables
from gkdsl.games.gear_krieg.infantry import kit
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.kit import Carried
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.effects import Effects
from gkdsl.games.gear_krieg.parts.mounts import FeatureLine, effects_on
from gkdsl.games.gear_krieg.parts.quality import LEVELS, Quality
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.combat import OddsOption
from gkdsl.model.cost import MissingFigure, MissingFigures
from gkdsl.model.unit import Unit

OPTIONS = (
    OddsOption("range", "the MU between them; 0 is contact", most=9999, default="each band"),
    OddsOption("turns", "add the chance that the target is out by each turn", least=1, most=20),
    OddsOption(
        "actions",
        "how many are declared; with a number of turns, the best is found",
        least=1,
        most=21,
        default="1",
    ),
    OddsOption("scale", "", ("tactical", "skirmish"), default="tactical"),
    OddsOption("attacker-quality", "", LEVELS, default="its card's"),
    OddsOption("target-quality", "", LEVELS, default="its card's"),
    OddsOption("attacker-hero", "a hero who is with the attacker", record_kind="hero"),
    OddsOption("target-hero", "a hero who is with the target", record_kind="hero"),
    OddsOption("attacker-speed", "", ("stationary", "half", "combat", "top"), default="combat"),
    OddsOption(
        "target-moved", "the MU that the target moved", most=999, default="its Combat speed"
    ),
    OddsOption("mode", "how the target moves", ("ground", "walk"), default="the faster way"),
    OddsOption(
        "arc",
        "the side that is hit; flank is the rear flank",
        ("front", "flank", "rear"),
        default="front",
    ),
    OddsOption("obscurement", "the total between them", most=99, default="0"),
    OddsOption("light", "with a range, say whether the target is seen", ("day", "dusk", "night")),
    OddsOption("foxhole", "the target's men are dug in"),
    OddsOption("pinned", "the attacker's Pinned counters", most=99),
    OddsOption("aim", "the system that is aimed at", SYSTEMS),
    OddsOption("rof", "the most ROF that is used", most=999, default="all of it", title="ROF"),
    OddsOption("saturation", "saturate the target's square, with the weapons that can"),
    OddsOption("ap", "fire AP ammunition from the weapons that have it", title="AP"),
    OddsOption("ranging-shots", "those fired at that spot before", most=20),
    OddsOption("open-sheaf", "a battery spreads its shells"),
    OddsOption("observer", "the unit that must call the battery", record_kind="unit"),
    OddsOption("observer-still", "the turns for which it has stood still", most=99),
)


class Situation(NamedTuple):
    """The options of one fight. None is whatever is usual."""

    attacker_quality: Quality | None = None
    target_quality: Quality | None = None
    attacker_speed: str = "combat"
    target_moved: int | None = None
    mode: str | None = None
    arc: str = "front"
    obscurement: int = 0
    rof: int | None = None
    ap: bool | None = None
    range: int | None = None
    turns: int | None = None
    actions: int | None = None
    scale: str | None = None
    attacker_hero: str | None = None
    target_hero: str | None = None
    light: str | None = None
    foxhole: bool | None = None
    pinned: int | None = None
    aim: str | None = None
    saturation: bool | None = None
    ranging_shots: int | None = None
    open_sheaf: bool | None = None
    observer: str | None = None
    observer_still: int | None = None

    @property
    def is_skirmish(self) -> bool:
        return self.scale == "skirmish"


class Combatant(NamedTuple):
    unit: Unit
    level: Quality
    skill: int
    hero: Hero | None  # the unit itself, or one who is with it
    tables: CombatTables
    effects: Effects  # on the whole unit. A man's own attacks have those of his gear too.

    def roll(self, modifier: int) -> Roll:
        return Roll(self.skill, modifier, self.can("luck_of_the_irish"))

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


def make_combatant(
    unit: Unit, given: Quality | None, hero: Hero | None, need: MissingFigures, scope: Scope
) -> Combatant:
    level: Quality | None = given or getattr(unit, "quality", quality.USUAL)
    need.lacks(*([] if level else [MissingFigure("quality", unit.id)]))
    level = level or quality.USUAL
    hero = unit if isinstance(unit, Hero) else hero
    found = effects_with(unit, hero)
    need.lacks(*[MissingFigure("effects", unit.id) for one in found if one.amount is None])
    skill = quality.skill(level, scope)
    return Combatant(unit, level, skill, hero, scope.once(CombatTables), found)


def effects_with(unit: Unit, hero: Hero | None) -> Effects:
    heroic = hero.effects if hero else ()
    if isinstance(unit, Vehicle):
        return effects_on(unit.perks, unit.flaws) + heroic
    if isinstance(unit, Hero):
        return tuple([one for one in heroic + kit.effects(unit.gear) if one.id != "attack"])
    # One man cannot make others any quicker.
    if not isinstance(unit, Squad):
        return tuple([one for one in heroic if one.id not in ("actions", "movement")])
    found = [one for one in heroic if one.id in ("defense", "detection")]
    loads = [kit.equipment([*man.carries, *unit.equipment]) for man in unit.troopers]
    for gear in dict.fromkeys(gear for load in loads for gear in load if gear.effects):
        is_for_all = all(gear in load for load in loads)
        found += [
            e for e in gear.effects if e.id == "detection" or (is_for_all and e.id != "attack")
        ]
    return tuple(found)
