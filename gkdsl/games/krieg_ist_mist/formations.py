"""Formations, with their stands and order cards added up, and as the tree of an army."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gkdsl.games.cards import National, national_fields
from gkdsl.games.interface import Scope
from gkdsl.games.nesting import Counts, may_contain
from gkdsl.model.armies import Branch
from gkdsl.model.card import or_blank
from gkdsl.model.hints import QuickFix, advice
from gkdsl.model.language import _, named, ngettext
from gkdsl.model.numbers import known_sum
from gkdsl.model.record import Record
from gkdsl.model.wording import counted


@dataclass(frozen=True, slots=True)
class Line:
    id: str | None
    name: str | None
    count: int


@dataclass(frozen=True, slots=True)
class Morale:
    """Stands lost. At the first it may not advance, and from the second it may retire."""

    first: int | None
    second: int | None


@dataclass(frozen=True, slots=True)
class Totals:
    """With every formation inside it. `by_stand` counts by id."""

    stands: int | None
    cards: int | None
    by_stand: Mapping[str, int]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Formation(National):
    """`hq` is the first of its own stands that is an HQ, which makes it a command group."""

    stands: tuple[Line, ...]
    formations: tuple[Line, ...]
    batteries: tuple[Line, ...]
    squadrons: tuple[Line, ...]
    hq: str | None
    command_roll: int | None
    chits: int | None
    cards: int | None
    morale: Morale | None
    totals: Totals

    @property
    def support(self) -> list[tuple[str, Line]]:
        """Its own batteries and squadrons, each with its kind."""
        kinds = {"battery": self.batteries, "squadron": self.squadrons}
        return [(kind, line) for kind, lines in kinds.items() for line in lines]


def build_formation(record: Record, scope: Scope) -> Formation:
    stands = _lines(record, "stands", "stand", scope)
    inner = _lines(record, "formations", "formation", scope)
    by_stand: Counter[str] = Counter()
    inside = []
    counts: list[int | None] = []
    cards: list[int | None] = [record.integer("cards")]
    for line in stands:
        by_stand.update({line.id: line.count} if line.id else {})
        counts.append(line.count if line.id else None)
    for line in inner:
        formation = _inner(record, line, scope)
        totals = formation.totals if formation else Totals(None, None, {})
        inside.append((totals.by_stand, line.count))
        counts.append(totals.stands and line.count * totals.stands)
        cards.append(totals.cards and line.count * totals.cards)
    morale = Morale(**given) if (given := record.figures("morale")) else None
    if morale:
        _check_morale(record, morale, known_sum(counts), scope)
    return Formation(
        **national_fields(record),
        stands=stands,
        formations=inner,
        batteries=_lines(record, "batteries", "battery", scope),
        squadrons=_lines(record, "squadrons", "squadron", scope),
        hq=_hq(record, stands, scope),
        command_roll=record.integer("command_roll"),
        chits=record.integer("chits"),
        cards=record.integer("cards"),
        morale=morale,
        totals=Totals(known_sum(counts), known_sum(cards), Counts(by_stand, inside)),
    )


def _hq(record: Record, stands: Sequence[Line], scope: Scope) -> str | None:
    types = [line.id and scope.record(("stand", line.id)).text("troop_type") for line in stands]
    if "hq" in types:
        return stands[types.index("hq")].id
    given = [field for field in ("command_roll", "chits") if record.integer(field) is not None]
    if given and None not in types and not record.faulty:
        message = f"`{given[0]}` is for a command group, but `{record.id}` has no HQ."
        hint = "Add `hq_jeep` to its `stands`, or another stand whose `troop_type` is `hq`."
        scope.problems.warn("missing-field", message, record.at(given[0]), hint)
    return None


def _check_morale(record: Record, morale: Morale, stands: int | None, scope: Scope) -> None:
    first, second, at = morale.first, morale.second, record.at("morale")
    meaning = (
        "Both count stands lost: it stops advancing at the first, and may retire from the second."
    )
    if first is not None and second is not None and first > second:
        message = f"The first morale number, {first}, is above the second, {second}."
        swap = QuickFix(f"{second}/{first}", f"{first}/{second}")
        hint = advice(f"{meaning} Did you mean `{swap.text}`?", swap)
        scope.problems.warn("impossible-morale", message, at, hint)
    if stands is not None and (most := max(first or 0, second or 0)) > stands:
        message = f"`{record.id}` has {counted(stands, 'stand')}, so it cannot lose {most}."
        scope.problems.warn("impossible-morale", message, at, meaning)


def _lines(record: Record, field: str, kind: str, scope: Scope) -> tuple[Line, ...]:
    counts = ((given["id"], given.get("count", 1)) for given in record.entries(field))
    return tuple(Line(id_, id_ and scope.record((kind, id_)).name, count) for id_, count in counts)


class FieldedFormation(NamedTuple):
    formation: Formation
    number: tuple[int, ...]  # its place in each formation above it. The army's is empty.
    above: str  # the name of the one that it is in

    @property
    def numeral(self) -> str:
        return ".".join(map(str, self.number))


def each_fielded(outer: FieldedFormation, scope: Scope) -> Iterator[FieldedFormation]:
    """A formation, and then every one in it. `2 x squadron` gives two."""
    yield outer
    formation = outer.formation
    lines = (line for line in formation.formations for _each in range(line.count))
    for number, line in enumerate(lines, 1):
        if inner := _inner(formation.record, line, scope):
            fielded = FieldedFormation(inner, (*outer.number, number), formation.name)
            yield from each_fielded(fielded, scope)


def _inner(outer: Record, line: Line, scope: Scope) -> Formation | None:
    if line.id and may_contain(outer.key, "formations", line.id, scope):
        return scope.unit(("formation", line.id), Formation)
    return None


def organisation(scope: Scope, id_: str) -> Branch:
    """Ask through `scope.once`, so that a formation that many others have is walked once."""
    formation = scope.unit(("formation", id_), Formation)
    own = [*(("stand", line) for line in formation.stands), *formation.support]
    branches = [
        Branch((kind, line.id) if line.id else None, named(or_blank(line.name)), line.count, "")
        for kind, line in own
    ]
    for line in formation.formations:
        inner = _inner(formation.record, line, scope)
        one = scope.once(organisation, inner.id) if inner else None
        one = one or Branch(None, named(or_blank(line.name)), 1, "")
        each = (
            _("each {remarks}", remarks=one.remarks)
            if line.count > 1 and one.remarks
            else one.remarks
        )
        branches.append(one._replace(times=line.count, remarks=each))
    return Branch(
        formation.record.key, named(formation.name), 1, "", _remarks(formation), (*branches,)
    )


def _remarks(formation: Formation) -> str:
    totals, morale = formation.totals, formation.morale
    words = [ngettext("{n} stand", "{n} stands", totals.stands)] if totals.stands else []
    if totals.cards:
        words.append(ngettext("{n} order card", "{n} order cards", totals.cards))
    if formation.chits:
        words.append(ngettext("{n} artillery chit", "{n} artillery chits", formation.chits))
    if morale:
        words.append(
            _(
                "morale {first}/{second}",
                first=or_blank(morale.first),
                second=or_blank(morale.second),
            )
        )
    return ", ".join(words)
