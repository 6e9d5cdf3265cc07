"""The default price of a vehicle: the square root of its firepower times its endurance.

Each term that rests on a coefficient is `worked` by a formula, so that calibration can work it
again. docs/reference/costs.md explains the formula.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, lru_cache

from gkdsl.games.gear_krieg.parts.mounts import PINTLE, FeatureLine
from gkdsl.games.gear_krieg.parts.service import unknown_in
from gkdsl.games.gear_krieg.parts.weapons import RatedTrait
from gkdsl.games.gear_krieg.pricing.firepower import (
    LIMBS,
    PRICED_TRAITS,
    Firepower,
    PricedWeapon,
    armament,
)
from gkdsl.games.gear_krieg.pricing.lookup_tables import TABLES, LookupTable
from gkdsl.games.gear_krieg.vehicles.arcs import SIDE_HIT, shares
from gkdsl.games.gear_krieg.vehicles.design import REINFORCED, Design, Estimate, pintle_price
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

_Defense = tuple[int, int] | None  # its modifiers when moving and when still. None is no roll.
# The coefficients that its armor is multiplied by, for what one lucky hit can finish.
_Weaknesses = tuple[str, ...]
# The `?`s that it can do without.
_UNPRICED = re.compile(
    r"(role|nation|year|printed_tv|erratum|availability|image|source|notes|lore)\b"
    r"|(walk|ground)\.top|(sensors|comms)\.rating|armor\.(heavy|overkill)|weapons\[\d+\]\.name"
)
_SIZE, _ARGUMENT = re.compile(r"(size|mass)\b"), re.compile(r"(perks|flaws)\[(\d+)\]\.(?!id$)")
# These are priced by what they do in a fight or, for seats, on their own. So their points are not.
_PRICED_APART = {
    *(PINTLE, REINFORCED, "passenger_seating", "emplacement"),
    *("decreased_maneuver", "inefficient_controls"),
}


class Endurance:
    """How long a vehicle lasts under an average enemy's fire."""

    def __init__(self, rules: Rulebook) -> None:
        self._figures = rules.coefficients("combat_formula")
        self._risk = LookupTable(rules, "armor_risk")
        self._exposure = LookupTable(rules, "defense_exposure")
        self._protection = LookupTable(rules, "defense_protection")
        self._sides: dict[str, Exact] = defaultdict(int)
        for direction, share in shares(rules, "worth_arcs").items():
            self._sides[SIDE_HIT[direction]] += share
        arcs, moving = rules.table("defense_modifiers"), rules.table("defense_movement")
        self._arcs = [int(arcs.cell("modifier", rule=side)) for side in self._sides]
        self._moved = cache(lambda distance: int(moving.cell("modifier", distance)))
        # What an enemy who advances loses from his attack is counted as defense.
        self._steady = int(rules.table("attack_modifiers").cell("modifier", rule="stationary"))
        self._term = lru_cache(maxsize=5000)(self._endurance_of)
        self._line = lru_cache(maxsize=5000)(self._risk_line)

    def of(self, design: Design, weapons: int) -> Term:
        """Its endurance. The same armor costs the same, base or Reinforced."""
        base = (design.armor.light or 0) if design.armor else 0
        armor = tuple([base + design.reinforcement(side) for side in self._sides])
        weak = {"one_crewman": design.crew == 1, "one_weapon": weapons <= 1}
        return self._term(armor, self._modifiers(design), tuple([k for k in weak if weak[k]]))

    def _modifiers(self, design: Design) -> _Defense:
        """Its defense modifiers, each in whichever of its modes is best."""
        flaws = [line for line in design.flaws if line.rule == "decreased_maneuver"]
        modes = []
        for mode, speed in (("ground", design.ground), ("walk", design.walk)):
            if speed:
                here = (one for one in flaws if one.arguments.get("movement") in (None, mode))
                maneuver = (design.maneuver or 0) - sum(f.count * (f.rating or 0) for f in here)
                modes.append((maneuver + self._moved(speed.combat or 0), maneuver + self._moved(0)))
        if design.is_emplaced or not modes:
            return None
        return max(moving for moving, _ in modes), max(still for _, still in modes)

    def _endurance_of(
        self, armor: tuple[int, ...], defense: _Defense, weaknesses: _Weaknesses
    ) -> Term:
        """For half of the shots it advances on a still enemy, and for the rest he advances."""
        worst, often = self._exposure.keys[0], defaultdict[tuple[int, int], Exact](int)
        moving, still = defense or (worst, worst)
        # A defense total is never below 0, so the enemy's loss counts even for the worst of them.
        least_still = int(self._figures["least_still_defense"].value)
        for share, arc, points in zip(self._sides.values(), self._arcs, armor, strict=True):
            often[max(worst, moving + arc), points] += Fraction(share, 2)
            often[max(least_still, still + arc + self._steady), points] += Fraction(share, 2)
        lines = [self._line(often[key], *key, weaknesses) for key in sorted(often, reverse=True)]
        risk = total("risk", (*lines, constant("other risks", self._figures["other_risks"])))
        return quotient("endurance", figure("100", 100), risk)

    def _risk_line(self, share: Exact, modifier: int, armor: int, weaknesses: _Weaknesses) -> Term:
        factors = [self._protection.row(modifier), *(self._figures[name] for name in weaknesses)]
        counted = computed("", multiplied, armor, *factors)
        exposure, risk = self._exposure.row(modifier), self._risk.between("", counted)
        label = (
            f"defense {signed(modifier)}: {decimal(share, 3)} × {exposure} × {decimal(risk.value)}"
        )
        named = (f"{self._figures[name]} for {name.replace('_', ' ')}" for name in weaknesses)
        working = " × ".join((str(armor), str(factors[0]), *named))
        label += f" for armor {decimal(counted.value, 1)} ({working})"
        return computed(label, multiplied, share, exposure, risk, also=(*risk.uses, *counted.uses))


