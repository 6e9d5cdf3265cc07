"""The default price of a vehicle: the square root of its firepower times its endurance.

Each term that rests on a coefficient is `computed` by a formula, so that calibration can work it
again. docs/reference/costs.md explains the formula.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache

from gkdsl.games.gear_krieg.parts import effects
from gkdsl.games.gear_krieg.parts.effects import Effects
from gkdsl.games.gear_krieg.parts.mounts import PINTLE, FeatureLine, effects_on
from gkdsl.games.gear_krieg.parts.service import unknown_in
from gkdsl.games.gear_krieg.parts.weapons import RatedTrait
from gkdsl.games.gear_krieg.pricing.firepower import LIMBS, PRICED_TRAITS, Firepower, Mount
from gkdsl.games.gear_krieg.pricing.lookup_tables import TABLES, LookupTable, integer_weights
from gkdsl.games.gear_krieg.vehicles.arcs import SIDE_HIT
from gkdsl.games.gear_krieg.vehicles.design import Design, Estimate, pintle_price
from gkdsl.model.cost import MissingFigures
from gkdsl.model.design import Parameter
from gkdsl.model.ledger import (
    Term,
    at_least,
    computed,
    constant,
    figure,
    greater,
    multiplied,
    product,
    quotient,
    round_up,
    square_root,
    total,
)
from gkdsl.model.numbers import Exact, decimal, signed
from gkdsl.rules.rulebook import Rulebook

# How often it is hit on each defense modifier and armor, or what is added to those two.
_Hits = tuple[tuple[tuple[int, int], int], ...]
# The coefficients that its armor is multiplied by, for what one lucky hit can finish.
_Weaknesses = tuple[str, ...]
# The `?`s that it can do without.
_UNPRICED = re.compile(
    r"(role|nation|year|printed_tv|erratum|availability|image\w*|crop_\w+|source|notes|lore)\b"
    r"|(walk|ground)\.top|(sensors|comms)\.rating|armor\.(heavy|overkill)|weapons\[\d+\]\.name"
)
_SIZE, _ARGUMENT = re.compile(r"(size|mass)\b"), re.compile(r"(perks|flaws)\[(\d+)\]\.(?!id$)")
# These are priced by what they do in a fight or, for seats, on their own. So their points are not.
_PRICED_APART = {PINTLE, "passenger_seating", "emplacement", "inefficient_controls"}

_ONE, _HUNDRED = figure("1", 1), figure("100", 100)


class Endurance:
    """How long a vehicle lasts under an average enemy's fire."""

    def __init__(self, rules: Rulebook) -> None:
        self._figures = rules.coefficients("combat_formula")
        self._risk = LookupTable(rules, "armor_risk")
        self._exposure = LookupTable(rules, "defense_exposure")
        self._protection = LookupTable(rules, "defense_protection")
        self._sides: dict[str, int] = defaultdict(int)
        for direction, weight in integer_weights(rules, "worth_arcs").items():
            self._sides[SIDE_HIT[direction]] += weight
        arcs, moving = rules.table("defense_modifiers"), rules.table("defense_movement")
        self._arcs = [int(arcs.cell("modifier", rule=side)) for side in self._sides]
        self._moved = cache(lambda distance: int(moving.cell("modifier", distance)))
        # What an enemy who advances loses from his attack is counted as defense.
        self._steady = int(rules.table("attack_modifiers").cell("modifier", rule="stationary"))
        self._other_risks = constant("other risks", self._figures["other_risks"])
        self._sources = integer_weights(rules, "incoming_fire")
        self._changes = lru_cache(maxsize=2000)(self._changes_of)
        self._term = lru_cache(maxsize=5000)(self._endurance_of)
        self._line = lru_cache(maxsize=5000)(self._risk_line)
        self._armor = lru_cache(maxsize=5000)(self._armor_risk)

    def of(self, design: Design, own: Effects, weapons: int) -> Term:
        """For half of the shots it advances on a still enemy, and for the rest he advances.

        The same armor costs the same, base or Reinforced.
        """
        base, worst = (design.armor.light or 0) if design.armor else 0, self._exposure.keys[0]
        # A defense total is never below 0, so the enemy's loss counts even for the worst of them.
        least_still = int(self._figures["least_still_defense"].value)
        often: dict[tuple[int, int], int] = defaultdict(int)
        for speed, steady, least in (
            ("combat", 0, worst),
            ("stationary", self._steady, least_still),
        ):
            modifier, changes = self._best_mode(design, own, speed)
            for (defense, added), weight in changes:
                often[max(least, modifier + defense + steady), max(1, base + added)] += weight
        weaknesses: _Weaknesses = ("one_crewman",) if design.crew == 1 else ()
        weaknesses += ("one_weapon",) if weapons <= 1 else ()
        return self._term(tuple(sorted(often.items(), reverse=True)), weaknesses)

    def _best_mode(self, design: Design, own: Effects, speed: str) -> tuple[int, _Hits]:
        """Its defense modifier, and what its sides and its effects add to that and to its armor."""
        found = []
        for mode, mps in (("ground", design.ground), ("walk", design.walk)):
            if mps and not design.is_emplaced:
                moved = effects.movement(own, mps.combat or 0, speed, mode) * (speed == "combat")
                changes = self._changes(own, speed if moved else "stationary", mode)
                found.append(((design.maneuver or 0) + self._moved(moved), changes))
        if not found:
            armor = effects.narrowed(own, "armor")
            return self._exposure.keys[0], self._changes(armor, "stationary", None)
        return max(found, key=lambda it: sum([(it[0] + n) * often for (n, _), often in it[1]]))

    def _changes_of(self, own: Effects, speed: str, mode: str | None) -> _Hits:
        found: dict[tuple[int, int], int] = defaultdict(int)
        for (side, weight), arc in zip(self._sides.items(), self._arcs, strict=True):
            # Half of the hits on a flank are on each.
            faces = effects.FACES[side]
            for face in faces[0], faces[-1]:
                for source, share in self._sources.items():
                    enemy, _, band = source.partition("_at_")
                    case = {"speed": speed, "movement": mode, "target": enemy, "range": band}
                    defense, armor = (
                        effects.bonus(own, id_, arc=face, **case) for id_ in ("defense", "armor")
                    )
                    found[arc + defense, armor] += weight * share
        return tuple(found.items())

    def _endurance_of(self, hits: _Hits, weaknesses: _Weaknesses) -> Term:
        lines = [self._line(weight, *key, weaknesses) for key, weight in hits]
        return quotient("endurance", _HUNDRED, total("risk", (*lines, self._other_risks)))

    def _risk_line(self, weight: int, modifier: int, armor: int, weaknesses: _Weaknesses) -> Term:
        share = Fraction(weight, 4 * sum(self._sides.values()) * sum(self._sources.values()))
        exposure, risk = self._exposure.row(modifier), self._armor(modifier, armor, weaknesses)
        label = f"defense {signed(modifier)}: {decimal(share, 3)} × {exposure} × {risk.label}"
        return computed(label, multiplied, share, exposure, risk, also=risk.uses)

    def _armor_risk(self, modifier: int, armor: int, weaknesses: _Weaknesses) -> Term:
        """The risk from a hit on this armor, labelled with how it is worked out."""
        factors = [self._protection.row(modifier), *(self._figures[name] for name in weaknesses)]
        counted = computed("", multiplied, armor, *factors)
        risk = self._risk.between("", counted)
        named = (f"{self._figures[name]} for {name.replace('_', ' ')}" for name in weaknesses)
        working = " × ".join((str(armor), str(factors[0]), *named))
        label = f"{decimal(risk.value)} for armor {decimal(counted.value, 1)} ({working})"
        return risk._replace(label=label, uses=risk.uses + counted.uses)


