"""Gear Krieg, by Dream Pod 9."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from gkdsl.games.interface import Armies, Combat, DesignHelp, Events, Game, Scope
from gkdsl.model.numbers import Exact, alike
from gkdsl.model.record import Record
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit

if TYPE_CHECKING:
    from gkdsl.model.armies import Allowance, Branch, UnitRoster
    from gkdsl.model.army_builder import BuilderData
    from gkdsl.model.card import Card, Grid, Piece, Scale, Sheet
    from gkdsl.model.combat import Odds, OddsOption, Valuer
    from gkdsl.model.design import DesignChange, Fitting
    from gkdsl.model.events import Dice, Handout, Log, Rolled


class GearKriegArmies(Armies):
    illegal_codes = (
        *("over-budget", "hero-limit", "artillery-limit", "support-limit", "campaign-limit"),
        *("wrong-nation", "wrong-year", "too-few-seats", "rocket-ammunition", "pintle-weapon"),
        *("barred-weapon", "incomplete-set", "sniper-quality", "sniper-team"),
    )

    def roster_and_cards(
        self, unit: Unit, scope: Scope, scale: "Scale"
    ) -> tuple["Sheet", list[tuple[Unit, "Card"]]] | None:
        from gkdsl.games.gear_krieg.cards import fielded

        return fielded(unit, scope, scale)

    def organisation(self, unit: Unit, scope: Scope) -> "Branch | None":
        from gkdsl.games.gear_krieg.cards.organisation import organisation

        return organisation(unit, scope)

    def unit_roster(self, unit: Unit, scope: Scope) -> "UnitRoster | None":
        from gkdsl.games.gear_krieg.cards.builder_options import muster

        return muster(unit, scope)

    def allowances(self, unit: Unit, scope: Scope) -> "Sequence[Allowance]":
        from gkdsl.games.gear_krieg.forces.force import Force
        from gkdsl.games.gear_krieg.scenarios.scenario import Scenario

        if isinstance(unit, Scenario):
            return [one for side in unit.sides for one in side.allowances]
        return unit.allowances if isinstance(unit, Force) else ()

    def spending(self, unit: Unit) -> tuple[int | None, int]:
        from gkdsl.games.gear_krieg.forces.force import Force

        assert isinstance(unit, Force)
        return unit.budget or None, unit.least_tv

    def price_fields(self, kind: str) -> Sequence[str]:
        from gkdsl.games.gear_krieg.forces.referee import price_fields

        return price_fields(kind)

    def without_stated_prices(self, record: Record, official: Record | None) -> Record:
        from gkdsl.games.gear_krieg.forces.referee import without_stated_prices

        return without_stated_prices(record, official)

    def morale_discounts(self, unit: Unit, scope: Scope) -> Iterable[tuple[Unit, str]]:
        from gkdsl.games.gear_krieg.forces.referee import morale_discounts

        return morale_discounts(unit, scope)

    def costs_by_quality(self, unit: Unit, scope: Scope) -> Mapping[str, int | None] | None:
        from gkdsl.games.gear_krieg.forces.quotes import costs_by_quality

        return costs_by_quality(unit, scope)

    def builder_data(self, units: Sequence[Unit], scope: Scope) -> "BuilderData":
        from gkdsl.games.gear_krieg.cards.army_builder import offer

        return offer(units, scope)


class GearKriegEvents(Events):
    def blank_sheets(self) -> list["Sheet"]:
        from gkdsl.games.gear_krieg.campaigns.record_sheets import blank_sheets

        return blank_sheets()

    def report(self, unit: Unit, scope: Scope) -> list["Sheet"]:
        from gkdsl.games.gear_krieg.events import report

        return report(unit, scope)

    def handouts(self, unit: Unit, scope: Scope, scale: "Scale") -> list["Handout"]:
        from gkdsl.games.gear_krieg.events import handouts

        return handouts(unit, scope, scale)

    def next_roll(self, unit: Unit, scope: Scope, dice: "Dice") -> "Rolled | None":
        from gkdsl.games.gear_krieg.events import next_roll

        return next_roll(unit, scope, dice)

    def logs(self, scope: Scope) -> "Sequence[Log]":
        if not any(scope.is_own(("campaign", id_)) for id_ in scope.ids("campaign")):
            return ()
        from gkdsl.games.gear_krieg.campaigns.log import logs

        return logs(scope)

    def choices(self, name: str, record: Record, scope: Scope) -> Mapping[str, str]:
        from gkdsl.games.gear_krieg.events import offered

        return offered(name, record, scope)


class GearKriegDesign(DesignHelp):
    move_words: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("walker", "walks", "walking", "legs"), "walk"),
        **dict.fromkeys(("wheels", "wheeled", "tracks", "tracked"), "ground"),
        "infantry": "foot",
        "cavalry": "mounted",
    }

    def derived_figures(self, unit: Unit) -> Iterable[tuple[str | Span, str]]:
        from gkdsl.games.gear_krieg.design import beside

        return beside(unit)

    def changes(self, unit: Unit, scope: Scope) -> "list[DesignChange] | None":
        from gkdsl.games.gear_krieg.design import changes

        return changes(unit, scope)

    def fitting(self, units: Sequence[Unit], scope: Scope, to: str | None) -> "Fitting":
        from gkdsl.games.gear_krieg.design import fitting

        return fitting(units, scope, to)

    def from_real_measure(self, value: Exact, unit: str, scope: Scope) -> int | None:
        from gkdsl.games.gear_krieg.vehicles.design import movement_points

        return movement_points(value, unit, scope) if unit in alike("kph") else None

    def is_available_to(self, part: Unit, user: Unit, scope: Scope) -> bool:
        from gkdsl.games.gear_krieg.search import suits

        return suits(part, user, scope)

    def moves(self, unit: Unit) -> Sequence[str]:
        from gkdsl.games.gear_krieg.search import moves

        return moves(unit)

    def in_service(self, unit: Unit, year: int, nation: str | None = None) -> bool:
        from gkdsl.games.gear_krieg.search import in_service

        return in_service(unit, year, nation)


class GearKriegCombat(Combat):
    def options(self) -> Sequence["OddsOption"]:
        from gkdsl.games.gear_krieg.combat.situation import OPTIONS

        return OPTIONS

    def odds(
        self, attacker: Unit, target: Unit, options: Mapping[str, Any], scope: Scope
    ) -> "Odds":
        from gkdsl.games.gear_krieg.combat.odds import odds

        return odds(attacker, target, options, scope)

    def valuer(self, scope: Scope, library: Scope) -> "Valuer":
        from gkdsl.games.gear_krieg.combat.worth import ReferencePanel

        return ReferencePanel(scope, library)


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
        return GearKriegArmies(self.army_kinds)

    @cached_property
    def events(self) -> Events:
        return GearKriegEvents()

    @cached_property
    def design(self) -> DesignHelp:
        return GearKriegDesign()

    @cached_property
    def combat(self) -> Combat:
        return GearKriegCombat()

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
