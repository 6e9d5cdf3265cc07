"""What is wrong with one line of a force: its options, its seats, its `?`s and its service."""

from gkdsl.games.gear_krieg.forces import fielding
from gkdsl.games.gear_krieg.forces.fielding import DRUGS, Fielded, ap_lines, mounted_weapons
from gkdsl.games.gear_krieg.forces.support import Purchase
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts import service
from gkdsl.games.gear_krieg.parts.service import Buyer, Costed, check_service, unknown_in
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import MissingFigure
from gkdsl.model.hints import Hint, source_advice
from gkdsl.model.missing import in_one_line
from gkdsl.model.record import Parts
from gkdsl.model.span import Span
from gkdsl.model.wording import choices, counted

_SEATS = "passenger_seating"
# A vehicle cannot be played without these. It can without its year, its range or a perk.
_PLAYED = ("size", "mass", "crew", "maneuver", "fire_control", "armor", "walk", "ground", "weapons")


def check_force_line(given: Parts, at: Span, scope: Scope) -> None:
    takes = ("id", "kind", "count", *fielding.options_for("units", "force"))
    if wrong := [name for name in given if name not in takes]:
        message = f"A force inside a force takes only `name` and `quality`, not {choices(wrong)}."
        change = source_advice(f"A `change` reaches those with `in: {given['id']}`.")
        hint = "Put it on a unit's line.", change
        scope.problems.error("bad-option", message, at, hint)


def check_line(line: Fielded, card: Costed, at: Span, scope: Scope) -> None:
    if line.hero and isinstance(card, Hero):
        hint = "Give each hero a line of his own."
        scope.problems.error("bad-option", "A hero cannot have a `hero`.", at, hint)
    if line.transport and isinstance(card, Vehicle):
        hint = "Put it on the line of the squad, the hero or the gun that rides."
        scope.problems.error("bad-option", "A vehicle cannot have a `transport`.", at, hint)
    elif line.transport and isinstance(carrier := line.parts[-1].unit, Vehicle):
        _check_seats(line, carrier, line.transport.count, at, scope)
    for part in line.parts or (line,):
        if not (unit := part.unit) or unit.record.faulty:
            continue
        if isinstance(unit, Hero) and part.each == 0:
            message = f"{unit.name} costs nothing on foot, since he has no gear with a price."
            scope.problems.warn("unarmed", message, at, "Give him a weapon in `gear`.")
        if part.ap and not any(found.weapon for found in ap_lines(unit)):
            hint = "A vehicle or a towed gun can buy it if its weapon has an `ap_damage`."
            message = f"{unit.name} has no AP ammunition to buy."
            scope.problems.error("bad-option", message, at, hint)
        if isinstance(unit, Vehicle) and (missing := scope.once(_missing_figures, unit.id)):
            _warn_unplayable(unit, missing, at, scope)


