"""Gear Krieg's army lists: their rosters, limits and prices."""

from collections.abc import Iterable, Mapping, Sequence

from gkdsl.games.gear_krieg.cards import army_builder, builder_options, fielded
from gkdsl.games.gear_krieg.cards.organisation import organisation
from gkdsl.games.gear_krieg.forces import quotes, referee
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.interface import Armies, Scope
from gkdsl.model.armies import Allowance, Branch, UnitRoster
from gkdsl.model.army_builder import BuilderData
from gkdsl.model.card import Card, Scale, Sheet
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit


class GearKriegArmies(Armies):
    illegal_codes = (
        *("over-budget", "hero-limit", "artillery-limit", "support-limit", "campaign-limit"),
        *("wrong-nation", "wrong-year", "too-few-seats", "rocket-ammunition", "pintle-weapon"),
        *("barred-weapon", "incomplete-set", "sniper-quality", "sniper-team"),
    )

    def roster_and_cards(
        self, unit: Unit, scope: Scope, scale: Scale
    ) -> tuple[Sheet, list[tuple[Unit, Card]]] | None:
        return fielded(unit, scope, scale) if isinstance(unit, Force) else None

    def organisation(self, unit: Unit, scope: Scope) -> Branch | None:
        return organisation(unit, scope) if isinstance(unit, Force) else None

    def unit_roster(self, unit: Unit, scope: Scope) -> UnitRoster | None:
        return builder_options.unit_roster(unit, scope) if isinstance(unit, Force) else None

    def allowances(self, unit: Unit, scope: Scope) -> Sequence[Allowance]:
        return unit.allowances if isinstance(unit, Force) else ()

    def spending(self, unit: Unit) -> tuple[int | None, int]:
        assert isinstance(unit, Force)
        return unit.budget or None, unit.least_tv

    def price_fields(self, kind: str) -> Sequence[str]:
        return referee.price_fields(kind)

    def without_stated_prices(self, record: Record, official: Record | None) -> Record:
        return referee.without_stated_prices(record, official)

    def morale_discounts(self, unit: Unit, scope: Scope) -> Iterable[tuple[Unit, str]]:
        assert isinstance(unit, Force)
        return referee.morale_discounts(unit, scope)

    def costs_by_quality(self, unit: Unit, scope: Scope) -> Mapping[str, int | None] | None:
        return quotes.costs_by_quality(unit, scope)

    def builder_data(self, units: Sequence[Unit], scope: Scope) -> BuilderData:
        return army_builder.builder_data(units, scope)
