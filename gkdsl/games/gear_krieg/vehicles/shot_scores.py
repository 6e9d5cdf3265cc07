"""What one shot scores in the combat formula, against vehicles and against infantry."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from gkdsl.games.gear_krieg.vehicles import formulas
from gkdsl.games.gear_krieg.vehicles.lookup_tables import LookupTable
from gkdsl.model.ledger import Term, multiplied, worked
from gkdsl.model.numbers import decimal, signed
from gkdsl.rules.rulebook import Rulebook


class Shot(NamedTuple):
    """Only figures, so that equal weapons share their scores."""

    on_infantry: bool
    modifier: int  # Accuracy, Fire Control, range and extra actions
    damage: int  # after any attenuation
    rof: int
    is_anti_infantry: bool
    has_area_effect: bool
    is_haywire: bool
    lingers: bool


class Score(NamedTuple):
    term: Term  # its label is the working
    rank: float  # its value, for choosing among shots
    chance: float  # to hit


class ShotScores:
    def __init__(self, rules: Rulebook) -> None:
        self._figures = rules.coefficients("combat_formula")
        self._chance = LookupTable(rules, "aim_factor")
        self._margin = LookupTable(rules, "hit_margin")
        self._values = [LookupTable(rules, f"damage_to_{t}") for t in TARGETS]
        self._against_infantry = int(
            rules.table("attack_modifiers").cell("modifier", rule="infantry")
        )
        self.of: Callable[[Shot], Score] = lru_cache(maxsize=20_000)(self._score)

    @property
    def hopeless(self) -> int:
        """A modifier below this scores nothing."""
        return self._chance.keys[0]

    def _score(self, shot: Shot) -> Score:
        modifier = shot.modifier
        if shot.on_infantry:
            modifier += int(self._figures["infantry_defense"].value)
            modifier += 0 if shot.is_anti_infantry else self._against_infantry
        if modifier < self.hopeless:
            return Score(Term("", 0), 0, 0)
        chance = self._chance.row(modifier)
        damage, value = (self._on_men if shot.on_infantry else self._on_hull)(shot, modifier)
        label = f"{chance} at {signed(modifier)} × {decimal(value.value, 1)}"
        label += f" for damage {decimal(damage.value, 1)}"
        term = worked(label, multiplied, chance, value, also=(*damage.uses, *value.uses))
        return Score(term, float(term.value), float(chance.value))

    def _on_hull(self, shot: Shot, modifier: int) -> tuple[Term, Term]:
        margin, table = self._margin.row(modifier), self._values[0]
        damage = worked("", multiplied, margin, shot.damage + shot.rof)
        value, factors = table.between("", damage), []
        if shot.is_haywire:
            factors.append(worked("", formulas.same, self._figures["haywire"]))
        if shot.lingers:
            factors.append(worked("", formulas.lingering, margin, self._figures["lingering"]))
        if factors:
            # No shot does more than destroy its target.
            uses = (*value.uses, *(used for factor in factors for used in factor.uses))
            more = worked("", multiplied, value, *factors)
            value = worked("", formulas.lesser, more, table.rows[-1], also=uses)
        return damage, value

    def _on_men(self, shot: Shot, modifier: int) -> tuple[Term, Term]:
        margin, factors = self._margin.row(modifier), []
        if shot.is_anti_infantry and shot.has_area_effect:
            factors.append(worked("", formulas.same, self._figures["area_effect"]))
        if shot.lingers:
            factors.append(worked("", formulas.lingering, margin, self._figures["lingering"]))
        uses = tuple(used for factor in factors for used in factor.uses)
        damage = worked("", formulas.on_men, margin, shot.rof, shot.damage, *factors, also=uses)
        return damage, self._values[1].between("", damage)


TARGETS = ("vehicles", "infantry")
