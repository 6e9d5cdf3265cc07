"""Fits the `combat` formula to worth, and measures how well it holds.

python -m benchmarks.pricing        the figures in docs/measurements.md
python -m benchmarks.pricing fit    fits the bundled coefficients again, and writes them
"""

import argparse
import random
import re
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from math import exp, log
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import designs, samples
from benchmarks.designs import Design
from gkdsl.calibration.results import by_group
from gkdsl.model.diagnostic import DiagnosticList
from gkdsl.model.numbers import Exact, decimal
from gkdsl.model.unit import Unit
from gkdsl.pipeline import open_workspace
from gkdsl.reports.balance import MARGIN
from gkdsl.rules.rulebook import Calibration, Rulebook
from gkdsl.schema.bundle import CARDS
from gkdsl.workspace.workspace import Workspace

_GAME = "gear_krieg"
_COEFFICIENTS = CARDS / _GAME / "rules" / "coefficients.yaml"
# No card of the library is among the fit's designs, and no seed that it is measured with.
_FITTED_SEED, _UNSEEN_SEED = 1, 2
_FITTED, _PASSES = 4000, 2
PRINTED = ("scout_car_completed", "t34_76a_completed", "kv_1c_completed")

Figures = dict[str, dict[str, Exact]]


class Priced(NamedTuple):
    unit: Unit
    tv: int
    worth: float

    @property
    def gap(self) -> float:
        """The larger of the two over the smaller. No vehicle costs less than 1."""
        return exp(abs(log(self.tv / max(1, self.worth))))


class Workshop:
    """A project with no files, which prices designs and finds their worth."""

    def __init__(self, workspace: Workspace, file: Path) -> None:
        self._workspace, self._file = workspace, file
        self._rules: Rulebook | None = None
        self.catalog = workspace.catalog(_GAME)

    def use(self, figures: Figures) -> None:
        """Prices by these coefficients from now on."""
        bundled = self._workspace.catalog(_GAME).rules
        self._rules = bundled.calibrated(Calibration(_GAME, "combat", "worth", 0, {}, figures))

    def priced(self, found: Sequence[Design]) -> list[Priced | None]:
        """None for one that `check` has a message for."""
        self._workspace.edit(self._file, source(found))
        catalog = self._workspace.catalog(_GAME)
        self.catalog = catalog.with_rules(self._rules) if self._rules else catalog
        return [self.one(f"design_{number}") for number in range(len(found))]

    def one(self, id_: str) -> Priced | None:
        self._workspace.check_record(self.catalog, ("vehicle", id_), problems := DiagnosticList())
        unit = self.catalog.unit(("vehicle", id_), Unit)
        if problems.all or not unit.cost or unit.cost.computed is None:
            return None
        worth = self._workspace.catalog(_GAME).worths([unit]).get(unit)
        return None if worth is None else Priced(unit, unit.cost.computed, worth)


@contextmanager
def workshop() -> Iterator[Workshop]:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "designs.gk")).touch()
        yield Workshop(open_workspace([Path(folder)]), file)


def source(found: Sequence[Design]) -> str:
    records = {}
    for number, (vehicle, weapons) in enumerate(found):
        records["vehicle", f"design_{number}"] = fields = deepcopy(vehicle)
        if effects := fields.pop("effects", None):
            records["perk", f"perk_{number}"] = {"effects": effects}
            fields["perks"] = [*fields.get("perks", ()), {"id": f"perk_{number}"}]
        for line in (line for line in fields["weapons"] if line["id"] in weapons):
            records["weapon", f"{line['id']}_{number}"] = weapons[line["id"]]
            line["id"] += f"_{number}"
    return samples.source(records)


def sample(shop: Workshop, number: int, seed: int, is_extreme: bool = False) -> list[Priced]:
    dice = random.Random(seed)
    found = [designs.design(dice, is_extreme) for _ in range(number)]
    return [*filter(None, shop.priced(found))]


