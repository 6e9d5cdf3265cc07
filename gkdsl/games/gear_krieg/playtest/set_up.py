"""Where the objective and the units are as a game starts."""

from gkdsl.games.gear_krieg.playtest.doctrine import Doctrine
from gkdsl.games.gear_krieg.playtest.player import Player
from gkdsl.games.gear_krieg.playtest.umpire import Umpire, shown

# The depth of a side's set-up, and the share of the table behind a defender's objective.
_SET_UP, _DEFENDED_DEPTH = 3, 0.3
# In MU: a side's least frontage, and that of each unit as it advances and as it defends.
_LEAST_FRONTAGE, _SPACING, _DEFENDED_SPACING = 12, 2, 1.2
# How far a unit looks for cover as it sets up, as MU across + MU deep × j.
_LEEWAY, _DEFENDED_LEEWAY = complex(1, _SET_UP / 2), 2 + 3j


def place_objective(defender: Player | None, umpire: Umpire) -> complex:
    field = umpire.field
    depth = field.depth / 2
    if defender:
        depth = defender.edge + defender.forward.imag * field.depth * _DEFENDED_DEPTH
    return complex((field.shore + field.width) / 2, depth)


def set_up(
    player: Player, objective: complex, is_defending: bool, doctrine: Doctrine, umpire: Umpire
) -> None:
    """Puts its units down in a line, each with the station that it will make for."""
    lanes, spot = [*player.present], doctrine.spot
    umpire.dice.shuffle(lanes)
    land = umpire.field.width - umpire.field.shore
    spacing = _DEFENDED_SPACING if is_defending else _SPACING
    frontage = min(land - 2, max(_LEAST_FRONTAGE, spacing * len(lanes)))
    near = complex(max(2, len(lanes) / 4), 2)
    for lane, unit in enumerate(lanes):
        x = objective.real + frontage * ((lane + 0.5) / len(lanes) - 0.5)
        unit.facing, ahead = player.forward, player.forward * umpire.field.depth / 4
        unit.station = objective
        if unit.passengers or not unit.type.has_facing:
            unit.station = spot(objective, near, objective + ahead, umpire)
        if is_defending:
            middle = complex(x, objective.imag)
            unit.put(spot(middle, _DEFENDED_LEEWAY, middle + ahead, umpire))
            if unit.passengers:
                player.unload(unit, umpire)
        else:
            middle = complex(x, player.edge) + player.forward * _SET_UP / 2
            way = unit.type.way if unit.mp and unit.type.has_facing else ""
            unit.put(spot(middle, _LEEWAY, objective, umpire, way))
        if not (unit.armament.shots or unit.passengers):
            unit.station = umpire.field.on_land(complex(x, player.edge))
    for unit in player.present:
        unit.came_from = unit.place
        if is_defending:
            unit.dig_in()
        else:
            # Until it moves, it counts as having gone as far as its Combat speed allows.
            unit.moved = unit.mp
        if umpire.is_logging:
            riding = f", carrying {unit.passengers}" if unit.passengers else ""
            dug_in = ", dug in" if unit.is_dug_in else ""
            umpire.note(f"{unit} sets up at {shown(unit.place)}{riding}{dug_in}.")
