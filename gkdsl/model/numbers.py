"""Exact numbers: how they are rounded and shown, and the units that they can be written in."""

from collections.abc import Sequence
from fractions import Fraction

Exact = int | Fraction
_MILE = Fraction("1.609344")


def exact(value: Exact | str) -> Exact:
    """The value as an int if it is whole, since ints are faster and validate as integers."""
    fraction = Fraction(value)
    return fraction.numerator if fraction.denominator == 1 else fraction


def whole_number(text: str, least: int, most: int) -> int:
    """A count as it was typed. Raises ValueError with what was expected."""
    if not (text.isascii() and text.isdigit() and len(text) < 10 and least <= int(text) <= most):
        raise ValueError(f"expected a whole number from {least} to {most}")
    return int(text)


def ratio(numerator: int, denominator: int) -> Exact:
    """An exact quotient."""
    return Fraction(numerator, denominator) if numerator % denominator else numerator // denominator


def round_half_up(value: Exact, times: int = 1) -> int:
    """Rounds `value × times` to the nearest whole number, a half going up."""
    numerator, denominator = value.as_integer_ratio()
    return (2 * times * numerator + denominator) // (2 * denominator)


def known_sum(figures: Sequence[int | None]) -> int | None:
    """The sum, or None if any figure is unknown. A `?` is never taken for 0."""
    return None if None in figures else sum(filter(None, figures))


def decimal(value: Exact, places: int = 2) -> str:
    """The value to at most so many places, with no trailing zeros."""
    if isinstance(value, int):
        return str(value)
    scaled = round_half_up(value, scale := 10**places)
    units, fraction = divmod(abs(scaled), scale)
    text = f"{units}.{str(fraction).zfill(places).rstrip('0')}" if fraction else str(units)
    return f"-{text}" if scaled < 0 else text


def signed(value: Exact) -> str:
    return f"+{decimal(value)}" if value > 0 else decimal(value)


def json_number(value: Exact) -> int | float:
    """The value for JSON. Past 2**53 a float holds no fraction, and in the end overflows."""
    return int(value) if value == int(value) or not -(2**53) < value < 2**53 else float(value)


def percent(chance: Exact | float) -> str:
    """A chance as a percentage. Only what is impossible or certain shows as 0% or 100%."""
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    return f"{min(max(round_half_up(Fraction(chance) * 1000), 1), 999) / 10:.1f}%"


# What each unit measures, and its size.
UNITS: dict[str, tuple[str, Exact]] = {
    "km": ("length", 1000),
    "m": ("length", 1),
    "mi": ("length", _MILE * 1000),
    "t": ("mass", 1000),
    "kg": ("mass", 1),
    "lb": ("mass", Fraction("0.45359237")),
    "kph": ("speed", 1),
    "km/h": ("speed", 1),
    "mph": ("speed", _MILE),
    "m/s": ("velocity", 1),
    "ft/s": ("velocity", Fraction("0.3048")),
    "cm": ("short length", 10),
    "mm": ("short length", 1),
    "in": ("short length", Fraction("25.4")),
}
_WORDS = {
    "km": "kms kilometers kilometres kilometer kilometre",
    "m": "meters metres meter metre",
    "mi": "miles mile",
    "t": "tonnes tonne tons ton",
    "kg": "kgs kilos kilograms kilogram",
    "lb": "lbs pounds",
    "kph": "kmh kmph km/hr",
    "mph": "mi/h",
    "m/s": "m/sec",
    "ft/s": "fps ft/sec",
    "in": "inches inch ins",
    "cm": "centimeters centimetres",
    "mm": "millimeters millimetres",
}
SPELT_OUT = {word: unit for unit, words in _WORDS.items() for word in words.split()}


def compatible_units(unit: str) -> list[str]:
    """The units that measure the same thing as this one."""
    return [name for name in UNITS if unit in UNITS and UNITS[name][0] == UNITS[unit][0]]


def converted(value: Exact, unit: str, to: str) -> Exact:
    return exact(Fraction(value * UNITS[unit][1], UNITS[to][1]))
