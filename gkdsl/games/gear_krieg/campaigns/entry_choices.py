"""What an entry of a battle can name: only the Commands, units and systems that its step takes."""

from collections.abc import Collection

from gkdsl.games.gear_krieg.campaigns.post_battle import TAKE_FORMATIONS, PostBattle
from gkdsl.games.gear_krieg.campaigns.units import CampaignUnit

_BY_COMMAND = {"victory_points", "holds_field", "salvage", "recruitment", "reinforcement"}
_BY_COMMAND |= {"supply", "redeployment", "modifiers"}
_ONLY_WHEN_DUE = ("experience", "heroes", "shortage", "no_fuel")


def allowed(battle: PostBattle, field: str, part: str, label: str | None) -> Collection[str] | None:
    """The ids or labels that a part of an entry can be, or None for any. `label` is its unit's."""
    if field == "fought_by":
        return {one.command.id for one in battle.labels.all if one.command.status == "active"}
    if part == "command" or field in _BY_COMMAND:
        holder = battle.record.text("holds_field") if field == "salvage" else None
        return [one.id for one in battle.commands if holder in (None, one.id)]
    if part in ("system", "weapon"):
        named = battle.labels.get(label or "")
        if not named or named.is_formation:
            return None
        return named.units[0].systems if part == "system" else named.units[0].full_ammunition()
    if part not in ("unit", ""):
        return None
    if field in _ONLY_WHEN_DUE:
        due = (one for one in battle.due if one.field == field)
        return {label for one in due for label in (one.unit, *one.among) if label}
    if part == "unit" or field in (*TAKE_FORMATIONS, "steadfast"):
        return {
            battle.labels.shortest(one.command, one.label)
            for one in battle.labels.all
            if one.command in battle.commands
            and (field in TAKE_FORMATIONS or not one.is_formation)
            and any(_takes(battle, field, u) for u in one.units if u not in one.command.awaited)
        }
    return None


def _takes(battle: PostBattle, field: str, unit: CampaignUnit) -> bool:
    if unit.lost_in:
        return False
    match field:
        case "repairs":
            return bool(unit.hits)
        case "replacements":
            return len(unit.living) < len(unit.men)
        case "refits":
            return unit.kind in ("vehicle", "gun", "squad")
        case _ if unit not in battle.fought:
            return False
        case "hits":
            return unit.kind in ("vehicle", "gun")
        case "ammunition":
            return unit.is_support or bool(unit.full_ammunition())
        case "casualties" | "steadfast":
            return bool(unit.living)
    return True
