"""An army list as a BattleScribe roster, which costs the same when a builder adds it up again.

Formations are forces side by side: one client loses the units of a force that has others in it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from gkdsl.emit.battlescribe.system import (
    ADJUSTMENT,
    LESS,
    MORE,
    SETTINGS,
    Catalogue,
    SelectionEntry,
    System,
)
from gkdsl.model import limits
from gkdsl.model.armies import RosterLine
from gkdsl.model.army_builder import Pick
from gkdsl.model.unit import Unit
from gkdsl.model.wording import listed

_MAX_WARNINGS = 5


class Selection(NamedTuple):
    entry: SelectionEntry
    label: str
    picks: dict[Pick, tuple[int, int]]  # how many of each, and the cost of them all

    @property
    def cost(self) -> int:
        return self.entry.listing.cost + sum(cost for _, cost in self.picks.values())


def roster(army: Unit, system: System) -> bytes | None:
    job = system.job
    fielded = job.unit_roster(army)
    # Each of a line's count is a selection of its own.
    if not fielded or sum(line.times for line in fielded.units) > limits.FIELDED_CARDS:
        limit = f"{limits.FIELDED_CARDS} units and formations"
        message = f"{army.name} gets no roster, because a roster holds at most {limit}."
        hint = "Choose a smaller force inside it."
        job.catalog.problems.warn("not-in-roster", message, army.record.span, hint)
        return None
    selector = _Selector(system)
    chosen = [(unit.formation, one) for unit in fielded.units for one in selector.selections(unit)]
    if fielded.settings:
        chosen.insert(0, (army.name, _select(system.entries[SETTINGS], fielded.settings)))
    remarks = list(selector.remarks)
    if len(remarks) > _MAX_WARNINGS:
        remarks[_MAX_WARNINGS:] = [f"The roster's notes list {len(remarks) - _MAX_WARNINGS} more."]
    for remark in remarks:
        message = f"In the roster of {army.name}: {remark}"
        job.catalog.problems.warn("not-in-roster", message, army.record.span)
    forces, total = _forces(army, chosen, system), sum(one.cost for _, one in chosen)
    values = {"army": army, "forces": forces, "total": total, "budget": fielded.budget}
    return system.render("roster.xml", remarks=selector.remarks, **values)


def _select(entry: SelectionEntry, picks: Collection[Pick], label: str = "") -> Selection:
    taken = entry.listing.selected(picks)
    return Selection(entry, label, {pick: (1, cost) for pick, cost in taken.items()})


class _Selector:
    """Turns lines into selections. Any price that no choice gives becomes an adjustment."""

    def __init__(self, system: System) -> None:
        self._system = system
        self.remarks: dict[str, None] = {}  # each once, in order

    def selections(self, unit: RosterLine) -> Iterator[Selection]:
        title = f"{unit.name} ({unit.label})"
        for one in (unit, *unit.joined):
            if one.each is None:
                self.remarks[f"{one.name} ({one.label}) has no known cost, and is left out."] = None
        cost = sum(one.each or 0 for one in (unit, *unit.joined))
        entry = self._system.entries.get(unit.key) if unit.key else None
        if unit.is_difference:
            reason = f"{unit.formation} has a cost that is not the sum of its units'"
            yield from self._adjustment(cost, unit.name, reason)
        elif unit.each is None:
            for one in unit.joined:
                yield from self.selections(one) if one.each is not None else ()
        elif not entry:
            yield from self._adjustment(cost * unit.times, title, f"{title} has no entry to choose")
        else:
            chosen = _select(entry, unit.picks, unit.label)
            yield from [chosen] * unit.times
            missing = listed(name for pick, name in unit.picks.items() if pick not in chosen.picks)
            reason = title + (f" cannot be given {missing}" if missing else " has another price")
            if cost != chosen.cost:
                label = f"{unit.label}: {missing}" if missing else unit.label
                yield from self._adjustment((cost - chosen.cost) * unit.times, label, reason)
            elif missing:
                self.remarks[f"{reason}."] = None

    def _adjustment(self, amount: int, label: str, reason: str) -> Iterator[Selection]:
        points = self._system.job.game.points
        remark = f"{reason}, so an adjustment of {amount:+} {points} makes up the total."
        self.remarks[remark] = None
        if amount:
            picks = {MORE if amount > 0 else LESS: (abs(amount), amount)}
            yield Selection(self._system.entries[ADJUSTMENT], label, picks)


def _forces(
    army: Unit, chosen: list[tuple[str, Selection]], system: System
) -> list[tuple[str, Catalogue, list[Selection]]]:
    """The roster's forces. Each uses one catalogue, so a formation has one for each nation."""
    keys = {one.entry.key for _, one in chosen}
    catalogues = sorted(
        system.catalogues,
        key=lambda one: (one.nation not in army.nations, -len(keys & one.entries.keys())),
    )
    forces: dict[tuple[str, int], list[Selection]] = defaultdict(list)
    for formation, one in chosen:
        number = next(n for n, found in enumerate(catalogues) if one.entry.key in found.entries)
        forces[formation, number].append(one)
    forces = forces or {(army.name, 0): []}
    return [(name, catalogues[number], selections) for (name, number), selections in forces.items()]
