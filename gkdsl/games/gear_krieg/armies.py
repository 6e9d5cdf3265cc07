"""Gear Krieg's army lists: their rosters, limits and prices."""

from collections.abc import Iterable, Sequence

from gkdsl.games.gear_krieg.cards import army_builder, builder_options, fielded
from gkdsl.games.gear_krieg.cards.organisation import organisation
from gkdsl.games.gear_krieg.forces import quotes, referee
from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.interface import Armies, Scope
from gkdsl.model.armies import Allowance, Branch, UnitRoster
from gkdsl.model.card import Card, Scale, Sheet
from gkdsl.model.tracker import Tracker
from gkdsl.model.unit import Unit


class GearKriegArmies(Armies):
    illegal_codes = (
        *("over-budget", "hero-limit", "artillery-limit", "support-limit", "campaign-limit"),
        *("wrong-nation", "wrong-year", "too-few-seats", "rocket-ammunition", "pintle-weapon"),
        *("barred-weapon", "incomplete-set", "sniper-quality", "sniper-team"),
    )
    has_trackers = True
    price_fields = staticmethod(referee.price_fields)
    without_stated_prices = staticmethod(referee.without_stated_prices)
    costs_by_quality = staticmethod(quotes.costs_by_quality)
    builder_data = staticmethod(army_builder.builder_data)

    def roster_and_cards(
        self, unit: Unit, scope: Scope, scale: Scale
    ) -> tuple[Sheet, list[tuple[Unit, Card]]] | None:
        return fielded(unit, scope, scale) if isinstance(unit, Force) else None

    def trackers(self, unit: Unit, scope: Scope, scale: Scale) -> list[Tracker]:
        from gkdsl.games.gear_krieg.campaigns.tracker import force_tracker

        return [force_tracker(unit, scope, scale)] if isinstance(unit, Force) else []

    def organisation(self, unit: Unit, scope: Scope) -> Branch | None:
        return organisation(unit, scope) if isinstance(unit, Force) else None

    def unit_roster(self, unit: Unit, scope: Scope) -> UnitRoster | None:
        return builder_options.unit_roster(unit, scope) if isinstance(unit, Force) else None

    def allowances(self, unit: Unit, scope: Scope) -> Sequence[Allowance]:
        return unit.allowances if isinstance(unit, Force) else ()

    def spending(self, unit: Unit) -> tuple[int | None, int]:
        assert isinstance(unit, Force)
        return unit.budget or None, unit.least_tv

    def morale_discounts(self, unit: Unit, scope: Scope) -> Iterable[tuple[Unit, str]]:
        assert isinstance(unit, Force)
        return referee.morale_discounts(unit, scope)
