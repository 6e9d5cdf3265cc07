"""Measures processes and calls, and holds the figures to their targets."""

import gc
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple, TypeVar

ROOT = Path(__file__).resolve().parents[1]
GKDSL = (sys.executable, "-m", "gkdsl")

Command = Sequence[str | Path]
Row = Callable[[], Iterator[bool]]  # prints some figures, and yields whether each meets its target
T = TypeVar("T")


class Measure(NamedTuple):
    seconds: float
    cpu_seconds: float  # with those of its child processes

    def by(self, cpu: bool) -> float:
        return self.cpu_seconds if cpu else self.seconds


def require(condition: object, failure: str) -> None:
    """Stops the run, since the time of work that was not done means nothing."""
    if not condition:
        sys.exit(failure)


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(work: Callable[[], T]) -> tuple[Measure, T]:
    gc.collect()
    start, cpu_start = time.perf_counter(), _cpu_seconds()
    result = work()
    return Measure(time.perf_counter() - start, _cpu_seconds() - cpu_start), result


def measure_once(command: Command, says: str = "", status: int = 0) -> Measure:
    """Times a process, which must end with that status, and print that text."""
    measure, done = timed(
        lambda: subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    )
    said = done.stdout.decode()
    require(done.returncode == status and says in said, f"{command} failed:\n{said[-2000:]}")
    return measure


def peak_megabytes(command: Command) -> float:
    """The most memory that a process holds at once, together with its children."""
    with TemporaryFile() as output:
        process, kilobytes = subprocess.Popen(command, stdout=output, stderr=output), 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            kilobytes = max(kilobytes, _kilobytes_in_use(process.pid))
            time.sleep(0.1)
        output.seek(0)
        require(ended[1] == 0, f"{command} failed:\n{output.read().decode()[-2000:]}")
    # The system's own figure misses no moment, but it is only that of the largest process.
    largest = ended[2].ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return max(kilobytes, largest) / 1024


def _kilobytes_in_use(pid: int) -> int:
    table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss="]).splitlines()
    rows = [[*map(int, line.split())] for line in table]
    return sum(size for own, parent, size in rows if pid in (own, parent))


def meets_target(work: str, figure: float, most: float, unit: str, detail: str = "") -> bool:
    verdict, shown = "ok" if figure <= most else "MISSED", float(f"{figure:.3g}")
    print(f"{work}\n  {shown:g}{unit} (at most {most}{unit}) {detail}: {verdict}", flush=True)
    return figure <= most


def compare(
    work: str,
    base: Callable[[], Measure],
    ours: Callable[[], Measure],
    most: float,
    rounds: int,
    by_cpu: bool = False,
) -> bool:
    """The two take turns, and the best round of each counts."""
    sides = zip(*((base(), ours()) for _ in range(rounds)), strict=True)
    first, second = (min(one.by(by_cpu) for one in side) for side in sides)
    unit = "CPU-s" if by_cpu else "s"
    return meets_target(work, second / first, most, "×", f"{first:.2f}, then {second:.2f} {unit}")
