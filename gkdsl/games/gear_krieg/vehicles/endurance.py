"""Endurance, in the combat formula: how long a vehicle lasts under an average enemy's fire."""

from collections import defaultdict
from functools import lru_cache

from gkdsl.games.gear_krieg.vehicles import formulas
from gkdsl.games.gear_krieg.vehicles.design import Design
from gkdsl.games.gear_krieg.vehicles.fights import SIDE_HIT, shares
from gkdsl.games.gear_krieg.vehicles.lookup_tables import LookupTable
from gkdsl.model.ledger import Term, constant, figure, multiplied, product, quotient, total, worked
from gkdsl.model.numbers import Exact, decimal, signed
from gkdsl.rules.rulebook import Rulebook

_Defense = tuple[int, int] | None  # its modifiers when moving and when still. None is no roll.


class Endurance:
    def __init__(self, rules: Rulebook) -> None:
        self._figures, self._moving = (
            rules.coefficients("combat_formula"),
            rules.table("defense_movement"),
        )
        self._armor = LookupTable(rules, "armor_risk")
        self._defense = LookupTable(rules, "defense_risk")
        self._sides: dict[str, Exact] = defaultdict(int)
        for direction, share in shares(rules, "worth_arcs").items():
            self._sides[SIDE_HIT[direction]] += share
        self._term = lru_cache(maxsize=5000)(self._work_out)
        self._moved = lru_cache(maxsize=None)(self._modifier_for)

    def of(self, design: Design, weapons: int) -> Term:
        base = (design.armor.light or 0) if design.armor else 0
        armor = tuple([base + design.reinforcement(side) for side in self._sides])
        return self._term(armor, self._modifiers(design), design.crew == 1, weapons <= 1)

    def _modifiers(self, design: Design) -> _Defense:
        """In whichever of its modes is best for each."""
        clumsy = [line for line in design.flaws if line.id == "decreased_maneuver"]
        modes = []
        for mode, speed in (("ground", design.ground), ("walk", design.walk)):
            if speed:
                here = (one for one in clumsy if one.arguments.get("movement") in (None, mode))
                maneuver = (design.maneuver or 0) - sum(f.count * (f.rating or 0) for f in here)
                modes.append((maneuver + self._moved(speed.combat or 0), maneuver + self._moved(0)))
        if design.is_emplaced or not modes:
            return None
        return max(moving for moving, _ in modes), max(still for _, still in modes)

    def _modifier_for(self, distance: int) -> int:
        return int(self._moving.cell("modifier", distance))

    def _work_out(
        self, armor: tuple[int, ...], defense: _Defense, one_man: bool, one_weapon: bool
    ) -> Term:
        factors = [self._of_defense(defense)]
        if one_man:
            factors.append(constant("a crew of one", self._figures["one_crewman"]))
        if one_weapon:
            factors.append(constant("only one weapon to lose", self._figures["one_weapon"]))
        from_fire = product("risk from fire", self._of_armor(armor), *factors)
        risk = total("risk", (from_fire, constant("other risks", self._figures["other_risks"])))
        return quotient("endurance", figure("100", 100), risk)

    def _of_armor(self, armor: tuple[int, ...]) -> Term:
        """The same figure costs the same, whether it is base armor or Reinforced."""
        if len(set(armor)) == 1:
            return self._armor.between(f"armor {armor[0]}", armor[0])
        lines = []
        for (side, share), points in zip(self._sides.items(), armor, strict=True):
            risk = self._armor.between("", points)
            label = f"{side}: {decimal(share, 3)} × {decimal(risk.value)} for armor {points}"
            lines.append(worked(label, multiplied, share, risk, also=risk.uses))
        return total("armor", lines)

    def _of_defense(self, defense: _Defense) -> Term:
        if defense is None:
            return constant("no defense roll", self._defense.rows[0])
        moving, still = rows = [self._defense.row(modifier) for modifier in defense]
        label = f"defense: mean of {moving} moving ({signed(defense[0])})"
        label += f" and {still} still ({signed(defense[1])})"
        return worked(label, formulas.mean, *rows)
