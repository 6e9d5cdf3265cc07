"""The vehicle estimate. The publisher's formula is not known: docs/costs.md says what this is.

It is a pure function of a design and some coefficients, and each term keeps those that it used.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gkdsl.games.gear_krieg.parts.mounts import PINTLE, FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.parts.service import unknown_in
from gkdsl.games.gear_krieg.parts.weapons import RatedTrait, Weapon, has, rating
from gkdsl.games.gear_krieg.vehicles.chassis import kph_per_mp
from gkdsl.games.gear_krieg.vehicles.design import Design
from gkdsl.games.interface import Scope
from gkdsl.model.cost import Calculation, MissingFigures
from gkdsl.model.frozen import Frozen
from gkdsl.model.ledger import (
    Coefficient,
    Term,
    at_least,
    breakdown,
    constant,
    figure,
    product,
    quotient,
    round_down,
    total,
)
from gkdsl.model.numbers import Exact, decimal, signed

_POWERS = "¹²³⁴"
_UNPRICED_BANDS = ("range.medium", "range.long", "range.extreme")


class Coefficients(Frozen):
    general: Mapping[str, Coefficient]
    curves: Mapping[str, Mapping[str, Coefficient]]
    kph_per_mp: Exact
    shots: "WeakKeyDictionary[Weapon, _Shot]"  # remembered terms


def coefficients_in_force(scope: Scope) -> Coefficients:
    group = scope.rules.coefficients
    curves = {name: group(name) for name in ("handling", "targeting")}
    return Coefficients(
        general=group("vehicle_estimate"),
        curves=curves,
        kph_per_mp=kph_per_mp(scope),
        shots=WeakKeyDictionary(),
    )


class Estimate(NamedTuple):
    calculation: Calculation
    scores: tuple[Term, Term, Term]  # offense, defense and misc


class _Shot(NamedTuple):
    """The terms of one weapon that every vehicle with it shares."""

    core: Term
    with_burst: Term
    factors: tuple[Term, ...]
    is_thrown: bool
    missing: tuple[str, ...]


def estimate(design: Design, c: Coefficients) -> Estimate:
    need = MissingFigures()
    need.lacks(*design.unknown)
    scores = _offense(design, c, need), _defense(design, c), _misc(design, c, need)
    mean = quotient("mean", breakdown("scores", scores), constant("divisor", c.general["divisor"]))
    tv = at_least(round_down("Threat Value", mean, "assumed"), 1, "assumed")
    if design.pintle_mounts:
        mounts = (_pintle(line, need) for line in design.pintle_mounts)
        tv = total("Threat Value", (tv._replace(label="vehicle"), *mounts))
    return Estimate(need.settle(tv, "estimate"), scores)


# Few vehicles differ in the terms that are remembered here, and fractions are slow.
@lru_cache(maxsize=256)
def _curve(group: str, label: str, modifier: int | None, c: Coefficients) -> Term:
    """`handling` or `targeting`: a penalty divides, and a bonus has its own figure."""
    rules, modifier = c.curves[group], modifier or 0
    label = f"{label} {signed(modifier)}"
    if modifier > 0:
        return constant(label, rules[f"plus_{modifier}"])
    base = rules["base"]
    return figure(label, Fraction(base.value, base.value - modifier), base)


@lru_cache(maxsize=1024)
def _power(name: str, value: Exact, unit: str, by: str, power: int, c: Coefficients) -> Term:
    divisor = c.general[by]
    label = f"{name} ({decimal(value)} {unit} ÷ {divisor}){_POWERS[power - 1]}"
    return figure(label, Fraction(value, divisor.value) ** power, divisor)


def _offense(design: Design, c: Coefficients, need: MissingFigures) -> Term:
    lines = [_line(line, line.weapon, c, need) for line in design.weapons if line.weapon]
    for found in design.ammo_bins:
        if found.weapon:
            shot = _shot(found.weapon, found.weapon.traits, c, need)
            rounds = _rounds(found.ammo or 0, shot, c)
            lines.append(product(f"{found.name} ammo bin", rounds, *shot.factors))
    fire_control = _curve("targeting", "fire control", design.fire_control, c)
    return product("offense", total("weapons", lines), fire_control)


def _line(line: WeaponLine, weapon: Weapon, c: Coefficients, need: MissingFigures) -> Term:
    shot = _shot(weapon, line.traits, c, need)
    rounds = _rounds(line.ammo or 0, shot, c)
    label = f"{line.count} × {line.name}" if line.count > 1 else str(line.name)
    if shot.is_thrown:
        return product(label, rounds, *shot.factors)
    guns = product("weapon", shot.with_burst, figure("count", line.count))
    both = total("weapon and ammunition", (guns, rounds)) if line.ammo else guns
    return product(label, both, *shot.factors)


def _rounds(rounds: int, shot: _Shot, c: Coefficients) -> Term:
    score = (shot.with_burst if shot.is_thrown else shot.core).value
    divisor = c.general["thrown_divisor" if shot.is_thrown else "ammo_divisor"]
    label = f"{rounds} rounds × {decimal(score)} ÷ {divisor}"
    return figure(
        label, Fraction(rounds * score, divisor.value), divisor, c.general["range_exponent"]
    )


def _shot(
    weapon: Weapon, traits: tuple[RatedTrait, ...], c: Coefficients, need: MissingFigures
) -> _Shot:
    if traits is not weapon.traits:
        shot = _work_out_shot(weapon, traits, c)
    else:
        shot = c.shots.get(weapon) or c.shots.setdefault(weapon, _work_out_shot(weapon, traits, c))
    need.lacks(*shot.missing)
    return shot


def _work_out_shot(weapon: Weapon, traits: tuple[RatedTrait, ...], c: Coefficients) -> _Shot:
    need = MissingFigures()
    if weapon.unknown:
        need.lacks(*unknown_in(weapon, "damage", "accuracy", "traits"))
        need.lacks(*(p for p in unknown_in(weapon, "range") if not p.startswith(_UNPRICED_BANDS)))
    factors = [_curve("handling", "accuracy", weapon.accuracy, c)]
    for rated in traits:
        if trait := rated.trait:
            need.lacks(*unknown_in(trait, "cost", "cost_per_rating"))
            cost = trait.cost_multiplier or 0
            if rated.rating and trait.cost_per_rating:
                cost += rated.rating * trait.cost_per_rating
            label = f"{trait.code}{rated.rating if rated.rated else ''}"
            factors.append(figure(label, cost, mark="assumed"))
    base = (weapon.range.short or 0) if weapon.range else 0
    both = _one_weapon(weapon.damage or 0, rating(traits, "ad"), rating(traits, "rof"), base, c)
    return _Shot(*both, tuple(factors), has(traits, "thrown"), need.missing)


@lru_cache(maxsize=1024)
def _one_weapon(full: int, lost: int, rof: int, base: int, c: Coefficients) -> tuple[Term, Term]:
    """Its core, and that with its burst."""
    exponent, half = c.general["range_exponent"], c.general["burst_divisor"]
    damage, shown = max(0, full - lost), f"({full} − AD {lost})" if lost else str(full)
    power = int(exponent.value)
    core = (
        figure(f"damage {shown}²", damage**2, mark="assumed"),
        figure(f"Base Range {base}{_POWERS[power - 1]}", base**power, exponent),
    )
    burst = figure("no burst", 1, mark="assumed")
    if rof:
        value = (Fraction(damage, half.value) + rof) ** 2
        burst = figure(f"burst ({damage} ÷ {half} + ROF {rof})²", value, half)
    return total("core", core), total("one weapon", (*core, burst))


def _defense(design: Design, c: Coefficients) -> Term:
    base = (design.armor.light or 0) if design.armor else 0
    terms = [figure(f"armor {base}²", base**2, mark="assumed")]
    modes = (("ground", design.ground), ("walk", design.walk))
    tops = [(mode, (speed.top or 0) * c.kph_per_mp) for mode, speed in modes if speed]
    for place, (mode, kph) in enumerate(sorted(tops, key=lambda pair: -pair[1])):
        divisor = "other_speed_divisor" if place else "top_speed_divisor"
        terms.append(_power(mode, kph, "kph", divisor, 3 - place, c))
    maneuver = _curve("handling", "maneuver", design.maneuver, c)
    return product("defense", total("armor and speed", terms), maneuver)


def _misc(design: Design, c: Coefficients, need: MissingFigures) -> Term:
    actions = design.actions or 0
    terms = [figure(f"actions {actions}³", actions**3, mark="assumed")]
    for name, km, power in (
        ("comms", design.comms and design.comms.km, 3),
        ("sensor", design.sensors and design.sensors.km, 3),
        ("deployment", design.deployment, 2),
    ):
        if km:
            terms.append(_power(name, km, "km", f"{name}_divisor", power, c))
    points = [
        _points(line, sign, need)
        for lines, sign in ((design.perks, 1), (design.flaws, -1))
        for line in lines
        if line.feature and (line.id != PINTLE or sign < 0)
    ]
    if points:
        net = total("perk points less flaw points", points)
        factor = figure("the same, without its sign", max(net.value, -net.value), mark="assumed")
        terms.append(product("perks and flaws", net, factor))
    weight = constant("weight", c.general["misc_weight"])
    return product("misc", at_least(total("crew, range and perks", terms), 0), weight)


def _points(line: FeatureLine, sign: int, need: MissingFigures) -> Term:
    feature = line.feature
    assert feature
    if feature.unknown:
        need.lacks(*unknown_in(feature, "points", "points_per_rating"))
    each = feature.points or 0
    if per_rating := feature.points_per_rating:
        each += per_rating * need(line.rating, f"rating of {feature.kind} {line.id}")
    label = f"{line.count} × {line.name}" if line.count > 1 else str(line.name)
    label += f" {line.rating}" if line.rating is not None else ""
    return figure(label, sign * line.count * each, mark="assumed")


def _pintle(line: WeaponLine, need: MissingFigures) -> Term:
    if line.weapon is None:
        need.lacks("weapon of perk pintle_mount")
    else:
        need.lacks(*unknown_in(line.weapon, "damage", "traits"))
    damage, rof = line.damage or 0, rating(line.traits, "rof")
    count = f"{line.count} × " if line.count > 1 else ""
    label = f"{count}pintle {line.name}: damage {damage} + ROF {rof}"
    return figure(label, line.count * (damage + rof), mark="rule")
