"""Each command and each format, as a whole process."""

import re
import shlex
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.editor import editing
from benchmarks.projects import UNITS, in_a_copy, last_result, rewrite, with_armor
from benchmarks.timing import GKDSL, Measure, measure_once, require, timed
from gkdsl.cli.main import _COMMANDS
from gkdsl.emit.formats import FORMATS
from gkdsl.pipeline import open_workspace
from gkdsl.studio.http import Request
from gkdsl.studio.preview import Preview


def _run(line: str, says: str, status: int = 0) -> Measure:
    return measure_once([*GKDSL, *shlex.split(line)], says, status)


def _build(name: str) -> Measure:
    measure = _run(f"build --format {name}", "Wrote")
    sizes = [path.stat().st_size for path in Path("build").rglob("[!.]*.*")]
    require(any(sizes), f"The format {name} wrote nothing.")
    return measure


def _check_with_mistakes() -> Measure:
    """A suggestion is slow to find, so only the messages that are shown should have one."""
    rewrite(
        UNITS, lambda text: re.sub(r"(?m)^vehicle (\w+).*", r'\g<0>\n availability: "\1"', text)
    )
    return _run("check", "availability", status=1)


def _format() -> Measure:
    rewrite(UNITS, lambda text: text.replace(": ", ":  "))
    return _run("fmt", UNITS.name)


def _diff() -> Measure:
    shutil.copytree(".", "../old")
    rewrite(UNITS, partial(with_armor, armor=30))
    return _run("diff ../old .", "tank_0")


def _import_again() -> Measure:
    _run("import new.csv --out new.gk", "Wrote")
    return _run("import new.csv --out new.gk --force", "Wrote")


def _import_an_edit() -> Measure:
    _run("build --format csv", "Wrote")
    [sheet] = Path("build").rglob("vehicles.csv")
    sheet.write_bytes(sheet.read_bytes().replace(b"Tank No. 0", b"Renamed"))
    return _run(f"import {sheet} --update", "Changed vehicle tank_0")


def _import_a_workbook() -> Measure:
    _run("build --format xlsx", "Wrote")
    return _run("import build/gear_krieg.xlsx --out ../elsewhere/new.gk", "× vehicle")


def _take_in_a_result() -> Measure:
    return _run(f"campaign war --result {last_result()} --replace", "Took the result")


def _serve(command: str) -> Measure:
    """Until it gives its address."""

    def start() -> bytes:
        with subprocess.Popen([*GKDSL, command, "--port", "0"], stdout=subprocess.PIPE) as server:
            assert server.stdout
            line: bytes = server.stdout.readline()
            server.terminate()
        return line

    measure, line = timed(start)
    require(b"http://" in line, f"`{command}` did not start.")
    return measure


def _preview_a_save() -> Measure:
    """The second save, from when it is noticed until its card is drawn."""

    def save(armor: int) -> bytes:
        rewrite(UNITS, partial(with_armor, armor=armor))
        preview.files_changed({UNITS})
        return preview.respond(Request.parse("GET", "/part?key=gear_krieg:vehicle:tank_0")).body

    with closing(Preview(open_workspace([Path()]), {}, lambda _: None)) as preview:
        first = save(30)
        measure, second = timed(partial(save, 31))
    require(b"<svg" in second and second != first, "The preview did not follow the save.")
    return measure


def _open_in_an_editor() -> None:
    with editing(UNITS):
        pass


# A pair is the arguments, and something that the command must print.
CASES: dict[str, tuple[str, str] | Callable[[], Measure]] = {
    "init": ("init ../new", "Wrote"),
    "check": ("check", ""),
    "check, with a mistake in each vehicle": _check_with_mistakes,
    "fmt": _format,
    "build": ("build", "gear_krieg.pdf"),
    "build, of one card": ("build --only tank_0 --format pdf", "gear_krieg.pdf"),
    "build, of the army": ("build --only army --format pdf", "gear_krieg.pdf"),
    "build, of the campaign's trackers": ("build --only war --format tracker", "tracker.html"),
    "build, of the campaign": ("build --only war --format pdf", "gear_krieg.pdf"),
    **{f"build --format {name}": partial(_build, name) for name in FORMATS},
    "list": ("list", "tank_0"),
    "list, with a search": ("list tank --carries light_mg", "tank_0"),
    "show": ("show mark_1", "tank_0"),
    "compare": ("compare tank_0,mark_1,gun_0 --against tank_1", "Mark 1"),
    "explain": ("explain tank_0", "Threat Value"),
    "explain, with steps": ("explain tank_0 --steps", "One change"),
    "explain, of the army": ("explain army", "Company 1"),
    "suggest": ("suggest panzer_3j --tv 50", "extends panzer_3j"),
    "suggest, for the army": ("suggest army --tv 100000", "add units"),
    "audit": ("audit --all", "tank_1"),
    "balance": ("balance", "TV"),
    "referee": ("referee army .", "The Army"),
    "calibrate": ("calibrate --write", "Wrote"),
    "calibrate, to worth": ("calibrate --to worth", "worth"),
    "diff": _diff,
    "odds": ("odds tank_0 tank_1", "%"),
    "odds, of ten turns": ("odds tank_0 tank_1 --turns 10", "%"),
    "playtest": ("playtest platoon_0 platoon_1 --games 20", "95% interval"),
    "playtest, of one game with its maps": ("playtest oasis --replay 1 --plot maps.pdf", "Turn 1"),
    "scenario": ("scenario --tv 500 --seed 7 --red-force platoon_0 --out cards/new.gk", "Wrote"),
    "campaign": ("campaign war", "Rolls due"),
    "campaign, with rolls": ("campaign war --roll --seed 1", "Wrote"),
    "campaign, with a result": _take_in_a_result,
    "import": ("import new.csv --out new.gk", "× vehicle"),
    "import, again": _import_again,
    "import, of an edited export": _import_an_edit,
    "import, of a workbook": _import_a_workbook,
    "studio": partial(_serve, "studio"),
    "preview": partial(_serve, "preview"),
    "preview, after a save": _preview_a_save,
    "lsp": lambda: timed(_open_in_an_editor)[0],
}


def offered() -> list[str]:
    return [*_COMMANDS, *(f"build --format {name}" for name in FORMATS)]


def measure(project: Path, names: Sequence[str]) -> Iterator[tuple[str, Measure]]:
    for name in names:
        with in_a_copy(project):
            case = CASES[name]
            found = case() if callable(case) else _run(*case)
        yield name, found
