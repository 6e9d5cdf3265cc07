"""What every game does alike in building a unit and its card."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from gkdsl.games.interface import Scope, U
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.language import _, current, named
from gkdsl.model.record import Record
from gkdsl.model.unit import NEUTRAL_COLOR, Nation, Unit


def unit_fields(record: Record, **renamed: str) -> dict[str, Any]:
    """The arguments that every unit takes. `renamed` has the fields exported under other keys."""
    return {
        "id": record.id,
        "name": record.name,
        "extends": record.parent.id if record.parent else None,
        "origin": record.text("origin"),
        "house_design": record.text("origin") == "house",
        "bundled": record.layer.is_bundled,
        "amended": record.amended,
        "source": record.text("source"),
        "notes": record.text("notes"),
        "lore": record.text("lore"),
        "unknown": tuple(renamed.get(path.split(".")[0], path) for path in record.unknown()),
        "pack": record.pack,
        "record": record,
    }


@contextmanager
def as_an_example(record: Record, scope: Scope) -> Iterator[None]:
    """Turns a library record's errors into warnings: a project may replace what it depends on."""
    with scope.problems.collecting(found := DiagnosticList()):
        yield
    for one in found.all:
        is_soft = record.layer.is_library and one.severity == "error"
        scope.problems.add(one._replace(severity="warning") if is_soft else one)


def every(scope: Scope, kind: str, of: type[U]) -> list[U]:
    return [scope.unit((kind, id_), of) for id_ in scope.ids(kind)]


def provenance(unit: Unit) -> str:
    """A unit's source, its pack and who translated it, for a card's footer."""
    pack = (
        _("{name}, revision {number}", name=unit.pack.name, number=unit.pack.revision)
        if unit.pack
        else ""
    )
    return " · ".join(filter(None, [unit.source and named(unit.source), pack, current().note]))


def origin_words(unit: Unit) -> list[str]:
    """What a card must say, so that nobody takes its figures for a publisher's."""
    words = {_("House design"): unit.house_design, _("Amended"): unit.amended}
    return [word for word, applies in words.items() if applies]


def color_of(nations: Iterable[Nation]) -> str:
    return next(filter(None, (nation.color for nation in nations)), NEUTRAL_COLOR)


def build_nation(record: Record, _scope: object) -> Nation:
    return Nation(
        **unit_fields(record),
        color=record.text("color"),
        insignia=record.text("insignia"),
        alliance=record.text("alliance"),
        aliases=record.words("aliases"),
    )


def covering_nations(nation: str, candidates: Collection[str], scope: Scope) -> list[str]:
    """The candidates that cover a nation: itself, or else its alliance, or else its members."""
    for side in (nation, scope.record(("nation", nation)).text("alliance")):
        if side and side in candidates:
            return [side]
    return [id_ for id_ in candidates if scope.record(("nation", id_)).text("alliance") == nation]