class CombatFormula:
    name = "combat"

    def __init__(self, rules: Rulebook) -> None:
        self._rules, self._figures = rules, rules.coefficients("combat_formula")
        self._extras = rules.coefficients("vehicle_extras")
        self._firepower, self._endurance = Firepower(rules), Endurance(rules)
        self._scale = constant("scale", self._figures["scale"])
        self.least_share = rules.coefficients("vehicles")["variant_share"]

    def estimate(self, design: Design) -> Estimate:
        need = MissingFigures()
        need.lacks(*self.unknown(design))
        weapons = armament(design, need)
        # All its limbs count as one weapon to lose.
        count = sum(weapon.number for weapon in weapons if weapon.pool != LIMBS)
        count += any(weapon.pool == LIMBS for weapon in weapons)
        endurance = self._endurance.of(design, count)
        extras = self._extra_points(design, need)
        firepower, tv = self._price(design, weapons, endurance, extras)
        if design.pintle_mounts:
            # The book prices a mount. That would be a gift to a hull whose best weapon it is.
            others = [weapon for weapon in weapons if not weapon.is_pintle]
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
                if line.rule in _PRICED_APART or line.rule == "manipulator_arm":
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
                if line.rule in _PRICED_APART
            ),
        )

    def _price(
        self, design: Design, weapons: Sequence[PricedWeapon], endurance: Term, extras: Term
    ) -> tuple[Term, Term]:
        """Its firepower, and its TV."""
        firepower = self._firepower.of(weapons, design.actions or 1)
        if weapons:
            # Its tables end at shots that almost never hit, and a tough hull gets many tries.
            firepower = greater(firepower, constant("firepower", self._figures["least_firepower"]))
        both = product("firepower × endurance", firepower, endurance)
        tv = product("fighting price", square_root("strength", both), self._scale)
        if seats := sum(line.count * _seats(line) for line in design.perks):
            each = self._extras["seat"]
            price = figure(f"{seats} seats × {each}", seats * each.value, each)
            tv = total("with its seats", (tv, price))
        if extras.value:
            each = self._extras["point"]
            added = product("for its points", extras, figure("for each point", each.value, each))
            tv = product("with its extras", tv, total("extras", (figure("1", 1), added)))
        return firepower, at_least(round_up("Threat Value", tv, "assumed"), 1, "assumed")

    def _extra_points(self, design: Design, need: MissingFigures) -> Term:
        """The points for what a fight leaves out. Flaws take off only a share of the rest."""
        gains = [*self._ranges(design), *self._traits(design, need)]
        gains += filter(None, (_points(line, 1, need) for line in design.perks))
        flaws = [*filter(None, (_points(line, -1, need) for line in design.flaws))]
        most, gained = self._extras["flaw_share"], sum(term.value for term in gains)
        if -sum(term.value for term in flaws) > gained * most.value:
            label = f"flaws, which take off at most {decimal(100 * most.value)}%"
            flaws = [figure(label, -gained * most.value, most)] if gained else []
        return total("points", [*gains, *flaws])

    def _ranges(self, design: Design) -> Iterator[Term]:
        most = self._extras["most_points"]
        for name, km in (
            ("comms", design.comms and design.comms.km),
            ("sensors", design.sensors and design.sensors.km),
            ("deployment", design.deployment),
        ):
            if km:
                each = self._extras[f"{name}_km"]
                points = min(Fraction(km, each.value), most.value)
                limit = f", at most {most}" if points == most.value else ""
                yield figure(f"{name} {decimal(km)} km ÷ {each}{limit}", points, each, most)

    def _traits(self, design: Design, need: MissingFigures) -> Iterator[Term]:
        """The points for helpful traits, each once. One that firepower ignores is no drawback."""
        best: dict[str, tuple[Exact, RatedTrait]] = {}
        for line in (*design.weapons, *design.pintle_mounts):
            for rated in line.traits:
                if (trait := rated.trait) and rated.rule not in PRICED_TRAITS:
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


def _seats(line: FeatureLine) -> int:
    return int(line.arguments.get("seats") or 0) if line.rule == "passenger_seating" else 0


def _points(line: FeatureLine, sign: int, need: MissingFigures) -> Term | None:
    feature = line.feature
    if not feature or line.rule in _PRICED_APART:
        return None
    need.lacks(*unknown_in(feature, "points", "points_per_rating"))
    rated = (
        need(line.rating, "rating", feature.id, feature.kind) if feature.points_per_rating else 0
    )
    points = line.count * ((feature.points or 0) + (feature.points_per_rating or 0) * rated)
    label = f"{line.count} × {feature.name}" if line.count > 1 else feature.name
    label += "" if line.rating is None else f" {line.rating}"
    return figure(label, sign * points, mark="assumed") if points else None
