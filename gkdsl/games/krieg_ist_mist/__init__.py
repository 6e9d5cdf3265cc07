"""Krieg Ist Mist: stands that stand for battalions, moved by order cards."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from gkdsl.games.interface import Armies, Combat, DesignHelp, Game, Scope
from gkdsl.games.krieg_ist_mist import cards, formations, odds, stands
from gkdsl.model.armies import Branch
from gkdsl.model.card import Card, Grid, Piece, Scale, Sheet
from gkdsl.model.combat import Odds, OddsOption
from gkdsl.model.unit import Unit
from gkdsl.model.wording import counted


class KriegIstMistArmies(Armies):
    def roster_and_cards(
        self, unit: Unit, scope: Scope, scale: Scale
    ) -> tuple[Sheet, list[tuple[Unit, Card]]] | None:
        return cards.fielded(unit, scope) if isinstance(unit, formations.Formation) else None

    def organisation(self, unit: Unit, scope: Scope) -> Branch | None:
        is_army = isinstance(unit, formations.Formation)
        return scope.once(formations.organisation, unit.id) if is_army else None


class KriegIstMistDesign(DesignHelp):
    def derived_figures(self, unit: Unit) -> Iterator[tuple[str, str]]:
        if isinstance(unit, stands.Stand) and (moves := unit.moves):
            yield "troop_type", f"road {moves.road}, open {moves.open}, bad {moves.bad_going} mm"
        if isinstance(unit, formations.Formation) and unit.totals.stands:
            field = "formations" if unit.formations else "stands"
            yield field, f"{counted(unit.totals.stands, 'stand')} in all"

    def moves(self, unit: Unit) -> Sequence[str]:
        return [unit.troop_type] if isinstance(unit, stands.Stand) and unit.troop_type else []


class KriegIstMistCombat(Combat):
    def options(self) -> Sequence[OddsOption]:
        return odds.OPTIONS

    def option_values(self, scope: Scope) -> Mapping[str, str]:
        return {rule: row["condition"] or rule for rule, row in odds.for_fire(scope).items()}

    def odds(self, attacker: Unit, target: Unit, options: Mapping[str, Any], scope: Scope) -> Odds:
        return odds.odds(attacker, target, options["modifier"] or [], scope)


class KriegIstMist(Game):
    id = "krieg_ist_mist"
    title = "Krieg Ist Mist"
    credit = "Unofficial fan material for Krieg Ist Mist."
    sections = ("Movement", "Fire")
    army_kinds = ("formation",)
    kinds: ClassVar[Mapping[str, str]] = {
        "stand": ".stands.build_stand",
        "formation": ".formations.build_formation",
        "gun": ".stands.build_gun",
        "nation": "gkdsl.games.units.build_nation",
    }

    @cached_property
    def armies(self) -> Armies:
        return KriegIstMistArmies(self.army_kinds)

    @cached_property
    def design(self) -> DesignHelp:
        return KriegIstMistDesign()

    @cached_property
    def combat(self) -> Combat:
        return KriegIstMistCombat()

    def cards(self, unit: Unit, scope: Scope, scale: Scale) -> list[Card]:
        if isinstance(unit, formations.Formation):
            return [cards.formation_card(unit, scope)]
        return [cards.stand_card(unit, scope)] if isinstance(unit, stands.Stand) else []

    def pieces(self, units: Sequence[Unit], scope: Scope, scale: Scale) -> list[Piece]:
        return cards.order_cards(units, scope)

    def parts_table(self, units: Sequence[Unit], scope: Scope, scale: Scale) -> Grid:
        from gkdsl.games.krieg_ist_mist.cards import parts_table

        return parts_table(units)


GAME = KriegIstMist()
