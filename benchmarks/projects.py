"""A club's whole project, of any size: designs, variants, forces, a scenario and a campaign."""

import random
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import gkdsl
from benchmarks import samples
from benchmarks.samples import Fields
from benchmarks.timing import GKDSL, measure_once
from gkdsl.editing.results import checksum

UNITS, WAR = Path("cards/units.gk"), Path("cards/war.gk")
_LORE = "It was built in haste, from the parts at hand, and its crews came to trust it. " * 3
_SCENARIO = """
scenario oasis "The Oasis" {
  tv: 1000
  theater: north_african
  red_force: platoon_0
  red_mission: capture
  blue_force: platoon_1
  blue_mission: defend
}
"""


def write(folder: Path, size: int) -> Path:
    """A project of `size` units, which is at least 40. All of them are in one file."""
    dice = random.Random(size)
    designs = _designs(dice, size)
    _add_printed_prices(dice, designs, folder / UNITS)
    variants = {f"mark_{n}": _variant(dice, n) for n in range(size // 5)}
    units = [id_ for kind, id_ in designs if kind != "weapon"] + list(variants)
    dice.shuffle(units)
    files: dict[str | Path, str] = {
        "gkdsl.yaml": "name: Our club\n",
        UNITS: "\n".join([samples.source(designs), *variants.values()]),
        "cards/forces.gk": "\n".join(_forces(dice, units)) + _SCENARIO,
        WAR: samples.campaign(size // 10),
        "new.csv": samples.sheet(size),
    }
    for path, text in files.items():
        samples.saved(folder / path, text)
    measure_once([*GKDSL, "campaign", "war", folder, "--record"], "Recorded")
    return folder


def _designs(dice: random.Random, size: int) -> dict[tuple[str, str], Fields]:
    weapons = [f"cannon_{n}" for n in range(size // 5)]
    found: dict[tuple[str, str], Fields] = {
        ("weapon", id_): {"range": {"short": dice.randint(3, 8)}, "damage": dice.randint(6, 16)}
        for id_ in weapons
    }
    for number in range(size // 2):
        fields = found["vehicle", f"tank_{number}"] = samples.vehicle(dice) | {"lore": _LORE}
        if number % 3 != 2:
            fields["weapons"][0]["id"] = weapons[number % len(weapons)]
    for number in range(size // 5):
        found["squad", f"squad_{number}"] = samples.squad(dice)
    for number in range(size // 10):
        found["gun", f"gun_{number}"] = {"weapon": weapons[number], "size": dice.randint(5, 9)}
    return found


def _add_printed_prices(
    dice: random.Random, designs: dict[tuple[str, str], Fields], file: Path
) -> None:
    """Three vehicles in four are from a book whose prices are higher, so that a fit is better."""
    vehicles = gkdsl.load(samples.saved(file, samples.source(designs)))["gear_krieg"]["vehicles"]
    for number in range(len(vehicles)):
        if number % 4:
            estimate = vehicles[f"tank_{number}"]["tv"]["value"]
            printed = round(estimate * dice.uniform(1.3, 1.5))
            designs["vehicle", f"tank_{number}"]["printed_tv"] = printed


def _variant(dice: random.Random, number: int) -> str:
    """Every other one is a variant of a variant."""
    parent = f"mark_{number - 1}" if number % 2 else f"tank_{number}"
    return (
        f'vehicle mark_{number} "Mark {number}" extends {parent} {{\n'
        f"  armor: {dice.randint(6, 20)}\n"
        f"  add weapons: light_mg(arc: Rr, ammo: {dice.randint(2, 9)}00)\n}}\n"
    )


def _forces(dice: random.Random, units: Sequence[str]) -> Iterator[str]:
    """Platoons of five designs, in companies of four, in one army."""
    lines = [f"{dice.choice(['', '', '2 x '])}{id_}" for id_ in units]
    for level, each in ("platoon", 5), ("company", 4):
        groups = [lines[start : start + each] for start in range(0, len(lines), each)]
        lines = [f"{level}_{number}" for number in range(len(groups))]
        for id_, group in zip(lines, groups, strict=True):
            name = id_.replace("_", " ").title()
            yield f'force {id_} "{name}" {{\n  units: {", ".join(group)}\n}}\n'
    yield f'force army "The Army" {{\n  budget: 1000000\n  units: {", ".join(lines)}\n}}\n'


@contextmanager
def in_a_copy(project: Path) -> Iterator[None]:
    """Works in a copy of the project, so that no case sees what another has changed."""
    with TemporaryDirectory() as scratch, chdir(shutil.copytree(project, Path(scratch, "club"))):
        yield


def with_armor(text: str, armor: int) -> str:
    """The source, after an edit of its first vehicle."""
    return re.sub(r" armor: \d+", f" armor: {armor}", text, count=1)


def rewrite(path: Path, change: Callable[[str], str]) -> None:
    path.write_text(change(path.read_text(encoding="utf-8")), encoding="utf-8")


def last_result() -> Path:
    """Writes a tracker's result for the campaign's last battle."""
    source = WAR.read_text(encoding="utf-8")
    army, battle = (re.findall(rf"(?m)^{kind} (\w+)", source)[-1] for kind in ("force", "battle"))
    text = f'# Tracker result of {army} in {battle}.\nhits: "{army} tank 1"(light, mp: 1)\n'
    path = Path("result.txt")
    path.write_text(f"{text}# End of result, check {checksum(text)}\n", encoding="utf-8")
    return path
