"""Times whole processes, ours and the last release's, and holds them to their targets."""

import os
import subprocess
import sys
import time
import venv
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "1720462c4d623d423500fec010160f9fd4e640a9"

Command = Sequence[str | Path]


class Measure(NamedTuple):
    seconds: float
    megabytes: float


def install_release(folder: Path) -> Path:
    """Returns the Python that has it."""
    venv.create(folder, with_pip=True)
    python, package = folder / "bin/python", f"git+{ROOT.as_uri()}@{RELEASE}"
    pins = ["--constraint", str(ROOT / ".ci/constraints.txt")]
    subprocess.run([python, "-m", "pip", "install", "--quiet", *pins, package], check=True)
    return python


def measure_once(command: Command) -> Measure:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {command}")
    unit = 1024**2 if sys.platform == "darwin" else 1024
    return Measure(time.perf_counter() - start, usage.ru_maxrss / unit)


def meets_target(work: str, figure: float, most: float, unit: str, detail: str = "") -> bool:
    verdict = "ok" if figure <= most else "MISSED"
    print(f"{work}\n  {figure:.3g}{unit} (at most {most}{unit}) {detail}: {verdict}", flush=True)
    return figure <= most


def compare(
    work: str, base: Command, ours: Command, most: float, rounds: int, megabytes: int | None = None
) -> bool:
    """The two take turns, and the best round of each counts."""
    pairs = [(measure_once(base), measure_once(ours)) for _ in range(rounds)]
    first, second = (min(measures) for measures in zip(*pairs, strict=True))
    times = f"{first.seconds:.2f} s, then {second.seconds:.2f} s"
    is_quick = meets_target(work, second.seconds / first.seconds, most, "x", times)
    return (
        not megabytes or meets_target("  and memory", second.megabytes, megabytes, " MB")
    ) and is_quick
