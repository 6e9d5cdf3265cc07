"""Krieg Ist Mist: stands that stand for battalions, moved by order cards."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from gkdsl.games.interface import Armies, Combat, DesignHelp, Game, Scope
from gkdsl.model.card import Card, Grid, Piece, Scale
from gkdsl.model.unit import Unit


class KriegIstMist(Game):
    id = "krieg_ist_mist"
    title = "Krieg Ist Mist"
    credit = "Unofficial fan material for Krieg Ist Mist."
    sections = ("The turn", "Movement", "Fire", "Artillery and air", "Sight and night")
    army_kinds = ("formation",)
    kinds: ClassVar[Mapping[str, str]] = {
        "stand": ".stands.build_stand",
        "formation": ".formations.build_formation",
        "battery": ".support.build_battery",
        "squadron": ".support.build_squadron",
        "gun": ".stands.build_gun",
        "nation": "gkdsl.games.units.build_nation",
    }

    @cached_property
    def armies(self) -> Armies:
        from gkdsl.games.krieg_ist_mist.cards import KriegIstMistArmies

        return KriegIstMistArmies(self.army_kinds)

    @cached_property
    def design(self) -> DesignHelp:
        from gkdsl.games.krieg_ist_mist.design_help import KriegIstMistDesign

        return KriegIstMistDesign()

    @cached_property
    def combat(self) -> Combat:
        from gkdsl.games.krieg_ist_mist.odds import KriegIstMistCombat

        return KriegIstMistCombat()

    def cards(self, unit: Unit, scope: Scope, scale: Scale) -> list[Card]:
        from gkdsl.games.krieg_ist_mist.cards import cards

        return cards(unit, scope)

    def pieces(self, units: Sequence[Unit], scope: Scope, scale: Scale) -> list[Piece]:
        from gkdsl.games.krieg_ist_mist.cards import order_cards

        return order_cards(units, scope)

    def parts_table(self, units: Sequence[Unit], scope: Scope, scale: Scale) -> Grid:
        from gkdsl.games.krieg_ist_mist.cards import parts_table

        return parts_table(units)


GAME = KriegIstMist()
