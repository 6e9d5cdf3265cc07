"""`Unit`: one record of a project, or one that a program has made."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from gkdsl.api.errors import Problem
from gkdsl.api.state import ProjectBound, ProjectState
from gkdsl.model import unit as model
from gkdsl.model.shape import Key
from gkdsl.reports.diagnostics import diagnostic_data
from gkdsl.workspace.catalog import Catalog
from gkdsl.workspace.workspace import find_unit

if TYPE_CHECKING:
    from gkdsl.api.drafts import Draft, Origin


class Unit(ProjectBound):
    """A record of any kind. It never changes: `variant` gives another."""

    def __init__(
        self, state: ProjectState, catalog: Catalog, unit: model.Unit, draft: "Draft | None" = None
    ) -> None:
        """A program gets its units from a `Project`."""
        self._state, self._draft = state, draft
        self._drafts = [draft] if draft else []
        self._catalog, self._built = catalog, unit
        self.game: str = catalog.game.id
        self.kind: str = unit.kind
        self.id: str = unit.id
        self.name: str = unit.name

    @property
    def tv(self) -> int | None:
        """Its cost. None if that is not known, or if it is a part such as a weapon."""
        cost = self._model.cost
        return cost.value if cost else None

    @cached_property
    def worth(self) -> float | None:
        """The cost at which it would break even in a fight, if that is known."""
        with self._looking_up() as (catalog, unit):
            return catalog.worths([unit]).get(unit)

    @property
    def fields(self) -> dict[str, Any]:
        """Its fields, inherited ones included, in the form that `variant` takes."""
        from gkdsl.emit.data.json_data import as_data

        return dict(as_data(self._model.record.values))

    @property
    def warnings(self) -> list[Problem]:
        """The warnings about it, and about the records that it uses."""
        with self._state.looking_up(self._drafts) as problems:
            find_unit(self._state.workspace, self._full_id)
        return [diagnostic_data(found) for found in problems.in_order()]

    @property
    def source(self) -> str:
        """Its formatted source, after that of any record in memory that it needs."""
        from gkdsl.api.drafts import formatted

        parts = (part.text for part in self._draft.parts) if self._draft else ()
        return formatted(self.game, [*parts, self._model.record.declaration.span.text + "\n"])

    def variant(self, /, **changes: object) -> "Unit":
        """A unit that extends this one, and exists only in memory.

        Each keyword is a field, `id`, `name`, or an edit of a list such as `add_weapons`,
        `remove_perks` or `change_weapons`. Raises SourceError if the same source has an error.
        """
        from gkdsl.api.drafts import origin_of_variant

        record = self._model.record
        origin = origin_of_variant(self._catalog, record, self._draft)
        return new_unit(self._state, self._catalog, origin, changes)

    def cards(self) -> list[str]:
        """The fronts of its cards, as SVG. A part such as a weapon has none."""
        from gkdsl.emit.requests import BuildRequest, make_job
        from gkdsl.model.language import speaking
        from gkdsl.typeset import card_sides
        from gkdsl.typeset.typesetter import typesetter

        with self._looking_up() as (catalog, unit):
            job = make_job(self._state.workspace, catalog, [unit], BuildRequest())
            if not (cards := job.cards_of(unit)):
                return []
            with speaking(job.layout.words), typesetter(job.layout.fonts) as setter:
                faces = [card_sides.face(card, setter) for card in cards]
                drawn = card_sides.as_svgs(faces, job.layout._replace(bleed=0), setter)
                return [svg.decode() for pages in drawn for svg in pages]

    def _repr_svg_(self) -> str | None:
        return next(iter(self.cards()), None)

    def _repr_html_(self) -> str | None:
        """Jupyter prefers this, so it shows every card of a unit that has several."""
        from base64 import b64encode
        from html import escape

        start = f'<img alt="{escape(self.name)}" src="data:image/svg+xml;base64,'
        pictures = [f'{start}{b64encode(svg.encode()).decode()}">' for svg in self.cards()]
        return " ".join(pictures) if len(pictures) > 1 else None

    def __repr__(self) -> str:
        price = self._model.shown_price
        noun = self._catalog.game.points if self._model.cost else "price"
        points = f", {noun} {price}" if price else ""
        return f"<Unit {self.kind} {self.id} {self.name!r}{points}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unit) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    @property
    def _identity(self) -> tuple[object, ...]:
        texts = (one.text for draft in self._drafts for one in (*draft.parts, draft))
        return self._state, self._full_id, *texts

    @property
    def _key(self) -> Key:
        return self.kind, self.id

    @property
    def _full_id(self) -> str:
        return f"{self.game}:{self.kind}:{self.id}"

    @property
    def _model(self) -> model.Unit:
        """The typed unit. It is built again if the project has since saved something."""
        if self._state.workspace.catalog(self.game) is not self._catalog:
            with self._looking_up() as found:
                self._catalog, self._built = found
        return self._built

    @contextmanager
    def _looking_up(self) -> Iterator[tuple[Catalog, model.Unit]]:
        with self._state.looking_up(self._drafts):
            yield find_unit(self._state.workspace, self._full_id, self.game)


def own_unit(state: ProjectState, unit: Unit) -> Unit:
    if unit._state is not state:
        raise ValueError(f"`{unit.id}` is a unit of another Project")
    return unit


def new_unit(
    state: ProjectState, catalog: Catalog, origin: "Origin", given: Mapping[str, object]
) -> Unit:
    """Makes a record in memory, and checks it as `check` would."""
    from gkdsl.api.drafts import make_draft

    with state.reporting() as problems:
        identify = partial(_identify, state, catalog.game.id)
        draft = make_draft(state.workspace, catalog, origin, given, identify, problems)
    with state.looking_up([draft]):
        unit = catalog.unit(draft.declared.key, model.Unit)
        state.workspace.pictures.path_of(unit.record)
    return Unit(state, catalog, unit, draft)


def _identify(state: ProjectState, game: str, value: object) -> "tuple[Key, Draft | None] | None":
    if not isinstance(value, Unit):
        return None
    if own_unit(state, value).game != game:
        raise ValueError(f"`{value.id}` is a unit of another game")
    return value._key, value._draft
