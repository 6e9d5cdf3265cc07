"""What a target adds to its roll, and what a hit does to it."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from gkdsl.games.gear_krieg.combat.attacker import issued
from gkdsl.games.gear_krieg.infantry import squads
from gkdsl.games.gear_krieg.infantry.heroes import Hero
from gkdsl.games.gear_krieg.infantry.squads import Squad
from gkdsl.games.gear_krieg.parts.quality import Quality
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.games.interface import Scope
from gkdsl.model.cost import MissingFigures
from gkdsl.model.diagnostic import Refusal

Margins = Mapping[tuple[bool, int | None], Fraction]
AGAINST_ARMOR = ("miss", "no_effect", "light", "heavy", "overkill")
AGAINST_MEN = ("miss", "tie", "wound")
_FACES: dict[str, list[tuple[str, ...]]] = {
    "front": [("F", "FF")],
    "rear": [("Rr",)],
    "flank": [("L",), ("Rt",)],
}


class Defense(NamedTuple):
    modifier: int
    armor: int | None  # None for infantry
    men: int
    settings: dict[str, Any]


def defense(
    unit: Vehicle | Squad | Hero,
    level: Quality,
    options: Mapping[str, Any],
    need: MissingFigures,
    scope: Scope,
) -> Defense:
    arc = scope.rules.table("defense_modifiers").cell("modifier", rule=options["arc"])
    if not isinstance(unit, Vehicle):
        each = scope.rules.table("attack_modifiers").cell("modifier", rule="encumbrance")
        burden = squads.encumbrance([t for t in issued(unit) if t.gear], level, scope)
        men = need(unit.men, f"troopers of {unit.id}") if isinstance(unit, Squad) else 1
        return Defense(
            arc + int(need(burden, f"encumbrance of {unit.id}")) * each, None, int(men), {}
        )
    modes = {"ground": unit.ground, "walk": unit.walk}
    speeds = {
        mode: speed.combat if speed else None
        for mode, speed in modes.items()
        if mode in unit.record
    }
    mode = options["mode"] or max(speeds, key=lambda name: speeds[name] or 0)
    if mode not in speeds:
        raise Refusal("bad-option", f"{unit.name} has no `{mode}` movement.", unit.record.span)
    moved = options["target_moved"]
    moved = need(speeds[mode], f"{mode} of {unit.id}") if moved is None else moved
    clumsy = sum(
        line.count * need(line.rating, f"flaws of {unit.id}")
        for line in unit.flaws
        if line.id == "decreased_maneuver" and line.arguments.get("movement") in (None, mode)
    )
    moving = scope.rules.table("defense_movement").cell("modifier", moved)
    modifier = need(unit.maneuver, f"maneuver of {unit.id}") - clumsy + moving + arc
    base = need(unit.armor.light if unit.armor else None, f"armor of {unit.id}")
    armor = int(base + _reinforcement(unit, options["arc"], need))
    return Defense(int(modifier), armor, 1, {"mode": mode, "target_moved": moved, "armor": armor})


def _reinforcement(unit: Vehicle, arc: str, need: MissingFigures) -> int:
    """A flank counts as reinforced only as far as both flanks are."""
    return min(
        sum(
            line.count * int(need(line.rating, f"perks of {unit.id}"))
            for line in unit.perks
            if line.id == "reinforced_armor" and line.arguments.get("arc", "T") in (*face, "T")
        )
        for face in _FACES[arc]
    )


def on_armor(margins: Margins, multiplier: int, armor: int, scope: Scope) -> dict[str, Fraction]:
    table = scope.rules.table("damage_vs_armor")
    thresholds = {
        name: armor * table.cell("armor_multiple", outcome=name) for name in AGAINST_ARMOR[2:]
    }
    chances = dict.fromkeys(AGAINST_ARMOR, Fraction())
    for (hit, margin), chance in margins.items():
        reached = [
            name for name, least in thresholds.items() if (margin or 0) * multiplier >= least
        ]
        chances["miss" if not hit else reached[-1] if reached else "no_effect"] += chance
    return chances


def on_men(margins: Margins, multiplier: int, rof: int, struck: int) -> dict[str, Fraction]:
    """A tie gives one Pinned counter and a wound two, so either pins."""
    chances: dict[str, Fraction] = defaultdict(Fraction)
    for (hit, margin), chance in margins.items():
        damage = ((margin or 0) + rof) * multiplier if hit else 0
        chances["wound" if damage else "tie" if margin == 0 else "miss"] += chance
        chances["expected_damage"] += chance * damage * struck
    return {
        **{name: chances[name] for name in AGAINST_MEN},
        "pin": chances["tie"] + chances["wound"],
        "expected_damage": chances["expected_damage"],
        "expected_pins": chances["tie"] + 2 * chances["wound"],
    }
