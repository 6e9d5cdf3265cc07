"""What a list must say of a unit that is not as the library or a pack has it."""

from collections.abc import Iterable

from gkdsl.games.gear_krieg.forces.fielding import CAMOUFLAGE, DRUGS, Fielded
from gkdsl.games.gear_krieg.forces.purchases import Purchase
from gkdsl.games.gear_krieg.parts.printed import is_stated
from gkdsl.games.gear_krieg.parts.service import Costed
from gkdsl.games.interface import Scope
from gkdsl.model.shape import Key
from gkdsl.resolve.references import references

STATED = "Stated TV"


def amendment_words(key: Key, scope: Scope, extras: Iterable[Key] = ()) -> list[str]:
    """`extras` are what a line adds to the unit."""
    if any(scope.overrides(one.key) for one in (scope.record(key), *scope.record(key).ancestors())):
        return ["Amended"]
    if any(scope.once(_uses_an_amendment, one) for one in (key, *extras)):
        return ["Amended units" if key[0] == "force" else "Amended parts"]
    return []


def line_words(line: Fielded | Purchase, scope: Scope) -> list[str]:
    if not (line.kind and line.id):
        return []
    if isinstance(line, Purchase):
        extras = [extra.record.key for extra in line.extras]
    else:
        options = (CAMOUFLAGE, line.camouflage), (DRUGS, line.combat_drugs)
        extras = [key for key, is_taken in options if is_taken]
        extras += [("hero", line.hero)] if line.hero else []
    words = amendment_words((line.kind, line.id), scope, extras)
    return [*words, STATED] if _has_stated_tv(line, scope) else words


def hides_an_estimate(line: Fielded | Purchase, scope: Scope) -> bool:
    """Whether an amendment states a price where the original has an estimate."""
    if isinstance(line, Fielded) and line.parts:
        return any(hides_an_estimate(part, scope) for part in line.parts)
    if not (line.unit and _has_stated_tv(line, scope)):
        return False
    return scope.overrides(line.unit.record.key) and line.unit.tv.calculation.basis == "estimate"


def _has_stated_tv(line: Fielded | Purchase, scope: Scope) -> bool:
    if line.unit:
        cost = scope.unit(line.unit.record.key, Costed).tv
        return cost.stated and cost.basis == "printed"
    return bool(
        line.id and line.basis == "printed" and is_stated(scope.record(("force", line.id)), scope)
    )


def _uses_an_amendment(scope: Scope, key: Key) -> bool:
    """However far down. A nation has no price, and is often amended for its colour."""
    seen, waiting = {key}, [key]
    while waiting:
        if scope.overrides(one := waiting.pop()):
            return True
        fresh = {other for other in references(scope.record(one)) if other[0] != "nation"} - seen
        seen |= fresh
        waiting += fresh
    return False
