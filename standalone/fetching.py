"""Gets other people's code, with npm and pip as they are set up on this machine."""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from standalone.libraries import FIRST, LATER, LEFT_OUT, PLATFORM, PYTHON, STRIPPED, Download

HERE = Path(__file__).parent
ROOT = HERE.parent


def run(program: str, *arguments: str | Path, cwd: Path = ROOT) -> str:
    """Gives what it printed."""
    if not (found := shutil.which(program)):
        sys.exit(f"Building the site needs Node.js and npm, and `{program}` is not installed.")
    done = subprocess.run([found, *arguments], cwd=cwd, capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{done.stderr[-4000:]}\nThe site was not built, since `{program}` failed.")
    return done.stdout


def check_the_list() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    needed = {re.split(r"[^\w-]", line)[0].lower() for line in project["dependencies"]}
    if unplaced := needed.difference(LEFT_OUT, *(one.libraries for one in (FIRST, *LATER))):
        sys.exit(f"Add {', '.join(sorted(unplaced))} to standalone/libraries.py, or leave it out.")


def from_npm(work: Path) -> Path:
    shutil.copy(HERE / "package.json", work)
    run("npm", "install", "--no-audit", "--no-fund", "--ignore-scripts", cwd=work)
    return work / "node_modules"


def from_pip(download: Download, folder: Path) -> None:
    wanted = set(download.libraries)
    for platform, names in (PLATFORM, wanted - STRIPPED), ("win_amd64", wanted & STRIPPED):
        if names:
            run(
                *(sys.executable, "-m", "pip", "install", "--no-deps", "--no-compile"),
                *("--constraint", ROOT / ".ci/constraints.txt", "--only-binary", ":all:"),
                *("--platform", platform, "--python-version", PYTHON, "--target", folder),
                *sorted(names),
            )
    for compiled in folder.rglob("*.pyd"):
        compiled.unlink()
    # Commands, and their manuals.
    for unused in "bin", "share":
        shutil.rmtree(folder / unused, ignore_errors=True)


def our_own(work: Path, folder: Path) -> None:
    """The wheel itself, so that the site has just what an install has."""
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", work, ROOT)
    shutil.unpack_archive(next(work.glob("gkdsl-*.whl")), folder, "zip")
