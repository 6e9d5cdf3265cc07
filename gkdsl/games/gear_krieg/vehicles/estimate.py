"""The vehicle estimate. The publisher's formula is not known: docs/costs.md says what this is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from gkdsl.games.gear_krieg.parts.gear import Signal
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, AmmoBin, FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.parts.service import unknown_in
from gkdsl.games.gear_krieg.parts.weapons import RatedTrait, Weapon, has, rating
from gkdsl.games.gear_krieg.vehicles.chassis import Armor, Speed, kph_per_mp
from gkdsl.games.interface import Scope
from gkdsl.model.cost import Calculation, MissingFigures
from gkdsl.model.ledger import (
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
from gkdsl.model.numbers import Exact, decimal, nearest, signed
from gkdsl.model.record import Record

_POWERS = "¹²³⁴"
# The `?`s that the estimate can do without.
_UNPRICED = re.compile(
    r"(size|mass|role|nation|year|printed_tv|erratum|availability|image|source|notes)\b"
    r"|(walk|ground)\.combat|(sensors|comms)\.rating|armor\.(heavy|overkill)"
    r"|weapons\[\d+\]\.(arc|name)|(perks|flaws)\[\d+\]\.(?!id$)|crew"
)


class Design(NamedTuple):
    """The figures that the estimate reads."""

    actions: int | None
    maneuver: int | None
    fire_control: int | None
    armor: Armor | None
    walk: Speed | None
    ground: Speed | None
    sensors: Signal | None
    comms: Signal | None
    deployment: Exact | None
    perks: tuple[FeatureLine, ...]
    flaws: tuple[FeatureLine, ...]
    weapons: tuple[WeaponLine, ...]
    pintle_mounts: tuple[WeaponLine, ...]
    ammo_bins: tuple[AmmoBin, ...]


@dataclass(frozen=True, slots=True)
class Scores:
    """The three parts of the estimate, to two places."""

    offense: Exact
    defense: Exact
    misc: Exact


class _Shot(NamedTuple):
    """The terms of one weapon that every vehicle with it shares."""

    core: Term
    with_burst: Term
    factors: tuple[Term, ...]
    missing: tuple[str, ...]


class Estimator:
    def __init__(self, scope: Scope) -> None:
        self._c = scope.rules.coefficients("vehicle_estimate")
        self._rules = scope.rules
        self._kph = kph_per_mp(scope)
        self._shots: dict[tuple[Weapon, tuple[RatedTrait, ...]], _Shot] = {}
        # Few vehicles differ in these, and fractions are slow.
        self._curve = cache(self._work_out_curve)
        self._power = cache(self._work_out_power)

    def estimate(self, record: Record, design: Design) -> tuple[Calculation, Scores | None]:
        need = MissingFigures()
        need.lacks(*(path for path in record.unknown() if not _UNPRICED.match(path)))
        if design.actions is None and "actions" not in record:
            need.lacks("crew")
        parts = self._offense(design, need), self._defense(design), self._misc(design, need)
        mean = quotient("mean", breakdown("scores", parts), constant("divisor", self._c["divisor"]))
        tv = at_least(round_down("Threat Value", mean, "assumed"), 1, "assumed")
        if design.pintle_mounts:
            mounts = (_pintle(line, need) for line in design.pintle_mounts)
            tv = total("Threat Value", (tv._replace(label="vehicle"), *mounts))
        working = need.settle(tv, "estimate")
        scores = (Fraction(nearest(part.value, 100), 100) for part in parts)
        return working, Scores(*scores) if working.ledger else None

    def _work_out_curve(self, group: str, label: str, modifier: int | None) -> Term:
        """`handling` or `targeting`: a penalty divides, and a bonus has its own figure."""
        rules, modifier = self._rules.coefficients(group), modifier or 0
        label = f"{label} {signed(modifier)}"
        if modifier > 0:
            return constant(label, rules[f"plus_{modifier}"])
        base = rules["base"]
        return figure(label, Fraction(base.value, base.value - modifier), base)

    def _work_out_power(self, name: str, value: Exact, unit: str, by: str, power: int) -> Term:
        divisor = self._c[by]
        label = f"{name} ({decimal(value)} {unit} ÷ {divisor}){_POWERS[power - 1]}"
        return figure(label, Fraction(value, divisor.value) ** power, divisor)

    def _offense(self, design: Design, need: MissingFigures) -> Term:
        lines = [self._line(line, line.weapon, need) for line in design.weapons if line.weapon]
        for found in design.ammo_bins:
            if found.weapon:
                shot = self._shot(found.weapon, found.weapon.traits, need)
                rounds = self._rounds(found.ammo or 0, shot, found.weapon.traits)
                lines.append(product(f"{found.name} ammo bin", rounds, *shot.factors))
        fire_control = self._curve("targeting", "fire control", design.fire_control)
        return product("offense", total("weapons", lines), fire_control)

    def _line(self, line: WeaponLine, weapon: Weapon, need: MissingFigures) -> Term:
        shot = self._shot(weapon, line.traits, need)
        rounds = self._rounds(line.ammo or 0, shot, line.traits)
        label = f"{line.count} × {line.name}" if line.count > 1 else str(line.name)
        if has(line.traits, "thrown"):
            return product(label, rounds, *shot.factors)
        guns = product("weapon", shot.with_burst, figure("count", line.count))
        both = total("weapon and ammunition", (guns, rounds)) if line.ammo else guns
        return product(label, both, *shot.factors)

    def _rounds(self, rounds: int, shot: _Shot, traits: Sequence[RatedTrait]) -> Term:
        thrown = has(traits, "thrown")
        score = (shot.with_burst if thrown else shot.core).value
        divisor = self._c["thrown_divisor" if thrown else "ammo_divisor"]
        label = f"{rounds} rounds × {decimal(score)} ÷ {divisor}"
        uses = (divisor, self._c["range_exponent"])
        return figure(label, Fraction(rounds * score, divisor.value), *uses)

    def _shot(self, weapon: Weapon, traits: tuple[RatedTrait, ...], need: MissingFigures) -> _Shot:
        if (weapon, traits) not in self._shots:
            self._shots[weapon, traits] = self._work_out_shot(weapon, traits)
        shot = self._shots[weapon, traits]
        need.lacks(*shot.missing)
        return shot

    def _work_out_shot(self, weapon: Weapon, traits: tuple[RatedTrait, ...]) -> _Shot:
        missing = unknown_in(weapon, "damage", "accuracy", "traits")
        missing += [
            path
            for path in unknown_in(weapon, "range")
            if not path.startswith(("range.medium", "range.long", "range.extreme"))
        ]
        exponent, half = self._c["range_exponent"], self._c["burst_divisor"]
        full, lost = weapon.damage or 0, rating(traits, "ad")
        damage, rof = max(0, full - lost), rating(traits, "rof")
        base = (weapon.range.short or 0) if weapon.range else 0
        shown = f"({full} − AD {lost})" if lost else str(full)
        power = _POWERS[int(exponent.value) - 1]
        core = (
            figure(f"damage {shown}²", damage**2, mark="assumed"),
            figure(f"Base Range {base}{power}", base ** int(exponent.value), exponent),
        )
        burst = figure("no burst", 1, mark="assumed")
        if rof:
            value = (Fraction(damage, half.value) + rof) ** 2
            burst = figure(f"burst ({damage} ÷ {half} + ROF {rof})²", value, half)
        factors = [self._curve("handling", "accuracy", weapon.accuracy)]
        for rated in traits:
            if trait := rated.trait:
                missing += unknown_in(trait, "cost", "cost_per_rating")
                extra = (rated.rating or 0) * (trait.cost_per_rating or 0)
                label = f"{trait.code}{rated.rating if rated.rated else ''}"
                factors.append(figure(label, (trait.cost_multiplier or 0) + extra, mark="assumed"))
        with_burst = total("one weapon", (*core, burst))
        return _Shot(total("core", core), with_burst, tuple(factors), tuple(missing))

    def _defense(self, design: Design) -> Term:
        base = (design.armor.light or 0) if design.armor else 0
        terms = [figure(f"armor {base}²", base**2, mark="assumed")]
        modes = (("ground", design.ground), ("walk", design.walk))
        tops = [(mode, (speed.top or 0) * self._kph) for mode, speed in modes if speed]
        for place, (mode, kph) in enumerate(sorted(tops, key=lambda pair: -pair[1])):
            divisor = "other_speed_divisor" if place else "top_speed_divisor"
            terms.append(self._power(mode, kph, "kph", divisor, 3 - place))
        maneuver = self._curve("handling", "maneuver", design.maneuver)
        return product("defense", total("armor and speed", terms), maneuver)

    def _misc(self, design: Design, need: MissingFigures) -> Term:
        actions = design.actions or 0
        terms = [figure(f"actions {actions}³", actions**3, mark="assumed")]
        for name, km, power in (
            ("comms", design.comms and design.comms.km, 3),
            ("sensor", design.sensors and design.sensors.km, 3),
            ("deployment", design.deployment, 2),
        ):
            if km:
                terms.append(self._power(name, km, "km", f"{name}_divisor", power))
        points = [
            _points(line, line.feature.kind, sign, need)
            for lines, sign in ((design.perks, 1), (design.flaws, -1))
            for line in lines
            if line.feature and (line.id != PINTLE or sign < 0)
        ]
        if points:
            net = total("perk points less flaw points", points)
            factor = figure(
                "the same, without its sign", max(net.value, -net.value), mark="assumed"
            )
            terms.append(product("perks and flaws", net, factor))
        weight = constant("weight", self._c["misc_weight"])
        return product("misc", at_least(total("crew, range and perks", terms), 0), weight)


def _points(line: FeatureLine, kind: str, sign: int, need: MissingFigures) -> Term:
    assert line.feature
    need.lacks(*unknown_in(line.feature, "points", "points_per_rating"))
    each = line.feature.points or 0
    if per_rating := line.feature.points_per_rating:
        each += per_rating * need(line.rating, f"rating of {kind} {line.id}")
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
