"""Blood, Sweat, and Tears: platoons whose units act as their playing cards are drawn."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from gkdsl.games.blood_sweat_tears import cards, odds, units
from gkdsl.games.interface import Armies, Combat, Game, Scope
from gkdsl.model.armies import Branch
from gkdsl.model.card import Card, Grid, Piece, Scale, Sheet
from gkdsl.model.combat import Odds, OddsOption
from gkdsl.model.unit import Unit


class BloodSweatTearsArmies(Armies):
    def roster_and_cards(
        self, unit: Unit, scope: Scope, scale: Scale
    ) -> tuple[Sheet, list[tuple[Unit, Card]]] | None:
        if not isinstance(unit, units.Platoon):
            return None
        return cards.roster(unit, scope), [(unit, card) for card in cards.cards(unit, scope)]

    def organisation(self, unit: Unit, scope: Scope) -> Branch | None:
        return cards.organisation(unit, scope) if isinstance(unit, units.Platoon) else None


class BloodSweatTearsCombat(Combat):
    def options(self) -> Sequence[OddsOption]:
        return odds.OPTIONS

    def odds(self, attacker: Unit, target: Unit, options: Mapping[str, Any], scope: Scope) -> Odds:
        return odds.odds(attacker, target, options, scope)


class BloodSweatTears(Game):
    id = "blood_sweat_tears"
    title = "Blood, Sweat, and Tears"
    credit = "Unofficial fan material for Blood, Sweat, and Tears."
    sections = ("Fire", "Movement and command", "Support weapons")
    army_kinds = ("platoon",)
    kinds: ClassVar[Mapping[str, str]] = {
        "platoon": ".units.build_platoon",
        "section": ".units.build_section",
        "base": ".units.build_base",
        "weapon": ".units.build_weapon",
        "nation": "gkdsl.games.units.build_nation",
    }

    @cached_property
    def armies(self) -> Armies:
        return BloodSweatTearsArmies(self.army_kinds)

    @cached_property
    def combat(self) -> Combat:
        return BloodSweatTearsCombat()

    def cards(self, unit: Unit, scope: Scope, scale: Scale) -> list[Card]:
        return cards.cards(unit, scope)

    def pieces(self, units: Sequence[Unit], scope: Scope, scale: Scale) -> list[Piece]:
        return [*cards.activation_deck(units), *cards.markers()]

    def parts_table(self, units: Sequence[Unit], scope: Scope, scale: Scale) -> Grid:
        from gkdsl.games.blood_sweat_tears.cards import parts_table

        return parts_table(units, scope)


GAME = BloodSweatTears()