def with_effects(shop: Workshop, number: int, seed: int) -> list[Priced]:
    """Ordinary designs, each with a house perk of its own. No fit has seen any such perk."""
    dice = random.Random(seed)
    found = [designs.design(dice) for _ in range(number)]
    perked = [(vehicle | {"effects": designs.effects(dice)}, weapons) for vehicle, weapons in found]
    return [*filter(None, shop.priced(perked))]


def house_designs(shop: Workshop) -> list[Priced]:
    """The library's that are armed."""
    ids = (id_ for id_ in shop.catalog.ids("vehicle") if not shop.catalog.is_own(("vehicle", id_)))
    found = filter(None, map(shop.one, ids))
    return [one for one in found if one.unit.house_design and one.unit.is_evidence and one.worth]


def search(shop: Workshop, seed: int, rounds: int, width: int = 20) -> list[tuple[float, Design]]:
    """The designs with the best worth for their price, found by changing the best ones so far."""
    dice, best = random.Random(seed), list[tuple[float, Design]]()
    trying = [designs.design(dice, is_extreme=True) for _ in range(3 * width)]
    for _ in range(rounds):
        tried = zip(shop.priced(trying), trying, strict=True)
        best += [(priced.worth / priced.tv, design) for priced, design in tried if priced]
        best = sorted(dict(best).items(), reverse=True)[:width]
        trying = [designs.mutated(dice.choice(best)[1], dice) for _ in range(width)]
    return best


def fit(shop: Workshop) -> Figures:
    """As `calibrate --to worth` does, several times over, since the best weapons may change."""
    from gkdsl.calibration.least_squares import fit

    dice, figures = random.Random(_FITTED_SEED), Figures()
    found = [designs.design(dice, is_extreme=number % 4 > 0) for number in range(_FITTED)]
    for _ in range(4):
        found[::2] = [designs.mutated(one, dice) for one in found[::2]]
    for _ in range(_PASSES):
        cards = [one for one in shop.priced(found) if one and one.worth >= 1]
        fitting = shop.catalog.game.design.fitting(
            [one.unit for one in cards], shop.catalog, "worth"
        )
        assert fitting
        ledgers = [ledger for one in cards if (ledger := fitting.ledgers[one.unit])]
        fitted = fit(ledgers, [one.worth for one in cards], fitting.parameters, has_misprints=False)
        shop.use(figures := by_group(dict(zip(fitting.parameters, fitted.values, strict=True))))
    return figures


def _write(figures: Figures) -> None:
    text = _COEFFICIENTS.read_text(encoding="utf-8")
    for group, values in figures.items():
        for name, value in values.items():
            row = rf"(?m)(^{group}:\n(?:  .*\n)*?  {name}: \{{value: )[^,]+"
            text = re.sub(row, rf"\g<1>{decimal(value, 4)}", text, count=1)
    _COEFFICIENTS.write_text(text, encoding="utf-8")


def _summary(title: str, found: Sequence[Priced]) -> str:
    gaps = [one.gap for one in found]
    out = sum(gap > MARGIN for gap in gaps)
    typical = f"median gap {median(gaps) - 1:.1%}, worst {max(gaps):.2f}×"
    return f"{title}: {len(gaps)} designs, {typical}, {out} past {MARGIN}×"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", nargs="?", choices=["fit"])
    parser.add_argument("--searches", type=int, default=8, help="how many seeds to search from")
    arguments = parser.parse_args()
    with workshop() as shop:
        if arguments.job:
            _write(fit(shop))
            return 0
        print(_summary("Ordinary", sample(shop, 1000, _UNSEEN_SEED)))
        print(_summary("Extreme", sample(shop, 1000, _UNSEEN_SEED, is_extreme=True)))
        print(_summary("With effects", with_effects(shop, 1000, _UNSEEN_SEED)))
        print(_summary("The library's house designs", house_designs(shop)))
        for one in filter(None, map(shop.one, PRINTED)):
            assert one.unit.cost
            print(f"{one.unit.name}: {one.tv}, and printed at {one.unit.cost.printed}")
        ratio, design = max(
            (search(shop, 100 + seed, rounds=30)[0] for seed in range(arguments.searches)),
            key=lambda found: found[0],
        )
        print(f"The best worth for the price: {ratio:.2f}×\n{source([design])}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
