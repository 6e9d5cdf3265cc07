"""Units as an army builder offers them: the card's figures, and the choices that a force has."""

from collections import defaultdict
from collections.abc import Sequence

from gkdsl.games.gear_krieg.cards import builder_limits, frame, options
from gkdsl.games.gear_krieg.cards.options import Argument
from gkdsl.games.gear_krieg.cards.profiles import profiles, rules
from gkdsl.games.gear_krieg.cards.setting import hero_in_words
from gkdsl.games.gear_krieg.cards.tariff import Tariff
from gkdsl.games.gear_krieg.forces.fielding import DRUGS, has_drugs
from gkdsl.games.gear_krieg.forces.force import Force, Roster
from gkdsl.games.gear_krieg.forces.quotes import SUPPORT, costs_by_quality
from gkdsl.games.gear_krieg.forces.support import Battery, Minefield, Option
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.parts import quality
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.interface import Scope
from gkdsl.games.units import sides
from gkdsl.model.army_list import EXTRA, Choice, Group, Listing, Offer, Pick, Rule
from gkdsl.model.shape import Key
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices as in_words

# Every combination has a price of its own in the files, so these keep them to a size that loads.
_AREAS = range(2, 21)
_MOST_MINE_OPTIONS = 6
_MOST_SEATS = 1000  # pairs of a vehicle and a hero who may be in it


def offer(units: Sequence[Unit], scope: Scope) -> Offer:
    priced = [
        unit
        for unit in units
        if isinstance(unit, Costed) and not isinstance(unit, Force) and unit.tv.value is not None
    ]
    shop = _Shop(units, priced, scope)
    listings = {unit.record.key: shop.listing(unit) for unit in priced}
    return Offer(listings, builder_limits.settings(), builder_limits.limits(scope))


class _Shop:
    """It offers what a unit's nations may have, and whatever else a force here has given it."""

    def __init__(self, units: Sequence[Unit], priced: Sequence[Costed], scope: Scope) -> None:
        self._scope = scope
        self._heroes = [unit for unit in units if isinstance(unit, Hero)]
        self._fielded = _fielded([unit.roster for unit in units if isinstance(unit, Force)], scope)
        vehicles = (unit for unit in priced if unit.kind == "vehicle")
        seats = sum(self._may_have(unit, hero) for unit in vehicles for hero in self._heroes)
        self._is_crowded = seats > _MOST_SEATS
        if self._is_crowded:
            message = (
                f"Heroes and vehicles make {seats} pairs, and an army builder's files hold "
                f"{_MOST_SEATS}. A vehicle is offered only the heroes that a force puts in it."
            )
            scope.problems.note("left-out", message)

    def listing(self, unit: Costed) -> Listing:
        plain, scope = unit.tv.value or 0, self._scope
        tariff, usual = Tariff(unit, plain, scope), list[Argument]()
        if isinstance(unit, Battery):
            missions = options.missions(unit, scope)
            tariff.add(missions)
            usual = [one for one in missions if one.given["quality"] == quality.USUAL]
        elif isinstance(unit, Minefield):
            self._mine(unit, tariff)
        elif unit.kind not in SUPPORT:
            usual = self._field(unit, tariff)
        grouped: dict[str, list[Choice]] = defaultdict(list)
        offered = tariff.choices()
        required = next((one.pick for one in usual if one.pick in offered), None)
        for (group, key), choice in offered.items():
            # A choice that must be made carries the whole cost: none of those is then negative.
            if required and group == required[0]:
                choice = choice._replace(cost=plain + choice.cost)
            grouped[group].append(self._hero(key, unit, choice) if group == "hero" else choice)
        extras, defaults = grouped.pop(EXTRA, []), dict([required] if required else [])
        category, *tags = builder_limits.CATEGORIES[unit.kind]
        return Listing(
            category,
            0 if required else plain,
            profiles(unit, scope),
            rules(frame.rule_records(unit, scope)),
            [Group(k, options.GROUPS[k], found, defaults.get(k)) for k, found in grouped.items()],
            extras,
            tags,
        )

    def _field(self, unit: Costed, tariff: Tariff) -> list[Argument]:
        """Returns the unit's own Quality, if that is known."""
        scope, own = self._scope, getattr(unit, "quality", quality.USUAL)
        costs = costs_by_quality(unit, scope) or {}
        levels = [q for q in quality.LEVELS if own and costs[q] is not None]
        tariff.multiply_by([options.at_quality(q, scope) for q in levels], own and ("quality", own))
        tariff.multiply_by(options.morales(unit))
        fielded = self._fielded[unit.record.key]
        may_have_drugs = self._may_have(unit, scope.unit(DRUGS, Unit)) and not has_drugs(unit)
        if may_have_drugs or options.DRUGS.pick in fielded:
            tariff.multiply_by([options.DRUGS])
        is_open = not (self._is_crowded and unit.kind == "vehicle")
        heroes = [
            led
            for hero in (self._heroes if unit.kind != "hero" else ())
            if (led := options.led_by(hero)).pick in fielded
            or (is_open and self._may_have(unit, hero))
        ]
        (tariff.multiply_by if unit.kind == "vehicle" else tariff.add)(heroes)
        tariff.add(options.surcharges(unit))
        return [options.at_quality(own, scope)] if own else []

    def _mine(self, unit: Minefield, tariff: Tariff) -> None:
        scope, fielded = self._scope, self._fielded[unit.record.key]
        kinds = [scope.unit(("mine_option", id_), Option) for id_ in scope.ids("mine_option")]
        kinds.sort(key=lambda kind: not kind.bundled)
        for kind in kinds[:_MOST_MINE_OPTIONS]:
            tariff.multiply_by([options.laid_with(kind)])
        if rest := [kind.id for kind in kinds[_MOST_MINE_OPTIONS:]]:
            most = f"An army builder's files hold {_MOST_MINE_OPTIONS} options for a minefield"
            scope.problems.note("left-out", f"{most}, and so lack {in_words(rest, 'and')}.")
        areas = {*_AREAS, *(one.given["area"] for one in fielded.values() if "area" in one.given)}
        tariff.multiply_by([options.over(area) for area in sorted(areas)])

    def _may_have(self, unit: Unit, part: Unit) -> bool:
        return not (unit.nations and part.nations) or any(
            sides(nation, part.nations, self._scope) for nation in unit.nations
        )

    def _hero(self, id_: str, unit: Costed, choice: Choice) -> Choice:
        """On foot he has his own card's figures. In a vehicle, just his Skill and abilities."""
        scope = self._scope
        hero = scope.unit(("hero", id_), Hero)
        on_foot = unit.kind != "vehicle"
        abilities = [ability for ability in frame.abilities(hero, scope) if ability]
        who = Rule(f"hero:{id_}", hero.name, hero_in_words(hero, scope))
        return choice._replace(
            profiles=profiles(hero, scope) if on_foot else (),
            rules=[who, *rules(frame.rule_records(hero, scope) if on_foot else abilities)],
            tags=[builder_limits.HERO],
        )


def _fielded(rosters: list[Roster], scope: Scope) -> dict[Key, dict[Pick, Argument]]:
    """What the lines of these forces give each unit. A roster that many share is read once."""
    found: dict[Key, dict[Pick, Argument]] = defaultdict(dict)
    seen: set[int] = set()
    while rosters:
        if id(roster := rosters.pop()) not in seen:
            seen.add(id(roster))
            rosters += roster.inner.values()
            for line, _ in roster.lines_at:
                if line.unit:
                    found[line.unit.record.key] |= {a.pick: a for a in options.written(line, scope)}
    return found
