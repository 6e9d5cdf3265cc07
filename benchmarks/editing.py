"""What an edit costs in a workspace that is kept open."""

import gc
import re
import statistics
import sys
import time
from pathlib import Path

from gkdsl.model.diagnostic import Problems
from gkdsl.pipeline import open_workspace
from gkdsl.reports.balance import unit_balance
from gkdsl.workspace.workspace import find_unit


def with_armor(text: str, armor: int) -> str:
    return re.sub(r" armor: \d+", f" armor: {armor}", text, count=1)


def seconds_to_check_and_to_edit(project: Path, file: Path, vehicle: str) -> tuple[float, float]:
    """An edit, the median of 21, lasts until all the project's problems and the TV are known."""
    text, times, values = file.read_text(encoding="utf-8"), [], set()
    start = time.perf_counter()
    (workspace := open_workspace([project])).check(Problems())
    whole = time.perf_counter() - start
    for armor in range(20, 41):
        start = time.perf_counter()
        workspace.edit(file, with_armor(text, armor))
        workspace.check(Problems())
        cost = find_unit(workspace, vehicle)[1].cost
        values.add(cost and cost.value)
        times.append(time.perf_counter() - start)
    assert len(values) > 1, "the edits did not reach the TV"
    return whole, statistics.median(times)


def blocks_in_use(file: Path, saves: int) -> tuple[int, int]:
    """Python's blocks of memory half way, and at the end. No two saves have the same text."""
    workspace, text, counts = open_workspace([file]), file.read_text(encoding="utf-8"), []
    for save in range(1, saves + 1):
        changed = with_armor(text, 4 + save % 40).replace("No.", f"No. {save}")
        file.write_text(changed, encoding="utf-8")
        workspace.reload()
        workspace.check(Problems())
        if save in (saves // 2, saves):
            gc.collect()
            counts.append(sys.getallocatedblocks())
    return counts[0], counts[1]


def seconds_to_value(file: Path, vehicle: str) -> float:
    """From an edit to the vehicle's new worth: the median of 21."""
    workspace, text, times = open_workspace([file]), file.read_text(encoding="utf-8"), []
    for armor in range(4, 25):
        start = time.perf_counter()
        workspace.edit(file, with_armor(text, armor))
        assert unit_balance(*find_unit(workspace, vehicle))
        times.append(time.perf_counter() - start)
    return statistics.median(times)
