"""Scenarios, campaigns and battles: what each shows, prints, rolls and offers."""

from collections.abc import Mapping

from gkdsl.games.gear_krieg.campaigns import next_battle, record_sheets
from gkdsl.games.gear_krieg.campaigns import rolling as campaign_rolls
from gkdsl.games.gear_krieg.campaigns.battle import Battle
from gkdsl.games.gear_krieg.campaigns.campaign import Campaign
from gkdsl.games.gear_krieg.campaigns.systems import systems
from gkdsl.games.gear_krieg.cards import fielded
from gkdsl.games.gear_krieg.cards.counters import counters
from gkdsl.games.gear_krieg.scenarios import briefing
from gkdsl.games.gear_krieg.scenarios import rolling as scenario_rolls
from gkdsl.games.gear_krieg.scenarios.scenario import Scenario
from gkdsl.games.gear_krieg.scenarios.terms import terms
from gkdsl.games.interface import Scope
from gkdsl.model.card import Scale, Sheet
from gkdsl.model.handout import Handout
from gkdsl.model.record import Record
from gkdsl.model.rolling import Dice, Rolled
from gkdsl.model.unit import Unit


def _campaign(unit: Unit, scope: Scope) -> Campaign | None:
    if isinstance(unit, Battle) and unit.campaigns:
        return scope.unit(("campaign", unit.campaigns[0]), Campaign)
    return unit if isinstance(unit, Campaign) else None


def report(unit: Unit, scope: Scope) -> list[Sheet]:
    if isinstance(unit, Scenario):
        return [briefing.secret(unit, side, scope) for side in unit.sides]
    if not (campaign := _campaign(unit, scope)):
        return []
    first = record_sheets.standings(campaign, scope)
    own = [gap for gap in campaign.replay.fought if gap.record is unit.record]
    log = record_sheets.log(
        campaign, own if own or unit is not campaign else campaign.replay.fought[-1:], scope
    )
    first = first._replace(blocks=[*log, *first.blocks])
    return [
        first,
        *(record_sheets.of_a_command(campaign, one, scope) for one in campaign.standings),
    ]


def handouts(unit: Unit, scope: Scope, scale: Scale) -> list[Handout]:
    if isinstance(unit, Scenario):
        found = [Handout([briefing.shared(unit, scope)])]
        for side in unit.sides:
            orders = briefing.secret(unit, side, scope)
            if side.army and (army := fielded(side.army, scope, scale)):
                found.append(Handout([orders, army[0]], army[1], counters(side.army, scope, scale)))
            else:
                found.append(Handout([orders]))
        return found
    if not isinstance(unit, Campaign):
        return []
    found = [Handout([record_sheets.with_the_log(unit, scope)])]
    for command in unit.standings:
        own = next_battle.handout(unit, command, scope, scale)
        found.append(
            own._replace(sheets=[record_sheets.of_a_command(unit, command, scope), *own.sheets])
        )
    return found


def next_roll(unit: Unit, scope: Scope, dice: Dice) -> Rolled | None:
    if isinstance(unit, Scenario):
        return next(scenario_rolls.rolls(unit, scope, dice), None)
    campaign = _campaign(unit, scope)
    found = next(campaign_rolls.rolls(campaign, dice), None) if campaign else None
    return found if found and (unit is campaign or found.record is unit.record) else None


def offered(name: str, record: Record, scope: Scope) -> Mapping[str, str]:
    if "." in name:
        return terms(name, scope)
    if not (campaign := _campaign(scope.unit(record.key, Unit), scope)):
        return {}
    if name == "units":
        return {label: label for label in campaign.replay.labels.every()}
    lines = (unit.line for command in campaign.standings for unit in command.units)
    return {word: label for line in lines for word, label in systems(line).items()}
