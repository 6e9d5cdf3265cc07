"""Varied vehicles and squads, as source and as the same data in YAML."""

import csv
import io
import random
from typing import Any

from gkdsl.schema import shapes
from gkdsl.schema.source_text import values_source
from gkdsl.syntax import writer

_NATIONS = ("germany", "commonwealth", "usa", "ussr", "japan", "italy", "france")
_GUNS = ("kwk_37mm", "kwk_50mm_l60", "m3_75mm", "m1_76mm", "howitzer_105mm", "autocannon_20mm")
_PERKS = ("amphibious", "low_profile", "improved_off_road", "glider_capable", "ammo_storage")
_FLAWS = ("buttoned_up", "overheating", "poor_towing", "inefficient_controls")
_ARMS = ("rifle", "smg", "light_mg", "pistol", "medium_mg")

Fields = dict[str, Any]


def vehicle(dice: random.Random) -> Fields:
    top = dice.randint(3, 12)
    guns = [{"id": dice.choice(_GUNS), "arc": "T", "ammo": dice.randint(10, 150)}]
    guns += [
        {"id": "light_mg", "arc": dice.choice(["T", "F", "FF"]), "ammo": dice.randint(200, 4000)}
        for _ in range(dice.randint(1, 3))
    ]
    perks: list[Fields] = [{"id": id_} for id_ in dice.sample(_PERKS, dice.randint(0, 2))]
    return {
        "nation": [{"id": dice.choice(_NATIONS)}],
        "year": dice.randint(1939, 1945),
        "mass": dice.randint(4, 60),
        "crew": dice.randint(1, 6),
        "maneuver": dice.randint(-3, 0),
        "fire_control": dice.randint(-3, 0),
        "armor": {"light": dice.randint(4, 22)},
        "ground": {"combat": (top + 1) // 2, "top": top},
        "comms": {"rating": dice.randint(-3, 0), "km": dice.randint(1, 9)},
        "deployment": dice.randint(50, 500),
        "perks": [*perks, {"id": "reinforced_armor", "rating": dice.randint(1, 4), "arc": "F"}],
        "flaws": [{"id": id_} for id_ in dice.sample(_FLAWS, dice.randint(1, 2))],
        "weapons": guns,
    }


def squad(dice: random.Random) -> Fields:
    return {
        "nation": [{"id": dice.choice(_NATIONS)}],
        "quality": dice.choice(["rookie", "qualified", "veteran", "elite"]),
        "troopers": [
            {"role": role, "count": dice.randint(1, most), "carries": [{"id": dice.choice(_ARMS)}]}
            for role, most in (("Leader", 1), ("Rifleman", 9), ("Gunner", 2))
        ],
        "equipment": [{"id": "binoculars"}],
    }


def records(vehicles: int, squads: int = 0) -> dict[tuple[str, str], Fields]:
    dice = random.Random(1)
    found = {("vehicle", f"tank_{n}"): vehicle(dice) for n in range(vehicles)}
    return found | {("squad", f"squad_{n}"): squad(dice) for n in range(squads)}


def source(found: dict[tuple[str, str], Fields]) -> str:
    parts = []
    for (kind, id_), fields in found.items():
        of = shapes.kind("gear_krieg", kind).fields
        lines = {name: values_source(value, of[name]) for name, value in fields.items()}
        parts.append(writer.declaration(kind, id_, id_.replace("_", " No. ").title(), None, lines))
    return "\n".join(parts)


def armies(count: int) -> str:
    """That many forces, which all field one force of that many lines."""
    lines = "\n".join(f"tank_{n}" for n in range(count))
    outer = "".join(f"force army_{n} {{ units: corps }}\n" for n in range(count))
    return f"{source(records(count))}\nforce corps {{ units: [\n{lines}\n] }}\n{outer}"


def sheet(vehicles: int) -> str:
    found = records(vehicles).values()
    of = shapes.kind("gear_krieg", "vehicle").fields
    rows = [
        {name: ", ".join(values_source(v, of[name])) for name, v in one.items()} for one in found
    ]
    table = csv.DictWriter(text := io.StringIO(), ["name", *rows[0]])
    table.writeheader()
    table.writerows(row | {"name": f"Tank {number}"} for number, row in enumerate(rows))
    return text.getvalue()
