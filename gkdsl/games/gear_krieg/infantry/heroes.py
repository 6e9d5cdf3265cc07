"""Heroes and their abilities."""

from dataclasses import dataclass, field

from gkdsl.games.gear_krieg.infantry import kit, squads
from gkdsl.games.gear_krieg.infantry.kit import Carried
from gkdsl.games.gear_krieg.infantry.squads import SquadWeapon
from gkdsl.games.gear_krieg.parts import effects, quality
from gkdsl.games.gear_krieg.parts.effects import Effect, Effects
from gkdsl.games.gear_krieg.parts.quality import LEVELS, Quality
from gkdsl.games.gear_krieg.parts.service import Costed, costed_fields, price_mark, unknown_in
from gkdsl.games.interface import Scope
from gkdsl.games.units import unit_fields
from gkdsl.model.cost import INTERNAL, Calculation, MissingFigures
from gkdsl.model.ledger import Term, breakdown, constant, figure, product, round_up, total
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Ability(Unit):
    points: Exact | None
    effect: str | None
    effects: tuple[Effect, ...]
    campaign_only: bool

    @property
    def price(self) -> Term | None:
        mark = price_mark(self.record)
        return None if self.points is None else figure(self.name, self.points, mark=mark)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Hero(Costed):
    """A hero.

    `tv` is his cost on foot. In a vehicle, his `multiplier` is averaged with the crew's.
    """

    quality: Quality | None
    skill: int | None
    morale: int | None
    morale_quality: Quality | None
    multiplier: Exact | None
    stamina: int | None
    movement: int
    encumbrance: int | None
    abilities: tuple[str | None, ...]
    gear: tuple[Carried, ...]
    weapons: tuple[SquadWeapon, ...]
    multiplier_calculation: Calculation = field(metadata=INTERNAL)
    # The ids that the rules know its abilities by: a variant does what its original does.
    ability_rules: tuple[str | None, ...] = field(metadata=INTERNAL)
    effects: Effects = field(metadata=INTERNAL)  # of his abilities

    @property
    def damage_points(self) -> int | None:
        return self.stamina and self.stamina * (2 if "tough_as_nails" in self.ability_rules else 1)

    @property
    def other_ledgers(self) -> tuple[Term, ...]:
        known = self.multiplier_calculation.ledger
        return (known,) if known and self.tv.computed is None else ()


def build_ability(record: Record, scope: Scope) -> Ability:
    own = effects.effects_of(record, scope)
    is_stated = "points" in record or not own
    return Ability(
        **unit_fields(record),
        points=record.number("points") if is_stated else effects.points(own, scope.rules),
        effect=record.text("effect"),
        effects=own,
        campaign_only=record.switch("campaign_only"),
    )


def build_hero(record: Record, scope: Scope) -> Hero:
    level: Quality | None = record.choice("quality", LEVELS)
    gear = kit.carried(record.entries("gear"), scope)
    for thing, at in zip(gear, record.places("gear"), strict=True):
        kit.check_kit([thing], record, at, scope)
    kit.check_bearer(gear, record.at("gear"), scope)
    man = squads.trooper(record.name, 1, gear, (), squads.base_stamina(level, scope), level, scope)
    morale = quality.morale_of(record.value("morale"), level)
    ids = tuple(entry["id"] for entry in record.entries("abilities"))
    multiplier = _multiplier(record, morale, scope)
    able = [scope.unit(("ability", id_), Ability) for id_ in ids if id_]
    return Hero(
        **costed_fields(record, _on_foot(record, gear, multiplier), scope),
        quality=level,
        skill=level and quality.skill(level, scope),
        morale=morale.change,
        morale_quality=morale.level,
        multiplier=multiplier.value,
        stamina=man.stamina,
        movement=squads.movement(gear, scope),
        encumbrance=man.encumbrance,
        abilities=ids,
        gear=gear,
        weapons=squads.weapon_table([man], (), scope),
        multiplier_calculation=multiplier,
        ability_rules=tuple(id_ and scope.record(("ability", id_)).original_id for id_ in ids),
        effects=tuple([effect for ability in able for effect in ability.effects]),
    )


def _multiplier(record: Record, morale: quality.MoraleChange, scope: Scope) -> Calculation:
    need = MissingFigures()
    need.lacks(*(p for p in record.unknown() if p.startswith(("quality", "morale", "abilities"))))
    terms = [
        quality.quality_term(record.choice("quality", LEVELS) or quality.USUAL, scope),
        constant("hero", scope.rules.coefficients("heroes")["bonus"]),
        *quality.morale_terms(morale, scope),
    ]
    for entry in record.entries("abilities"):
        if entry["id"]:
            ability = scope.unit(("ability", entry["id"]), Ability)
            need.lacks(*unknown_in(ability, "points" if "points" in ability.record else "effects"))
            terms += [ability.price] if ability.price else []
    return need.settle(breakdown("hero's multiplier", terms, "rule"), "rules")


def _on_foot(record: Record, gear: tuple[Carried, ...], multiplier: Calculation) -> Calculation:
    need = MissingFigures()
    need.lacks(*multiplier.missing, *(p for p in record.unknown() if p.startswith("gear")))
    prices = total("gear", kit.prices(gear, need))
    cost = product("on foot", prices, *kit.multipliers(gear), *filter(None, [multiplier.ledger]))
    return need.settle(round_up("Threat Value", cost, "fitted"), "rules")
