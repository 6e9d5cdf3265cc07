"""What one shot scores in the combat formula, against vehicles and against infantry."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from gkdsl.games.gear_krieg.pricing import arithmetic
from gkdsl.games.gear_krieg.pricing.lookup_tables import LookupTable
from gkdsl.model.ledger import Coefficient, Term, computed, constant, figure, multiplied
from gkdsl.model.numbers import Exact, decimal, signed
from gkdsl.rules.rulebook import Rulebook


class ShotFigures(NamedTuple):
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
        # Each pair is for a shot at a vehicle, and for one at infantry.
        table = partial(LookupTable, rules)
        self._aim = table("aim_factor"), table("aim_at_infantry")
        self._margin = table("hit_margin"), table("margin_on_infantry")
        self._damage = table("damage_to_vehicles"), table("damage_to_infantry")
        self._area = table("area_damage_to_infantry")
        self._not_for_men = int(rules.table("attack_modifiers").cell("modifier", rule="infantry"))
        self.of: Callable[[ShotFigures], Score] = lru_cache(maxsize=20_000)(self._score)

    def hit_share(self, shot: ShotFigures) -> Exact:
        """Roughly its chance to hit: its aim factor, as a share of the best."""
        table = self._aim[shot.on_infantry]
        best = table.rows[-1].value
        return Fraction(table.row(self._modifier(shot)).value, best) if best else 0

    def _modifier(self, shot: ShotFigures) -> int:
        is_unsuited = shot.on_infantry and not shot.is_anti_infantry
        return shot.modifier + (self._not_for_men if is_unsuited else 0)

    def _score(self, shot: ShotFigures) -> Score:
        modifier = self._modifier(shot)
        # Men who fumble are hit by any shot, and a burst then hurts them with no margin.
        if not shot.on_infantry and modifier < self._aim[0].keys[0]:
            return _NOTHING
        aim, margin = self._aim_at(shot, modifier), self._margin[shot.on_infantry].row(modifier)
        damage, value = (self._on_infantry if shot.on_infantry else self._on_vehicles)(shot, margin)
        still = ", immobile" if shot.is_immobile else ""
        label = f"{decimal(aim.value, 3)} at {signed(modifier)}{still} × {decimal(value.value)}"
        label += f" for damage {decimal(damage.value, 1)}"
        term = computed(label, multiplied, aim, value, also=_uses(aim, damage, value))
        return Score(term, float(term.value))

    def _aim_at(self, shot: ShotFigures, modifier: int) -> Term:
        table = self._aim[shot.on_infantry]
        if not shot.is_immobile:
            return constant("", table.row(modifier))
        # A shot too poor to hit on the move loses nothing by standing still.
        poor = table.row(min(modifier, int(self._figures["hits_only_when_still"].value)))
        share = self._figures["immobile"]
        return computed("", arithmetic.immobile_aim, table.row(modifier), share, poor)

    def _on_vehicles(self, shot: ShotFigures, margin: Coefficient) -> tuple[Term, Term]:
        """A hit's damage, and its score."""
        table = self._damage[0]
        damage = computed("", multiplied, margin, shot.damage + shot.rof)
        value = table.between("", damage)
        factors = self._lingering(shot, margin)
        if shot.is_haywire:
            factors.append(constant("", self._figures["haywire"]))
        if factors:
            # No shot does more than destroy its target.
            more = computed("", multiplied, value, *factors)
            value = computed(
                "", arithmetic.lesser, more, table.rows[-1], also=_uses(value, *factors)
            )
        return damage, value

    def _on_infantry(self, shot: ShotFigures, margin: Coefficient) -> tuple[Term, Term]:
        factors = self._lingering(shot, margin)
        hits_everyone = shot.is_anti_infantry and shot.has_area_effect
        damage = computed(
            "", arithmetic.on_men, margin, shot.rof, shot.damage, *factors, also=_uses(*factors)
        )
        return damage, (self._area if hits_everyone else self._damage[1]).between("", damage)

    def _lingering(self, shot: ShotFigures, margin: Coefficient) -> list[Term]:
        if not shot.lingers or margin.value <= 1:
            return []
        return [computed("", arithmetic.lingering, margin, self._figures["lingering"])]


def _uses(*terms: Term) -> tuple[Coefficient, ...]:
    return tuple([used for term in terms for used in term.uses])
