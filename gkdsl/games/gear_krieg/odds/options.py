"""Gear Krieg's flags for `gkdsl odds`."""

from gkdsl.games.gear_krieg.quality import LEVELS
from gkdsl.model.odds import Option

OPTIONS = (
    Option("attacker-quality", "(default: its card's)", LEVELS),
    Option("target-quality", "(default: its card's)", LEVELS),
    Option("attacker-speed", "(default: combat)", ("stationary", "half", "combat", "top")),
    Option("target-moved", "the MU that the target moved (default: its Combat speed)", most=999),
    Option("mode", "how the target moves (default: the faster way)", ("ground", "walk")),
    Option("arc", "the side that is hit; flank is the rear flank", ("front", "flank", "rear")),
    Option("obscurement", "the total between them (default: 0)", most=99),
    Option("rof", "the most ROF that is used (default: all of it)", most=999),
    Option("ap", "fire AP ammunition from the weapons that have it"),
)
