"""Makes the rolls that are due. Whatever is a player's choice stays his."""

from collections.abc import Iterator

from gkdsl.games.gear_krieg.campaigns.campaign import Campaign
from gkdsl.model.rolling import Dice, Rolled


def rolls(campaign: Campaign, dice: Dice) -> Iterator[Rolled]:
    """Only the first is sure, since a later one may rest on it."""
    for due in (due for due in campaign.rolls_due if not due.lacks):
        battle = campaign.replay.fought[-1].record
        spot = due.field, len(battle.entries(due.field)) if due.index is None else due.index
        if due.among:
            label = due.among[dice.die(spot, len(due.among), within=battle.id) - 1]
            yield Rolled(battle, due.field, label)
            continue
        thrown = [dice.die(spot, 6, number, battle.id) for number in range(due.dice)]
        roll = {"roll": max(thrown) + max(0, thrown.count(6) - 1)}
        head = {"unit": due.unit} if due.unit else {"id": due.command}
        whole = head | roll | ({"man": due.man} if due.man else {})
        yield Rolled(battle, due.field, whole if due.index is None else roll, due.index)
