"""Forces: army lists, and the platoons and companies inside them."""

from collections.abc import Sequence
from dataclasses import field
from fractions import Fraction
from typing import NamedTuple

from gkdsl.games.gear_krieg.forces import fielding
from gkdsl.games.gear_krieg.forces.fielding import Fielded, Order
from gkdsl.games.gear_krieg.forces.limits import check_limits
from gkdsl.games.gear_krieg.forces.purchases import Purchase, purchase
from gkdsl.games.gear_krieg.forces.tally import Tally, Totals
from gkdsl.games.gear_krieg.parts.printed import kept_card
from gkdsl.games.gear_krieg.parts.quality import LEVELS, USUAL, Quality, quality_term
from gkdsl.games.gear_krieg.parts.service import Buyer, Costed, check_service, costed_fields
from gkdsl.games.interface import Scope
from gkdsl.games.nesting import may_contain
from gkdsl.model.cost import INTERNAL, Calculation, MissingFigures, weakest
from gkdsl.model.ledger import Term, breakdown, figure, product, scaled, total
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Record
from gkdsl.model.span import Span
from gkdsl.model.wording import choices


class Roster(NamedTuple):
    """A force at one default Quality. `inner` has the rosters of the lines that are forces."""

    units: tuple[Fielded, ...]
    support: tuple[Purchase, ...]
    inner: dict[int, "Roster"]
    members: list[tuple[Record, Span]]
    tally: Tally
    calculation: Calculation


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
    level = record.choice("quality", LEVELS)
    roster = scope.once(_roster, record.id, level)
    scope.once(_check_members, record.id, level, Buyer.of(record))
    fields, totals = costed_fields(record, roster.calculation, scope), roster.tally.totals()
    known = sum(line.total or 0 for line in _lines(roster.units, roster.support))
    check_limits(record, fields["tv"], known, totals, scope)
    return Force(
        **fields,
        budget=record.whole("budget"),
        quality=level,
        campaign_limits=record.switch("campaign_limits"),
        support_points=record.whole("support_points"),
        units=roster.units,
        support=roster.support,
        totals=totals,
        roster=roster,
    )


def _lines(units: Sequence[Fielded], support: Sequence[Purchase]) -> list[Fielded | Purchase]:
    return [*units, *support]


def _check_members(scope: Scope, id_: str, level: Quality | None, buyer: Buyer) -> None:
    """Once for each nation and year, however many forces share this one."""
    roster = scope.once(_roster, id_, level)
    for member, at in roster.members:
        check_service(member, buyer, at, scope)
    for number in roster.inner:
        line = roster.units[number]
        assert line.id
        scope.once(_check_members, line.id, line.quality, buyer)


def _roster(scope: Scope, force: str, level: Quality | None) -> Roster:
    """Worked out once for each Quality, however many times it is nested."""
    record, tally = scope.record(("force", force)), Tally()
    units: list[Fielded] = []
    inner: dict[int, Roster] = {}
    members: list[tuple[Record, Span]] = []
    for number, (given, at) in enumerate(record.lines("units")):
        order, id_ = Order(given, level, at), given["id"]
        is_force = id_ and given["kind"] == "force"
        if not id_ or (is_force and not may_contain(record.key, "units", id_, scope)):
            tally.add_gap()
            gap = Calculation(None, "unknown", (f"units[{number}].id",))
            units.append(fielding.fielded(order, None, gap))
            continue
        member = scope.record((given["kind"], id_))
        members.append((member, at))
        if is_force:
            line, inner[number] = _field_force(order, member, scope)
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
        members += [(bought.unit.record, at)] if bought.unit else []
    calculation = _sum(_lines(units, support), "quality" in record and level is None)
    return Roster(tuple(units), tuple(support), inner, members, tally, calculation)


