"""Prints each speed target as a ratio of whole processes, measured in this one run.

    python -m benchmarks.run

It needs Linux or macOS, and exits with 1 if a target is missed.
"""

import compileall
import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import yaml

import gkdsl
from benchmarks import samples
from benchmarks.saving import seconds_to_redraw
from gkdsl.schema import loading

# The schema's references are inlined already, which is the faster way to use jsonschema.
_DO_IT_YOURSELF = """
import json, sys, jsonschema, yaml
validator = jsonschema.Draft202012Validator(json.load(open(sys.argv[1])))
for record in yaml.safe_load(open(sys.argv[2])).values():
    validator.validate(record)
"""
_GKDSL = ("-m", "gkdsl")


class Measure(NamedTuple):
    seconds: float
    megabytes: float


def once(arguments: Sequence[str | Path]) -> Measure:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {arguments}")
    unit = 1024**2 if sys.platform == "darwin" else 1024
    return Measure(time.perf_counter() - start, usage.ru_maxrss / unit)


def compare(
    work: str,
    base: Sequence[str | Path],
    ours: Sequence[str | Path],
    most: float,
    rounds: int,
    megabytes: int | None = None,
) -> bool:
    """The two take turns, and the best round of each counts."""
    pairs = [(once(base), once(ours)) for _ in range(rounds)]
    first, second = (min(measures) for measures in zip(*pairs, strict=True))
    ratio = second.seconds / first.seconds
    held: bool = ratio <= most and second.megabytes <= (megabytes or second.megabytes)
    memory = f"{second.megabytes:.0f} MB" + (f" (at most {megabytes})" if megabytes else "")
    times = f"{first.seconds:.2f} s, then {second.seconds:.2f} s"
    verdict = "ok" if held else "MISSED"
    print(f"{work}\n  {ratio:.2f}x (at most {most}x); {times}; {memory}: {verdict}", flush=True)
    return held


def main(folder: Path) -> bool:
    # As installing does, and as has been done for the libraries that it is set against.
    compileall.compile_dir(Path(gkdsl.__file__).parent, quiet=1)

    def source(vehicles: int, squads: int = 0) -> Path:
        path = folder / f"{vehicles}-{squads}.gk"
        path.write_text(samples.source(samples.records(vehicles, squads)), encoding="utf-8")
        return path

    def check(vehicles: int) -> list[str | Path]:
        return [*_GKDSL, "check", source(vehicles)]

    def pdf(cards: int) -> list[str | Path]:
        deck = source(cards * 3 // 4, cards // 4)
        return [*_GKDSL, "build", deck, "--format", "pdf", "--out", folder / "out"]

    schema, data = folder / "vehicle.json", folder / "vehicles.yaml"
    inlined = {k: v for k, v in loading.load("gear_krieg/vehicle").items() if "uneval" not in k}
    schema.write_text(json.dumps(inlined | {"additionalProperties": False}, default=float))
    data.write_text(yaml.safe_dump({id_: v for (_, id_), v in samples.records(2000).items()}))
    imports, by_hand = ["-c", "import lark, jsonschema, yaml"], ["-c", _DO_IT_YOURSELF]
    results = [
        compare("Importing the libraries, then checking 1 vehicle", imports, check(1), 2, 20),
        compare(
            "YAML and jsonschema, then check: 2,000", [*by_hand, schema, data], check(2000), 0.5, 3
        ),
        compare("Checking 1,000 vehicles, then 10,000", check(1000), check(10000), 11, 3, 500),
        compare("A PDF of 200 cards, then 2,000", pdf(200), pdf(2000), 11, 2, 1024),
    ]
    (project := folder / "project").mkdir()
    seconds = seconds_to_redraw(source(150, 50).rename(project / "units.gk"))
    verdict = "ok" if seconds <= 1 else "MISSED"
    print(f"From a save to the new card, among 200 units\n  {seconds:.2f} s (at most 1): {verdict}")
    return all(results) and seconds <= 1


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        sys.exit(0 if main(Path(scratch)) else 1)
