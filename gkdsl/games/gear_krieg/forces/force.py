"""Forces: army lists, and the platoons and companies inside them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gkdsl.games.gear_krieg.forces import fielding
from gkdsl.games.gear_krieg.forces.fielding import Fielded, Order
from gkdsl.games.gear_krieg.forces.limits import check_limits
from gkdsl.games.gear_krieg.forces.purchases import Purchase, purchase
from gkdsl.games.gear_krieg.forces.tally import Tally, Totals
from gkdsl.games.gear_krieg.parts.quality import Quality
from gkdsl.games.gear_krieg.parts.service import Costed, check_service, costed_fields
from gkdsl.games.interface import Scope
from gkdsl.games.nesting import Nesting
from gkdsl.model.cost import INTERNAL, Calculation, Cost, MissingFigures, weakest
from gkdsl.model.ledger import Term, breakdown, figure, scaled
from gkdsl.model.record import Record
from gkdsl.model.span import Span
from gkdsl.model.wording import choices


class _Nesting(Nesting):
    kind, field = "force", "units"


class Roster(NamedTuple):
    """A force at one default Quality. `inner` has the rosters of the lines that are forces."""

    units: tuple[Fielded, ...]
    support: tuple[Purchase, ...]
    inner: dict[int, "Roster"]
    members: dict[Span, Record]
    tally: Tally
    working: Calculation


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Force(Costed):
    budget: int | None
    quality: Quality | None
    campaign_limits: bool
    support_points: int | None
    units: tuple[Fielded, ...]
    support: tuple[Purchase, ...]
    totals: Totals
    roster: Roster = field(metadata=INTERNAL)


def build_force(record: Record, scope: Scope) -> Force:
    roster = scope.once(_Rosters).of(record, record["quality"])
    for at, member in roster.members.items():
        check_service(member, record, at, scope)
    fields, totals = costed_fields(record, roster.working, scope), roster.tally.totals()
    known = sum(line.total or 0 for line in _lines(roster.units, roster.support))
    check_limits(record, fields["tv"], known, totals, scope)
    return Force(
        **fields,
        budget=record["budget"],
        quality=record["quality"],
        campaign_limits=bool(record["campaign_limits"]),
        support_points=record["support_points"],
        units=roster.units,
        support=roster.support,
        totals=totals,
        roster=roster,
    )


def _lines(units: Sequence[Fielded], support: Sequence[Purchase]) -> list[Fielded | Purchase]:
    return [*units, *support]


class _Rosters:
    """Works each force out once for each Quality, however many times it is nested."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._done: dict[tuple[str, Quality | None], Roster] = {}

    def of(self, record: Record, level: Quality | None) -> Roster:
        if (record.id, level) not in self._done:
            self._done[record.id, level] = self._work_out(record, level)
        return self._done[record.id, level]

    def _work_out(self, record: Record, level: Quality | None) -> Roster:
        scope, tally = self._scope, Tally()
        units: list[Fielded] = []
        inner: dict[int, Roster] = {}
        members: dict[Span, Record] = {}
        for number, (given, at) in enumerate(record.lines("units")):
            order, id_ = Order(given, level, at), given["id"]
            is_force = id_ and given["kind"] == "force"
            if not id_ or (is_force and not scope.once(_Nesting).is_sound(record.id, id_)):
                tally.add_gap()
                gap = Calculation(None, "unknown", (f"units[{number}].id",))
                units.append(fielding.fielded(order, None, gap))
                continue
            members[at] = member = scope.record((given["kind"], id_))
            if is_force:
                line, inner[number] = self._field_force(order, member)
                members |= inner[number].members
                tally.add_force(inner[number].tally, line.count)
            else:
                card = scope.unit(member.key, Costed)
                fielding.check_options(order, card, record, scope)
                line = fielding.field_unit(order, card, scope)
                tally.add_unit(line, line.unit or card, scope)
            units.append(line)
        support = []
        for given, at in record.lines("support"):
            support.append(bought := purchase(Order(given, level, at), scope))
            tally.add_support(bought)
            members |= {at: bought.unit.record} if bought.unit else {}
        working = _sum(_lines(units, support), "quality" in record and level is None)
        return Roster(tuple(units), tuple(support), inner, members, tally, working)

    def _field_force(self, order: Order, record: Record) -> tuple[Fielded, Roster]:
        given = order.given
        if wrong := [name for name in given if name not in ("id", "kind", "count", "quality")]:
            message = f"A force inside a force takes only `quality`, not {choices(wrong)}."
            self._scope.problems.error("bad-option", message, order.at, "Put it on a unit's line.")
        level = given.get("quality") or record["quality"] or order.default_quality
        roster = self.of(record, level)
        printed = record["printed_tv"] if level == record["quality"] else None
        cost = Cost.of(roster.working, printed, bool(self._scope.rules.setting("prefer_computed")))
        # A leaf, since the full tree would double with each level of forces that do.
        working = Calculation(figure(f"{record.name} (a force)", cost.value or 0), cost.basis)
        if cost.value is None or given.get("quality", "") is None:
            working = Calculation(None, "unknown", cost.missing or (f"quality of {record.id}",))
        return fielding.fielded(order, record.name, working, level), roster


def _sum(lines: list[Fielded | Purchase], quality_is_unknown: bool) -> Calculation:
    need = MissingFigures()
    need.lacks(*(["quality"] if quality_is_unknown else []))
    terms: list[Term] = []
    for line in lines:
        need.lacks(*line.working.missing)
        if one := line.working.ledger:
            terms.append(scaled(f"{line.count} × {line.name}", one, figure("count", line.count)))
    return need.settle(breakdown("Threat Value", terms), weakest(line.basis for line in lines))
