"""Random legal vehicles, each with weapons of its own, and small changes to them."""

import random
from copy import deepcopy
from typing import Any

from benchmarks.samples import Fields

_LIBRARY_GUNS = (
    "light_mg", "medium_mg", "heavy_mg", "autocannon_20mm", "kwk_37mm", "kwk_50mm_l60", "m3_75mm",
    "m1_76mm", "howitzer_75mm", "howitzer_105mm", "pak_40_gun", "pak_43_gun", "walker_grenades",
)  # fmt: skip
_PINTLES = ("light_mg", "medium_mg", "heavy_mg", "bazooka", "flamethrower")
_ARCS = ("T", "T", "T", "T", "F", "F", "FF", "FF", "Rr", "L", "Rt")
# Each with how often a weapon has it, and its ratings.
_TRAITS: dict[str, tuple[float, tuple[int, ...]]] = {
    "rof": (0.35, (1, 1, 2, 2, 3, 4)),
    "ai": (0.3, ()),
    "ae": (0.15, (0, 1, 2)),
    "ad": (0.1, (1, 2, 3)),
    "slow": (0.08, (1, 2, 3)),
    "ph": (0.06, (1, 2, 3)),
    "mr": (0.06, (1, 3, 5, 8)),
    "if": (0.08, ()),
    "hw": (0.05, ()),
    "sb": (0.06, ()),
    "rockets": (0.05, ()),
    "linked": (0.08, ()),
    "coax": (0.08, ()),
    "heat": (0.05, ()),
}
_PERKS = ("amphibious", "low_profile", "improved_off_road", "glider_capable", "ammo_storage", "ecm")
_FLAWS = ("buttoned_up", "overheating", "poor_towing", "inefficient_controls", "exposed_fc")
_LIMITS = {
    "arc": ("F", "T", "flank", "Rr"),
    "target": ("infantry", "vehicles"),
    "range": ("point_blank", "short", "medium", "long", "extreme"),
    "speed": ("stationary", "moving"),
}

# A vehicle's fields, and the weapons that it declares, by their ids.
Design = tuple[Fields, dict[str, Fields]]


