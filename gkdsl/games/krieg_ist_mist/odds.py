"""The options of `odds`, and which sort of fight they ask for."""

from collections.abc import Mapping, Sequence
from typing import Any

from gkdsl.games.interface import Combat, Scope
from gkdsl.games.krieg_ist_mist import modifiers
from gkdsl.games.krieg_ist_mist.assault import MOST_STANDS, Assault, assault_odds
from gkdsl.games.krieg_ist_mist.fire import anti_aircraft_odds, fire_odds
from gkdsl.games.krieg_ist_mist.stands import Stand
from gkdsl.games.krieg_ist_mist.support import Battery, Squadron
from gkdsl.model.combat import Odds, OddsOption
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.unit import Unit
from gkdsl.model.wording import a, listed

_OPTIONS = (
    OddsOption("modifier", "any of the modifiers table's, such as cover,flank", repeats=True),
    OddsOption(
        "assault",
        "a close assault, by this many stands",
        least=1,
        most=MOST_STANDS,
        title="Stands in close assault",
    ),
    OddsOption("attackers-hit", "how many of those already have a hit", most=MOST_STANDS),
    OddsOption("defender-hit", "the assaulted stand already has a hit"),
)
_TO_FIRE = ("troop_type", "gun", "gun_group", "gun_modifier")
_TO_BE_HIT = ("armor_class", "armor_modifier", "target")


class KriegIstMistCombat(Combat):
    def options(self) -> Sequence[OddsOption]:
        return _OPTIONS

    def option_values(self, scope: Scope) -> Mapping[str, str]:
        rows = modifiers.for_fire(scope).items()
        return {id_: row["condition"] or id_ for id_, row in rows if id_ not in modifiers.AUTOMATIC}

    def odds(self, attacker: Unit, target: Unit, options: Mapping[str, Any], scope: Scope) -> Odds:
        chosen = options["modifier"] or []
        modifiers.check_names(chosen, scope)
        hit = options["attackers_hit"] or 0, bool(options["defender_hit"])
        if options["assault"]:
            one, other = (_stand(unit, _TO_FIRE + _TO_BE_HIT) for unit in (attacker, target))
            return assault_odds(one, other, Assault(options["assault"], *hit), chosen, scope)
        if any(hit):
            message = "Earlier hits matter only in a close assault."
            raise DiagnosticError("bad-option", message, hint="Say how many stands assault.")
        _check_known(attacker, _TO_FIRE)
        firer = attacker if isinstance(attacker, Battery | Squadron) else _stand(attacker, ())
        if not isinstance(target, Squadron):
            return fire_odds(firer, _stand(target, _TO_BE_HIT), chosen, scope)
        if chosen:
            raise DiagnosticError("bad-option", "Anti-aircraft fire has no modifiers.")
        return anti_aircraft_odds(firer, target, scope)


def _stand(unit: Unit, figures: Sequence[str]) -> Stand:
    """The unit, if it is a stand and these figures of it are known."""
    if not isinstance(unit, Stand):
        message = f"`{unit.id}` is {a(unit.kind)}, and these odds are between stands."
        raise DiagnosticError("no-odds", message)
    _check_known(unit, figures if unit.target else (*figures, "troop_type"))
    return unit


def _check_known(unit: Unit, figures: Sequence[str]) -> None:
    if missing := [path for path in unit.unknown if path in figures]:
        message = f"The odds need {listed(missing)} of {unit.id}."
        raise DiagnosticError("no-odds", message, unit.record.span)
