"""Endurance, in the combat formula: how long a vehicle lasts under an average enemy's fire."""

from collections import defaultdict
from fractions import Fraction
from functools import cache, lru_cache

from gkdsl.games.gear_krieg.vehicles.design import Design
from gkdsl.games.gear_krieg.vehicles.fights import SIDE_HIT, shares
from gkdsl.games.gear_krieg.vehicles.lookup_tables import LookupTable
from gkdsl.model.ledger import Term, constant, figure, multiplied, quotient, total, worked
from gkdsl.model.numbers import Exact, decimal, signed
from gkdsl.rules.rulebook import Rulebook

_Defense = tuple[int, int] | None  # its modifiers when moving and when still. None is no roll.
# The coefficients that its armor is multiplied by, for what one lucky hit can finish.
_Frailties = tuple[str, ...]


class Endurance:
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
        self._term = lru_cache(maxsize=5000)(self._work_out)
        self._line = lru_cache(maxsize=5000)(self._work_out_line)

    def of(self, design: Design, weapons: int) -> Term:
        """The same armor costs the same, whether it is base armor or Reinforced."""
        base = (design.armor.light or 0) if design.armor else 0
        armor = tuple([base + design.reinforcement(side) for side in self._sides])
        frail = {"one_crewman": design.crew == 1, "one_weapon": weapons <= 1}
        return self._term(armor, self._modifiers(design), tuple([k for k in frail if frail[k]]))

    def _modifiers(self, design: Design) -> _Defense:
        """In whichever of its modes is best for each."""
        clumsy = [line for line in design.flaws if line.rule == "decreased_maneuver"]
        modes = []
        for mode, speed in (("ground", design.ground), ("walk", design.walk)):
            if speed:
                here = (one for one in clumsy if one.arguments.get("movement") in (None, mode))
                maneuver = (design.maneuver or 0) - sum(f.count * (f.rating or 0) for f in here)
                modes.append((maneuver + self._moved(speed.combat or 0), maneuver + self._moved(0)))
        if design.is_emplaced or not modes:
            return None
        return max(moving for moving, _ in modes), max(still for _, still in modes)

    def _work_out(self, armor: tuple[int, ...], defense: _Defense, frailties: _Frailties) -> Term:
        """For half of the shots it advances on a still enemy, and for the rest he advances."""
        worst, often = self._exposure.keys[0], defaultdict[tuple[int, int], Exact](int)
        moving, still = defense or (worst, worst)
        # A defense total is never below 0, so the enemy's loss counts even for the worst of them.
        least_still = int(self._figures["least_still_defense"].value)
        for share, arc, points in zip(self._sides.values(), self._arcs, armor, strict=True):
            often[max(worst, moving + arc), points] += Fraction(share, 2)
            often[max(least_still, still + arc + self._steady), points] += Fraction(share, 2)
        lines = [self._line(often[key], *key, frailties) for key in sorted(often, reverse=True)]
        risk = total("risk", (*lines, constant("other risks", self._figures["other_risks"])))
        return quotient("endurance", figure("100", 100), risk)

    def _work_out_line(
        self, share: Exact, modifier: int, armor: int, frailties: _Frailties
    ) -> Term:
        factors = [self._protection.row(modifier), *(self._figures[name] for name in frailties)]
        counted = worked("", multiplied, armor, *factors)
        exposure, risk = self._exposure.row(modifier), self._risk.between("", counted)
        label = (
            f"defense {signed(modifier)}: {decimal(share, 3)} × {exposure} × {decimal(risk.value)}"
        )
        label += f" for armor {decimal(counted.value, 1)} ({'×'.join(map(str, (armor, *factors)))})"
        return worked(label, multiplied, share, exposure, risk, also=(*risk.uses, *counted.uses))
