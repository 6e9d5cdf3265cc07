"""The `silhouette` formula: a sum of three scores, as in the publisher's other games.

It is a pure function of a design and some coefficients, and each term keeps those that it used.
A term that rests on one is `worked` by a formula, so that calibration can work it again.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from gkdsl.games.gear_krieg.parts.mounts import PINTLE, Feature, FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.parts.service import unknown_in
from gkdsl.games.gear_krieg.parts.weapons import RatedTrait, Trait, Weapon, has_trait, trait_rating
from gkdsl.games.gear_krieg.pricing import arithmetic
from gkdsl.games.gear_krieg.vehicles.design import (
    REINFORCED,
    Design,
    Estimate,
    Speed,
    kph_per_mp,
    pintle_price,
)
from gkdsl.games.interface import Scope
from gkdsl.model.cost import MissingFigure, MissingFigures
from gkdsl.model.design import Parameter
from gkdsl.model.hints import Action
from gkdsl.model.ledger import (
    Coefficient,
    Term,
    at_least,
    breakdown,
    computed,
    constant,
    figure,
    product,
    quotient,
    round_down,
    total,
)
from gkdsl.model.numbers import Exact, decimal, signed
from gkdsl.model.record import Record
from gkdsl.model.unit import Unit
from gkdsl.rules.rulebook import Calibration
from gkdsl.schema.bundle import is_bundled

# The fields that hold each kind's price. A calibration has a group for each, such as `perk_points`.
PRICES = {
    "perk": ("points", "points_per_rating"),
    "flaw": ("points", "points_per_rating"),
    "trait": ("cost", "cost_per_rating"),
}
_CARDS_FOR_A_PRICE = 4
_POWERS = "¹²³⁴"
_UNPRICED_BANDS = ("range.medium", "range.long", "range.extreme")
# The `?`s that the estimate can do without.
_UNPRICED = re.compile(
    r"(size|mass|role|nation|year|printed_tv|erratum|availability|image\w*|crop_\w+|source|notes)\b"
    r"|(walk|ground)\.combat|(sensors|comms)\.rating|armor\.(heavy|overkill)"
    r"|weapons\[\d+\]\.(arc|name)|(perks|flaws)\[\d+\]\.(?!id$)|crew"
)


class WeaponTerms(NamedTuple):
    """The terms of one weapon that every vehicle with it shares."""

    core: Term
    with_burst: Term
    factors: tuple[Term, ...]
    is_thrown: bool
    is_machine_gun: bool
    missing: tuple[MissingFigure, ...]
    mounted: dict[tuple[int, str | None], Term]  # remembered terms, by count and arc


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SilhouetteCoefficients:
    general: Mapping[str, Coefficient]
    curves: Mapping[str, Mapping[str, Coefficient]]
    arcs: Mapping[str | None, tuple[Term]]  # any other arc costs what the weapon does
    offense_weight: Term
    misc_weight: Term
    divisor: Term
    calibrated: Mapping[str, Mapping[str, Exact]]
    kph_per_mp: Exact
    shots: "WeakKeyDictionary[Weapon, WeaponTerms]"  # remembered terms

    def price(self, part: Unit, field: str) -> Coefficient:
        """The price of a perk, a flaw or a trait."""
        group = f"{part.kind}_{field}"
        value = self.calibrated.get(group, {}).get(part.id)
        if value is None or has_house_price(part.record):
            return Coefficient(f"{group}.{part.id}", _stated(part, field) or 0, "assumed")
        return Coefficient(f"{group}.{part.id}", value, "calibrated")


def _stated(part: Unit, field: str) -> Exact | None:
    """A perk's or a flaw's points may come from its effects."""
    return getattr(part, field) if isinstance(part, Feature) else part.record.number(field)


def has_house_price(record: Record) -> bool:
    """Whether the project sets its price. That is a house rule, unless it is the library itself."""
    setters = filter(None, map(record.set_by, PRICES[record.kind.name]))
    files = (Path(setter.span.source.name) for setter in setters if setter.layer.is_project)
    return not all(map(is_bundled, files))


def coefficients_in_force(scope: Scope) -> SilhouetteCoefficients:
    group, calibration = scope.rules.coefficients, scope.rules.calibration
    general = group("vehicle_estimate")
    calibration = calibration if calibration and calibration.formula == "silhouette" else None
    if calibration:
        _check_parts(calibration, scope)
    return SilhouetteCoefficients(
        general=general,
        curves={name: group(name) for name in ("handling", "targeting")},
        arcs={
            "T": (constant("turret", general["turret_arc"]),),
            "FF": (constant("fixed arc", general["fixed_arc"]),),
        },
        offense_weight=constant("weight", general["offense_weight"]),
        misc_weight=constant("weight", general["misc_weight"]),
        divisor=constant("divisor", general["divisor"]),
        calibrated=calibration.figures if calibration else {},
        kph_per_mp=kph_per_mp(scope),
        shots=WeakKeyDictionary(),
    )


def _check_parts(calibration: Calibration, scope: Scope) -> None:
    for kind, fields in PRICES.items():
        known = set(scope.ids(kind))
        for group in (f"{kind}_{field}" for field in fields):
            for id_ in sorted(calibration.figures.get(group, {}).keys() - known):
                message = f"There is no {kind} `{id_}`, so this price is not used."
                hint = Action("calibrate_again")
                scope.problems.warn("unknown-id", message, calibration.at(group, id_), hint)


class Silhouette:
    name = "silhouette"
    least_share = None

    def __init__(self, scope: Scope) -> None:
        self._coefficients = coefficients_in_force(scope)

    def estimate(self, design: Design) -> Estimate:
        return _estimate(design, self._coefficients, self.unknown(design))

    def unknown(self, design: Design) -> list[str]:
        found = [path for path in design.unknown if not _UNPRICED.match(path)]
        return [*found, "crew"] if design.actions is None and not design.states_actions else found

    def priced_figures(self, design: Design) -> object:
        return [speed and speed.top for speed in (design.walk, design.ground)], _crew_score(design)

    def parameters(self, designs: Sequence[Design]) -> list[Parameter]:
        return _parameters(designs, self._coefficients)


def _estimate(design: Design, c: SilhouetteCoefficients, unknown: Sequence[str]) -> Estimate:
    need = MissingFigures()
    need.lacks(*unknown)
    scores = _offense(design, c, need), _defense(design, c, need), _misc(design, c, need)
    mean = quotient("mean", breakdown("scores", scores), c.divisor)
    tv = at_least(round_down("Threat Value", mean, "assumed"), 1, "assumed")
    if design.pintle_mounts:
        mounts = (pintle_price(line, need) for line in design.pintle_mounts)
        tv = total("Threat Value", (tv._replace(label="vehicle"), *mounts))
    return Estimate(need.settle(tv, "estimate"), scores)


# Few vehicles differ in the terms that are remembered here, and fractions are slow.
@lru_cache(maxsize=256)
def _curve(group: str, label: str, modifier: int | None, c: SilhouetteCoefficients) -> Term:
    """`handling` or `targeting`: a penalty divides, and a bonus has its own figure."""
    rules, modifier = c.curves[group], modifier or 0
    label = f"{label} {signed(modifier)}"
    if modifier > 0:
        return constant(label, rules[f"plus_{modifier}"])
    base = rules["base"]
    return computed(label, arithmetic.penalty, base, modifier)


@lru_cache(maxsize=1024)
def _power(
    name: str, value: Exact, unit: str, by: str, power: int, c: SilhouetteCoefficients
) -> Term:
    divisor = c.general[by]
    label = f"{name} ({decimal(value)} {unit} ÷ {divisor}){_POWERS[power - 1]}"
    return computed(label, arithmetic.scaled_power, value, divisor, power)


def _offense(design: Design, c: SilhouetteCoefficients, need: MissingFigures) -> Term:
    lines = [_line(line, line.weapon, c, need) for line in design.weapons if line.weapon]
    for found in design.ammo_bins:
        if found.weapon:
            shot = _shot(found.weapon, found.weapon.traits, c, need)
            rounds = _rounds(found.ammo or 0, shot, c)
            lines.append(product(f"{found.name} ammo bin", rounds, *shot.factors))
    if c.general["turret_arc"].value != 1 or c.general["fixed_arc"].value != 1:
        need.lacks(*unknown_arcs(design))
    fire_control = _curve("targeting", "fire control", design.fire_control, c)
    return product("offense", total("weapons", lines), fire_control, c.offense_weight)


def _line(
    line: WeaponLine, weapon: Weapon, c: SilhouetteCoefficients, need: MissingFigures
) -> Term:
    shot = _shot(weapon, line.traits, c, need)
    rounds = _rounds(line.ammo or 0, shot, c)
    label = f"{line.count} × {line.name}" if line.count > 1 else str(line.name)
    if shot.is_thrown:
        return product(label, rounds, *shot.factors)
    if not (guns := shot.mounted.get((line.count, line.arc))):
        factors = figure("count", line.count), *c.arcs.get(line.arc, ())
        guns = shot.mounted[line.count, line.arc] = product("weapon", shot.with_burst, *factors)
    both = total("weapon and ammunition", (guns, rounds)) if line.ammo else guns
    return product(label, both, *shot.factors)


def _rounds(rounds: int, shot: WeaponTerms, c: SilhouetteCoefficients) -> Term:
    score = shot.with_burst if shot.is_thrown else shot.core
    divisor = c.general["thrown_divisor" if shot.is_thrown else "ammo_divisor"]
    label = f"{rounds} rounds × {decimal(score.value)} ÷ {divisor}"
    also = (c.general["range_exponent"],)
    if not shot.is_machine_gun:
        return computed(label, arithmetic.rounds, rounds, score, divisor, also=also)
    weight = c.general["belt_weight"]
    label += f" × {weight} for belts" if weight.value != 1 else ""
    return computed(label, arithmetic.rounds, rounds, score, divisor, weight, also=also)


def _shot(
    weapon: Weapon, traits: tuple[RatedTrait, ...], c: SilhouetteCoefficients, need: MissingFigures
) -> WeaponTerms:
    if traits is not weapon.traits:
        shot = _weapon_terms(weapon, traits, c)
    else:
        shot = c.shots.get(weapon) or c.shots.setdefault(weapon, _weapon_terms(weapon, traits, c))
    need.lacks(*shot.missing)
    return shot


def _weapon_terms(
    weapon: Weapon, traits: tuple[RatedTrait, ...], c: SilhouetteCoefficients
) -> WeaponTerms:
    need = MissingFigures()
    if weapon.unknown:
        need.lacks(*unknown_in(weapon, "damage", "accuracy", "traits"))
        need.lacks(
            *(p for p in unknown_in(weapon, "range") if not p.path.startswith(_UNPRICED_BANDS))
        )
    factors = [_curve("handling", "accuracy", weapon.accuracy, c)]
    for rated in traits:
        if trait := rated.trait:
            need.lacks(*unknown_in(trait, "cost", "cost_per_rating"))
            factors.append(_trait(trait, rated.rating, rated.rated, c))
    base = (weapon.range.short or 0) if weapon.range else 0
    both = _one_weapon(
        weapon.damage or 0, trait_rating(traits, "ad"), trait_rating(traits, "rof"), base, c
    )
    is_thrown = has_trait(traits, "thrown")
    is_machine_gun = has_trait(traits, "rof") and has_trait(traits, "ai") and not is_thrown
    return WeaponTerms(*both, tuple(factors), is_thrown, is_machine_gun, need.missing, {})


@lru_cache(maxsize=1024)
def _trait(trait: Trait, level: int | None, is_rated: bool, c: SilhouetteCoefficients) -> Term:
    label = f"{trait.code}{level if is_rated else ''}"
    rated = (c.price(trait, "cost_per_rating"), level) if level and trait.cost_per_rating else ()
    return computed(label, arithmetic.price, 1, c.price(trait, "cost"), *rated)


@lru_cache(maxsize=1024)
def _one_weapon(
    full: int, lost: int, rof: int, base: int, c: SilhouetteCoefficients
) -> tuple[Term, Term]:
    """Its core, and that with its burst."""
    exponent, half = c.general["range_exponent"], c.general["burst_divisor"]
    damage, shown = max(0, full - lost), f"({full} − AD {lost})" if lost else str(full)
    power = int(exponent.value)
    core = (
        figure(f"damage {shown}²", damage**2, mark="assumed"),
        computed(f"Base Range {base}{_POWERS[power - 1]}", pow, base, exponent),
    )
    burst = figure("no burst", 1, mark="assumed")
    if rof:
        label = f"burst ({damage} ÷ {half} + ROF {rof})²"
        burst = computed(label, arithmetic.burst, damage, half, rof)
    return total("core", core), total("one weapon", (*core, burst))


@lru_cache(maxsize=1024)
def _armor(base: int, reinforcement: int, c: SilhouetteCoefficients) -> Term:
    if not reinforcement:
        return figure(f"armor {base}²", base**2, mark="assumed")
    share = c.general["reinforced_armor"]
    shown = f"({base} + {share} × Reinforced {reinforcement})" if share.value else base
    return computed(f"armor {shown}²", arithmetic.armor, base, share, reinforcement)


def _defense(design: Design, c: SilhouetteCoefficients, need: MissingFigures) -> Term:
    if c.general["reinforced_armor"].value:
        need.lacks(*unknown_reinforcement(design))
    added = sum(
        [line.count * (line.rating or 0) for line in design.perks if line.rule == REINFORCED]
    )
    armor = _armor((design.armor.light or 0) if design.armor else 0, added, c)
    both = total("armor and speed", (armor, *_speeds(design.ground, design.walk, c)))
    return product("defense", both, _curve("handling", "maneuver", design.maneuver, c))


@lru_cache(maxsize=256)
def _speeds(
    ground: Speed | None, walk: Speed | None, c: SilhouetteCoefficients
) -> tuple[Term, ...]:
    modes = (("ground", ground), ("walk", walk))
    tops = [(mode, (speed.top or 0) * c.kph_per_mp) for mode, speed in modes if speed]
    return tuple(
        _power(mode, kph, "kph", f"{'other' if place else 'top'}_speed_divisor", 3 - place, c)
        for place, (mode, kph) in enumerate(sorted(tops, key=lambda pair: -pair[1]))
    )


def _crew_score(design: Design) -> int:
    """Its stated Actions, or else 1 for one man and 1 more each time the crew doubles."""
    if design.states_actions or not design.crew:
        return design.actions or 0
    is_inefficient = any(line.rule == "inefficient_controls" for line in design.flaws)
    return max(1, design.crew.bit_length() - is_inefficient)


@lru_cache(maxsize=64)
def _crew(score: int) -> Term:
    return figure(f"crew score {score}³", score**3, mark="assumed")


def _misc(design: Design, c: SilhouetteCoefficients, need: MissingFigures) -> Term:
    terms = [_crew(_crew_score(design))]
    for name, km, power in (
        ("comms", design.comms and design.comms.km, 3),
        ("sensor", design.sensors and design.sensors.km, 3),
        ("deployment", design.deployment, 2),
    ):
        if km:
            terms.append(_power(name, km, "km", f"{name}_divisor", power, c))
    points = [
        _points(line, sign, c, need)
        for lines, sign in ((design.perks, 1), (design.flaws, -1))
        for line in lines
        if line.feature and (line.rule != PINTLE or sign < 0)
    ]
    if points:
        net = total("perk points less flaw points", points)
        factor = computed("the same, without its sign", abs, net, mark="assumed")
        terms.append(product("perks and flaws", net, factor))
    return product("misc", at_least(total("crew, range and perks", terms), 0), c.misc_weight)


def _points(line: FeatureLine, sign: int, c: SilhouetteCoefficients, need: MissingFigures) -> Term:
    feature = line.feature
    assert feature
    if feature.unknown:
        need.lacks(*unknown_in(feature, "points", "points_per_rating"))
    if feature.points_per_rating:
        need(line.rating, "rating", feature.id, feature.kind)
    return _feature(feature, line.count, line.rating, sign, c)


@lru_cache(maxsize=1024)
def _feature(
    feature: Feature, count: int, level: int | None, sign: int, c: SilhouetteCoefficients
) -> Term:
    label = f"{count} × {feature.name}" if count > 1 else feature.name
    label += f" {level}" if level is not None else ""
    rated = (c.price(feature, "points_per_rating"), level or 0) if feature.points_per_rating else ()
    return computed(label, arithmetic.price, sign * count, c.price(feature, "points"), *rated)


def unknown_arcs(design: Design) -> list[str]:
    """The arcs that are `?`. Like ratings, they matter only once a coefficient prices them."""
    return [
        f"weapons[{place}].arc"
        for place, line in enumerate(design.weapons)
        if line.arc is None and "arc" in line.given and not has_trait(line.traits, "thrown")
    ]


def unknown_reinforcement(design: Design) -> list[MissingFigure]:
    unrated = (line for line in design.perks if line.rule == REINFORCED and line.rating is None)
    return [MissingFigure("rating", str(line.id), "perk") for line in unrated]


def _parameters(designs: Sequence[Design], c: SilhouetteCoefficients) -> list[Parameter]:
    """What a calibration to these designs may move."""
    parts = dict.fromkeys(part for design in designs for part in _parts(design))
    groups = (c.general, *c.curves.values())
    found = [_parameter(k) for group in groups for k in group.values() if k.replaces is None]
    return found + [
        d for part in parts if not has_house_price(part.record) for d in _prices(part, c)
    ]


def _parameter(coefficient: Coefficient) -> Parameter:
    parameter = Parameter(coefficient.name, coefficient.value)
    match coefficient.name.partition(".")[2]:
        case "range_exponent":
            return parameter._replace(least=1, most=4, is_integer=True)
        case "divisor":
            # It sets the scale of every price, and any one card speaks to that.
            return parameter._replace(spread=2)
        case "misc_weight" | "belt_weight":
            return parameter._replace(spread=1)
        case "reinforced_armor":
            return parameter._replace(least=0, most=2, offset=0.5)
        # Whatever the cards say, an advantage never makes a vehicle cheaper.
        case "turret_arc":
            return parameter._replace(least=1, spread=0.25)
        case "fixed_arc":
            return parameter._replace(most=1, spread=0.25)
        case "plus_1" | "plus_2" | "plus_3":
            return parameter._replace(least=1)
    return parameter


def _parts(design: Design) -> Iterator[Unit]:
    features = (line.feature for line in (*design.perks, *design.flaws) if line.rule != PINTLE)
    yield from filter(None, features)
    yield from filter(None, (rated.trait for line in design.weapons for rated in line.traits))


def _prices(part: Unit, c: SilhouetteCoefficients) -> Iterator[Parameter]:
    flat, per_rating = (c.price(part, field) for field in PRICES[part.kind])
    for price in [p for p in (flat, per_rating) if p.value] or [flat]:
        parameter = Parameter(
            price.name, price.value, least=0, most=1000, least_cards=_CARDS_FOR_A_PRICE
        )
        if part.kind != "trait":
            # Points are added, so a price that starts at 0 can grow.
            yield parameter._replace(offset=1)
        elif price is per_rating or per_rating.value or price.value == 1:
            yield parameter._replace(spread=0.25, offset=0.01)
        else:
            # An advantage stays one, and so does a drawback.
            least, most = (1, 1000) if price.value > 1 else (0, 1)
            yield parameter._replace(spread=0.25, offset=0.01, least=least, most=most)
