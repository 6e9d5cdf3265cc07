"""One side in a game."""

from gkdsl.games.gear_krieg.playtest.doctrine import Orders
from gkdsl.games.gear_krieg.playtest.support import Missions, Support
from gkdsl.games.gear_krieg.playtest.umpire import Umpire
from gkdsl.games.gear_krieg.playtest.units import UnitInPlay


class Player:
    def __init__(self, side: int, units: list[UnitInPlay], missions: Missions, edge: int) -> None:
        self.side, self.units, self.edge = side, units, edge
        self.forward = -1j if edge else 1j
        self.support = Support(missions, side, edge)
        self.present = [unit for unit in units if not unit.carrier]  # and still in action
        self.callers: list[UnitInPlay] = []
        self.watching: list[UnitInPlay] = []  # those that have kept their actions
        self.orders = Orders(0j)

    @property
    def can_fight(self) -> bool:
        return any(unit.armament.shots and not unit.is_out for unit in self.units)

    @property
    def tv_left(self) -> float:
        return sum([unit.strength * (unit.type.price or 1) for unit in self.units])

    @property
    def share_left(self) -> float:
        return self.tv_left / sum([unit.type.price or 1 for unit in self.units])

    def is_within(self, radius: float, place: complex) -> bool:
        """Whether it has an armed unit that near, to the nearest MU."""
        reach = radius + 0.5
        return any(abs(u.place - place) < reach and u.armament.shots for u in self.present)

    def unload(self, unit: UnitInPlay, umpire: Umpire) -> None:
        """The passengers are next activated in the turn that follows."""
        riders = unit.passengers
        assert riders
        riders.put(unit.place)
        riders.came_from, riders.station, riders.facing = unit.place, unit.station, unit.facing
        unit.passengers = riders.carrier = None
        self.present.append(riders)
        if not unit.armament.shots:
            unit.station = umpire.field.on_land(complex(unit.place.real, self.edge))
        if umpire.is_logging and umpire.turn:
            umpire.note(f"    {riders} gets out." if unit.is_out else f"{unit} unloads {riders}.")
