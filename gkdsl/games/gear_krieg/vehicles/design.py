"""A vehicle's design: its own figures, and the Size, Actions, thresholds and MP that follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from gkdsl.games.gear_krieg.parts import mounts
from gkdsl.games.gear_krieg.parts.gear import Signal, signal
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, AmmoBin, FeatureLine, WeaponLine
from gkdsl.games.gear_krieg.parts.real_figures import (
    Derivations,
    settled,
    vehicle_figures,
)
from gkdsl.games.gear_krieg.parts.service import unknown_in
from gkdsl.games.gear_krieg.parts.weapons import trait_rating
from gkdsl.games.interface import Scope
from gkdsl.model.cost import Calculation, MissingFigure, MissingFigures
from gkdsl.model.hints import Hint, QuickFix, advice
from gkdsl.model.ledger import Term, figure
from gkdsl.model.numbers import Exact, converted, decimal, round_half_up
from gkdsl.model.record import Record

REINFORCED = "reinforced_armor"
# A `?` in one of these matters only by the game figure that it leaves unknown.
_REAL = ("armor_slope", "road_speed")


@dataclass(frozen=True, slots=True)
class Armor:
    light: int | None
    heavy: int | None
    overkill: int | None


@dataclass(frozen=True, slots=True)
class Speed:
    combat: int | None
    top: int | None

    def __str__(self) -> str:
        return f"{self.combat}/{self.top}"


def kph_per_mp(scope: Scope) -> Exact:
    found: Exact = scope.rules.table("play_scales").cell("kph_per_mp", scale="tactical")
    return max(found, 1)


def derivations(record: Record, scope: Scope) -> Derivations:
    return vehicle_figures(record, scope.once(kph_per_mp), scope)


def movement_points(speed: Exact, unit: str, scope: Scope) -> int:
    return round_half_up(Fraction(converted(speed, unit, "kph"), kph_per_mp(scope)))


def size_of(record: Record, scope: Scope) -> tuple[int | None, bool]:
    """The Size, and whether it is assumed."""
    size, mass = record.integer("size"), record.number("mass")
    if mass is None:
        return size, False
    from_mass, is_assumed = scope.once(_size_for_mass, mass)
    if size is None:
        return from_mass, is_assumed
    if size != from_mass:
        message = f"A mass of {decimal(mass)} t is Size {from_mass}, but Size {size} is given."
        scope.problems.warn("size-and-mass", message, record.at("size"), "The given Size stands.")
    return size, False


def _size_for_mass(scope: Scope, tonnes: Exact) -> tuple[int, bool]:
    row = scope.rules.table("size_to_mass").lookup(tonnes)
    return (row["size"], False) if row else (_size_past_the_chart(tonnes, scope), True)


def _size_past_the_chart(tonnes: Exact, scope: Scope) -> int:
    rules = scope.rules.coefficients("vehicles")
    size = int(rules["least_size_past_chart"].value)
    above, below = rules["size_divisor"].value.as_integer_ratio()
    # Cubing the halfway point keeps the cube root exact.
    most = tonnes * 1000 * (2 * below) ** 3
    while ((2 * size + 1) * above) ** 3 <= most:
        size += 1
    return size


def _actions_of(record: Record, flaws: Sequence[FeatureLine]) -> int | None:
    crew = record.integer("crew")
    if "actions" in record or crew is None:
        return record.integer("actions")
    return actions_for(crew, flaws)


def actions_for(crew: int, flaws: Sequence[FeatureLine]) -> int:
    """1 for a crew of up to 3, and 1 more each time it doubles, as in the book."""
    inefficient = "inefficient_controls" in [flaw.rule for flaw in flaws]
    return max(1, crew.bit_length() - 1 - inefficient)


def _armor_of(record: Record, derived: Derivations, scope: Scope) -> Armor | None:
    given = {"light": found.value} if (found := derived.get("armor")) else record.figures("armor")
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
        hint: Hint
        hint = "Armor is the card's figure, such as `12/24/36`, and not millimetres of plate."
        # Only two figures that agree show which is the typo.
        if bases.count(base) > 1 and base.denominator == 1:
            fix = QuickFix(f"{base}/{2 * base}/{3 * base}", "/".join(map(str, figures)))
            remedy = "Fix the wrong one, or give just the first figure and leave the other two out."
            hint = advice(f"The others are those of `{fix.text}`. {remedy}", fix)
        scope.problems.error("armor-thresholds", message, record.at("armor"), hint)
    return Armor(*figures)


def _up_to(top: int) -> Speed:
    return Speed((top + 1) // 2, top)


def _speed_of(record: Record, mode: str, derived: Derivations, scope: Scope) -> Speed | None:
    if found := derived.get(mode):
        return _up_to(found.value)
    given = record.parts(mode)
    if given is None or ("kph" in given and given["kph"] is None):
        return None
    if "kph" in given:
        return _up_to(movement_points(given["kph"], "kph", scope))
    combat, top = given["combat"], given["top"]
    if combat is not None and top is not None and combat > top:
        message = f"Combat speed ({combat}) cannot be above Top speed ({top})."
        swap = QuickFix(f"{top}/{combat}", f"{combat}/{top}")
        hint = advice(f"Combat comes first. Did you mean `{swap.text}`?", swap)
        scope.problems.error("combat-above-top", message, record.at(mode), hint)
    return Speed(combat, top)


class Design(NamedTuple):
    size: int | None
    crew: int | None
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
    unknown: tuple[str, ...]  # the paths of its `?`s
    states_actions: bool

    @property
    def is_emplaced(self) -> bool:
        return any(line.rule == "emplacement" for line in self.perks)

    @property
    def is_immobile(self) -> bool:
        speeds = (speed for speed in (self.walk, self.ground) if speed)
        return self.is_emplaced or not any(speed.combat or speed.top for speed in speeds)


class Estimate(NamedTuple):
    calculation: Calculation
    scores: tuple[Term, Term, Term]  # for offense, for defense and for the rest


def design_of(record: Record, scope: Scope) -> Design:
    derived = derivations(record, scope)
    record = settled(record, derived)
    bins = tuple([mounts.ammo_bin(given, scope) for given in record.entries("ammo_bins")])
    binned = {found.id: found.ammo for found in bins}
    perks = mounts.feature_lines("perk", record.entries("perks"), scope)
    flaws = mounts.feature_lines("flaw", record.entries("flaws"), scope)
    return Design(
        size=size_of(record, scope)[0],
        crew=record.integer("crew"),
        actions=_actions_of(record, flaws),
        maneuver=record.integer("maneuver"),
        fire_control=record.integer("fire_control"),
        armor=_armor_of(record, derived, scope),
        walk=_speed_of(record, "walk", derived, scope),
        ground=_speed_of(record, "ground", derived, scope),
        sensors=signal(record.parts("sensors")),
        comms=signal(record.parts("comms")),
        deployment=record.number("deployment"),
        perks=perks,
        flaws=flaws,
        weapons=tuple(
            mounts.weapon_line(given, scope, "vehicle_share", binned.get(given["id"]))
            for given in record.entries("weapons")
        ),
        pintle_mounts=tuple(
            mounts.weapon_line({**given, "id": given.get("weapon")}, scope)
            for line, given in zip(perks, record.entries("perks"), strict=True)
            if line.rule == PINTLE
        ),
        ammo_bins=bins,
        unknown=tuple([path for path in record.unknown() if path not in _REAL]),
        states_actions="actions" in record,
    )


def pintle_price(line: WeaponLine, need: MissingFigures) -> Term:
    if line.weapon is None:
        need.lacks(MissingFigure("weapon", PINTLE, "perk"))
    else:
        need.lacks(*unknown_in(line.weapon, "damage", "traits"))
    damage, rof = line.damage or 0, trait_rating(line.traits, "rof")
    count = f"{line.count} × " if line.count > 1 else ""
    label = f"{count}pintle {line.name}: damage {damage} + ROF {rof}"
    return figure(label, line.count * (damage + rof), mark="rule")
