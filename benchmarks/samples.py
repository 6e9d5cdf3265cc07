"""Varied vehicles and squads, as data, as source and as a sheet, and a long campaign."""

import csv
import io
import random
from collections import defaultdict
from pathlib import Path
from typing import Any

from gkdsl.schema import shapes
from gkdsl.schema.source_text import values_source
from gkdsl.syntax import writer

_NATIONS = ("germany", "commonwealth", "usa", "ussr", "japan", "italy", "france")
_GUNS = ("kwk_37mm", "kwk_50mm_l60", "m3_75mm", "m1_76mm", "howitzer_105mm", "autocannon_20mm")
_PERKS = ("amphibious", "low_profile", "improved_off_road", "glider_capable", "ammo_storage")
_FLAWS = ("buttoned_up", "overheating", "poor_towing", "inefficient_controls")
_ARMS = ("rifle", "smg", "light_mg", "pistol", "medium_mg")
# Each Command's nation, and its tanks, their gun, and its squads.
_COMMANDS = {
    "korps": ("germany", "panzer_3j", "kwk_50mm_l42", "german_rifle_squad"),
    "rats": ("commonwealth", "matilda_2", "qf_2pdr_gun", "commonwealth_rifle_squad"),
}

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


def campaign(battles: int, each: int = 8) -> str:
    """The campaign `war`, between two Commands of `each` tanks and as many squads.

    Every battle is rolled but the last. None is recorded, so commit 1720462 can read it too.
    """
    dice, numbers = random.Random(1), range(1, each + 1)
    parts = []
    for side, (nation, tank, _, squad) in _COMMANDS.items():
        units = [
            f'{each} x {tank}(name: "{side} tank 1")',
            f'{each} x {squad}(name: "{side} squad 1")',
        ]
        parts.append(
            writer.declaration("force", side, None, None, {"nation": [nation], "units": units})
        )
    ids = [f"battle_{number}" for number in range(1, battles + 1)]
    lines = {"tv": [str(100 * each)], "year": ["1942"], "commands": [*_COMMANDS], "battles": ids}
    parts.append(writer.declaration("campaign", "war", None, None, lines))
    for id_ in ids:
        lines = _battle(dice, numbers, is_rolled=id_ != ids[-1])
        parts.append(writer.declaration("battle", id_, None, None, lines))
    return "\n".join(parts)


def _battle(dice: random.Random, numbers: range, is_rolled: bool) -> dict[str, list[str]]:
    lines: dict[str, list[str]] = defaultdict(list)
    for side, (_, _, gun, _) in _COMMANDS.items():
        tanks = [f'"{side} tank {n}"' for n in dice.sample(numbers, len(numbers) // 2)]
        squads = [f'"{side} squad {n}"' for n in dice.sample(numbers, 2)]
        lines["victory_points"].append(f"{side}({dice.randint(0, 4)})")
        lines["hits"] += [f"{tank}(light, mp: 1)" for tank in tanks[:2]]
        lines["ammunition"] += [f"{tank}({dice.randint(1, 20)}, weapon: {gun})" for tank in tanks]
        lines["casualties"] += [f"{squad}(killed: 2)" for squad in squads]
        if is_rolled:
            lines["repairs"] += [f"{tank}(7)" for tank in tanks[:2]]
            lines["recruitment"].append(f"{side}({dice.randint(2, 6)})")
            lines["replacements"] += [f"{squad}(2)" for squad in squads]
            lines["supply"].append(f"{side}({dice.randint(5, 6)})")
    return lines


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


def saved(name: str | Path, text: str) -> Path:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def saved_units(vehicles: int, squads: int = 0) -> Path:
    """A file of them, in a folder of its own."""
    return saved(f"{vehicles}-{squads}/a.gk", source(records(vehicles, squads)))
