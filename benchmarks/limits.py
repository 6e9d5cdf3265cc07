"""Time and memory for very large inputs, and memory in a workspace that is kept open."""

import gc
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks import samples
from benchmarks.projects import with_armor
from benchmarks.samples import saved, saved_units
from benchmarks.timing import (
    GKDSL,
    Command,
    Row,
    compare,
    measure_once,
    meets_target,
    peak_megabytes,
    timed,
)
from gkdsl.model.diagnostic import Problems
from gkdsl.pipeline import open_workspace


def _grows(work: str, small: Command, large: Command, most: int, megabytes: int) -> Iterator[bool]:
    first, second = (partial(measure_once, [*GKDSL, *one]) for one in (small, large))
    yield compare(work, first, second, most, rounds=2)
    yield meets_target("  and memory", peak_megabytes([*GKDSL, *large]), megabytes, " MB")


def growth() -> Iterator[bool]:
    small, large = (("check", saved_units(count)) for count in (1000, 10_000))
    yield from _grows("check of 1,000 vehicles, then 10,000", small, large, 11, 500)
    few, many = (("build", saved_units(3 * n, n), "--format", "pdf") for n in (50, 500))
    yield from _grows("A PDF of 200 cards, then 2,000", few, many, 11, 1024)
    small, large = (("check", saved(f"forces/{n}.gk", samples.armies(n))) for n in (250, 1000))
    yield from _grows("250 forces that share one of 250 lines, then 1,000", small, large, 4, 500)


def largest() -> Iterator[bool]:
    """Inputs that are just inside the limits, in 1 GB of address space."""
    sheet = saved("vehicles.csv", samples.sheet(50_000))
    for work, arguments in (
        ("JSON of 48,000 units", ("build", saved_units(36_000, 12_000), "--format", "json")),
        ("An import of 50,000 rows", ("import", sheet, "--out", "imported.gk")),
    ):
        limited = ("sh", "-c", 'ulimit -v 1048576; exec "$@"', "sh", *GKDSL, *arguments)
        measure, megabytes = timed(partial(peak_megabytes, limited))
        yield meets_target(work, megabytes, 1024, " MB", f"{measure.seconds:.0f} s")


def saves() -> Iterator[bool]:
    """No two saves have the same text."""
    file = saved_units(15, 5)
    workspace, text, blocks = open_workspace([file]), file.read_text(encoding="utf-8"), []
    for save in range(1, 1001):
        saved(file, with_armor(text, 4 + save % 40).replace("No.", f"No. {save}"))
        workspace.reload()
        workspace.check(Problems())
        if save % 500 == 0:
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    growth = 100 * (blocks[1] / blocks[0] - 1)
    yield meets_target("Growth of memory from 500 saves to 1,000", growth, 1, "%")


ROWS: list[Row] = [growth, largest, saves]