def design(dice: random.Random, is_extreme: bool = False) -> Design:
    """An extreme one has figures from the whole range that `check` passes with no warning."""
    size = dice.randint(3, 21 if is_extreme else 16)
    armor = dice.randint(1, 3 * size) if is_extreme else dice.randint(2, 2 * size)
    worst, best = (-7, 1) if is_extreme else (-4, 0)
    top, weapons = dice.randint(0 if is_extreme else 2, 20 if is_extreme else 12), {}
    vehicle: Fields = {
        "size": size,
        "crew": dice.randint(1, min(2 * size, 16 if is_extreme else 6)),
        "maneuver": dice.randint(worst, best),
        "fire_control": dice.randint(worst + 1, best),
        "armor": {"light": armor},
        dice.choice(["ground"] * 3 + ["walk"]): {"combat": (top + 1) // 2, "top": top},
        "deployment": dice.randint(50, 500),
        "weapons": [],
        "perks": _perks(dice, armor, is_extreme),
        "flaws": [{"id": id_} for id_ in dice.sample(_FLAWS, dice.randint(0, 2))],
    }
    if dice.random() < 0.15:
        vehicle.setdefault("ground", {"combat": 4, "top": 7})
    if dice.random() < 0.6:
        vehicle["comms"] = {"rating": dice.randint(-3, 0), "km": dice.randint(1, 20)}
    for number in range(dice.choice([1, 1, 2, 2, 3, 4])):
        if dice.random() < 0.5:
            weapons[id_ := f"gun_{number}"] = weapon(dice, is_extreme)
        else:
            id_ = dice.choice(_LIBRARY_GUNS)
        vehicle["weapons"].append(_line(dice, id_))
    if is_extreme and dice.random() < 0.15:
        weapons["gun_5"] = _light_weapon(dice)
        line = _line(dice, "gun_5") | {"count": dice.choice([1, 1, 4, 12])}
        vehicle["weapons"] = [*vehicle["weapons"][: dice.randint(0, 1)], line]
    return vehicle, weapons


def weapon(dice: random.Random, is_extreme: bool) -> Fields:
    traits = [
        {"id": id_} | ({"rating": dice.choice(ratings)} if ratings else {})
        for id_, (often, ratings) in _TRAITS.items()
        if dice.random() < often
    ]
    return {
        "range": {"short": dice.choice([0, 1, 1, 2, 2, 3, 4, 5, 6, 8, *[12, 20] * is_extreme])},
        "accuracy": dice.randint(-3, 3) if is_extreme else dice.choice([-2, -1, 0, 0, 0, 0, 1]),
        "damage": dice.randint(1, 36) if is_extreme else dice.randint(2, 22),
        "traits": traits,
    }


def _light_weapon(dice: random.Random) -> Fields:
    """One that does little damage, and so rests on reach, numbers or a blast."""
    traits: list[Fields] = [{"id": id_} for id_ in ("ai", "linked") if dice.random() < 0.7]
    if dice.random() < 0.6:
        traits.append({"id": "ae", "rating": 0})
    return {
        "range": {"short": dice.choice([1, 2, 4, 8, 20])},
        "accuracy": dice.randint(-6, 2),
        "damage": dice.randint(1, 4),
        "traits": traits,
    }


def _line(dice: random.Random, id_: str) -> Fields:
    rounds = dice.choice([2, 6, 12, 20, 40, 60, 100, 300, 1000])
    return {
        "id": id_,
        "count": dice.choice([1, 1, 1, 1, 2]),
        "arc": dice.choice(_ARCS),
        "ammo": rounds * 10 if id_.endswith("_mg") else rounds,
    }


def _perks(dice: random.Random, armor: int, is_extreme: bool) -> list[Fields]:
    found: list[Fields] = [{"id": id_} for id_ in dice.sample(_PERKS, dice.randint(0, 2))]
    if dice.random() < 0.35:
        rating = dice.randint(1, armor // 2 + 2 if is_extreme else min(6, armor // 2 + 2))
        arc = dice.choice(["F", "F", "T", "Rr"])
        found.append({"id": "reinforced_armor", "rating": rating, "arc": arc})
    if dice.random() < 0.12:
        arm = dice.choice(_PINTLES if is_extreme else _PINTLES[:3])
        found.append({"id": "pintle_mount", "weapon": arm, "arc": "F", "ammo": 600})
    if dice.random() < 0.1:
        found.append({"id": "passenger_seating", "seats": dice.randint(1, 12)})
    if dice.random() < 0.08:
        found.append({"id": "manipulator_arm", "damage": dice.randint(3, 10)})
    if is_extreme and dice.random() < 0.04:
        found.append({"id": "emplacement"})
    return found


def effects(dice: random.Random) -> list[Fields]:
    """Those of a house perk: up to three, each with up to two limits."""
    found = []
    for _ in range(dice.randint(1, 3)):
        id_ = dice.choice(["attack", "defense", "armor"] * 2 + ["actions", "movement"])
        names = {"actions": ["speed"], "movement": []}.get(id_, [*_LIMITS])
        chosen = dice.sample(names, dice.randint(0, min(2, len(names))))
        amount = dice.choice([-2, -1, 1, 1, 2] if id_ != "armor" else [-2, -1, 1, 2])
        found.append({"id": id_, "amount": amount} | {n: dice.choice(_LIMITS[n]) for n in chosen})
    return found


def mutated(old: Design, dice: random.Random) -> Design:
    """With a few changes, which may go to the ends of what the language allows."""
    vehicle, weapons = deepcopy(old)
    for _ in range(dice.choice([1, 1, 2, 3])):
        other, _ = design(dice, is_extreme=True)
        line = dice.choice(vehicle["weapons"])
        own = weapons.get(line["id"])
        match dice.randrange(10):
            case 0:
                name = dice.choice(["crew", "armor", "perks", "flaws", "size", "ground", "walk"])
                vehicle |= {name: other[name]} if name in other else {}
            case 1:
                _step(vehicle, dice.choice(["maneuver", "fire_control"]), -10, 1, dice)
            case 2:
                _step(vehicle["armor"], "light", 1, 63, dice)
            case 3:
                name = dice.choice(["arc", "ammo", "count"])
                line[name] = _line(dice, line["id"])[name]
            case 4 if len(vehicle["weapons"]) > 1 and dice.random() < 0.5:
                vehicle["weapons"].remove(line)
            case 4 | 5:
                weapons[id_ := f"gun_{dice.randrange(6)}"] = weapon(dice, is_extreme=True)
                vehicle["weapons"] = [*vehicle["weapons"][:5], _line(dice, id_)]
            case 6 if own:
                name, least, most = dice.choice([("accuracy", -10, 3), ("damage", 0, 36)])
                _step(own, name, least, most, dice)
            case 7 if own:
                _step(own["range"], "short", 0, 30, dice)
            case 8 if own:
                _toggle_a_trait(own, dice)
            case 9:
                _push(vehicle, line, dice)
    return vehicle, weapons


def _step(fields: dict[str, Any], name: str, least: int, most: int, dice: random.Random) -> None:
    fields[name] = max(least, min(most, fields[name] + dice.choice([-3, -1, -1, 1, 1, 3])))


def _toggle_a_trait(own: Fields, dice: random.Random) -> None:
    id_ = dice.choice([*_TRAITS])
    others = [trait for trait in own["traits"] if trait["id"] != id_]
    rating = {"rating": dice.choice([1, 2, 3, 4, 6, 10, 20])} if _TRAITS[id_][1] else {}
    own["traits"] = others if dice.random() < 0.3 else [*others, {"id": id_} | rating]


def _push(vehicle: Fields, line: Fields, dice: random.Random) -> None:
    """What no warning limits."""
    match dice.randrange(4):
        case 0:
            vehicle["actions"] = dice.choice([1, 2, 3, 4, 5])
        case 1:
            line["count"] = dice.choice([1, 2, 4, 12])
        case 2:
            line["ammo"] = dice.choice([1, 3, 30, 200, 5000])
        case _:
            arc = dice.choice(["F", "T", "Rr", "L"])
            kept = [
                p for p in vehicle["perks"] if (p["id"], p.get("arc")) != ("reinforced_armor", arc)
            ]
            rating = dice.choice([1, 5, vehicle["armor"]["light"] // 2 + 2])
            vehicle["perks"] = [*kept, {"id": "reinforced_armor", "rating": rating, "arc": arc}]
