"""Forces: army lists, and the platoons and companies inside them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from gkdsl.games.gear_krieg.forces import checks, fielding
from gkdsl.games.gear_krieg.forces.fielding import Fielded, Transport, WrittenLine, field_unit
from gkdsl.games.gear_krieg.forces.limits import check_limits
from gkdsl.games.gear_krieg.forces.support import Purchase, purchase
from gkdsl.games.gear_krieg.forces.totals import Tally, Totals
from gkdsl.games.gear_krieg.parts.printed_tv import is_stated, kept_card
from gkdsl.games.gear_krieg.parts.quality import LEVELS, USUAL, Quality, quality_term
from gkdsl.games.gear_krieg.parts.service import Buyer, Costed, costed_fields
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.games.nesting import may_contain
from gkdsl.model.armies import Allowance
from gkdsl.model.cost import INTERNAL, Calculation, MissingFigure, MissingFigures, weakest
from gkdsl.model.ledger import Term, breakdown, figure, product, scaled, total
from gkdsl.model.numbers import Exact
from gkdsl.model.record import Parts, Record, places_inside
from gkdsl.model.span import Span


class EditLocation(NamedTuple):
    """A force as it is declared or, with a `path` of its lines, an edited one inside it."""

    force: str
    path: tuple[int, ...] = ()

    def inside(self, number: int, line: Parts) -> "EditLocation":
        if "units" in line:
            return EditLocation(self.force, (*self.path, number))
        return EditLocation(line["id"])

    def record(self, scope: Scope) -> Record:
        return scope.once(_edited, self) if self.path else scope.record(("force", self.force))


def _edited(scope: Scope, location: EditLocation) -> Record:
    """An edited inner force, as a variant: it keeps a printed TV only if its price is the same."""
    number = location.path[-1]
    outer = EditLocation(location.force, location.path[:-1]).record(scope)
    line, at = outer.entries("units")[number], outer.places("units")[number]
    plain = scope.record(("force", line["id"]))
    values = {name: value for name, value in plain.values.items() if name != "printed_tv"}
    return replace(
        plain,
        parent=plain,
        values=values | {"units": line["units"]},
        edited=plain.edited | {"units": places_inside(line["units"], at)},
    )


def _field_line(written: WrittenLine, card: Costed, scope: Scope) -> Fielded:
    line, given = field_unit(written, card, scope), written.given
    parts = [line]
    if line.hero and not isinstance(card, Vehicle):
        without = {name: value for name, value in given.items() if name != "hero"}
        alone = field_unit(written._replace(given=without), card, scope)
        hero_line = WrittenLine({"id": line.hero, "kind": "hero"}, None, written.at)
        hero = field_unit(hero_line, scope.unit(("hero", line.hero), Costed), scope)
        parts = [replace(alone, hero=line.hero), hero]
    if "transport" in given:
        parts.append(_carrier(written, card, scope))
        line = _riding(line, parts[-1])
    return replace(line, parts=tuple(parts)) if len(parts) > 1 else line


def _carrier(written: WrittenLine, card: Costed, scope: Scope) -> Fielded:
    """A line's transport. It has its own Quality or else the force's, and not its passengers'."""
    given = written.given["transport"]
    own = written._replace(given={**given, "kind": "vehicle"})
    if not given["id"]:
        unknown = Calculation(None, "unknown", (MissingFigure("transport", card.id),))
        return fielding.build_line(own, None, unknown)
    return field_unit(own, scope.unit(("vehicle", given["id"]), Vehicle), scope)


def _riding(line: Fielded, by: Fielded) -> Fielded:
    need = MissingFigures()
    need.lacks(*line.calculation.missing, *by.calculation.missing)
    men, one = (part.calculation.ledger or figure("?", 0) for part in (line, by))
    vehicles = scaled(f"{by.count} × {by.name}", one, figure("count", by.count))
    cost = total(f"{line.name} with transport", (men, vehicles))
    calculation = need.settle(cost, weakest([line.basis, by.basis]))
    each = calculation.integer
    return replace(
        line,
        each=each,
        total=None if each is None else line.count * each,
        basis=calculation.basis,
        calculation=calculation,
        transport=Transport(by.id, by.count, by.label, by.quality, by.ap, by.camouflage, by.each),
    )


class ForceLines(NamedTuple):
    """A force at one default Quality. `inner` has the rosters of the lines that are forces."""

    units: tuple[Fielded, ...]
    support: tuple[Purchase, ...]
    inner: dict[int, "ForceLines"]
    lines_at: list[tuple[Fielded | Purchase, Span]]
    locations: dict[int, EditLocation]  # of the inner rosters
    tally: Tally
    calculation: Calculation
    has_stated: bool  # whether any price in it is stated, however far down


