"""Gear Krieg's flags for `gkdsl odds`."""

from gkdsl.games.gear_krieg.parts.quality import LEVELS
from gkdsl.model.odds import OddsFlag

OPTIONS = (
    OddsFlag("attacker-quality", "(default: its card's)", LEVELS),
    OddsFlag("target-quality", "(default: its card's)", LEVELS),
    OddsFlag("attacker-speed", "(default: combat)", ("stationary", "half", "combat", "top")),
    OddsFlag("target-moved", "the MU that the target moved (default: its Combat speed)", most=999),
    OddsFlag("mode", "how the target moves (default: the faster way)", ("ground", "walk")),
    OddsFlag("arc", "the side that is hit; flank is the rear flank", ("front", "flank", "rear")),
    OddsFlag("obscurement", "the total between them (default: 0)", most=99),
    OddsFlag("rof", "the most ROF that is used (default: all of it)", most=999),
    OddsFlag("ap", "fire AP ammunition from the weapons that have it"),
)
