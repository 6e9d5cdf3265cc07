"""How cards are to be printed. Lengths are in mm."""

from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from gkdsl.model.card import Scale
from gkdsl.model.language import ENGLISH, Language
from gkdsl.model.theme import THEMES, Theme

PAPER_SIZES = {"a4": (210.0, 297.0), "a3": (297.0, 420.0), "letter": (215.9, 279.4)}
CARD_SIZES = {
    "index": (127.0, 76.2),
    "tarot": (120.0, 70.0),
    "poker": (88.9, 63.5),
    "photo": (152.4, 101.6),
    "a6": (148.0, 105.0),
}


class Layout(NamedTuple):
    paper: str = "a4"
    card: tuple[float, float] = CARD_SIZES["index"]
    theme: str = "color"
    own_theme: tuple[tuple[str, Any], ...] = ()  # what the project changes of that theme
    silhouettes: bool = True
    language: str = "en"
    crop_marks: bool = True
    ruler: bool = True
    bleed: float = 0
    gap: float = 0
    margin: float = 6  # what an ordinary printer cannot reach
    copies: int = 1
    duplex: str = "none"
    offset: tuple[float, float] = (0, 0)  # of the backs
    fonts: Path | None = None
    scale: str | None = None
    mu: tuple[Fraction, str] | None = None  # one unit of distance on the table, such as 2 in
    tts_url: str | None = None  # of a folder, with its closing slash
    words: Language = ENGLISH  # those of `language`. It is no setting.

    @property
    def look(self) -> Theme:
        base = THEMES[self.theme]
        look = base._replace(**dict(self.own_theme))
        return look._replace(save_ink=look.save_ink or base.save_ink)

    @property
    def has_backs(self) -> bool:
        return self.duplex != "none"

    @property
    def is_two_sided(self) -> bool:
        """Whether the paper is printed on both sides, and not folded."""
        return self.duplex in ("long-edge", "short-edge")

    @property
    def distances(self) -> Scale:
        return Scale(self.scale, *(self.mu or ()))