def each_roster(rosters: Iterable[ForceLines], seen: set[int]) -> Iterator[ForceLines]:
    """These rosters and all inside them. One that many lines share comes once."""
    for roster in rosters:
        if id(roster) not in seen:
            seen.add(id(roster))
            yield roster
            yield from each_roster(roster.inner.values(), seen)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Force(Costed):
    budget: int | None
    quality: Quality | None
    campaign_limits: bool
    support_points: int | None
    units: tuple[Fielded, ...]
    support: tuple[Purchase, ...]
    totals: Totals
    roster: ForceLines = field(metadata=INTERNAL)
    allowances: tuple[Allowance, ...] = field(metadata=INTERNAL)
    least_tv: int = field(metadata=INTERNAL)  # its TV, or else that of the lines that have one


def each_line(force: Force) -> list[tuple[Fielded | Purchase, int]]:
    """The lines of units and support, however deeply nested, each with how many are bought."""
    # A roster that is nested many times over is counted only once.
    counted: dict[int, Counter[int]] = {}
    lines: dict[int, Fielded | Purchase] = {}

    def count(roster: ForceLines) -> Counter[int]:
        if id(roster) not in counted:
            found = counted[id(roster)] = Counter[int]()
            for number, (line, _) in enumerate(roster.lines_at):
                lines[id(line)] = line
                inner = roster.inner.get(number)
                for key, times in count(inner).items() if inner else [(id(line), 1)]:
                    found[key] += times * line.count
        return counted[id(roster)]

    return [(lines[key], times) for key, times in count(force.roster).items()]


def build_force(record: Record, scope: Scope) -> Force:
    level = record.choice("quality", LEVELS)
    location = EditLocation(record.id)
    roster = scope.once(_roster, location, level)
    scope.once(_check_members, location, level, Buyer.of(record))
    fields, totals = costed_fields(record, roster.calculation, scope), roster.tally.totals()
    if fields["tv"].basis == "printed" and fields["tv"].printed is None and roster.has_stated:
        fields["tv"] = replace(fields["tv"], stated=True)
    known = sum(line.total or 0 for line, _ in roster.lines_at)
    allowances = check_limits(record, fields["tv"], known, totals, scope)
    return Force(
        **fields,
        budget=record.integer("budget"),
        quality=level,
        campaign_limits=record.switch("campaign_limits"),
        support_points=record.integer("support_points"),
        units=roster.units,
        support=roster.support,
        totals=totals,
        roster=roster,
        allowances=allowances,
        least_tv=known if fields["tv"].value is None else fields["tv"].value,
    )


def check_members(force: Force, buyer: Buyer, scope: Scope) -> None:
    """Checks a force's lines against the nation and the year of the buyer."""
    scope.once(_check_members, EditLocation(force.id), None, buyer)


def _check_members(
    scope: Scope, location: EditLocation, level: Quality | None, buyer: Buyer
) -> None:
    """Runs once for each nation and year, however many forces share this one."""
    roster = scope.once(_roster, location, level)
    for line, at in roster.lines_at if buyer.nations or buyer.year else ():
        checks.check_in_service(line, buyer, at, scope)
    for number, inner in roster.locations.items():
        # An edited force is not built by itself, so its own nation and year are checked here.
        for one in {buyer: None} | ({Buyer.of(inner.record(scope)): None} if inner.path else {}):
            scope.once(_check_members, inner, roster.units[number].quality, one)


def _roster(scope: Scope, location: EditLocation, level: Quality | None) -> ForceLines:
    """A force's lines, built once for each Quality, however many times it is nested."""
    record, tally, owner = location.record(scope), Tally(), ("force", location.force)
    units: list[Fielded] = []
    inner: dict[int, ForceLines] = {}
    locations: dict[int, EditLocation] = {}
    for number, (given, at) in enumerate(record.lines("units")):
        written, id_ = WrittenLine(given, level, at), given["id"]
        is_force = id_ and given["kind"] == "force"
        if not id_ or (is_force and not may_contain(owner, "units", id_, scope)):
            tally.add_unknown()
            unknown = Calculation(None, "unknown", (MissingFigure(f"units[{number}].id"),))
            line = fielding.build_line(written, None, unknown)
        elif is_force:
            locations[number] = location.inside(number, given)
            line, inner[number] = _field_force(written, locations[number], scope)
            tally.add_force(inner[number].tally, line.count)
        else:
            card = scope.unit((given["kind"], id_), Costed)
            line = _field_line(written, card, scope)
            checks.check_line(line, card, at, scope)
            tally.add_unit(line, line.unit or card, scope)
        units.append(line)
    written_support = (WrittenLine(given, level, at) for given, at in record.lines("support"))
    support = [purchase(written, scope) for written in written_support]
    for bought in support:
        tally.add_support(bought)
    lines: list[Fielded | Purchase] = [*units, *support]
    lines_at = list(zip(lines, record.places("units") + record.places("support"), strict=True))
    calculation = _sum(lines, "quality" in record and level is None)
    has_stated = any(
        scope.unit(line.unit.record.key, Costed).tv.stated for line in lines if line.unit
    ) or any(
        inner[number].has_stated or is_stated(one.record(scope), scope)
        for number, one in locations.items()
    )
    return ForceLines(
        tuple(units), tuple(support), inner, lines_at, locations, tally, calculation, has_stated
    )


