"""The benchmarks of speed and memory. They need Linux or macOS.

survey   times every command, format, studio page, editor's request and API call
targets  holds gkdsl to its targets, and exits with 1 if one is missed
limits   does the same for very large inputs, and for memory in a long session
"""

import argparse
import compileall
import os
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import limits, targets
from benchmarks.timing import ROOT, require


def _arguments() -> argparse.Namespace:
    style = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser("benchmarks.run", description=__doc__, formatter_class=style)
    groups = parser.add_subparsers(dest="group", required=True)
    survey, targets, limits = map(groups.add_parser, ("survey", "targets", "limits"))
    for group in survey, targets, limits:
        group.add_argument(
            "words", nargs="*", metavar="WORD", help="run only what has it in its name"
        )
    survey.add_argument("--sizes", nargs=2, type=int, default=[40, 200], metavar="UNITS")
    survey.add_argument("--cpu", action="store_true", help="give CPU time, for a busy machine")
    about = "a Python that has the last release (default: install it, from git)"
    targets.add_argument("--release", type=os.path.abspath, metavar="PYTHON", help=about)
    targets.add_argument("--rounds", type=int, default=2, help="of the long comparisons")
    return parser.parse_args()


def main() -> bool:
    arguments = _arguments()
    # As installing does, and as has been done for what it is set against.
    compileall.compile_dir(ROOT / "gkdsl", quiet=1)
    os.environ["PYTHONPATH"] = str(ROOT)
    with TemporaryDirectory() as scratch, chdir(scratch):
        if arguments.group == "survey":
            # Not sooner: on Linux, a process's peak of memory is at least that of its parent.
            from benchmarks import survey

            survey.run(arguments.words, arguments.sizes, arguments.cpu)
            return True
        rows = limits.ROWS
        if arguments.group == "targets":
            release = arguments.release and Path(arguments.release)
            rows = targets.Targets(release, arguments.rounds).rows()
        words = arguments.words or [""]
        chosen = [row for row in rows if any(word in row.__name__ for word in words)]
        require(chosen, f"The names are: {', '.join(row.__name__ for row in rows)}.")
        verdicts = [verdict for row in chosen for verdict in row()]
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
