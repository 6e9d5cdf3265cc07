"""Figures that are legal, and far more likely a slip than a design: kilograms as tonnes."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from gkdsl.games.gear_krieg.vehicles.design import Design
from gkdsl.games.gear_krieg.vehicles.fights import FACES
from gkdsl.games.interface import Scope
from gkdsl.model.measures import converted
from gkdsl.model.numbers import Exact, decimal, signed
from gkdsl.model.record import Record

Bounds = Mapping[str, Exact]
# A field, what it says, and what may have been meant.
Doubt = tuple[str, str, str]

_SILENCE = "If it is right, widen `plausible` in gkdsl.yaml."


def check_plausibility(
    record: Record, design: Design, size: int | None, estimate: int | None, scope: Scope
) -> None:
    bounds = scope.once(_bounds)
    for name, what, hint in _doubts(record, design, size, estimate, bounds):
        if name not in record.faulty:
            message = f"{what} is not plausible for a vehicle."
            scope.problems.warn("implausible", message, record.at(name), f"{hint} {_SILENCE}")


def _bounds(scope: Scope) -> Bounds:
    return {name: found.value for name, found in scope.rules.coefficients("plausible").items()}


def _doubts(
    record: Record, design: Design, size: int | None, estimate: int | None, most: Bounds
) -> Iterator[Doubt]:
    values = record.values
    if (mass := values.get("mass")) and not most["least_mass"] <= mass <= most["mass"]:
        said, unit = (mass, "t") if mass > most["mass"] else (mass * 1000, "kg")
        other = {"t": "kg", "kg": "t"}[unit]
        if record.at("mass").text.endswith("lb"):
            said, unit = converted(mass, "t", "lb"), "lb"
        figure = decimal(said, 3)
        hint = f"Which unit is meant? If it is {other}, write `{figure}{other}`."
        yield "mass", f"A mass of {figure} {unit}", hint
        size = None
    elif values.get("size") and size and size > most["size"]:
        yield "size", f"Size {size}", "Size is not a mass. To give that, write `mass`."
    scale = min(size or most["size"], max(most["size"], 1))
    sized = f" at Size {size}" if size else ""
    if (crew := values.get("crew")) and crew > most["crew_per_size"] * scale:
        yield "crew", f"A crew of {crew}{sized}", "Passengers are a perk, and not crew."
    if (actions := values.get("actions")) and actions > most["actions"]:
        yield "actions", f"A figure of {actions} Actions", "Leave it out, and the crew decides."
    armor = design.armor and design.armor.light
    if armor and armor > most["armor_per_size"] * scale and not _has_a_fault(design):
        hint = "It is the card's figure, and not millimetres of plate."
        yield "armor", f"Armor {armor}{sized}", hint
    added = max(map(design.reinforcement, FACES)) if design.perks else 0
    if armor and added > Fraction(armor, 2) + most["reinforcement"]:
        hint = "No hit wears it away, so it is worth more than its price. Raise `armor` instead."
        yield "perks", f"Reinforced Armor of {added} on a base of {armor}", hint
    for name, speed in (("walk", design.walk), ("ground", design.ground)):
        if speed and speed.top and speed.top > most["top_speed"]:
            hint = "It is in Movement Points. A real top speed takes its unit, as in `40kph`."
            yield name, f"A Top speed of {speed.top} MP", hint
    for name, modifier in (("maneuver", design.maneuver), ("fire_control", design.fire_control)):
        if modifier and modifier > most["modifier"]:
            what = f"{name.replace('_', ' ').title()} {signed(modifier)}"
            yield name, what, "Has it lost a minus sign?"
    if design.fire_control and design.fire_control < most["least_fire_control"]:
        yield "fire_control", f"Fire Control {design.fire_control}", "It could hardly ever hit."
    reach = design.deployment
    if reach and not most["least_deployment"] <= reach <= most["deployment"]:
        yield "deployment", f"A Deployment Range of {decimal(reach, 3)} km", "Check its unit."
    for name, signal in (("sensors", design.sensors), ("comms", design.comms)):
        if signal and signal.km and signal.km > most["signal"]:
            yield name, f"A {name} range of {decimal(signal.km)} km", "Check its unit."
    if (year := values.get("year")) and not most["first_year"] <= year <= most["last_year"]:
        yield "year", f"The year {year}", "It is when it enters service."
    for line in design.weapons:
        if line.damage and line.damage > most["damage"]:
            yield "weapons", f"A weapon of damage x{line.damage}", "Damage is not a calibre."
    if (printed := values.get("printed_tv")) and printed > most["tv"] + (estimate or 0) * 2:
        yield "printed_tv", f"A Threat Value of {printed}", "It is in points, and not money."


def _has_a_fault(design: Design) -> bool:
    """Thresholds that do not agree have had their error."""
    armor = design.armor
    return bool(armor and armor.light and armor.heavy not in (None, 2 * armor.light))
