"""Scenarios, campaigns and battles: their reports, handouts, dice rolls and logs."""

from collections.abc import Mapping, Sequence

from gkdsl.games.gear_krieg.campaigns import record_sheets
from gkdsl.games.gear_krieg.campaigns.campaign import Battle, Campaign, rolls
from gkdsl.games.gear_krieg.campaigns.deployment import deployment
from gkdsl.games.gear_krieg.campaigns.log import own_logs
from gkdsl.games.gear_krieg.campaigns.replay import replay_until
from gkdsl.games.gear_krieg.cards import fielded
from gkdsl.games.gear_krieg.cards.counters import counters
from gkdsl.games.gear_krieg.scenarios import briefing, scenario
from gkdsl.games.gear_krieg.scenarios.scenario import Scenario, Side
from gkdsl.games.gear_krieg.scenarios.tables import terms
from gkdsl.games.interface import Events, Scope
from gkdsl.model.card import Scale, Sheet
from gkdsl.model.events import Dice, Handout, Log, RolledValue, ScenarioGenerator
from gkdsl.model.language import named
from gkdsl.model.record import Record
from gkdsl.model.tracker import Tracker
from gkdsl.model.unit import Unit


class GearKriegEvents(Events):
    campaign_kinds = ("campaign", "battle")

    def scenario_generator(self) -> ScenarioGenerator:
        return ScenarioGenerator(
            kind="scenario",
            required=("tv",),
            switched_by={"red_subplots": "free_subplots", "blue_subplots": "free_subplots"},
            instructions=(
                "To choose a result, give its name or its die: --theater north_african, or "
                "--theater 3. A subplot is a result, `roll`, or its two dice: "
                "--red-subplots coward,roll,3/2"
            ),
            comment=(
                "# Rolled with the seed {seed}. Each side can add its force, its priorities and "
                "any bid, as in\n# `red_force: my_force`, `red_priorities: 1/2/2` (Scouting, "
                "Troops, Support) and `red_bid: 900`.\n"
            ),
        )

    def blank_sheets(self) -> list[Sheet]:
        return record_sheets.blank_sheets()

    def report(self, unit: Unit, scope: Scope) -> list[Sheet]:
        if isinstance(unit, Scenario):
            orders = (briefing.secret(unit, side, scope) for side in unit.sides)
            return [briefing.shared(unit, scope), *orders]
        if not (campaign := _campaign(unit, scope)):
            return []
        first, fought = record_sheets.standings(campaign, scope), campaign.replay.fought
        own = [battle for battle in fought if battle.record is unit.record]
        log = record_sheets.log(campaign, fought[-1:] if unit is campaign else own, scope)
        commands = (record_sheets.command_sheet(campaign, one, scope) for one in campaign.standings)
        return [first._replace(blocks=[*log, *first.blocks]), *commands]

    def handouts(self, unit: Unit, scope: Scope, scale: Scale) -> list[Handout]:
        """One for all to read, and then each player's own."""
        if isinstance(unit, Scenario):
            packs = (_for_a_side(unit, side, scope, scale) for side in unit.sides)
            return [Handout([briefing.shared(unit, scope)]), *packs]
        if not (campaign := _campaign(unit, scope)):
            return []
        next_battle = campaign.replay.next_battle
        id_ = next_battle.record.text("scenario") if next_battle else None
        scenario = scope.unit(("scenario", id_), Scenario) if id_ else None
        shared = [briefing.shared(scenario, scope)] if scenario else []
        sides = [*scenario.sides] if scenario else []
        found = [Handout([record_sheets.standings_and_log(campaign, scope), *shared])]
        for command in campaign.standings:
            sheets = [record_sheets.command_sheet(campaign, command, scope)]
            if scenario and (side := next((s for s in sides if s.force == command.id), None)):
                sheets.append(briefing.secret(scenario, side, scope))
                sides = [other for other in sides if other is not side]
            deployed = deployment(campaign.replay, command, scope)
            own = record_sheets.handout(deployed, scope, scale) if deployed else Handout()
            found.append(own._replace(sheets=[*sheets, *own.sheets]))
        return found + [_for_a_side(scenario, side, scope, scale) for side in sides if scenario]

    def trackers(self, unit: Unit, scope: Scope, scale: Scale) -> list[Tracker]:
        """For a scenario's sides, a campaign's next battle, or a battle as it began."""
        from gkdsl.games.gear_krieg.campaigns.tracker import command_tracker, force_tracker

        if isinstance(unit, Scenario):
            found = [
                command_tracker(s.deployment, scope, scale) for s in unit.sides if s.deployment
            ]
            forces = (side.army for side in unit.sides if side.army and not side.deployment)
            found += (force_tracker(force, scope, scale) for force in forces)
            return [one._replace(subtitle=named(unit.name), past=[unit.id]) for one in found]
        if not (campaign := _campaign(unit, scope)):
            return []
        replay = campaign.replay
        if unit is not campaign:
            replay = scope.once(replay_until, campaign.id, unit.id)
        battle = replay.next_battle.record.id if replay.next_battle else ""
        past = [campaign.id, *(one.record.id for one in replay.fought)]
        return [
            command_tracker(deployed, scope, scale)._replace(battle=battle, past=past)
            for command in replay.commands
            if (deployed := deployment(replay, command, scope))
        ]

    def next_roll(self, unit: Unit, scope: Scope, dice: Dice) -> RolledValue | None:
        if isinstance(unit, Scenario):
            return next(scenario.rolls(unit, scope, dice), None)
        campaign = _campaign(unit, scope)
        found = next(rolls(campaign, dice), None) if campaign else None
        return found if found and (unit is campaign or found.record is unit.record) else None

    def logs(self, scope: Scope) -> Sequence[Log]:
        return own_logs(scope)

    def choices(self, name: str, record: Record, scope: Scope) -> Mapping[str, str]:
        if "." in name:
            return terms(name, scope)
        if not (campaign := _campaign(scope.unit(record.key, Unit), scope)):
            return {}
        if name == "units":
            return campaign.replay.labels.with_types()
        units = (unit for command in campaign.standings for unit in command.units)
        return {word: label for unit in units for word, label in unit.systems.items()}


def _campaign(unit: Unit, scope: Scope) -> Campaign | None:
    if isinstance(unit, Battle) and unit.campaigns:
        return scope.unit(("campaign", unit.campaigns[0]), Campaign)
    return unit if isinstance(unit, Campaign) else None


def _for_a_side(scenario: Scenario, side: Side, scope: Scope, scale: Scale) -> Handout:
    own = Handout()
    if side.deployment:
        own = record_sheets.handout(side.deployment, scope, scale)
    elif side.army:
        roster, cards = fielded(side.army, scope, scale)
        own = Handout([roster], cards, counters(side.army, scope, scale))
    return own._replace(sheets=[briefing.secret(scenario, side, scope), *own.sheets])