def nested_line(written: WrittenLine, scope: Scope) -> Fielded:
    """A force as a line of another that does not edit it."""
    return _field_force(written, EditLocation(written.given["id"]), scope)[0]


def _field_force(
    written: WrittenLine, location: EditLocation, scope: Scope
) -> tuple[Fielded, ForceLines]:
    given, record = written.given, location.record(scope)
    checks.check_force_line(given, written.at, scope)
    level = given.get("quality") or record.choice("quality", LEVELS) or written.default_quality
    roster = scope.once(_roster, location, level)
    calculation = _nested_cost(location, level, roster, scope)
    if given.get("quality", "") is None:
        missing = roster.calculation.missing or (MissingFigure("quality", record.id),)
        calculation = Calculation(None, "unknown", missing)
    line = fielding.build_line(written, record.name, calculation, level)
    return replace(line, units=roster.units) if location.path else line, roster


def _nested_cost(
    location: EditLocation, level: Quality | None, roster: ForceLines, scope: Scope
) -> Calculation:
    record = location.record(scope)
    own, label = roster.calculation, f"{record.name} (a force)"
    card = kept_card(record, scope) or record
    printed = card.integer("printed_tv")
    if printed is not None and (own.value is None or not scope.rules.setting("prefer_computed")):
        return _at_quality(figure(label, printed), location, level, scope)
    # A leaf, since the full tree would double with each level of forces that do.
    return own if own.value is None else Calculation(figure(label, own.value), own.basis)


def _at_quality(
    printed: Term, location: EditLocation, level: Quality | None, scope: Scope
) -> Calculation:
    """A force's printed TV at another Quality. Only the share that takes the Quality is scaled."""
    record = location.record(scope)
    own = record.choice("quality", LEVELS)
    if level and own is None and "quality" in record:
        return Calculation(None, "unknown", (MissingFigure("quality", record.id),))
    new, old = level or USUAL, own or USUAL
    share = 0 if new == old else scope.once(_quality_share, location, own)
    if share is None:
        missing = scope.once(_roster, location, own).calculation.missing
        each_unit = MissingFigure.described(f"the TV of each unit in {record.id}")
        return Calculation(None, "unknown", missing or (each_unit,))
    if share == 0:
        return Calculation(printed, "printed")
    factor = fielding.ratio(quality_term(new, scope), quality_term(old, scope))
    if share < 1:
        moved = product("what takes the Quality", figure("its share", share), factor)
        factor = total("mean multiplier", (moved, figure("the rest", 1 - share)), "assumed")
    return Calculation(fielding.rounded(record.name, printed, [factor]), "printed")


def _quality_share(scope: Scope, location: EditLocation, level: Quality | None) -> Exact | None:
    """The share of a force's TV that takes the force's Quality. None if that needs a `?`."""
    record, roster = location.record(scope), scope.once(_roster, location, level)
    shares: list[Exact | None] = []
    for number, (given, line) in enumerate(zip(record.entries("units"), roster.units, strict=True)):
        card = scope.record((line.kind, line.id)) if line.kind and line.id else ()
        follows = "quality" not in given and "quality" not in card
        if follows and number in roster.inner:
            shares.append(scope.once(_quality_share, roster.locations[number], line.quality))
        elif (by := line.transport) and by.each and line.each:
            riding = Fraction(by.count * by.each, line.each)
            shares.append(follows * (1 - riding) + ("quality" not in given["transport"]) * riding)
        else:
            shares.append(int(follows))
    shares += [0] * len(roster.support)
    if len(set(shares)) < 2 and None not in shares:
        return shares[0] if shares else 1
    force_tv = roster.calculation.value
    if force_tv is None or None in shares:
        return None
    totals = zip((line.total or 0 for line, _ in roster.lines_at), shares, strict=True)
    return Fraction(sum(tv * (share or 0) for tv, share in totals), force_tv or 1)


def _sum(lines: list[Fielded | Purchase], quality_is_unknown: bool) -> Calculation:
    missing = [line.calculation.missing for line in lines if line.calculation.missing]
    if len(missing) == 1 and not quality_is_unknown:
        # Shared, and not copied: this may be a large force that many others have too.
        return Calculation(None, "unknown", missing[0])
    need = MissingFigures()
    need.lacks(*(["quality"] if quality_is_unknown else []))
    terms: list[Term] = []
    for line in lines:
        need.lacks(*line.calculation.missing)
        if one := line.calculation.ledger:
            terms.append(scaled(f"{line.count} × {line.name}", one, figure("count", line.count)))
    return need.settle(breakdown("Threat Value", terms), weakest(line.basis for line in lines))
