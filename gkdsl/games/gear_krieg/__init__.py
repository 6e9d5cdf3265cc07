"""Gear Krieg, by Dream Pod 9."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from gkdsl.model.game import Game, Scope
from gkdsl.model.unit import Unit

if TYPE_CHECKING:
    from gkdsl.model.army_list import Listing
    from gkdsl.model.card import Card, Scale, Sheet
    from gkdsl.model.odds import Odds, Option


class GearKrieg(Game):
    id = "gear_krieg"
    title = "Gear Krieg"
    credit = "Gear Krieg is a game by Dream Pod 9. This is unofficial fan material."
    points = "TV"
    sections = ("Combat", "Damage", "Movement", "Detection", "Units", "Scales", "Scenarios")
    kinds: ClassVar[Mapping[str, str]] = {
        "vehicle": ".vehicles.build_vehicle",
        "gun": ".guns.build_gun",
        "squad": ".squads.build_squad",
        "hero": ".heroes.build_hero",
        "battery": ".support.build_battery",
        "aircraft": ".support.build_aircraft",
        "minefield": ".support.build_minefield",
        "obstacle": ".support.build_obstacle",
        "force": ".forces.build_force",
        "weapon": ".parts.build_weapon",
        "trait": ".parts.build_trait",
        "perk": ".parts.build_feature",
        "flaw": ".parts.build_feature",
        "equipment": ".parts.build_equipment",
        "ability": ".heroes.build_ability",
        "ammunition": ".support.build_ammunition",
        "mine_option": ".support.build_mine_option",
        "nation": "gkdsl.model.unit.build_nation",
    }

    def cards(self, unit: Unit, scope: Scope, scale: "Scale") -> list["Card"]:
        from gkdsl.games.gear_krieg.cards import card

        return list(filter(None, [card(unit, scope, scale)]))

    def blank_cards(self, scope: Scope, scale: "Scale") -> list["Card"]:
        from gkdsl.games.gear_krieg.cards.blank import blank_cards

        return blank_cards(scope, scale)

    def fielded(
        self, unit: Unit, scope: Scope, scale: "Scale"
    ) -> tuple["Sheet", list[tuple[Unit, "Card"]]] | None:
        from gkdsl.games.gear_krieg.cards import fielded

        return fielded(unit, scope, scale)

    def listing(self, unit: Unit, scope: Scope) -> "Listing | None":
        from gkdsl.games.gear_krieg.listings import listing

        return listing(unit, scope)

    def odds_options(self) -> Sequence["Option"]:
        from gkdsl.games.gear_krieg.odds.options import OPTIONS

        return OPTIONS

    def odds(
        self, attacker: Unit, target: Unit, options: Mapping[str, Any], scope: Scope
    ) -> "Odds":
        from gkdsl.games.gear_krieg.odds.shots import odds

        return odds(attacker, target, options, scope)


GAME = GearKrieg()
