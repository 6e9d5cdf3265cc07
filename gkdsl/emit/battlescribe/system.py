"""A game system as BattleScribe has it: its entries, the catalogues that list them, and ids."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from gkdsl.emit.jinja import template
from gkdsl.emit.job import Job
from gkdsl.model.army_builder import EXTRA, BuilderData, Choice, Listing
from gkdsl.model.numbers import decimal
from gkdsl.model.shape import Key
from gkdsl.model.unit import Nation, Unit

# The catalogue of units that name no nation, in a project in which none does.
_ANY_NATION = ("any-nation", "Any nation")
# The entries that are no unit. No record has their kind.
SETTINGS, ADJUSTMENT = ("roster entry", "settings"), ("roster entry", "adjustment")
MORE, LESS = (EXTRA, "more"), (EXTRA, "less")


class SelectionEntry(NamedTuple):
    key: Key
    name: str
    listing: Listing
    nations: tuple[str, ...] = ()
    type: str = "unit"


class Catalogue(NamedTuple):
    nation: str
    name: str
    entries: dict[Key, SelectionEntry]


class System:
    def __init__(self, job: Job, units: Sequence[Unit], data: BuilderData) -> None:
        self.job, self.limits = job, data.limits
        priced = (
            SelectionEntry(unit.record.key, unit.name, data.listings[unit.record.key], unit.nations)
            for unit in units
            if unit.record.key in data.listings
        )
        others = self._non_unit_entries(data.settings)
        self.entries = {entry.key: entry for entry in (*priced, *others)}
        self.catalogues = self._catalogues()
        listings = [entry.listing for entry in self.entries.values()]
        choices = [choice for listing in listings for choice in listing.choices.values()]
        holders: list[Listing | Choice] = [*listings, *choices]
        self.rules = sorted({rule for holder in holders for rule in holder.rules})
        self.categories = sorted({listing.category for listing in listings})
        counted = {tag for holder in holders for tag in holder.tags}
        counted |= {limit.category for limit in self.limits}
        counted |= {limit.per[1] for limit in self.limits if limit.per}
        self.tags = sorted(counted - {*self.categories})
        columns: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for profile in (profile for holder in holders for profile in holder.profiles):
            columns[profile.type, profile.part] |= dict.fromkeys(profile.figures)
        self.columns = dict(sorted(columns.items()))

    def id(self, *parts: str) -> str:
        """An id, made only from other ids, so that saved rosters outlive new names and costs.

        The hyphens stop a client from reading an id such as 1234e567 as a number.
        """
        words = [self.job.project or "", self.job.game.id, *parts]
        digest = hashlib.sha256("\0".join(words).encode()).hexdigest()
        return "-".join(digest[start : start + 4] for start in range(0, 16, 4))

    def link_id(self, catalogue: Catalogue, entry: SelectionEntry) -> str:
        """The id of a catalogue's link. It omits a unit's first nation, so that can change."""
        is_first = entry.nations[:1] == (catalogue.nation,)
        return self.id("link", "" if is_first else catalogue.nation, *entry.key)

    def render(self, name: str, **values: object) -> bytes:
        keys = {"settings": SETTINGS, "extra": EXTRA}
        # A unit's few ids recur in each of its surcharges.
        functions = {"id": cache(self.id), "number": partial(decimal, places=6)}
        xml = template(name).render(system=self, job=self.job, **keys, **functions, **values)
        # Army builders do not decode the numeric reference that Jinja writes for a quotation mark.
        return xml.replace("&#34;", "&quot;").encode()

    def _non_unit_entries(self, settings: Listing) -> Iterator[SelectionEntry]:
        points = self.job.game.points
        steps = [
            Choice(MORE[1], f"+1 {points}", 1, repeats=True),
            Choice(LESS[1], f"−1 {points}", -1, repeats=True),
        ]
        yield SelectionEntry(SETTINGS, "Optional limits", settings, type="upgrade")
        adjustment = Listing(settings.category, 0, extras=steps)
        yield SelectionEntry(ADJUSTMENT, f"{points} adjustment", adjustment, type="upgrade")

    def _catalogues(self) -> list[Catalogue]:
        """One for each nation, with its own units, its alliance's, and those of no nation."""
        named = sorted({id_ for entry in self.entries.values() for id_ in entry.nations})
        nations = [self.job.catalog.unit(("nation", id_), Nation) for id_ in named]
        alliances = {nation.alliance for nation in nations}
        members = [nation for nation in nations if nation.id not in alliances or nation.alliance]
        return [*map(self._catalogue, members)] or [Catalogue(*_ANY_NATION, self.entries)]

    def _catalogue(self, nation: Nation) -> Catalogue:
        ids = {nation.id, nation.alliance}
        own = (one for one in self.entries.values() if not one.nations or ids & set(one.nations))
        return Catalogue(nation.id, nation.name, {entry.key: entry for entry in own})
