"""Fire arcs and sides of a vehicle, and how often each range and direction occurs in a fight."""

from fractions import Fraction

from gkdsl.model.numbers import Exact
from gkdsl.rules.rulebook import Rulebook

# For an enemy in each direction: the arcs that bear on him, and the side that he hits.
BEARING_ARCS = {
    "ahead": ("T", "F", "FF"),
    "beside": ("T", "F"),
    "flank": ("T", "Rr"),
    "rear": ("T", "Rr"),
}
SIDE_HIT = {"ahead": "front", "beside": "front", "flank": "flank", "rear": "rear"}
# The arcs of a perk that cover each side. A flank is covered only as far as both flanks are.
ARCS_BY_SIDE: dict[str, list[tuple[str, ...]]] = {
    "front": [("F", "FF", "T")],
    "rear": [("Rr", "T")],
    "flank": [("L", "T"), ("Rt", "T")],
}


def shares(rules: Rulebook, group: str) -> dict[str, Exact]:
    weights = rules.coefficients(group)
    total = sum(weight.value for weight in weights.values())
    return {name: Fraction(weight.value, total) for name, weight in weights.items()}
