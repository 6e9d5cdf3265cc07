"""The units that a figure can be written in."""

from fractions import Fraction

from gkdsl.model.numbers import Exact, exact

_MILE = Fraction("1.609344")
# What each measures, and its size.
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
    "cm": ("table", 10),
    "mm": ("table", 1),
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
    "cm": "centimeters centimetres",
    "mm": "millimeters millimetres",
}
SPELT_OUT = {word: unit for unit, words in _WORDS.items() for word in words.split()}


def alike(unit: str) -> list[str]:
    """Those that measure the same thing."""
    return [name for name in UNITS if unit in UNITS and UNITS[name][0] == UNITS[unit][0]]


def converted(value: Exact, unit: str, to: str) -> Exact:
    return exact(Fraction(value * UNITS[unit][1], UNITS[to][1]))
