"""What a force adds up to, through every force inside it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from gkdsl.games.gear_krieg.forces.fielding import Fielded, mounted_weapons
from gkdsl.games.gear_krieg.forces.support import Purchase
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.games.nesting import Counts


@dataclass(frozen=True, slots=True)
class Totals:
    """A force's totals.

    `men` are those on foot, and `crew` those in vehicles. `weapons` counts by id.
    """

    men: int | None
    crew: int | None
    vehicles: int
    guns: int
    squads: int
    heroes: int
    weapons: Mapping[str, int]
    hero_tv: int
    artillery_tv: int
    air_tv: int
    support_tv: int


class Tally:
    """Adds up a force's `Totals`, one line at a time."""

    def __init__(self) -> None:
        self._figures: Counter[str] = Counter()
        self._weapons: Counter[str] = Counter()
        self._inner: list[tuple[Mapping[str, int], int]] = []
        self.weapons = Counts(self._weapons, self._inner)

    def add_force(self, inner: "Tally", times: int) -> None:
        self._figures.update({name: times * n for name, n in inner._figures.items()})
        self._inner.append((inner.weapons, times))

    def add_unknown(self) -> None:
        self._figures.update(["men unknown", "crew unknown"])

    def add_unit(self, line: Fielded, unit: Costed, scope: Scope) -> None:
        self._figures["hero_tv"] += line.count * line.heroic_tv
        self._count(unit, line.count)
        if line.hero and isinstance(unit, Vehicle):
            self._figures["hero"] += line.count
        elif line.hero:
            self._count(scope.unit(("hero", line.hero), Hero), line.count)
        if line.transport and (carrier := line.parts[-1]).unit:
            self._count(carrier.unit, line.count * carrier.count)
        elif line.transport:
            self._figures["crew unknown"] += 1

    def _count(self, unit: Costed, times: int) -> None:
        self._figures[unit.kind] += times
        arms = [(line.id, line.count) for line in mounted_weapons(unit)]
        if isinstance(unit, Vehicle):
            self._people("crew", unit.crew, times)
        elif isinstance(unit, (Squad, Hero)):
            self._people("men", unit.men if isinstance(unit, Squad) else 1, times)
            arms = [(row.id, row.count) for row in unit.weapons]
        for id_, count in arms:
            if id_:
                self._weapons[id_] += times * count

    def _people(self, name: str, count: int | None, times: int) -> None:
        self._figures[name if count is not None else f"{name} unknown"] += times * (count or 1)

    def add_support(self, line: Purchase) -> None:
        self._figures.update({"support_tv": line.total or 0, f"{line.kind}_tv": line.total or 0})

    def totals(self) -> Totals:
        figures = self._figures
        men, crew = (None if figures[f"{n} unknown"] else figures[n] for n in ("men", "crew"))
        return Totals(
            men=men,
            crew=crew,
            vehicles=figures["vehicle"],
            guns=figures["gun"],
            squads=figures["squad"],
            heroes=figures["hero"],
            weapons=self.weapons,
            hero_tv=figures["hero_tv"],
            artillery_tv=figures["battery_tv"],
            air_tv=figures["aircraft_tv"],
            support_tv=figures["support_tv"],
        )
