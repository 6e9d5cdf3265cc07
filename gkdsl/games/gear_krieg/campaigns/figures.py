"""What a unit's repairs and requests are rolled against, and whether it carries cargo."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad, all_kit
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.record import Parts, Record
from gkdsl.rules.rulebook import Rulebook

_CARGO = re.compile(r"(?i)\b(truck|lorry|cargo)\b").search


@dataclass
class Figures:
    """A variant that has none takes its parent's (assumed)."""

    campaign: Record
    year: int | None
    scope: Scope
    rules: Rulebook  # those of the battle in hand

    def _lineage(self, unit: Costed) -> Iterator[tuple[Costed, Parts]]:
        for record in (unit.record, *unit.record.ancestors()):
            given = (
                e
                for e in self.campaign.entries("figures")
                if (e.get("kind"), e["id"]) == record.key
            )
            yield self.scope.unit(record.key, Costed), next(given, {})

    def of(self, unit: Costed | None, name: Literal["supply", "repair"]) -> int | None:
        for one, given in self._lineage(unit) if unit else ():
            found: int | None = given.get(name)
            if found is not None or (found := self._printed(one, name)) is not None:
                return found
        return None

    def is_agreed(self, unit: Costed | None, name: Literal["supply", "repair"]) -> bool:
        """Whether it is from the campaign's own `figures`."""
        for one, given in self._lineage(unit) if unit else ():
            if name in given or self._printed(one, name) is not None:
                return name in given
        return False

    def lacking(self, unit: Costed | None, name: Literal["supply", "repair"]) -> str:
        if self.of(unit, name) is not None:
            return ""
        when = f" in {self.year}" if self.year else ", or the campaign's `year`"
        return f"a {name} figure for `{unit.id if unit else '?'}`{when}"

    def _printed(self, unit: Costed, name: str) -> int | None:
        if isinstance(unit, (Vehicle, Gun)):
            which = self.rules.coefficients("campaign")["repair_figure"].value
            rows = (row for row in unit.availability if row.year == self.year)
            is_first = (which == 1) == (name == "repair")
            return next((row.first if is_first else row.second for row in rows), None)
        return self._of_gear(unit) if isinstance(unit, (Squad, Hero)) and name == "supply" else None

    def _of_gear(self, unit: Squad | Hero) -> int | None:
        """That of its scarcest thing. A pair is for its first year, and then later (assumed)."""
        kit = unit.gear if isinstance(unit, Hero) else all_kit(unit.troopers, unit.equipment)
        found: list[int | None] = []
        for gear in (thing.gear for thing in kit if thing.gear and "supply" in thing.gear.record):
            pair, since = gear.record.figures("supply") or {}, gear.first_year
            is_later = "second" in pair and not (since and self.year and self.year <= since)
            found.append(pair.get("second" if is_later else "first"))
        return None if None in found else max(filter(None, found), default=None)

    def is_cargo(self, unit: Costed | None) -> bool:
        if not isinstance(unit, Vehicle):
            return False
        said = (given["cargo"] for _, given in self._lineage(unit) if "cargo" in given)
        return bool(next(said, _CARGO(unit.role or "")))
