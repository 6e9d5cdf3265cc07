"""Cards to fill in by hand."""

from gkdsl.games.gear_krieg.cards import infantry, tracks, vehicle
from gkdsl.games.gear_krieg.cards.context import PriorDamage
from gkdsl.games.gear_krieg.cards.figures import Distances
from gkdsl.games.interface import Scope
from gkdsl.model.card import (
    BLANK,
    Block,
    Card,
    Facts,
    Grid,
    Panel,
    Panels,
    Prose,
    Scale,
    Stat,
    Track,
    Tracks,
)
from gkdsl.model.unit import NEUTRAL_COLOR


def _blanks(*labels: str) -> list[Stat]:
    return [Stat(label, BLANK) for label in labels]


def _panels(**panels: list[str]) -> Panels:
    return Panels([Panel(title, _blanks(*labels)) for title, labels in panels.items()])


def blank_cards(scope: Scope, scale: Scale) -> list[Card]:
    def weapons(rows: int, grid: Grid) -> Grid:
        return grid._replace(rows=[[BLANK] * len(grid.headings)] * rows)

    mounted, carried = Grid(vehicle.HEADINGS, ()), Grid(infantry.HEADINGS, ())
    distances = Distances(scope, scale)

    def fired(*arms: Track) -> Tracks:
        return Tracks("Weapons", arms, note=tracks.ammo_note(arms, distances.burst), lined=True)

    crew = int(scope.rules.coefficients("combat")["gun_crew"].value)
    contents: dict[str, list[Block]] = {
        "Vehicle": [
            _panels(
                Vehicle=["Size", "Crew", "Actions"],
                Handling=["Maneuver", "Fire Control"],
                Movement=["Walk", "Ground"],
                Armor=["Light", "Heavy", "Overkill"],
            ),
            Facts([Stat(f, BLANK * 3) for f in ("Sensors", "Communications", "Deployment Range")]),
            weapons(3, mounted),
            Prose(_blanks("Perks", "Flaws")),
            Tracks("Lost", tracks.blank_hull(scope)),
            fired(*tracks.blank_weapons(scope)),
        ],
        "Infantry": [
            _panels(
                Training=["Quality", "Skill"],
                Movement=["MP", "Encumbrance"],
                Squad=["Men", "Size", "Stamina"],
                Radio=["Rating/range"],
            ),
            Prose(_blanks("Equipment")),
            weapons(3, carried),
            Tracks("Troopers", [Track(BLANK, 5)] * 12, roll=True),
        ],
        "Towed gun": [
            _panels(
                Gun=["Size", "Shots"],
                Attack=["Accuracy", "Damage"],
                Range=["Short", "Medium", "Long", "Extreme"],
            ),
            weapons(2, mounted),
            Tracks("Lost", tracks.gun_crew(crew, None, PriorDamage())),
            fired(Track("Shots", 50), Track("AP", 20)),
        ],
    }
    return [
        Card(
            "blank",
            BLANK,
            f"{BLANK} · {BLANK} · {role}",
            NEUTRAL_COLOR,
            Stat("TV", BLANK),
            blocks,
            (),
            distances.legend,
            short_footer=distances.title,
        )
        for role, blocks in contents.items()
    ]