class CombatFormula:
    name = "combat"

    def __init__(self, rules: Rulebook) -> None:
        self._rules, self._figures = rules, rules.coefficients("combat_formula")
        self._extras = rules.coefficients("vehicle_extras")
        self._firepower, self._endurance = Firepower(rules), Endurance(rules)
        self._scale = constant("scale", self._figures["scale"])
        self._least_firepower = constant("firepower", self._figures["least_firepower"])
        self._point = figure("for each point", self._extras["point"].value, self._extras["point"])
        self._range = lru_cache(maxsize=2000)(self._range_points)
        self.least_share = rules.coefficients("vehicles")["variant_share"]

    def estimate(self, design: Design) -> Estimate:
        need = MissingFigures()
        if design.unknown:
            need.lacks(*self.unknown(design))
        own = effects_on(design.perks, design.flaws)
        weapons = self._firepower.armament(design, own, need)
        # All its limbs count as one weapon to lose.
        count = sum(weapon.number for weapon, _ in weapons if weapon.pool != LIMBS)
        count += any(weapon.pool == LIMBS for weapon, _ in weapons)
        endurance = self._endurance.of(design, own, count)
        extras = self._extra_points(design, need)
        firepower, tv = self._price(design, weapons, endurance, extras)
        if design.pintle_mounts:
            # The book prices a mount. That would be a gift to a hull whose best weapon it is.
            others = [(weapon, arc) for weapon, arc in weapons if not weapon.is_pintle]
            without, vehicle = self._price(design, others, endurance, extras)
            mounts = (pintle_price(line, need) for line in design.pintle_mounts)
            by_the_book = total("Threat Value", (vehicle._replace(label="vehicle"), *mounts))
            firepower = without if by_the_book.value >= tv.value else firepower
            tv = greater(by_the_book, tv)
        return Estimate(need.settle(tv, "estimate"), (firepower, endurance, extras))

    def unknown(self, design: Design) -> Iterator[str]:
        for path in design.unknown:
            if found := _ARGUMENT.match(path):
                line = getattr(design, found[1])[int(found[2])]
                if line.effects or line.rule in _PRICED_APART or line.rule == "manipulator_arm":
                    yield path
            elif not _UNPRICED.match(path) and (design.walk or not _SIZE.match(path)):
                yield path

    def priced_figures(self, design: Design) -> object:
        return (
            [
                speed and (speed.combat, bool(speed.combat or speed.top))
                for speed in (design.walk, design.ground)
            ],
            (design.actions, design.crew == 1, design.size if design.walk else None),
            sorted((str(line.id), line.count, str(line.arc)) for line in design.weapons),
            sorted(
                repr(line.arguments)
                for line in (*design.perks, *design.flaws)
                if line.effects or line.rule in _PRICED_APART
            ),
        )

    def _price(
        self, design: Design, weapons: Sequence[Mount], endurance: Term, extras: Term
    ) -> tuple[Term, Term]:
        """Its firepower, and its TV."""
        firepower = self._firepower.of(weapons, design, effects_on(design.perks, design.flaws))
        if weapons:
            # Its tables end at shots that almost never hit, and a tough hull gets many tries.
            firepower = greater(firepower, self._least_firepower)
        both = product("firepower × endurance", firepower, endurance)
        tv = product("fighting price", square_root("strength", both), self._scale)
        if seats := _seats(design):
            each = self._extras["seat"]
            price = figure(f"{seats} seats × {each}", seats * each.value, each)
            tv = total("with its seats", (tv, price))
        if extras.value:
            added = product("for its points", extras, self._point)
            tv = product("with its extras", tv, total("extras", (_ONE, added)))
        return firepower, at_least(round_up("Threat Value", tv, "assumed"), 1, "assumed")

    def _extra_points(self, design: Design, need: MissingFigures) -> Term:
        """The points for what a fight leaves out. Flaws take off only a share of the rest."""
        ranges = (
            ("comms", design.comms and design.comms.km),
            ("sensors", design.sensors and design.sensors.km),
            ("deployment", design.deployment),
        )
        gains = [self._range(name, km) for name, km in ranges if km]
        gains += self._traits(design, need)
        gains += _points(design.perks, 1, self._rules, need)
        gained, flaws = total("points", gains), _points(design.flaws, -1, self._rules, need)
        most = self._extras["flaw_share"]
        limit = multiplied(-1, gained.value, most.value)
        if sum([flaw.value for flaw in flaws]) < limit:
            label = f"flaws, which take off at most {decimal(multiplied(100, most.value))}%"
            flaws = [figure(label, limit, most)] if gained.value else []
        return total("points", gains + flaws) if flaws else gained

    def _range_points(self, name: str, km: Exact) -> Term:
        each, most = self._extras[f"{name}_km"], self._extras["most_points"]
        points = min(Fraction(km, each.value), most.value)
        limit = f", at most {most}" if points == most.value else ""
        return figure(f"{name} {decimal(km)} km ÷ {each}{limit}", points, each, most)

    def _traits(self, design: Design, need: MissingFigures) -> Iterator[Term]:
        """The points for helpful traits, each once. One that firepower ignores is no drawback."""
        best: dict[str, tuple[Exact, RatedTrait]] = {}
        for line in (*design.weapons, *design.pintle_mounts):
            for rated in line.traits:
                if rated.rule not in PRICED_TRAITS and (trait := rated.trait):
                    need.lacks(*unknown_in(trait, "cost", "cost_per_rating"))
                    cost = trait.cost_multiplier or 0
                    cost += (trait.cost_per_rating or 0) * (rated.rating or 0)
                    if cost > best.get(trait.id, (1, rated))[0]:
                        best[trait.id] = cost, rated
        each = self._extras["trait_points"]
        for _, (cost, rated) in sorted(best.items()):
            label = f"{rated.code}: (×{decimal(cost)} − 1) × {each}"
            yield figure(label, (cost - 1) * each.value, each)

    def parameters(self, _designs: Sequence[Design]) -> list[Parameter]:
        """What a calibration may move. The extras stay, since they have no worth to fit to."""
        free = (one for one in self._figures.values() if one.mark != "assumed")
        found = [_parameter(one.name, one.value) for one in free if one.replaces is None]
        for name in TABLES:
            found += LookupTable(self._rules, name).parameters()
        return found


