"""Everything that an emitter is given: one game's share of a build."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, TypeVar

from gkdsl.emit.data import rosters
from gkdsl.emit.data.added_keys import added_keys
from gkdsl.emit.data.exported_types import ROSTER
from gkdsl.games.interface import Game
from gkdsl.model import limits
from gkdsl.model.armies import Branch, UnitRoster
from gkdsl.model.card import Card, Piece, Sheet
from gkdsl.model.diagnostic import Progress
from gkdsl.model.events import Handout
from gkdsl.model.hints import Action, Hint
from gkdsl.model.language import speaking
from gkdsl.model.layout import Layout
from gkdsl.model.manuscript import Manuscript
from gkdsl.model.shape import Kind
from gkdsl.model.span import Span
from gkdsl.model.unit import Unit
from gkdsl.model.wording import choices
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.languages import Languages
from gkdsl.workspace.pictures import Pictures, cuts_of

_Part = TypeVar("_Part", Card, Piece)
# The most of a card that its picture takes.
_PICTURE_SHARE = 0.45
_INSIGNIA_AREA = 900  # mm²


@dataclass(frozen=True)
class Job:
    game: Game
    catalog: Catalog
    units: Sequence[Unit]  # those that get cards
    included: Sequence[Unit]  # those, the library's if it is asked for, and all they refer to
    units_are_named: bool  # by the user, so that an army list is printed in full
    project: str | None
    revision: int
    layout: Layout
    pictures: Pictures
    languages: Languages
    read_manuscript: Callable[[], Manuscript]  # so that only a book depends on the chapters
    progress: Progress
    with_worth: bool = False

    @cached_property
    def kinds(self) -> Mapping[str, Kind]:
        return {name: self.catalog.kind(name) for name in self.game.kinds}

    @property
    def title(self) -> str:
        return f"{self.game.title}: {self.project}" if self.project else self.game.title

    def progress_of(self, task: str, total: int) -> Callable[[int], None]:
        return lambda done: self.progress(task, done, total)

    def nation_names(self, unit: Unit) -> list[str]:
        return [self.catalog.record(("nation", id_)).name for id_ in unit.nations]

    def check_glyphs(self, printed: Iterable[tuple[object, Span | str]]) -> None:
        """Warns of characters that no font has, in any text of these parts, each at its place."""
        from gkdsl.typeset.fonts import check_glyphs, check_theme_fonts

        check_theme_fonts(self.layout.look, self.layout.fonts, self.catalog.problems)
        check_glyphs(printed, self.layout.fonts, self.catalog.problems)

    @property
    def armies(self) -> list[Unit]:
        return [unit for unit in self.units if unit.kind in self.game.army_kinds]

    def organisation(self, unit: Unit) -> Branch | None:
        return self.game.armies.organisation(unit, self.catalog)

    def unit_roster(self, army: Unit) -> UnitRoster | None:
        """An army list's units, one by one. None if there are too many."""
        return rosters.unit_roster(army, self.catalog)

    @cached_property
    def added_keys(self) -> dict[Unit, dict[str, Any]]:
        """What an export adds to each included record. It is slow, so the formats share it."""
        units = list(dict.fromkeys([*self.units, *self.included]))
        found = added_keys(units, self.catalog, self.with_worth, self.progress)
        self.warn_of_no_roster(unit for unit in units if found[unit].get(ROSTER, ()) is None)
        return found

    def warn_of_no_roster(self, armies: Iterable[Unit]) -> None:
        if ids := [army.id for army in armies]:
            most = f"{limits.FIELDED_CARDS} units and formations, and all of them together"
            message = f"A roster holds at most {most} {rosters.MAX_ROWS} rows, so the data has "
            message += f"none for {first_ids(ids)}."
            self.catalog.problems.warn("not-in-roster", message, hint=Action("choose_fewer_units"))

    def picture(self, unit: Unit, area: float) -> bytes:
        """A unit's picture, scaled to print over so many mm². Empty if it has none."""
        path = self.pictures.path_of(unit.record)
        return self.pictures.for_print(path, area) if path else b""

    def cropped_picture(self, unit: Unit, area: float) -> bytes:
        if not (self.pictures.path_of(unit.record) and any(cuts := cuts_of(unit.record))):
            return self.picture(unit, area)
        from gkdsl.typeset.typesetter import cropped

        left, right, top, bottom = cuts
        return cropped(self.picture(unit, area / (1 - left - right) / (1 - top - bottom)), cuts)

    def cards_of(self, unit: Unit) -> list[Card]:
        with speaking(self.layout.words):
            cards = self.catalog.cards(unit, self.layout.distances)
        return [self._with_picture(unit, card) for card in cards]

    def _with_picture(self, unit: Unit, card: Card) -> Card:
        area = _PICTURE_SHARE * self.layout.card[0] * self.layout.card[1]
        if image := self.cropped_picture(unit, area):
            card = card._replace(image=image, image_place=unit.record.text("image_place") or "body")
        # A unit of several nations would wear the wrong one in most armies.
        if len(unit.nations) == 1:
            path = self.pictures.path_of(self.catalog.record(("nation", unit.nations[0])))
            if path:
                card = card._replace(insignia=self.pictures.for_print(path, _INSIGNIA_AREA))
        return card

    def handouts(self, unit: Unit) -> list[Handout]:
        """What is printed for an army list or an event. Other units have no handouts."""
        game, scope, scale = self.game, self.catalog, self.layout.distances
        if army := game.armies.roster_and_cards(unit, scope, scale):
            return [Handout([army[0]], army[1], self.pieces_for([unit]))]
        return game.events.handouts(unit, scope, scale) if unit.kind in game.event_kinds else []

    @cached_property
    def _handouts(self) -> dict[Unit, list[Handout]]:
        return {unit: self.handouts(unit) for unit in self.units} if self.units_are_named else {}

    @cached_property
    def named_decks(self) -> list[Handout]:
        """The handouts of what the user named."""
        return [
            one._replace(cards=[(unit, self._with_picture(unit, card)) for unit, card in one.cards])
            for named in self.units
            for one in self._handouts.get(named, ())
        ]

    @cached_property
    def _cached_cards_of(self) -> Callable[[Unit], list[Card]]:
        return cache(self.cards_of)

    def loose_cards(self) -> Iterator[tuple[Unit, Card]]:
        """The cards that are in no handout. Each is made when it is first asked for."""
        for unit in self.units if self.units_are_named else sorted(self.units, key=self.deck_order):
            if not self._handouts.get(unit):
                yield from ((unit, card) for card in self._cached_cards_of(unit))

    @cached_property
    def loose_pieces(self) -> list[Piece]:
        return [] if self.units_are_named else self.pieces_for(self.units)

    @cached_property
    def decks(self) -> list[Handout]:
        """The named decks, and one deck of all the other cards."""
        named, loose = self.named_decks, list(self.loose_cards())
        return [*named, Handout((), loose, self.loose_pieces)] if loose else named

    def pieces_for(self, units: Sequence[Unit]) -> list[Piece]:
        return self.game.pieces(units, self.catalog, self.layout.distances)

    def deck_order(self, unit: Unit) -> tuple[bool, str, int, int, str]:
        nation = self.nation_names(unit)[0] if unit.nations else ""
        kind = list(self.game.kinds).index(unit.kind)
        return not nation, nation.casefold(), kind, unit.first_year or 0, unit.name.casefold()

    @property
    def sheets(self) -> list[Sheet]:
        return [sheet for deck in self.decks for sheet in deck.sheets]

    @property
    def pieces(self) -> list[Piece]:
        return _with_unique_ids(piece for deck in self.decks for piece in deck.pieces)

    @cached_property
    def cards(self) -> list[tuple[Unit, Card]]:
        """Every card, each with a unique id, since files are named by it."""
        printed = [pair for deck in self.decks for pair in deck.cards]
        kinds = Counter(id_ for id_, _ in {(card.id, unit.kind) for unit, card in printed})
        named = _with_unique_ids(
            card._replace(id=f"{card.id}-{unit.kind}") if kinds[card.id] > 1 else card
            for unit, card in printed
        )
        return [(unit, card) for (unit, _), card in zip(printed, named, strict=True)]

    def no_cards_for(self, output: str) -> dict[str, bytes]:
        """Like `nothing_for`, for an output of cards."""
        events = [unit.id for unit in self.units if unit.kind in self.game.event_kinds]
        if not self.units_are_named:
            return self.nothing_for(output, Action("print_only", events[0]) if events else "")
        if events:
            return self.nothing_for(output, "Its sheets are in the format `pdf`.")
        hint = "A record with no card of its own is printed with the unit or army that has it."
        return self.nothing_for(output, hint)

    def nothing_for(self, output: str, hint: Hint = "") -> dict[str, bytes]:
        """Notes that an output has nothing to write, and returns its files: none."""
        message = f"{self.game.title} has nothing here for the format `{output}`."
        self.catalog.problems.note("nothing-to-write", message, hint=hint)
        return {}


def first_ids(ids: Sequence[str]) -> str:
    """A list for a message, cut short if it is long."""
    return choices(ids[:20], "and") + (" and more" if len(ids) > 20 else "")


def _with_unique_ids(parts: Iterable[_Part]) -> list[_Part]:
    """The parts with no id repeated: the second to have one gets `<id>-copy2`, and so on."""
    seen: Counter[str] = Counter()
    named = []
    for part in parts:
        seen[part.id] += 1
        copy = seen[part.id]
        named.append(part._replace(id=f"{part.id}-copy{copy}") if copy > 1 else part)
    return named


def check_job_glyphs(job: Job, backs: bool) -> None:
    """Warns of characters that no font has, on all of a job's cards, sheets and pieces."""
    job.check_glyphs((c if backs else c._replace(back=()), u.record.span) for u, c in job.cards)
    job.check_glyphs((part, "") for part in (*job.sheets, *job.pieces))
