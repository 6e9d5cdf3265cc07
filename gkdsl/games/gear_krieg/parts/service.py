"""Who may buy a thing and from when, and what it costs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from gkdsl.games.gear_krieg.parts.printed_tv import Alike, as_printed, is_stated, same_priced_fields
from gkdsl.games.interface import Scope
from gkdsl.games.units import covering_nations, unit_fields
from gkdsl.model.cost import Calculation, Cost, MissingFigure
from gkdsl.model.hints import LazyHint, did_you_mean
from gkdsl.model.ledger import Mark
from gkdsl.model.record import Parts, Record
from gkdsl.model.span import Span
from gkdsl.model.unit import PrintedCost, Unit
from gkdsl.model.wording import listed


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class InService(Unit):
    nation: tuple[str | None, ...]
    nation_years: Mapping[str, int | None]
    year: int | None

    @property
    def nations(self) -> tuple[str, ...]:
        return tuple(filter(None, self.nation))

    @property
    def first_year(self) -> int | None:
        return self.year or min(filter(None, self.nation_years.values()), default=None)

    @property
    def years(self) -> set[int]:
        return set(filter(None, [self.year, *self.nation_years.values()]))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Costed(InService):
    tv: Cost
    erratum: str | None
    image: str | None

    @property
    def cost(self) -> Cost:
        return self.tv

    @property
    def printed(self) -> PrintedCost:
        return PrintedCost(self.record.at("printed_tv"), self.erratum, self.record.at("erratum"))


@dataclass(frozen=True, slots=True)
class Availability:
    """A campaign year's pair of figures, as printed: the book does not say which is which."""

    year: int
    first: int | None
    second: int | None
    status: str
    doubtful: bool


def service_fields(record: Record, **renamed: str) -> dict[str, Any]:
    nations = record.entries("nation")
    return {
        **unit_fields(record, **renamed),
        "nation": tuple(entry["id"] for entry in nations),
        "nation_years": {n["id"]: n["year"] for n in nations if n["id"] and "year" in n},
        "year": record.integer("year"),
    }


def costed_fields(
    record: Record, calculation: Calculation, scope: Scope, alike: Alike = same_priced_fields
) -> dict[str, Any]:
    calculation = as_printed(record, calculation, scope, alike)
    prefer_computed = bool(scope.rules.setting("prefer_computed"))
    cost = Cost.of(calculation, record.integer("printed_tv"), prefer_computed)
    if (cost.basis == "printed" or cost.printed is not None) and is_stated(record, scope):
        cost = replace(cost, stated=True)
    return {
        **service_fields(record, printed_tv="tv.printed", tv="tv.value"),
        "tv": cost,
        "erratum": record.text("erratum"),
        "image": record.values.get("image"),
    }


def price_mark(record: Record) -> Mark:
    """How a ledger marks a record's price: as a rule only while it is the book's own."""
    return "rule" if record.text("origin") == "published" and not record.amended else "assumed"


def unknown_in(unit: Unit, *fields: str) -> list[MissingFigure]:
    """The `?`s in some of a part's fields, as the unit that has the part lacks them."""
    if not unit.unknown:
        return []
    paths = (path for path in unit.record.unknown() if path.split(".")[0].split("[")[0] in fields)
    return [MissingFigure(path, unit.id, unit.kind) for path in paths]


def availability(record: Record, scope: Scope) -> tuple[Availability, ...]:
    if not (name := record.text("availability")):
        return ()
    by_name = scope.once(_availability_by_name)
    if name not in by_name:
        message = f'The availability table has no "{name}".'
        hint = LazyHint(
            lambda: did_you_mean(name, by_name, "If the table does not list it, leave it out.")
        )
        scope.problems.error("unknown-id", message, record.at("availability"), hint)
    return tuple(by_name.get(name, ()))


def _availability_by_name(scope: Scope) -> dict[str, list[Availability]]:
    found = defaultdict(list)
    for row in scope.rules.table("availability").rows:
        figures = row["year"], row["first"], row["second"], row["status"], bool(row["doubtful"])
        found[row["name"]].append(Availability(*figures))
    return dict(found)


def available(table: Sequence[Availability], year: int) -> bool | None:
    """Whether the table has it in service that year, or None if it does not say.

    With no row for the year, it stays in service, and is not before it is first listed.
    """
    rows = sorted(table, key=lambda row: row.year)
    known = {row.year: row.status == "available" for row in rows if row.status != "unreadable"}
    if year in known:
        return known[year]
    before = [listed for when, listed in known.items() if when < year]
    after = [listed for when, listed in known.items() if when > year]
    if before and before[-1]:
        return True
    return False if after and not after[0] else None


class Buyer(NamedTuple):
    """Whose a unit or a force is, and when."""

    nations: tuple[tuple[str, int | None], ...]  # each with its year
    year: int | None

    @classmethod
    def of(cls, record: Record) -> "Buyer":
        year, nations = record.integer("year"), record.entries("nation")
        return cls(tuple((n["id"], n.get("year", year)) for n in nations if n["id"]), year)


def check_service(
    thing: Record, user: Record | Buyer, at: Span, scope: Scope, name: str = ""
) -> bool:
    """Warns if `user` has something that is outside its nation or its year. True if all is well."""
    if "nation" not in thing.values and "year" not in thing.values:
        return True
    nations, year = thing.entries("nation"), thing.integer("year")
    return check_access(name or thing.name, nations, year, user, at, scope)


def check_availability(
    name: str, table: Sequence[Availability], buyer: Buyer, at: Span, scope: Scope
) -> bool:
    years = [year for _, year in buyer.nations] or [buyer.year]
    if not table or not all(year and available(table, year) is False for year in years):
        return True
    message = f"{name} is not in service in {years[0]}, according to the availability table."
    listed_in = [str(row.year) for row in table if row.status == "available"]
    hint = f"The table has it in {listed(listed_in)}." if listed_in else ""
    scope.problems.warn("wrong-year", message, at, hint)
    return False


def check_access(
    name: str,
    nations: Sequence[Parts],
    since: int | None,
    user: Record | Buyer,
    at: Span,
    scope: Scope,
) -> bool:
    if not nations and since is None:
        return True
    users, usual = user if isinstance(user, Buyer) else Buyer.of(user)
    first_years = {entry["id"]: entry.get("year", since) for entry in nations}
    years = [(since, year) for _, year in users]
    if users and first_years and None not in first_years:
        years = [
            (first_years[side], year)
            for id_, year in users
            for side in covering_nations(id_, first_years, scope)[:1]
        ]
        if not years:
            has, wants = (
                listed([scope.record(("nation", id_)).name for id_ in ids], joint)
                for ids, joint in ((first_years, "and"), (dict(users), "or"))
            )
            scope.problems.warn("wrong-nation", f"{name} is for {has}, not {wants}.", at)
            return False
    elif not users:
        first = since if None in first_years.values() else min(first_years.values(), default=since)
        years = [(first, usual)]
    if all(first and year and year < first for first, year in years):
        first, year = years[0]
        message = f"{name} is not in service until {first}, and the year here is {year}."
        scope.problems.warn("wrong-year", message, at)
        return False
    return True
