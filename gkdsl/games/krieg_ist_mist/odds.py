"""The chance that one stand hits another."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from gkdsl.games.interface import Combat, Scope
from gkdsl.games.krieg_ist_mist.stands import CLASSES, D20, ON_FOOT, ON_THE_MOVE, Stand, chart_score
from gkdsl.model.combat import Odds, OddsOption
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import did_you_mean
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, choices, listed
from gkdsl.rules.table import Row

_OPTIONS = (
    OddsOption("modifier", "any of the modifiers table's, such as cover,flank", repeats=True),
)
_D10 = 10
_TO_FIRE = ("troop_type", "gun", "gun_group", "gun_modifier")
_TO_BE_HIT = ("armor_class", "armor_modifier", "target")


class KriegIstMistCombat(Combat):
    def options(self) -> Sequence[OddsOption]:
        return _OPTIONS

    def option_values(self, scope: Scope) -> Mapping[str, str]:
        return {rule: row["condition"] or rule for rule, row in _fire_modifiers(scope).items()}

    def odds(self, attacker: Unit, target: Unit, options: Mapping[str, Any], scope: Scope) -> Odds:
        chosen = options["modifier"] or []
        return _odds(_stand(attacker, _TO_FIRE), _stand(target, _TO_BE_HIT), chosen, scope)


def _stand(unit: Unit, figures: Sequence[str]) -> Stand:
    """The unit, if it is a stand and these figures of it are known."""
    if not isinstance(unit, Stand):
        message = f"`{unit.id}` is {a(unit.kind)}, and odds are between stands."
        raise DiagnosticError("no-odds", message)
    needed = figures if unit.target else (*figures, "troop_type")
    if missing := [path for path in unit.unknown if path in needed]:
        message = f"The odds need {listed(missing)} of {unit.id}."
        raise DiagnosticError("no-odds", message, unit.record.span)
    return unit


def _odds(attacker: Stand, target: Stand, chosen: Sequence[str], scope: Scope) -> Odds:
    if "indirect" in chosen and not (attacker.ranges and attacker.ranges.indirect):
        raise DiagnosticError("bad-option", f"{attacker.name} cannot fire indirectly.")
    if attacker.moves_and_fires is False and set(chosen) & set(ON_THE_MOVE):
        hint = "Artillery, anti-tank guns and an `spg` with no `turret` never can."
        raise DiagnosticError("bad-option", f"{attacker.name} cannot move and fire.", hint=hint)
    on_foot = attacker.troop_type in ON_FOOT
    armor_class = target.armor_class or (CLASSES[-1] if target.target == "soft_skin" else None)
    by_chart = target.target in (("armor",) if on_foot else ("armor", "soft_skin", "open_spg"))
    automatic = ["armored_infantry"] if target.target == "armored_infantry" and not on_foot else []
    rows = _modifiers([*chosen, *automatic], armor_class if by_chart else None, scope)
    easier, dice = _net(rows, scope), max((row["dice"] or 1 for row in rows), default=1)
    shots: list[tuple[str, int, int, int | None]] = []
    if by_chart and armor_class and attacker.gun_group:
        harder = (target.armor_modifier or 0) - (attacker.gun_modifier or 0)
        for band in attacker.to_hit:
            score = chart_score(attacker.gun_group, armor_class, band.band, scope)
            shots.append((band.band, band.mm, D20, score and score + harder - easier))
    elif attacker.ranges and attacker.ranges.direct and target.d10_to_hit:
        lobbed = attacker.ranges.indirect if "indirect" in chosen else None
        fire = ("indirect", lobbed) if lobbed else ("direct", attacker.ranges.direct)
        shots.append((*fire, _D10, target.d10_to_hit - easier))
    if not shots:
        message = f"{attacker.name} has no weapon that can hurt {target.name}."
        raise DiagnosticError("no-odds", message)
    return Odds(
        title=f"{attacker.name} against {target.name}",
        settings={"modifier": [row["rule"] for row in rows]},
        keys=("range", "reach", "roll"),
        outcomes=("miss", "hit"),
        rows=[_row(*shot, dice) for shot in shots],
        notes=[f"Hits to destroy {target.name}: {target.hits_to_destroy}."],
    )


def _fire_modifiers(scope: Scope) -> dict[str, Row]:
    return {row["rule"]: row for row in scope.rules.table("modifiers").rows if row["for_fire"]}


def _modifiers(chosen: Sequence[str], armor_class: str | None, scope: Scope) -> list[Row]:
    known = _fire_modifiers(scope)
    for name in chosen:
        if name not in known:
            hint = did_you_mean(name, known, f"They are {choices(known, 'and')}.")
            raise DiagnosticError("bad-option", f"There is no modifier `{name}`.", hint=hint)
    if "flank" in chosen and armor_class in (None, CLASSES[-1]):
        raise DiagnosticError("bad-option", "Only an armored vehicle has a flank or a rear.")
    return [known[name] for name in dict.fromkeys(chosen)]


def _net(rows: Sequence[Row], scope: Scope) -> int:
    """How much easier the shot is. The chart's own modifiers are capped, taken together."""
    charted = other = 0
    for row in rows:
        change = (row["value"] or 0) * (1 if row["applies_to"] == "roll" else -1)
        charted, other = (charted + change, other) if row["in_chart"] else (charted, other + change)
    cap = int(scope.rules.coefficients("modifiers")["cap"].value)
    return max(-cap, min(cap, charted)) + other


def _row(
    band: str, mm: int, sides: int, needed: int | None, dice: int
) -> dict[str, str | int | Fraction]:
    failing = sides if needed is None else max(0, min(sides, needed - 1))
    miss = Fraction(failing, sides) ** dice
    rolled = f"{dice}d{sides}" if dice > 1 else f"d{sides}"
    roll = "cannot hit" if failing == sides else f"{failing + 1}+ on {rolled}"
    return {"range": band, "reach": f"to {mm} mm", "roll": roll, "miss": miss, "hit": 1 - miss}
