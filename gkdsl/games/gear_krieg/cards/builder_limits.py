"""A force's limits, as an army builder checks them. `forces/limits.py` checks a force's own."""

from contextlib import suppress

from gkdsl.games.gear_krieg.forces.force import Force
from gkdsl.games.gear_krieg.forces.limits import CAMPAIGN, limit_of
from gkdsl.games.interface import Scope
from gkdsl.model.army_list import EXTRA, Choice, Group, Limit, Listing, Pick
from gkdsl.model.diagnostic import Refusal
from gkdsl.model.shape import QuantityShape
from gkdsl.schema import shapes

# Limits count tags of their own. BlueScribe counts a force as one of each of its categories.
HERO, _VEHICLE, _SQUAD = "Hero", "Vehicle", "Squad"
_OTHERS, _ARTILLERY, _CALLED = "Troops", "Artillery", "Artillery and air support"
# Each kind's own category, and then its tags.
CATEGORIES = {
    "vehicle": ("Vehicles", _VEHICLE, _OTHERS),
    "gun": ("Guns", _OTHERS),
    "squad": ("Infantry", _SQUAD, _OTHERS),
    "hero": ("Heroes", HERO),
    "battery": ("Support", _ARTILLERY, _CALLED),
    "aircraft": ("Support", _CALLED),
    "minefield": ("Support",),
    "obstacle": ("Support",),
}
_IN_A_CAMPAIGN = (EXTRA, "campaign_limits")
_POINTS = "support_points"


def _points() -> range:
    shape = shapes.kind("gear_krieg", "force").fields[_POINTS]
    assert isinstance(shape, QuantityShape) and shape.most
    return range(int(shape.most) + 1)


def settings() -> Listing:
    points = [Choice(str(number), f"Support points: {number}", 0) for number in _points()]
    return Listing(
        "Scenario",
        0,
        groups=[Group(_POINTS, "Support allowance", points)],
        extras=[Choice(_IN_A_CAMPAIGN[1], "Campaign limits", 0)],
    )


def settings_of(force: Force) -> list[Pick]:
    points = [] if force.support_points is None else [(_POINTS, str(force.support_points))]
    return points + [_IN_A_CAMPAIGN] * force.campaign_limits


def limits(scope: Scope) -> list[Limit]:
    heroes = scope.rules.coefficients("heroes")
    found = [
        Limit("heroes", HERO, 1, per=(heroes["units_per_hero"].value, _OTHERS), spared=1),
        Limit("hero share", HERO, heroes["share"].value * 100, is_share=True, spared=1),
    ]
    # A project's own table may lack a figure, which matters only to a force that needs it.
    with suppress(Refusal):
        found.append(Limit("artillery", _ARTILLERY, limit_of("artillery_cap", scope), True))
    with suppress(Refusal):
        each = limit_of("support_allowance", scope)
        found += [
            Limit(f"support {n}", _CALLED, n * each, True, switch=(_POINTS, str(n)))
            for n in _points()
        ]
    for rule, category, is_share, per in (
        ("hero_cap", HERO, False, None),
        ("support_cap", _CALLED, True, None),
        ("infantry_ratio", _VEHICLE, False, (1, _SQUAD)),
    ):
        with suppress(Refusal):
            most = limit_of(rule, scope, CAMPAIGN)
            found.append(Limit(rule, category, most, is_share, per, switch=_IN_A_CAMPAIGN))
    return found
