"""A Command's record sheets, to fill in by hand."""

from gkdsl.games.gear_krieg.cards.sheets import table
from gkdsl.model.card import BLANK, Block, Grid, Heading, Panel, Panels, Sheet, Stat, Track, Tracks
from gkdsl.model.unit import NEUTRAL


def _lines(title: str, headings: str, count: int) -> Grid:
    rows = [[BLANK] * len(headings.split("|"))] * count
    return table(headings, rows, title)


def blank_sheets() -> list[Sheet]:
    panels = {
        "Command": "Year, Starting TV, Extra Supplies",
        "Theater modifiers": "Supply and repair, Recruitment",
        "Victory points": "Earned, Spent, Scenarios won",
    }
    who = Grid(
        [Heading(n, wide=True) for n in ("Player", "Nation", "Theater", "Options")], [[BLANK] * 4]
    )
    units = (
        "<Name|<Type|Quality|Battles|TV|Men|Wounds|Light|Heavy|Fuel|Ammo|<Hero, commander, observer"
    )
    command: list[Block] = [
        who,
        Panels(
            [
                Panel(title, [Stat(one, BLANK) for one in names.split(", ")])
                for title, names in panels.items()
            ]
        ),
        Tracks(
            "Used",
            [
                Track("Failed supply rolls in a row", 5),
                Track("Reinforcement and redeployment rolls", 2),
            ],
        ),
        _lines("Units", units, 22),
    ]
    log = [
        _lines("Scenarios", "<Scenario|TV|<Mission|<Conditions|Priorities|<Result|VP|Supply", 12),
        _lines("Support", "<Bought|Number|TV|Used|<Called by", 8),
        _lines("Victory points spent", "<After|<On|TV|VP|Roll", 8),
    ]
    return [
        Sheet("Command record", "For a campaign", NEUTRAL, command),
        Sheet("Campaign log", "For one Command", NEUTRAL, log),
    ]