def _parameter(name: str, value: Exact) -> Parameter:
    parameter = Parameter(name, value, spread=0.15)
    match name.partition(".")[2]:
        case "scale":
            # It sets the scale of every price, and any one card speaks to that.
            return parameter._replace(spread=2)
        # Whatever the cards say, an advantage never makes a vehicle cheaper.
        case "immobile" | "one_crewman" | "one_weapon":
            return parameter._replace(most=1)
        case "haywire":
            return parameter._replace(least=1)
    return parameter


def _seats(design: Design) -> int:
    lines = [line for line in design.perks if line.rule == "passenger_seating"]
    return sum([line.count * int(line.arguments.get("seats") or 0) for line in lines])


def _points(
    lines: Sequence[FeatureLine], sign: int, rules: Rulebook, need: MissingFigures
) -> list[Term]:
    found = []
    for line in lines:
        if line.rule in _PRICED_APART or not (feature := line.feature):
            continue
        if feature.unknown:
            need.lacks(*unknown_in(feature, "points", "points_per_rating", "effects"))
        points = feature.points or 0
        if any(one.counts_in_worth for one in line.effects):
            others = [one for one in line.effects if not one.counts_in_worth]
            points = Fraction(effects.points(others, rules, sign) or 0, line.count)
        elif feature.points_per_rating:
            rating = need(line.rating, "rating", feature.id, feature.kind)
            points += feature.points_per_rating * rating
        if points:
            label = f"{line.count} × {feature.name}" if line.count > 1 else feature.name
            label += "" if line.rating is None else f" {line.rating}"
            found.append(figure(label, points * (sign * line.count), mark="assumed"))
    return found