def _check_seats(line: Fielded, carrier: Vehicle, count: int, at: Span, scope: Scope) -> None:
    """Warns if a transport has too few seats. A towed gun's crew needs them (assumed)."""
    unit, seats = line.unit, _seats(carrier)
    men = unit.men if isinstance(unit, Squad) else 1
    if isinstance(unit, Gun):
        men = int(scope.rules.coefficients("combat")["gun_crew"].value)
    if men is None or seats is None or (men := men + bool(line.hero)) <= seats * count:
        return
    who = f"{line.name}{' with its hero' if line.hero else ''} needs {counted(men, 'seat')}"
    has = f"{count} × {carrier.name} have" if count > 1 else f"{carrier.name} has"
    hint = source_advice(
        f"A vehicle has seats with the perk `{_SEATS}({men})`.",
        on_a_form=f"A vehicle has seats with the perk `{_SEATS}`.",
    )
    if seats:
        needed = -(-men // seats)
        hint = source_advice(
            f"Choose a larger vehicle, or write `transport: {needed} x {carrier.id}`.",
            on_a_form=f"Choose a larger vehicle, or use {needed} of them.",
        )
    scope.problems.warn("too-few-seats", f"{who}, and {has} {seats * count or 'none'}.", at, hint)


def _seats(carrier: Vehicle) -> int | None:
    """A vehicle's seats, or None if a `?` may be hiding them."""
    seats = 0
    for perk in carrier.perks:
        if perk.rule == _SEATS or "seats" in perk.arguments:
            if not isinstance(each := perk.arguments.get("seats"), int):
                return None
            seats += each * perk.count
    return seats or (None if any(perk.id is None for perk in carrier.perks) else 0)


def _missing_figures(scope: Scope, id_: str) -> str:
    unit = scope.unit(("vehicle", id_), Vehicle)
    missing = [MissingFigure(figure.path) for figure in unknown_in(unit, *_PLAYED)]
    for line in mounted_weapons(unit):
        if line.weapon and not line.weapon.record.faulty:
            missing += unknown_in(line.weapon, "range", "accuracy", "damage")
    return in_one_line(missing, unit.record) if missing else ""


def _warn_unplayable(unit: Vehicle, missing: str, at: Span, scope: Scope) -> None:
    message = f"{unit.name} will print with blanks for {missing}."
    hint: Hint = source_advice(
        f"Give the figures in a variant that `extends {unit.id}`, or write them on the card.",
        on_a_form="Give the figures in a variant of it, or write them on the card.",
    )
    if completed := scope.once(_completed).get(unit.id):
        message += f" Its completed version is {choices(completed)}."
        hint = "Use that one instead."
    scope.problems.warn("incomplete-unit", message, at, hint)


def _completed(scope: Scope) -> dict[str, list[str]]:
    """The vehicles that complete each damaged card. It reads them all, so call it only to warn."""
    found: dict[str, list[str]] = {}
    with scope.problems.searching():
        for id_ in scope.ids("vehicle"):
            if damaged := scope.record(("vehicle", id_)).text("completes"):
                found.setdefault(damaged, []).append(id_)
    return found


def check_in_service(line: Fielded | Purchase, buyer: Buyer, at: Span, scope: Scope) -> None:
    """Checks a line against the nation and the year of a force that has it, at any depth."""
    if isinstance(line, Purchase):
        for thing in filter(None, (line.unit, *line.extras)):
            check_service(thing.record, buyer, at, scope)
        return
    if line.id and line.kind == "force":
        check_service(scope.record(("force", line.id)), buyer, at, scope)
    if line.hero and isinstance(line.unit, Vehicle):
        check_service(scope.record(("hero", line.hero)), buyer, at, scope)
    if line.combat_drugs:
        check_service(scope.record(DRUGS), buyer, at, scope)
    usual = int(scope.rules.coefficients("ap_ammunition")["year"].value)
    for part in line.parts or (line,):
        if not (unit := part.unit):
            continue
        check_unit_in_service(unit, buyer, at, scope, has_drugs=bool(part.combat_drugs))
        for weapon in filter(None, (found.weapon for found in ap_lines(unit) if part.ap)):
            name, nations = f"AP for the {weapon.name}", weapon.record.entries("ap_nation")
            service.check_access(name, nations, weapon.ap_year or usual, buyer, at, scope)


def check_unit_in_service(
    unit: Costed, buyer: Buyer, at: Span, scope: Scope, has_drugs: bool = False
) -> None:
    table = unit.availability if isinstance(unit, (Vehicle, Gun)) else ()
    # If the unit itself is out of place, so is its gear, and one warning is enough.
    is_in_service = check_service(unit.record, buyer, at, scope)
    if is_in_service and service.check_availability(unit.name, table, buyer, at, scope):
        weapons = (line.weapon for line in mounted_weapons(unit) if line.weapon)
        for gear in dict.fromkeys(one.record for one in (*weapons, *fielding.carried_gear(unit))):
            if gear.key != DRUGS or not has_drugs:
                check_service(gear, buyer, at, scope, f"The {gear.name} of {unit.name}")
