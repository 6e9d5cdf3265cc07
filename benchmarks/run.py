"""Prints each speed and memory target, with what this one run measures.

    python -m benchmarks.run [GROUP…]

It needs git, Chromium, and Linux or macOS. It exits with 1 if a target is missed.
"""

import compileall
import contextlib
import json
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from benchmarks import editing, samples
from benchmarks.keystrokes import seconds_to_answer
from benchmarks.saving import seconds_to_redraw
from benchmarks.studio import seconds_to_the_card
from benchmarks.timing import ROOT, Command, compare, install_release, measure_once, meets_target
from gkdsl.schema import bundle

# The schema's references are inlined already, which is the faster way to use jsonschema.
_DO_IT_YOURSELF = """
import json, sys, jsonschema, yaml
validator = jsonschema.Draft202012Validator(json.load(open(sys.argv[1])))
for record in yaml.load(open(sys.argv[2]), yaml.CSafeLoader).values():
    validator.validate(record)
"""


def gkdsl(*arguments: str | Path, python: str | Path = sys.executable) -> Command:
    return [python, "-m", "gkdsl", *arguments]


def saved(name: str, text: str) -> Path:
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def source(vehicles: int, squads: int = 0) -> Path:
    return saved(f"{vehicles}-{squads}/a.gk", samples.source(samples.records(vehicles, squads)))


def check(vehicles: int) -> Command:
    return ["check", source(vehicles)]


def pdf(cards: int) -> Command:
    return ["build", source(cards * 3 // 4, cards // 4), "--format", "pdf"]


@cache
def released() -> Path:
    return install_release(Path("release").resolve())


def release() -> Iterator[bool]:
    python = released()
    for name, work, most, rounds in (
        ("check of 1,000 vehicles", check(1000), 1, 7),
        ("check of one vehicle", check(1), 1, 30),
        ("A PDF of 200 cards", pdf(200), 1, 7),
    ):
        both = gkdsl(*work, python=python), gkdsl(*work)
        yield compare(f"{name}: the release, then this", *both, most, rounds)


def studio() -> Iterator[bool]:
    preview = gkdsl("preview", python=released())
    old, new = seconds_to_the_card(preview, gkdsl("studio"), source(150, 50))
    work = "From a change to the card, among 200 units: the release's preview, then the studio"
    yield meets_target(work, new / old, 1, "x", f"{old:.2f} s, then {new:.2f} s")


def page() -> Iterator[bool]:
    work: Command = ["build", source(150, 50), "--format", "html", "--out"]
    both = gkdsl(*work, "old", python=released()), gkdsl(*work, "new")
    yield compare("The web page of 200 units: the release, then this", *both, 1, 3)
    old, new = (Path(out, "gear_krieg.html").stat().st_size / 1e6 for out in ("old", "new"))
    yield meets_target("  and its size", new / old, 1, "x", f"{old:.1f} MB, then {new:.2f} MB")


def by_hand() -> Iterator[bool]:
    inlined = {k: v for k, v in bundle.load("gear_krieg/vehicle").items() if "uneval" not in k}
    schema = saved("a.json", json.dumps(inlined | {"additionalProperties": False}, default=float))
    data = saved("a.yaml", yaml.safe_dump({i: v for (_, i), v in samples.records(2000).items()}))
    base: Command = [sys.executable, "-c", _DO_IT_YOURSELF, schema, data]
    work = "2,000 vehicles: PyYAML's C loader and jsonschema, then check"
    yield compare(work, base, gkdsl(*check(2000)), 1, 7)


def in_files_of(size: int) -> Path:
    """A project of 2,000 units. Returns its first file."""
    units = list(samples.records(1500, 500).items())
    for start in range(0, len(units), size):
        saved(f"files{size}/{start}.gk", samples.source(dict(units[start : start + size])))
    return Path(f"files{size}/0.gk")


def editor() -> Iterator[bool]:
    """The file that is typed in is read again whole, so its size counts."""
    for size in (20, 200):
        file = in_files_of(size)
        whole = min(measure_once(gkdsl("check", file.parent)) for _ in range(3)).seconds
        for work, seconds in seconds_to_answer(gkdsl("lsp"), file).items():
            work = f"A check of 2,000 units in files of {size}, then {work}"
            yield meets_target(
                work, 100 * seconds / whole, 5, "%", f"{whole:.2f} s, then {seconds:.3f} s"
            )


def edits() -> Iterator[bool]:
    file = in_files_of(20)
    whole, one = editing.seconds_to_check_and_to_edit(file.parent, file, "tank_0")
    times = f"{whole:.2f} s, then {one * 1000:.0f} ms"
    yield meets_target("A check of 2,000 units, then one edit", 100 * one / whole, 3, "%", times)
    half, end = editing.blocks_in_use(source(15, 5), 1000)
    yield meets_target("Growth of memory from 500 saves to 1,000", 100 * (end / half - 1), 1, "%")
    seconds = seconds_to_redraw(source(150, 50))
    yield meets_target("From a save to the new card, among 200 units", seconds, 1, " s")


def scale() -> Iterator[bool]:
    work = "check of 1,000 vehicles, then 10,000"
    yield compare(work, gkdsl(*check(1000)), gkdsl(*check(10000)), 11, 3, 500)
    yield compare(
        "A PDF of 200 cards, then 2,000", gkdsl(*pdf(200)), gkdsl(*pdf(2000)), 11, 2, 1024
    )
    forces = [gkdsl("check", saved(f"forces/{n}.gk", samples.armies(n))) for n in (250, 1000)]
    yield compare("250 forces that share one of 250 lines, then 1,000", forces[0], forces[1], 4, 3)


def mistakes() -> Iterator[bool]:
    """A suggestion is slow to find, so only the messages that are shown should have one."""
    valid = source(1000)
    typos = re.sub(
        r"(?m)^vehicle (\w+).*\{$", r'\g<0>\n  availability: "\1"', valid.read_text("utf-8")
    )
    checking: Command = [sys.executable, "-c", "import gkdsl, sys; gkdsl.check(sys.argv[1])"]
    both = [*checking, valid], [*checking, saved("typos/a.gk", typos)]
    yield compare("check of 1,000 vehicles, then with an unknown name in each", *both, 2, 3)


def worth() -> Iterator[bool]:
    library = ROOT / "cards/gear_krieg"
    work = "check of the library, then its balance"
    yield compare(work, gkdsl("check", library), gkdsl("balance", library), 10, 5)
    seconds = editing.seconds_to_value(source(20), "tank_0")
    yield meets_target("From an edit to that unit's worth", seconds, 0.2, " s")


def largest() -> Iterator[bool]:
    """Inputs that are just inside the limits."""
    sheet = saved("vehicles.csv", samples.sheet(50_000))
    for work, command in (
        ("JSON of 48,000 units", gkdsl("build", source(36_000, 12_000), "--format", "json")),
        ("An import of 50,000 rows", gkdsl("import", sheet, "--out", "imported.gk")),
    ):
        measure = measure_once(["sh", "-c", 'ulimit -v 1048576; exec "$@"', "sh", *command])
        yield meets_target(work, measure.megabytes, 1024, " MB", f"{measure.seconds:.0f} s")


GROUPS = {
    group.__name__: group
    for group in (release, studio, page, by_hand, edits, editor, mistakes, worth, scale, largest)
}

if __name__ == "__main__":
    # As installing does, and as has been done for what it is set against.
    compileall.compile_dir(ROOT / "gkdsl", quiet=1)
    with TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        verdicts = [verdict for name in sys.argv[1:] or GROUPS for verdict in GROUPS[name]()]
    sys.exit(not all(verdicts))
