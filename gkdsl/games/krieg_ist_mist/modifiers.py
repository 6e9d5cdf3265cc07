"""The modifiers to a roll: who can have each, and what they come to."""

from collections.abc import Collection, Sequence

from gkdsl.games.interface import Scope
from gkdsl.games.krieg_ist_mist.stands import CLASSES, ON_THE_MOVE, Stand
from gkdsl.games.krieg_ist_mist.support import Battery, Squadron
from gkdsl.model.diagnostic import DiagnosticError
from gkdsl.model.hints import did_you_mean
from gkdsl.model.wording import choices
from gkdsl.rules.table import Row

Firer = Stand | Battery | Squadron
AREA_FIRE = {"bombardment", "speculative"}
INDIRECT = {"indirect", *AREA_FIRE}
AUTOMATIC = {"armored_infantry", "ground_attack"}
_EIGHTY_EIGHT = "gun_88mm"


def for_fire(scope: Scope) -> dict[str, Row]:
    return {row["rule"]: row for row in scope.rules.table("modifiers").rows if row["for_fire"]}


def check_names(chosen: Sequence[str], scope: Scope) -> None:
    known = for_fire(scope)
    for name in chosen:
        if name not in known:
            hint = did_you_mean(name, known, f"They are {choices(known, 'and')}.")
            raise DiagnosticError("bad-option", f"There is no modifier `{name}`.", hint=hint)


def automatic(firer: Firer, target: Stand) -> list[str]:
    """Those that follow from who the two are."""
    if isinstance(firer, Battery):
        return ["indirect"]
    if isinstance(firer, Squadron):
        return ["ground_attack"] if target.is_infantry else []
    is_tank_or_atg = not (firer.fires_as_infantry or firer.fires_indirectly)
    return ["armored_infantry"] if is_tank_or_atg and target.target == "armored_infantry" else []


def of_a_shot(firer: Firer, target: Stand, chosen: Sequence[str], scope: Scope) -> list[str]:
    """The modifiers that apply. It refuses any that these two cannot have."""
    for name in chosen:
        check(name, firer, target, scope)
    names = dict.fromkeys([*chosen, *automatic(firer, target)])
    if names.keys() >= AREA_FIRE:
        raise DiagnosticError("bad-option", "Fire is a bombardment or speculative, but not both.")
    if names.keys() >= {"bombardment", "flank"}:
        raise DiagnosticError("bad-option", "A bombardment has no flank shots.")
    if names.keys() & INDIRECT and (target.troop_type == "hq" or target.supply):
        message = f"Indirect fire cannot hit {target.name}, as it is an HQ or a supply stand."
        raise DiagnosticError("no-odds", message)
    # Night fire counts as indirect, and area fire's penalty replaces that of either.
    replaced = {"indirect"} if "night" in names else set()
    replaced |= {"indirect", "night"} if names.keys() & AREA_FIRE else set()
    return [name for name in names if name not in replaced]


def check(name: str, firer: Firer, target: Stand, scope: Scope) -> None:
    """A modifier that a project adds to the table is for anyone."""
    stand = firer if isinstance(firer, Stand) else None
    if name in INDIRECT and not (isinstance(firer, Battery) or (stand and stand.fires_indirectly)):
        raise DiagnosticError("bad-option", f"{firer.name} cannot fire indirectly.")
    if name in ON_THE_MOVE and stand and stand.moves_and_fires is False:
        hint = "Artillery, anti-tank guns and an `spg` with no `turret` never can."
        raise DiagnosticError("bad-option", f"{firer.name} cannot move and fire.", hint=hint)
    is_atg = stand and stand.troop_type == "towed_artillery" and not stand.fires_indirectly
    is_88 = stand and _has_an_88(stand, scope)
    has_flank = target.armor_class not in (None, CLASSES[-1]) and target.is_vehicle
    is_automatic = name in automatic(firer, target)
    allowed, whom = {
        "prone": (target.is_infantry, "a target that is infantry"),
        "flank": (stand and has_flank, "a stand that fires at an armored vehicle's flank or rear"),
        "fixed_88": (is_atg and is_88, f"a towed gun that is, or extends, `{_EIGHTY_EIGHT}`"),
        "fixed_gun": (is_atg and not is_88, "a towed anti-tank gun that is not an 88mm"),
        "infantry_moved": (stand and stand.is_infantry, "infantry that fires"),
        "armor_moved": (stand and not stand.is_infantry, "a vehicle that fires"),
        "armored_infantry": (is_automatic, "a tank or anti-tank gun against armored infantry"),
        "ground_attack": (is_automatic, "a squadron against infantry"),
    }.get(name, (True, ""))
    if not allowed:
        message = f"{firer.name} cannot have `{name}` against {target.name}."
        raise DiagnosticError("bad-option", message, hint=f"It is only for {whom}.")


def _has_an_88(stand: Stand, scope: Scope) -> bool:
    gun = scope.record(("gun", stand.gun)) if stand.gun else None
    return gun is not None and _EIGHTY_EIGHT in {one.id for one in (gun, *gun.ancestors())}


def net(names: Collection[str], scope: Scope) -> tuple[int, int]:
    """How much easier the roll is, and its dice. The chart's own modifiers are capped together."""
    rows = [row for row in scope.rules.table("modifiers").rows if row["rule"] in names]
    charted = other = 0
    for row in rows:
        change = (row["value"] or 0) * (1 if row["applies_to"] == "roll" else -1)
        charted, other = (charted + change, other) if row["in_chart"] else (charted, other + change)
    cap = int(scope.rules.coefficients("modifiers")["cap"].value)
    return max(-cap, min(cap, charted)) + other, max((row["dice"] or 1 for row in rows), default=1)
