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


def _panels(*panels: Sequence[str]) -> Panels:
    return Panels([Panel(title, _blanks(*labels)) for title, *labels in panels])


def _rows(count: int, headings: Sequence[Heading]) -> Grid:
    return Grid(headings, [[BLANK] * len(headings)] * count)


def blank_cards(scope: Scope, scale: Scale) -> list[Card]:
    context = CardContext(scope, scale, None)
    distances = context.distances

    def fired(*arms: Track) -> Tracks:
        note = _("A box is a shot, or a burst of {n} for each point of ROF.", n=distances.burst)
        return Tracks(_("Weapons"), arms, note=note, lined=True)

    contents: dict[str, list[Block]] = {
        _("Vehicle"): [
            _panels(
                [_("Vehicle"), _("Size"), _("Crew"), _("Actions")],
                [_("Handling"), _("Maneuver"), _("Fire Control")],
                [_("Movement"), _("Walk"), _("Ground")],
                [_("Armor"), _("Light"), _("Heavy"), _("Overkill")],
            ),
            Facts(
                [
                    Stat(f, BLANK * 3)
                    for f in (_("Sensors"), _("Communications"), _("Deployment Range"))
                ]
            ),
            _rows(3, vehicle.headings()),
            Prose(_blanks(_("Perks"), _("Flaws"))),
            Tracks(_("Lost"), tracks.blank_hull(context)),
            fired(*tracks.blank_weapons(context)),
        ],
        _("Infantry"): [
            _panels(
                [_("Training"), _("Quality"), _("Skill")],
                [_("Movement"), _("MP"), _("Encumbrance")],
                [_("Squad"), _("Men"), _("Size"), _("Stamina")],
                [_("Radio"), _("Rating/range")],
            ),
            Prose(_blanks(_("Equipment"))),
            _rows(3, infantry.headings()),
            Tracks(_("Troopers"), [Track(BLANK, 5)] * 12, roll=True),
        ],
        _("Towed gun"): [
            _panels(
                [_("Gun"), _("Size"), _("Shots")],
                [_("Attack"), _("Accuracy"), _("Damage")],
                [_("Range"), _("Short"), _("Medium"), _("Long"), _("Extreme")],
            ),
            _rows(2, vehicle.headings()),
            Tracks(_("Lost"), tracks.gun_crew(None, context)),
            fired(*(Track(label, 0, supply=Supply(None)) for label in (_("Shots"), _("AP")))),
        ],
    }
    blank = Card(
        "blank", BLANK, "", NEUTRAL_COLOR, Stat(_("TV"), BLANK), (), footer=distances.legend
    )
    blank = blank._replace(short_footer=distances.title)
    return [
        blank._replace(subtitle=f"{BLANK} · {BLANK} · {role}", blocks=blocks)
        for role, blocks in contents.items()
    ]
