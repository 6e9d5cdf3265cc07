"""Gear Krieg, by Dream Pod 9."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from operator import index
from typing import TYPE_CHECKING, Any, ClassVar

from gkdsl.games.interface import Armies, Combat, DesignHelp, Events, Game, Scope
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit
from gkdsl.rules.rulebook import Rulebook

if TYPE_CHECKING:
    from fractions import Fraction

    from gkdsl.model.card import Card, Grid, Piece, Scale
    from gkdsl.model.combat import Odds, OddsOption, Valuer
    from gkdsl.model.playtest import Match, PlaytestSettings
    from gkdsl.model.suggestions import Changes, Goal

_MOST_DICE = 20


class GearKriegCombat(Combat):
    def options(self) -> Sequence["OddsOption"]:
        from gkdsl.games.gear_krieg.combat.situation import OPTIONS

        return OPTIONS

    def odds(
        self, attacker: Unit, target: Unit, options: Mapping[str, Any], scope: Scope
    ) -> "Odds":
        from gkdsl.games.gear_krieg.combat.odds import odds

        return odds(attacker, target, options, scope)

    def totals(self, skill: int, modifier: int) -> "Mapping[int | None, Fraction]":
        from gkdsl.games.gear_krieg.combat.dice import Roll, totals

        if not 1 <= index(skill) <= _MOST_DICE:
            raise ValueError(f"skill: expected a whole number from 1 to {_MOST_DICE}")
        return totals(Roll(index(skill), index(modifier)))

    def valuer(self, scope: Scope, library: Scope) -> "Valuer":
        from gkdsl.games.gear_krieg.combat.worth import ReferencePanel

        return ReferencePanel(scope, library)

    def match(self, sides: Sequence[Unit], settings: "PlaytestSettings", scope: Scope) -> "Match":
        from gkdsl.games.gear_krieg.playtest.match import GearKriegMatch

        return GearKriegMatch(sides, settings, scope)

    def playtest_options(self, scope: Scope) -> Mapping[str, Mapping[str, str]]:
        from gkdsl.games.gear_krieg.playtest.match import options

        return options(scope)


class GearKrieg(Game):
    id = "gear_krieg"
    title = "Gear Krieg"
    credit = "Gear Krieg is a game by Dream Pod 9. This is unofficial fan material."
    points = "TV"
    printed_field = "printed_tv"
    sections = (
        "Procedures",
        "Combat",
        "Damage",
        "Movement",
        "Detection",
        "Units",
        "Scales",
        "Scenarios",
    )
    army_kinds = ("force",)
    event_kinds = ("scenario", "campaign", "battle")
    owned_records: ClassVar[Mapping[str, str]] = {"campaign": "battles"}
    only_mentions = ("bearer_only",)
    suggested_kinds = ("vehicle", "force")
    kinds: ClassVar[Mapping[str, str]] = {
        "vehicle": ".vehicles.vehicle.build_vehicle",
        "gun": ".vehicles.guns.build_gun",
        "squad": ".infantry.squads.build_squad",
        "hero": ".infantry.heroes.build_hero",
        "battery": ".forces.support.build_battery",
        "aircraft": ".forces.support.build_aircraft",
        "minefield": ".forces.support.build_minefield",
        "obstacle": ".forces.support.build_obstacle",
        "force": ".forces.force.build_force",
        "weapon": ".parts.weapons.build_weapon",
        "trait": ".parts.weapons.build_trait",
        "perk": ".parts.mounts.build_feature",
        "flaw": ".parts.mounts.build_feature",
        "equipment": ".parts.gear.build_equipment",
        "ability": ".infantry.heroes.build_ability",
        "ammunition": ".forces.support.build_ammunition",
        "mine_option": ".forces.support.build_mine_option",
        "nation": "gkdsl.games.units.build_nation",
        "scenario": ".scenarios.scenario.build_scenario",
        "campaign": ".campaigns.campaign.build_campaign",
        "battle": ".campaigns.campaign.build_battle",
    }

    @cached_property
    def armies(self) -> Armies:
        from gkdsl.games.gear_krieg.armies import GearKriegArmies

        return GearKriegArmies(self.army_kinds)

    @cached_property
    def events(self) -> Events:
        from gkdsl.games.gear_krieg.events import GearKriegEvents

        return GearKriegEvents()

    @cached_property
    def design(self) -> DesignHelp:
        from gkdsl.games.gear_krieg.design_help import GearKriegDesign

        return GearKriegDesign()

    @cached_property
    def combat(self) -> Combat:
        return GearKriegCombat()

    def implied_house_rules(self, rules: Rulebook) -> Mapping[str, str]:
        from gkdsl.games.gear_krieg.pricing.formula import house_formula

        formula = house_formula(rules) or (rules.calibration.formula if rules.calibration else None)
        return {"vehicle_formula": formula} if formula else {}

    def check(self, record: Record, scope: Scope) -> None:
        if record.kind.name != "vehicle":
            return super().check(record, scope)
        from gkdsl.games.gear_krieg.vehicles.vehicle import check_vehicle

        return check_vehicle(record, scope)

    def ways_to(self, goal: "Goal", unit: Unit, scope: Scope) -> "Sequence[Changes]":
        from gkdsl.games.gear_krieg.forces.force import Force
        from gkdsl.games.gear_krieg.suggestions import forces, vehicles
        from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle

        if isinstance(unit, Force):
            return forces.ways_to(goal, unit, scope)
        return vehicles.ways_to(goal, unit, scope) if isinstance(unit, Vehicle) else ()

    def cards(self, unit: Unit, scope: Scope, scale: "Scale") -> list["Card"]:
        from gkdsl.games.gear_krieg.cards import card

        return list(filter(None, [card(unit, scope, scale)]))

    def blank_cards(self, scope: Scope, scale: "Scale") -> list["Card"]:
        from gkdsl.games.gear_krieg.cards.blank import blank_cards

        return blank_cards(scope, scale)

    def parts_table(self, units: Sequence[Unit], scope: Scope, scale: "Scale") -> "Grid":
        from gkdsl.games.gear_krieg.cards.parts_tables import parts_table

        return parts_table(units, scope, scale)

    def pieces(self, units: Sequence[Unit], scope: Scope, scale: "Scale") -> list["Piece"]:
        """They are counted out for one force, so a whole project's deck has none."""
        from gkdsl.games.gear_krieg.cards.counters import counters
        from gkdsl.games.gear_krieg.forces.force import Force

        match units:
            case [Force() as force]:
                return counters(force, scope, scale)
        return []

    def line_label(self, line: Mapping[str, Any], number: int) -> str:
        return f"{line.get('id') or line.get('role') or number} {line.get('arc') or ''}".strip()


GAME = GearKrieg()
