"""Cards to fill in by hand."""

from collections.abc import Sequence

from gkdsl.games.gear_krieg.cards import infantry, tracks, vehicle
from gkdsl.games.gear_krieg.cards.context import CardContext
from gkdsl.games.interface import Scope
from gkdsl.model.card import (
    BLANK,
    Block,
    Card,
    Facts,
    Grid,
    Heading,
    Panel,
    Panels,
    Prose,
    Scale,
    Stat,
    Supply,
    Track,
    Tracks,
)
from gkdsl.model.language import _
from gkdsl.model.unit import NEUTRAL_COLOR


def _blanks(*labels: str) -> list[Stat]:
    return [Stat(label, BLANK) for label in labels]


def _panels(**panels: list[str]) -> Panels:
    return Panels([Panel(title, _blanks(*labels)) for title, labels in panels.items()])


def _rows(count: int, headings: Sequence[Heading]) -> Grid:
    return Grid(headings, [[BLANK] * len(headings)] * count)


def blank_cards(scope: Scope, scale: Scale) -> list[Card]:
    context = CardContext(scope, scale, None)
    distances = context.distances

    def fired(*arms: Track) -> Tracks:
        note = _("A box is a shot, or a burst of {n} for each point of ROF.", n=distances.burst)
        return Tracks(_("Weapons"), arms, note=note, lined=True)

    contents: dict[str, list[Block]] = {
        "Vehicle": [
            _panels(
                Vehicle=["Size", "Crew", "Actions"],
                Handling=["Maneuver", "Fire Control"],
                Movement=["Walk", "Ground"],
                Armor=["Light", "Heavy", "Overkill"],
            ),
            Facts([Stat(f, BLANK * 3) for f in ("Sensors", "Communications", "Deployment Range")]),
            _rows(3, vehicle.HEADINGS),
            Prose(_blanks("Perks", "Flaws")),
            Tracks("Lost", tracks.blank_hull(context)),
            fired(*tracks.blank_weapons(context)),
        ],
        "Infantry": [
            _panels(
                Training=["Quality", "Skill"],
                Movement=["MP", "Encumbrance"],
                Squad=["Men", "Size", "Stamina"],
                Radio=["Rating/range"],
            ),
            Prose(_blanks("Equipment")),
            _rows(3, infantry.HEADINGS),
            Tracks("Troopers", [Track(BLANK, 5)] * 12, roll=True),
        ],
        "Towed gun": [
            _panels(
                Gun=["Size", "Shots"],
                Attack=["Accuracy", "Damage"],
                Range=["Short", "Medium", "Long", "Extreme"],
            ),
            _rows(2, vehicle.HEADINGS),
            Tracks("Lost", tracks.gun_crew(None, context)),
            fired(*(Track(label, 0, supply=Supply(None)) for label in (_("Shots"), _("AP")))),
        ],
    }
    blank = Card("blank", BLANK, "", NEUTRAL_COLOR, Stat("TV", BLANK), (), footer=distances.legend)
    blank = blank._replace(short_footer=distances.title)
    return [
        blank._replace(subtitle=f"{BLANK} · {BLANK} · {role}", blocks=blocks)
        for role, blocks in contents.items()
    ]
