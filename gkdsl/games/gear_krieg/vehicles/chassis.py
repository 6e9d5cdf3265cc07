"""The figures that follow from a vehicle's own: Size, Actions, armor thresholds and MP."""

from dataclasses import dataclass
from fractions import Fraction

from gkdsl.games.interface import Scope
from gkdsl.model.diagnostic import Mend, advice
from gkdsl.model.measures import converted
from gkdsl.model.numbers import Exact, decimal, nearest
from gkdsl.model.record import Record


@dataclass(frozen=True, slots=True)
class Armor:
    light: int | None
    heavy: int | None
    overkill: int | None


@dataclass(frozen=True, slots=True)
class Speed:
    combat: int | None
    top: int | None


def kph_per_mp(scope: Scope) -> Exact:
    found: Exact = scope.rules.table("play_scales").cell("kph_per_mp", scale="tactical")
    return max(found, 1)


def movement_points(speed: Exact, unit: str, scope: Scope) -> int:
    return nearest(Fraction(converted(speed, unit, "kph"), kph_per_mp(scope)))


def size_of(record: Record, scope: Scope) -> tuple[int | None, bool]:
    """The Size, and whether it is assumed."""
    size, mass = record.whole("size"), record.number("mass")
    if mass is None:
        return size, False
    row = scope.rules.table("size_to_mass").lookup(mass)
    from_mass = row["size"] if row else _size_past_the_chart(mass, scope)
    if size is None:
        return from_mass, row is None
    if size != from_mass:
        message = f"A mass of {decimal(mass)} t is Size {from_mass}, but Size {size} is given."
        scope.problems.warn("size-and-mass", message, record.at("size"), "The given Size stands.")
    return size, False


def _size_past_the_chart(tonnes: Exact, scope: Scope) -> int:
    rules = scope.rules.coefficients("vehicles")
    size = int(rules["least_size_past_chart"].value)
    above, below = rules["size_divisor"].value.as_integer_ratio()
    # Cubing the halfway point keeps the cube root exact.
    most = tonnes * 1000 * (2 * below) ** 3
    while ((2 * size + 1) * above) ** 3 <= most:
        size += 1
    return size


def actions_of(record: Record) -> int | None:
    """1 for a crew of up to 3, and 1 more each time it doubles. Both the book's examples agree."""
    crew = record.whole("crew")
    if "actions" in record or crew is None:
        return record.whole("actions")
    inefficient = "inefficient_controls" in [flaw["id"] for flaw in record.entries("flaws")]
    return max(1, crew.bit_length() - 1 - inefficient)


def armor_of(record: Record, scope: Scope) -> Armor | None:
    given = record.figures("armor")
    if given is None:
        return None
    light = given["light"]
    if "heavy" not in given:
        return None if light is None else Armor(light, 2 * light, 3 * light)
    figures = (light, given["heavy"], given["overkill"])
    bases = [Fraction(figure, times) for times, figure in enumerate(figures, 1) if figure]
    if len(set(bases)) > 1 or any(base.denominator > 1 for base in bases):
        base = max(bases, key=bases.count)
        message = "Armor thresholds are 1, 2 and 3 times the base armor, and these are not."
        hint = "Armor is the card's figure, such as `12/24/36`, and not millimetres of plate."
        # Only two figures that agree show which is the slip.
        if bases.count(base) > 1 and base.denominator == 1:
            hint = f"The others are those of `{base}/{2 * base}/{3 * base}`. Fix the odd one, or"
            hint += " give just the first figure and leave the other two out."
            hint = advice(hint, Mend(f"{base}/{2 * base}/{3 * base}", "/".join(map(str, figures))))
        scope.problems.error("armor-thresholds", message, record.at("armor"), hint)
    return Armor(*figures)


def speed_of(record: Record, mode: str, scope: Scope) -> Speed | None:
    given = record.parts(mode)
    if given is None:
        return None
    if "kph" in given:
        if given["kph"] is None:
            return None
        top = movement_points(given["kph"], "kph", scope)
        return Speed((top + 1) // 2, top)
    combat, top = given["combat"], given["top"]
    if combat is not None and top is not None and combat > top:
        message = f"Combat speed ({combat}) cannot be above Top speed ({top})."
        swap = Mend(f"{top}/{combat}", f"{combat}/{top}")
        hint = advice(f"Combat comes first. Did you mean `{swap.text}`?", swap)
        scope.problems.error("combat-above-top", message, record.at(mode), hint)
    return Speed(combat, top)
