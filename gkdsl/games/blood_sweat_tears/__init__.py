"""Blood, Sweat, and Tears: companies whose units act as their playing cards are drawn."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from gkdsl.games.interface import Armies, Combat, Game, Scope
from gkdsl.model.card import Card, Grid, Piece, Scale
from gkdsl.model.unit import Unit


class BloodSweatTears(Game):
    id = "blood_sweat_tears"
    title = "Blood, Sweat, and Tears"
    credit = "Unofficial fan material for Blood, Sweat, and Tears."
    sections = ("The turn", "Fire", "Movement and command", "Support weapons", "Vehicles")
    army_kinds = ("company", "platoon")
    kinds: ClassVar[Mapping[str, str]] = {
        "company": ".units.build_company",
        "platoon": ".units.build_platoon",
        "section": ".units.build_section",
        "vehicle": ".units.build_vehicle",
        "base": ".units.build_base",
        "weapon": ".units.build_weapon",
        "nation": "gkdsl.games.units.build_nation",
    }

    @cached_property
    def armies(self) -> Armies:
        from gkdsl.games.blood_sweat_tears.armies import BloodSweatTearsArmies

        return BloodSweatTearsArmies(self.army_kinds)

    @cached_property
    def combat(self) -> Combat:
        from gkdsl.games.blood_sweat_tears.odds import BloodSweatTearsCombat

        return BloodSweatTearsCombat()

    def cards(self, unit: Unit, scope: Scope, scale: Scale) -> list[Card]:
        from gkdsl.games.blood_sweat_tears.cards import cards

        return cards(unit, scope)

    def pieces(self, units: Sequence[Unit], scope: Scope, scale: Scale) -> list[Piece]:
        from gkdsl.games.blood_sweat_tears.armies import activation_deck, markers

        return [*activation_deck(units), *markers()]

    def parts_table(self, units: Sequence[Unit], scope: Scope, scale: Scale) -> Grid:
        from gkdsl.games.blood_sweat_tears.cards import parts_table

        return parts_table(units, scope)


GAME = BloodSweatTears()
