"""A Command's record sheets, to fill in by hand."""

from gkdsl.model.card import BLANK, Panel, Panels, Ruled, Sheet, Stat, Track, Tracks
from gkdsl.model.unit import NEUTRAL


def _ruled(title: str, rows: int, headings: str) -> Ruled:
    """The headings are parted by `|`. A `<` marks a wide column."""
    labels = headings.split("|")
    return Ruled(title, [(h.lstrip("<"), 2.6 if h[0] == "<" else 1) for h in labels], rows)


def blank_sheets() -> list[Sheet]:
    panels = {
        "Command": ("Year", "Starting TV", "Extra Supplies"),
        "Theater modifiers": ("Supply and repair", "Recruitment"),
        "Victory points": ("Earned", "Spent", "Scenarios won"),
    }
    rolls = {"Failed supply rolls in a row": 5, "Reinforcement and redeployment rolls": 2}
    units = (
        "<Name|<Type|Quality|Battles|TV|Men|Wounds|Light|Heavy|Fuel|Ammo|<Hero, commander, observer"
    )
    command = (
        _ruled("", 1, "Player|Nation|Theater|Options"),
        Panels(
            [Panel(title, [Stat(one, BLANK) for one in names]) for title, names in panels.items()]
        ),
        Tracks("Used", [*map(Track, rolls, rolls.values())]),
        _ruled("Units", 19, units),
    )
    log = (
        _ruled("Scenarios", 10, "<Scenario|TV|<Mission|<Conditions|Priorities|<Result|VP|Supply"),
        _ruled("Support", 5, "<Bought|Number|TV|Used|<Called by"),
        _ruled("Victory points spent", 6, "<After|<On|TV|VP|Roll"),
    )
    return [
        Sheet("Command record", "For a campaign", NEUTRAL, command, is_roomy=True),
        Sheet("Campaign log", "For one Command", NEUTRAL, log, is_roomy=True),
    ]
