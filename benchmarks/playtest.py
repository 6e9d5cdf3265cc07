"""Tests the default prices by play: python -m benchmarks.playtest [vehicles|ranges|kinds|quality]

docs/measurements.md has the results. Each part takes a minute or two.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable
from math import dist, exp, log
from statistics import median

import gkdsl

_PAIRS, _GAMES = 30, 200
# Worth's ranges, each with the longest distance that it stands for.
_RANGES = {0: 0, 2: 2, 4: 4, 7: 8, 11: 14, 18: 22, 24: 999}
_TANKS = ("m4a1_sherman", "panzer_3j", "t34_85_model_1944")
_OTHERS = (
    *("german_rifle_squad", "us_rifle_squad", "us_airborne_squad", "german_machinegun_team"),
    *("german_anti_tank_team", "pak_38", "pak_40"),
)


def pairs(project: gkdsl.Project, seed: int) -> list[list[gkdsl.Unit]]:
    armed = [unit for unit in project.units("vehicles") if unit.tv and unit.worth]
    dice = random.Random(seed)
    return [dice.sample(armed, 2) for _ in range(_PAIRS)]


def handicap(project: gkdsl.Project, a: gkdsl.Unit | str, b: gkdsl.Unit | str) -> float | None:
    return project.playtest(a, b, games=_GAMES, handicap=True).handicap


def shown(ratio: float | None) -> str:
    return "beyond 8× or ⅛" if ratio is None else f"{ratio:.2f}×"


def vehicles(project: gkdsl.Project, seed: int) -> None:
    """The handicap at equal TV, and what it would be if each cost its worth."""
    by_tv, by_worth = [], []
    for a, b in pairs(project, seed):
        ratio = handicap(project, a, b)
        assert a.tv and b.tv and a.worth and b.worth
        fair = ratio and ratio * (a.worth / a.tv) / (b.worth / b.tv)
        by_tv.append(abs(log(ratio or 8)))
        by_worth.append(abs(log(fair or 8)))
        print(f"{a.id:26} {b.id:26} {shown(ratio)}, and by worth {shown(fair)}", flush=True)
    print(f"The median: {exp(median(by_tv)):.2f}×, and by worth {exp(median(by_worth)):.2f}×")


def ranges(project: gkdsl.Project, seed: int) -> None:
    """How far a vehicle is from its nearest enemy as a turn ends, as `worth_ranges` has it."""
    found = Counter[int]()
    for a, b in pairs(project, seed):
        for number in range(1, 9):
            replay = project.playtest(a, b, replay=number, seed=seed).data()["replay"]
            assert replay
            for turn in replay["turns"][1:]:
                units = [(u["tag"][0], (u["x"], u["y"])) for u in turn["units"] if not u["out"]]
                for side, place in units:
                    if gaps := [dist(place, there) for other, there in units if other != side]:
                        found[
                            next(at for at, end in _RANGES.items() if round(min(gaps)) <= end)
                        ] += 1
    print(", ".join(f"at {at}: {20 * found[at] / found.total():.1f}" for at in _RANGES), "in 20")


def kinds(project: gkdsl.Project, _seed: int) -> None:
    """The TV of squads and guns that matches one TV of tanks."""
    for other in _OTHERS:
        ratios = (f"{shown(handicap(project, other, tank))} against {tank}" for tank in _TANKS)
        print(f"{other}: {', '.join(ratios)}", flush=True)


def quality(project: gkdsl.Project, _seed: int) -> None:
    """What each Quality should multiply a price by, to break even against Qualified."""
    for id_ in (*_TANKS[:2], _OTHERS[0]):
        usual = project.record("force", {"units": [{"id": id_, "count": 8}]})
        for level, count in (("rookie", 14), ("veteran", 6), ("elite", 5), ("legendary", 4)):
            force = project.record(
                "force", {"units": [{"id": id_, "count": count, "quality": level}]}
            )
            ratio = handicap(project, force, usual)
            assert force.tv and usual.tv
            price = force.tv / count / (usual.tv / 8)
            fair = shown(ratio and price / ratio)
            print(f"{level} {id_}: costs {price:.2f}×, and plays as {fair}", flush=True)


PARTS: dict[str, Callable[[gkdsl.Project, int], None]] = {
    part.__name__: part for part in (vehicles, ranges, kinds, quality)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS)
    parser.add_argument("--seed", type=int, default=1, help="chooses the pairs of vehicles")
    arguments = parser.parse_args()
    for name in [arguments.part] if arguments.part else PARTS:
        PARTS[name](gkdsl.Project(), arguments.seed)
