"""The odds of one round of a close assault."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from gkdsl.games.interface import Scope
from gkdsl.games.krieg_ist_mist import modifiers
from gkdsl.games.krieg_ist_mist.fire import Roll, no_weapon, roll_of, shots
from gkdsl.games.krieg_ist_mist.stands import ON_THE_MOVE, Stand
from gkdsl.model.combat import Odds, OddsRow
from gkdsl.model.diagnostic import DiagnosticError

MOST_STANDS = 4  # at the front, the rear and two overlaps
_NEVER = Fraction(0)
_OUTCOMES = ("unhurt", "hit", "destroyed")
_ONLY_FOR_FIRE = {*modifiers.INDIRECT, *ON_THE_MOVE, "night", "fixed_88", "fixed_gun"}
_NOTES = (
    "This is one round, after any fire at the charge. The defender strikes the front stand.",
    "Assumed: the rolls are simultaneous and at short range, and the defender's bonus, cover and "
    "digging in raise the attacker's score.",
)


class Assault(NamedTuple):
    stands: int
    attackers_hit: int  # they are counted from the front stand
    defender_hit: bool


def assault_odds(
    attacker: Stand, defender: Stand, assault: Assault, chosen: Sequence[str], scope: Scope
) -> Odds:
    title = f"{attacker.name} in close assault against {defender.name}"
    name, notes = defender.name, [*_NOTES]
    if defender.troop_type == "hq":
        defender = scope.unit(("stand", "infantry"), Stand)
        notes.append("An HQ defends as infantry.")
    is_gun = defender.troop_type == "towed_artillery" or defender.fires_indirectly
    _check(attacker, defender, assault, chosen, is_gun, scope)
    if not attacker.ranges:
        raise no_weapon(attacker, defender)
    if "prone" in chosen or (is_gun and "flank" in chosen):
        rows = [_row(attacker.name, name, "no roll", [], 0)]
        notes = ["Prone infantry, and guns that are assaulted from behind, die with no roll."]
    else:
        rolls = _attackers_rolls(attacker, defender, assault, chosen, scope)
        dice = Counter(map(str, rolls)).items()
        words = ", ".join(one.replace(" d", f" {n}d") if n > 1 else one for one, n in dice)
        rows = [_row(attacker.name, name, words, rolls, _hits_left(defender, assault.defender_hit))]
        names = ["assault_guns"] * is_gun + ["assault_hit"] * assault.defender_hit
        if reply := _roll(defender, attacker, names, scope):
            left = _hits_left(attacker, assault.attackers_hit > 0)
            rows.append(_row(name, attacker.name, str(reply), [reply], left, "defender"))
        else:
            notes.append(f"{name} has no weapon that can hurt {attacker.name}.")
        notes += ["One stand attacks the flank or rear."] if "flank" in chosen else []
    if is_gun and defender.is_vehicle:
        notes.append("Assumed: self-propelled artillery defends as other artillery does.")
    settings = {
        "modifier": [*dict.fromkeys(chosen)],
        "assault": assault.stands,
        "attackers_hit": assault.attackers_hit or None,
        "defender_hit": assault.defender_hit,
    }
    return Odds(title, settings, ("side", "fight", "roll"), _OUTCOMES, rows, notes)


def _check(
    attacker: Stand,
    defender: Stand,
    assault: Assault,
    chosen: Sequence[str],
    is_gun: bool,
    scope: Scope,
) -> None:
    for name in chosen:
        if name in _ONLY_FOR_FIRE:
            raise DiagnosticError("bad-option", f"`{name}` does not apply to a close assault.")
        if not (name == "flank" and is_gun):
            modifiers.check(name, attacker, defender, scope)
    if assault.attackers_hit > assault.stands:
        raise DiagnosticError("bad-option", "More attackers are hit than are in the assault.")
    for stand, is_hit in ((attacker, assault.attackers_hit), (defender, assault.defender_hit)):
        if is_hit and _hits_left(stand, True) < 1:
            message = f"One hit destroys {stand.name}, so it cannot be hit already."
            raise DiagnosticError("bad-option", message)


def _hits_left(stand: Stand, is_hit: bool) -> int:
    return (stand.hits_to_destroy or 1) - is_hit


def _roll(stand: Stand, enemy: Stand, names: Sequence[str], scope: Scope) -> Roll | None:
    if enemy.target == "open_spg":  # an assault rolls a d20 against any armor
        enemy = replace(enemy, target="armor")
    found = shots(stand, enemy, (), scope)
    names = [*names, *modifiers.automatic(stand, enemy)]
    return roll_of(found[0], names, scope) if found else None


def _attackers_rolls(
    attacker: Stand, defender: Stand, assault: Assault, chosen: Sequence[str], scope: Scope
) -> list[Roll]:
    rolls = []
    for place in range(assault.stands):
        is_last = place == assault.stands - 1
        names = ["assault_defender", *(name for name in chosen if name != "flank" or is_last)]
        names += ["assault_hit"] if place < assault.attackers_hit else []
        if not (roll := _roll(attacker, defender, names, scope)):
            raise no_weapon(attacker, defender)
        rolls.append(roll)
    return rolls


def _row(
    who: str, whom: str, words: str, rolls: Sequence[Roll], hits_left: int, side: str = "attacker"
) -> OddsRow:
    by_hits = [Fraction(1)]
    for roll in rolls:
        pairs = zip([*by_hits, _NEVER], [_NEVER, *by_hits], strict=True)
        by_hits = [same * roll.miss + fewer * (1 - roll.miss) for same, fewer in pairs]
    chances = dict.fromkeys(_OUTCOMES, _NEVER)
    for hits, chance in enumerate(by_hits):
        chances["destroyed" if hits >= hits_left else "hit" if hits else "unhurt"] += chance
    return {"side": side, "fight": f"{who} at {whom}", "roll": words, **chances}
