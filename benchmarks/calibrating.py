"""Calibrates to generated books of cards, and prices designs that the fit has not seen.

python -m benchmarks.calibrating
"""

import random
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import gkdsl
from benchmarks import samples
from benchmarks.timing import measure_once, meets_target

UNSEEN = 200


class Publisher(NamedTuple):
    """A way of pricing that is not ours."""

    house_rules: str
    prices: str = ""
    misprints: tuple[float, ...] = (2, 0.5)  # what the first cards' costs are multiplied by


_PERKS = """
perk amphibious extends amphibious { points: 9 }
perk low_profile extends low_profile { points: 0 }
perk reinforced_armor extends reinforced_armor { points_per_rating: 3 }
flaw overheating extends overheating { points: 6 }
trait if extends if { cost: x2.5 }
"""
PUBLISHERS = {
    "other divisors": Publisher(
        "vehicle_estimate: {divisor: 2.2, ammo_divisor: 600, top_speed_divisor: 18, "
        "misc_weight: 0.25}, handling: {base: 3}"
    ),
    "the family's cube": Publisher("vehicle_estimate: {range_exponent: 3, misc_weight: 1}"),
    "exponent 1, and misprints of ten times": Publisher(
        "vehicle_estimate: {range_exponent: 1, divisor: 2}", misprints=(10, 0.1)
    ),
    "exponent 4, and eight misprints": Publisher(
        "vehicle_estimate: {range_exponent: 4}, targeting: {base: 2}",
        misprints=(2, 3, 1.5, 10, 0.5, 0.6, 2, 1.4),
    ),
    "very cheap cards": Publisher(
        "vehicle_estimate: {divisor: 25, ammo_divisor: 500}", misprints=(3, 4)
    ),
    "other prices for perks": Publisher("vehicle_estimate: {misc_weight: 0.5}", _PERKS),
    "arcs, belts and Reinforced Armor": Publisher(
        "vehicle_estimate: {turret_arc: 1.6, fixed_arc: 0.6, belt_weight: 0.1, "
        "reinforced_armor: 0.8}"
    ),
}


def designs(count: int, seed: int) -> dict[str, samples.Fields]:
    dice, found = random.Random(seed), {}
    for number in range(count):
        fields = found[f"tank_{seed}_{number:03}"] = samples.vehicle(dice)
        fields["weapons"][0]["arc"] = dice.choice(["T", "T", "F", "FF"])
        # No warnings about who had which gun, and when.
        del fields["nation"], fields["year"]
    return found


def save(path: Path, vehicles: Mapping[str, samples.Fields]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = samples.source({("vehicle", id_): fields for id_, fields in vehicles.items()})
    path.write_text(text, encoding="utf-8")


def estimates(folder: Path) -> dict[str, int]:
    vehicles = gkdsl.load(folder)["gear_krieg"]["vehicles"]
    return {id_: vehicle["tv"]["computed"] for id_, vehicle in vehicles.items()}


def write_book(folder: Path, publisher: Publisher, cards: int, seed: int = 1) -> dict[str, int]:
    """Writes a project of printed cards and unseen designs. Returns the latter's true costs."""
    book, unseen = designs(cards, seed), designs(UNSEEN, seed + 1000)
    with tempfile.TemporaryDirectory() as name:
        save(Path(name, "cards.gk"), book | unseen)
        Path(name, "prices.gk").write_text(publisher.prices)
        rules = f"vehicle_formula: silhouette, {publisher.house_rules}"
        Path(name, "gkdsl.yaml").write_text(f"gear_krieg: {{{rules}}}")
        true = estimates(Path(name))
    slips = dict(zip(book, publisher.misprints, strict=False))
    for id_, fields in book.items():
        fields["printed_tv"] = max(1, round(true[id_] * slips.get(id_, 1)))
    save(folder / "book.gk", book)
    save(folder / "unseen.gk", unseen)
    return {id_: true[id_] for id_ in unseen}


def mean_error(folder: Path, true: Mapping[str, int]) -> float:
    found = estimates(folder)
    return 100 * fmean(abs(found[id_] / cost - 1) for id_, cost in true.items())


def main() -> int:
    verdicts = []
    cases = [(name, 60) for name in PUBLISHERS] + [("the family's cube", 164)]
    for name, cards in cases:
        with tempfile.TemporaryDirectory() as folder:
            true = write_book(Path(folder), PUBLISHERS[name], cards)
            before = mean_error(Path(folder), true)
            took = measure_once([sys.executable, "-m", "gkdsl", "calibrate", folder, "--write"])
            after = mean_error(Path(folder), true)
        verdicts.append(
            meets_target(f"{cards} cards: {name}", after, 5, "%", f"from {before:.0f}%")
        )
        verdicts.append(meets_target("  and time", took.seconds, 60, " s"))
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
