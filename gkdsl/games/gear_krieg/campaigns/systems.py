"""What a vehicle or a gun has that can be broken, or run out."""

from gkdsl.games.gear_krieg.campaigns.serving import Hit, Serving
from gkdsl.games.gear_krieg.cards.figures import heaviest_first
from gkdsl.games.gear_krieg.forces.fielding import Fielded
from gkdsl.games.gear_krieg.forces.purchases import Purchase
from gkdsl.games.gear_krieg.parts.mounts import WeaponLine
from gkdsl.games.gear_krieg.vehicles.guns import Gun
from gkdsl.games.gear_krieg.vehicles.vehicle import Vehicle
from gkdsl.model.numbers import known_sum


def _arms(line: Fielded | Purchase) -> list[WeaponLine]:
    """In the card's order."""
    if isinstance(unit := line.unit, Vehicle):
        return heaviest_first([*unit.weapons, *unit.pintle_mounts])
    return [unit.line] if isinstance(unit, Gun) else []


def systems(line: Fielded | Purchase) -> dict[str, str]:
    """Their names, by the words that a hit takes."""
    found = {arm.weapon.id: arm.weapon.name for arm in _arms(line) if arm.weapon}
    found |= {"weapons": "All weapons"} if found else {}
    if isinstance(unit := line.unit, Vehicle):
        found["fire_control"] = "Fire Control"
        found |= {name: name.title() for name in ("sensors", "comms") if name in unit.record}
        found |= {perk.id: perk.name or "" for perk in unit.perks if perk.id}
    return found


def stock(line: Fielded | Purchase, of_ap: bool) -> dict[str, int | None]:
    """A full load, by weapon. AP rounds take the place of others."""
    arms, found = _arms(line), {}
    bins = line.unit.ammo_bins if isinstance(line.unit, Vehicle) else ()
    for id_ in dict.fromkeys(arm.id for arm in arms if arm.id):
        own = [arm for arm in arms if arm.id == id_]
        ap = [arm.ap.ammo for arm in own if arm.ap and isinstance(line, Fielded) and line.ap]
        loads = [arm.ammo for arm in own if "ammo" in arm.given]
        loads += [one.ammo for one in bins if one.id == id_]
        if of_ap and ap:
            found[id_] = known_sum(ap)
        elif loads and not of_ap:
            found[id_] = known_sum([*loads, *(-(rounds or 0) for rounds in ap)])
    return found


def hit_in_words(hit: Hit, unit: Serving) -> str:
    system = systems(unit.line).get(hit.system or "", "")
    effects = [f"−{hit.mp} MP" * bool(hit.mp), f"−{hit.maneuver} Maneuver" * bool(hit.maneuver)]
    effects += [
        system and f"{system} {f'−{hit.penalty}' if hit.penalty else 'out'}",
        hit.note or "",
    ]
    said = ", ".join(filter(None, effects))
    return f"{hit.damage.title()} hit{f' ({said})' if said else ''}"


def top_speed(line: Fielded | Purchase) -> int | None:
    """None if it is not known."""
    if not isinstance(unit := line.unit, Vehicle):
        return None
    tops = [speed.top for speed in (unit.walk, unit.ground) if speed]
    return None if None in tops else max(filter(None, tops), default=None)
