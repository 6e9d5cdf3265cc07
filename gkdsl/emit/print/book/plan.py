"""Which records a book has, under which nation, and in what order."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import inf
from typing import NamedTuple

from gkdsl.emit.job import Job
from gkdsl.model.armies import Branch
from gkdsl.model.card import Card, Tracks
from gkdsl.model.language import _, named
from gkdsl.model.shape import Key
from gkdsl.model.unit import NEUTRAL_COLOR, Nation, Unit
from gkdsl.model.wording import alphabetical, quoted, titled
from gkdsl.resolve.records import references

# In mm². A picture across the whole page still has 200 dots to the inch, and the book stays light.
PICTURE_AREA = 127 * 100


class NationGroup(NamedTuple):
    nation: Nation | None  # None for the units that name no nation
    units: list[Unit]
    guests: list[Unit]  # it fields these too, but they are printed under another

    @property
    def title(self) -> str:
        return named(self.nation.name) if self.nation else _("All nations")

    @property
    def color(self) -> str:
        return (self.nation and self.nation.color) or NEUTRAL_COLOR


def anchor(key: Key) -> str:
    """The name by which links inside the book find a record."""
    return ":".join(key)


def paragraphs(text: str | None) -> list[str]:
    return [part.strip() for part in re.split(r"\n\s*\n", _(text or "")) if part.strip()]


def _distinct(cards: Iterable[Card]) -> list[Card]:
    """One of each different card, since a platoon has the same card for three sections."""
    found: dict[tuple[str, str], Card] = {}
    for card in cards:
        found.setdefault((card.title, repr(card.blocks)), card)
    return list(found.values())


class BookPlan:
    def __init__(self, job: Job) -> None:
        self.job, self.manuscript = job, job.read_manuscript()
        self._order = {id_: n for n, (id_, _at) in reversed(list(enumerate(self.manuscript.order)))}
        self.charts: dict[Key, Branch] = {}
        self.fielded_in: defaultdict[Key, list[Unit]] = defaultdict(list)
        units = sorted(self._chosen_units(), key=self._sort_key)
        with_cards = [unit for unit in units if self._cards_of(unit)]
        self.cards = {unit.record.key: _distinct(job.cards_of(unit)) for unit in with_cards}
        # A page shows a picture larger than a card can. Variants that share it keep theirs small.
        self.pictured: set[Key] = set()
        for unit in (unit for unit in with_cards if job.pictures.path_of(unit.record)):
            parents = (one for one in unit.record.ancestors() if one.key in self.cards)
            if job.pictures.path_of(unit.record) not in map(job.pictures.path_of, parents):
                self.pictured.add(key := unit.record.key)
                self.cards[key] = [card._replace(image=b"") for card in self.cards[key]]
        self.nations = self._nations(units)
        self.in_tables = [u for u in units if not self._cards_of(u) and not isinstance(u, Nation)]
        self.units = [*(unit for group in self.nations for unit in group.units), *self.in_tables]
        printed = [*self.units, *(group.nation for group in self.nations if group.nation)]
        self.keys = {unit.record.key for unit in printed}
        self.as_text = set(self._set_as_text(with_cards))
        self._check(printed)

    def plural(self, kind: str) -> str:
        return _(titled(self.job.catalog.kind(kind).plural))

    def silhouette(self, unit: Unit) -> str:
        if not self.job.layout.silhouettes or unit.record.key in self.charts:
            return ""
        return self.cards[unit.record.key][0].silhouette

    def best_first(self, units: Iterable[Unit]) -> list[Unit]:
        """In the order in which they would be chosen to stand for the rest."""
        kinds = list(self.job.kinds)
        return sorted(
            units, key=lambda u: (kinds.index(u.kind), bool(u.unknown), -(u.first_year or 0))
        )

    def by_kind(self, units: Iterable[Unit]) -> dict[str, list[Unit]]:
        found: dict[str, list[Unit]] = {kind: [] for kind in self.job.kinds}
        for unit in units:
            found[unit.kind].append(unit)
        return {kind: alike for kind, alike in found.items() if alike}

    def _set_as_text(self, units: list[Unit]) -> Iterator[Key]:
        """Army lists, and kinds with little to tick. Nobody plays from their half-empty cards."""
        for alike in self.by_kind(units).values():
            cards = {unit.record.key: self.cards[unit.record.key] for unit in alike}
            ticked = [any(isinstance(b, Tracks) for b in own[0].blocks) for own in cards.values()]
            for key, own in cards.items():
                if (key in self.charts or 2 * sum(ticked) < len(ticked)) and not own[0].image:
                    yield key

    def _cards_of(self, unit: Unit) -> list[Card]:
        """A unit's cards, without its picture."""
        return self.job.catalog.cards(unit, self.job.layout.distances)

    def _chosen_units(self) -> list[Unit]:
        """The job's units. Picked ones bring what they field, and the project's own parts."""
        job, scope = self.job, self.job.catalog
        found = {unit.record.key: unit for unit in job.units}
        for unit in (queue := list(job.units)):
            if not (chart := job.organisation(unit)):
                continue
            self.charts[unit.record.key] = chart
            for key in self._fielded(unit, chart):
                self.fielded_in[key].append(unit)
                if job.units_are_named and key not in found:
                    found[key] = scope.unit(key, Unit)
                    queue.append(found[key])
        for unit in job.included if job.units_are_named else ():
            if scope.is_own(unit.record.key) and not self._cards_of(unit):
                found.setdefault(unit.record.key, unit)
        return list(found.values())

    def _fielded(self, army: Unit, chart: Branch) -> list[Key]:
        """An army list's lines, and the heroes and transports that they name."""
        others = (key for key in references(army.record) if key[0] != army.kind)
        named = [key for key in others if self._cards_of(self.job.catalog.unit(key, Unit))]
        return list(dict.fromkeys(filter(None, [*(one.key for one in chart.branches), *named])))

    def _place_in_order(self, unit: Unit) -> int:
        names = (unit.id, anchor(unit.record.key))
        return min(self._order.get(name, len(self.manuscript.order)) for name in names)

    def _sort_key(self, unit: Unit) -> tuple[int, int, list[str], str]:
        year = (unit.first_year or 9999) if self._cards_of(unit) else 0
        return self._place_in_order(unit), year, alphabetical(named(unit.name)), unit.id

    def _nations(self, units: list[Unit]) -> list[NationGroup]:
        groups: dict[str | None, NationGroup] = {}
        is_whole = not self.job.units_are_named

        def group(id_: str | None) -> NationGroup:
            nation = self.job.catalog.unit(("nation", id_), Nation) if id_ else None
            return groups.setdefault(id_, NationGroup(nation, [], []))

        def order(one: NationGroup) -> tuple[float, int, list[str]]:
            place = self._place_in_order(one.nation) if one.nation else inf
            return place, -len(one.units), alphabetical(one.title)

        for unit in units:
            if unit.record.key in self.cards:
                group(next(iter(unit.nations), None)).units.append(unit)
            elif isinstance(unit, Nation) and (unit.lore or unit.notes):
                group(unit.id)
        for unit in (unit for unit in units if unit.record.key in self.cards):
            # A nation that the user did not ask for gets no section for a unit that it shares.
            for id_ in (one for one in unit.nations[1:] if one in groups or is_whole):
                group(id_).guests.append(unit)
        return sorted(groups.values(), key=order)

    def _check(self, printed: list[Unit]) -> None:
        job = self.job
        texts = [((u.name, u.notes, self.cards.get(u.record.key)), u.record.span) for u in printed]
        job.check_glyphs(texts)
        job.check_glyphs((unit.lore, unit.record.at("lore")) for unit in printed if unit.lore)
        names = {name for key in self.keys for name in (key[1], anchor(key))}
        for id_, at in () if job.units_are_named else self.manuscript.order:
            if id_ not in names and id_.rpartition(":")[2] in job.catalog.names.ids(job.kinds):
                message = f"{quoted(id_)} is not in the book of {job.game.title}."
                hint = "A book has the project's own records, and the nations of its units."
                job.catalog.problems.warn("left-out", message, at, hint)
