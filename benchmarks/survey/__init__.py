"""Times everything that a user can wait for, on a small and a large project.

Each part is a module with three names:

- `offered()` gives the names of what the product has, from the product's own tables.
- `CASES` has one for each of those. A further case adds a comma and a few words to the name.
- `measure(project, names)` times some cases, and checks that each did its work.
"""

import sys
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from benchmarks import projects
from benchmarks.survey import api, commands, language_server, studio
from benchmarks.timing import GKDSL, measure_once, require

PARTS = {"command": commands, "studio": studio, "lsp": language_server, "api": api}
_UNIT = "(the best of three checks)"


def without_a_case() -> list[str]:
    return [
        f"{title} {name}"
        for title, part in PARTS.items()
        for name in sorted({*part.offered()} - {case.partition(",")[0] for case in part.CASES})
    ]


def run(words: Sequence[str], sizes: Sequence[int], by_cpu: bool) -> None:
    """Runs the cases whose names hold any of the words, or else all of them."""
    require(not (missing := without_a_case()), f"These need a case: {', '.join(missing)}.")
    chosen = {
        title: [name for name in part.CASES if any(w in f"{title} {name}" for w in words or [""])]
        for title, part in PARTS.items()
    }
    require(any(chosen.values()), "No case has such a name.")
    folders = [projects.write(Path(f"{size}_units").absolute(), size) for size in sizes]
    # These run in this process, so a first pass takes the time of their imports.
    _seconds(folders[0], {title: chosen[title] for title in ("studio", "api")}, by_cpu)
    small, large = (_seconds(folder, chosen, by_cpu) for folder in folders)
    print(f"{'CPU seconds' if by_cpu else 'Seconds'}, and as a multiple of that project's `check`.")
    print(f"The project grows {sizes[1] / sizes[0]:.3g}×, and a ! marks what grows by more.\n")
    print(f"{sizes[0]:>10,} units{sizes[1]:>12,} units  growth")
    for name in sorted(large, key=large.__getitem__, reverse=True):
        columns = (f"{one[name]:8.3f}{one[name] / one[_UNIT]:7.2f}×" for one in (small, large))
        growth = large[name] / small[name]
        mark = "!" if growth > sizes[1] / sizes[0] else " "
        print(f"{'  '.join(columns)}{growth:7.1f}×{mark} {name}")


def _seconds(project: Path, chosen: dict[str, list[str]], by_cpu: bool) -> dict[str, float]:
    with chdir(project):
        checks = [measure_once([*GKDSL, "check"]) for _ in range(3)]
    found = {_UNIT: min(one.by(by_cpu) for one in checks)}
    for title, names in chosen.items():
        for name, measure in PARTS[title].measure(project, names) if names else ():
            found[f"{title} {name}"] = measure.by(by_cpu)
            print(f"{project.name}: {title} {name}", file=sys.stderr)
    return found
