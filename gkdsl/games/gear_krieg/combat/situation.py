"""What a player can say about a fight, and the flags of `gkdsl odds` that say it."""

from typing import NamedTuple

from gkdsl.games.gear_krieg.parts.quality import LEVELS, Quality
from gkdsl.model.odds import OddsFlag

SYSTEMS = ("fire_control", "structure", "crew", "movement", "auxiliary")

OPTIONS = (
    OddsFlag("range", "the MU between them; 0 is contact", most=9999, usual="each band"),
    OddsFlag("turns", "add the chance that the target is out by each turn", least=1, most=20),
    OddsFlag("actions", "those declared; --turns finds the best", least=1, most=21, usual="1"),
    OddsFlag("scale", "", ("tactical", "skirmish"), usual="tactical"),
    OddsFlag("attacker-quality", "", LEVELS, usual="its card's"),
    OddsFlag("target-quality", "", LEVELS, usual="its card's"),
    OddsFlag("attacker-hero", "a hero who is with the attacker", names="hero"),
    OddsFlag("target-hero", "a hero who is with the target", names="hero"),
    OddsFlag("attacker-speed", "", ("stationary", "half", "combat", "top"), usual="combat"),
    OddsFlag("target-moved", "the MU that the target moved", most=999, usual="its Combat speed"),
    OddsFlag("mode", "how the target moves", ("ground", "walk"), usual="the faster way"),
    OddsFlag(
        "arc",
        "the side that is hit; flank is the rear flank",
        ("front", "flank", "rear"),
        usual="front",
    ),
    OddsFlag("obscurement", "the total between them", most=99, usual="0"),
    OddsFlag("light", "with --range, say whether the target is seen", ("day", "dusk", "night")),
    OddsFlag("foxhole", "the target's men are dug in"),
    OddsFlag("pinned", "the attacker's Pinned counters", most=99),
    OddsFlag("aim", "the system that is aimed at", SYSTEMS),
    OddsFlag("rof", "the most ROF that is used", most=999, usual="all of it"),
    OddsFlag("saturation", "saturate the target's square, with the weapons that can"),
    OddsFlag("ap", "fire AP ammunition from the weapons that have it"),
    OddsFlag("ranging-shots", "those fired at that spot before", most=20),
    OddsFlag("open-sheaf", "a battery spreads its shells"),
    OddsFlag("observer", "the unit that must call the battery", names="unit"),
    OddsFlag("observer-still", "the turns for which it has stood still", most=99),
)


class Situation(NamedTuple):
    """None is whatever is usual."""

    attacker_quality: Quality | None = None
    target_quality: Quality | None = None
    attacker_speed: str = "combat"
    target_moved: int | None = None
    mode: str | None = None
    arc: str = "front"
    obscurement: int = 0
    rof: int | None = None
    ap: bool | None = None
    range: int | None = None
    turns: int | None = None
    actions: int | None = None
    scale: str | None = None
    attacker_hero: str | None = None
    target_hero: str | None = None
    light: str | None = None
    foxhole: bool | None = None
    pinned: int | None = None
    aim: str | None = None
    saturation: bool | None = None
    ranging_shots: int | None = None
    open_sheaf: bool | None = None
    observer: str | None = None
    observer_still: int | None = None

    @property
    def is_skirmish(self) -> bool:
        return self.scale == "skirmish"
