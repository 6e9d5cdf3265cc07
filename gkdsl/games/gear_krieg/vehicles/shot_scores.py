"""What one shot scores in the combat formula, against vehicles and against infantry."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from gkdsl.games.gear_krieg.vehicles import formulas
from gkdsl.games.gear_krieg.vehicles.lookup_tables import LookupTable
from gkdsl.model.ledger import Coefficient, Term, figure, multiplied, worked
from gkdsl.model.numbers import Exact, decimal, signed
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
    is_immobile: bool


class Score(NamedTuple):
    term: Term  # its label is the working
    rank: float  # its value, for choosing among shots


_NOTHING = Score(figure("", 0), 0)


class ShotScores:
    def __init__(self, rules: Rulebook) -> None:
        self._figures = rules.coefficients("combat_formula")
        self._aim, self._margin = LookupTable(rules, "aim_factor"), LookupTable(rules, "hit_margin")
        self._on_vehicles = LookupTable(rules, "damage_to_vehicles")
        self._on_infantry = LookupTable(rules, "damage_to_infantry")
        self._not_for_men = int(rules.table("attack_modifiers").cell("modifier", rule="infantry"))
        self.of: Callable[[Shot], Score] = lru_cache(maxsize=20_000)(self._score)

    def hit_share(self, shot: Shot) -> Exact:
        """Roughly its chance to hit: its aim factor, as a share of the best."""
        modifier, best = self._modifier(shot), self._aim.rows[-1].value
        if modifier < self._aim.keys[0] or not best:
            return 0
        return Fraction(self._aim.row(modifier).value, best)

    def _modifier(self, shot: Shot) -> int:
        if not shot.on_infantry:
            return shot.modifier
        modifier = shot.modifier + int(self._figures["infantry_defense"].value)
        return modifier + (0 if shot.is_anti_infantry else self._not_for_men)

    def _score(self, shot: Shot) -> Score:
        if not shot.on_infantry:
            is_hopeless = shot.modifier < self._aim.keys[0]
            return _NOTHING if is_hopeless else self._against_vehicles(shot)
        modifier = self._modifier(shot)
        # Men who fumble are hit by any shot, and a burst then hurts them with no margin.
        luck = self._aim_for(shot, self._figures["lucky_hit"], 0)
        lucky = self._against_infantry(shot, modifier, luck, None)
        if modifier < self._aim.keys[0]:
            return lucky
        aim, margin = self._aim_at(shot, modifier), self._margin.row(modifier)
        return max(self._against_infantry(shot, modifier, aim, margin), lucky, key=lambda s: s.rank)

    def _aim_at(self, shot: Shot, modifier: int) -> Term:
        """A shot too poor to hit on the move loses nothing by standing still."""
        poor = min(modifier, int(self._figures["hits_only_when_still"].value))
        return self._aim_for(shot, self._aim.row(modifier), self._aim.row(poor))

    def _aim_for(self, shot: Shot, aim: Coefficient, least: Coefficient | int) -> Term:
        if shot.is_immobile:
            return worked("", formulas.immobile_aim, aim, self._figures["immobile"], least)
        return worked("", formulas.same, aim)

    def _against_vehicles(self, shot: Shot) -> Score:
        margin, table = self._margin.row(shot.modifier), self._on_vehicles
        damage = worked("", multiplied, margin, shot.damage + shot.rof)
        value = table.between("", damage)
        factors = self._lingering(shot, margin)
        factors += [worked("", formulas.same, self._figures["haywire"])] if shot.is_haywire else []
        if factors:
            # No shot does more than destroy its target.
            more = worked("", multiplied, value, *factors)
            value = worked("", formulas.lesser, more, table.rows[-1], also=_uses(value, *factors))
        return _score(shot.modifier, self._aim_at(shot, shot.modifier), damage, value)

    def _against_infantry(
        self, shot: Shot, modifier: int, aim: Term, margin: Coefficient | None
    ) -> Score:
        factors = self._lingering(shot, margin) if margin else []
        if shot.is_anti_infantry and shot.has_area_effect:
            factors.append(worked("", formulas.same, self._figures["area_effect"]))
        inputs = margin or 0, shot.rof, shot.damage, *factors
        damage = worked("", formulas.on_men, *inputs, also=_uses(*factors))
        return _score(modifier, aim, damage, self._on_infantry.between("", damage))

    def _lingering(self, shot: Shot, margin: Coefficient) -> list[Term]:
        if not shot.lingers or margin.value <= 1:
            return []
        return [worked("", formulas.lingering, margin, self._figures["lingering"])]


def _uses(*terms: Term) -> tuple[Coefficient, ...]:
    return tuple(used for term in terms for used in term.uses)


def _score(modifier: int, aim: Term, damage: Term, value: Term) -> Score:
    label = f"{decimal(aim.value, 3)} at {signed(modifier)} × {decimal(value.value)}"
    label += f" for damage {decimal(damage.value, 1)}"
    term = worked(label, multiplied, aim, value, also=_uses(aim, damage, value))
    return Score(term, float(term.value))
