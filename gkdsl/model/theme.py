"""How cards look. A theme is only data, which `style.typ` turns into a palette for each nation."""

from typing import NamedTuple

CARD_FONT = "Fira Sans"


class Theme(NamedTuple):
    design: str = "band"  # the shapes of a card: `band`, `ruled` or `slanted`
    color: str = ""  # of every card, in place of its nation's
    accent: str = "#c9a55a"
    paper: str = "#fbf8f0"
    text: str = "#141414"
    font: str = CARD_FONT
    title_font: str = CARD_FONT
    save_ink: bool = False
    logo: bytes = b""
    background: bytes = b""


THEMES = {
    "color": Theme(),
    "manual": Theme(
        design="ruled",
        accent="#9c2a1c",
        paper="#f3ead0",
        text="#211a12",
        font="Libertinus Serif",
        title_font="Libertinus Serif",
    ),
    "pulp": Theme(design="slanted", accent="#f5b81c", paper="#ffffff", text="#17181c"),
    "ink": Theme(save_ink=True),
}