def _field_force(order: Order, record: Record, scope: Scope) -> tuple[Fielded, Roster]:
    given = order.given
    if wrong := [name for name in given if name not in ("id", "kind", "count", "quality")]:
        message = f"A force inside a force takes only `quality`, not {choices(wrong)}."
        scope.problems.error("bad-option", message, order.at, "Put it on a unit's line.")
    level = given.get("quality") or record.choice("quality", LEVELS) or order.default_quality
    roster = scope.once(_roster, record.id, level)
    calculation = _nested_cost(record, level, roster, scope)
    if given.get("quality", "") is None:
        missing = roster.calculation.missing or (f"quality of {record.id}",)
        calculation = Calculation(None, "unknown", missing)
    return fielding.fielded(order, record.name, calculation, level), roster


def _nested_cost(
    record: Record, level: Quality | None, roster: Roster, scope: Scope
) -> Calculation:
    own, label = roster.calculation, f"{record.name} (a force)"
    card = kept_card(record, scope) or record
    printed = card.whole("printed_tv")
    if printed is not None and (own.value is None or not scope.rules.setting("prefer_computed")):
        return _at_quality(figure(label, printed), record, level, scope)
    # A leaf, since the full tree would double with each level of forces that do.
    return own if own.value is None else Calculation(figure(label, own.value), own.basis)


def _at_quality(printed: Term, record: Record, level: Quality | None, scope: Scope) -> Calculation:
    """A printed TV is scaled as a unit's is, but only the share of it that takes the Quality."""
    own = record.choice("quality", LEVELS)
    if level and own is None and "quality" in record:
        return Calculation(None, "unknown", (f"quality of {record.id}",))
    new, old = level or USUAL, own or USUAL
    share = 0 if new == old else scope.once(_following, record.id, own)
    if share is None:
        missing = scope.once(_roster, record.id, own).calculation.missing
        return Calculation(None, "unknown", missing or (f"the TV of each unit in {record.id}",))
    if share == 0:
        return Calculation(printed, "printed")
    factor = fielding.ratio(quality_term(new, scope), quality_term(old, scope))
    if share < 1:
        moved = product("what takes the Quality", figure("its share", share), factor)
        factor = total("mean multiplier", (moved, figure("the rest", 1 - share)), "assumed")
    return Calculation(fielding.rounded(record.name, printed, [factor]), "printed")


def _following(scope: Scope, id_: str, level: Quality | None) -> Exact | None:
    """The share of a force's TV that takes the force's Quality. None if that needs a `?`."""
    record, roster = scope.record(("force", id_)), scope.once(_roster, id_, level)
    shares: list[Exact | None] = []
    for number, (given, line) in enumerate(zip(record.entries("units"), roster.units, strict=True)):
        card = scope.record((line.kind, line.id)) if line.kind and line.id else ()
        if "quality" in given or "quality" in card:
            shares.append(0)
        elif line.id and number in roster.inner:
            shares.append(scope.once(_following, line.id, line.quality))
        else:
            shares.append(1)
    shares += [0] * len(roster.support)
    if len(set(shares)) < 2 and None not in shares:
        return shares[0] if shares else 1
    whole = roster.calculation.value
    if whole is None or None in shares:
        return None
    lines = zip(_lines(roster.units, roster.support), shares, strict=True)
    return Fraction(sum((line.total or 0) * (share or 0) for line, share in lines), whole or 1)


def _sum(lines: list[Fielded | Purchase], quality_is_unknown: bool) -> Calculation:
    gaps = [line.calculation.missing for line in lines if line.calculation.missing]
    if len(gaps) == 1 and not quality_is_unknown:
        # Shared, and not copied: this may be a large force that many others have too.
        return Calculation(None, "unknown", gaps[0])
    need = MissingFigures()
    need.lacks(*(["quality"] if quality_is_unknown else []))
    terms: list[Term] = []
    for line in lines:
        need.lacks(*line.calculation.missing)
        if one := line.calculation.ledger:
            terms.append(scaled(f"{line.count} × {line.name}", one, figure("count", line.count)))
    return need.settle(breakdown("Threat Value", terms), weakest(line.basis for line in lines))
